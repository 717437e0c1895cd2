//! Built-in tracks, each read from its text when it is first played.

use std::sync::OnceLock;

use super::notation::{Sheet, Tune};
use super::{Block, synth};

const VOICES: &str = include_str!("../../../assets/sound/voices.txt");
/// An effect this long has a melody of its own, which the music should not fight.
const SHORTEST_FANFARE_MS: u32 = 900;

struct Track {
    name: &'static str,
    text: &'static str,
    tune: OnceLock<Tune>,
}

pub struct Library(Vec<Track>);

impl Library {
    /// Each file holds tracks that begin with a line `track NAME`.
    pub fn new(files: impl Iterator<Item = &'static str>) -> Self {
        let tracks = files.flat_map(|file| file.split("\ntrack ").skip(1));
        let track = |(name, text)| Track { name, text, tune: OnceLock::new() };
        Self(tracks.filter_map(|track| track.split_once('\n')).map(track).collect())
    }

    fn tune(&self, name: &str) -> Option<&Tune> {
        let track = self.0.iter().find(|track| track.name == name)?;
        Some(track.tune.get_or_init(|| {
            let sheet = Sheet::default().read(VOICES).and_then(|sheet| sheet.read(track.text));
            // The text is part of the program, and a test plays all of it.
            sheet.and_then(|sheet| sheet.tune()).unwrap_or_else(|fault| panic!("{name}: {fault}"))
        }))
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().map(|track| track.name)
    }

    pub fn play(&'static self, name: &str) -> Option<impl Iterator<Item = Block> + Send + use<>> {
        self.tune(name).map(synth::perform)
    }

    pub fn is_fanfare(&self, effect: &str) -> bool {
        self.tune(effect).is_some_and(|tune| tune.length >= SHORTEST_FANFARE_MS)
    }
}
