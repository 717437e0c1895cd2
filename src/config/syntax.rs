//! Explains TOML's syntax errors by their likely cause, and shows the line as it should be.
//!
//! After a syntax error the parser may lose the rest of the file. So a file that has one is parsed
//! a statement at a time, and the broken statements are blanked out for the checks that follow.

use toml::de::DeTable;

use super::problems::{MOST_PROBLEMS, Problem, Span, line_around};
use super::read::{self, Reading};
use super::spelling::{self, CURLY_QUOTES};
use super::{key_name, lookup, schedule};
use crate::engine::words::is_invisible;
use crate::schema::Kind;

/// Reads every statement that is valid TOML, and explains each that is not. `scheduled` are the
/// entries of the schedule to put in force.
pub fn read(text: &str, scheduled: &[usize]) -> Reading {
    let Salvage { text, mut problems, lost } = salvage(text);
    let (mut root, conflicts) = DeTable::parse_recoverable(&text);
    schedule::overlay(root.get_mut(), scheduled);
    problems.extend(conflicts.iter().take(MOST_PROBLEMS).map(|error| conflict(&text, error)));
    read::read(&text, root.get_ref(), Reading { problems, rejected: lost, ..Reading::default() })
}

/// In bytes: how far to look for the end of a list.
const LONGEST_STATEMENT: usize = 16 << 10;

#[derive(Default)]
struct Salvage {
    /// The text with spaces in place of what is broken, so that places in it stay the same.
    pub text: String,
    pub problems: Vec<Problem>,
    /// The keys and sections that were blanked out.
    pub lost: Vec<String>,
}

fn salvage(text: &str) -> Salvage {
    if DeTable::parse(text).is_ok() {
        return Salvage { text: text.into(), ..Salvage::default() };
    }
    let (mut salvage, mut section, mut is_section_lost) = (Salvage::default(), "", false);
    while salvage.text.len() < text.len() && salvage.problems.len() < MOST_PROBLEMS {
        let start = salvage.text.len();
        let statement = next_statement(&text[start..]);
        let error = DeTable::parse(statement).err();
        if let Some(name) = header(statement) {
            (section, is_section_lost) = (name, error.is_some());
        }
        if let Some(error) = &error {
            let broken = Broken::new(section, statement, error);
            let problem = broken.diagnose();
            let span = problem.span.clone().or(error.span()).unwrap_or(0..0);
            salvage.problems.push(problem.at(start + span.start..start + span.end));
            salvage.lost.push(if is_section_lost { section.into() } else { broken.path });
        }
        if error.is_some() || is_section_lost {
            salvage
                .text
                .extend(statement.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        } else {
            salvage.text += statement;
        }
    }
    salvage
}

/// Explains an error between statements that are each fine alone.
fn conflict(text: &str, error: &toml::de::Error) -> Problem {
    let span = error.span().unwrap_or(0..0);
    let what = header(&text[line_around(text, span.start)]).map_or("key", |_| "section");
    let name = text.get(span.clone()).unwrap_or_default();
    let message = match error.message() {
        "duplicate key" => format!("duplicate {what} `{name}`: the file has it further up"),
        other => other.into(),
    };
    Problem::error(message).at(span).help(format!("a {what} may appear only once; merge the two"))
}

/// The first line, or all the lines of a value that it opens.
fn next_statement(text: &str) -> &str {
    let mut lines = text.split_inclusive('\n');
    let first = lines.next().unwrap_or(text);
    let opens = first.contains(['[', '{']) || first.contains("\"\"\"") || first.contains("'''");
    if !opens || !first.contains('=') || DeTable::parse(first).is_ok() {
        return first;
    }
    // It ends before a line that looks like the next statement, though not always the first such.
    let (mut end, mut ends) = (first.len(), Vec::new());
    for line in lines {
        let is_item = line.trim_start().starts_with(['{', '#']);
        if header(line).is_some() || (line.contains('=') && !is_item) {
            ends.push(end);
        }
        if ends.len() == 16 || end > LONGEST_STATEMENT {
            break;
        }
        end += line.len();
    }
    ends.push(end);
    &text[..*ends.iter().find(|&&end| DeTable::parse(&text[..end]).is_ok()).unwrap_or(&ends[0])]
}

/// A statement that does not parse, taken apart as its writer probably meant it.
struct Broken<'a> {
    /// Without comments, but with every other byte in its place.
    code: String,
    message: &'a str,
    name: String,
    path: String,
    value: Span,
}

impl<'a> Broken<'a> {
    fn new(section: &str, statement: &str, error: &'a toml::de::Error) -> Self {
        let pad = |line: &str| {
            let code = without_comment(line.trim_end_matches('\n'));
            code.to_owned() + &" ".repeat(line.len() - code.len())
        };
        let code: String = statement.split_inclusive('\n').map(pad).collect();
        let trimmed = code.trim();
        let parts = trimmed.split_once('=').or(trimmed.split_once([':', ' ', '\t']));
        let (name, value) = parts.unwrap_or((trimmed, ""));
        let (name, end) = (name.trim().to_owned(), code.trim_end().len());
        let value = end - value.trim_start().len()..end;
        let path = lookup::join(section, name.trim_matches('"'));
        Self { code, message: error.message(), name, path, value }
    }

    /// Any span in the result counts from the statement's start.
    fn diagnose(&self) -> Problem {
        let (code, value) = (self.code.trim(), &self.code[self.value.clone()]);
        let whole = |message| Problem::error(message).at(0..self.value.end);
        if let Some((at, character)) = self.code.char_indices().find(|&(_, c)| is_invisible(c)) {
            Problem::error(format!("an invisible character, U+{:04X}", u32::from(character)))
                .at(at..at + character.len_utf8())
                .help("it usually comes from pasting; delete it, or type a plain space instead")
        } else if code.starts_with("```") {
            whole("this line is Markdown, pasted along with the config").help("delete it")
        } else if code.starts_with([';', '/']) {
            whole("this is not a TOML comment").help("start a comment with #")
        } else if let Some(name) = header(code) {
            let cure = format!("write a section's name alone on its line, as [{name}]");
            Problem::error(self.message).help(cure)
        } else if let Ok(problem) = key_name::with_kind(&self.path, |kind| self.advise(kind, value))
        {
            problem
        } else if code.contains('=') && !value.is_empty() && self.cause(value).is_some() {
            self.with_cure(value, &spelling::literal(&Kind::Flag, value))
        } else if code.contains('=') {
            Problem::error(self.message)
        } else {
            whole("this is neither a key nor a section")
                .help("write key = value, or start a comment with #")
        }
    }

    fn advise(&self, kind: &Kind, value: &str) -> Problem {
        let expected = format!("expected {}", spelling::describe(kind));
        if value.is_empty() {
            return Problem::error("the value is missing").about(&self.path).help(expected);
        } else if value.contains('{') {
            return Problem::error(self.cause(value).unwrap_or(self.message)).about(&self.path);
        }
        let mut literal = spelling::literal(kind, value.trim_end_matches([',', ';']));
        match read::read_value(&self.path, kind, &literal) {
            Ok(meant) => {
                if matches!(kind, Kind::Flag | Kind::Number { .. } | Kind::Choice(_)) {
                    literal = spelling::spell(kind, &meant);
                }
                self.with_cure(value, &literal)
            }
            Err(problem) => problem.at(self.value.clone()),
        }
    }

    fn with_cure(&self, value: &str, literal: &str) -> Problem {
        let name = self.name.replace(CURLY_QUOTES, "\"");
        Problem::error(self.cause(value).unwrap_or(self.message))
            .about(&self.path)
            .at(self.value.clone())
            .help(format!("write {name} = {literal}"))
    }

    fn cause(&self, value: &str) -> Option<&'static str> {
        let first = value.trim_start_matches(['[', ' ']);
        Some(if self.code.contains(CURLY_QUOTES) {
            "curly quotes; TOML needs straight ones (\")"
        } else if !self.code.contains('=') {
            "a key and its value need `=` between them"
        } else if value.ends_with([',', ';']) && !value.starts_with(['[', '{']) {
            "nothing may follow the value"
        } else if value.contains('\\') {
            "a backslash between quotes must be doubled"
        } else if value.matches('"').count() % 2 == 1 {
            "a quote is missing"
        } else if matches!(value.to_lowercase().as_str(), "true" | "false") {
            "true and false are written in small letters"
        } else if first.contains(char::is_alphabetic) && !first.starts_with(['"', '\'', '{']) {
            "words and durations need quotes"
        } else {
            return None;
        })
    }
}

/// The name in a line such as `[gpio.buttons]`, even if its brackets are wrong.
fn header(line: &str) -> Option<&str> {
    let name = line.trim_start().strip_prefix('[')?.trim_start_matches(['[', ' ', '\t']);
    name.split([']', ' ', '\t', '\n', '#']).next()
}

fn without_comment(line: &str) -> &str {
    let mut is_quoted = false;
    let comment = line.find(|character| {
        is_quoted ^= character == '"';
        character == '#' && !is_quoted
    });
    &line[..comment.unwrap_or(line.len())]
}
