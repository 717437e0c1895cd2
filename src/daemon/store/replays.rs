//! The folder `replays/`, which holds plain scripts.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::disk;
use crate::arcade::Replays;

pub const FOLDER: &str = "replays";
/// In bytes: one replay, and all of those that are read into memory.
const LARGEST: usize = 1 << 20;
const LARGEST_IN_ALL: usize = 16 << 20;

/// A replay's place within the data folder.
pub fn file(name: &str) -> String {
    format!("{FOLDER}/{name}")
}

/// Names are read from the score file, so they are checked not to lead out of the folder.
fn is_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.len() <= 200
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

pub fn can_store(name: &str, script: &str) -> bool {
    is_name(name) && script.len() <= LARGEST
}

fn names(data: &Path) -> impl Iterator<Item = String> {
    let name = |entry: io::Result<fs::DirEntry>| entry.ok()?.file_name().into_string().ok();
    let entries = fs::read_dir(data.join(FOLDER)).into_iter().flatten();
    entries.filter_map(name).filter(|name| is_name(name))
}

pub fn read(data: &Path) -> Replays {
    let mut bytes_left = LARGEST_IN_ALL;
    let replay = |name: String| {
        let script = disk::read(&data.join(file(&name)), LARGEST.min(bytes_left)).ok()?;
        bytes_left -= script.len();
        Some((name, String::from_utf8(script).ok()?.into()))
    };
    names(data).filter_map(replay).collect()
}

/// The files that differ from `known` or are not in it. Changed and deleted ones are removed from
/// `known`.
pub fn foreign(data: &Path, known: &mut Replays) -> Vec<PathBuf> {
    known.retain(|name, script| {
        disk::read(&data.join(file(name)), LARGEST).is_ok_and(|bytes| bytes == script.as_bytes())
    });
    names(data).filter(|name| !known.contains_key(name)).map(|it| data.join(file(&it))).collect()
}

/// Removes what power cuts have left half written.
pub fn remove_temporary_files(data: &Path) {
    disk::remove_temporary_files(&data.join(FOLDER));
}
