//! The built-in tracks.

use std::sync::{LazyLock, OnceLock};

use super::notation::{Sheet, Tune};
use super::{Stereo, synth};

const VOICES: &str = include_str!("../../../assets/sound/voices.txt");
const FILES: [&str; 6] = [
    include_str!("../../../assets/sound/attract.txt"),
    include_str!("../../../assets/sound/menu.txt"),
    include_str!("../../../assets/sound/snake.txt"),
    include_str!("../../../assets/sound/labyrinth.txt"),
    include_str!("../../../assets/sound/moles.txt"),
    include_str!("../../../assets/sound/effects.txt"),
];
/// An effect this long has a melody of its own, which the music should not fight.
const SHORTEST_FANFARE_MS: u32 = 900;

struct Track {
    name: &'static str,
    text: &'static str,
    tune: OnceLock<Tune>,
}

static TRACKS: LazyLock<Vec<Track>> = LazyLock::new(|| {
    let tracks = FILES.iter().flat_map(|file| file.split("\ntrack ").skip(1));
    tracks
        .filter_map(|track| track.split_once('\n'))
        .map(|(name, text)| Track { name, text, tune: OnceLock::new() })
        .collect()
});

fn tune(name: &str) -> Option<&'static Tune> {
    let track = TRACKS.iter().find(|track| track.name == name)?;
    Some(track.tune.get_or_init(|| {
        let sheet = Sheet::default().read(VOICES).and_then(|sheet| sheet.read(track.text));
        // The text is part of the program, and a test plays all of it.
        sheet.and_then(|sheet| sheet.tune()).unwrap_or_else(|fault| panic!("{name}: {fault}"))
    }))
}

/// The music, then the effects.
pub fn track_names() -> impl Iterator<Item = &'static str> {
    TRACKS.iter().map(|track| track.name)
}

pub fn has_track(name: &str) -> bool {
    track_names().any(|known| known == name)
}

pub fn built_in(name: &str) -> Option<impl Iterator<Item = Stereo> + Send + use<>> {
    tune(name).map(synth::perform)
}

pub fn is_fanfare(effect: &str) -> bool {
    tune(effect).is_some_and(|tune| tune.length >= SHORTEST_FANFARE_MS)
}
