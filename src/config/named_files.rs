//! The files that a config names, which a backup carries with it.

use std::path::PathBuf;

use super::Config;

pub struct NamedFile {
    /// Each dotted key that gives this path. There is at least one.
    pub keys: Vec<String>,
    /// Joined to the folder of the name under which the config was parsed.
    pub path: PathBuf,
    pub is_folder: bool,
}

impl Config {
    /// Backups store each file under its first key, so the order of the keys must not change.
    pub fn named_files(&self) -> Vec<NamedFile> {
        let single = [
            ("cabinet.words", &self.cabinet.words, false),
            ("cabinet.logo", &self.cabinet.logo, false),
            ("cabinet.font", &self.cabinet.font, false),
            ("attract.slides", &self.attract.slides, true),
        ];
        let single = single
            .into_iter()
            .filter_map(|(key, path, is_folder)| Some((key.to_owned(), path.as_ref()?, is_folder)));
        let tracks = self.sound.tracks.iter();
        let tracks = tracks.map(|(name, path)| (format!("sound.tracks.{name}"), path, false));

        let mut files = Vec::<NamedFile>::new();
        for (key, path, is_folder) in single.chain(tracks) {
            match files.iter_mut().find(|file| file.path == *path && file.is_folder == is_folder) {
                Some(file) => file.keys.push(key),
                None => files.push(NamedFile { keys: vec![key], path: path.clone(), is_folder }),
            }
        }
        files
    }
}
