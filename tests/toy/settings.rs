use serde::Deserialize;

use crate::engine::Millis;
use crate::games::options::{self, percent_of};
use crate::schema::{GAME_DIFFICULTY, Kind, Preset, Setting};

pub const SPRINT: &str = "sprint";

pub static SETTINGS: &[Setting] = &[
    GAME_DIFFICULTY,
    Setting {
        name: "stars",
        kind: Kind::Number { least: 1, most: 1000 },
        preset: Preset::ByDifficulty(["30", "20", "10"]),
        help: "The stars in a classic game.",
    },
    Setting {
        name: "sprint_length",
        kind: Kind::Duration { least: 1000, most: 600_000 },
        preset: Preset::Always("\"10s\""),
        help: "How long a sprint lasts.",
    },
];

#[derive(Deserialize)]
pub struct Options {
    pub stars: u64,
    pub sprint_length: Millis,
}

impl options::Options for Options {
    fn stretched(&self, mode: &str, percent: u64) -> Vec<(&'static str, u64)> {
        match mode {
            SPRINT => vec![("sprint_length", percent_of(self.sprint_length, percent))],
            _ => vec![("stars", percent_of(self.stars, percent))],
        }
    }
}
