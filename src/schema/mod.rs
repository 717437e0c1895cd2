//! The table type behind config keys. One table drives validation, editing and the reference.
//!
//! A section resolves to a JSON object with one member for each key, which its owner then
//! deserialises into a plain struct. [`Kind`] says what each member looks like.

mod duration;
pub mod hours;

pub use self::duration::{format_duration, parse_duration};
use crate::engine::Millis;

/// A `[section]` of the config file.
#[derive(Clone, Copy)]
pub struct Section {
    pub name: &'static str,
    pub keys: &'static [Setting],
}

pub struct Setting {
    pub name: &'static str,
    pub kind: Kind,
    pub preset: Preset,
    /// One or two sentences for the owner.
    pub help: &'static str,
}

/// A key's value when the file leaves it out, as TOML text.
pub enum Preset {
    /// Resolves to `null`; in a row of [`Kind::Rows`], to what the preset's row of that name says.
    Unset,
    Always(&'static str),
    /// For easy, normal and hard.
    ByDifficulty([&'static str; 3]),
}

pub enum Kind {
    /// `true` or `false`.
    Flag,
    Number {
        least: i64,
        most: i64,
    },
    /// One of these numbers.
    Choice(&'static [i64]),
    /// A GPIO line's BCM number, also written as "GPIO17".
    Pin,
    /// A key or button of an input device, by its evdev name or number, which resolves to the
    /// number; or an axis with its side, which resolves to a name such as "-ABS_X".
    KeyCode,
    /// One line of text, of at most this many characters.
    Text {
        longest: usize,
    },
    /// Width and height. Resolves to text such as "1280x720".
    ScreenSize,
    /// Up to three letters or digits. Resolves to capitals.
    Initials,
    /// A colour as CSS writes it. Resolves to `[red, green, blue]`.
    Colour,
    /// Opening hours, such as "Mon-Fri 09:00-17:30". Resolves to that text.
    Hours,
    /// Resolves to whole milliseconds.
    Duration {
        least: Millis,
        most: Millis,
    },
    /// A shortest and a longest duration. Resolves to `[shortest, longest]` in milliseconds.
    DurationRange {
        least: Millis,
        most: Millis,
    },
    /// One of these words.
    Word(&'static [&'static str]),
    /// That word, such as "auto" or "off", which resolves to itself; or a value of that kind.
    WordOr(&'static str, &'static Kind),
    List {
        of: &'static Kind,
        longest: usize,
    },
    /// An array of tables, `[[section.key]]`, each with these keys. The first is required.
    Rows {
        keys: &'static [Setting],
        longest: usize,
    },
    /// A table from slide-switch positions, such as "0110", to one of these numbers. The file's
    /// entries are laid over the preset's.
    BySwitches(&'static [i64]),
    /// A table from names that the owner chooses to values of that kind.
    Named {
        of: &'static Kind,
        longest: usize,
    },
    /// A `[section.key]` with these keys, each of which has its own preset.
    Table(&'static [Setting]),
}

impl Kind {
    /// The numbers or milliseconds that it allows, if it is a kind that has a range.
    pub fn range(&self) -> Option<std::ops::RangeInclusive<i64>> {
        match *self {
            Self::Number { least, most } => Some(least..=most),
            Self::Duration { least, most } | Self::DurationRange { least, most } => {
                Some(least as i64..=most as i64)
            }
            Self::WordOr(_, kind) => kind.range(),
            _ => None,
        }
    }
}

/// The presets, in the order of [`Preset::ByDifficulty`].
pub const DIFFICULTIES: [&str; 3] = ["easy", "normal", "hard"];

/// A game's own `difficulty` key. It comes first in its section, and left out it resolves to the
/// cabinet's.
pub const GAME_DIFFICULTY: Setting = Setting {
    name: "difficulty",
    kind: Kind::Word(&DIFFICULTIES),
    preset: Preset::Unset,
    help: "This game's preset, in place of the cabinet's.",
};
