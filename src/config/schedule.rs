//! `[[schedule]]`: keys that have other values for a stretch of time.
//!
//! Every set of entries that can be in force together is resolved into a whole config when the
//! file is read. So `check` finds any fault in advance, and the event loop only swaps a pointer.

use std::collections::BTreeSet;
use std::sync::Arc;

use jiff::civil::DateTime;
use serde::Deserialize;
use serde_json::Value;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::problems::Span;
use super::spelling::{quoted, spell};
use super::{Config, key_name, lookup};
use crate::schema::hours::{self, Hours};
use crate::schema::{Kind, Preset, Setting};

pub const NAME: &str = "schedule";
pub const MOST_ENTRIES: usize = 32;
/// Each is a whole config in memory.
pub const MOST_COMBINATIONS: usize = 64;
/// No key's dotted name has more.
const MOST_PARTS: usize = 4;

/// An entry's keys, but for `set`, which holds keys of any kind.
pub const KEYS: [Setting; 2] = [
    Setting {
        name: "when",
        kind: Kind::List { of: &Kind::Hours, longest: 21 },
        preset: Preset::Unset,
        help: "",
    },
    Setting { name: "name", kind: Kind::Text { longest: 40 }, preset: Preset::Unset, help: "" },
];

#[derive(Clone, Debug, Deserialize)]
pub struct Entry {
    when: Vec<Hours>,
}

/// Indices of entries, in the file's order.
pub type Combination = Vec<usize>;

#[derive(Clone, Debug, Default)]
pub struct Schedule {
    pub(super) entries: Vec<Entry>,
    /// Each entry alone, in order, and then those that overlap.
    pub(super) configs: Vec<(Combination, Arc<Config>)>,
    /// What the owner calls each entry that has gone into this config.
    pub in_force: Vec<String>,
}

impl Config {
    /// The config at that time of day. With no time, the schedule does not apply.
    pub fn at(self: &Arc<Self>, time: Option<DateTime>) -> Arc<Self> {
        let wanted = time.map(|time| due_at(&self.schedule.entries, time)).unwrap_or_default();
        let found = self.schedule.configs.iter().find(|(entries, _)| *entries == wanted);
        Arc::clone(found.map_or(self, |(_, config)| config))
    }

    /// This config, and then each that its schedule can put in force.
    pub fn and_scheduled(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(self.schedule.configs.iter().map(|(_, config)| &**config))
    }

    pub fn scheduled_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        self.schedule.configs.iter_mut().map(|(_, config)| Arc::make_mut(config))
    }
}

fn due_at(entries: &[Entry], time: DateTime) -> Combination {
    (0..entries.len()).filter(|&index| hours::includes(&entries[index].when, time)).collect()
}

/// The sets of two or more entries that are ever in force together.
pub fn overlaps(entries: &[Entry]) -> BTreeSet<Combination> {
    if entries.len() < 2 {
        return BTreeSet::new();
    }
    let times = hours::sample_times(entries.iter().flat_map(|entry| &entry.when));
    times.into_iter().map(|time| due_at(entries, time)).filter(|due| due.len() > 1).collect()
}

/// What the owner calls a resolved entry: its name, or else its hours.
pub fn label(entry: &Value) -> String {
    let hours = entry["when"].as_array().into_iter().flatten().filter_map(Value::as_str);
    entry["name"].as_str().map_or_else(|| hours.collect::<Vec<_>>().join(", "), String::from)
}

/// Writes these entries' keys over the file's own. They keep their places in the text, so that
/// messages point into the schedule.
pub fn overlay(root: &mut DeTable, combination: &[usize]) {
    let Some(written) = root.get(NAME).cloned() else { return };
    let entries = written.get_ref().as_array().map_or(std::slice::from_ref(&written), |all| all);
    let sets = combination.iter().filter_map(|&index| entries.get(index)?.get_ref().get("set"));
    sets.filter_map(|set| set.get_ref().as_table()).for_each(|set| merge(root, set));
}

fn merge<'i>(into: &mut DeTable<'i>, from: &DeTable<'i>) {
    for (key, value) in from {
        // A quoted key, `"sound.volume"`, is one name to TOML.
        let mut parts: Vec<_> = key.get_ref().splitn(MOST_PARTS, '.').map(str::trim).collect();
        let name = |part: &str| Spanned::new(key.span(), part.to_owned().into());
        let last = parts.pop().unwrap_or_default();
        let table = parts.into_iter().fold(&mut *into, |table, part| descend(table, name(part)));
        match value.get_ref() {
            DeValue::Table(inner) => merge(descend(table, name(last)), inner),
            _ => drop(table.insert(name(last), value.clone())),
        }
    }
}

fn descend<'t, 'i>(
    table: &'t mut DeTable<'i>,
    name: Spanned<std::borrow::Cow<'i, str>>,
) -> &'t mut DeTable<'i> {
    let empty = Spanned::new(name.span(), DeValue::Table(DeTable::new()));
    let inner = table.entry(name).or_insert_with(|| empty.clone());
    if !inner.get_ref().is_table() {
        *inner = empty;
    }
    let DeValue::Table(inner) = inner.get_mut() else { unreachable!("it was just made a table") };
    inner
}

/// The name for a key that an entry sets, such as `schedule.1.sound.volume`.
pub fn key_in_entry(index: usize, key: &str) -> String {
    format!("{NAME}.{}.{key}", index + 1)
}

/// For such a name, the key itself and where the text has its value.
pub fn find_in_entry<'a>(text: &str, name: &'a str) -> Option<(&'a str, Span)> {
    let (number, key) = name.strip_prefix(NAME)?.strip_prefix('.')?.split_once('.')?;
    let written = DeTable::parse(text).ok()?.into_inner();
    let mut root: DeTable =
        written.into_iter().filter(|(name, _)| name.get_ref() == NAME).collect();
    overlay(&mut root, &[number.parse::<usize>().ok()?.checked_sub(1)?]);
    let root = Spanned::new(0..0, DeValue::Table(root));
    let value = key.split('.').try_fold(&root, |table, name| table.get_ref().get(name))?;
    Some((key, value.span()))
}

/// The dotted name of each key in an entry's `set`.
pub fn keys_in(table: &str, set: &DeTable) -> Vec<String> {
    let keys = set.iter().flat_map(|(name, value)| {
        let path = lookup::join(table, &name.get_ref().replace(' ', ""));
        value.get_ref().as_table().map_or_else(|| vec![path.clone()], |inner| keys_in(&path, inner))
    });
    keys.collect()
}

/// The resolved entries as TOML that resolves to them again.
pub fn spell_entries(entries: &Value) -> String {
    let spell_entry = |entry: &Value| {
        let given = KEYS.iter().filter(|key| !entry[key.name].is_null());
        let own =
            given.map(|key| format!("{} = {}, ", key.name, spell(&key.kind, &entry[key.name])));
        let set = entry["set"].as_object().into_iter().flatten().filter_map(|(key, value)| {
            let value = key_name::with_kind(key, |kind| spell(kind, value)).ok()?;
            Some(format!("{} = {value}", quoted(key)))
        });
        format!(
            "{{ {}set = {{ {} }} }}",
            own.collect::<String>(),
            set.collect::<Vec<_>>().join(", ")
        )
    };
    let entries = entries.as_array().into_iter().flatten().map(spell_entry);
    format!("[{}]", entries.collect::<Vec<_>>().join(", "))
}
