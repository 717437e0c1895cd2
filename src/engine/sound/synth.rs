//! Plays a tune, making each millisecond as it is needed.

use super::instrument::Tone;
use super::notation::Tune;
use super::{SAMPLES_PER_MS, Stereo};

/// Whatever still rings at the end of a tune is faded over this many milliseconds.
const CLOSING_FADE: usize = 10;
const ECHO_FEEDBACK: f32 = 0.4;

pub fn perform(tune: &Tune) -> impl Iterator<Item = Stereo> + Send {
    let mut notes = tune.notes.iter().peekable();
    let mut tones: Vec<Tone> = Vec::new();
    let mut echo = tune.echo_delay.map(Echo::new);
    (0..tune.length).flat_map(move |now| {
        while let Some(note) = notes.next_if(|note| note.start <= now) {
            let instrument = tune.instruments[usize::from(note.instrument)];
            tones.push(Tone::new(instrument, note.pitches, note.held, now));
        }
        let mut mix = [[0.0; 2]; SAMPLES_PER_MS];
        let mut sent = [0.0; SAMPLES_PER_MS];
        for tone in &mut tones {
            let (pan, send) = (tone.instrument.pan, tone.instrument.echo);
            for (at, sample) in tone.tick().into_iter().enumerate() {
                mix[at][0] += sample * (1.0 - pan);
                mix[at][1] += sample * (1.0 + pan);
                sent[at] += sample * send;
            }
        }
        tones.retain(|tone| !tone.is_over());
        let left_to_play = (tune.length - now) as usize * SAMPLES_PER_MS - 1;
        for (at, sample) in mix.iter_mut().enumerate() {
            let echoed = echo.as_mut().map_or([0.0; 2], |echo| echo.pass(sent[at]));
            let fade = (left_to_play - at) as f32 / (CLOSING_FADE * SAMPLES_PER_MS) as f32;
            *sample = [0, 1].map(|side| (sample[side] + echoed[side]) * tune.level * fade.min(1.0));
        }
        mix
    })
}

/// Repeats that bounce between the speakers, each duller than the last.
struct Echo {
    line: Vec<Stereo>,
    at: usize,
    dulled: f32,
}

impl Echo {
    fn new(delay_ms: u32) -> Self {
        Self { line: vec![[0.0; 2]; delay_ms as usize * SAMPLES_PER_MS], at: 0, dulled: 0.0 }
    }

    fn pass(&mut self, sample: f32) -> Stereo {
        let [left, right] = self.line[self.at];
        // The tiny offset keeps silence clear of denormal numbers.
        self.dulled += 0.35 * (sample + ECHO_FEEDBACK * right + 1e-12 - self.dulled);
        self.line[self.at] = [self.dulled, ECHO_FEEDBACK * left];
        self.at = if self.at + 1 == self.line.len() { 0 } else { self.at + 1 };
        [left, right]
    }
}

#[cfg(test)]
mod tests {
    use super::super::notation::Sheet;
    use super::super::resample::tests::strength;
    use super::*;

    fn second_of(wave: &str, note: &str) -> Vec<Stereo> {
        let text = format!("tempo 60\nsteps 1\nvoice v wave={wave} level=50 sustain=100\nv {note}");
        let tune = Sheet::default().read(&text).unwrap().tune().unwrap();
        perform(&tune).skip(4800).take(48_000).collect()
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
