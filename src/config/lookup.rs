//! Finds keys in the schema by their dotted names, and their values in a resolved config.

use serde_json::Value;

use super::{schema, spelling};
use crate::schema::{Kind, Setting};

/// Every key that holds a value, with its dotted name, in the order of the shipped file.
pub fn keys() -> Vec<(String, &'static Setting)> {
    fn gather(table: &str, keys: &'static [Setting], all: &mut Vec<(String, &'static Setting)>) {
        for key in keys {
            match key.kind {
                Kind::Table(inner) => gather(&join(table, key.name), inner, all),
                _ => all.push((join(table, key.name), key)),
            }
        }
    }
    let mut all = Vec::new();
    schema::sections().for_each(|section| gather(section.name, section.keys, &mut all));
    all
}

pub fn join(table: &str, name: &str) -> String {
    if table.is_empty() { name.into() } else { format!("{table}.{name}") }
}

/// The table and the last name of a dotted name.
pub fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('.').unwrap_or(("", path))
}

/// Whether `key` is `table` itself, or lies somewhere under it.
pub fn is_within(key: &str, table: &str) -> bool {
    key.strip_prefix(table).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn pointer(key: &str) -> String {
    format!("/{}", key.replace('.', "/"))
}

/// The dotted name and TOML spelling of every value in a resolved config.
pub fn settings(json: &Value) -> Vec<(String, String)> {
    let mut settings = Vec::new();
    for (path, key) in keys() {
        let value = json.pointer(&pointer(&path)).unwrap_or(&Value::Null);
        match value {
            Value::Object(entries) => settings
                .extend(entries.iter().map(|(name, entry)| (join(&path, name), entry.to_string()))),
            _ => settings.push((path, spelling::spell(&key.kind, value))),
        }
    }
    settings
}

/// A resolved config with `null` for each word such as "auto", so that it fills an `Option`.
pub fn without_words(json: &Value) -> Value {
    fn clear(kind: &Kind, value: &mut Value) {
        match (kind, value) {
            (Kind::WordOr(word, _), value) if value == word => *value = Value::Null,
            (Kind::List { of, .. }, Value::Array(items)) => {
                items.iter_mut().for_each(|item| clear(of, item));
            }
            _ => {}
        }
    }
    let mut json = json.clone();
    for (path, key) in keys() {
        json.pointer_mut(&pointer(&path)).into_iter().for_each(|value| clear(&key.kind, value));
    }
    json
}
