//! Notes, chords and keys by name. A pitch is a MIDI number: 60 is C4, and each step a semitone.

pub type Pitch = u8;

/// Splits "F#m7" into 6, the semitones from C to F sharp, and "m7".
fn split_letter(name: &str) -> Option<(u8, &str)> {
    let natural = "C D EF G A B".find(name.chars().next().filter(char::is_ascii_uppercase)?)? as u8;
    Some(match name.as_bytes().get(1) {
        Some(b'#') => (natural + 1, &name[2..]),
        Some(b'b') => (natural.checked_sub(1)?, &name[2..]),
        _ => (natural, &name[1..]),
    })
}

/// Reads a note such as "C4", "F#5" or "Bb2".
pub fn note(name: &str) -> Option<Pitch> {
    let (class, octave) = split_letter(name)?;
    let octave = octave.parse::<u8>().ok().filter(|&octave| octave <= 9)?;
    Some(class + 12 * (octave + 1))
}

pub fn hertz(pitch: f32) -> f32 {
    440.0 * libm::exp2f((pitch - 69.0) / 12.0)
}

/// The lowest pitch of that class which is not below `low`.
fn at_or_above(low: Pitch, class: u8) -> Pitch {
    low + (class % 12 + 12 - low % 12) % 12
}

#[derive(Clone, Copy)]
pub struct Chord {
    root: u8,
    /// Semitones above the root.
    tones: &'static [u8],
}

impl Chord {
    pub fn named(name: &str) -> Option<Self> {
        let (root, quality) = split_letter(name)?;
        let tones: &[u8] = match quality {
            "" => &[0, 4, 7],
            "m" => &[0, 3, 7],
            "sus" => &[0, 5, 7],
            "dim" => &[0, 3, 6],
            "7" => &[0, 4, 7, 10],
            "m7" => &[0, 3, 7, 10],
            "maj7" => &[0, 4, 7, 11],
            _ => return None,
        };
        Some(Self { root, tones })
    }

    /// The root (1), third, fifth or seventh, or one of them an octave up (8, 10, 12, 14).
    pub fn degree(self, degree: u8, low: Pitch) -> Option<Pitch> {
        let (octave, step) = (degree.checked_sub(1)? / 7, (degree - 1) % 7);
        let tone = self.tones.get(usize::from(step / 2)).filter(|_| step % 2 == 0 && octave < 3)?;
        Some(at_or_above(low, self.root) + 12 * octave + tone)
    }

    /// Every tone within the octave above `low`, so that one chord leads smoothly to the next.
    pub fn voicing(self, low: Pitch) -> impl Iterator<Item = Pitch> {
        self.tones.iter().map(move |tone| at_or_above(low, self.root + tone))
    }
}

/// The notes that a tune may use, in any octave.
#[derive(Clone, Copy)]
pub struct Key(u16);

impl Key {
    pub const ANY: Self = Self(u16::MAX);

    /// Reads words such as `A minor G#`: a tonic, a mode, and any notes borrowed from outside.
    pub fn named(words: &[&str]) -> Option<Self> {
        let class = |name| split_letter(name).filter(|(_, rest)| rest.is_empty()).map(|(c, _)| c);
        let (tonic, scale, borrowed) = match words {
            [tonic, "major", borrowed @ ..] => (tonic, [0, 2, 4, 5, 7, 9, 11], borrowed),
            [tonic, "minor", borrowed @ ..] => (tonic, [0, 2, 3, 5, 7, 8, 10], borrowed),
            _ => return None,
        };
        let classes = scale.iter().map(|step| Some(class(tonic)? + step));
        classes
            .chain(borrowed.iter().map(|name| class(name)))
            .try_fold(Self(0), |key, class| Some(Self(key.0 | (1 << (class? % 12)))))
    }

    pub fn holds(self, pitch: Pitch) -> bool {
        self.0 & (1 << (pitch % 12)) != 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notes_have_their_usual_pitches() {
        assert_eq!(["C4", "F#5", "Bb2", "H2"].map(note), [Some(60), Some(78), Some(46), None]);
        assert_eq!(hertz(note("A3").unwrap().into()), 220.0);
    }

    #[test]
    fn chords_are_built_upward_from_the_lowest_note_allowed() {
        let chord = Chord::named("Am").unwrap();
        let degrees = [1, 3, 5, 7, 10].map(|degree| chord.degree(degree, 60));
        assert_eq!(degrees, [note("A4"), note("C5"), note("E5"), None, note("C6")]);
        assert_eq!(chord.voicing(60).collect::<Vec<_>>(), [69, 60, 64]);
    }
}
