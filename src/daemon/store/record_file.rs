//! What is known of one record on the disk, so that nothing is overwritten which was not read.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::disk;
use super::record::{Found, Record};

/// The kind of error for a write that would overwrite data which we have not read.
pub const REFUSED: ErrorKind = ErrorKind::ResourceBusy;

#[derive(Clone, Copy, PartialEq)]
enum Access {
    /// What is on the disk has been read, or is known to be nothing.
    Ours,
    /// Permission was denied at the start, or its folder has been mounted or moved into place
    /// since.
    Unread,
    /// A later release wrote it.
    Newer,
}

/// Identifies a file by its contents, because `cp` can leave its times and inode the same.
#[derive(Clone, Copy, PartialEq)]
enum Fingerprint {
    Missing,
    Unreadable,
    Checksum(u32),
}

impl Fingerprint {
    fn of(path: &Path) -> Self {
        match disk::read(path, Record::LARGEST) {
            Ok(bytes) => Self::Checksum(crc32fast::hash(&bytes)),
            Err(error) if disk::is_missing(&error) => Self::Missing,
            Err(_) => Self::Unreadable,
        }
    }
}

pub struct RecordFile {
    pub record: Record,
    copies: [PathBuf; 2],
    access: Access,
    /// Each copy as we last read or wrote it.
    known: [Fingerprint; 2],
    /// The copies that must go to `damaged/` first.
    damaged: Vec<PathBuf>,
    /// The checksum of the text that is on the disk.
    holds: Option<u32>,
}

impl RecordFile {
    pub fn new<T>(record: Record, folder: &Path, found: &Found<T>) -> Self {
        let (copies, access) = (
            record.copies(folder),
            match found {
                Found { newer: Some(_), .. } => Access::Newer,
                Found { is_forbidden: true, .. } => Access::Unread,
                _ => Access::Ours,
            },
        );
        let damaged = found.damaged.iter().filter(|_| access != Access::Newer);
        let damaged = damaged.map(|(path, _)| path.clone()).collect();
        let known = copies.each_ref().map(|path| Fingerprint::of(path));
        Self { record, copies, access, known, damaged, holds: None }
    }

    pub fn is_ours(&self) -> bool {
        self.access == Access::Ours
    }

    pub fn is_newer(&self) -> bool {
        self.access == Access::Newer
    }

    pub fn is_damaged(&self) -> bool {
        !self.damaged.is_empty()
    }

    pub fn holds(&self, text: &str) -> bool {
        self.holds == Some(crc32fast::hash(text.as_bytes()))
    }

    pub fn mark_saved(&mut self, text: &str) {
        self.holds = Some(crc32fast::hash(text.as_bytes()));
    }

    fn fingerprints(&self) -> [Fingerprint; 2] {
        self.copies.each_ref().map(|path| Fingerprint::of(path))
    }

    /// The copies that another program has written. `None` if nothing has changed, and empty if
    /// copies have only been deleted.
    pub fn foreign_copies(&self) -> Option<Vec<PathBuf>> {
        let now = Some(self.fingerprints()).filter(|now| self.is_ours() && *now != self.known)?;
        let is_foreign =
            |&index: &usize| ![Fingerprint::Missing, self.known[index]].contains(&now[index]);
        Some((0..2).filter(is_foreign).map(|index| self.copies[index].clone()).collect())
    }

    /// Whether a start would now read other data than what we last read or wrote.
    pub fn is_replaced(&self) -> bool {
        let [first, second] = self.fingerprints();
        let is_first_valid = || self.record.open(&self.copies[0]).is_ok();
        let differs = first != self.known[0] && (second != self.known[1] || is_first_valid());
        self.is_ours() && differs && [first, second] != [Fingerprint::Missing; 2]
    }

    pub fn exists(&self) -> bool {
        self.fingerprints() != [Fingerprint::Missing; 2]
    }

    /// Whether both copies have gone since we last read or wrote them.
    pub fn is_deleted(&self) -> bool {
        self.known != [Fingerprint::Missing; 2] && !self.exists()
    }

    /// Takes the files as they are now for ours. Call it once [`Self::foreign_copies`] are moved
    /// away.
    pub fn accept_disk_state(&mut self) {
        let had_one = self.known != [Fingerprint::Missing; 2];
        self.holds = self.holds.filter(|_| !had_one);
        self.known = self.fingerprints();
        self.damaged.retain(|path| path.exists());
    }

    /// Marks the record as unread, because its folder has been replaced.
    pub fn forget_folder(&mut self) {
        if !self.is_newer() {
            self.accept_disk_state();
            self.damaged.clear();
            self.access = Access::Unread;
        }
    }

    /// Moves damaged copies away, and fails if the record may not be written.
    pub fn prepare_to_write(&mut self) -> io::Result<()> {
        let refuse = |why| Err(io::Error::new(REFUSED, format!("{} {why}", self.record.file)));
        match self.access {
            Access::Newer => return refuse("is from a newer release"),
            Access::Unread if self.copies[0].try_exists()? || self.copies[1].try_exists()? => {
                return refuse("was not read at the start, and is left as it is until a restart");
            }
            Access::Unread => (self.access, self.known) = (Access::Ours, self.fingerprints()),
            Access::Ours => {}
        }
        while let Some(path) = self.damaged.last() {
            let moved = disk::move_to_damaged(path);
            self.known = self.fingerprints();
            moved?;
            self.damaged.pop();
        }
        Ok(())
    }

    pub fn write(&mut self, folder: &Path, text: &str) -> io::Result<()> {
        self.prepare_to_write()?;
        self.holds = None;
        // A write that fails may have changed either copy.
        let checksum =
            self.record.write(folder, text).inspect_err(|_| self.known = self.fingerprints())?;
        self.known = [Fingerprint::Checksum(checksum); 2];
        self.mark_saved(text);
        Ok(())
    }
}
