//! A state-variable filter, integrated by the trapezoid rule so that it is stable as it sweeps.
//!
//! Each of its samples depends on the last, which leaves a processor waiting. But it is linear, so
//! four outputs and the next state are sums of four inputs and this state, with weights that are
//! found once for each cutoff.

use std::f32::consts::PI;

use wide::f32x4;

use super::{RATE, SAMPLES_PER_MS};

const STEP: usize = 4;
const HIGHEST_CUTOFF: f32 = 16_000.0;

type Lanes = [f32; STEP];

#[derive(Default)]
pub struct Filter {
    cutoff: f32,
    /// What each half of the state, and then each input, adds to the outputs and to the next state.
    to_outputs: [Lanes; 2 + STEP],
    to_state: [Lanes; 2 + STEP],
    /// In its first two lanes.
    state: Lanes,
}

impl Filter {
    pub fn tune(&mut self, cutoff: f32, resonance: f32, is_high_pass: bool) {
        // A sweep dies away slowly, and no ear can tell so small a part of the cutoff.
        if (cutoff - self.cutoff).abs() <= cutoff / 256.0 {
            return;
        }
        self.cutoff = cutoff;
        let g = libm::tanf(PI * cutoff.min(HIGHEST_CUTOFF) / RATE as f32);
        let feedback = g + 1.4 * (1.0 - resonance);
        let scale = 1.0 / (1.0 + g * feedback);
        // The plain filter, run on a 1 in each half of the state and in the first input, side by side.
        let one_in = |lane| f32x4::new(std::array::from_fn(|at| f32::from(at == lane)));
        let mut running = [0, 1].map(one_in);
        for time in 0..STEP {
            let input = if time == 0 { one_in(2) } else { f32x4::ZERO };
            let high = (input - running[0] * feedback - running[1]) * scale;
            let band = high * g + running[0];
            let low = band * g + running[1];
            running = [high * g + band, band * g + low];
            let output = if is_high_pass { high } else { low }.to_array();
            let [first, second] = running.map(f32x4::to_array);
            (self.to_outputs[0][time], self.to_outputs[1][time]) = (output[0], output[1]);
            // A later input does the same, later.
            (0..STEP - time).for_each(|delay| self.to_outputs[2 + delay][time + delay] = output[2]);
            self.to_state[1 + STEP - time] = [first[2], second[2], 0.0, 0.0];
        }
        let [first, second] = running.map(f32x4::to_array);
        (0..2).for_each(|half| self.to_state[half] = [first[half], second[half], 0.0, 0.0]);
    }

    pub fn pass(&mut self, samples: &mut [f32; SAMPLES_PER_MS]) {
        let [to_outputs, to_state] = [self.to_outputs, self.to_state].map(|it| it.map(f32x4::new));
        let mut state = self.state;
        for four in bytemuck::cast_slice_mut::<_, Lanes>(samples) {
            let sum = |[first, second, inputs @ ..]: &[f32x4; 2 + STEP]| {
                let term = |at: usize| inputs[at] * four[at];
                let fed = (term(0) + term(1)) + (term(2) + term(3));
                (fed + (*first * state[0] + *second * state[1])).to_array()
            };
            (*four, state) = (sum(&to_outputs), sum(&to_state));
        }
        self.state = state;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gain(cutoff: f32, is_high_pass: bool, hertz: f32) -> f32 {
        let mut filter = Filter::default();
        filter.tune(cutoff, 0.0, is_high_pass);
        let mut peak = 0.0_f32;
        for tick in 0..200 {
            let angle = |at| 2.0 * PI * hertz * (tick * SAMPLES_PER_MS + at) as f32 / RATE as f32;
            let mut samples = std::array::from_fn(|at| libm::sinf(angle(at)));
            filter.pass(&mut samples);
            peak = samples.into_iter().filter(|_| tick >= 100).fold(peak, f32::max);
        }
        peak
    }

    #[test]
    fn it_passes_its_side_of_the_cutoff_and_halves_the_power_there() {
        for (hertz, low, high) in [(101.0, 1.0, 0.01), (1010.0, 0.71, 0.71), (7777.0, 0.01, 1.0)] {
            assert!((gain(1010.0, false, hertz) - low).abs() < 0.01, "{hertz}");
            assert!((gain(1010.0, true, hertz) - high).abs() < 0.01, "{hertz}");
        }
    }
}
