//! The owner's settings: read from TOML, checked against one table of keys, and resolved.
//!
//! Bytes become text in `encoding`. `read` walks the text beside the table in `schema`, giving one
//! JSON value with every preset filled in, which `checks` examines as a whole. The structs of
//! `sections` are deserialised from that value, and so are the games' settings. `resolve` does
//! all that again for each stretch of the `schedule`.

mod checks;
mod edit;
mod edit_keys;
mod encoding;
mod key_name;
mod lookup;
mod named_files;
mod notes;
mod owner_files;
mod owner_text;
mod problems;
mod read;
mod resolve;
mod rules;
mod scalar;
mod schedule;
mod schema;
mod screen;
mod sections;
mod spelling;
mod suggest;
mod syntax;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

pub use self::encoding::{LARGEST_FILE, decoded};
pub use self::named_files::NamedFile;
pub use self::owner_files::OwnerFiles;
pub use self::owner_text::{Language, OwnerText};
use self::problems::Problem;
pub use self::problems::Problems;
use self::read::Reading;
pub use self::rules::{TableRules, same_rules};
use self::schedule::Schedule;
pub use self::screen::Screen;
pub use self::sections::*;
pub use self::suggest::nearest;
use crate::games::{ConfiguredGame, GAMES, Game};
use crate::schema::Kind;

#[derive(Clone, Debug, Deserialize)]
pub struct Config {
    pub cabinet: General,
    pub attract: Attract,
    pub timings: Timings,
    pub scores: Scores,
    pub credits: Credits,
    pub sleep: Sleep,
    pub service: Service,
    pub display: Display,
    pub touch: Touch,
    pub gpio: Gpio,
    pub keys: Keys,
    pub sound: Sound,
    #[serde(skip)]
    pub schedule: Schedule,
    #[serde(skip)]
    pub owner_files: OwnerFiles,
    /// Every game, on the menu or not.
    #[serde(skip)]
    games: Vec<ConfiguredGame>,
    #[serde(skip)]
    source: Arc<Source>,
}

/// Where a config came from, kept so that later messages can point into it.
#[derive(Debug, Default)]
struct Source {
    file_name: String,
    text: Arc<str>,
    reading: Reading,
}

impl Default for Config {
    fn default() -> Self {
        Self::parse("", b"").expect("the presets are valid")
    }
}

/// Two configs are equal when they mean the same, however they were written.
impl PartialEq for Config {
    fn eq(&self, other: &Self) -> bool {
        self.json() == other.json()
    }
}

/// The text of another file of the owner's, in any encoding that a config may have.
pub fn text_of(bytes: &[u8]) -> Result<String, String> {
    encoding::decode("it", bytes).map(|(text, _)| text).map_err(|problems| problems.summary())
}

/// A dotted name without the quotes that a file may give its parts: `sound.tracks."menu"`.
pub fn plain_key(typed: &str) -> String {
    typed.replace(['"', '\''], "")
}

impl Config {
    /// Reads a file's contents, and reports every error in them at once.
    pub fn parse(file_name: &str, bytes: &[u8]) -> Result<Self, Problems> {
        Self::parse_for(None, file_name, bytes)
    }

    /// As [`Self::parse`], with the errors of [`Self::fits`] among the rest.
    pub fn parse_for(
        screen: Option<&Screen>,
        file_name: &str,
        bytes: &[u8],
    ) -> Result<Self, Problems> {
        resolve::resolve(screen, file_name, encoding::decode(file_name, bytes)?)
    }

    pub fn game(&self, game: &Game) -> &ConfiguredGame {
        self.games.iter().find(|it| it.game.name == game.name).expect("every game is configured")
    }

    /// The games on the menu, in its order.
    pub fn menu(&self) -> impl Iterator<Item = &'static Game> {
        self.cabinet.games.iter().filter_map(|name| crate::games::find(name))
    }

    /// The holes of the board that each listed position of the slide switches chooses.
    pub fn boards(&self) -> BTreeMap<String, u32> {
        let table = GAMES.iter().find_map(|game| {
            let key = game.settings.iter().find(|key| matches!(key.kind, Kind::BySwitches(_)))?;
            Some(&self.json()[game.name][key.name])
        });
        table.and_then(|table| BTreeMap::deserialize(table).ok()).unwrap_or_default()
    }

    /// The preset that a game follows: its own, or else the cabinet's.
    pub fn difficulty(&self, game: &Game) -> &str {
        self.json()[game.name]["difficulty"].as_str().unwrap_or_default()
    }

    /// Every key with its value in force: presets resolved, durations in milliseconds.
    pub fn json(&self) -> &Value {
        &self.source.reading.json
    }

    /// The file that this was read from, as UTF-8 with plain line ends.
    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// Its file is empty or missing, as it is halfway through some editors' saves.
    pub fn is_vacant(&self) -> bool {
        self.text().trim().is_empty()
    }

    /// What is allowed but probably not meant, if there is any such thing.
    pub fn warnings(&self) -> Option<Problems> {
        let Source { file_name, text, reading } = &*self.source;
        (!reading.problems.is_empty()).then(|| Problems::new(file_name, text, &reading.problems))
    }

    /// Whether every game on the menu can be made out on this screen, at any time of day.
    pub fn fits(&self, screen: impl Into<Screen>) -> Result<(), Problems> {
        let screen = screen.into();
        self.and_scheduled().try_for_each(|config| {
            let Source { file_name, text, reading } = &*config.source;
            let misfits = checks::misfits(reading, &config.games, &screen).into_iter();
            let explain = |misfit| resolve::while_in_force(misfit, &config.schedule.in_force);
            let misfits: Vec<_> = misfits.filter(Problem::is_error).map(explain).collect();
            if misfits.is_empty() { Ok(()) } else { Err(Problems::new(file_name, text, &misfits)) }
        })
    }

    /// The config as if its file also said this. The value may leave out TOML's quotes.
    pub fn with(&self, key: &str, value: &str) -> Result<Self, Problems> {
        let text = edit::set(self.text(), &plain_key(key), value)?;
        Self::parse(&self.source.file_name, text.as_bytes()).map_err(Problems::without_places)
    }

    /// The dotted name and TOML value of each key at or under `prefix`, such as "sound".
    /// [`Self::with`] takes each pair back.
    pub fn settings(&self, prefix: &str) -> Vec<(String, String)> {
        self.every_setting().filter(|(key, _)| lookup::is_within(key, prefix)).collect()
    }

    fn every_setting(&self) -> impl Iterator<Item = (String, String)> {
        let entries = schedule::spell_entries(&self.json()[schedule::NAME]);
        lookup::settings(self.json()).into_iter().chain([(schedule::NAME.into(), entries)])
    }

    /// A file's bytes with `key` set, or unset by `None`, and the config that they then give.
    /// The file may be invalid before the edit, but not after it. It becomes UTF-8.
    pub fn edit(
        file_name: &str,
        bytes: &[u8],
        key: &str,
        value: Option<&str>,
    ) -> Result<(Vec<u8>, Self), Problems> {
        let (text, _) = encoding::decode(file_name, bytes)?;
        if toml::de::DeTable::parse(&text).is_err() {
            Self::parse(file_name, bytes)?;
        }
        let mut edited = match value {
            Some(value) => edit::set(&text, key, value)?,
            None => edit::unset(&text, key)?,
        };
        if value.is_none() && edited == text {
            Self::default().get(key)?;
        } else if edited.trim().is_empty() {
            // A running cabinet takes an empty file for a save in progress.
            edited = "# Every key has its default.\n".into();
        }
        if bytes.contains(&b'\r') {
            edited = edited.replace('\n', "\r\n");
        }
        Self::parse(file_name, edited.as_bytes()).map(|config| (edited.into_bytes(), config))
    }

    /// [`Self::settings`], with an error for a name that is no key or section.
    pub fn get(&self, key: &str) -> Result<Vec<(String, String)>, Problems> {
        let is_known = lookup::keys().iter().any(|(known, _)| lookup::is_within(known, key));
        if !is_known && key != schedule::NAME {
            key_name::with_kind(key, |_| ())?;
        }
        Ok(self.settings(key))
    }
}

#[cfg(test)]
mod reference;
#[cfg(test)]
mod tests;
