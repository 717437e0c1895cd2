//! Whether two configs give a game the same rules, and so the same score table.

use std::sync::LazyLock;

use serde_json::{Map, Value};

use super::Config;
use crate::games::{Game, Mode};

/// A game's section of the config, as far as it can affect a mode's scores. Tables store this.
pub type TableRules = Map<String, Value>;

impl Config {
    pub fn table_rules(&self, game: &Game, mode: &Mode) -> TableRules {
        rules_in(self.json(), game, mode)
    }

    /// A line for each game on the menu whose rules are not those of `old`, a config as
    /// [`Self::json`] gives it.
    pub fn new_score_tables(&self, old: &Value) -> Vec<String> {
        let differs = |game: &&Game| {
            game.modes.iter().filter(|mode| mode.players == 1).any(|mode| {
                !same_rules(game.name, &self.table_rules(game, mode), &rules_in(old, game, mode))
            })
        };
        let note = |game: &Game| {
            format!(
                "this starts a new score table for {}; the old one returns with the old rules",
                game.name
            )
        };
        let event = self.scores.event.as_ref().filter(|event| old["scores"]["event"] != **event);
        let event = event.map(|event| {
            format!("{event:?} has score tables of its own; the usual ones return with \"off\"")
        });
        let games = self.menu().filter(|game| event.is_none() && differs(game)).map(note);
        games.chain(event.clone()).filter(|_| self.scores.keep > 0).collect()
    }
}

fn rules_in(config: &Value, game: &Game, mode: &Mode) -> TableRules {
    let mut rules = config[game.name].as_object().cloned().unwrap_or_default();
    rules.retain(|key, _| mode.rule_keys.contains(key));
    rules
}

/// Rules stored by an earlier release lack the keys added since, and played as their defaults do.
pub fn same_rules(game: &str, one: &TableRules, other: &TableRules) -> bool {
    static DEFAULTS: LazyLock<Value> = LazyLock::new(|| Config::default().json().clone());
    let agrees = |one: &TableRules, other: &TableRules| {
        one.iter()
            .all(|(key, value)| value == other.get(key).unwrap_or_else(|| &DEFAULTS[game][key]))
    };
    agrees(one, other) && agrees(other, one)
}
