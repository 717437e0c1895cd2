//! What an owner should know about a valid config: what changed, and what that brings with it.

use std::collections::{BTreeMap, BTreeSet};

use super::lookup::{self, join};
use super::spelling::spell;
use super::{Config, checks};
use crate::games::GAMES;
use crate::schema::Preset;

impl Config {
    /// What a keyboard lets anyone do while play is paid, each with the key that forbids it.
    pub fn open_to_keyboards(&self) -> BTreeSet<(&'static str, &'static str)> {
        self.and_scheduled().flat_map(|config| checks::open_to_keyboards(config.json())).collect()
    }

    /// A line for each key whose value in force differs: `sound.volume: 70 -> 40`.
    pub fn changes_from(&self, old: &Self) -> Vec<String> {
        let mut old: BTreeMap<_, _> = old.every_setting().collect();
        let mut changes = Vec::new();
        for (key, new) in self.every_setting() {
            let old = old.remove(&key).unwrap_or("unset".into());
            if old != new {
                changes.push(format!("{key}: {old} -> {new}"));
            }
        }
        changes.extend(old.iter().map(|(key, old)| format!("{key}: {old} -> unset")));
        changes
    }

    /// A line for each key in the file that keeps a difficulty from having its full effect:
    /// the difficulty `about`, or else the nearest one that the file gives.
    pub fn overrides(&self, about: Option<&str>) -> Vec<String> {
        let is_given = |key: &str| self.source.reading.places.contains_key(key);
        let mut notes = Vec::new();
        for game in GAMES {
            let own = join(game.name, "difficulty");
            let is_of_game = |(path, _): &(String, _)| lookup::is_within(path, game.name);
            for (path, key) in lookup::keys().into_iter().filter(is_of_game) {
                let beaten: &[&str] = match key.preset {
                    _ if !is_given(&path) => continue,
                    Preset::ByDifficulty(_) => &[&own, "cabinet.difficulty"],
                    _ if path == own => &["cabinet.difficulty"],
                    _ => continue,
                };
                let matters = |key: &&&str| about.map_or(is_given(key), |about| about == **key);
                notes.extend(beaten.iter().find(matters).map(|beaten| {
                    let value = path.split('.').fold(self.json(), |table, name| &table[name]);
                    let value = spell(&key.kind, value);
                    format!("{path} = {value} overrides {beaten}; `cabinet config unset {path}` ends that")
                }));
            }
        }
        notes
    }
}
