//! The folder in which a restore keeps what it replaces, and from which it can be undone. It is
//! laid out as a data folder is, with the config and the replaced files in `config/`.

use std::collections::BTreeMap;
use std::fs::Permissions;
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::archive::PACK_AGAIN;
use super::plan::{Plan, plain};
use crate::cli::backup::blob::Blob;
use crate::cli::backup::contents::{Backup, Cabinet, ConfigFile, files_in, read_named};
use crate::cli::backup::format::{CONFIG, MANIFEST, REFUSED_CONFIG};
use crate::daemon::reload;
use crate::daemon::store::{disk, files, set_aside};

/// Has the replaced files, at their paths from the config's folder.
const FILES: &str = "config/files";
/// An empty file, which says that the lack of data is not to be restored.
const SETTINGS_ONLY: &str = "settings-only";

/// Copies the config in force, and each file that the plan replaces.
pub fn write(kept: &Path, old: &ConfigFile, plan: &Plan, cabinet: &Cabinet) -> io::Result<()> {
    let folder = cabinet.config_folder();
    // A folder of the old config's is kept whole or not at all, since it is restored whole.
    let old_folders = old.parse().iter().flat_map(|old| old.named_files()).collect::<Vec<_>>();
    let old_folders = old_folders.iter().filter(|it| it.is_folder).filter_map(|it| plain(&it.path));
    let touched = old_folders.filter(|old| plan.changed().any(|new| new.place.starts_with(old)));
    for place in plan.changed().map(|placement| placement.place.clone()).chain(touched) {
        let (from, to) = (folder.join(&place), kept.join(FILES).join(&place));
        if from.is_dir() {
            disk::make_folder(&to)?;
            for file in files_in(&from)? {
                copy(&file, &to.join(file.file_name().unwrap_or_default()))?;
            }
        } else if from.is_file() {
            copy(&from, &to)?;
        }
    }
    old.refused.iter().try_for_each(|bytes| disk::save(&kept.join(REFUSED_CONFIG), bytes))?;
    disk::save(&kept.join(CONFIG), &old.bytes)
}

pub fn mark_settings_only(kept: &Path) -> io::Result<()> {
    disk::save(&kept.join(SETTINGS_ONLY), b"")
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    let (blob, original) = (Blob::of_file(from)?, from.metadata()?);
    disk::make_folder(disk::folder_of(to))?;
    disk::replace_with(to, |file| {
        disk::give_to_owner_of(file, &original);
        // Some file systems have no modes.
        drop(file.set_permissions(Permissions::from_mode(original.mode() & 0o666)));
        blob.write_to(file)
    })
}

/// The one that the last whole restore of a data folder made.
pub fn latest(data: &Path) -> Option<PathBuf> {
    let folders = disk::numbered(&data.join(set_aside::FOLDER)).into_iter().rev();
    folders.map(|(_, folder)| folder).find(|folder| folder.join(CONFIG).exists())
}

/// Reads such a folder. Any other data folder is read too, and goes with the config in force.
pub fn read(kept: &Path, cabinet: &Cabinet, warnings: &mut Vec<String>) -> anyhow::Result<Backup> {
    ensure!(
        !kept.join(MANIFEST).exists(),
        "it is a backup that has been unpacked; pack it again: {PACK_AGAIN}"
    );
    let (saved, notes) = files::read(kept)?;
    warnings.extend(notes);
    let config = match reload::contents(&kept.join(CONFIG))? {
        Some(bytes) => ConfigFile { bytes, refused: None },
        None => {
            ensure!(
                saved != Default::default(),
                "it is a folder with no records; name a backup, or a folder in set-aside/"
            );
            cabinet.config_in_force(warnings)?
        }
    };
    let mut files = BTreeMap::new();
    for named in config.parse().context("its config is not valid")?.named_files() {
        // A file that is not here was not replaced, and is still where the config says.
        let path = plain(&named.path).map(|place| kept.join(FILES).join(place));
        if let Some(path) = path.filter(|path| path.exists()) {
            let blobs = read_named(&named, &path, &cabinet.config, warnings);
            let blobs = blobs.with_context(|| format!("cannot read {}", path.display()))?;
            files.insert(named.keys[0].clone(), blobs);
        }
    }
    let data = (!kept.join(SETTINGS_ONLY).exists()).then_some(saved);
    Ok(Backup { made: String::new(), config, files, data })
}
