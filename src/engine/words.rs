//! The one table of the words that players see.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::sync::LazyLock;

use toml::de::{DeTable, DeValue};

/// Phrases by dotted key, such as `snake.title`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Words(BTreeMap<String, String>);

static ENGLISH: LazyLock<Words> = LazyLock::new(|| {
    let table = DeTable::parse(include_str!("../../assets/words/en.toml"));
    let mut words = Words::default();
    words.add("", table.expect("the built-in words are valid TOML").get_ref());
    words
});

impl Words {
    pub fn english() -> &'static Self {
        &ENGLISH
    }

    fn add(&mut self, prefix: &str, table: &DeTable) {
        for (name, value) in table {
            let key = format!("{prefix}{}", name.get_ref());
            match value.get_ref() {
                DeValue::Table(inner) => self.add(&format!("{key}."), inner),
                value => drop(self.0.insert(key, value.as_str().unwrap_or_default().into())),
            }
        }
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
        match around {
            Some((before, after)) => write!(f, "{before}{}{after}", self.value),
            None => f.write_str(self.phrase),
        }
    }
}
