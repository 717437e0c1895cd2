//! Which files of a folder are slides, and in what order.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

const MOST_SLIDES: usize = 200;
/// No more of a folder than this is looked at.
const MOST_ENTRIES: usize = 10_000;
/// What file managers, editors, cameras and unfinished downloads leave beside pictures.
const LITTER_NAMES: [&str; 4] = ["thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r"];
const LITTER_BEGINNINGS: [&str; 2] = [".", "~$"];
const LITTER_ENDINGS: [&str; 12] = [
    "~",
    ".aae",
    ".bak",
    ".crdownload",
    ".download",
    ".filepart",
    ".part",
    ".partial",
    ".tmp",
    ".xmp",
    "zone.identifier",
    ":encryptable",
];

/// The slides in order, and what is wrong with the folder, if anything.
pub fn list(folder: &Path) -> (Vec<PathBuf>, Option<String>) {
    let entries = match fs::read_dir(folder) {
        Ok(entries) => entries.take(MOST_ENTRIES).flatten(),
        Err(error) => {
            let cause = match error.kind() {
                ErrorKind::NotADirectory => "it is not a folder; name the folder of slides".into(),
                _ => format!("{error}; check its name, and that everyone may read it"),
            };
            return (Vec::new(), Some(format!("is not used: {cause}")));
        }
    };
    let mut slides: Vec<_> = entries
        .map(|entry| (entry.file_name().to_string_lossy().to_lowercase(), entry.path()))
        .filter(|(name, path)| !is_litter(name) && !path.is_dir())
        .collect();
    // Without the extension first, so that `fair.jpg` comes before `fair (2).jpg`.
    slides.sort_unstable_by(|(name, path), (other_name, other_path)| {
        alphanumeric_sort::compare_str(stem(name), stem(other_name)).then(path.cmp(other_path))
    });
    let fault = match slides.len() {
        0 => Some(
            "has no slides; copy PNG, JPEG or SVG files into it, not into a folder in it".into(),
        ),
        1..=MOST_SLIDES => None,
        _ => {
            Some(format!("has over {MOST_SLIDES} files, and the rest are not used; take some out"))
        }
    };
    (slides.into_iter().take(MOST_SLIDES).map(|(_, path)| path).collect(), fault)
}

fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

fn is_litter(name: &str) -> bool {
    LITTER_NAMES.contains(&name)
        || LITTER_BEGINNINGS.iter().any(|beginning| name.starts_with(beginning))
        || LITTER_ENDINGS.iter().any(|ending| name.ends_with(ending))
}
