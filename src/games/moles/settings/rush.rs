//! Rush's config keys.

use serde::{Deserialize, Serialize};

use crate::engine::Millis;
use crate::schema::{Kind, Preset, Setting};

pub const NAME: &str = "rush";
const UP_TIME: Kind = Kind::Duration { least: 100, most: 3_600_000 };
const STUN: Kind = Kind::Duration { least: 0, most: 5000 };

pub static SETTINGS: &[Setting] = &[
    Setting {
        name: "length",
        kind: Kind::Duration { least: 1000, most: 3_600_000 },
        preset: Preset::ByDifficulty(["\"45s\"", "\"40s\"", "\"35s\""]),
        help: "The time on the clock.",
    },
    Setting {
        name: "up_time",
        kind: UP_TIME,
        preset: Preset::ByDifficulty(["\"2.4s\"", "\"1.7s\"", "\"1.2s\""]),
        help: "How long a plain mole stays up at the start.",
    },
    Setting {
        name: "shortest_up_time",
        kind: UP_TIME,
        preset: Preset::ByDifficulty(["\"1.6s\"", "\"1.1s\"", "\"750ms\""]),
        help: "By the end of the clock, that has fallen to this.",
    },
    Setting {
        name: "bonus_hits",
        kind: Kind::Number { least: 1, most: 1_000_000 },
        preset: Preset::ByDifficulty(["50", "70", "80"]),
        help: "This many hits earn more time, once.",
    },
    Setting {
        name: "bonus_time",
        kind: Kind::Duration { least: 0, most: 600_000 },
        preset: Preset::Always("\"15s\""),
        help: "The time that they earn.",
    },
    Setting {
        name: "stun",
        kind: STUN,
        preset: Preset::ByDifficulty(["\"150ms\"", "\"300ms\"", "\"400ms\""]),
        help: "A blow on an empty hole ends the streak, and stuns the mallet this long.",
    },
    Setting {
        name: "hedgehog_stun",
        kind: STUN,
        preset: Preset::ByDifficulty(["\"500ms\"", "\"800ms\"", "\"1s\""]),
        help: "The same for a blow on a hedgehog.",
    },
];

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Options {
    pub length: Millis,
    pub up_time: Millis,
    pub shortest_up_time: Millis,
    pub bonus_hits: u32,
    pub bonus_time: Millis,
    pub stun: Millis,
    pub hedgehog_stun: Millis,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Settings {
    pub holes: usize,
    #[serde(flatten)]
    pub options: Options,
}
