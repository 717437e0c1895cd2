//! Whack-a-Mole's config keys, and the settings that a round is played under.

pub mod rush;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::stick::Aiming;
use crate::engine::Millis;
use crate::engine::equipment::{Equipment, Switches};
use crate::engine::view::View;
use crate::games::Choices;
use crate::games::offer::modes_setting;
use crate::games::options::{self, percent_of};
use crate::input::Control;
use crate::schema::{GAME_DIFFICULTY, Kind, Preset, Setting};

const UP_TIME: Kind = Kind::Duration { least: 20, most: 3_600_000 };

pub static SETTINGS: &[Setting] = &[
    GAME_DIFFICULTY,
    modes_setting!("rush", "duel"),
    Setting {
        name: "up_time",
        kind: UP_TIME,
        preset: Preset::ByDifficulty(["\"2s\"", "\"1.4s\"", "\"1s\""]),
        help: "How long a mole stays up at level 1.",
    },
    Setting {
        name: "shortest_up_time",
        kind: UP_TIME,
        preset: Preset::ByDifficulty(["\"700ms\"", "\"450ms\"", "\"350ms\""]),
        help: "Later levels shorten the time up toward this. One that starts shorter stays \
                   as it is.",
    },
    Setting {
        name: "hits_per_level",
        kind: Kind::Number { least: 1, most: 1_000_000 },
        preset: Preset::ByDifficulty(["14", "10", "6"]),
        help: "The hits that bring the next level.",
    },
    Setting {
        name: "max_misses",
        kind: Kind::Number { least: 1, most: 1_000_000 },
        preset: Preset::ByDifficulty(["50", "50", "20"]),
        help: "The misses that end the game.",
    },
    Setting {
        name: "hidden_time",
        kind: Kind::DurationRange { least: 0, most: 3_600_000 },
        preset: Preset::Always("[\"500ms\", \"1.5s\"]"),
        help: "The shortest and longest wait before an active mole comes up.",
    },
    Setting {
        name: "most_active",
        kind: Kind::Number { least: 1, most: 9 },
        preset: Preset::Always("9"),
        help: "Each level adds an active mole, up to this many or the board's size.",
    },
    Setting {
        name: "time_limit",
        kind: Kind::WordOr("off", &Kind::Duration { least: 100, most: 86_400_000 }),
        preset: Preset::Always("\"3min\""),
        help: "The longest that a game lasts.",
    },
    Setting {
        name: "stun",
        kind: Kind::Duration { least: 0, most: 5000 },
        preset: Preset::ByDifficulty(["\"0ms\"", "\"300ms\"", "\"300ms\""]),
        help: "A tap on an empty hole stuns the mallet this long, so drumming does not pay.",
    },
    Setting {
        name: "stray_tap_is_miss",
        kind: Kind::Flag,
        preset: Preset::ByDifficulty(["false", "false", "true"]),
        help: "Whether a tap on an empty hole also counts as a miss.",
    },
    Setting {
        name: "quit_buttons",
        kind: Kind::List {
            of: &Kind::Word(&["up", "down", "left", "right", "start", "back"]),
            longest: 6,
        },
        preset: Preset::Always(r#"["up", "down", "left", "right", "start", "back"]"#),
        help: "The controls that end a game, from any device. Empty for none. Where a stick aims, \
               only holding back does.",
    },
    Setting {
        name: "stick",
        kind: Kind::WordOr("auto", &Kind::Word(&["position", "steps", "off"])),
        preset: Preset::Always("\"auto\""),
        help: "Aiming with the directions and whacking with start. In \"position\" the mallet \
               follows the stick; in \"steps\", for a four-way stick, each press moves it one \
               hole. \"auto\" is \"position\" where there is no touchscreen and no hole button.",
    },
    Setting {
        name: "boards",
        kind: Kind::BySwitches(&[4, 6, 9]),
        preset: Preset::Always(r#"{ "1001" = 9, "0110" = 6, "0100" = 4 }"#),
        help: "The holes for each position of the slide switches. Any other gives 9.",
    },
    Setting {
        name: "rush",
        kind: Kind::Table(rush::SETTINGS),
        preset: Preset::Always("{}"),
        help: "Rush: a short game with four kinds of mole, and a streak that multiplies.",
    },
];

/// A duel is short, so that the next pair soon get their turn.
const DUEL_LENGTH: Millis = 60_000;

/// The section as the owner gave it.
#[derive(Clone, Deserialize)]
pub struct Options {
    up_time: Millis,
    shortest_up_time: Millis,
    hits_per_level: u32,
    max_misses: u32,
    hidden_time: [Millis; 2],
    most_active: usize,
    time_limit: Option<Millis>,
    stun: Millis,
    stray_tap_is_miss: bool,
    pub quit_buttons: Vec<Control>,
    pub stick: Option<Aiming>,
    boards: BTreeMap<String, usize>,
    pub rush: rush::Options,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Settings {
    pub holes: usize,
    pub players: usize,
    pub up_time: Millis,
    pub shortest_up_time: Millis,
    pub hits_per_level: u32,
    pub max_misses: u32,
    pub hidden_time: [Millis; 2],
    pub most_active: usize,
    pub time_limit: Option<Millis>,
    pub stun: Millis,
    pub stray_tap_is_miss: bool,
}

impl Options {
    /// What the `stick` key comes to with these controls.
    pub fn aiming(stick: Option<Aiming>, equipment: Equipment) -> Aiming {
        stick.unwrap_or(if equipment.touch || equipment.holes {
            Aiming::Off
        } else {
            Aiming::Position
        })
    }

    /// The holes on the board that the switches select, or without switches the player.
    pub fn holes(&self, choices: &Choices, view: &View) -> usize {
        if view.equipment.switches {
            self.holes_for(view.switches)
        } else {
            choices.board.map_or(9, usize::from)
        }
    }

    pub fn holes_for(&self, switches: Switches) -> usize {
        let selected = self.boards.iter().find(|(position, _)| position.parse() == Ok(switches));
        selected.map_or(9, |(_, &holes)| holes)
    }

    pub fn settings(&self, holes: usize, players: usize) -> Settings {
        let duel_length = (players > 1).then_some(DUEL_LENGTH);
        Settings {
            holes,
            players,
            up_time: self.up_time,
            shortest_up_time: self.shortest_up_time.min(self.up_time),
            hits_per_level: self.hits_per_level,
            max_misses: self.max_misses,
            hidden_time: self.hidden_time,
            most_active: self.most_active,
            time_limit: self.time_limit.into_iter().chain(duel_length).min(),
            stun: self.stun,
            stray_tap_is_miss: self.stray_tap_is_miss,
        }
    }
}

impl options::Options for Options {
    fn is_aimed_by_stick(&self, equipment: Equipment) -> bool {
        Self::aiming(self.stick, equipment) != Aiming::Off
    }

    fn stretched(&self, mode: &str, percent: u64) -> Vec<(&'static str, u64)> {
        if mode == rush::NAME {
            let Self { rush, .. } = self;
            let keys = [
                ("rush.length", rush.length),
                ("rush.bonus_time", rush.bonus_time),
                ("rush.bonus_hits", rush.bonus_hits.into()),
            ];
            return keys.map(|(key, value)| (key, percent_of(value, percent))).into();
        }
        let counts = [("hits_per_level", self.hits_per_level), ("max_misses", self.max_misses)];
        let counts = counts.map(|(key, count)| (key, percent_of(count.into(), percent)));
        let limit = self.time_limit.filter(|_| percent > 100);
        let limit =
            limit.map(|time| ("time_limit", percent_of(time, percent).next_multiple_of(60_000)));
        counts.into_iter().chain(limit).collect()
    }
}
