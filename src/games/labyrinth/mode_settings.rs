//! The config keys of Gold Rush and Race. Each table is also the settings that a round is played under.

use serde::{Deserialize, Serialize};

use crate::engine::Millis;
use crate::schema::{Kind, Preset, Setting};

const COLUMNS: Kind = Kind::Number { least: 6, most: 24 };
const ROWS: Kind = Kind::Number { least: 6, most: 16 };
const STEP: Kind = Kind::Duration { least: 40, most: 1000 };
const BONUS: Kind = Kind::Duration { least: 0, most: 60_000 };
/// Odd, so that a race has a middle cell.
pub const RACE_COLUMNS: &[i64] = &[11, 13, 15, 17, 19];
pub const RACE_ROWS: &[i64] = &[7, 9, 11];

pub static GOLD_RUSH: &[Setting] = &[
    Setting {
        name: "columns",
        kind: COLUMNS,
        preset: Preset::ByDifficulty(["9", "11", "13"]),
        help: "The cells across of each maze after the first, which is at most 8 by 6.",
    },
    Setting {
        name: "rows",
        kind: ROWS,
        preset: Preset::ByDifficulty(["7", "8", "9"]),
        help: "Their cells down.",
    },
    Setting {
        name: "time",
        kind: Kind::Duration { least: 5000, most: 600_000 },
        preset: Preset::ByDifficulty(["\"40s\"", "\"30s\"", "\"25s\""]),
        help: "The clock, which stands still until the first chest is opened.",
    },
    Setting {
        name: "chest_time",
        kind: BONUS,
        preset: Preset::ByDifficulty(["\"12s\"", "\"12s\"", "\"10s\""]),
        help: "What the first chest adds to the clock. Each later one adds a second less.",
    },
    Setting {
        name: "least_chest_time",
        kind: BONUS,
        preset: Preset::ByDifficulty(["\"2s\"", "\"3s\"", "\"3s\""]),
        help: "No chest adds less than this. Keep it well below the time that a maze takes, or a \
               good player never stops.",
    },
    Setting {
        name: "gem_time",
        kind: BONUS,
        preset: Preset::Always("\"1s\""),
        help: "What a gem adds to the clock.",
    },
    Setting {
        name: "step",
        kind: STEP,
        preset: Preset::ByDifficulty(["\"120ms\"", "\"100ms\"", "\"100ms\""]),
        help: "The time that the explorer takes to run one cell.",
    },
];

pub static RACE: &[Setting] = &[
    Setting {
        name: "columns",
        kind: Kind::Choice(RACE_COLUMNS),
        preset: Preset::ByDifficulty(["11", "13", "17"]),
        help: "The maze's cells across.",
    },
    Setting {
        name: "rows",
        kind: Kind::Choice(RACE_ROWS),
        preset: Preset::ByDifficulty(["7", "9", "11"]),
        help: "Its cells down.",
    },
    Setting {
        name: "look",
        kind: Kind::Duration { least: 1000, most: 30_000 },
        preset: Preset::ByDifficulty(["\"4s\"", "\"3s\"", "\"2s\""]),
        help: "The time to look at each maze before the start.",
    },
    Setting {
        name: "round",
        kind: Kind::Duration { least: 5000, most: 600_000 },
        preset: Preset::ByDifficulty(["\"50s\"", "\"40s\"", "\"40s\""]),
        help: "After this long, the player who is nearer the chest wins the round.",
    },
    Setting {
        name: "wins",
        kind: Kind::Number { least: 1, most: 5 },
        preset: Preset::Always("3"),
        help: "The rounds that win the match.",
    },
    Setting {
        name: "step",
        kind: STEP,
        preset: Preset::ByDifficulty(["\"300ms\"", "\"280ms\"", "\"150ms\""]),
        help: "The time that an explorer takes to run one cell.",
    },
];

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct GoldRushSettings {
    pub columns: i32,
    pub rows: i32,
    pub time: Millis,
    pub chest_time: Millis,
    pub least_chest_time: Millis,
    pub gem_time: Millis,
    pub step: Millis,
    /// Columns and rows swap, for a portrait screen.
    #[serde(default)]
    pub turned: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RaceSettings {
    pub columns: i32,
    pub rows: i32,
    pub look: Millis,
    pub round: Millis,
    pub wins: u32,
    pub step: Millis,
    /// Columns and rows swap, and the first player starts at the bottom, for a portrait screen.
    #[serde(default)]
    pub turned: bool,
}
