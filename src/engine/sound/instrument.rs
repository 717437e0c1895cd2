//! What a note sounds like: a band-limited wave and some noise, through a filter and an envelope.

use std::f32::consts::{PI, TAU};
use std::sync::LazyLock;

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

    /// The loudness `age` into a note that is held for `held`.
    fn envelope(&self, age: f32, held: f32) -> f32 {
        let rise = (age / self.attack.max(1.0)).min(1.0);
        let body = self.sustain + (1.0 - self.sustain) * halved_every(self.decay, age);
        let fall = (1.0 - (age - held) / self.release.max(1.0)).clamp(0.0, 1.0);
        self.level * rise * body * fall * fall
    }
}

fn halved_every(half_life: f32, age: f32) -> f32 {
    // The floor keeps clear of denormal numbers, which some processors are slow with.
    libm::exp2f((-age / half_life.max(1.0)).max(-24.0))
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
/// No overtone of a wave lies above this, which rules out both aliasing and shrillness.
const HIGHEST_HARMONIC_HZ: f32 = 12_000.0;
/// A sine higher than this modulates less deeply, for the same reasons.
const FULLEST_RING_HZ: f32 = 2500.0;
const TABLE_BITS: u32 = 9;
const TABLE_LENGTH: usize = 1 << TABLE_BITS;
type Table = [f32; TABLE_LENGTH];

/// One cycle of each wave, with 1, 2, 4, 8, 16 and 32 harmonics.
static TABLES: LazyLock<Vec<[Table; 6]>> = LazyLock::new(|| {
    let sine: Table = std::array::from_fn(|at| libm::sinf(TAU * at as f32 / TABLE_LENGTH as f32));
    let table = |recipe: Recipe, harmonics: usize| {
        let mut table = [0.0; TABLE_LENGTH];
        for n in 1..=harmonics {
            let strength = recipe(n as f32);
            for (at, value) in table.iter_mut().enumerate() {
                *value += strength * sine[n * at % TABLE_LENGTH];
            }
        }
        table
    };
    WAVES.iter().map(|&(_, recipe)| std::array::from_fn(|i| table(recipe, 1 << i))).collect()
});

/// A phase runs through all of `u32` once a cycle.
const CYCLE: f32 = (1u64 << 32) as f32;

fn look_up(table: &Table, phase: u32) -> f32 {
    let at = (phase >> (32 - TABLE_BITS)) as usize;
    let between = (phase << TABLE_BITS) as f32 / CYCLE;
    table[at] + (table[(at + 1) % TABLE_LENGTH] - table[at]) * between
}

/// A note while it sounds.
pub struct Tone {
    pub instrument: Instrument,
    /// It slides from the first pitch to the second while it is held.
    pitches: [f32; 2],
    held: f32,
    age: f32,
    gain: f32,
    /// Of the wave, its detuned twin, and the sine that makes it ring.
    phases: [u32; 3],
    noise: u32,
    filter: [f32; 2],
}

impl Tone {
    pub fn new(instrument: Instrument, pitches: [Pitch; 2], held: u32, noise_seed: u32) -> Self {
        Self {
            instrument,
            pitches: pitches.map(f32::from),
            held: held as f32,
            age: 0.0,
            gain: 0.0,
            phases: [0; 3],
            noise: noise_seed,
            filter: [0.0; 2],
        }
    }

    pub fn is_over(&self) -> bool {
        self.age >= self.held + self.instrument.release.max(1.0)
    }

    pub fn tick(&mut self) -> Tick {
        self.age += 1.0;
        let strike = halved_every(self.instrument.strike, self.age);
        let mut samples = self.oscillate(strike);
        self.filter(&mut samples, strike);
        let gain = self.instrument.envelope(self.age, self.held);
        let slope = (gain - self.gain) / SAMPLES_PER_MS as f32;
        for (at, sample) in samples.iter_mut().enumerate() {
            *sample *= self.gain + slope * at as f32;
        }
        self.gain = gain;
        samples
    }

    fn oscillate(&mut self, strike: f32) -> Tick {
        let Instrument { wave, detune, ring, ratio, noise, bend, vibrato, .. } = self.instrument;
        let (tables, sine) = (&TABLES[wave], &TABLES[0][0]);
        let [from, to] = self.pitches;
        // Like a singer's, the vibrato grows as the note goes on.
        let waver = look_up(sine, (self.age as u32).wrapping_mul(u32::MAX / 170));
        let pitch = from
            + (to - from) * (self.age / self.held).min(1.0)
            + bend * strike
            + vibrato * waver * (self.age / 300.0).min(1.0);
        let hertz = pitch::hertz(pitch);
        let harmonics = ((HIGHEST_HARMONIC_HZ / hertz) as u32).clamp(1, 32);
        let table = &tables[harmonics.ilog2() as usize];
        let steps = [1.0, 1.0 + detune, ratio].map(|by| (hertz * by / RATE as f32 * CYCLE) as u32);
        let depth = ring * strike * (FULLEST_RING_HZ / (hertz * ratio)).min(1.0) * CYCLE / TAU;
        std::array::from_fn(|_| {
            let [mut phase, twin, ringer] = self.phases;
            self.phases = [0, 1, 2].map(|i| self.phases[i].wrapping_add(steps[i]));
            if ring > 0.0 {
                phase = phase.wrapping_add_signed((depth * look_up(sine, ringer)) as i32);
            }
            let mut sample = look_up(table, phase);
            if detune != 0.0 {
                sample = 0.7 * sample + 0.4 * look_up(table, twin);
            }
            self.noise = self.noise.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            sample + noise * (self.noise as i32 as f32 * (2.0 / CYCLE) - sample)
        })
    }

    /// A state-variable filter, integrated by the trapezoid rule so that it is stable as it sweeps.
    fn filter(&mut self, samples: &mut Tick, strike: f32) {
        let Instrument { low_pass, high_pass, sweep, resonance, .. } = self.instrument;
        let cutoff = low_pass.max(high_pass) * libm::exp2f(sweep * strike);
        if cutoff == 0.0 {
            return;
        }
        let g = libm::tanf(PI * cutoff.min(16_000.0) / RATE as f32);
        let damping = 1.4 * (1.0 - resonance);
        let scale = 1.0 / (1.0 + g * (g + damping));
        let [mut first, mut second] = self.filter;
        for sample in samples {
            let high = (*sample - (g + damping) * first - second) * scale;
            let band = g * high + first;
            let low = g * band + second;
            (first, second) = (g * high + band, g * band + low);
            *sample = if high_pass > 0.0 { high } else { low };
        }
        self.filter = [first, second];
    }
}
