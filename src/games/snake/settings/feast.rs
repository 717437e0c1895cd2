//! Feast's config keys.

use serde::{Deserialize, Serialize};

use super::{GRACE, STEP};
use crate::engine::Millis;
use crate::games::snake::food::Food;
use crate::schema::{Kind, Preset, Setting};

pub const NAME: &str = "feast";
const SIDE: Kind = Kind::Number { least: 6, most: 36 };
const LENGTH: Kind = Kind::Duration { least: 1000, most: 3_600_000 };
const MOMENT: Kind = Kind::Duration { least: 0, most: 60_000 };

pub static SETTINGS: &[Setting] = &[
    Setting {
        name: "length",
        kind: LENGTH,
        preset: Preset::ByDifficulty(["\"70s\"", "\"60s\"", "\"50s\""]),
        help: "The time on the clock, which starts with the first move.",
    },
    Setting {
        name: "longest",
        kind: LENGTH,
        preset: Preset::Always("\"90s\""),
        help: "No game lasts longer, whatever it has earned.",
    },
    Setting {
        name: "columns",
        kind: SIDE,
        preset: Preset::ByDifficulty(["15", "18", "21"]),
        help: "Cells across. On a portrait screen, columns and rows swap.",
    },
    Setting {
        name: "rows",
        kind: SIDE,
        preset: Preset::ByDifficulty(["10", "12", "14"]),
        help: "Cells down.",
    },
    Setting {
        name: "step",
        kind: STEP,
        preset: Preset::ByDifficulty(["\"240ms\"", "\"180ms\"", "\"150ms\""]),
        help: "The time to move one cell, at the start.",
    },
    Setting {
        name: "speed_up",
        kind: Kind::Duration { least: 0, most: 1000 },
        preset: Preset::ByDifficulty(["\"2ms\"", "\"5ms\"", "\"5ms\""]),
        help: "Taken off the step at each meal, until a crash.",
    },
    Setting {
        name: "fastest_step",
        kind: STEP,
        preset: Preset::ByDifficulty(["\"170ms\"", "\"75ms\"", "\"65ms\""]),
        help: "Speeding up stops here.",
    },
    Setting {
        name: "grace",
        kind: GRACE,
        preset: Preset::ByDifficulty(["\"150ms\"", "\"60ms\"", "\"30ms\""]),
        help: "A turn that comes this late still saves the snake.",
    },
    Setting {
        name: "streak_time",
        kind: MOMENT,
        preset: Preset::ByDifficulty(["\"3.5s\"", "\"2.5s\"", "\"2.3s\""]),
        help: "A meal this soon after the last raises the multiplier, up to 5.",
    },
    Setting {
        name: "streak_tightens",
        kind: MOMENT,
        preset: Preset::ByDifficulty(["\"350ms\"", "\"375ms\"", "\"350ms\""]),
        help: "Each step of the multiplier takes this much off that time.",
    },
    Setting {
        name: "peacock_streak",
        kind: Kind::Number { least: 1, most: 1000 },
        preset: Preset::Always("5"),
        help: "Once a streak has this many meals, each brings a peacock.",
    },
    Setting {
        name: "peacock_stay",
        kind: LENGTH,
        preset: Preset::ByDifficulty(["\"7s\"", "\"5s\"", "\"4s\""]),
        help: "A peacock leaves after this long.",
    },
    Setting {
        name: "peacock_time",
        kind: MOMENT,
        preset: Preset::Always("\"3s\""),
        help: "What a peacock adds to the clock.",
    },
    Setting {
        name: "crash_time",
        kind: MOMENT,
        preset: Preset::ByDifficulty(["\"2s\"", "\"3s\"", "\"4s\""]),
        help: "What a crash takes off the clock.",
    },
];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Options {
    pub length: Millis,
    pub longest: Millis,
    pub columns: i32,
    pub rows: i32,
    pub step: Millis,
    pub speed_up: Millis,
    pub fastest_step: Millis,
    pub grace: Millis,
    pub streak_time: Millis,
    pub streak_tightens: Millis,
    pub peacock_streak: u32,
    pub peacock_stay: Millis,
    pub peacock_time: Millis,
    pub crash_time: Millis,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Settings {
    /// With the board as it lies on this screen.
    #[serde(flatten)]
    pub options: Options,
    pub foods: Vec<Food>,
}
