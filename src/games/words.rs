//! Every built-in phrase: the cabinet's own, and each game's.

use std::sync::LazyLock;

use super::GAMES;
use crate::engine::words::{LANGUAGES, Words};

const OWN: [&str; LANGUAGES.len()] =
    [include_str!("../../assets/words/en.toml"), include_str!("../../assets/words/de.toml")];

/// A built-in language as one file, which is also the pattern for an owner's own.
pub fn source(language: &str) -> String {
    let index = LANGUAGES.iter().position(|&known| known == language).unwrap_or(0);
    let games = GAMES.iter().map(|game| game.words[index]);
    [OWN[index]].into_iter().chain(games).collect::<Vec<_>>().join("\n")
}

pub fn english() -> &'static Words {
    static ENGLISH: LazyLock<Words> =
        LazyLock::new(|| Words::parse(&source("en")).expect("the English words are valid"));
    &ENGLISH
}

pub fn in_language(language: &str) -> Words {
    match language {
        "en" => english().clone(),
        _ => english().replaced(&source(language)).expect("the built-in words are valid"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_translation_has_every_phrase_with_its_value() {
        let shape = |language| -> Vec<_> {
            let words = Words::parse(&source(language)).unwrap();
            words.phrases().map(|(key, phrase)| (key.to_owned(), phrase.contains('{'))).collect()
        };
        LANGUAGES.into_iter().for_each(|language| assert_eq!(shape(language), shape("en")));
    }

    #[test]
    fn a_game_has_words_under_its_own_name_only() {
        for game in GAMES {
            let words = Words::parse(game.words[0]).unwrap();
            assert!(words.phrases().all(|(key, _)| key.split('.').next() == Some(game.name)));
        }
    }
}
