//! The duel's config keys.

use serde::{Deserialize, Serialize};

use super::{STEP, upright};
use crate::engine::Millis;
use crate::engine::geometry::Size;
use crate::engine::view::View;
use crate::schema::{Kind, Preset, Setting};

pub const NAME: &str = "duel";
const SIDE: Kind = Kind::Number { least: 9, most: 36 };
const WAIT: Kind = Kind::Duration { least: 500, most: 600_000 };

pub static SETTINGS: &[Setting] = &[
    Setting {
        name: "wins",
        kind: Kind::Number { least: 1, most: 5 },
        preset: Preset::Always("3"),
        help: "The rounds that win a match.",
    },
    Setting {
        name: "columns",
        kind: SIDE,
        preset: Preset::Always("21"),
        help: "Cells across. On a portrait screen, columns and rows swap.",
    },
    Setting { name: "rows", kind: SIDE, preset: Preset::Always("13"), help: "Cells down." },
    Setting {
        name: "step",
        kind: STEP,
        preset: Preset::ByDifficulty(["\"230ms\"", "\"170ms\"", "\"130ms\""]),
        help: "The time to move one cell.",
    },
    Setting {
        name: "growth",
        kind: Kind::Number { least: 0, most: 100 },
        preset: Preset::ByDifficulty(["2", "3", "4"]),
        help: "The cells that a food adds.",
    },
    Setting {
        name: "close_after",
        kind: WAIT,
        preset: Preset::ByDifficulty(["\"25s\"", "\"20s\"", "\"15s\""]),
        help: "The walls begin to close in after this much of a round.",
    },
    Setting {
        name: "close_every",
        kind: WAIT,
        preset: Preset::ByDifficulty(["\"5s\"", "\"4s\"", "\"3s\""]),
        help: "They then come in by a cell this often.",
    },
];

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Settings {
    pub wins: u32,
    pub columns: i32,
    pub rows: i32,
    pub step: Millis,
    pub growth: u32,
    pub close_after: Millis,
    pub close_every: Millis,
}

impl Settings {
    pub fn on(self, view: &View) -> Self {
        let (columns, rows) = upright(view, self.columns, self.rows);
        Self { columns, rows, ..self }
    }

    pub fn board(self) -> Size {
        Size::new(self.columns, self.rows)
    }
}
