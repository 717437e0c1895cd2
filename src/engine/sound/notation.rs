//! Reads the text of our tunes. `assets/sound/voices.txt` describes it.

use std::collections::BTreeMap;

use super::instrument::Instrument;
use super::pitch::{self, Chord, Key, Pitch};

/// Times are in milliseconds.
#[derive(Debug)]
pub struct Tune {
    pub instruments: Vec<Instrument>,
    /// In order of starting.
    pub notes: Vec<Note>,
    /// Music stops on its last bar line, so that it loops in time. An effect rings out.
    pub length: u32,
    /// `None` spares a tune with no echo its delay line, which is most of a track's memory.
    pub echo_delay: Option<u32>,
    pub level: f32,
}

#[derive(Debug, PartialEq)]
pub struct Note {
    pub start: u32,
    pub held: u32,
    pub instrument: u8,
    /// Where it starts and where it slides to.
    pub pitches: [Pitch; 2],
}

/// A voice's bars within a part, each a list of steps.
type Bars<'a> = Vec<Vec<&'a str>>;
type Part<'a> = BTreeMap<&'a str, Bars<'a>>;

/// A track as it is written.
#[derive(Clone, Default)]
pub struct Sheet<'a> {
    voices: Vec<(&'a str, Instrument)>,
    tempo: f64,
    steps: usize,
    swing: f64,
    level: Option<f32>,
    key: Option<Key>,
    parts: Vec<(&'a str, Part<'a>)>,
    order: Vec<&'a str>,
}

impl<'a> Sheet<'a> {
    /// Adds what `text` says to what the sheet already holds.
    pub fn read(mut self, text: &'a str) -> Result<Self, String> {
        for line in text.lines().filter(|line| !line.starts_with('#')) {
            let words: Vec<&str> = line.split_whitespace().collect();
            self.read_line(&words).ok_or_else(|| format!("cannot read `{line}`"))?;
        }
        Ok(self)
    }

    fn read_line(&mut self, words: &[&'a str]) -> Option<()> {
        match *words {
            [] => {}
            ["tempo", beats] => self.tempo = beats.parse().ok()?,
            ["steps", count] => self.steps = count.parse().ok()?,
            ["swing", percent] => self.swing = percent.parse::<f64>().ok()? / 100.0,
            ["level", percent] => self.level = Some(percent.parse::<f32>().ok()? / 100.0),
            ["key", ref key @ ..] => self.key = Some(Key::named(key)?),
            ["order", ref parts @ ..] => self.order = parts.to_vec(),
            ["part", name] => self.parts.push((name, Part::new())),
            ["part", name, "like", model] => self.parts.push((name, self.part(model)?.clone())),
            ["voice", name, ref settings @ ..] => self.set_voice(name, settings)?,
            ["without", ref voices @ ..] => {
                let (_, part) = self.parts.last_mut()?;
                voices.iter().try_for_each(|voice| part.remove(voice).map(drop))?;
            }
            [voice, ref steps @ ..] => {
                if self.parts.is_empty() {
                    self.parts.push(("", Part::new()));
                }
                let bars = steps.split(|&step| step == "|").map(<[_]>::to_vec);
                self.parts.last_mut()?.1.entry(voice).or_default().extend(bars);
            }
        }
        Some(())
    }

    fn set_voice(&mut self, name: &'a str, settings: &[&str]) -> Option<()> {
        let index = self.voice(name).unwrap_or_else(|| {
            self.voices.push((name, Instrument::default()));
            self.voices.len() - 1
        });
        for setting in settings {
            match setting.split_once('=')? {
                ("like", model) => self.voices[index].1 = self.voices[self.voice(model)?].1,
                (setting, value) => self.voices[index].1.set(setting, value)?,
            }
        }
        Some(())
    }

    fn voice(&self, name: &str) -> Option<usize> {
        self.voices.iter().position(|(voice, _)| *voice == name)
    }

    fn part(&self, name: &str) -> Option<&Part<'a>> {
        self.parts.iter().find(|(part, _)| *part == name).map(|(_, part)| part)
    }

    /// Works out every note, and refuses bars that do not add up and notes outside the key.
    pub fn tune(&self) -> Result<Tune, String> {
        if !(1.0..=6000.0).contains(&self.tempo) || !(0.0..1.0).contains(&self.swing) {
            return Err("the tempo must be from 1 to 6000, and the swing under 100".into());
        }
        let is_effect = self.order.is_empty();
        let (mut notes, mut first_bar) = (Vec::new(), 0);
        for &name in if is_effect { &[""][..] } else { &self.order } {
            let part = self.part(name).ok_or_else(|| format!("there is no part {name}"))?;
            let length = part.values().map(Vec::len).max().unwrap_or(0);
            for (&voice, bars) in part {
                let place = |fault| format!("part {name}, {voice}: {fault}");
                if length % bars.len() != 0 {
                    return Err(place(format!("{} bars do not fit into {length}", bars.len())));
                }
                if voice != "chords" {
                    notes.extend(self.play(part, voice, first_bar, length).map_err(place)?);
                }
            }
            first_bar += length;
        }
        let instruments: Vec<_> = self.voices.iter().map(|&(_, instrument)| instrument).collect();
        let echo_delay = self.time_of(3.0 / 16.0);
        let (mut ring_out, mut has_echo) = (0, false);
        for note in &mut notes {
            let instrument = &instruments[usize::from(note.instrument)];
            note.held = note.held.saturating_sub(instrument.gap as u32).max(1);
            has_echo |= instrument.echo > 0.0;
            let echoes = if instrument.echo > 0.0 { 3 * echo_delay } else { 0 };
            let parts = [note.start, note.held, instrument.release as u32, echoes];
            ring_out = ring_out.max(parts.into_iter().fold(0, u32::saturating_add));
        }
        notes.sort_by_key(|note| note.start);
        notes.shrink_to_fit();
        let length = if is_effect { ring_out } else { self.time_of(first_bar as f64) };
        let echo_delay = has_echo.then_some(echo_delay);
        Ok(Tune { instruments, notes, length, echo_delay, level: self.level.unwrap_or(1.0) })
    }

    /// A bar has four beats. Swing delays the middle of each.
    fn time_of(&self, bars: f64) -> u32 {
        let beats = bars * 4.0;
        let lateness = self.swing * (0.5 - (beats % 1.0 - 0.5).abs());
        ((beats + lateness) * 60_000.0 / self.tempo + 0.5) as u32
    }

    /// One voice's notes for one part, its bars repeated to fill `length`.
    fn play(
        &self,
        part: &Part,
        voice: &str,
        first_bar: usize,
        length: usize,
    ) -> Result<Vec<Note>, String> {
        let mut notes: Vec<Note> = Vec::new();
        let mut first_held = 0;
        for (bar, steps) in part[voice].iter().cycle().take(length).enumerate() {
            let may_stop_short = self.order.is_empty() && length == 1;
            if steps.len() > self.steps || (steps.len() < self.steps && !may_stop_short) {
                return Err(format!("bar {} has {} steps", bar + 1, steps.len()));
            }
            let chords = part.get("chords").map_or(&[][..], |bars| &bars[bar % bars.len()]);
            for (step, text) in steps.iter().enumerate() {
                let chord = chords.get(step * chords.len() / self.steps).copied();
                let shares = text.split(',').count();
                let time = |share: usize| {
                    let steps = step as f64 + share as f64 / shares as f64;
                    self.time_of((first_bar + bar) as f64 + steps / self.steps as f64)
                };
                for (share, sounds) in text.split(',').enumerate() {
                    if sounds != "-" {
                        first_held = notes.len();
                    }
                    for sound in sounds.split('+').filter(|sound| !matches!(*sound, "-" | ".")) {
                        self.strike(voice, sound, chord, time(share), &mut notes)
                            .map_err(|fault| format!("bar {}: {sound} {fault}", bar + 1))?;
                    }
                    for note in &mut notes[first_held..] {
                        note.held = time(share + 1) - note.start;
                    }
                }
            }
        }
        Ok(notes)
    }

    /// Adds the notes that one word starts.
    fn strike(
        &self,
        voice: &str,
        sound: &str,
        chord: Option<&str>,
        start: u32,
        notes: &mut Vec<Note>,
    ) -> Result<(), &'static str> {
        let is_drum = voice == "drums";
        let index = self.voice(if is_drum { sound } else { voice }).ok_or("has no voice")?;
        let base = self.voices[index].1.base;
        let chord = || chord.and_then(Chord::named).ok_or("has no chord");
        let pitch = |name: &str| match name.parse() {
            Ok(degree) => chord()?.degree(degree, base).ok_or("is not in the chord"),
            Err(_) => pitch::note(name).ok_or("is not a note"),
        };
        let all = match (sound, sound.split_once('>')) {
            _ if is_drum => vec![[base; 2]],
            ("*", _) => chord()?.voicing(base).map(|pitch| [pitch; 2]).collect(),
            (_, Some((from, to))) => vec![[pitch(from)?, pitch(to)?]],
            (_, None) => vec![[pitch(sound)?; 2]],
        };
        let key = self.key.filter(|_| !is_drum).unwrap_or(Key::ANY);
        for pitches in all {
            if !pitches.iter().all(|&pitch| key.holds(pitch)) {
                return Err("is out of key");
            }
            notes.push(Note { start, held: 0, instrument: index as u8, pitches });
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A step lasts a second.
    fn tune(text: &str) -> Result<Tune, String> {
        Sheet::default().read("tempo 60\nsteps 4\nvoice v base=C4")?.read(text)?.tune()
    }

    fn notes(text: &str) -> Vec<(u32, u32, Pitch)> {
        let notes = tune(text).unwrap().notes;
        notes.iter().map(|note| (note.start, note.held, note.pitches[0])).collect()
    }

    #[test]
    fn steps_are_held_split_and_stacked() {
        assert_eq!(
            notes("v C4 . D4,E4 - | - . F4+A4 -"),
            [(0, 1000, 60), (2000, 500, 62), (2500, 2500, 64), (6000, 2000, 65), (6000, 2000, 69)]
        );
    }

    #[test]
    fn a_short_pattern_repeats_and_follows_the_chords() {
        assert_eq!(
            notes("chords C | F G\nv 1 . 3 ."),
            [(0, 1000, 60), (2000, 1000, 64), (4000, 1000, 65), (6000, 1000, 71)]
        );
    }

    #[test]
    fn parts_play_in_order_and_swing_delays_the_offbeat() {
        let text = "swing 20\npart a\nv .,C4 . . .\npart b\nv D4 . . .\norder b a";
        assert_eq!(notes(text), [(0, 1000, 62), (4600, 400, 60)]);
        assert_eq!(tune(text).unwrap().length, 8000);
    }

    #[test]
    fn only_a_tune_that_echoes_has_a_delay_line() {
        assert_eq!(tune("voice unused echo=30\nv C4").unwrap().echo_delay, None);
        assert_eq!(tune("voice v echo=30\nv C4").unwrap().echo_delay, Some(750));
    }

    #[test]
    fn slips_of_the_pen_are_refused() {
        for (text, fault) in [
            ("v C4 . . . | C4 . .", "bar 2 has 3 steps"),
            ("key C major\nv C4 F#4 . .", "F#4 is out of key"),
            ("chords C | F | G\nv 1 . . . | 1 . . .", "2 bars do not fit into 3"),
            ("chords C\nv 7 . . .", "7 is not in the chord"),
            ("voice v loudness=3", "cannot read"),
        ] {
            assert!(tune(text).unwrap_err().contains(fault), "{text}");
        }
    }
}
