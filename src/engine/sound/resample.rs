//! Brings samples of any rate to ours, through a windowed sinc.

use std::collections::VecDeque;
use std::f32::consts::PI;

use super::{RATE, Stereo};

/// The kernel's length at the lower of the two rates.
const TAPS: usize = 32;
/// The kernel is tabulated at this many offsets between two samples, and interpolated.
const OFFSETS: usize = 64;
/// The share of the lower rate's band that is passed.
const BANDWIDTH: f32 = 0.9;

pub struct Resampler<I> {
    input: I,
    rate: u32,
    kernels: Vec<Vec<f32>>,
    window: VecDeque<Stereo>,
    /// How far the next output lies past the middle of the window, with `RATE` to a sample.
    position: u32,
    /// How much silence may still be shifted in after the input's end.
    padding: usize,
}

impl<I: Iterator<Item = Stereo>> Resampler<std::iter::Fuse<I>> {
    pub fn new(input: I, rate: u32) -> Self {
        let taps = TAPS * rate.div_ceil(RATE) as usize;
        let cutoff = BANDWIDTH * (RATE as f32 / rate as f32).min(1.0);
        let half = taps / 2;
        let kernel = |offset: usize| {
            let weight = |tap: usize| {
                let distance = (tap + 1) as f32 - half as f32 - offset as f32 / OFFSETS as f32;
                let angle = PI * distance / half as f32;
                let blackman = 0.42 + 0.5 * libm::cosf(angle) + 0.08 * libm::cosf(2.0 * angle);
                let x = PI * cutoff * distance;
                cutoff * blackman * if x == 0.0 { 1.0 } else { libm::sinf(x) / x }
            };
            (0..taps).map(weight).collect()
        };
        Self {
            input: input.fuse(),
            rate,
            kernels: (0..=OFFSETS).map(kernel).collect(),
            window: vec![[0.0; 2]; taps].into(),
            position: (half as u32 + 1) * RATE,
            padding: half,
        }
    }
}

impl<I: Iterator<Item = Stereo>> Iterator for Resampler<I> {
    type Item = Stereo;

    fn next(&mut self) -> Option<Stereo> {
        if self.rate == RATE {
            return self.input.next();
        }
        while self.position >= RATE {
            let sample = self.input.next();
            if sample.is_none() {
                self.padding = self.padding.checked_sub(1)?;
            }
            self.window.pop_front();
            self.window.push_back(sample.unwrap_or_default());
            self.position -= RATE;
        }
        let scaled = self.position * OFFSETS as u32;
        let (offset, between) = ((scaled / RATE) as usize, (scaled % RATE) as f32 / RATE as f32);
        self.position += self.rate;
        let weights = self.kernels[offset].iter().zip(&self.kernels[offset + 1]);
        Some(self.window.iter().zip(weights).fold([0.0; 2], |sum, (sample, (early, late))| {
            let weight = early + (late - early) * between;
            [sum[0] + sample[0] * weight, sum[1] + sample[1] * weight]
        }))
    }
}

#[cfg(test)]
pub mod tests {
    use std::f64::consts::TAU;

    use super::*;

    /// The amplitude of one frequency in the left channel.
    pub fn strength(samples: &[Stereo], hertz: f64) -> f64 {
        let (mut real, mut imaginary) = (0.0, 0.0);
        for (at, &[left, _]) in samples.iter().enumerate() {
            let angle = TAU * hertz * at as f64 / f64::from(RATE);
            real += f64::from(left) * angle.cos();
            imaginary += f64::from(left) * angle.sin();
        }
        2.0 * real.hypot(imaginary) / samples.len() as f64
    }

    fn second_of_sine(hertz: f64, rate: u32) -> impl Iterator<Item = Stereo> {
        (0..rate).map(move |at| [(TAU * hertz * f64::from(at) / f64::from(rate)).sin() as f32; 2])
    }

    #[test]
    fn a_tone_keeps_its_length_pitch_and_level_from_every_common_rate() {
        for rate in [8000, 11_025, 22_050, 32_000, 44_100, 48_000, 88_200, 96_000, 192_000] {
            let made: Vec<_> = Resampler::new(second_of_sine(1000.0, rate), rate).collect();
            assert_eq!(made.len(), 48_000, "{rate}");
            let pairs = made.iter().zip(second_of_sine(1000.0, RATE)).skip(200).take(47_600);
            let worst = pairs.map(|(made, ideal)| (made[0] - ideal[0]).abs()).fold(0.0, f32::max);
            assert!(worst < 0.001, "{rate}: off by {worst}");
        }
    }

    #[test]
    fn what_is_too_high_for_our_rate_does_not_fold_back() {
        let made: Vec<_> = Resampler::new(second_of_sine(30_000.0, 96_000), 96_000).collect();
        assert!(strength(&made, 18_000.0) < 0.001);
    }
}
