//! The words that players read, in each language on offer, and the owner's font.

use super::sections::General;
use crate::engine::typeset::{OwnerFont, undrawable};
use crate::engine::words::{LANGUAGES, Words};
use crate::games::words;

#[derive(Clone, Debug)]
pub struct OwnerText {
    /// In the order of the menu's switch. Never empty, and none appears twice.
    languages: Vec<Language>,
    /// The index of the one that the cabinet goes back to.
    home: usize,
    pub font: Option<OwnerFont>,
}

#[derive(Clone, Debug)]
pub struct Language {
    pub code: &'static str,
    pub words: Words,
}

impl Default for OwnerText {
    fn default() -> Self {
        let english = Language { code: LANGUAGES[0], words: words::english().clone() };
        Self { languages: vec![english], home: 0, font: None }
    }
}

impl OwnerText {
    /// Before any file of the owner's is read. Only the languages on offer are parsed.
    pub(super) fn built_in(cabinet: &General) -> Self {
        let only = cabinet.languages.is_empty().then_some(&cabinet.language);
        let mut languages: Vec<Language> = Vec::new();
        for name in cabinet.languages.iter().chain(only) {
            let code = LANGUAGES.into_iter().find(|code| code == name).unwrap_or(LANGUAGES[0]);
            if languages.iter().all(|language| language.code != code) {
                languages.push(Language { code, words: words::in_language(code) });
            }
        }
        let home = languages.iter().position(|it| it.code == cabinet.language).unwrap_or(0);
        Self { languages, home, font: None }
    }

    /// With the phrases of an owner's file. Those under no language's code are the home language's.
    pub fn reworded(&self, toml: &str) -> Result<Self, String> {
        let (file, mut text) = (Words::parse(toml)?, self.clone());
        text.languages[self.home].words = self.home().words.replaced(&file.under(None))?;
        for code in LANGUAGES {
            let offered = text.languages.iter_mut().find(|language| language.code == code);
            // A mistake is named even in a language that is not on offer today.
            let words = offered.as_ref().map_or(words::english(), |language| &language.words);
            let words = words.replaced(&file.under(Some(code)));
            let words = words.map_err(|cause| format!("under [{code}], {cause}"))?;
            if let Some(language) = offered {
                language.words = words;
            }
        }
        Ok(text)
    }

    pub fn languages(&self) -> &[Language] {
        &self.languages
    }

    pub fn home(&self) -> &Language {
        &self.languages[self.home]
    }

    /// The language that a visitor chose while it is on offer, and else the home one.
    pub fn chosen(&self, code: Option<&str>) -> &Language {
        self.languages.iter().find(|language| Some(language.code) == code).unwrap_or(self.home())
    }

    /// The one that the switch goes to from `code`.
    pub fn after(&self, code: &str) -> &Language {
        let index = self.languages.iter().position(|language| language.code == code);
        &self.languages[(index.unwrap_or(self.home) + 1) % self.languages.len()]
    }

    /// A line for `OwnerFiles::faults`, if the fonts cannot draw all of the text under `key`.
    pub fn drawing_fault(&self, key: &str, text: &str) -> Option<String> {
        let missing = undrawable(text, self.font.as_ref());
        let first = u32::from(*missing.first()?);
        let (lacks, which) = match self.font {
            Some(_) => ("cabinet.font and the built-in fonts lack", "another"),
            None => ("the built-in fonts lack", "a"),
        };
        let (more, them) = if missing.len() == 1 { ("", "it") } else { (" and more", "them") };
        Some(format!(
            "{key} cannot be drawn: {lacks} \"{}\" (U+{first:04X}{more}); set cabinet.font to \
             {which} font that has {them}",
            String::from_iter(missing)
        ))
    }
}
