//! The folder `set-aside/`, for intact files that would otherwise be overwritten or deleted. Each
//! time, they go into a new numbered folder that is laid out as the data folder is.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::disk;

pub const FOLDER: &str = "set-aside";
/// Past this many numbered folders, the oldest is deleted.
pub const MOST: usize = 50;

/// The path of the next numbered folder. It is made with its first file.
pub fn next_folder(data: &Path) -> PathBuf {
    let folder = data.join(FOLDER);
    let last = disk::numbered(&folder).last().map_or(0, |(number, _)| u64::from(*number));
    folder.join(format!("{:04}", last + 1))
}

/// Moves files of the data folder to the same relative paths in `aside`.
pub fn move_files(data: &Path, files: &[PathBuf], aside: &Path) -> io::Result<()> {
    files.iter().try_for_each(|file| {
        disk::move_file(file, &aside.join(file.strip_prefix(data).map_err(io::Error::other)?))
    })
}

pub struct FileCopy {
    /// Relative to the data folder.
    pub name: PathBuf,
    pub bytes: Vec<u8>,
}

/// Makes `aside` a whole data folder, as far as the disk allows. Replaces nothing that is there.
pub fn write_copies(aside: &Path, copies: &[FileCopy]) {
    for FileCopy { name, bytes } in copies {
        let path = aside.join(name);
        if !path.exists() {
            _ = disk::save(&path, bytes);
        }
    }
}

/// Deletes the folders past [`MOST`], and returns a note for each.
pub fn trim(data: &Path) -> Vec<String> {
    let oldest = disk::numbered(&data.join(FOLDER)).into_iter().rev().skip(MOST);
    let deleted = oldest.filter(|(_, path)| fs::remove_dir_all(path).is_ok());
    let note = |(_, path): (_, PathBuf)| {
        format!("{} is deleted, since only the latest {MOST} such folders are kept", path.display())
    };
    deleted.map(note).collect()
}
