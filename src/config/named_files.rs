//! The files that a config names, which a backup carries with it.

use std::path::PathBuf;

use super::{Config, schedule};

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
        let scheduled = self
            .and_scheduled()
            .skip(1)
            .zip(self.json()[schedule::NAME].as_array().into_iter().flatten());
        let scheduled = scheduled.enumerate().flat_map(|(index, (alone, entry))| {
            let set = alone.paths().filter(|(key, ..)| entry["set"].get(key).is_some());
            set.map(move |(key, path, is_folder)| {
                (schedule::key_in_entry(index, &key), path, is_folder)
            })
        });
        let mut files = Vec::<NamedFile>::new();
        for (key, path, is_folder) in self.paths().chain(scheduled) {
            match files.iter_mut().find(|file| file.path == *path && file.is_folder == is_folder) {
                Some(file) => file.keys.push(key),
                None => files.push(NamedFile { keys: vec![key], path: path.clone(), is_folder }),
            }
        }
        files
    }

    /// Each key that has a path, and whether that is a folder's.
    fn paths(&self) -> impl Iterator<Item = (String, &PathBuf, bool)> {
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
        single.chain(tracks.map(|(name, path)| (format!("sound.tracks.{name}"), path, false)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_files_of_a_schedule_are_named_too_and_can_be_renamed() {
        let file = r#"
            cabinet.logo = "logo.png"
            [[schedule]]
            when = "Sa"
            set = { "sound.volume" = 5, "cabinet.logo" = "logo.png" }
            [[schedule]]
            when = "Dec 1-24"
            set.attract.slides = "/srv/advent" # one a day
        "#;
        let named = Config::parse("", file.as_bytes()).unwrap().named_files();
        let keys: Vec<_> = named.iter().map(|it| it.keys.join(" ")).collect();
        assert_eq!(keys, ["cabinet.logo schedule.1.cabinet.logo", "schedule.2.attract.slides"]);

        let (edited, _) = Config::edit("", file.as_bytes(), &keys[1], Some("advent")).unwrap();
        assert_eq!(edited, file.replace("/srv/", "").as_bytes());
    }
}
