//! What is wrong with a config, told as a compiler would tell it.

use std::fmt;
use std::ops::Range;

use codespan_reporting::diagnostic::{Diagnostic, Label, Severity};
use codespan_reporting::{files, term};

/// Bytes of the config's text.
pub type Span = Range<usize>;

// A wrong file can hold a million mistakes on one line, and must not flood a terminal or journal.
pub const MOST_PROBLEMS: usize = 200;
const MOST_SHOWN: usize = 50;
const LONGEST_QUOTE: usize = 160;
const LONGEST_MESSAGE: usize = 400;

#[derive(Clone, Debug)]
pub struct Problem {
    severity: Severity,
    message: String,
    pub span: Option<Span>,
    help: Vec<String>,
}

impl Problem {
    pub fn error(message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, message: message.into(), span: None, help: Vec::new() }
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    pub fn at(self, span: impl Into<Option<Span>>) -> Self {
        Self { span: span.into(), ..self }
    }

    /// Names the key that the message is about.
    pub fn about(self, key: &str) -> Self {
        Self { message: format!("{key}: {}", self.message), ..self }
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help.push(help.into());
        self
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.message == other.message && self.span == other.span
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// Errors and warnings in the file's order. They print in full, each with its own `error:`.
#[derive(Clone, Debug)]
pub struct Problems {
    shown: Vec<(Problem, Option<Quote>)>,
    left_out: usize,
}

impl Problems {
    /// One error that has no place in the file.
    pub fn of(cause: impl Into<String>, cure: impl Into<String>) -> Self {
        Problem::error(cause).help(cure).into()
    }

    pub(super) fn new(file_name: &str, text: &str, problems: &[Problem]) -> Self {
        let mut sorted: Vec<_> = problems.iter().collect();
        sorted.sort_by_key(|problem| {
            (!problem.is_error(), problem.span.as_ref().map(|span| span.start))
        });
        let shown = sorted.into_iter().take(MOST_SHOWN).map(|problem| {
            (problem.clone(), problem.span.clone().map(|span| Quote::new(file_name, text, span)))
        });
        Self { shown: shown.collect(), left_out: problems.len().saturating_sub(MOST_SHOWN) }
    }

    /// The errors alone, for text that nobody has in a file.
    pub fn without_places(mut self) -> Self {
        self.shown.retain(|(problem, _)| problem.is_error());
        self.shown.iter_mut().for_each(|(_, quote)| *quote = None);
        self
    }

    /// The first problem on one line, for a log or a status.
    pub fn summary(&self) -> String {
        let Some((problem, quote)) = self.shown.first() else { return String::new() };
        let place = quote.as_ref().map(|quote| format!("{}:{}: ", quote.file_name, quote.line));
        let mut parts = vec![place.unwrap_or_default() + &plain(&problem.message)];
        parts.extend(problem.help.iter().map(|help| plain(help)));
        match self.shown.len() + self.left_out - 1 {
            0 => parts.join("; "),
            more => format!("{} (and {more} more)", parts.join("; ")),
        }
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self { shown: vec![(problem, None)], left_out: 0 }
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let style = term::Config { chars: term::Chars::ascii(), ..term::Config::default() };
        let (mut blocks, nothing) = (Vec::new(), Quote::default());
        for (problem, quote) in &self.shown {
            let diagnostic = Diagnostic::new(problem.severity)
                .with_message(plain(&problem.message))
                .with_labels_iter(
                    quote.iter().map(|quote| Label::primary((), quote.marked.clone())),
                )
                .with_notes_iter(problem.help.iter().map(|help| format!("help: {}", plain(help))));
            let mut block = Vec::new();
            term::emit(&mut block, &style, quote.as_ref().unwrap_or(&nothing), &diagnostic)
                .map_err(|_| fmt::Error)?;
            blocks.push(String::from_utf8_lossy(&block).trim_end().to_owned());
        }
        if self.left_out > 0 {
            blocks.push(format!("... and {} more", self.left_out));
        }
        f.write_str(&blocks.join("\n\n"))
    }
}

impl std::error::Error for Problems {}

/// The line that a problem is on, cut to a readable length.
#[derive(Clone, Debug, Default)]
struct Quote {
    file_name: String,
    line: usize,
    column: usize,
    text: String,
    marked: Span,
}

impl Quote {
    fn new(file_name: &str, text: &str, span: Span) -> Self {
        let boundary = |at: usize| (0..=at.min(text.len())).rfind(|&at| text.is_char_boundary(at));
        let (start, end) = (boundary(span.start).unwrap_or(0), boundary(span.end).unwrap_or(0));
        let line = line_around(text, start);
        let end = end.clamp(start, line.end);

        let column = text[line.start..start].chars().count();
        let before = text[line.start..start].chars().skip(column.saturating_sub(LONGEST_QUOTE));
        let before: String = before.map(printable).collect();
        let cut = |part: &str| part.chars().take(LONGEST_QUOTE).map(printable).collect::<String>();
        let marked = cut(&text[start..end]);
        Self {
            file_name: plain(file_name),
            line: text[..start].matches('\n').count() + 1,
            column: column + 1,
            marked: before.len()..before.len() + marked.len(),
            text: before + &marked + &cut(&text[end..line.end]),
        }
    }
}

/// To the renderer, a quote is a file of one line.
impl<'a> files::Files<'a> for Quote {
    type FileId = ();
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, (): ()) -> Result<&'a str, files::Error> {
        Ok(&self.file_name)
    }

    fn source(&'a self, (): ()) -> Result<&'a str, files::Error> {
        Ok(&self.text)
    }

    fn line_index(&'a self, (): (), _: usize) -> Result<usize, files::Error> {
        Ok(0)
    }

    fn line_number(&'a self, (): (), _: usize) -> Result<usize, files::Error> {
        Ok(self.line)
    }

    fn column_number(&'a self, (): (), _: usize, _: usize) -> Result<usize, files::Error> {
        Ok(self.column)
    }

    fn line_range(&'a self, (): (), _: usize) -> Result<Span, files::Error> {
        Ok(0..self.text.len())
    }
}

/// The line that holds this byte, without its line end.
pub fn line_around(text: &str, at: usize) -> Span {
    let (before, after) = text.as_bytes().split_at(at.min(text.len()));
    let start = before.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    start..before.len() + after.iter().position(|&byte| byte == b'\n').unwrap_or(after.len())
}

/// Keeps the file's own words from acting on a terminal, or running on without end.
fn plain(message: &str) -> String {
    let length = message.chars().count();
    let characters = message.chars().map(printable);
    if length <= LONGEST_MESSAGE {
        return characters.collect();
    }
    let tail = characters.clone().skip(length - LONGEST_MESSAGE / 2);
    characters.take(LONGEST_MESSAGE / 2).chain("...".chars()).chain(tail).collect()
}

fn printable(character: char) -> char {
    if character.is_control() && character != '\t' {
        char::REPLACEMENT_CHARACTER
    } else {
        character
    }
}
