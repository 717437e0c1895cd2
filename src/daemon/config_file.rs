//! Changing the owner's config file, one command at a time.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{FileExt, MetadataExt, fchown};
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use rustix::fs::{FlockOperation, flock};

use super::store::disk;

/// An exclusive lock on the file, so that two changes at once do not lose one.
pub struct Lock {
    _file: File,
    /// A file that was made only to be locked.
    placeholder: Option<PathBuf>,
}

impl Lock {
    /// `None` for a file that cannot be made or locked. Saving it will say why.
    pub fn take(path: &Path) -> Option<Self> {
        loop {
            let is_missing = !path.try_exists().ok()?;
            let opened = match path.metadata() {
                Ok(metadata) if !metadata.is_file() => return None,
                Ok(_) => File::open(path),
                Err(_) => OpenOptions::new().append(true).create(true).open(path),
            };
            let file = match opened {
                Err(error) if error.kind() == ErrorKind::NotFound && !is_missing => continue,
                opened => opened.ok()?,
            };
            flock(&file, FlockOperation::LockExclusive).ok()?;
            // Whoever held the lock before us may have replaced or removed the file.
            let ours = file.metadata().ok()?;
            if disk::identity(path) == Some((ours.dev(), ours.ino())) {
                let placeholder = fs::canonicalize(path).ok().filter(|_| is_missing);
                return Some(Self { _file: file, placeholder });
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let is_empty = |path: &&PathBuf| path.metadata().is_ok_and(|metadata| metadata.len() == 0);
        drop(self.placeholder.as_ref().filter(is_empty).map(fs::remove_file));
    }
}

pub fn save(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    write(path, bytes).map_err(|error| cannot_write(path, &error))
}

/// Replaces the file in one step where that keeps its owner and links, else writes it in place.
fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = OpenOptions::new().write(true).create(true).truncate(false).open(path)?;
    let old = file.metadata()?;
    if !old.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    if old.nlink() == 1 {
        let set_metadata = |new: &File| {
            fchown(new, Some(old.uid()), Some(old.gid()))?;
            new.set_permissions(old.permissions())
        };
        let cannot_replace =
            [ErrorKind::PermissionDenied, ErrorKind::ResourceBusy, ErrorKind::ReadOnlyFilesystem];
        match disk::replace(&fs::canonicalize(path)?, bytes, set_metadata) {
            Err(error) if cannot_replace.contains(&error.kind()) => {}
            outcome => return outcome,
        }
    }
    // The new end goes first: if the disk is full, nothing of the old text is lost yet.
    let (overlap, growth) = bytes.split_at(bytes.len().min(old.len() as usize));
    file.write_all_at(growth, old.len()).inspect_err(|_| drop(file.set_len(old.len())))?;
    file.write_all(overlap)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()
}

fn cannot_write(path: &Path, error: &io::Error) -> anyhow::Error {
    let cure = match error.kind() {
        ErrorKind::PermissionDenied => "run this again with sudo",
        ErrorKind::NotFound => "make its folder, or name another file with --config",
        _ => "`cabinet doctor` checks the disk",
    };
    anyhow!("cannot write {}: {error}; {cure}", path.display())
}
