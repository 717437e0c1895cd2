//! What a note sounds like: a band-limited wave and some noise, through a filter and an envelope.

use std::f32::consts::{PI, TAU};
use std::sync::OnceLock;

use super::filter::Filter;
use super::pitch::{self, Pitch};
use super::{RATE, SAMPLES_PER_MS};

/// One millisecond of one note. Pitch, filter and envelope are worked out once for each.
pub type Tick = [f32; SAMPLES_PER_MS];

/// Times are in milliseconds. `assets/sound/voices.txt` explains each setting.
#[derive(Clone, Copy, Debug, Default)]
pub struct Instrument {
    wave: usize,
    detune: f32,
    ring: f32,
    ratio: f32,
    noise: f32,
    bend: f32,
    vibrato: f32,
    low_pass: f32,
    high_pass: f32,
    sweep: f32,
    resonance: f32,
    strike: f32,
    attack: f32,
    decay: f32,
    sustain: f32,
    pub release: f32,
    pub gap: f32,
    level: f32,
    pub pan: f32,
    pub echo: f32,
    pub base: Pitch,
}

impl Instrument {
    pub fn set(&mut self, name: &str, value: &str) -> Option<()> {
        let number = value.parse::<f32>().ok();
        let share = number.map(|percent| percent / 100.0);
        match name {
            "wave" => self.wave = WAVES.iter().position(|(wave, _)| *wave == value)?,
            "detune" => self.detune = libm::exp2f(number? / 1200.0) - 1.0,
            "ring" => self.ring = share?,
            "ratio" => self.ratio = number?,
            "noise" => self.noise = share?,
            "bend" => self.bend = number?,
            "vibrato" => self.vibrato = share?,
            "low-pass" => self.low_pass = number?,
            "high-pass" => self.high_pass = number?,
            "sweep" => self.sweep = number?,
            "resonance" => self.resonance = share?,
            "strike" => self.strike = number?,
            "attack" => self.attack = number?,
            "decay" => self.decay = number?,
            "sustain" => self.sustain = share?,
            "release" => self.release = number?,
            "gap" => self.gap = number?,
            "level" => self.level = share?,
            "pan" => self.pan = share?,
            "echo" => self.echo = share?,
            "base" => self.base = pitch::note(value)?,
            _ => return None,
        }
        Some(())
    }

    /// The loudness `age` into a note that is held for `held`, when `decay` is left of its attack.
    fn envelope(&self, age: f32, held: f32, decay: f32) -> f32 {
        let rise = (age / self.attack.max(1.0)).min(1.0);
        let body = self.sustain + (1.0 - self.sustain) * decay;
        let fall = (1.0 - (age - held) / self.release.max(1.0)).clamp(0.0, 1.0);
        self.level * rise * body * fall * fall
    }
}

/// A share that halves in a given time.
struct Decay {
    share: f32,
    each_tick: f32,
}

impl Decay {
    fn new(half_life: f32) -> Self {
        Self { share: 1.0, each_tick: libm::exp2f(-1.0 / half_life.max(1.0)) }
    }

    fn tick(&mut self) -> f32 {
        // The floor keeps clear of denormal numbers, which some processors are slow with.
        self.share = (self.share * self.each_tick).max(1e-7);
        self.share
    }
}

/// The strength of a wave's nth harmonic.
type Recipe = fn(f32) -> f32;

const WAVES: [(&str, Recipe); 5] = [
    ("sine", |n| if n == 1.0 { 1.0 } else { 0.0 }),
    ("triangle", |n| libm::sinf(n * PI / 2.0) / (n * n)),
    ("square", |n| (n % 2.0) / n),
    ("pulse", |n| libm::sinf(n * PI / 4.0) / n),
    ("saw", |n| 0.7 / n),
];
const SINE: usize = 0;
/// No overtone of a wave lies above this, which rules out both aliasing and shrillness.
const HIGHEST_HARMONIC_HZ: f32 = 12_000.0;
/// A sine higher than this modulates less deeply, for the same reasons.
const FULLEST_RING_HZ: f32 = 2500.0;
const TABLE_BITS: u32 = 9;
const TABLE_LENGTH: usize = 1 << TABLE_BITS;
/// Each point of one cycle, and the rise to the next.
type Table = [[f32; 2]; TABLE_LENGTH];

/// Each wave with 1, 2, 4, 8, 16 and 32 harmonics, made when it is first played.
static TABLES: [[OnceLock<Table>; 6]; WAVES.len()] =
    [const { [const { OnceLock::new() }; 6] }; WAVES.len()];

fn table(wave: usize, harmonics: u32) -> &'static Table {
    let doublings = if wave == SINE { 0 } else { harmonics.ilog2() };
    TABLES[wave][doublings as usize].get_or_init(|| {
        let sine: [f32; TABLE_LENGTH] =
            std::array::from_fn(|at| libm::sinf(TAU * at as f32 / TABLE_LENGTH as f32));
        let mut points = [0.0; TABLE_LENGTH];
        for n in 1..=1 << doublings {
            let strength = WAVES[wave].1(n as f32);
            for (at, value) in points.iter_mut().enumerate() {
                *value += strength * sine[n * at % TABLE_LENGTH];
            }
        }
        std::array::from_fn(|at| [points[at], points[(at + 1) % TABLE_LENGTH] - points[at]])
    })
}

/// A phase runs through all of `u32` once a cycle.
const CYCLE: f32 = (1u64 << 32) as f32;
/// A note this quiet moves no bit of a sample.
const INAUDIBLE: f32 = 1.0 / 65_536.0;

type Phases = [u32; SAMPLES_PER_MS];

/// The next tick's phases.
fn turn(phase: &mut u32, step: u32) -> Phases {
    let mut phases = [0; SAMPLES_PER_MS];
    for next in &mut phases {
        (*next, *phase) = (*phase, phase.wrapping_add(step));
    }
    phases
}

/// The points are fetched first, so that the arithmetic can be done on several at once.
#[inline(always)]
fn look_up<const N: usize>(table: &Table, phases: &[u32; N]) -> [f32; N] {
    const SHIFT: u32 = 32 - TABLE_BITS;
    let (mut points, mut samples) = ([[0.0; 2]; N], [0.0; N]);
    for at in 0..N {
        points[at] = table[(phases[at] >> SHIFT) as usize];
    }
    for at in 0..N {
        let between = (phases[at] % (1 << SHIFT)) as i32 as f32 / (1 << SHIFT) as f32;
        samples[at] = points[at][0] + points[at][1] * between;
    }
    samples
}

/// What a linear congruential generator multiplies by and adds, to go 1 to 48 steps at once.
const NOISE_STEPS: [Phases; 2] = {
    let (mut steps, mut at) =
        ([[1_664_525_u32; SAMPLES_PER_MS], [1_013_904_223; SAMPLES_PER_MS]], 1);
    while at < SAMPLES_PER_MS {
        steps[0][at] = steps[0][at - 1].wrapping_mul(steps[0][0]);
        steps[1][at] = steps[1][at - 1].wrapping_mul(steps[0][0]).wrapping_add(steps[1][0]);
        at += 1;
    }
    steps
};

/// A note while it sounds.
pub struct Tone {
    pub instrument: Instrument,
    /// It slides from the first pitch to the second while it is held.
    pitches: [f32; 2],
    held: f32,
    age: f32,
    gain: f32,
    strike: Decay,
    decay: Decay,
    /// The last tick's pitch, and its frequency.
    tuning: (f32, f32),
    /// Of the wave, its detuned twin, and the sine that makes it ring.
    phases: [u32; 3],
    noise: u32,
    filter: Filter,
}

impl Tone {
    pub fn new(instrument: Instrument, pitches: [Pitch; 2], held: u32, noise_seed: u32) -> Self {
        Self {
            instrument,
            pitches: pitches.map(f32::from),
            held: held as f32,
            age: 0.0,
            gain: 0.0,
            strike: Decay::new(instrument.strike),
            decay: Decay::new(instrument.decay),
            tuning: (f32::NAN, 0.0),
            phases: [0; 3],
            noise: noise_seed,
            filter: Filter::default(),
        }
    }

    pub fn is_over(&self) -> bool {
        self.age >= self.held + self.instrument.release.max(1.0)
    }

    /// Returns false, and leaves `samples` alone, if it has died away.
    pub fn tick(&mut self, samples: &mut Tick) -> bool {
        let Instrument { noise, attack, low_pass, high_pass, sweep, resonance, .. } =
            self.instrument;
        self.age += 1.0;
        let (strike, before) = (self.strike.tick(), self.gain);
        self.gain = self.instrument.envelope(self.age, self.held, self.decay.tick());
        if before < INAUDIBLE && self.age > attack.max(1.0) {
            return false;
        }
        if noise == 1.0 {
            *samples = [0.0; SAMPLES_PER_MS];
        } else {
            self.oscillate(strike, samples);
        }
        if noise != 0.0 {
            self.add_noise(samples);
        }
        if low_pass.max(high_pass) > 0.0 {
            let lift =
                if (sweep * strike).abs() < 0.001 { 1.0 } else { libm::exp2f(sweep * strike) };
            self.filter.tune(low_pass.max(high_pass) * lift, resonance, high_pass > 0.0);
            self.filter.pass(samples);
        }
        let slope = (self.gain - before) / SAMPLES_PER_MS as f32;
        for (at, sample) in (0_i32..).zip(samples) {
            *sample *= before + slope * at as f32;
        }
        true
    }

    fn oscillate(&mut self, strike: f32, samples: &mut Tick) {
        let Instrument { wave, detune, ring, ratio, .. } = self.instrument;
        let hertz = self.hertz(strike);
        let wave = table(wave, ((HIGHEST_HARMONIC_HZ / hertz) as u32).clamp(1, 32));
        let step = |by: f32| (hertz * by / RATE as f32 * CYCLE) as u32;
        let mut phases = turn(&mut self.phases[0], step(1.0));
        if ring > 0.0 {
            let depth = ring * strike * (FULLEST_RING_HZ / (hertz * ratio)).min(1.0) / TAU;
            let ringing = look_up(table(SINE, 1), &turn(&mut self.phases[2], step(ratio)));
            for at in 0..SAMPLES_PER_MS {
                // From 2 to 4, a float's low 23 bits count evenly: its own cast is far slower.
                let shift = (3.0 + (depth * ringing[at]).clamp(-0.5, 0.5)).to_bits() << 10;
                phases[at] = phases[at].wrapping_add(shift);
            }
        }
        *samples = look_up(wave, &phases);
        if detune != 0.0 {
            let twin = look_up(wave, &turn(&mut self.phases[1], step(1.0 + detune)));
            (0..SAMPLES_PER_MS).for_each(|at| samples[at] = 0.7 * samples[at] + 0.4 * twin[at]);
        }
    }

    fn hertz(&mut self, strike: f32) -> f32 {
        let (Instrument { bend, vibrato, .. }, [from, to]) = (self.instrument, self.pitches);
        // Like a singer's, the vibrato grows as the note goes on.
        let phase = [(self.age as u32).wrapping_mul(u32::MAX / 170)];
        let [waver] = if vibrato == 0.0 { [0.0] } else { look_up(table(SINE, 1), &phase) };
        let pitch = from
            + (to - from) * (self.age / self.held).min(1.0)
            + bend * strike
            + vibrato * waver * (self.age / 300.0).min(1.0);
        if pitch != self.tuning.0 {
            self.tuning = (pitch, pitch::hertz(pitch));
        }
        self.tuning.1
    }

    fn add_noise(&mut self, samples: &mut Tick) {
        let ([factors, terms], seed) = (NOISE_STEPS, self.noise);
        for at in 0..SAMPLES_PER_MS {
            self.noise = seed.wrapping_mul(factors[at]).wrapping_add(terms[at]);
            let noise = self.noise as i32 as f32 * (2.0 / CYCLE);
            samples[at] += self.instrument.noise * (noise - samples[at]);
        }
    }
}
