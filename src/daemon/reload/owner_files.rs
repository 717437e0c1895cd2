//! The owner's words and font, which are files of their own that the config names.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use crate::config::{self, Config, OwnerText};
use crate::engine::typeset::OwnerFont;

/// In bytes. The whole file is held in memory.
const LARGEST_FONT: usize = 64 << 20;

/// Reads them into the config, and into each that its schedule can put in force. One that cannot
/// be used is noted in the first, and the built-in one stays.
pub fn with_owner_files(mut config: Config) -> Config {
    let mut reader = Reader::default();
    reader.read_into(&mut config);
    config.scheduled_mut().for_each(|scheduled| reader.read_into(scheduled));
    config.owner_files.faults = reader.faults;
    config
}

/// A schedule's configs mostly name the same files, so each is read once.
#[derive(Default)]
struct Reader {
    fonts: BTreeMap<PathBuf, Result<OwnerFont, String>>,
    words: BTreeMap<PathBuf, Result<String, String>>,
    faults: Vec<String>,
}

impl Reader {
    fn read_into(&mut self, config: &mut Config) {
        let (cabinet, text) = (&config.cabinet, &mut config.owner_files.text);
        let mut faults = Vec::new();
        if let Some(path) = &cabinet.font {
            let read = || load(path, LARGEST_FONT, OwnerFont::parse);
            match self.fonts.entry(path.clone()).or_insert_with(read) {
                Ok(font) => text.font = Some(font.clone()),
                Err(cause) => faults.push(not_used("cabinet.font", path, cause)),
            }
        }
        if let Some(path) = &cabinet.words {
            let read = || load(path, config::LARGEST_FILE, config::text_of);
            let toml = self.words.entry(path.clone()).or_insert_with(read);
            match toml.clone().and_then(|toml| text.reworded(&toml)) {
                Ok(reworded) => *text = reworded,
                Err(cause) => faults.push(not_used("cabinet.words", path, &cause)),
            }
            faults.extend(undrawable_phrases(text));
        }
        faults.extend(text.drawing_fault("cabinet.name", &cabinet.name));
        let event = config.scores.event.as_ref();
        faults.extend(event.and_then(|event| text.drawing_fault("scores.event", event)));
        faults.retain(|fault| !self.faults.contains(fault));
        self.faults.extend(faults);
    }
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

fn not_used(key: &str, path: &Path, cause: &str) -> String {
    format!("{key}: {} is not used: {cause}", path.display())
}

/// `largest` is in bytes.
fn load<T>(
    path: &Path,
    largest: usize,
    decode: impl FnOnce(&[u8]) -> Result<T, String>,
) -> Result<T, String> {
    // Merely opening a device can have effects, and a pipe may never end.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err("it is not an ordinary file; check its name".into());
    }
    let bytes = super::read(path, libc::O_NONBLOCK, largest)
        .map_err(|error| format!("{error}; check its name, and that everyone may read it"))?;
    if bytes.len() > largest {
        return Err(format!("it is larger than {} MiB; use a smaller file", largest >> 20));
    }
    // A panic in a decoder is treated as an error in the file.
    catch_unwind(AssertUnwindSafe(|| decode(&bytes)))
        .unwrap_or_else(|_| Err("it is damaged; save it again".into()))
}
