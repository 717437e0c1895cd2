//! The owner's words and font.

use super::{load, not_used};
use crate::config::{self, Config, OwnerFiles, OwnerText};
use crate::engine::typeset::OwnerFont;

/// In bytes. The whole file is held in memory.
const LARGEST_FONT: usize = 64 << 20;

pub fn read_into(config: &mut Config) {
    let (cabinet, OwnerFiles { text, faults, .. }) = (&config.cabinet, &mut config.owner_files);
    if let Some(path) = &cabinet.font {
        match load(path, LARGEST_FONT, OwnerFont::parse) {
            Ok(font) => text.font = Some(font),
            Err(cause) => faults.push(not_used("cabinet.font", path, &cause)),
        }
    }
    if let Some(path) = &cabinet.words {
        match load(path, config::LARGEST_FILE, |bytes| text.reworded(&config::text_of(bytes)?)) {
            Ok(reworded) => *text = reworded,
            Err(cause) => faults.push(not_used("cabinet.words", path, &cause)),
        }
        faults.extend(undrawable_phrases(text));
    }
    faults.extend(text.drawing_fault("cabinet.name", &cabinet.name));
}

fn undrawable_phrases(text: &OwnerText) -> impl Iterator<Item = String> {
    text.languages().iter().flat_map(move |language| {
        let is_home = language.code == text.home().code;
        let table = if is_home { String::new() } else { format!("{}.", language.code) };
        language.words.phrases().filter_map(move |(key, phrase)| {
            text.drawing_fault(&format!("cabinet.words: {table}{key}"), phrase)
        })
    })
}
