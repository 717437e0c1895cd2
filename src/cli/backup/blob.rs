//! A file's contents, which may be too large to hold in memory.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use flate2::CrcReader;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Checksum {
    pub size: u64,
    pub crc32: u32,
}

/// Copies all of `from`.
fn copy(from: impl Read, mut to: impl Write) -> io::Result<Checksum> {
    let mut from = CrcReader::new(from);
    let size = io::copy(&mut from, &mut to)?;
    Ok(Checksum { size, crc32: from.crc().sum() })
}

#[derive(Clone)]
pub struct Blob {
    pub checksum: Checksum,
    source: Source,
}

#[derive(Clone)]
enum Source {
    Memory(Rc<[u8]>),
    /// It is read again for each use, so that a backup needs no room on the cabinet's own disk.
    File(PathBuf),
    /// From this offset of a temporary file.
    Spool(Rc<File>, u64),
}

/// Without this flag, a file that has become a pipe would block for ever.
fn open(path: &Path) -> io::Result<File> {
    OpenOptions::new().read(true).custom_flags(libc::O_NONBLOCK).open(path)
}

impl Blob {
    pub fn new(bytes: Vec<u8>) -> Self {
        let checksum = Checksum { size: bytes.len() as u64, crc32: crc32fast::hash(&bytes) };
        Self { checksum, source: Source::Memory(bytes.into()) }
    }

    pub fn of_file(path: &Path) -> io::Result<Self> {
        Ok(Self { checksum: copy(open(path)?, io::sink())?, source: Source::File(path.into()) })
    }

    /// Adds all of `from` to the end of `spool`.
    pub fn spooled(spool: &Rc<File>, from: impl Read) -> io::Result<Self> {
        let offset = (&**spool).seek(SeekFrom::End(0))?;
        Ok(Self { checksum: copy(from, &**spool)?, source: Source::Spool(spool.clone(), offset) })
    }

    pub fn is_from(&self, is_the_file: impl Fn(&Path) -> bool) -> bool {
        matches!(&self.source, Source::File(path) if is_the_file(path))
    }

    /// Fails if the contents are no longer those of the checksum.
    pub fn read_with(&self, read: impl FnOnce(&mut dyn Read) -> io::Result<()>) -> io::Result<()> {
        let (from, name): (Box<dyn Read>, &Path) = match &self.source {
            Source::Memory(bytes) => return read(&mut &bytes[..]),
            Source::File(path) => (Box::new(open(path)?), path),
            Source::Spool(spool, offset) => {
                (&**spool).seek(SeekFrom::Start(*offset))?;
                (Box::new(&**spool), "a temporary file".as_ref())
            }
        };
        let mut from = CrcReader::new(from.take(self.checksum.size));
        read(&mut from)?;
        if from.get_ref().limit() > 0 || from.crc().sum() != self.checksum.crc32 {
            return Err(io::Error::other(format!("{} changed meanwhile", name.display())));
        }
        Ok(())
    }

    pub fn write_to(&self, mut to: impl Write) -> io::Result<()> {
        self.read_with(|from| io::copy(from, &mut to).map(drop))
    }

    pub fn bytes(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.write_to(&mut bytes).map(|()| bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_changes_after_its_checksum_is_taken_is_not_copied_in_silence() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "before").unwrap();
        let blob = Blob::of_file(file.path()).unwrap();
        assert_eq!(blob.bytes().unwrap(), b"before");
        for later in ["BEFORE", "bef"] {
            std::fs::write(&file, later).unwrap();
            assert!(blob.bytes().unwrap_err().to_string().ends_with("changed meanwhile"));
        }
    }
}
