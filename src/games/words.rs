//! Every built-in phrase: the cabinet's own, and each game's.

use std::sync::LazyLock;

use super::GAMES;
use crate::engine::words::{LANGUAGES, Words, word_files};

const OWN: &[&str; LANGUAGES.len()] = word_files!("../../assets/words");

/// A built-in language as one file, which is also the pattern for an owner's own.
pub fn source(language: &str) -> String {
    let index = LANGUAGES.iter().position(|&known| known == language).unwrap_or(0);
    let games = GAMES.iter().map(|game| *game.words.get(index).unwrap_or(&game.words[0]));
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
        _ => Words::parse(&source(language))
            .and_then(|words| english().replaced(&words))
            .expect("the built-in words are valid"),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::engine::paint::Glyph;

    #[test]
    fn each_translation_has_every_phrase_with_its_values() {
        let values = |phrase: &str| -> BTreeSet<_> {
            phrase.split('{').skip(1).map(|it| it.split_once('}').unwrap().0.to_owned()).collect()
        };
        let shape = |language| -> Vec<_> {
            let words = Words::parse(&source(language)).unwrap();
            words.phrases().map(|(key, phrase)| (key.to_owned(), values(phrase))).collect()
        };
        LANGUAGES.into_iter().for_each(|language| assert_eq!(shape(language), shape("en")));
    }

    #[test]
    fn the_lettering_draws_every_phrase_and_the_whole_alphabet_of_each_language() {
        let alphabets = "äöüß àâæçéèêëîïôœùûüÿ áíñóú ìò ąćęłńśźż ãõ";
        let mut text = format!("{alphabets}{}¡¿«»„“”‘’…–—ºª€", alphabets.to_uppercase());
        for language in LANGUAGES {
            text.extend(in_language(language).phrases().map(|(_, phrase)| phrase));
        }
        text.retain(|it| !Glyph::is_own(it) && !it.is_whitespace() && !"{}".contains(it));
        assert_eq!(text, "");
    }

    #[test]
    fn a_game_has_words_under_its_own_name_only() {
        for game in GAMES {
            let words = Words::parse(game.words[0]).unwrap();
            assert!(words.phrases().all(|(key, _)| key.split('.').next() == Some(game.name)));
        }
    }
}
