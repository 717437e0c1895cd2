//! The restored config and its files, waiting in a hidden folder beside the config.
//!
//! The config that is renamed into place names the files where they wait, so that one rename
//! changes them all. Only then are they given their own names, and the config its own text.

use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use super::plan::{Placement, Plan, naming};
use crate::cli::backup::contents::{Cabinet, files_in};
use crate::daemon::config_file::Lock;
use crate::daemon::store::disk;

const PREFIX: &str = ".restore-";
/// While this is in the folder, the restore is not committed.
const CONFIG: &str = "cabinet.toml";
/// The name under which a folder is removed, so that it is never seen without its config.
const DISCARDED: &str = ".restore-discarded";

pub struct Stage<'a> {
    folder: PathBuf,
    plan: &'a Plan<'a>,
    cabinet: &'a Cabinet,
    /// The lock on the waiting config goes with it into place, and keeps other changes out.
    lock: Option<Lock>,
}

impl<'a> Stage<'a> {
    /// The name is random, because data that waits for an earlier one must never take this for it.
    pub fn new(plan: &'a Plan, cabinet: &'a Cabinet) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        let folder = builder.prefix(PREFIX).tempdir_in(cabinet.config_folder())?.keep();
        share_folder(&folder)?;
        Ok(Self { folder, plan, cabinet, lock: None })
    }

    pub fn config(&self) -> PathBuf {
        self.folder.join(CONFIG)
    }

    /// Each changed file or folder, and where it waits, from the config's folder.
    fn waiting(&self) -> impl Iterator<Item = (&'a Placement<'a>, PathBuf)> {
        let name = Path::new(self.folder.file_name().unwrap_or_default());
        self.plan.changed().enumerate().map(move |(index, placement)| {
            let own_name = placement.place.file_name().unwrap_or_default();
            (placement, name.join(index.to_string()).join(own_name))
        })
    }

    pub fn fill(&mut self) -> anyhow::Result<()> {
        let config = naming(&self.plan.config, self.waiting())?;
        self.write_config(&self.config(), &config)?;
        self.lock = Lock::take(&self.config());
        for (placement, waiting) in self.waiting() {
            let waiting = self.cabinet.config_folder().join(waiting);
            make_folder(if placement.named.is_folder {
                &waiting
            } else {
                disk::folder_of(&waiting)
            })?;
            for (path, blob) in placement.files_at(&waiting) {
                disk::replace_with(&path, |file| share_file(file, &path).and(blob.write_to(file)))?;
            }
        }
        Ok(())
    }

    /// The config may be a link to a file elsewhere, which is the one to replace.
    fn real_config(&self) -> PathBuf {
        fs::canonicalize(&self.cabinet.config).unwrap_or_else(|_| self.cabinet.config.clone())
    }

    /// With the owner and mode of the config that is there, if the owner has made one.
    fn write_config(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let old = self.cabinet.config.metadata().ok().filter(|old| old.len() > 0);
        disk::replace_with(path, |mut file| {
            match &old {
                Some(old) => set_metadata(file, old, old.mode() & 0o777),
                None => share_file(file, path)?,
            }
            file.write_all(bytes)
        })
    }

    /// The one step that turns the old cabinet into the new. If it fails, nothing has changed.
    pub fn commit(&self) -> io::Result<()> {
        fs::rename(self.config(), self.real_config())
    }

    pub fn sync(&self) -> io::Result<()> {
        disk::sync_folder_of(&self.real_config())?;
        disk::sync_folder_of(&self.config())
    }

    /// After the commit nothing uses the files' own names, so they can change one by one.
    pub fn put_files_in_place(&self) -> io::Result<()> {
        let folder = self.cabinet.config_folder();
        for (placement, waiting) in self.waiting() {
            let (waiting, place) = (folder.join(waiting), folder.join(&placement.place));
            let files = placement.files_at(&place);
            if placement.named.is_folder {
                make_folder(&place)?;
                let is_surplus = |old: &PathBuf| files.iter().all(|(new, _)| new != old);
                for surplus in files_in(&place)?.into_iter().filter(is_surplus) {
                    disk::remove(&surplus).and_then(|()| disk::sync_folder_of(&surplus))?;
                }
            }
            for ((from, _), (to, _)) in placement.files_at(&waiting).iter().zip(&files) {
                make_folder(disk::folder_of(to))?;
                self.link_or_copy(from, to)?;
            }
        }
        if self.plan.changed().next().is_some() {
            self.write_config(&self.real_config(), &self.plan.config)?;
        }
        Ok(())
    }

    fn link_or_copy(&self, from: &Path, to: &Path) -> io::Result<()> {
        let link = self.folder.join("link");
        disk::remove(&link)?;
        if fs::hard_link(from, &link).and_then(|()| fs::rename(&link, to)).is_ok() {
            return disk::sync_folder_of(to);
        }
        disk::replace_with(to, |mut file| {
            share_file(file, to)?;
            io::copy(&mut File::open(from)?, &mut file).map(drop)
        })
    }

    pub fn remove(self) {
        remove(&self.folder);
    }
}

/// What cannot be removed does no harm.
fn remove(folder: &Path) {
    let discarded = folder.with_file_name(DISCARDED);
    _ = fs::remove_dir_all(&discarded);
    if fs::rename(folder, &discarded).and_then(|()| disk::sync_folder_of(folder)).is_ok() {
        _ = fs::remove_dir_all(&discarded);
    }
}

/// Removes what restores that were stopped have left. One that was committed may still be in use:
/// by the config, or by data that has not been moved in, unless `is_data_settled`.
pub fn remove_leftovers(cabinet: &Cabinet, config: &[u8], is_data_settled: bool) {
    let config = String::from_utf8_lossy(config);
    for entry in fs::read_dir(cabinet.config_folder()).into_iter().flatten().flatten() {
        let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
        let is_unused =
            || path.join(CONFIG).exists() || (is_data_settled && !config.contains(&name));
        if name.starts_with(PREFIX) && is_unused() {
            remove(&path);
        }
    }
}

pub fn make_folder(folder: &Path) -> io::Result<()> {
    if !folder.is_dir() {
        make_folder(disk::folder_of(folder))?;
        fs::create_dir(folder)?;
        share_folder(folder)?;
    }
    Ok(())
}

/// Whatever the umask, the service must be able to read a new file, and whoever may change the
/// folder that it is in must be able to change it.
fn share_file(file: &File, path: &Path) -> io::Result<()> {
    let folder = disk::folder_of(path).metadata()?;
    set_metadata(file, &folder, 0o644 | (folder.mode() & 0o020));
    Ok(())
}

fn share_folder(folder: &Path) -> io::Result<()> {
    let parent = disk::folder_of(folder).metadata()?;
    set_metadata(&File::open(folder)?, &parent, 0o755 | (parent.mode() & 0o2020));
    disk::sync_folder_of(folder)
}

fn set_metadata(file: &File, owner: &Metadata, mode: u32) {
    disk::give_to_owner_of(file, owner);
    // Some file systems have no modes.
    drop(file.set_permissions(Permissions::from_mode(mode)));
}
