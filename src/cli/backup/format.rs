//! The layout of a backup's archive, which `docs/backup.md` describes.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use anyhow::{Context, anyhow, bail, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::blob::{Blob, Checksum};
use super::contents::{Backup, Blobs, ConfigFile};
use crate::daemon::store::files::{self, Files};

pub const MANIFEST: &str = "manifest.json";
pub const CONFIG: &str = "config/cabinet.toml";
pub const REFUSED_CONFIG: &str = "config/refused.toml";
pub const NAMED_FILES: &str = "files/";
const DATA: &str = "data/";
const FORMAT: &str = "cabinet-backup";
/// Raised by any change that an older release would misread.
const VERSION: u64 = 1;

pub const MOST_FILES: usize = 5000;
/// In bytes, unpacked.
pub const LARGEST_IN_ALL: u64 = 2 << 30;
/// The same, for all but the files that the config names.
pub const LARGEST_IN_MEMORY: u64 = 64 << 20;

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    format: String,
    version: u64,
    release: String,
    made: String,
    /// The keys whose file or folder could not be read.
    left_out: BTreeSet<String>,
    /// Every other file of the archive.
    pub files: BTreeMap<String, Checksum>,
}

impl Manifest {
    /// `None` for some other program's file of the same name.
    pub fn parse(bytes: &[u8]) -> anyhow::Result<Option<Self>> {
        let value: Value = match serde_json::from_slice(bytes) {
            Err(error) if String::from_utf8_lossy(bytes).contains(FORMAT) => {
                bail!("its {MANIFEST} is damaged ({error})")
            }
            parsed => parsed.unwrap_or_default(),
        };
        if value["format"] != FORMAT {
            return Ok(None);
        }
        // A later format may change everything else.
        if let Some(version) = value["version"].as_u64().filter(|&version| version > VERSION) {
            bail!(
                "it is from a newer release (format {version}, and this one reads {VERSION}); \
                 upgrade this cabinet first"
            );
        }
        let manifest = Self::deserialize(value);
        manifest.map(Some).map_err(|error| anyhow!("its {MANIFEST} is damaged ({error})"))
    }
}

/// The archive's files, with the manifest first. Fails for one that `restore` would refuse.
pub fn pack(backup: &Backup) -> anyhow::Result<Vec<(String, Blob)>> {
    let ConfigFile { bytes, refused } = &backup.config;
    let mut blobs = Blobs::from([(CONFIG.into(), Blob::new(bytes.clone()))]);
    blobs.extend(refused.clone().map(|bytes| (REFUSED_CONFIG.into(), Blob::new(bytes))));
    for (path, bytes) in backup.data.iter().flat_map(files::encode) {
        blobs.insert(format!("{DATA}{path}"), Blob::new(bytes));
    }
    for (key, named) in &backup.files {
        let in_archive = |name| format!("{NAMED_FILES}{key}/{name}");
        blobs.extend(named.iter().map(|(name, blob)| (in_archive(name), blob.clone())));
    }

    let keys = backup.config.parse()?.named_files().into_iter().map(|it| it.keys[0].clone());
    let manifest = Manifest {
        format: FORMAT.into(),
        version: VERSION,
        release: env!("CARGO_PKG_VERSION").into(),
        made: backup.made.clone(),
        left_out: keys.filter(|key| !backup.files.contains_key(key)).collect(),
        files: blobs.iter().map(|(path, blob)| (path.clone(), blob.checksum)).collect(),
    };
    let manifest = (MANIFEST.to_owned(), Blob::new(serde_json::to_vec_pretty(&manifest)?));
    let packed: Vec<_> = [manifest].into_iter().chain(blobs).collect();
    let size: u64 = packed.iter().map(|(_, blob)| blob.checksum.size).sum();
    ensure!(
        packed.len() <= MOST_FILES && size <= LARGEST_IN_ALL,
        "a backup holds up to {MOST_FILES} files and {} GiB, and this one would have {} files and \
         {} MiB; use fewer slides or smaller tracks",
        LARGEST_IN_ALL >> 30,
        packed.len(),
        size >> 20,
    );
    Ok(packed)
}

pub fn write(packed: &[(String, Blob)], to: impl Write) -> io::Result<()> {
    // What is large, the pictures and the music, is compressed already.
    let mut archive = tar::Builder::new(GzEncoder::new(to, Compression::fast()));
    let now = jiff::Timestamp::now().as_second().try_into().unwrap_or(0);
    for (path, blob) in packed {
        let mut header = tar::Header::new_gnu();
        header.set_entry_type(tar::EntryType::Regular);
        header.set_size(blob.checksum.size);
        header.set_mode(0o644);
        header.set_uid(0);
        header.set_gid(0);
        header.set_mtime(now);
        blob.read_with(|contents| archive.append_data(&mut header, path, contents))?;
    }
    archive.into_inner()?.finish()?.flush()
}

/// Checks an archive's files against its manifest, and that each can be used.
pub fn unpack(manifest: Manifest, mut blobs: Blobs) -> anyhow::Result<Backup> {
    for (path, checksum) in &manifest.files {
        let blob = blobs.get(path).with_context(|| {
            format!("it is cut short or damaged: {path:?} is missing; copy it again")
        })?;
        ensure!(
            blob.checksum == *checksum,
            "it is damaged: {path:?} does not match its checksum; use another copy"
        );
    }
    if let Some(path) = blobs.keys().find(|path| !manifest.files.contains_key(*path)) {
        bail!(unlisted(path));
    }

    let mut take = |path| blobs.remove(path).map(|blob| blob.bytes()).transpose();
    let bytes = take(CONFIG)?.with_context(|| format!("it is damaged: {CONFIG} is missing"))?;
    let config = ConfigFile { bytes, refused: take(REFUSED_CONFIG)? };
    let parsed = config.parse().context("its config is not valid for this release")?;

    let mut take_under = |prefix: &str| -> Blobs {
        let paths = blobs.keys().filter(|path| path.starts_with(prefix)).cloned();
        let paths: Vec<_> = paths.collect();
        paths.iter().filter_map(|it| Some((it[prefix.len()..].into(), blobs.remove(it)?))).collect()
    };
    let data = take_under(DATA).into_iter().map(|(path, blob)| Ok((path, blob.bytes()?)));
    let data = Some(files::decode(data.collect::<io::Result<Files>>()?)?);
    let mut files = BTreeMap::new();
    for named in parsed.named_files().iter().filter(|it| !manifest.left_out.contains(&it.keys[0])) {
        let key = &named.keys[0];
        let found = take_under(&format!("{NAMED_FILES}{key}/"));
        let is_plain = |name: &String| !name.starts_with('.') && !name.contains('/');
        ensure!(
            found.keys().all(is_plain) && (named.is_folder || found.len() == 1),
            "it is damaged: it does not hold what {key} names; use another copy"
        );
        files.insert(key.clone(), found);
    }
    if let Some(path) = blobs.keys().next() {
        bail!("it holds {path:?}, which is no part of a backup; use another copy");
    }
    Ok(Backup { made: manifest.made, config, files, data })
}

pub fn unlisted(path: &str) -> String {
    format!("it holds {path:?}, which its manifest does not list; use the backup as it was made")
}
