//! Turns the gain down just before a peak, by averaging the gains that the coming samples need.

use super::Stereo;

pub const LOOK_AHEAD: usize = 128;
const CEILING: f32 = 0.95;
/// Slow enough that the gain regains under 1% while a peak is in the delay line.
const RECOVERY: f32 = 1.00006;
/// Gains are summed as whole numbers, which cannot drift in a year of running.
const UNITY: u32 = 1 << 20;
const ALL_UNITY: u32 = UNITY * LOOK_AHEAD as u32;

pub struct Limiter {
    line: [Stereo; LOOK_AHEAD],
    gains: [u32; LOOK_AHEAD],
    at: usize,
    needed: f32,
    sum: u32,
}

impl Limiter {
    pub fn new() -> Self {
        let (line, gains) = ([[0.0; 2]; LOOK_AHEAD], [UNITY; LOOK_AHEAD]);
        Self { line, gains, at: 0, needed: 1.0, sum: ALL_UNITY }
    }

    /// They come out `LOOK_AHEAD - 1` samples late.
    pub fn pass(&mut self, samples: &mut [Stereo]) {
        let sides = samples.as_flattened().iter();
        let is_loud = sides.fold(false, |is_loud, side| is_loud | (side.abs() > CEILING));
        if !is_loud && self.sum == ALL_UNITY {
            return samples.iter_mut().for_each(|sample| *sample = self.delay(*sample));
        }
        for sample in samples {
            let peak = sample[0].abs().max(sample[1].abs()).max(CEILING);
            self.needed = (self.needed * RECOVERY).min(CEILING / peak);
            let needed = (self.needed * UNITY as f32) as u32;
            self.sum = self.sum - std::mem::replace(&mut self.gains[self.at], needed) + needed;
            let gain = self.sum as f32 / ALL_UNITY as f32;
            *sample = self.delay(*sample).map(|side| side * gain);
        }
    }

    fn delay(&mut self, sample: Stereo) -> Stereo {
        self.line[self.at % LOOK_AHEAD] = sample;
        self.at = (self.at + 1) % LOOK_AHEAD;
        self.line[self.at]
    }
}
