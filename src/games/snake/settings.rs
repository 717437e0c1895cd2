//! Snake's config keys, and the settings that a round is played under.

use serde::{Deserialize, Serialize};

use super::food::{Food, FoodKind};
use crate::engine::Millis;
use crate::engine::geometry::Size;
use crate::engine::view::View;
use crate::games::hud::Hud;
use crate::games::options::{self, Limit, Objection, percent_of};
use crate::schema::{GAME_DIFFICULTY, Kind, Preset, Setting};

const SIDE: Kind = Kind::Number { least: 3, most: 100 };
const STEP: Kind = Kind::Duration { least: 10, most: 60_000 };

pub static SETTINGS: &[Setting] = &[
    GAME_DIFFICULTY,
    Setting {
        name: "short_side",
        kind: Kind::Number { least: 3, most: 60 },
        preset: Preset::ByDifficulty(["11", "15", "19"]),
        help: "Cells on the board's short side, while columns and rows are both \"auto\".",
    },
    Setting {
        name: "columns",
        kind: Kind::WordOr("auto", &SIDE),
        preset: Preset::Always("\"auto\""),
        help: "Cells across. \"auto\" fills the screen.",
    },
    Setting {
        name: "rows",
        kind: Kind::WordOr("auto", &SIDE),
        preset: Preset::Always("\"auto\""),
        help: "Cells down. \"auto\" fills the screen.",
    },
    Setting {
        name: "step",
        kind: STEP,
        preset: Preset::ByDifficulty(["\"220ms\"", "\"160ms\"", "\"110ms\""]),
        help: "The time to move one cell, at the start.",
    },
    Setting {
        name: "speed_up",
        kind: Kind::Duration { least: 0, most: 1000 },
        preset: Preset::ByDifficulty(["\"0ms\"", "\"2ms\"", "\"2ms\""]),
        help: "Taken off the step at each meal.",
    },
    Setting {
        name: "fastest_step",
        kind: STEP,
        preset: Preset::ByDifficulty(["\"220ms\"", "\"90ms\"", "\"60ms\""]),
        help: "Speeding up stops here. A step that starts shorter stays as it is.",
    },
    Setting {
        name: "food",
        kind: Kind::Rows { keys: FOOD_KEYS, longest: 6 },
        preset: Preset::Always(
            r#"[
    { kind = "rabbit", points = 10, growth = 1, chance = 25 },
    { kind = "goose", points = 10, growth = 1, chance = 25 },
    { kind = "egg", points = 10, growth = 1, chance = 25 },
    { kind = "swan", points = 20, growth = 2, chance = 10 },
    { kind = "flamingo", points = 20, growth = 2, chance = 10 },
    { kind = "peacock", points = 30, growth = 3, chance = 5 },
]"#,
        ),
        help: "The foods. Listing any replaces the whole table.",
    },
];

pub const FOOD_KEYS: &[Setting] = &[
    Setting {
        name: "kind",
        kind: Kind::Word(&["rabbit", "goose", "egg", "swan", "flamingo", "peacock"]),
        preset: Preset::Unset,
        help: "Which food this is.",
    },
    Setting {
        name: "points",
        kind: Kind::Number { least: 0, most: 1000 },
        preset: Preset::Unset,
        help: "Its score. Left out, the usual one for its kind.",
    },
    Setting {
        name: "growth",
        kind: Kind::Number { least: 0, most: 100 },
        preset: Preset::Unset,
        help: "The cells that it adds. Left out, the usual number for its kind.",
    },
    Setting {
        name: "chance",
        kind: Kind::Number { least: 0, most: 1000 },
        preset: Preset::Unset,
        help: "Its share of all the foods' chances. Left out, the usual one for its kind.",
    },
];

/// The section as the owner gave it.
#[derive(Clone, Deserialize)]
pub struct Options {
    short_side: i32,
    columns: Option<i32>,
    rows: Option<i32>,
    step: Millis,
    speed_up: Millis,
    fastest_step: Millis,
    food: Vec<FoodOptions>,
}

#[derive(Clone, Deserialize)]
struct FoodOptions {
    kind: FoodKind,
    points: Option<u32>,
    growth: Option<u32>,
    chance: Option<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Settings {
    pub columns: i32,
    pub rows: i32,
    pub step: Millis,
    pub speed_up: Millis,
    pub fastest_step: Millis,
    pub foods: Vec<Food>,
}

impl Options {
    /// The foods that can appear.
    pub fn foods(&self) -> impl Iterator<Item = Food> {
        let filled_in = |food: &FoodOptions| {
            let usual = food.kind.usual();
            Food {
                kind: food.kind,
                points: food.points.unwrap_or(usual.points),
                growth: food.growth.unwrap_or(usual.growth),
                chance: food.chance.unwrap_or(usual.chance),
            }
        };
        self.food.iter().map(filled_in).filter(|food| food.chance > 0)
    }

    /// The settings for a board that has `field` pixels to fill.
    pub fn settings(&self, field: Size) -> Settings {
        // An odd count gives the board a centre cell to start in.
        let to_fill = |length: i32, cells: i32, over: i32| {
            (((length * cells + over / 2) / over.max(1)) | 1).clamp(3, 99)
        };
        let short = self.short_side;
        let (columns, rows) = match [self.columns, self.rows] {
            [Some(columns), Some(rows)] => (columns, rows),
            [Some(columns), None] => (columns, to_fill(field.height, columns, field.width)),
            [None, Some(rows)] => (to_fill(field.width, rows, field.height), rows),
            _ if field.is_portrait() => {
                (short, to_fill(field.height, short, field.width).max(short))
            }
            _ => (to_fill(field.width, short, field.height).max(short), short),
        };
        Settings {
            columns,
            rows,
            step: self.step,
            speed_up: self.speed_up,
            fastest_step: self.fastest_step.min(self.step),
            foods: self.foods().collect(),
        }
    }
}

impl options::Options for Options {
    fn objections(&self) -> Vec<Objection> {
        let message = "no food can ever appear; give at least one a chance above 0";
        let objection = || Objection { key: "food", message: message.into() };
        self.foods().next().is_none().then(objection).into_iter().collect()
    }

    /// The finest board at which the snake and its food can still be made out.
    fn limits(&self, view: &View) -> Vec<Limit> {
        let (field, cell) = (Hud::new(view).field, view.px(7).max(4));
        let finest = Size::new(field.width / cell, field.height / cell);
        let is_automatic = self.columns.is_none() && self.rows.is_none();
        let short_side = is_automatic.then(|| ("short_side", finest.short_side()));
        let limits =
            [("columns", finest.width), ("rows", finest.height)].into_iter().chain(short_side);
        limits.map(|(key, most)| Limit { key, most, fallback: None }).collect()
    }

    /// A slower snake takes longer over each meal, and lasts for more of them too.
    fn stretched(&self, _mode: &str, percent: u64) -> Vec<(&'static str, u64)> {
        let steps = [("step", self.step), ("fastest_step", self.fastest_step)];
        steps.map(|(key, step)| (key, percent_of(step, (percent * 100).isqrt()))).into()
    }
}
