//! The table type behind config keys. One table drives validation, editing and the reference.
//!
//! A section resolves to a JSON object with one member for each key, which its owner then
//! deserialises into a plain struct. [`Kind`] says what each member looks like.

use serde_json::Value;

use super::Millis;

/// A `[section]` of the config file.
pub struct Section {
    pub name: &'static str,
    pub keys: &'static [Key],
    /// Finds fault with combinations of values that are each fine alone.
    pub cross_check: fn(&Value) -> Vec<Objection>,
}

pub struct Objection {
    /// The key of the same section at which the message should point.
    pub key: &'static str,
    /// The cause and the cure.
    pub message: String,
}

pub struct Key {
    pub name: &'static str,
    pub kind: Kind,
    pub preset: Preset,
    /// One or two sentences for the owner.
    pub help: &'static str,
}

/// A key's value when the file leaves it out, as TOML text.
pub enum Preset {
    /// Resolves to `null`; in a row of [`Kind::Rows`], the key is left out.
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
        keys: &'static [Key],
        longest: usize,
    },
    /// A table from slide-switch positions, such as "0110", to one of these numbers.
    BySwitches(&'static [i64]),
}

/// A game's own `difficulty` key. Left out, it resolves to the cabinet's.
pub const GAME_DIFFICULTY: Key = Key {
    name: "difficulty",
    kind: Kind::Word(&["easy", "normal", "hard"]),
    preset: Preset::Unset,
    help: "This game's preset, in place of the cabinet's.",
};
