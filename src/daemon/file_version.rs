//! Tells whether a file has changed, without reading it.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// The inode, length and change time. Unlike the modification time, a copy cannot keep the last.
#[derive(Clone, Copy, PartialEq)]
pub struct FileVersion(Option<(u64, u64, i64, i64)>);

impl FileVersion {
    /// Being missing counts as a version too.
    pub fn of(path: &Path) -> Self {
        let metadata = fs::metadata(path).ok();
        Self(metadata.map(|it| (it.ino(), it.len(), it.ctime(), it.ctime_nsec())))
    }
}
