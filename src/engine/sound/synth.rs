//! Plays a tune, making each millisecond as it is needed.

use super::instrument::{Tick, Tone};
use super::notation::Tune;
use super::{Block, SAMPLES_PER_MS};

/// Whatever still rings at the end of a tune is faded over this many milliseconds.
const CLOSING_FADE: usize = 10;
const ECHO_FEEDBACK: f32 = 0.4;

pub fn perform(tune: &Tune) -> impl Iterator<Item = Block> + Send {
    let mut notes = tune.notes.iter().peekable();
    let mut tones: Vec<Tone> = Vec::new();
    let mut echo = tune.echo_delay.map(Echo::new);
    (0..tune.length).map(move |now| {
        while let Some(note) = notes.next_if(|note| note.start <= now) {
            let instrument = tune.instruments[usize::from(note.instrument)];
            tones.push(Tone::new(instrument, note.pitches, note.held, now));
        }
        let [mut samples, mut left, mut right, mut sent] = [[0.0; SAMPLES_PER_MS]; 4];
        for tone in &mut tones {
            let (pan, send) = (tone.instrument.pan, tone.instrument.echo);
            if !tone.tick(&mut samples) {
                continue;
            }
            for at in 0..SAMPLES_PER_MS {
                left[at] += samples[at] * (1.0 - pan);
                right[at] += samples[at] * (1.0 + pan);
                sent[at] += samples[at] * send;
            }
        }
        tones.retain(|tone| !tone.is_over());
        echo.iter_mut().for_each(|echo| echo.add(&sent, &mut left, &mut right));
        let mut mix = [[0.0; 2]; SAMPLES_PER_MS];
        for at in 0..SAMPLES_PER_MS {
            mix[at] = [left[at] * tune.level, right[at] * tune.level];
        }
        let left_to_play = (tune.length - now) as usize;
        if left_to_play <= CLOSING_FADE {
            for (sample, to_go) in mix.iter_mut().zip((0..left_to_play * SAMPLES_PER_MS).rev()) {
                let fade = to_go as f32 / (CLOSING_FADE * SAMPLES_PER_MS) as f32;
                *sample = sample.map(|side| side * fade);
            }
        }
        Block::whole(mix)
    })
}

/// Repeats that bounce between the speakers, each duller than the last.
struct Echo {
    /// The left and the right of each millisecond.
    line: Vec<[Tick; 2]>,
    at: usize,
    dulled: f32,
}

impl Echo {
    fn new(delay_ms: u32) -> Self {
        Self {
            line: vec![[[0.0; SAMPLES_PER_MS]; 2]; delay_ms.max(1) as usize],
            at: 0,
            dulled: 0.0,
        }
    }

    fn add(&mut self, sent: &Tick, left: &mut Tick, right: &mut Tick) {
        let [on_left, on_right] = &mut self.line[self.at];
        for at in 0..SAMPLES_PER_MS {
            (left[at], right[at]) = (left[at] + on_left[at], right[at] + on_right[at]);
            // The tiny offset keeps silence clear of denormal numbers.
            let fed = 0.35 * (sent[at] + ECHO_FEEDBACK * on_right[at] + 1e-12);
            (on_left[at], on_right[at]) = (fed, ECHO_FEEDBACK * on_left[at]);
        }
        for sample in on_left {
            self.dulled = 0.65 * self.dulled + *sample;
            *sample = self.dulled;
        }
        self.at = (self.at + 1) % self.line.len();
    }
}

#[cfg(test)]
mod tests {
    use super::super::notation::Sheet;
    use super::super::resample::tests::strength;
    use super::*;
    use crate::engine::sound::Stereo;

    fn second_of(wave: &str, note: &str) -> Vec<Stereo> {
        let text = format!("tempo 60\nsteps 1\nvoice v wave={wave} level=50 sustain=100\nv {note}");
        let tune = Sheet::default().read(&text).unwrap().tune().unwrap();
        perform(&tune).flatten().skip(4800).take(48_000).collect()
    }

    #[test]
    fn a_note_sounds_at_its_pitch_and_level() {
        let samples = second_of("sine", "A4");
        assert!((strength(&samples, 440.0) - 0.5).abs() < 0.001);
        assert!(strength(&samples, 442.0) < 0.001);
    }

    #[test]
    fn a_high_saw_does_not_alias() {
        let samples = second_of("saw", "A6");
        assert!(strength(&samples, 2.0 * 1760.0) > 0.1);
        for harmonic in 14..27 {
            assert!(strength(&samples, 48_000.0 - 1760.0 * f64::from(harmonic)) < 1e-4);
        }
    }
}
