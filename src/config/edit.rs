//! Changes one key in a file's text, and leaves every comment and every other line as it was.

use toml_edit::{Document, DocumentMut, Item, TableLike};

use super::problems::{Problem, Span, line_around};
use super::{key_name, lookup, read, schedule, spelling};

/// The text with `key` set. The value is checked alone here, and not against other keys.
pub fn set(text: &str, key: &str, typed: &str) -> Result<String, Problem> {
    if key == schedule::NAME {
        return set_schedule(text, typed);
    }
    let scheduled = schedule::find_in_entry(text, key);
    let key = scheduled.as_ref().map_or(key, |(key, _)| key);
    let literal = key_name::with_kind(key, |kind| {
        let literal = spelling::literal(kind, typed);
        read::read_value(key, kind, &literal).map(|_| literal)
    })?
    .map_err(|problem| with_meaning(problem, key))?;
    let document = parse(text)?;
    let usual = || find(&document, key).filter(|item| is_plain_value(item)).and_then(Item::span);
    if let Some(span) = scheduled.map(|(_, span)| span).or_else(usual) {
        return Ok([&text[..span.start], &literal, &text[span.end..]].concat());
    }
    let text = unset(text, key)?;
    below_its_example(&text, key, &literal).map_or_else(|| append(&text, key, &literal), Ok)
}

/// Replaces every entry. They are checked with the rest of the file.
fn set_schedule(text: &str, typed: &str) -> Result<String, Problem> {
    let unfit = || {
        let example = r#"'[{ when = "Sa 10:00-12:00", set = { "sound.volume" = 40 } }]'"#;
        let cure = format!("edit the file, or give it whole in single quotes: {example}");
        Problem::error("this is not a list of entries").about(schedule::NAME).help(cure)
    };
    let entries = match typed.trim().parse().map_err(|_| unfit())? {
        toml_edit::Value::Array(entries) => entries,
        entry => [entry].into_iter().collect(),
    };
    let mut text = unset(text, schedule::NAME)?;
    for entry in &entries {
        text += &format!("\n[[{}]]\n", schedule::NAME);
        for (name, value) in entry.as_inline_table().ok_or_else(unfit)? {
            text += &format!("{} = {}\n", toml_edit::Key::new(name), value.to_string().trim());
        }
    }
    Ok(text)
}

/// The text without `key`, which may be a whole section, or one that the schema does not know.
pub fn unset(text: &str, key: &str) -> Result<String, Problem> {
    let document = parse(text)?;
    let Some(item) = find(&document, key) else { return Ok(text.into()) };
    let (table, name) = lookup::split(key);
    if find(&document, table).is_some_and(Item::is_inline_table) {
        let mut document = document.into_mut();
        table_mut(&mut document, table)?.remove(name);
        return Ok(document.to_string());
    }

    let mut spans = Vec::new();
    gather_spans(item, &mut spans);
    spans.sort_by_key(|span| span.start);
    let (mut kept, mut from) = (String::new(), 0);
    for span in spans {
        kept += &text[from..line_around(text, span.start).start];
        let rest = text[span.end..].trim_start_matches([' ', '\t']);
        from = text.len() - rest.strip_prefix('\n').unwrap_or(rest).len();
    }
    Ok(kept + &text[from..])
}

/// On a command line there is no comment above the key to say what it is for.
fn with_meaning(problem: Problem, path: &str) -> Problem {
    match lookup::keys().iter().find(|(known, key)| known == path && !key.help.is_empty()) {
        Some((_, key)) => problem.help(key.help),
        None => problem,
    }
}

fn parse(text: &str) -> Result<Document<&str>, Problem> {
    Document::parse(text).map_err(|error| Problem::error(error.message()))
}

fn find<'a>(document: &'a Document<&str>, key: &str) -> Option<&'a Item> {
    key.split('.').try_fold(document.as_item(), |table, name| table.get(name))
}

/// A table that dotted keys imply is a value too, but has no text of its own to replace.
fn is_plain_value(item: &Item) -> bool {
    item.is_value() && !item.as_table_like().is_some_and(TableLike::is_dotted)
}

/// The values and headers that make up an item. Each has its line to itself, but for a comment.
fn gather_spans(item: &Item, spans: &mut Vec<Span>) {
    spans.extend(item.as_value().and_then(|value| value.span()));
    for table in item.as_table().into_iter().chain(item.as_array_of_tables().into_iter().flatten())
    {
        spans.extend(table.span().filter(|_| !table.is_implicit() && !table.is_dotted()));
        table.iter().for_each(|(_, item)| gather_spans(item, spans));
    }
}

/// Puts the key below a line such as `#step = "160ms"`, where the comments that explain it are.
fn below_its_example(text: &str, key: &str, literal: &str) -> Option<String> {
    let (_, name) = lookup::split(key);
    // The new line spells the key as its example does: by its last name, or dotted.
    let spelling_in = |line: &str| {
        let (example, _) = line.trim_start().strip_prefix('#')?.split_once('=')?;
        [name, key].into_iter().find(|spelling| example.trim().trim_matches('"') == *spelling)
    };
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let goes_on = |line: &&&str| line.starts_with("#    ") || line.starts_with("#]");
    let end_of = |first: usize| first + 1 + lines[first + 1..].iter().take_while(goes_on).count();
    // The same name may be an example in several sections. The parser knows which is ours.
    (0..lines.len())
        .filter_map(|index| Some((spelling_in(lines[index])?, index)))
        .take(16)
        .map(|(name, index)| (name, lines.split_at(end_of(index))))
        .map(|(name, (above, below))| {
            format!("{}{name} = {literal}\n{}", above.concat(), below.concat())
        })
        .find(|text| parse(text).is_ok_and(|document| find(&document, key).is_some()))
}

fn append(text: &str, key: &str, literal: &str) -> Result<String, Problem> {
    let (table, name) = lookup::split(key);
    let document = parse(text)?;
    if find(&document, table).is_none() {
        // At the very end, so that the file's last comments stay with the section above them.
        let gap =
            ["", "\n\n", "\n"][usize::from(!text.is_empty()) + usize::from(text.ends_with('\n'))];
        let text = format!("{text}{gap}[{table}]\n{} = {literal}\n", toml_edit::Key::new(name));
        if parse(&text).is_ok() {
            return Ok(text);
        }
    }
    let mut document = document.into_mut();
    let value =
        literal.parse().map_err(|_| Problem::error("this is not a TOML value").about(key))?;
    table_mut(&mut document, table)?.insert(name, Item::Value(value));
    Ok(document.to_string())
}

fn table_mut<'a>(
    document: &'a mut DocumentMut,
    path: &str,
) -> Result<&'a mut dyn TableLike, Problem> {
    path.split('.').try_fold(document.as_table_mut() as &mut dyn TableLike, |table, name| {
        let inner = table.entry(name).or_insert(Item::Value(toml_edit::InlineTable::new().into()));
        inner.as_table_like_mut().ok_or_else(|| {
            Problem::error(format!("`{name}` is a section, but the file gives it a value"))
                .help(format!("remove that with `cabinet config unset {path}`"))
        })
    })
}
