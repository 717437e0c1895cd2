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

#[cfg(test)]
mod tests {
    use super::super::RATE;
    use super::*;

    const MUSIC: [&str; 5] = ["attract", "menu", "snake", "labyrinth", "moles"];
    const FREQUENT: [&str; 4] = ["move", "snake-turn", "maze-step", "mole-up"];

    /// Of the loudest stretch of that length, against full scale.
    fn decibels(samples: &[Stereo], stretch: usize) -> f32 {
        let power = |part: &[Stereo]| part.iter().flatten().map(|s| s * s).sum::<f32>();
        let loudest = samples.chunks(stretch).map(power).fold(0.0, f32::max);
        10.0 * (loudest / (2 * stretch) as f32).log10()
    }

    /// Reading a track is what checks that its bars add up and that it stays in key.
    #[test]
    fn every_track_has_its_proper_length_and_loudness_and_clean_ends() {
        for name in track_names() {
            let samples: Vec<Stereo> = built_in(name).unwrap().collect();
            let seconds = samples.len() as f32 / RATE as f32;
            let (lengths, loudnesses, stretch) = match name {
                _ if MUSIC.contains(&name) => (30.0..60.0, -24.0..-18.0, samples.len()),
                _ if FREQUENT.contains(&name) => (0.04..0.1, -31.0..-22.0, 4800),
                _ => (0.05..3.0, -24.0..-10.0, 4800),
            };
            let loudness = decibels(&samples, stretch);
            assert!(lengths.contains(&seconds), "{name} lasts {seconds} s");
            assert!(loudnesses.contains(&loudness), "{name} is at {loudness} dB");
            assert!(samples.iter().flatten().all(|sample| sample.abs() < 0.95), "{name} clips");
            assert_eq!([samples[0], samples[samples.len() - 1]], [[0.0; 2]; 2], "{name} clicks");
        }
    }

    #[test]
    fn all_music_is_held_to_a_key() {
        let keyed = TRACKS.iter().filter(|track| track.text.contains("\nkey "));
        assert_eq!(keyed.map(|track| track.name).take(5).collect::<Vec<_>>(), MUSIC);
    }

    #[test]
    fn the_samples_are_the_same_on_every_processor() {
        let mut sum = crc32fast::Hasher::new();
        let samples = track_names().flat_map(|name| built_in(name).unwrap().take(20_000));
        samples.flatten().for_each(|sample| sum.update(&sample.to_le_bytes()));
        assert_eq!(sum.finalize(), 3_753_363_829, "if a tune was changed on purpose, so is this");
    }
}
