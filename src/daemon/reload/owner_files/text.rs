//! The owner's words.

use super::{load, not_used};
use crate::config::{self, Config, OwnerText};

pub fn read_into(config: &mut Config) {
    let OwnerText { words } = &mut config.owner_files.text;
    let Some(path) = &config.cabinet.words else { return };
    match load(path, config::LARGEST_FILE, |bytes| words.replaced(&config::text_of(bytes)?)) {
        Ok(replaced) => *words = replaced,
        Err(cause) => config.owner_files.faults.push(not_used("cabinet.words", path, &cause)),
    }
}
