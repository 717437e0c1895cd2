//! Values and their kinds in words: as TOML, and as a description of what is allowed.

use serde_json::Value;
use toml::de::DeValue;

use crate::schema::hours::Hours;
use crate::schema::{Kind, format_duration};

pub const HIGHEST_HEADER_PIN: i64 = 27;
/// What word processors and phones put in place of straight quotes.
pub const CURLY_QUOTES: [char; 8] = ['“', '”', '„', '‘', '’', '‚', '«', '»'];

/// A resolved value as TOML that resolves to it again.
pub fn spell(kind: &Kind, value: &Value) -> String {
    let list = |of: &Kind, items: &[Value]| {
        format!("[{}]", items.iter().map(|item| spell(of, item)).collect::<Vec<_>>().join(", "))
    };
    match (kind, value) {
        (Kind::WordOr(_, kind), _) => spell(kind, value),
        (Kind::Duration { .. } | Kind::DurationRange { .. }, Value::Number(millis)) => {
            quoted(&format_duration(millis.as_u64().unwrap_or(0)))
        }
        (Kind::KeyCode, Value::Number(code)) => {
            let name = code.as_u64().and_then(|code| key_name(code as u16));
            name.map_or(code.to_string(), |name| quoted(&name))
        }
        (Kind::Colour, Value::Array(parts)) => {
            let digits = parts.iter().map(|part| format!("{:02x}", part.as_u64().unwrap_or(0)));
            quoted(&format!("#{}", digits.collect::<Vec<_>>().concat()))
        }
        (Kind::List { of, .. }, Value::Array(items)) => list(of, items),
        (_, Value::Array(items)) => list(kind, items),
        (Kind::Rows { keys, .. }, Value::Object(row)) => {
            let cells = keys.iter().filter_map(|key| {
                Some(format!("{} = {}", key.name, spell(&key.kind, row.get(key.name)?)))
            });
            format!("{{ {} }}", cells.collect::<Vec<_>>().join(", "))
        }
        _ => value.to_string(),
    }
}

/// A JSON string is also a TOML string.
pub fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

/// TOML for a value typed on a command line, where quotes and brackets are a nuisance.
pub fn literal(kind: &Kind, typed: &str) -> String {
    let typed = typed.trim();
    let parsed = DeValue::parse(typed).ok().map(|value| value.into_inner());
    let list = |of: &Kind| {
        let inner = typed.trim_start_matches('[').trim_end_matches(']');
        let items = match of {
            Kind::Hours => hours(typed),
            _ => items(of, inner),
        };
        let items =
            items.iter().filter(|item| !item.trim().is_empty()).map(|item| literal(of, item));
        format!("[{}]", items.collect::<Vec<_>>().join(", "))
    };
    match (kind, parsed) {
        (Kind::WordOr(_, kind), _) => literal(kind, typed),
        (Kind::List { .. } | Kind::DurationRange { .. }, Some(DeValue::Array(_))) => typed.into(),
        (Kind::List { of, .. }, _) => list(of),
        (&Kind::DurationRange { least, most }, _) => list(&Kind::Duration { least, most }),
        (_, Some(DeValue::String(_))) => typed.into(),
        (Kind::Text { .. } | Kind::Initials | Kind::Colour | Kind::Hours | Kind::ScreenSize, _)
        | (_, None) => quoted(unquoted(typed)),
        (_, Some(_)) => typed.into(),
    }
}

/// Commas part the items of a typed list. Without any, spaces do, but for those inside an item.
fn items(of: &Kind, typed: &str) -> Vec<String> {
    if typed.contains(',') {
        return typed.split(',').map(String::from).collect();
    }
    let goes_on = |item: &str, word: &str| match of {
        Kind::Duration { .. } => word.starts_with(char::is_alphabetic),
        Kind::Hours => item.len() < 60 && item.matches(':').count() < 2,
        _ => false,
    };
    let mut items = Vec::<String>::new();
    for word in typed.split_whitespace() {
        match items.last_mut().filter(|item| goes_on(item, word)) {
            Some(item) => item.extend([" ", word]),
            None => items.push(word.into()),
        }
    }
    items
}

/// Commas and spaces are also part of hours, so they part only entries that stand as well alone.
fn hours(typed: &str) -> Vec<String> {
    let typed = typed.strip_prefix('[').and_then(|it| it.strip_suffix(']')).unwrap_or(typed);
    let parts = items(&Kind::Hours, typed);
    let names_days =
        |part: &String| unquoted(part.trim()).parse::<Hours>().ok()?.single_span_names_days();
    match parts.iter().map(names_days).collect::<Option<Vec<_>>>() {
        // Times that follow days belong to those days.
        Some(named) if named.is_sorted() && !typed.contains(';') => parts,
        _ => vec![typed.into()],
    }
}

fn unquoted(typed: &str) -> &str {
    let is_quote = |c| CURLY_QUOTES.contains(&c) || c == '"' || c == '\'';
    typed.strip_prefix(is_quote).map_or(typed, |rest| rest.strip_suffix(is_quote).unwrap_or(rest))
}

/// What a key of this kind allows, to follow "expected".
pub fn describe(kind: &Kind) -> String {
    let span = |least, most| {
        format!("from {} to {}", quoted(&format_duration(least)), quoted(&format_duration(most)))
    };
    match *kind {
        Kind::Flag => "true or false".into(),
        Kind::Number { least, most } => format!("a whole number from {least} to {most}"),
        Kind::Choice(numbers) => either(numbers.iter().map(i64::to_string)),
        Kind::Pin => format!("a BCM pin number from 0 to {HIGHEST_HEADER_PIN}"),
        Kind::KeyCode => {
            r#"an evdev key or button, by name or number, or an axis such as "-ABS_X""#.into()
        }
        Kind::Text { longest } => format!("text of up to {longest} characters"),
        Kind::ScreenSize => r#"a size such as "1280x720""#.into(),
        Kind::Initials => "up to three letters or digits".into(),
        Kind::Colour => r##"a colour such as "#d9480f" or "teal""##.into(),
        Kind::Hours => {
            r#"hours such as "Mon-Fri 09:00-17:30", "Sa,Su 10am-2pm" or "Dec 25 off""#.into()
        }
        Kind::Duration { least, most } => format!("a duration {}", span(least, most)),
        Kind::DurationRange { least, most } => {
            format!("[shortest, longest], each {}", span(least, most))
        }
        Kind::Word(words) => either(words.iter().map(|word| quoted(word))),
        Kind::WordOr(word, kind) => format!("{} or {}", quoted(word), describe(kind)),
        Kind::List { of, longest } => format!("a list of up to {longest}, each {}", describe(of)),
        Kind::Rows { longest, .. } => format!("up to {longest} tables"),
        Kind::BySwitches(numbers) => {
            format!("a table of switch positions, each {}", describe(&Kind::Choice(numbers)))
        }
        Kind::Named { of, longest } => {
            format!("a table of up to {longest} names, each {}", describe(of))
        }
        Kind::Table(_) => "a section".into(),
    }
}

/// "a, b or c".
pub fn either(choices: impl IntoIterator<Item = String>) -> String {
    let mut choices: Vec<_> = choices.into_iter().collect();
    let last = choices.pop().unwrap_or_default();
    if choices.is_empty() { last } else { format!("{} or {last}", choices.join(", ")) }
}

pub fn key_name(code: u16) -> Option<String> {
    Some(format!("{:?}", evdev::KeyCode(code))).filter(|name| !name.contains(' '))
}
