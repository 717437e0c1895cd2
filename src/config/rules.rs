//! Whether two configs give a game the same rules, and so the same score table.

use std::sync::LazyLock;

use serde_json::{Map, Value};

use super::Config;

/// A game's section of the config, as far as it can affect a score.
pub type Rules = Map<String, Value>;

/// Rules stored by an earlier release lack the keys added since, and played as their defaults do.
pub fn same_rules(game: &str, one: &Rules, other: &Rules) -> bool {
    static DEFAULTS: LazyLock<Value> = LazyLock::new(|| Config::default().json().clone());
    let agrees = |one: &Rules, other: &Rules| {
        one.iter()
            .all(|(key, value)| value == other.get(key).unwrap_or_else(|| &DEFAULTS[game][key]))
    };
    agrees(one, other) && agrees(other, one)
}
