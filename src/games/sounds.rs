//! Every built-in track: the cabinet's own, and each game's.

use std::sync::LazyLock;

use super::GAMES;
use crate::engine::sound::{Block, Library};

const OWN_MUSIC: [(&str, &str); 2] = [
    ("attract", include_str!("../../assets/sound/attract.txt")),
    ("menu", include_str!("../../assets/sound/menu.txt")),
];
const OWN_EFFECTS: &str = include_str!("../../assets/sound/effects.txt");

static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    let effects = [OWN_EFFECTS].into_iter().chain(GAMES.iter().map(|game| game.effects));
    Library::new(music_files().chain(effects))
});

fn music_files() -> impl Iterator<Item = &'static str> {
    OWN_MUSIC.into_iter().map(|(_, file)| file).chain(GAMES.iter().map(|game| game.music))
}

/// The places that have music, each of which has a track of the same name.
pub fn music_names() -> impl Iterator<Item = &'static str> {
    OWN_MUSIC.into_iter().map(|(name, _)| name).chain(GAMES.iter().map(|game| game.name))
}

/// The music, then the effects.
pub fn track_names() -> impl Iterator<Item = &'static str> {
    LIBRARY.names()
}

/// The effect for this step of a streak, counted from 1.
pub fn streak(step: u32) -> &'static str {
    ["streak-1", "streak-2", "streak-3", "streak-4", "streak-5"][step.clamp(1, 5) as usize - 1]
}

pub fn has_track(name: &str) -> bool {
    track_names().any(|known| known == name)
}

pub fn built_in(name: &str) -> Option<impl Iterator<Item = Block> + Send + use<>> {
    LIBRARY.play(name)
}

pub fn is_fanfare(effect: &str) -> bool {
    LIBRARY.is_fanfare(effect)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::sound::{RATE, Stereo};

    const FREQUENT: [&str; 4] = ["move", "snake-turn", "maze-step", "mole-up"];

    /// Of the loudest stretch of that length, against full scale.
    fn decibels(samples: &[Stereo], stretch: usize) -> f32 {
        let power = |part: &[Stereo]| part.iter().flatten().map(|s| s * s).sum::<f32>();
        let loudest = samples.chunks(stretch).map(power).fold(0.0, f32::max);
        10.0 * (loudest / (2 * stretch) as f32).log10()
    }

    fn is_music(name: &str) -> bool {
        music_files().any(|file| file.contains(&format!("\ntrack {name}\n")))
    }

    /// Starting a track is what checks that its bars add up and that it stays in key.
    #[test]
    fn every_effect_and_one_tune_have_their_proper_length_and_loudness_and_clean_ends() {
        assert!(track_names().all(|name| built_in(name).is_some()));
        assert_well_made(track_names().filter(|name| !is_music(name)).chain(music_names().take(1)));
    }

    #[test]
    #[ignore = "takes a minute unoptimised; `.ci/run all long` runs it"]
    fn so_does_all_music() {
        assert_well_made(track_names().filter(|name| is_music(name)));
    }

    fn assert_well_made(names: impl Iterator<Item = &'static str>) {
        for name in names {
            let samples: Vec<Stereo> = built_in(name).unwrap().flatten().collect();
            let seconds = samples.len() as f32 / RATE as f32;
            let (lengths, loudnesses, stretch) = match name {
                _ if music_names().any(|music| music == name) => {
                    (30.0..60.0, -24.0..-18.0, samples.len())
                }
                _ if is_music(name) => (5.0..60.0, -24.0..-17.0, samples.len()),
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
        for (file, name) in music_files().zip(music_names()) {
            assert!(
                file.contains(&format!("\ntrack {name}\n")) && file.contains("\nkey "),
                "{name}"
            );
        }
    }

    #[test]
    fn the_samples_are_the_same_on_every_processor() {
        let mut sum = crc32fast::Hasher::new();
        let samples = track_names().flat_map(|name| built_in(name).unwrap().flatten().take(20_000));
        samples.flatten().for_each(|sample| sum.update(&sample.to_le_bytes()));
        assert_eq!(sum.finalize(), 1_885_744_076, "if a tune was changed on purpose, so is this");
    }
}
