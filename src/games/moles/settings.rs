//! Whack-a-Mole's config keys, and the settings that a round is played under.

use crate::engine::keys::{GAME_DIFFICULTY, Key, Kind, Preset, Section};

const UP_TIME: Kind = Kind::Duration { least: 100, most: 60_000 };

pub static SECTION: Section = Section {
    name: "moles",
    keys: &[
        GAME_DIFFICULTY,
        Key {
            name: "up_time",
            kind: UP_TIME,
            preset: Preset::ByDifficulty(["\"2s\"", "\"1.4s\"", "\"1s\""]),
            help: "How long a mole stays up at level 1.",
        },
        Key {
            name: "shortest_up_time",
            kind: UP_TIME,
            preset: Preset::ByDifficulty(["\"700ms\"", "\"450ms\"", "\"350ms\""]),
            help: "Later levels shorten the time up toward this. One that starts shorter stays \
                   as it is.",
        },
        Key {
            name: "hits_per_level",
            kind: Kind::Number { least: 1, most: 1000 },
            preset: Preset::ByDifficulty(["10", "7", "5"]),
            help: "The hits that bring the next level.",
        },
        Key {
            name: "max_misses",
            kind: Kind::Number { least: 1, most: 1000 },
            preset: Preset::ByDifficulty(["50", "50", "20"]),
            help: "The misses that end the game.",
        },
        Key {
            name: "hidden_time",
            kind: Kind::DurationRange { least: 50, most: 60_000 },
            preset: Preset::Always("[\"500ms\", \"1.5s\"]"),
            help: "The shortest and longest wait before an active mole comes up.",
        },
        Key {
            name: "most_active",
            kind: Kind::Number { least: 1, most: 9 },
            preset: Preset::Always("9"),
            help: "Each level adds an active mole, up to this many or the board's size.",
        },
        Key {
            name: "time_limit",
            kind: Kind::WordOr("off", &Kind::Duration { least: 1000, most: 3_600_000 }),
            preset: Preset::Always("\"3min\""),
            help: "The longest that a game lasts.",
        },
        Key {
            name: "stun",
            kind: Kind::Duration { least: 0, most: 5000 },
            preset: Preset::ByDifficulty(["\"0ms\"", "\"300ms\"", "\"300ms\""]),
            help: "A tap on an empty hole stuns the mallet this long, so drumming does not pay.",
        },
        Key {
            name: "stray_tap_is_miss",
            kind: Kind::Flag,
            preset: Preset::ByDifficulty(["false", "false", "true"]),
            help: "Whether a tap on an empty hole also counts as a miss.",
        },
        Key {
            name: "quit_buttons",
            kind: Kind::List {
                of: &Kind::Word(&["up", "down", "left", "right", "start", "back"]),
                longest: 6,
            },
            preset: Preset::Always(r#"["up", "down", "left", "right", "start", "back"]"#),
            help: "The controls that end a game, from any device. Empty for none.",
        },
        Key {
            name: "boards",
            kind: Kind::BySwitches(&[4, 6, 9]),
            preset: Preset::Always(r#"{ "1001" = 9, "0110" = 6, "0100" = 4 }"#),
            help: "The holes for each position of the slide switches. Any other gives 9.",
        },
    ],
    cross_check: |_| Vec::new(),
};
