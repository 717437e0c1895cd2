//! Labyrinth's config keys, and the settings that a run is played under.

use crate::engine::keys::{GAME_DIFFICULTY, Key, Kind, Preset, Section};

/// Below 6 cells a side, a maze cannot hide its solution.
const SIDE: Kind = Kind::Number { least: 6, most: 100 };

pub static SECTION: Section = Section {
    name: "labyrinth",
    keys: &[
        GAME_DIFFICULTY,
        Key {
            name: "columns",
            kind: SIDE,
            preset: Preset::ByDifficulty(["6", "8", "12"]),
            help: "The first maze's cells across. On a portrait screen, columns and rows swap.",
        },
        Key {
            name: "rows",
            kind: SIDE,
            preset: Preset::ByDifficulty(["6", "6", "8"]),
            help: "The first maze's cells down.",
        },
        Key {
            name: "last_columns",
            kind: SIDE,
            preset: Preset::ByDifficulty(["10", "20", "28"]),
            help: "The last maze's cells across. Mazes never shrink, and stop growing where \
                   cells would be too small to see.",
        },
        Key {
            name: "last_rows",
            kind: SIDE,
            preset: Preset::ByDifficulty(["8", "12", "16"]),
            help: "The last maze's cells down.",
        },
        Key {
            name: "levels",
            kind: Kind::Number { least: 1, most: 50 },
            preset: Preset::ByDifficulty(["3", "5", "6"]),
            help: "The mazes in one run.",
        },
        Key {
            name: "time_per_cell",
            kind: Kind::WordOr("off", &Kind::Duration { least: 10, most: 60_000 }),
            preset: Preset::ByDifficulty(["\"1s\"", "\"450ms\"", "\"300ms\""]),
            help: "Each maze after the first allows this much for each of its cells. \
                   \"off\" removes the clocks.",
        },
    ],
    cross_check: |_| Vec::new(),
};
