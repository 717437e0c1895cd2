//! Replaces all of a data folder's records at the same instant as the config, which may be on
//! another disk, and which the daemon cannot write.
//!
//! The new data waits in `restoring/`, with the path of the new config, which waits in a folder
//! beside the old one. Renaming that config into place commits both: whoever then finds its folder
//! without it reads the new data, and whoever holds the data's lock moves that in.
//!
//! | In `restoring/` | Holds |
//! |---|---|
//! | `new/` | the restored data, which stays whole until the end |
//! | `old/` | what is replaced. Once it has everything it moves to `set-aside/` |
//! | `staged` | the path of the waiting config. It is renamed `committed` before any data moves |

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::record::Record;
use super::{LAST_GOOD, RECORDS, disk, replays, set_aside};

pub const FOLDER: &str = "restoring";
const NEW: &str = "restoring/new";
const OLD: &str = "restoring/old";
const STAGED: &str = "restoring/staged";
const COMMITTED: &str = "restoring/committed";
/// In bytes.
const LONGEST_PATH: usize = 4096;

/// Has these data files wait for the file `config` to leave its folder. `config_text` is the config that
/// goes with it. Returns the folder in which to keep whatever else is replaced.
pub fn stage(
    data: &Path,
    files: BTreeMap<String, Vec<u8>>,
    config: &Path,
    config_text: &str,
) -> io::Result<PathBuf> {
    discard(data)?;
    let (new, old) = (data.join(NEW), data.join(OLD));
    disk::save(&new.join(LAST_GOOD.file), LAST_GOOD.contents(config_text).as_bytes())?;
    for (path, bytes) in files {
        disk::save(&new.join(path), &bytes)?;
    }
    disk::make_folder(&old)?;
    disk::save(&data.join(STAGED), fs::canonicalize(config)?.as_os_str().as_bytes())?;
    Ok(old)
}

/// Removes a restore that was never committed. Do this before removing its config.
pub fn discard(data: &Path) -> io::Result<()> {
    if committed(data).is_some() {
        return Err(io::Error::other("an earlier restore is not finished"));
    }
    if data.join(FOLDER).exists() {
        disk::remove(&data.join(STAGED))?;
        disk::sync_folder_of(&data.join(STAGED))?;
        fs::remove_dir_all(data.join(FOLDER))?;
    }
    Ok(())
}

/// The id of a restore that is committed and not yet finished.
pub fn committed(data: &Path) -> Option<String> {
    let read = |name| disk::read(&data.join(name), LONGEST_PATH).ok();
    let has_left_its_folder = |path: &Vec<u8>| {
        let config = Path::new(OsStr::from_bytes(path));
        fs::symlink_metadata(config).is_err_and(|error| error.kind() == ErrorKind::NotFound)
            && disk::folder_of(config).is_dir()
    };
    let path = read(STAGED).filter(has_left_its_folder).or_else(|| read(COMMITTED))?;
    Some(String::from_utf8_lossy(&path).into())
}

/// Where the records of a data folder are to be read.
pub fn folder_in_force(data: &Path) -> PathBuf {
    if committed(data).is_some() { data.join(NEW) } else { data.into() }
}

/// Finishes a committed restore, if there is one, from wherever it was left. Needs the lock.
pub fn finish(data: &Path) -> io::Result<()> {
    let Some(config) = committed(data) else { return Ok(()) };
    // The command may have died before its rename was on the disk.
    _ = disk::sync_folder_of(config.as_ref());
    disk::move_file(&data.join(STAGED), &data.join(COMMITTED))?;

    let (new, old) = (data.join(NEW), data.join(OLD));
    if old.exists() {
        let records = RECORDS.iter().flat_map(|record| record.copies(data));
        let ours: Vec<_> = records.chain([data.join(replays::FOLDER)]).collect();
        set_aside::move_files(data, &ours, &old)?;
        disk::move_file(&old, &set_aside::next_folder(data))?;
        disk::sync_folder_of(&old)?;
    }
    for (name, script) in replays::read(&new) {
        disk::save(&data.join(replays::file(&name)), script.as_bytes())?;
    }
    for record in RECORDS {
        match disk::read(&new.join(record.file), Record::LARGEST) {
            Err(error) if disk::is_missing(&error) => {}
            read => {
                let bytes = read?;
                record.copies(data).iter().try_for_each(|copy| disk::save(copy, &bytes))?;
            }
        }
    }
    disk::remove(&data.join(COMMITTED))?;
    disk::sync_folder_of(&data.join(COMMITTED))?;
    // What is left counts for nothing, and the next restore removes it.
    _ = fs::remove_dir_all(data.join(FOLDER));
    log::info!("the restored data is in place in {}", data.display());
    Ok(())
}
