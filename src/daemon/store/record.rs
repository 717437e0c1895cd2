//! A stored record: a line that gives its version and checksum, then its text, kept in two copies.
//!
//! ```text
//! # cabinet scores.dat version 1 crc32 9ae0daaf
//! {"tables":[]}
//! ```

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::disk;

#[derive(Clone, Copy, PartialEq)]
pub struct Record {
    pub file: &'static str,
    pub version: u32,
}

/// The result of reading both copies of a record.
pub struct Found<T> {
    file: &'static str,
    pub value: Option<T>,
    /// There is a value, but a copy is missing, damaged or behind, and should be written again.
    pub needs_repair: bool,
    /// The copies that must be moved away before the record is next written, and why.
    pub damaged: Vec<(PathBuf, io::Error)>,
    /// Permission was denied, so the files may still hold good data.
    pub is_forbidden: bool,
    /// The version of a copy that a later release wrote. Neither copy may then be touched.
    pub newer: Option<u32>,
}

impl<T> Found<T> {
    /// What the owner should know of the copies that could not be used.
    pub fn notes(&self, folder: &Path) -> Vec<String> {
        let instead = match self.value {
            Some(_) => "its other copy is used",
            None => "there is no good copy",
        };
        let damaged = self.damaged.iter().map(|(path, why)| {
            format!(
                "{} is damaged or unreadable ({why}), and {instead}; the cabinet sets such a file \
                 aside in damaged/",
                path.display()
            )
        });
        let newer = self.newer.map(|version| {
            format!(
                "{} is from a newer release (format {version}), so it is left untouched and \
                 nothing is saved to it; upgrade again, or move it and its .copy away",
                folder.join(self.file).display()
            )
        });
        let forbidden = self.is_forbidden.then(|| {
            format!(
                "{} may not be read, so it is left untouched; give it and its folder to the user \
                 that the cabinet runs as, and restart the cabinet",
                folder.join(self.file).display()
            )
        });
        damaged.chain(newer).chain(forbidden).collect()
    }
}

pub enum Fault {
    Missing,
    Forbidden(io::Error),
    Damaged(io::Error),
    /// With whatever follows the header.
    Newer(u32, String),
}

impl Record {
    /// In bytes.
    pub const LARGEST: usize = 16 << 20;

    pub fn copies(self, folder: &Path) -> [PathBuf; 2] {
        [folder.join(self.file), folder.join(format!("{}.copy", self.file))]
    }

    /// The file that holds `text`.
    pub fn contents(self, text: &str) -> String {
        let (Self { file, version }, checksum) = (self, crc32fast::hash(text.as_bytes()));
        format!("# cabinet {file} version {version} crc32 {checksum:08x}\n{text}")
    }

    /// The first copy is written first, so it is never the older. Returns the file's checksum.
    pub fn write(self, folder: &Path, text: &str) -> io::Result<u32> {
        let contents = self.contents(text);
        if contents.len() > Self::LARGEST {
            return Err(ErrorKind::FileTooLarge.into());
        }
        self.copies(folder).iter().try_for_each(|path| disk::save(path, contents.as_bytes()))?;
        Ok(crc32fast::hash(contents.as_bytes()))
    }

    /// Changes nothing on disk.
    pub fn read<T>(self, folder: &Path, decode: impl Fn(&str) -> io::Result<T>) -> Found<T> {
        let mut found = Found {
            file: self.file,
            value: None,
            needs_repair: false,
            damaged: Vec::new(),
            is_forbidden: false,
            newer: None,
        };
        let (mut texts, mut forbidden, mut newer) = (Vec::new(), Vec::new(), None);
        for path in self.copies(folder) {
            match self.open(&path) {
                Ok(text) if texts.contains(&text) => texts.push(text),
                Ok(text) => match decode(&text) {
                    Ok(value) => {
                        found.value.get_or_insert(value);
                        texts.push(text);
                    }
                    Err(error) => found.damaged.push((path, error)),
                },
                Err(Fault::Missing) => {}
                Err(Fault::Damaged(error)) => found.damaged.push((path, error)),
                Err(Fault::Forbidden(error)) => forbidden.push((path, error)),
                Err(Fault::Newer(version, text)) => newer = Some((path, version, text)),
            }
        }
        match found.value {
            Some(_) => found.damaged.extend(forbidden),
            None => found.is_forbidden = !forbidden.is_empty(),
        }
        match newer {
            // The checksum does not cover the version. A copy with a newer version but the other
            // copy's text has a damaged header.
            Some((path, _, text)) if texts.contains(&text) => {
                found.damaged.push((path, io::Error::other("its version is wrong")));
            }
            newer => found.newer = newer.map(|(_, version, _)| version),
        }
        found.needs_repair = texts.first() != texts.get(1);
        found
    }

    pub fn open(self, path: &Path) -> Result<String, Fault> {
        let bytes = disk::read(path, Self::LARGEST).map_err(|error| match error.kind() {
            _ if disk::is_missing(&error) => Fault::Missing,
            ErrorKind::PermissionDenied => Fault::Forbidden(error),
            _ => Fault::Damaged(error),
        })?;
        self.parse(&bytes)
    }

    pub fn parse(self, bytes: &[u8]) -> Result<String, Fault> {
        let damaged = |why: &str| Fault::Damaged(io::Error::other(why));
        let contents = String::from_utf8_lossy(bytes);
        let (header, text) = contents.split_once('\n').unwrap_or((&contents, ""));
        let mut words = header.strip_prefix("# cabinet ").unwrap_or_default().split(' ');
        // A later format may change everything after its version.
        let version = match [words.next(), words.next(), words.next()] {
            [Some(file), Some("version"), Some(version)] if file == self.file => {
                version.parse().ok()
            }
            _ => None,
        };
        let checksum = words.nth(1).and_then(|digits| u32::from_str_radix(digits, 16).ok());
        match version {
            None => Err(damaged("its first line is not a header")),
            Some(version) if version > self.version => Err(Fault::Newer(version, text.into())),
            Some(_) if checksum == Some(crc32fast::hash(text.as_bytes())) => Ok(text.into()),
            Some(_) => Err(damaged("its checksum is wrong")),
        }
    }
}
