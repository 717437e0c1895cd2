//! What an owner should know about a valid config: what changed, and what that brings with it.

use std::collections::BTreeMap;

use serde_json::Value;

use super::lookup::{self, join};
use super::spelling::spell;
use super::{Config, same_rules};
use crate::games::{self, GAMES};
use crate::schema::Preset;

impl Config {
    /// A line for each key whose value in force differs: `snake.step: "160ms" -> "110ms"`.
    pub fn changes_from(&self, old: &Self) -> Vec<String> {
        let mut old: BTreeMap<_, _> = lookup::settings(old.json()).into_iter().collect();
        let mut changes = Vec::new();
        for (key, new) in lookup::settings(self.json()) {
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
            for key in game.section.keys {
                let path = join(game.name, key.name);
                let beaten: &[&str] = match key.preset {
                    _ if !is_given(&path) => continue,
                    Preset::ByDifficulty(_) => &[&own, "cabinet.difficulty"],
                    _ if path == own => &["cabinet.difficulty"],
                    _ => continue,
                };
                let matters = |key: &&&str| about.map_or(is_given(key), |about| about == **key);
                notes.extend(beaten.iter().find(matters).map(|beaten| {
                    let value = spell(&key.kind, &self.json()[game.name][key.name]);
                    format!("{path} = {value} overrides {beaten}; `cabinet config unset {path}` ends that")
                }));
            }
        }
        notes
    }

    /// A line for each game whose rules are not those of `old`, a config as [`Self::json`] gives it.
    pub fn new_score_tables(&self, old: &Value) -> Vec<String> {
        let on_menu = self.cabinet.games.iter().filter_map(|name| games::find(name));
        on_menu
            .filter(|game| {
                let [new, old] = [self.json(), old].map(|json| game.rules(&json[game.name]));
                self.scores.keep > 0 && !same_rules(game.name, &new, &old)
            })
            .map(|game| {
                format!(
                    "this starts a new score table for {}; the old one returns with the old rules",
                    game.name
                )
            })
            .collect()
    }
}
