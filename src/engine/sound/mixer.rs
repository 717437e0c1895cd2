//! Effects over music. Nothing starts, stops or changes level in one step, and nothing clips.

use std::ops::Range;

use super::limiter::{LOOK_AHEAD, Limiter};
use super::{Block, Blocks, Frame, SAMPLES_PER_MS, Stereo};

type Millisecond = [Stereo; SAMPLES_PER_MS];

/// The change of gain for each sample that goes from silent to full in that time.
const fn over_ms(time: usize) -> f32 {
    1.0 / (time * SAMPLES_PER_MS) as f32
}

const START: f32 = over_ms(1);
const CUT: f32 = over_ms(8);
const EASE: f32 = over_ms(100);
const MUSIC_FADE: f32 = over_ms(300);
const MOST_EFFECTS: usize = 8;
const MUSIC_UNDER_FANFARE: f32 = 0.2;

/// A gain on its way to a target.
struct Ramp {
    value: f32,
    target: f32,
    speed: f32,
}

impl Ramp {
    fn apply(&mut self, samples: &mut [Stereo]) {
        if self.value == self.target {
            let gain = self.value;
            return samples.as_flattened_mut().iter_mut().for_each(|side| *side *= gain);
        }
        for sample in samples {
            self.value = self.target.clamp(self.value - self.speed, self.value + self.speed);
            *sample = sample.map(|side| side * self.value);
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Music,
    Effect { name: &'static str, is_fanfare: bool },
}

struct Channel {
    role: Role,
    blocks: std::iter::Fuse<Blocks>,
    /// The last of them, and how much of it has been played.
    block: Block,
    used: usize,
    gain: Ramp,
    last: Stereo,
}

impl Channel {
    fn is_leaving(&self) -> bool {
        self.gain.target == 0.0
    }

    fn leave(&mut self, speed: f32) {
        self.gain = Ramp { target: 0.0, speed, ..self.gain };
    }

    /// Adds its next millisecond. Returns how much of that it had: less, once it has ended.
    fn add_to(&mut self, sum: &mut Millisecond) -> usize {
        let (mut own, mut length) = ([[0.0; 2]; SAMPLES_PER_MS], 0);
        while length < SAMPLES_PER_MS {
            if self.used == self.block.len() {
                let Some(next) = self.blocks.next() else { break };
                (self.block, self.used) = (next, 0);
            }
            let count = (self.block.len() - self.used).min(SAMPLES_PER_MS - length);
            own[length..][..count].copy_from_slice(&self.block[self.used..][..count]);
            (self.used, length) = (self.used + count, length + count);
        }
        self.last = own[..length].last().copied().unwrap_or(self.last);
        self.gain.apply(&mut own[..length]);
        // A file may stop in the middle of a wave.
        if length < SAMPLES_PER_MS && self.last != [0.0; 2] {
            self.leave(CUT);
            own[length..].fill(self.last);
            self.gain.apply(&mut own[length..]);
            length = SAMPLES_PER_MS;
        }
        let sides = sum.as_flattened_mut().iter_mut().zip(own.as_flattened());
        sides.for_each(|(sum, own)| *sum += own);
        match self.gain.value {
            0.0 => own.iter().rposition(|&sample| sample != [0.0; 2]).unwrap_or(0),
            _ => length,
        }
    }
}

/// Yields frames for as long as there is something to hear, and again when there is more.
pub struct Mixer {
    /// The oldest first.
    channels: Vec<Channel>,
    music_level: Ramp,
    volume: Ramp,
    limiter: Limiter,
    /// How many samples the limiter has still to give up.
    delayed: usize,
    /// The last millisecond that was mixed.
    frames: [Frame; SAMPLES_PER_MS],
    unread: Range<usize>,
}

impl Mixer {
    /// How many frames late everything comes out.
    pub const DELAY: usize = LOOK_AHEAD - 1;

    /// `volume` runs from 0 to 100.
    pub fn new(volume: u32) -> Self {
        let steady = |value| Ramp { value, target: value, speed: EASE };
        Self {
            channels: Vec::new(),
            music_level: steady(1.0),
            volume: steady(gain_of(volume)),
            limiter: Limiter::new(),
            delayed: 0,
            frames: [[0; 2]; SAMPLES_PER_MS],
            unread: 0..0,
        }
    }

    pub fn set_volume(&mut self, volume: u32) {
        self.volume.target = gain_of(volume);
    }

    /// Whether the next frames are worth a speaker.
    pub fn is_audible(&self) -> bool {
        let is_muted = self.volume.value == 0.0 && self.volume.target == 0.0;
        !is_muted && (!self.channels.is_empty() || self.delayed + self.unread.len() > 0)
    }

    /// Fades out the music that is playing, under the new music if there is any.
    pub fn set_music(&mut self, music: Option<Blocks>) {
        for old in self.channels.iter_mut().filter(|channel| channel.role == Role::Music) {
            old.leave(if old.is_leaving() { CUT } else { MUSIC_FADE });
        }
        if let Some(music) = music {
            self.add(Role::Music, music);
        }
    }

    /// An effect takes the place of its own last playing or, in a crowd, of the oldest effect.
    pub fn play_effect(&mut self, name: &'static str, is_fanfare: bool, blocks: Blocks) {
        let role = Role::Effect { name, is_fanfare };
        let effects = self.channels.iter_mut().filter(|c| c.role != Role::Music && !c.is_leaving());
        for (newer, effect) in effects.rev().enumerate() {
            if effect.role == role || newer + 1 >= MOST_EFFECTS {
                effect.leave(CUT);
            }
        }
        self.add(role, blocks);
    }

    /// For while nobody can hear: the music will wait, but anything else would come too late.
    pub fn keep_only_music(&mut self) {
        self.channels.retain(|channel| channel.role == Role::Music && !channel.is_leaving());
        self.channels.iter_mut().for_each(|channel| channel.gain.value = 0.0);
        self.volume.value = self.volume.target;
        (self.limiter, self.delayed, self.unread) = (Limiter::new(), 0, 0..0);
    }

    pub fn fade_out(&mut self) {
        self.channels.iter_mut().for_each(|channel| channel.leave(CUT));
    }

    fn add(&mut self, role: Role, blocks: Blocks) {
        let gain = Ramp { value: 0.0, target: 1.0, speed: START };
        let (blocks, block, used) = (blocks.fuse(), Block::SILENT, SAMPLES_PER_MS);
        self.channels.push(Channel { role, blocks, block, used, gain, last: [0.0; 2] });
    }

    fn mix(&mut self) {
        let (mut sum, mut heard) = ([[0.0; 2]; SAMPLES_PER_MS], 0);
        let is_fanfare = |it: &Channel| matches!(it.role, Role::Effect { is_fanfare: true, .. });
        self.music_level.target =
            if self.channels.iter().any(is_fanfare) { MUSIC_UNDER_FANFARE } else { 1.0 };
        for is_music in [true, false] {
            self.channels.retain_mut(|channel| {
                let length =
                    (is_music == (channel.role == Role::Music)).then(|| channel.add_to(&mut sum));
                heard = heard.max(length.unwrap_or(0));
                length.is_none_or(|length| length == SAMPLES_PER_MS)
            });
            if is_music {
                self.music_level.apply(&mut sum);
            }
        }
        let to_come = if heard > 0 { heard + Self::DELAY } else { self.delayed };
        let length = to_come.min(SAMPLES_PER_MS);
        (self.delayed, self.unread) = (to_come - length, 0..length);
        self.limiter.pass(&mut sum[..length]);
        self.volume.apply(&mut sum[..length]);
        let sides = self.frames.as_flattened_mut().iter_mut().zip(sum.as_flattened());
        // Beside 1.5 * 2^23 a float is rounded to a whole number, which is then its low bits. A
        // cast would test each for overflow, which the limiter has ruled out.
        sides.for_each(|(side, sum)| {
            *side = (sum * f32::from(i16::MAX) + 12_582_912.0).to_bits() as i16
        });
    }
}

impl Mixer {
    /// The next frames, up to a millisecond of them. None if there is nothing to hear.
    pub fn next_frames(&mut self) -> &[Frame] {
        if self.unread.is_empty() {
            self.mix();
        }
        &self.frames[std::mem::take(&mut self.unread)]
    }
}

impl Iterator for Mixer {
    type Item = Frame;

    #[inline]
    fn next(&mut self) -> Option<Frame> {
        if self.unread.is_empty() {
            self.mix();
        }
        self.unread.next().map(|at| self.frames[at])
    }
}

/// The square makes equal steps of volume sound about equal.
fn gain_of(volume: u32) -> f32 {
    (volume * volume) as f32 / 10_000.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::random::Random;
    use crate::engine::sound::in_blocks;

    /// A constant level, in which any click shows as a jump.
    fn level(value: f32, samples: usize) -> Blocks {
        in_blocks(std::iter::repeat_n([value; 2], samples))
    }

    fn settled(mixer: &mut Mixer) -> f32 {
        let [left, _] = mixer.nth(20_000).unwrap_or_default();
        (f32::from(left) / 327.67).round() / 100.0
    }

    #[test]
    fn effects_add_to_the_music_and_a_fanfare_ducks_it() {
        let mut mixer = Mixer::new(100);
        mixer.set_music(Some(level(0.5, usize::MAX)));
        mixer.play_effect("blip", false, level(0.25, 25_000));
        assert_eq!([settled(&mut mixer), settled(&mut mixer)], [0.75, 0.5]);
        mixer.play_effect("win", true, level(0.25, 25_000));
        assert_eq!([settled(&mut mixer), settled(&mut mixer)], [0.35, 0.5]);
        mixer.set_volume(40);
        assert_eq!(settled(&mut mixer), 0.08);
        mixer.set_music(None);
        assert_eq!(settled(&mut mixer), 0.0);
        assert!(!mixer.is_audible());
    }

    #[test]
    fn no_run_of_cues_clicks() {
        let (mut mixer, mut random, mut last) = (Mixer::new(100), Random::new(1), 0);
        for _ in 0..2000 {
            let samples = level(0.1, random.index(20_000));
            let name = random.index(20);
            match random.below(12) {
                0 => mixer.set_music(Some(samples)),
                1 => mixer.set_music(None),
                2 => mixer.set_volume(random.between(0, 100) as u32),
                _ => mixer.play_effect(&"abcdefghijklmnopqrst"[name..], name == 0, samples),
            }
            for _ in 0..random.between(48, 500) {
                let [left, _] = mixer.next().unwrap_or_default();
                assert!((left - last).abs() < 100, "a jump from {last} to {left}");
                last = left;
            }
        }
    }

    #[test]
    fn the_loudest_noise_never_reaches_full_scale() {
        let mut random = Random::new(2);
        let spiky = (0..200_000).map(move |_| [30.0 / random.between(1, 3000) as f32, -0.9]);
        let mut mixer = Mixer::new(100);
        mixer.set_music(Some(in_blocks(spiky)));
        let peak = mixer.flatten().map(i16::unsigned_abs).max().unwrap();
        assert!((30_000..32_000).contains(&peak), "{peak}");
    }

    #[test]
    fn a_flood_of_cues_keeps_few_channels() {
        let mut mixer = Mixer::new(100);
        for at in 0..1000 {
            mixer.set_music(Some(level(0.1, usize::MAX)));
            mixer.play_effect(&"abcdefghijklmnopqrst"[at % 20..], false, level(0.1, usize::MAX));
        }
        mixer.next();
        assert_eq!(mixer.channels.len(), 1 + MOST_EFFECTS);
    }
}
