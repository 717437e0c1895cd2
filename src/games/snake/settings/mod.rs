//! Snake's config keys, and the settings that a round is played under.

pub mod duel;
pub mod feast;

use serde::{Deserialize, Serialize};

use super::food::{Food, FoodKind};
use crate::engine::Millis;
use crate::engine::geometry::Size;
use crate::engine::view::View;
use crate::games::hud::Hud;
use crate::games::offer::modes_setting;
use crate::games::options::{self, Limit, Objection, percent_of};
use crate::schema::{GAME_DIFFICULTY, Kind, Preset, Setting};

const SIDE: Kind = Kind::Number { least: 3, most: 100 };
const STEP: Kind = Kind::Duration { least: 10, most: 60_000 };
const GRACE: Kind = Kind::Duration { least: 0, most: 5000 };

pub static SETTINGS: &[Setting] = &[
    GAME_DIFFICULTY,
    modes_setting!("feast", "duel"),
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
        name: "walls",
        kind: Kind::Word(&["solid", "wrap"]),
        preset: Preset::Always("\"solid\""),
        help: "With \"wrap\", the snake leaves at one edge and comes in at the other.",
    },
    Setting {
        name: "lives",
        kind: Kind::Number { least: 1, most: 99 },
        preset: Preset::Always("1"),
        help: "The crashes that end a game. After each of the others, the snake starts again in \
               the centre, and keeps its score and speed.",
    },
    Setting {
        name: "grace",
        kind: GRACE,
        preset: Preset::Always("\"0ms\""),
        help: "The snake stops this long before a crash, and a turn in that time saves it.",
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
    Setting {
        name: "feast",
        kind: Kind::Table(feast::SETTINGS),
        preset: Preset::Always("{}"),
        help: "Feast: eat as much as you can against the clock. Its foods are those of snake.food.",
    },
    Setting {
        name: "duel",
        kind: Kind::Table(duel::SETTINGS),
        preset: Preset::Always("{}"),
        help: "The duel for two: make the other snake crash.",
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
    pub walls: Walls,
    lives: u32,
    grace: Millis,
    food: Vec<FoodOptions>,
    pub feast: feast::Options,
    pub duel: duel::Settings,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Walls {
    #[default]
    Solid,
    Wrap,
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
    // A replay leaves these three out unless they are set, so every release can play it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub walls: Walls,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub lives: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub grace: Millis,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn one() -> u32 {
    1
}

fn is_one(value: &u32) -> bool {
    *value == 1
}

/// A mode's board, which the config gives as it lies on a landscape screen.
pub fn upright(view: &View, columns: i32, rows: i32) -> (i32, i32) {
    if view.size.is_portrait() { (rows, columns) } else { (columns, rows) }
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

    /// Classic's cells, on a board that has `field` pixels to fill.
    pub fn cells(&self, field: Size) -> Size {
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
        Size::new(columns, rows)
    }

    pub fn settings(&self, field: Size) -> Settings {
        let Size { width: columns, height: rows } = self.cells(field);
        Settings {
            columns,
            rows,
            step: self.step,
            speed_up: self.speed_up,
            fastest_step: self.fastest_step.min(self.step),
            foods: self.foods().collect(),
            walls: self.walls,
            lives: self.lives,
            grace: self.grace,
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
    fn stretched(&self, mode: &str, percent: u64) -> Vec<(&'static str, u64)> {
        let (keys, percent) = match mode {
            feast::NAME => (
                [("feast.length", self.feast.length), ("feast.longest", self.feast.longest)],
                percent,
            ),
            duel::NAME => {
                let Self { duel, .. } = self;
                (
                    [
                        ("duel.close_after", duel.close_after),
                        ("duel.close_every", duel.close_every),
                    ],
                    percent,
                )
            }
            _ => (
                [("step", self.step), ("fastest_step", self.fastest_step)],
                (percent * 100).isqrt(),
            ),
        };
        keys.map(|(key, value)| (key, percent_of(value, percent))).into()
    }
}
