//! The table of the cabinet's own keys. Each game brings its own.
//!
//! To add a key, add its entry here and its field in `sections`, then regenerate the shipped file
//! and the reference with `UPDATE=1 cargo test --lib reference`.

use std::sync::LazyLock;

use crate::engine::Millis;
use crate::engine::key_layout::KeyLayout;
use crate::engine::words::LANGUAGES;
use crate::games::sounds::music_names;
use crate::games::{self, GAMES};
use crate::schema::{DIFFICULTIES, Kind, Preset, Section, Setting};

/// Every section, in the order of the shipped file.
pub fn sections() -> impl Iterator<Item = Section> {
    let games = GAMES.iter().map(|game| section(game.name, game.settings));
    let rest =
        [SCORES, CREDITS, SLEEP, SERVICE, DISPLAY, TOUCH, GPIO, KEYS, section("sound", &*SOUND)];
    [section("cabinet", &*CABINET), ATTRACT, TIMINGS].into_iter().chain(games).chain(rest)
}

const fn section(name: &'static str, keys: &'static [Setting]) -> Section {
    Section { name, keys }
}

/// For the few parts of the schema that are made from the list of games, once.
fn forever<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

const fn key(name: &'static str, kind: Kind, preset: &'static str, help: &'static str) -> Setting {
    Setting { name, kind, preset: Preset::Always(preset), help }
}

const fn table(name: &'static str, keys: &'static [Setting], help: &'static str) -> Setting {
    key(name, Kind::Table(keys), "{}", help)
}

const HOUR: Millis = 3_600_000;
const WAIT: Kind = Kind::Duration { least: 100, most: 24 * HOUR };
const DEVICE: Kind = Kind::WordOr("auto", &Kind::Text { longest: 255 });
const FILE: Kind = Kind::WordOr("off", &Kind::Text { longest: 1024 });
const PIN: Kind = Kind::WordOr("off", &Kind::Pin);

static CABINET: LazyLock<[Setting; 9]> = LazyLock::new(|| {
    let games: &Vec<_> = forever(games::names().collect());
    [
        key("name", Kind::Text { longest: 40 }, r#""ARCADE""#, "The name on the title screen."),
        key(
            "games",
            Kind::List { of: forever(Kind::Word(games)), longest: 16 },
            forever(format!("{games:?}")),
            "The games on the menu, in order.",
        ),
        key(
            "difficulty",
            Kind::Word(&DIFFICULTIES),
            r#""normal""#,
            "The preset for every game that has no difficulty of its own.",
        ),
        key("language", Kind::Word(&LANGUAGES), r#""en""#, "The language that players read."),
        key(
            "languages",
            Kind::List { of: &Kind::Word(&LANGUAGES), longest: 16 },
            "[]",
            "More than one puts a switch on the menu, which goes back when the visitor leaves. \
             It goes back to `language` if that is among them, and else to the first.",
        ),
        key(
            "words",
            FILE,
            r#""off""#,
            "A file of your own words, which replace the language's. `cabinet words` prints \
             one to start from.",
        ),
        key("logo", FILE, r#""off""#, "A PNG, JPEG or SVG picture to show in place of the name."),
        key(
            "colour",
            Kind::WordOr("auto", &Kind::Colour),
            r#""auto""#,
            "The accent of the title, the menu and the buttons.",
        ),
        key(
            "font",
            FILE,
            r#""off""#,
            "A TrueType or OpenType file, for letters that the built-in fonts lack.",
        ),
    ]
});

const ATTRACT: Section = section(
    "attract",
    &[key(
        "slides",
        FILE,
        r#""off""#,
        "A folder of PNG, JPEG or SVG pictures to show between demos.",
    )],
);

const TIMINGS: Section = section(
    "timings",
    &[
        key("attract_title", WAIT, r#""6s""#, "How long attract mode shows the title."),
        key("attract_demo", WAIT, r#""20s""#, "How long it shows each game's demo."),
        key("attract_scores", WAIT, r#""6s""#, "How long it shows the high scores."),
        key("attract_slide", WAIT, r#""8s""#, "How long it shows each slide."),
        key(
            "menu_idle",
            WAIT,
            r#""30s""#,
            "Any screen that waits for a choice returns to attract mode after this.",
        ),
        key("game_idle", WAIT, r#""45s""#, "A game left alone this long ends as if lost."),
        key(
            "longest_game",
            Kind::WordOr("off", &WAIT),
            r#""off""#,
            "Any game that has lasted this long ends, and keeps its score.",
        ),
        key("game_over", WAIT, r#""12s""#, "How long the game-over screen waits for a choice."),
        key(
            "game_over_lockout",
            Kind::Duration { least: 0, most: 60_000 },
            r#""1s""#,
            "The game-over screen ignores input this long, so a last frantic tap does not \
             dismiss it.",
        ),
        key(
            "snake_title",
            Kind::Duration { least: 0, most: HOUR },
            r#""2s""#,
            "How long Snake shows its title.",
        ),
        key("initials", WAIT, r#""20s""#, "How long the screen for initials waits."),
    ],
);

const SCORES: Section = section(
    "scores",
    &[
        key(
            "keep",
            Kind::Number { least: 0, most: 100 },
            "10",
            "The entries in each high-score table. 0 means no tables and no initials.",
        ),
        key(
            "blocked_words",
            Kind::List { of: &Kind::Initials, longest: 1000 },
            r#"["ASS", "CUM", "FAG", "FCK", "FUC", "FUK", "KKK", "NIG", "SEX", "TIT"]"#,
            "Initials that players may not enter. Any that are in a table already are masked.",
        ),
        key(
            "also_blocked",
            Kind::List { of: &Kind::Initials, longest: 1000 },
            "[]",
            "More of them, so that the default ones stay.",
        ),
        key(
            "event",
            Kind::WordOr("off", &Kind::Text { longest: 40 }),
            r#""off""#,
            "A competition's name. It gets tables of its own, and the usual ones return after it.",
        ),
    ],
);

const BONUS: [Setting; 2] = [
    Setting {
        name: "coins",
        kind: Kind::Number { least: 1, most: 100 },
        preset: Preset::Unset,
        help: "This many coins, with no game between them,",
    },
    Setting {
        name: "credits",
        kind: Kind::Number { least: 1, most: 1000 },
        preset: Preset::Unset,
        help: "give this many credits in all.",
    },
];

const CREDITS: Section = section(
    "credits",
    &[
        key(
            "coins_per_game",
            Kind::Number { least: 0, most: 100 },
            "0",
            "The price of one game. 0 is free play.",
        ),
        key(
            "pulses_per_coin",
            Kind::Number { least: 1, most: 100 },
            "1",
            "The pulses that the coin acceptor sends for one coin.",
        ),
        key(
            "shortest_pulse",
            Kind::Duration { least: 0, most: 500 },
            r#""10ms""#,
            "Anything shorter on the coin pin is noise. An acceptor's pulses last 20 ms or more.",
        ),
        key(
            "keyboard_coins",
            Kind::Flag,
            "true",
            "Whether a keyboard's 5 is a coin. Turn it off where players can reach a keyboard.",
        ),
        key(
            "bonus",
            Kind::Rows { keys: &BONUS, longest: 8 },
            "[]",
            "More credits for coins that go in together, such as [{ coins = 5, credits = 6 }].",
        ),
    ],
);

const SLEEP: Section = section(
    "sleep",
    &[
        key(
            "after",
            Kind::WordOr("off", &Kind::Duration { least: 1000, most: 24 * HOUR }),
            r#""off""#,
            "With no player for this long, the screen goes dark and silent until it is touched.",
        ),
        key(
            "opening_hours",
            Kind::List { of: &Kind::Hours, longest: 21 },
            "[]",
            "Outside these it sleeps. Empty is always open. They apply only while the clock can be \
             trusted.",
        ),
    ],
);

const SERVICE: Section = section(
    "service",
    &[
        key(
            "access",
            Kind::Word(&["locked", "safe", "full"]),
            r#""safe""#,
            "What the service control opens: nothing; the tests and adjustments; or score reset and \
         shutdown too. `cabinet service` always opens everything.",
        ),
        key("keyboard", Kind::Flag, "true", "Whether a keyboard's F2 is the service control."),
    ],
);

const DISPLAY: Section = section(
    "display",
    &[
        key(
            "device",
            DEVICE,
            r#""auto""#,
            "The framebuffer: a path such as \"/dev/fb1\", or a driver's name such as \
             \"vc4drmfb\", which stays right when the numbers change.",
        ),
        key(
            "rotation",
            Kind::Choice(&[0, 90, 180, 270]),
            "0",
            "Degrees to turn the picture clockwise. Touch turns with it.",
        ),
        key("fps", Kind::Number { least: 1, most: 240 }, "60", "The most frames in a second."),
        key(
            "driver",
            Kind::Word(&["fbdev", "drm"]),
            r#""fbdev""#,
            "\"drm\" flips pages, so that motion does not tear, and can choose a mode. Where it \
             cannot be had, the framebuffer stands in.",
        ),
        key(
            "mode",
            Kind::WordOr("auto", &Kind::ScreenSize),
            r#""auto""#,
            "With \"drm\", the screen's size in pixels. \"auto\" is its own, or 1080p or less on a \
             larger one.",
        ),
        key(
            "margin",
            Kind::Number { least: 0, most: 20 },
            "0",
            "Per cent of each side to leave black, for a television that crops the edges.",
        ),
        key(
            "standby",
            Kind::Flag,
            "true",
            "Whether a monitor goes on standby in sleep. Turn it off for one whose touch then dies.",
        ),
    ],
);

const TOUCH: Section = section(
    "touch",
    &[
        key(
            "settle",
            Kind::WordOr("auto", &Kind::Duration { least: 0, most: 500 }),
            r#""auto""#,
            "How long a new touch's readings may settle before it counts. \"auto\" waits only \
             on resistive panels.",
        ),
        key("swap_xy", Kind::Flag, "false", "For a panel whose axes are exchanged."),
        key("invert_x", Kind::Flag, "false", "For a panel mirrored left to right."),
        key("invert_y", Kind::Flag, "false", "For a panel mirrored top to bottom."),
    ],
);

const GPIO: Section = section(
    "gpio",
    &[
        key(
            "driver",
            Kind::Word(&["kernel", "rppal", "off"]),
            r#""kernel""#,
            "How pins are read. Choose \"off\" if nothing is wired, or a HAT owns the pins.",
        ),
        key(
            "chip",
            DEVICE,
            r#""auto""#,
            "The GPIO chip, by label or path. \"auto\" finds the Pi's header. Another chip's \
             lines may be numbered up to 511.",
        ),
        key(
            "switches",
            Kind::List { of: &PIN, longest: 4 },
            "[5, 6, 16, 26]",
            "The slide switches that choose the mole board, first to last.",
        ),
        key(
            "holes",
            Kind::List { of: &PIN, longest: 9 },
            "[]",
            "A button for each mole hole, in reading order.",
        ),
        table(
            "buttons",
            &[
                key("up", PIN, "12", ""),
                key("down", PIN, "13", ""),
                key("left", PIN, "23", ""),
                key("right", PIN, "27", ""),
                key("start", PIN, "17", ""),
                key("back", PIN, "22", ""),
                key("coin", PIN, r#""off""#, ""),
                key("service", PIN, r#""off""#, ""),
            ],
            "Each control's pin. Wire its button to ground; the internal pull-up is used.",
        ),
        table(
            "player2",
            &[
                key("up", PIN, r#""off""#, ""),
                key("down", PIN, r#""off""#, ""),
                key("left", PIN, r#""off""#, ""),
                key("right", PIN, r#""off""#, ""),
                key("start", PIN, r#""off""#, ""),
                key("back", PIN, r#""off""#, ""),
            ],
            "The second player's pins, wired in the same way.",
        ),
        table(
            "lamps",
            &[
                key("start", PIN, r#""off""#, "Blinks when start can be pressed."),
                key(
                    "holes",
                    Kind::List { of: &PIN, longest: 9 },
                    "[]",
                    "Lit while each mole is up, in reading order.",
                ),
            ],
            "Outputs that go high to light a lamp. Drive anything but a small LED through a transistor.",
        ),
    ],
);

const KEY_CODES: Kind = Kind::List { of: &Kind::KeyCode, longest: 16 };

const fn remap(control: &'static str) -> Setting {
    let help = "Keys, buttons and axes that work each control, in place of their usual meaning, \
                such as [\"KEY_Z\", \"BTN_THUMB\", 292, \"-ABS_X\"]. `cabinet map` writes them.";
    key(control, KEY_CODES, "[]", help)
}

const KEYS: Section = section(
    "keys",
    &[
        remap("up"),
        remap("down"),
        remap("left"),
        remap("right"),
        remap("start"),
        remap("back"),
        remap("coin"),
        remap("service"),
        key(
            "layout",
            Kind::WordOr("auto", &Kind::Word(&KeyLayout::NAMES)),
            r#""auto""#,
            "Where a keyboard's letters lie. \"auto\" follows /etc/default/keyboard.",
        ),
        table(
            "player2",
            &[
                key("up", KEY_CODES, "[]", ""),
                key("down", KEY_CODES, "[]", ""),
                key("left", KEY_CODES, "[]", ""),
                key("right", KEY_CODES, "[]", ""),
                key("start", KEY_CODES, "[]", ""),
                key("back", KEY_CODES, "[]", ""),
            ],
            "The second player's, on every device but the first player's own pad. A second pad \
             follows [keys] in whatever is not here.",
        ),
    ],
);

const PLAYLIST: Kind = Kind::List { of: &Kind::Text { longest: 40 }, longest: 64 };
const LOOPS: Kind = Kind::WordOr("forever", &Kind::Number { least: 1, most: 1000 });

static SOUND: LazyLock<[Setting; 6]> = LazyLock::new(|| {
    [
        key(
            "device",
            DEVICE,
            r#""auto""#,
            "The sound card: its id in /proc/asound/cards, such as \"Headphones\", or any ALSA name.",
        ),
        key("volume", Kind::Number { least: 0, most: 100 }, "70", "Per cent. 0 is silent."),
        key(
            "attract",
            Kind::Word(&["always", "sometimes", "never"]),
            r#""sometimes""#,
            "Whether attract mode makes sound.",
        ),
        key(
            "tracks",
            Kind::Named { of: &Kind::Text { longest: 1024 }, longest: 128 },
            "{}",
            "Your own WAV, Ogg Vorbis, MP3 or FLAC files, such as menu = \"tunes/menu.ogg\". A name from \
             `cabinet play --list` replaces that track, and any other adds one. A relative path \
             starts at the config file's folder.",
        ),
        table(
            "playlists",
            for_each_music(|name| key(name, PLAYLIST, forever(format!("[{name:?}]")), "")),
            "The names of the tracks that play in each place, in order. Empty for no music.",
        ),
        table(
            "loops",
            for_each_music(|name| key(name, LOOPS, r#""forever""#, "")),
            "How many times each playlist plays.",
        ),
    ]
});

fn for_each_music(setting: fn(&'static str) -> Setting) -> &'static [Setting] {
    music_names().map(setting).collect::<Vec<_>>().leak()
}
