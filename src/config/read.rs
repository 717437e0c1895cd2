//! Walks a file beside the schema, resolving every key and noting everything that is wrong.

use std::collections::BTreeMap;

use serde_json::{Map, Value};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::lookup::{is_within, join};
use super::problems::{MOST_PROBLEMS, Problem, Span};
use super::spelling::describe;
use super::{scalar, schedule, schema, suggest};
use crate::engine::equipment::Switches;
use crate::schema::hours::Hours;
use crate::schema::{DIFFICULTIES, Kind, Preset, Setting};

const NORMAL: usize = 1;

type Written<'a> = Spanned<DeValue<'a>>;

#[derive(Debug, Default)]
pub struct Reading {
    /// Every key's value. One that is left out or wrong has its preset.
    pub json: Value,
    /// Where the file gives each key, by dotted name. A list's items are `name.0` and so on.
    pub places: BTreeMap<String, Span>,
    /// The keys whose values in the file were wrong.
    pub rejected: Vec<String>,
    pub problems: Vec<Problem>,
}

/// `reading` holds what was already found wrong with the text.
pub fn read(text: &str, root: &DeTable, reading: Reading) -> Reading {
    let mut reader = Reader { text, difficulty: NORMAL, reading };

    let names: Vec<_> =
        schema::sections().map(|section| section.name).chain([schedule::NAME]).collect();
    reader.reject_unknown("", root, &names);
    let (mut json, mut cabinet_difficulty) = (Map::new(), reader.difficulty);
    for section in schema::sections() {
        let written = root.get(section.name);
        let table = written.and_then(|written| reader.as_table(section.name, written));
        reader.difficulty = cabinet_difficulty;
        json.insert(section.name.into(), reader.table(section.name, section.keys, table));
        if section.name == "cabinet" {
            cabinet_difficulty = reader.difficulty;
        }
    }
    let entries = root.get(schedule::NAME).and_then(|written| reader.schedule(written));
    json.insert(schedule::NAME.into(), entries.unwrap_or_default().into());
    Reading { json: json.into(), ..reader.reading }
}

/// Reads one value that stands alone as TOML text.
pub fn read_value(path: &str, kind: &Kind, text: &str) -> Result<Value, Problem> {
    let written =
        DeValue::parse(text).map_err(|error| Problem::error(error.message()).about(path))?;
    let reading = Reading::default();
    let mut reader = Reader { text, difficulty: NORMAL, reading };
    let value = reader.value(path, kind, &written);
    reader
        .reading
        .problems
        .into_iter()
        .find(Problem::is_error)
        .map_or(Ok(value.unwrap_or_default()), Err)
}

struct Reader<'a> {
    text: &'a str,
    /// The preset in force, as an index into [`DIFFICULTIES`].
    difficulty: usize,
    reading: Reading,
}

impl Reader<'_> {
    fn table(&mut self, path: &str, keys: &[Setting], table: Option<&DeTable>) -> Value {
        if let Some(table) = table {
            self.reject_unknown(path, table, &keys.iter().map(|key| key.name).collect::<Vec<_>>());
        }
        let mut resolved = Map::new();
        for key in keys {
            let path = join(path, key.name);
            let written = table.and_then(|table| table.get(key.name));
            let given = written.and_then(|written| self.value(&path, &key.kind, written));
            let mut value = lay_over(&key.kind, given, || self.preset(&path, key));
            if key.name == "difficulty" {
                let chosen = DIFFICULTIES.iter().position(|&name| value == name);
                self.difficulty = chosen.unwrap_or(self.difficulty);
                value = DIFFICULTIES[self.difficulty].into();
            }
            resolved.insert(key.name.into(), value);
        }
        resolved.into()
    }

    fn preset(&self, path: &str, key: &Setting) -> Value {
        if let Kind::Table(keys) = key.kind {
            let preset =
                |key: &Setting| (key.name.to_owned(), self.preset(&join(path, key.name), key));
            return keys.iter().map(preset).collect::<Map<_, _>>().into();
        }
        let text = match key.preset {
            Preset::Unset => return Value::Null,
            Preset::Always(text) => text,
            Preset::ByDifficulty(texts) => texts[self.difficulty],
        };
        read_value(path, &key.kind, text).expect("each preset fits its key")
    }

    fn value(&mut self, path: &str, kind: &Kind, written: &Written) -> Option<Value> {
        self.reading.places.insert(path.into(), written.span());
        match *kind {
            Kind::Table(keys) => {
                let table = self.as_table(path, written)?;
                Some(self.table(path, keys, Some(table)))
            }
            Kind::List { of, longest } => self.list(path, of, longest, written).map(Value::from),
            Kind::DurationRange { least, most } => {
                let Some(ends) = self.list(path, &Kind::Duration { least, most }, 2, written)
                else {
                    let cure = r#"write a range as two of them, such as ["500ms", "1.5s"]"#;
                    let problem = self.reading.problems.pop()?;
                    self.reading.problems.push(problem.help(cure));
                    return None;
                };
                match (ends.first(), ends.last()) {
                    (Some(first), Some(last)) if first.as_u64() <= last.as_u64() => {
                        Some([first.clone(), last.clone()].into())
                    }
                    _ => self.misfit(path, kind, written, "give two durations, the shorter first"),
                }
            }
            Kind::Rows { keys, longest } => self.rows(path, keys, longest, written),
            Kind::BySwitches(numbers) => {
                let check = |name: &str| name.parse::<Switches>().map(drop);
                self.entries(path, &Kind::Choice(numbers), 16, written, check)
            }
            Kind::Named { of, longest } => self.entries(path, of, longest, written, check_name),
            _ => {
                let text = self.text.get(written.span()).unwrap_or_default();
                let read = scalar::read(kind, written.get_ref(), text);
                let value =
                    read.map_err(|problem| self.reject(path, problem, written.span())).ok()?;
                let hours = value.as_str().filter(|_| matches!(kind, Kind::Hours));
                if let Some((cause, cure)) = hours.and_then(|it| it.parse::<Hours>().ok()?.doubt())
                {
                    let warning = Problem::warning(cause).help(cure);
                    self.reading.problems.push(warning.about(path).at(written.span()));
                }
                Some(value)
            }
        }
    }

    /// The keys that an entry sets are only listed here, with no values: they are read when the
    /// entry is laid over the file.
    fn schedule(&mut self, written: &Written) -> Option<Vec<Value>> {
        let path = schedule::NAME;
        let mut entries = Vec::new();
        for item in self.items(path, schedule::MOST_ENTRIES, written)? {
            self.reading.places.entry(path.into()).or_insert(item.span());
            let mut table = self.as_table(path, item)?.clone();
            let set = table.remove("set");
            let set = set.as_ref().and_then(|set| set.get_ref().as_table());
            let keys = set.map(|set| schedule::keys_in("", set)).unwrap_or_default();
            let mut entry = self.table(path, &schedule::KEYS, Some(&table));
            let mut refuse = |cause: &str, cure: &str| {
                self.reject(path, Problem::error(cause).help(cure), item.span())
            };
            if table.get("when").is_none() || entry["when"].as_array().is_some_and(Vec::is_empty) {
                refuse("this entry has no hours", r#"add when = "Sa-Su 10:00-12:00""#);
            }
            if keys.is_empty() {
                refuse("this entry sets no key", r#"add set = { "sound.volume" = 40 }"#);
            } else if keys.iter().any(|key| is_within(key, path)) {
                refuse("an entry cannot set the schedule", "give it a [[schedule]] of its own");
            }
            entry["set"] = keys.into_iter().map(|key| (key, Value::Null)).collect();
            entries.push(entry);
        }
        Some(entries)
    }

    fn list(
        &mut self,
        path: &str,
        of: &Kind,
        longest: usize,
        list: &Written,
    ) -> Option<Vec<Value>> {
        let items = self.items(path, longest, list)?;
        let values: Vec<_> = items.iter().map(|item| self.value(path, of, item)).collect();
        self.reading.places.insert(path.into(), list.span());
        for (index, item) in items.iter().enumerate() {
            self.reading.places.insert(format!("{path}.{index}"), item.span());
        }
        values.into_iter().collect()
    }

    /// A value without brackets counts as a list of one.
    fn items<'w, 'i>(
        &mut self,
        path: &str,
        longest: usize,
        list: &'w Written<'i>,
    ) -> Option<&'w [Written<'i>]> {
        let items = list.get_ref().as_array().map_or(std::slice::from_ref(list), |items| items);
        if let Some(extra) = items.get(longest) {
            let message = format!("there are {} entries, and the most is {longest}", items.len());
            self.reject(path, Problem::error(message), extra.span());
            return None;
        }
        Some(items)
    }

    fn rows(
        &mut self,
        path: &str,
        keys: &[Setting],
        longest: usize,
        list: &Written,
    ) -> Option<Value> {
        let (title, mut rows) = (&keys[0], Vec::<Value>::new());
        let is_title_lost = self.reading.rejected.contains(&join(path, title.name));
        let rejected_before = self.reading.rejected.len();
        for item in self.items(path, longest, list)? {
            let Some(table) = self.as_table(path, item) else { continue };
            let row = self.table(path, keys, Some(table));
            let name = &row[title.name];
            match table.get(title.name) {
                None if is_title_lost => {
                    self.reading.rejected.push(path.into());
                }
                None => {
                    let problem = Problem::error(format!("this entry has no `{}`", title.name));
                    let cure = format!("add {} = {}", title.name, describe(&title.kind));
                    self.reject(path, problem.help(cure), item.span());
                }
                Some(written)
                    if !name.is_null() && rows.iter().any(|row| row[title.name] == *name) =>
                {
                    let problem = Problem::error(format!("{name} is listed twice"));
                    self.reject(path, problem.help("keep one of the two"), written.span());
                }
                Some(_) => rows.push(row),
            }
        }
        (self.reading.rejected.len() == rejected_before).then(|| rows.into())
    }

    fn entries(
        &mut self,
        path: &str,
        of: &Kind,
        longest: usize,
        written: &Written,
        check_name: impl Fn(&str) -> Result<(), String>,
    ) -> Option<Value> {
        let table = self.as_table(path, written)?;
        if table.len() > longest {
            let message = format!("there are {} entries, and the most is {longest}", table.len());
            self.reject(path, Problem::error(message), written.span());
            return None;
        }
        let mut entries = Map::new();
        for (name, entry) in table {
            match check_name(name.get_ref()) {
                Ok(()) => {
                    let value = self.value(&join(path, name.get_ref()), of, entry);
                    entries.extend(value.map(|value| (name.get_ref().to_string(), value)));
                }
                Err(message) => self.reject(path, Problem::error(message), name.span()),
            }
        }
        Some(entries.into())
    }

    fn as_table<'w, 'i>(
        &mut self,
        path: &str,
        written: &'w Written<'i>,
    ) -> Option<&'w DeTable<'i>> {
        let table = written.get_ref().as_table();
        if table.is_none() {
            let problem = Problem::error("this is a section, not a value or a list")
                .help(format!("write [{path}] on a line of its own, with its keys below"));
            self.reject(path, problem, written.span());
        }
        table
    }

    fn misfit(&mut self, path: &str, kind: &Kind, written: &Written, why: &str) -> Option<Value> {
        let problem = Problem::error(why).help(format!("expected {}", describe(kind)));
        self.reject(path, problem, written.span());
        None
    }

    fn reject(&mut self, path: &str, problem: Problem, span: Span) {
        self.reading.rejected.push(path.into());
        self.reading.problems.push(problem.about(path).at(span));
    }

    fn reject_unknown(&mut self, path: &str, table: &DeTable, known: &[&str]) {
        for (name, value) in table {
            if known.contains(&name.get_ref().as_ref())
                || self.reading.problems.len() >= MOST_PROBLEMS
            {
                continue;
            }
            let value = value.get_ref();
            let is_table = value.get(0).map_or(value, Spanned::get_ref).is_table();
            let problem = suggest::unknown_name(path, name.get_ref(), known, is_table);
            self.reading.problems.push(problem.at(name.span()));
        }
    }
}

/// A key's value from what the file gives and its preset, which fills the gaps in tables.
fn lay_over(kind: &Kind, given: Option<Value>, preset: impl FnOnce() -> Value) -> Value {
    match (kind, given) {
        (Kind::BySwitches(_), Some(Value::Object(entries))) => {
            let mut all = preset();
            entries.into_iter().for_each(|(name, entry)| all[name] = entry);
            all
        }
        (Kind::Rows { keys, .. }, Some(Value::Array(mut rows))) => {
            let (usual_rows, title) = (preset(), keys[0].name);
            for row in &mut rows {
                let mut usual_rows = usual_rows.as_array().into_iter().flatten();
                let Some(usual) = usual_rows.find(|usual| usual[title] == row[title]) else {
                    continue;
                };
                for key in *keys {
                    if row[key.name].is_null() {
                        row[key.name] = usual[key.name].clone();
                    }
                }
            }
            rows.into()
        }
        (_, given) => given.unwrap_or_else(preset),
    }
}

fn check_name(name: &str) -> Result<(), String> {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_');
    (is_plain && (1..=40).contains(&name.len())).then_some(()).ok_or_else(|| {
        format!("{name:?} cannot be a name; use up to 40 letters, digits, `-` and `_`")
    })
}
