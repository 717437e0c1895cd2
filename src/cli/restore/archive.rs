//! Reads an archive that may be anything. No name in it is ever used as a path on this machine.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read};
use std::rc::Rc;

use anyhow::{Context, anyhow, bail, ensure};
use flate2::bufread::GzDecoder;
use tar::EntryType;

use crate::cli::backup::blob::Blob;
use crate::cli::backup::contents::{Backup, Blobs, LARGEST_FILE, is_clutter};
use crate::cli::backup::format::{
    self, LARGEST_IN_ALL, LARGEST_IN_MEMORY, MANIFEST, MOST_FILES, Manifest, NAMED_FILES,
};
use crate::daemon::store::record::Record;

/// In bytes, packed or not, with room for the headers.
pub const LARGEST_ARCHIVE: u64 = LARGEST_IN_ALL + (64 << 20);
/// A Mac that packs it again adds a file for each file and folder.
const MOST_ENTRIES: usize = 3 * MOST_FILES;
/// In bytes: what may come between one file's contents and the next's, and after the last.
const LARGEST_HEADERS: u64 = 64 << 10;
const LARGEST_PADDING: u64 = 4 << 20;
const LONGEST_NAME: usize = 1024;
const LARGEST_MANIFEST: u64 = 4 << 20;

const FOREIGN: &str = "it is not a backup; name a file that `cabinet backup` wrote";
const GZIP: &[u8] = b"\x1f\x8b";
const OTHER_FORMATS: [(&[u8], &str); 5] = [
    (b"PK\x03\x04", "ZIP"),
    (b"\xfd7zXZ", "xz"),
    (b"BZh", "bzip2"),
    (b"\x28\xb5\x2f\xfd", "zstd"),
    (b"7z\xbc\xaf", "7-Zip"),
];
pub const PACK_AGAIN: &str = "tar -czf cabinet.tar.gz -C FOLDER .";

/// Checks all of it.
pub fn read(from: impl Read) -> anyhow::Result<Backup> {
    let allowance = Rc::new(Cell::new(0));
    let inner = decompressed(Box::new(from.take(LARGEST_ARCHIVE)))?;
    let mut archive = tar::Archive::new(Limited { inner, allowance: allowance.clone() });
    let (mut entries, mut found) = (archive.entries().map_err(explain)?, Found::default());
    for count in 1.. {
        allowance.set(LARGEST_HEADERS);
        let Some(entry) = entries.next() else { break };
        ensure!(count <= MOST_ENTRIES, too_large(&format!("over {MOST_ENTRIES} entries")));
        let mut entry = entry.map_err(explain)?;
        let name = checked_name(&entry.path_bytes(), entry.header().entry_type())?;
        let size = entry.size();
        found.check_size(name.as_deref(), size)?;
        allowance.set(size);
        match name {
            Some(name) => found.add(name, size, entry)?,
            None => drop(io::copy(&mut entry, &mut io::sink()).map_err(explain)?),
        }
    }
    // The checksum of the compressed stream is at its very end.
    allowance.set(LARGEST_PADDING);
    io::copy(&mut archive.into_inner(), &mut io::sink()).map_err(explain)?;
    found.into_backup()
}

/// The tar archive within. A browser may have taken the gzip off, or a web server added another.
fn decompressed<'a>(mut from: Box<dyn Read + 'a>) -> anyhow::Result<Box<dyn Read + 'a>> {
    for _ in 0..3 {
        let mut start = Vec::new();
        (&mut from).take(512).read_to_end(&mut start).map_err(explain)?;
        let (is_gzip, is_tar) = (start.starts_with(GZIP), start.get(257..262) == Some(b"ustar"));
        if !is_gzip && !is_tar {
            bail!(what_it_is(&start));
        }
        let whole = BufReader::new(io::Cursor::new(start).chain(from));
        if is_tar {
            return Ok(Box::new(whole));
        }
        from = Box::new(GzDecoder::new(whole));
    }
    bail!(FOREIGN)
}

fn what_it_is(start: &[u8]) -> String {
    if let Some((_, format)) = OTHER_FORMATS.iter().find(|(mark, _)| start.starts_with(mark)) {
        return format!(
            "it is a {format} file, and a backup is a .tar.gz; if there is one inside, take it \
             out, and if its files are, unpack them and run: {PACK_AGAIN}"
        );
    }
    match start {
        [] => "it is empty; make or copy the backup again".into(),
        [0x1f] => explain(ErrorKind::UnexpectedEof.into()).to_string(),
        [0xff, 0xfe, 0x1f, 0, ..] | [0xef, 0xbb, 0xbf, 0x1f, ..] | [0x1f, b'?' | 0xc2.., ..] => {
            "it has been saved as text, as PowerShell's > does, and cannot be mended; make the \
             backup on the cabinet, and copy it with scp"
                .into()
        }
        _ => FOREIGN.into(),
    }
}

/// Bounds what the tar crate reads, since it holds a long name or an extended header in memory.
struct Limited<R> {
    inner: R,
    allowance: Rc<Cell<u64>>,
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(buffer)?;
        let left = self.allowance.get().checked_sub(length as u64);
        self.allowance.set(left.ok_or(ErrorKind::FileTooLarge)?);
        Ok(length)
    }
}

fn explain(error: io::Error) -> anyhow::Error {
    match error.kind() {
        ErrorKind::UnexpectedEof => anyhow!("it is cut short; copy it again"),
        ErrorKind::FileTooLarge => anyhow!(too_large("a huge header or padding")),
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => anyhow!(
            "there is no room to unpack it; free some space, or set TMPDIR to a folder that has some"
        ),
        _ => anyhow!("it is damaged or cut short ({error}); copy it again, or use another backup"),
    }
}

pub fn too_large(what: &str) -> String {
    format!("it is too large for a backup: it has {what}; check that this is the right file")
}

/// A file's name without any `./`. `None` for an entry that means nothing.
fn checked_name(name: &[u8], kind: EntryType) -> anyhow::Result<Option<String>> {
    ensure!(name.len() <= LONGEST_NAME, too_large("a huge name"));
    let name = String::from_utf8_lossy(name);
    if kind == EntryType::XGlobalHeader {
        return Ok(None);
    }
    let parts: Vec<_> = name.split('/').filter(|part| !["", "."].contains(part)).collect();
    let untrusted = "which `cabinet backup` never writes; do not trust this file";
    ensure!(
        !name.starts_with('/') && !parts.contains(&".."),
        "it holds {name:?}, a path that leads outside the cabinet's folders, {untrusted}"
    );
    let what = match kind {
        EntryType::Directory => return Ok(None),
        EntryType::Regular if parts.iter().any(|part| is_clutter(part)) => return Ok(None),
        EntryType::Regular => return Ok(Some(parts.join("/"))),
        EntryType::Link | EntryType::Symlink => "a link",
        EntryType::Char | EntryType::Block | EntryType::Fifo => "a device or a pipe",
        _ => "not an ordinary file",
    };
    bail!("its {name:?} is {what}, {untrusted}")
}

/// The files so far. The manifest is the first, unless the backup has been packed again.
#[derive(Default)]
struct Found {
    /// With the folder of the archive that it is in.
    manifest: Option<(String, Manifest)>,
    blobs: Blobs,
    size: u64,
    size_in_memory: u64,
    spool: Option<Rc<File>>,
}

fn is_named_file(name: &str) -> bool {
    name.starts_with(NAMED_FILES) || name.contains(&format!("/{NAMED_FILES}"))
}

impl Found {
    /// Refuses an entry by its header, before any of it is unpacked.
    fn check_size(&mut self, name: Option<&str>, size: u64) -> anyhow::Result<()> {
        let is_named = name.is_some_and(is_named_file);
        let largest = if is_named { LARGEST_FILE } else { Record::LARGEST as u64 };
        ensure!(size <= largest, too_large(&format!("a file of {} MiB", size.div_ceil(1 << 20))));
        self.size += size;
        self.size_in_memory += if is_named { 0 } else { size };
        ensure!(self.size <= LARGEST_IN_ALL, too_large(&format!("{} MiB", self.size >> 20)));
        ensure!(
            self.size_in_memory <= LARGEST_IN_MEMORY,
            too_large(&format!("over {} MiB of data", LARGEST_IN_MEMORY >> 20))
        );
        let (Some(name), Some((folder, manifest))) = (name, &self.manifest) else { return Ok(()) };
        let listed = name.strip_prefix(folder).and_then(|path| manifest.files.get(path));
        ensure!(
            listed.with_context(|| format::unlisted(name))?.size == size,
            "it is damaged: {name:?} is not of the size that its manifest gives; use another copy"
        );
        Ok(())
    }

    fn add(&mut self, name: String, size: u64, mut contents: impl Read) -> anyhow::Result<()> {
        let folder = name.strip_suffix(MANIFEST).filter(|it| it.is_empty() || it.ends_with('/'));
        let folder = folder.filter(|_| self.manifest.is_none() && size <= LARGEST_MANIFEST);
        let blob = if is_named_file(&name) {
            Blob::spooled(self.spool()?, contents).map_err(explain)?
        } else {
            let mut bytes = Vec::new();
            contents.read_to_end(&mut bytes).map_err(explain)?;
            Blob::new(bytes)
        };
        if blob.checksum.size < size {
            return Err(explain(ErrorKind::UnexpectedEof.into()));
        }
        if let Some(folder) = folder {
            if let Some(manifest) = Manifest::parse(&blob.bytes()?)? {
                self.manifest = Some((folder.into(), manifest));
                return Ok(());
            }
        }
        ensure!(!self.blobs.contains_key(&name), "it holds {name:?} twice; use another copy");
        self.blobs.insert(name, blob);
        Ok(())
    }

    fn spool(&mut self) -> anyhow::Result<&Rc<File>> {
        // /tmp may be in memory.
        let make = || match std::env::var_os("TMPDIR") {
            None => tempfile::tempfile_in("/var/tmp").or_else(|_| tempfile::tempfile()),
            Some(_) => tempfile::tempfile(),
        };
        let spool = self.spool.take().map_or_else(|| make().map(Rc::new), Ok).map_err(|error| {
            anyhow!("cannot make a temporary file: {error}; set TMPDIR to a folder for one")
        })?;
        Ok(self.spool.insert(spool))
    }

    fn into_backup(self) -> anyhow::Result<Backup> {
        let Some((folder, manifest)) = self.manifest else {
            ensure!(
                !self.blobs.keys().any(|name| name.ends_with("var/lib/cabinet/ledger.dat")),
                "it is not a backup but a copy of the cabinet's folders; to use it, stop the \
                 cabinet and run: sudo tar -xf FILE -C /"
            );
            bail!("it has no {MANIFEST} of a cabinet's, so {FOREIGN}");
        };
        let within = |(name, blob): (String, Blob)| {
            let path = name.strip_prefix(&folder).with_context(|| format::unlisted(&name))?;
            anyhow::Ok((path.to_owned(), blob))
        };
        format::unpack(manifest, self.blobs.into_iter().map(within).collect::<Result<_, _>>()?)
    }
}
