//! Explains TOML's syntax errors by their likely cause, and shows the line as it should be.

use super::problems::{Problem, Span, line_around};
use super::spelling::{self, CURLY_QUOTES};
use super::{lookup, read};
use crate::engine::keys::Kind;

/// One problem for each line with a syntax error, and those lines.
pub fn explain(text: &str, errors: &[toml::de::Error]) -> (Vec<Problem>, Vec<Span>) {
    let (mut problems, mut lines) = (Vec::new(), Vec::<Span>::new());
    for error in errors {
        let span = error.span().unwrap_or(0..0);
        if lines.iter().any(|line| (line.start..=line.end).contains(&span.start)) {
            continue;
        }
        let line = line_around(text, span.start);
        let problem = diagnose(text, &line, error.message());
        problems.push(if problem.span.is_some() { problem } else { problem.at(span) });
        lines.push(line);
    }
    (problems, lines)
}

fn diagnose(text: &str, line: &Span, message: &str) -> Problem {
    let code = without_comment(&text[line.clone()]);
    let as_parsed = Problem::error(message);
    if message.contains("duplicate key") {
        let what = if code.trim_start().starts_with('[') { "section" } else { "key" };
        return Problem::error(format!("duplicate {what}: the file already has it, further up"))
            .help(format!("a {what} may appear only once; merge the two"));
    }
    if let Some((at, character)) = code.char_indices().find(|&(_, c)| is_invisible(c)) {
        let start = line.start + at;
        return Problem::error(format!("an invisible character, U+{:04X}", u32::from(character)))
            .at(start..start + character.len_utf8())
            .help("it usually comes from pasting; delete it, or type a plain space in its place");
    }
    if code.trim_start().starts_with([';', '/']) {
        return Problem::error("this is not a TOML comment").help("start a comment with #");
    }
    if let Some(name) = header(code) {
        return as_parsed.help(format!("write a section's name alone on its line, as [{name}]"));
    }
    let Some((name, value)) = code.split_once('=').or(code.split_once([':', ' '])) else {
        return as_parsed.help("write key = value, or start a comment with #");
    };
    let section = text[..line.start].lines().rev().find_map(header).unwrap_or_default();
    let (name, value) = (name.trim(), value.trim());
    let path = lookup::join(section, name);
    let start = line.start + code.trim_end().len() - value.len();
    let cause = cause(code, value)
        .map(|cause| Problem::error(cause).about(&path).at(start..start + value.len()));
    let advise = |kind: &Kind| {
        let literal = spelling::literal(kind, value.trim_end_matches([',', ';']));
        match read::read_value(&path, kind, &literal) {
            Ok(_) => {
                cause.clone().unwrap_or(as_parsed.clone()).help(format!("write {name} = {literal}"))
            }
            Err(_) if value.is_empty() => Problem::error("the value is missing")
                .about(&path)
                .help(format!("expected {}", spelling::describe(kind))),
            Err(problem) => problem.at(start..start + value.len()),
        }
    };
    let is_whole = value.matches(['[', '{']).count() == value.matches([']', '}']).count();
    match lookup::with_kind(&path, advise) {
        Ok(problem) if is_whole => problem,
        _ => match cause {
            Some(cause) if code.contains('=') || code.contains(CURLY_QUOTES) => {
                let literal = spelling::literal(&Kind::Flag, value);
                if is_whole && code.contains('=') {
                    cause.help(format!("write {name} = {literal}"))
                } else {
                    cause
                }
            }
            _ => as_parsed,
        },
    }
}

fn cause(code: &str, value: &str) -> Option<&'static str> {
    let first = value.trim_start_matches(['[', ' ']);
    if code.contains(CURLY_QUOTES) {
        Some("curly quotes; TOML needs straight ones (\")")
    } else if !code.contains('=') {
        Some("a key and its value need `=` between them")
    } else if value.ends_with([',', ';']) && !value.starts_with(['[', '{']) {
        Some("nothing may follow the value")
    } else if value.matches('"').count() % 2 == 1 {
        Some("a quote is missing")
    } else if matches!(value.to_lowercase().as_str(), "true" | "false") {
        Some("true and false are written in small letters")
    } else if first.contains(char::is_alphabetic) && !first.starts_with(['"', '\'', '{']) {
        Some("words and durations need quotes")
    } else {
        None
    }
}

/// The name in a line such as `[gpio.buttons]`, even if its brackets are wrong.
fn header(line: &str) -> Option<&str> {
    let name = line.trim_start().strip_prefix('[')?.trim_start_matches(['[', ' ']);
    name.split([']', ' ', '#']).next()
}

fn without_comment(line: &str) -> &str {
    let mut is_quoted = false;
    let comment = line.find(|character| {
        is_quoted ^= character == '"';
        character == '#' && !is_quoted
    });
    &line[..comment.unwrap_or(line.len())]
}

fn is_invisible(character: char) -> bool {
    let is_blank = character.is_whitespace() || character.is_control();
    (is_blank && !matches!(character, ' ' | '\t'))
        || matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}
