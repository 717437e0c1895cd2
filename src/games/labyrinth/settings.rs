//! Labyrinth's config keys, and the settings that a run is played under.

use serde::{Deserialize, Serialize};

use super::mode_settings::{GOLD_RUSH, GoldRushSettings, RACE, RaceSettings};
use crate::engine::Millis;
use crate::engine::geometry::Size;
use crate::engine::view::View;
use crate::games::hud::Hud;
use crate::games::offer::modes_setting;
use crate::games::options::{self, Limit, percent_of};
use crate::schema::{GAME_DIFFICULTY, Kind, Preset, Setting};

/// Below 6 cells a side, a maze cannot hide its solution.
const SIDE: Kind = Kind::Number { least: 6, most: 100 };

pub static SETTINGS: &[Setting] = &[
    GAME_DIFFICULTY,
    modes_setting!("gold-rush", "race"),
    Setting {
        name: "columns",
        kind: SIDE,
        preset: Preset::ByDifficulty(["6", "8", "12"]),
        help: "The first maze's cells across. On a portrait screen, columns and rows swap.",
    },
    Setting {
        name: "rows",
        kind: SIDE,
        preset: Preset::ByDifficulty(["6", "6", "8"]),
        help: "The first maze's cells down.",
    },
    Setting {
        name: "last_columns",
        kind: SIDE,
        preset: Preset::ByDifficulty(["10", "20", "28"]),
        help: "The last maze's cells across. Mazes never shrink, and stop growing where \
                   cells would be too small to see.",
    },
    Setting {
        name: "last_rows",
        kind: SIDE,
        preset: Preset::ByDifficulty(["8", "12", "16"]),
        help: "The last maze's cells down.",
    },
    Setting {
        name: "levels",
        kind: Kind::Number { least: 1, most: 50 },
        preset: Preset::ByDifficulty(["3", "5", "6"]),
        help: "The mazes in one run.",
    },
    Setting {
        name: "time_per_cell",
        kind: Kind::WordOr("off", &Kind::Duration { least: 1, most: 60_000 }),
        preset: Preset::ByDifficulty(["\"1s\"", "\"450ms\"", "\"170ms\""]),
        help: "Each maze after the first allows this much for each of its cells. \
                   \"off\" removes the clocks.",
    },
    Setting {
        name: "gold_rush",
        kind: Kind::Table(GOLD_RUSH),
        preset: Preset::Always("{}"),
        help: "Gold Rush: maze after maze on one clock, which chests and gems add to.",
    },
    Setting {
        name: "race",
        kind: Kind::Table(RACE),
        preset: Preset::Always("{}"),
        help: "Race: two players start in opposite corners, and the first to the chest wins the round.",
    },
];

/// The smallest cell in which a player can still follow the corridors, in units and in pixels.
const SMALLEST_CELL: (i32, i32) = (15, 8);

/// The section as the owner gave it.
#[derive(Clone, Deserialize)]
pub struct Options {
    columns: i32,
    rows: i32,
    last_columns: i32,
    last_rows: i32,
    levels: i32,
    time_per_cell: Option<Millis>,
    pub gold_rush: GoldRushSettings,
    pub race: RaceSettings,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Settings {
    /// Each maze's columns and rows.
    pub mazes: Vec<[i32; 2]>,
    pub time_per_cell: Option<Millis>,
}

/// The most columns and rows that the screen can show.
fn finest_maze(view: &View) -> Size {
    let (field, cell) = (Hud::new(view).field, view.px(SMALLEST_CELL.0).max(SMALLEST_CELL.1));
    Size::new((field.width / cell).clamp(6, 100), (field.height / cell).clamp(6, 100))
}

/// Turns a maze's size on a portrait screen, there or back.
pub fn landscape(size: Size, view: &View) -> Size {
    if view.size.is_portrait() { size.transposed() } else { size }
}

impl Options {
    pub fn settings(&self, view: &View) -> Settings {
        let finest = finest_maze(view);
        let steps = (self.levels - 1).max(1);
        let maze = |level| {
            let grown =
                |first: i32, last: i32| first + ((last - first).max(0) * level + steps / 2) / steps;
            let size =
                Size::new(grown(self.columns, self.last_columns), grown(self.rows, self.last_rows));
            let size = landscape(size, view);
            [size.width.min(finest.width), size.height.min(finest.height)]
        };
        Settings { mazes: (0..self.levels).map(maze).collect(), time_per_cell: self.time_per_cell }
    }
}

impl options::Options for Options {
    fn limits(&self, view: &View) -> Vec<Limit> {
        // The keys describe a landscape maze, whichever way up the screen is.
        let Size { width, height } = landscape(finest_maze(view), view);
        let first = |key, most| Limit { key, most, fallback: None };
        let last = |key, most| Limit {
            key,
            most,
            fallback: Some(format!("mazes will stop growing at {most}")),
        };
        vec![
            first("columns", width),
            first("rows", height),
            last("last_columns", width),
            last("last_rows", height),
        ]
    }

    fn stretched(&self, mode: &str, percent: u64) -> Vec<(&'static str, u64)> {
        let stretch = |(key, value)| (key, percent_of(value, percent));
        let GoldRushSettings { time, chest_time, .. } = self.gold_rush;
        match mode {
            "gold-rush" => {
                [("gold_rush.time", time), ("gold_rush.chest_time", chest_time)].map(stretch).into()
            }
            "race" => vec![stretch(("race.wins", self.race.wins.into()))],
            _ => self.stretched_run(percent),
        }
    }
}

impl Options {
    /// A run's length follows the cells in all its mazes, so three keys share the change.
    fn stretched_run(&self, percent: u64) -> Vec<(&'static str, u64)> {
        let root = (percent * 100).isqrt();
        let shares = [
            ("levels", self.levels, root),
            ("last_columns", self.last_columns, (root * 100).isqrt()),
            ("last_rows", self.last_rows, (root * 100).isqrt()),
        ];
        shares.map(|(key, value, percent)| (key, percent_of(value as u64, percent))).into()
    }
}
