//! The one table of the words that players see.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::sync::Arc;

use toml::de::{DeTable, DeValue};
use unicode_normalization::UnicodeNormalization;

pub const LANGUAGES: [&str; 8] = ["en", "de", "fr", "es", "it", "nl", "pl", "pt"];
/// In characters.
const LONGEST_PHRASE: usize = 120;

/// The files of a folder's words, in the order of [`LANGUAGES`].
macro_rules! word_files {
    ($folder:literal) => {
        $crate::engine::words::word_files!($folder: "en" "de" "fr" "es" "it" "nl" "pl" "pt")
    };
    ($folder:literal: $($language:literal)*) => {
        &[$(include_str!(concat!($folder, "/", $language, ".toml"))),*]
    };
}
pub(crate) use word_files;

/// Phrases by dotted key, such as `menu.heading`. A clone is cheap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Words(Arc<BTreeMap<String, String>>);

impl Words {
    pub fn parse(toml: &str) -> Result<Self, String> {
        Ok(Self(Arc::new(phrases(toml)?)))
    }

    pub fn phrases(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, phrase)| (key.as_str(), phrase.as_str()))
    }

    /// These words, with those of `changes` in their place.
    pub fn replaced(&self, changes: &Self) -> Result<Self, String> {
        if changes.0.is_empty() {
            return Ok(self.clone());
        }
        let mut words = BTreeMap::clone(&self.0);
        for (key, phrase) in &*changes.0 {
            let Some(old) = words.get_mut(key) else {
                let nearest = self.0.keys().min_by_key(|known| strsim::levenshtein(known, key));
                return Err(format!(
                    "there are no words called {key:?}; did you mean {:?}?",
                    nearest.unwrap_or(key)
                ));
            };
            old.clone_from(phrase);
        }
        Ok(Self(Arc::new(words)))
    }

    /// The phrases of an owner's file that are under a language's code, as `fr.menu.heading` is,
    /// without the code. `None` gives those that are under no code.
    pub fn under(&self, language: Option<&str>) -> Self {
        let phrases = self.phrases().filter_map(|(key, phrase)| {
            let coded = key.split_once('.').filter(|(code, _)| LANGUAGES.contains(code));
            let (code, key) = coded.map_or((None, key), |(code, key)| (Some(code), key));
            (code == language).then(|| (key.to_owned(), phrase.to_owned()))
        });
        Self(Arc::new(phrases.collect()))
    }

    pub fn get(&self, key: &'static str) -> &str {
        let phrase = self.0.get(key);
        debug_assert!(phrase.is_some(), "the words have no {key}");
        phrase.map_or(key, String::as_str)
    }

    /// The phrase with `value` in place of its `{name}`.
    pub fn with(&self, key: &'static str, value: impl Display) -> impl Display {
        Filled { phrase: self.get(key), value }
    }

    /// The phrase with each of these values in place of its `{name}`.
    pub fn with_named<T: Display, const N: usize>(
        &self,
        key: &'static str,
        values: [(&'static str, T); N],
    ) -> impl Display {
        FilledByName { phrase: self.get(key), values }
    }
}

struct FilledByName<'a, T, const N: usize> {
    phrase: &'a str,
    values: [(&'static str, T); N],
}

impl<T: Display, const N: usize> Display for FilledByName<'_, T, N> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.phrase.split(['{', '}']).enumerate().try_for_each(|(index, part)| {
            match self.values.iter().find(|(name, _)| index % 2 == 1 && *name == part) {
                Some((_, value)) => write!(f, "{value}"),
                None => f.write_str(part),
            }
        })
    }
}

/// A number and its noun for the owner, who reads English: "1 coin", "2 coins".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn phrases(toml: &str) -> Result<BTreeMap<String, String>, String> {
    let line = |offset: usize| 1 + toml.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    let root = DeTable::parse(toml).map_err(|error| {
        let place = line(error.span().map_or(0, |span| span.start));
        let cause = pasting_fault(toml.lines().nth(place - 1).unwrap_or_default());
        let cause = cause.unwrap_or(error.message());
        format!("line {place}: {cause}; write each phrase as name = \"words\"")
    })?;
    let (mut phrases, mut tables) = (BTreeMap::new(), vec![(String::new(), root.get_ref())]);
    while let Some((prefix, table)) = tables.pop() {
        for (name, value) in table {
            let key = format!("{prefix}{}", name.get_ref());
            let is_phrase = |text: &str| {
                normalised(text).chars().count() <= LONGEST_PHRASE
                    && !text.contains(char::is_control)
            };
            match value.get_ref() {
                DeValue::Table(inner) => tables.push((key + ".", inner)),
                DeValue::String(text) if is_phrase(text) => {
                    drop(phrases.insert(key, normalised(text)))
                }
                _ => {
                    let place = line(value.span().start);
                    return Err(format!(
                        "line {place}: {key:?} must be one line of at most {LONGEST_PHRASE} characters, in quotes"
                    ));
                }
            }
        }
    }
    Ok(phrases)
}

/// What a web page or a word processor has done to a line that does not parse.
fn pasting_fault(line: &str) -> Option<&'static str> {
    let before_phrase = line.split(['"', '\'']).next().unwrap_or_default();
    if line.trim_start().starts_with("```") {
        Some("it is Markdown, pasted along with the words")
    } else if before_phrase.contains(['“', '”', '„', '‘', '’', '«']) {
        Some("it has curly quotes, and TOML needs straight ones")
    } else {
        before_phrase.contains(is_invisible).then_some("it has an invisible character")
    }
}

pub fn is_invisible(character: char) -> bool {
    let is_blank = character.is_whitespace() || character.is_control();
    (is_blank && !matches!(character, ' ' | '\t'))
        || matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

/// With each accent composed with its letter. Latin text without loose accents needs no tables.
pub fn normalised(text: &str) -> String {
    if text.chars().all(|it| it < '\u{300}') { text.into() } else { text.nfc().collect() }
}

struct Filled<'a, T> {
    phrase: &'a str,
    value: T,
}

impl<T: Display> Display for Filled<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let around = self
            .phrase
            .split_once('{')
            .and_then(|(before, rest)| rest.split_once('}').map(|(_name, after)| (before, after)));
        let is_right_to_left = |character| matches!(character, '\u{590}'..='\u{8ff}');
        match around {
            // Isolated, Latin initials cannot turn the phrase round, nor the phrase move a sign.
            Some((before, after)) if self.phrase.contains(is_right_to_left) => {
                write!(f, "{before}\u{2068}{}\u{2069}{after}", self.value)
            }
            Some((before, after)) => write!(f, "{before}{}{after}", self.value),
            None => f.write_str(self.phrase),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replaced(toml: &str) -> Result<Words, String> {
        let built_in = Words::parse("[moles]\nhits = 'Hits'\nlevel_up = 'Level {number}!'")?;
        built_in.replaced(&Words::parse(toml)?)
    }

    #[test]
    fn an_owners_file_replaces_only_what_it_names() {
        let words = replaced("[moles]\nlevel_up = 'Уровень {n} · Επίπεδο'").unwrap();
        assert_eq!(words.with("moles.level_up", 3).to_string(), "Уровень 3 · Επίπεδο");
        assert_eq!(words.get("moles.hits"), "Hits");
    }

    #[test]
    fn what_pasting_does_to_a_line_is_named() {
        for (toml, cause) in [
            ("```toml\nmoles.hits = 'Hits'", "line 1: it is Markdown"),
            ("[moles]\nhits = “Hits”", "line 2: it has curly quotes"),
            ("[moles]\nhits =\u{a0}'Hits'", "line 2: it has an invisible character"),
        ] {
            assert!(replaced(toml).unwrap_err().starts_with(cause), "{toml}");
        }
    }

    #[test]
    fn accents_are_composed_before_a_phrase_is_measured() {
        let words = replaced(&format!("moles.hits = '{}'", "e\u{301}".repeat(LONGEST_PHRASE)));
        assert_eq!(words.unwrap().get("moles.hits"), "é".repeat(LONGEST_PHRASE));
    }

    #[test]
    fn a_wrong_file_is_explained() {
        for (toml, expected) in [
            ("[moles]\nhitz = 'x'", "did you mean \"moles.hits\"?"),
            ("[moles]\nhits = 3", "line 2"),
            ("\n\nhits = Treffer", "line 3"),
        ] {
            assert!(replaced(toml).unwrap_err().contains(expected), "{toml}");
        }
    }
}
