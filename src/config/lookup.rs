//! Finds keys in the schema by their dotted names, also when those are misspelt or misplaced.

use serde_json::Value;

use super::problems::Problem;
use super::{schema, spelling};
use crate::engine::keys::{Key, Kind};

/// Every key that holds a value, with its dotted name, in the order of the shipped file.
pub fn keys() -> Vec<(String, &'static Key)> {
    fn gather(table: &str, keys: &'static [Key], all: &mut Vec<(String, &'static Key)>) {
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

/// Whether `key` is `table` itself, or lies somewhere under it.
pub fn is_within(key: &str, table: &str) -> bool {
    key.strip_prefix(table).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn pointer(key: &str) -> String {
    format!("/{}", key.replace('.', "/"))
}

/// Runs `use_kind` on the kind of this key, which may be an entry in a table of the owner's names.
pub fn with_kind<T>(path: &str, use_kind: impl FnOnce(&Kind) -> T) -> Result<T, Problem> {
    let keys = keys();
    let (table, name) = path.rsplit_once('.').unwrap_or(("", path));
    let kind = |path: &str| keys.iter().find(|(key, _)| key == path).map(|(_, key)| &key.kind);
    match (kind(path), kind(table)) {
        (Some(kind), _) => Ok(use_kind(kind)),
        (_, Some(Kind::Named { of, .. })) => Ok(use_kind(of)),
        (_, Some(Kind::BySwitches(numbers))) => Ok(use_kind(&Kind::Choice(numbers))),
        (_, Some(_)) => Err(Problem::error(format!("`{table}` has no parts; name it alone"))),
        _ => Err(match keys.iter().find(|(key, _)| is_within(key, path)) {
            Some((example, _)) => Problem::error(format!("`{path}` is a section"))
                .help(format!("name one of its keys, such as `{example}`")),
            None => unknown_path(path, name, &keys),
        }),
    }
}

fn unknown_path(path: &str, name: &str, keys: &[(String, &Key)]) -> Problem {
    let paths = || keys.iter().map(|(key, _)| key.as_str());
    let near = |table| nearest(name, names_in(table, keys)).map(|name| join(table, name));
    let table = path.rsplit_once('.').map_or("", |(table, _)| table);
    let namesakes: Vec<_> =
        paths().filter(|key| last_name(key) == name).map(String::from).collect();
    let typo = paths().find(|key| strsim::osa_distance(key, &tidy(path)) <= 1).map(String::from);
    let guesses = match typo {
        Some(key) => vec![key],
        None if !namesakes.is_empty() => namesakes,
        None => near(table).or(nearest(path, paths()).map(String::from)).into_iter().collect(),
    };
    Problem::error(format!("unknown key `{path}`")).help(if guesses.is_empty() {
        "`cabinet check --json` shows every key".into()
    } else {
        format!("did you mean {}?", spelling::either(guesses.iter().map(|key| format!("`{key}`"))))
    })
}

/// The error for a name in the file that is not one of its table's `known` names.
pub fn unknown_name(table: &str, name: &str, known: &[&str], is_table: bool) -> Problem {
    let what = if is_table { "section" } else { "key" };
    let problem = Problem::error(format!("unknown {what} `{}`", join(table, name)));
    let keys = keys();
    let homes = |name: &str| -> Vec<&str> {
        let mut homes: Vec<_> = keys
            .iter()
            .filter_map(|(key, _)| {
                match is_table {
                    true => {
                        key.find(&format!(".{name}")).filter(|&at| is_within(&key[at + 1..], name))
                    }
                    false => key.rfind('.').filter(|_| last_name(key) == name),
                }
                .map(|at| &key[..at])
            })
            .collect();
        homes.dedup();
        homes
    };
    let elsewhere = |name: &str| {
        let homes = homes(name);
        let paths = spelling::either(homes.iter().map(|home| format!("`{home}.{name}`")));
        let headers = spelling::either(homes.iter().map(|home| format!("[{home}]")));
        (!homes.is_empty()).then(|| match is_table {
            true => format!("did you mean {paths}?"),
            false => format!("did you mean {paths}? It belongs under {headers}"),
        })
    };
    let here = |name: &str| format!("did you mean `{name}`?");
    let name = tidy(name);
    let help = (known.contains(&name.as_str()).then(|| here(&name)))
        .or_else(|| elsewhere(&name))
        .or_else(|| nearest(&name, known.iter().copied()).map(here))
        .or_else(|| elsewhere(nearest(&name, keys.iter().map(|(key, _)| last_name(key)))?));
    problem.help(help.unwrap_or_else(|| match table {
        "" => format!("the sections are {}", known.join(", ")),
        _ => format!("the keys of [{table}] are {}", known.join(", ")),
    }))
}

fn names_in<'a>(table: &str, keys: &'a [(String, &Key)]) -> impl Iterator<Item = &'a str> {
    keys.iter().filter_map(move |(key, _)| key.strip_prefix(table)?.strip_prefix('.'))
}

fn last_name(key: &str) -> &str {
    key.rsplit('.').next().unwrap_or(key)
}

fn tidy(name: &str) -> String {
    // East Asian keyboards type full-width forms of ASCII.
    let narrow = |c| match c {
        '！'..='～' => char::from((u32::from(c) - 0xFEE0) as u8),
        _ => c,
    };
    name.trim()
        .chars()
        .take(64)
        .map(narrow)
        .collect::<String>()
        .to_lowercase()
        .replace(['-', ' '], "_")
}

/// The candidate that `word` is most likely a slip for, if any is close.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = tidy(word);
    let scored = candidates.into_iter().filter_map(|candidate| {
        let tidied = tidy(candidate);
        let distance = strsim::osa_distance(&word, &tidied);
        let shorter = word.len().min(tidied.len());
        let overlaps = shorter >= 4 && (tidied.contains(&word) || word.contains(&tidied));
        (distance <= word.len().max(3) / 3 || overlaps).then_some((distance, candidate))
    });
    scored.min_by_key(|&(distance, _)| distance).map(|(_, candidate)| candidate)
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
