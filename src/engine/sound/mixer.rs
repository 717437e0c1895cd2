//! Effects over music. Nothing starts, stops or changes level in one step, and nothing clips.

use super::{Frame, SAMPLES_PER_MS, Samples, Stereo};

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
    fn step(&mut self) -> f32 {
        self.value = self.target.clamp(self.value - self.speed, self.value + self.speed);
        self.value
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Music,
    Effect { name: &'static str, is_fanfare: bool },
}

struct Channel {
    role: Role,
    samples: std::iter::Fuse<Samples>,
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

    /// `None` once it will never be heard again.
    fn next(&mut self) -> Option<Stereo> {
        match self.samples.next() {
            Some(sample) => self.last = sample,
            None if self.last == [0.0; 2] => return None,
            // A file may stop in the middle of a wave.
            None => self.leave(CUT),
        }
        let gain = self.gain.step();
        (gain > 0.0).then(|| self.last.map(|side| side * gain))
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
        }
    }

    pub fn set_volume(&mut self, volume: u32) {
        self.volume.target = gain_of(volume);
    }

    /// Whether the next frames are worth a speaker.
    pub fn is_audible(&self) -> bool {
        let is_muted = self.volume.value == 0.0 && self.volume.target == 0.0;
        !is_muted && (!self.channels.is_empty() || self.delayed > 0)
    }

    /// Fades out the music that is playing, under the new music if there is any.
    pub fn set_music(&mut self, music: Option<Samples>) {
        for old in self.channels.iter_mut().filter(|channel| channel.role == Role::Music) {
            old.leave(if old.is_leaving() { CUT } else { MUSIC_FADE });
        }
        if let Some(music) = music {
            self.add(Role::Music, music);
        }
    }

    /// An effect takes the place of its own last playing or, in a crowd, of the oldest effect.
    pub fn play_effect(&mut self, name: &'static str, is_fanfare: bool, samples: Samples) {
        let role = Role::Effect { name, is_fanfare };
        let effects = self.channels.iter_mut().filter(|c| c.role != Role::Music && !c.is_leaving());
        for (newer, effect) in effects.rev().enumerate() {
            if effect.role == role || newer + 1 >= MOST_EFFECTS {
                effect.leave(CUT);
            }
        }
        self.add(role, samples);
    }

    /// For while nobody can hear: the music will wait, but anything else would come too late.
    pub fn keep_only_music(&mut self) {
        self.channels.retain(|channel| channel.role == Role::Music && !channel.is_leaving());
        self.channels.iter_mut().for_each(|channel| channel.gain.value = 0.0);
        self.volume.value = self.volume.target;
        (self.limiter, self.delayed) = (Limiter::new(), 0);
    }

    pub fn fade_out(&mut self) {
        self.channels.iter_mut().for_each(|channel| channel.leave(CUT));
    }

    fn add(&mut self, role: Role, samples: Samples) {
        let gain = Ramp { value: 0.0, target: 1.0, speed: START };
        self.channels.push(Channel { role, samples: samples.fuse(), gain, last: [0.0; 2] });
    }
}

impl Iterator for Mixer {
    type Item = Frame;

    fn next(&mut self) -> Option<Frame> {
        let music_level = self.music_level.step();
        self.music_level.target = 1.0;
        let mut sum = [0.0; 2];
        self.channels.retain_mut(|channel| {
            let Some([left, right]) = channel.next() else { return false };
            let level = if channel.role == Role::Music { music_level } else { 1.0 };
            if let Role::Effect { is_fanfare: true, .. } = channel.role {
                self.music_level.target = MUSIC_UNDER_FANFARE;
            }
            sum = [sum[0] + left * level, sum[1] + right * level];
            true
        });
        self.delayed =
            if self.channels.is_empty() { self.delayed.checked_sub(1)? } else { Self::DELAY };
        let scale = self.volume.step() * f32::from(i16::MAX);
        Some(self.limiter.pass(sum).map(|side| (side * scale) as i16))
    }
}

/// The square makes equal steps of volume sound about equal.
fn gain_of(volume: u32) -> f32 {
    (volume * volume) as f32 / 10_000.0
}

const LOOK_AHEAD: usize = 128;
const CEILING: f32 = 0.95;
/// Slow enough that the gain regains under 1% while a peak is in the delay line.
const RECOVERY: f32 = 1.00006;
/// Gains are summed as whole numbers, which cannot drift in a year of running.
const UNITY: u32 = 1 << 20;

/// Turns the gain down just before a peak, by averaging the gains that the coming samples need.
struct Limiter {
    line: [(Stereo, u32); LOOK_AHEAD],
    at: usize,
    needed: f32,
    sum: u32,
}

impl Limiter {
    fn new() -> Self {
        let line = [([0.0; 2], UNITY); LOOK_AHEAD];
        Self { line, at: 0, needed: 1.0, sum: UNITY * LOOK_AHEAD as u32 }
    }

    fn pass(&mut self, sample: Stereo) -> Stereo {
        let peak = sample[0].abs().max(sample[1].abs()).max(CEILING);
        self.needed = (self.needed * RECOVERY).min(CEILING / peak);
        let needed = (self.needed * UNITY as f32) as u32;
        self.sum = self.sum - self.line[self.at].1 + needed;
        self.line[self.at] = (sample, needed);
        self.at = (self.at + 1) % LOOK_AHEAD;
        let gain = self.sum as f32 / (UNITY * LOOK_AHEAD as u32) as f32;
        self.line[self.at].0.map(|side| side * gain)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::random::Random;

    /// A constant level, in which any click shows as a jump.
    fn level(value: f32, samples: usize) -> Samples {
        Box::new(std::iter::repeat_n([value; 2], samples))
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
        mixer.set_music(Some(Box::new(spiky)));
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
