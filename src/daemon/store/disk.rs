//! File operations that a power cut cannot leave half done.

use std::fs::{self, File, OpenOptions, Permissions};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::fs::{self as unix, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

/// Damaged files kept. Past this the oldest goes.
pub const MOST_DAMAGED: usize = 20;

/// Gives `path` these contents, so that a cut at any moment leaves the old or the new in full.
/// `set_metadata` sets the new file's owner and mode before it takes the old one's place.
pub fn replace(
    path: &Path,
    bytes: &[u8],
    set_metadata: impl FnOnce(&File) -> io::Result<()>,
) -> io::Result<()> {
    replace_with(path, |mut file| file.write_all(bytes).and_then(|()| set_metadata(file)))
}

/// As [`replace`], where `fill` gives the new file its contents too.
pub fn replace_with(path: &Path, fill: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    let temporary = path
        .with_file_name(format!(".{}.new", path.file_name().unwrap_or_default().to_string_lossy()));
    let write = || {
        // Removed first, because a file left at this name may be a symbolic link.
        remove(&temporary)?;
        let file = OpenOptions::new().write(true).create_new(true).mode(0o600).open(&temporary)?;
        fill(&file)?;
        file.sync_all()?;
        drop(file);
        stop_if_asked();
        fs::rename(&temporary, path)
    };
    write().inspect_err(|_| drop(fs::remove_file(&temporary)))?;
    sync_folder_of(path)
}

/// Saves a file in the data folder, unless it already has these contents.
pub fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if read(path, bytes.len()).is_ok_and(|old| old == bytes) {
        // An earlier attempt may have failed at this last step.
        return sync_folder_of(path);
    }
    make_folder(folder_of(path))?;
    replace(path, bytes, |file| {
        give_to_folders_owner(file, path);
        // Some file systems have no modes.
        drop(file.set_permissions(Permissions::from_mode(0o644)));
        Ok(())
    })
}

pub fn is_missing(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// Succeeds if the file is gone, whoever removed it.
pub fn remove(path: &Path) -> io::Result<()> {
    // A read-only disk refuses even to remove what is not there.
    fs::remove_file(path).or_else(|error| {
        if fs::symlink_metadata(path).is_err_and(|it| is_missing(&it)) {
            Ok(())
        } else {
            Err(error)
        }
    })
}

/// Removes the temporary files that [`replace`] left at a power cut.
pub fn remove_temporary_files(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_temporary = |name: &str| name.starts_with('.') && name.ends_with(".new");
        if entry.file_name().to_str().is_some_and(is_temporary) {
            drop(fs::remove_file(entry.path()));
        }
    }
}

/// Refuses a file of more than `largest` bytes, and never waits on a pipe.
pub fn read(path: &Path, largest: usize) -> io::Result<Vec<u8>> {
    let file = OpenOptions::new().read(true).custom_flags(libc::O_NONBLOCK).open(path)?;
    let mut bytes = Vec::new();
    file.take(largest as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > largest { Err(ErrorKind::FileTooLarge.into()) } else { Ok(bytes) }
}

/// Moves a file into `damaged/` beside it, under the next free number.
pub fn move_to_damaged(path: &Path) -> io::Result<()> {
    let folder = path.with_file_name("damaged");
    let kept = numbered(&folder);
    let number = kept.last().map_or(1, |(number, _)| u64::from(*number) + 1);
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    move_file(path, &folder.join(format!("{number:04}-{name}")))?;
    for (_, oldest) in kept.iter().rev().skip(MOST_DAMAGED - 1) {
        drop(fs::remove_file(oldest));
    }
    Ok(())
}

/// A folder's entries that are named `NUMBER` or `NUMBER-NAME`, in order.
pub fn numbered(folder: &Path) -> Vec<(u32, PathBuf)> {
    let numbered = |entry: fs::DirEntry| {
        Some((entry.file_name().to_str()?.split('-').next()?.parse().ok()?, entry.path()))
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut entries: Vec<_> = entries.filter_map(numbered).collect();
    entries.sort();
    entries
}

/// Succeeds if there is no such file.
pub fn move_file(from: &Path, to: &Path) -> io::Result<()> {
    make_folder(folder_of(to))?;
    match fs::rename(from, to) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        moved => moved.and_then(|()| sync_folder_of(to)),
    }
}

/// The device and inode, which change when another folder is mounted or moved into its place.
pub fn identity(folder: &Path) -> Option<(u64, u64)> {
    fs::metadata(folder).ok().map(|metadata| (metadata.dev(), metadata.ino()))
}

pub fn make_folder(folder: &Path) -> io::Result<()> {
    if !folder.is_dir() {
        folder.parent().filter(|it| it.file_name().is_some()).map_or(Ok(()), make_folder)?;
        fs::create_dir_all(folder)?;
        share_as_parent(folder)?;
        sync_folder_of(folder)?;
    }
    Ok(())
}

/// Gives a new folder to its parent's owner, and to the parent's group the rights that it has
/// there, whatever the umask.
pub fn share_as_parent(folder: &Path) -> io::Result<()> {
    let (file, parent) = (File::open(folder)?, fs::metadata(folder_of(folder))?);
    give_to_folders_owner(&file, folder);
    let ours = file.metadata()?;
    let mode = ours.mode() | (parent.mode() & 0o070);
    if ours.gid() == parent.gid() && mode != ours.mode() {
        // Some file systems have no modes.
        drop(file.set_permissions(Permissions::from_mode(mode)));
    }
    Ok(())
}

/// A file that `sudo cabinet scores reset` writes must still belong to the service.
fn give_to_folders_owner(file: &File, path: &Path) {
    if let Ok(folder) = fs::metadata(folder_of(path)) {
        give_to_owner_of(file, &folder);
    }
}

/// Only root can give a file away, but a member of the group can give it to the group.
pub fn give_to_owner_of(file: &File, other: &fs::Metadata) {
    let (user, group) = (Some(other.uid()), Some(other.gid()));
    drop(unix::fchown(file, user, group).or_else(|_| unix::fchown(file, None, group)));
}

/// Makes it last that `path` has been made, renamed or removed.
pub fn sync_folder_of(path: &Path) -> io::Result<()> {
    stop_if_asked();
    File::open(folder_of(path))?.sync_all()
}

/// Lets a test end the process at the step that it names, as a power cut would. Each change to a
/// folder is followed by such a step.
fn stop_if_asked() {
    #[cfg(debug_assertions)]
    {
        use std::sync::atomic::{AtomicU32, Ordering};
        static STEPS: AtomicU32 = AtomicU32::new(0);
        let step = STEPS.fetch_add(1, Ordering::Relaxed);
        if std::env::var("CABINET_STOP_AT_STEP").is_ok_and(|last| last.parse() == Ok(step)) {
            std::process::exit(99);
        }
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
