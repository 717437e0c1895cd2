//! Exclusive locks on a data folder and a socket. A second cabinet is told which process holds
//! them.

use std::fmt;
use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{self, Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use rustix::fs::{FlockOperation, flock};
use rustix::io::Errno;
use rustix::net::{self, AddressFamily, SocketAddrUnix, SocketFlags, SocketType, sockopt};
use serde::{Deserialize, Serialize};

use super::store::disk;
use crate::os::users;

/// The file that names the holder. The lock itself is on the folder, so that it works on a full or
/// read-only disk and ends with its process.
pub const HOLDER_FILE: &str = "owner";
const LARGEST_HOLDER_FILE: usize = 4096;
const GROUP: &str = "cabinet";
const LOCK_TIMEOUT: Duration = Duration::from_secs(5);
const BACKLOG: i32 = 128;

/// The process that holds a lock.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct LockHolder {
    pid: Option<u32>,
    /// Where it answers, if it is a running cabinet.
    pub socket: Option<PathBuf>,
}

impl LockHolder {
    /// The process that last locked the folder, which may have ended since.
    pub fn of(folder: &Path) -> Self {
        let holder_file =
            disk::read(&folder.join(HOLDER_FILE), LARGEST_HOLDER_FILE).unwrap_or_default();
        serde_json::from_slice(&holder_file).unwrap_or_default()
    }
}

impl fmt::Display for LockHolder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some(pid) = self.pid else { return write!(f, "another cabinet") };
        let command = fs::read_to_string(format!("/proc/{pid}/cmdline")).unwrap_or_default();
        match command.split('\0').nth(1) {
            Some(name @ ("run" | "sim" | "script" | "scores" | "restore")) => {
                write!(f, "`cabinet {name}` (process {pid})")
            }
            _ => write!(f, "process {pid}"),
        }
    }
}

/// A data folder, and who has it.
#[derive(Debug)]
struct Taken(PathBuf, String);

impl fmt::Display for Taken {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (name, holder) = (self.0.display(), &self.1);
        write!(
            f,
            "{holder} has the data folder {name}; stop it, or name another folder with --data"
        )
    }
}

/// The sole right to write in a data folder.
pub struct DataLock {
    lock: File,
    holder_file: PathBuf,
}

impl DataLock {
    /// Makes the folder if need be. `socket` is where the holder can be asked about the data.
    pub fn take(folder: &Path, socket: Option<&Path>) -> anyhow::Result<Self> {
        let name = folder.display();
        ensure!(!folder.is_file(), "{name} is a file; --data needs a folder");
        let lock = (fs::create_dir_all(folder).and_then(|()| File::open(folder)))
            .with_context(|| format!("cannot use the data folder {name}"))?;
        let is_free =
            flock(&lock, FlockOperation::NonBlockingLockExclusive) != Err(Errno::WOULDBLOCK);
        ensure!(is_free, Taken(folder.into(), LockHolder::of(folder).to_string()));
        let socket = socket.and_then(|socket| path::absolute(socket).ok());
        let holder = serde_json::to_vec(&LockHolder { pid: Some(std::process::id()), socket });
        let holder_file = folder.join(HOLDER_FILE);
        // A file that root left can be removed, but not overwritten.
        let _ = fs::remove_file(&holder_file);
        let _ = File::create_new(&holder_file)
            .and_then(|mut file| io::Write::write_all(&mut file, &holder?));
        Ok(Self { lock, holder_file })
    }

    /// For short commands: waits a few seconds for another holder to finish.
    pub fn take_waiting(folder: &Path) -> anyhow::Result<Self> {
        let began = Instant::now();
        loop {
            match Self::take(folder, None) {
                Err(error) if error.is::<Taken>() && began.elapsed() < LOCK_TIMEOUT => {
                    std::thread::sleep(Duration::from_millis(10));
                }
                outcome => return outcome,
            }
        }
    }

    fn is_on(&self, folder: &Path) -> bool {
        self.lock.metadata().ok().map(|ours| (ours.dev(), ours.ino())) == disk::identity(folder)
    }
}

/// A [`DataLock`] that `take` acquires again if it failed before or the folder has been replaced.
pub struct RenewingLock {
    folder: PathBuf,
    socket: PathBuf,
    held: Mutex<Option<DataLock>>,
}

impl RenewingLock {
    pub fn new(folder: &Path, socket: &Path) -> Self {
        Self { folder: folder.into(), socket: socket.into(), held: Mutex::default() }
    }

    pub fn take(&self) -> anyhow::Result<()> {
        let mut held = self.held.lock().unwrap_or_else(PoisonError::into_inner);
        held.take_if(|lock| !lock.is_on(&self.folder));
        if held.is_none() {
            *held = Some(DataLock::take(&self.folder, Some(&self.socket))?);
        }
        Ok(())
    }
}

impl Drop for DataLock {
    fn drop(&mut self) {
        if self.holder_file.parent().is_some_and(|folder| self.is_on(folder)) {
            let _ = fs::remove_file(&self.holder_file);
        }
    }
}

/// The path of a listening socket, which is removed when this is dropped.
pub struct SocketLock(PathBuf);

impl SocketLock {
    /// Listens for this user, root and the group `cabinet`. A dead cabinet's socket is replaced.
    pub fn take(path: &Path) -> anyhow::Result<(Self, UnixListener)> {
        let name = path.display();
        let address = SocketAddrUnix::new(path).ok().with_context(|| {
            format!("{name} is too long for a socket; give --socket a path of at most 107 bytes")
        })?;
        if let Ok(metadata) = fs::symlink_metadata(path) {
            let is_socket = metadata.file_type().is_socket();
            ensure!(is_socket, "{name} exists and is not a socket; name another with --socket");
            if let Some(holder) = listener_at(path) {
                anyhow::bail!(
                    "{holder} has the socket {name}; stop it, or name another with --socket"
                );
            }
            let _ = fs::remove_file(path);
        }
        let listener = listen(path, &address)
            .with_context(|| format!("cannot make the control socket {name}"))?;
        Ok((Self(path.into()), listener))
    }
}

impl Drop for SocketLock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}

/// Whether a lock failed because of the disk or its permissions, which need not stop play.
pub fn is_unwritable(error: &anyhow::Error) -> bool {
    use ErrorKind::{PermissionDenied, QuotaExceeded, ReadOnlyFilesystem, StorageFull};
    let kind = error.downcast_ref().map(io::Error::kind);
    matches!(kind, Some(PermissionDenied | ReadOnlyFilesystem | StorageFull | QuotaExceeded))
}

fn listener_at(path: &Path) -> Option<LockHolder> {
    match UnixStream::connect(path) {
        Ok(stream) => {
            let peer = sockopt::socket_peercred(&stream).ok();
            Some(LockHolder {
                pid: peer.map(|peer| peer.pid.as_raw_nonzero().get() as u32),
                socket: None,
            })
        }
        Err(error) => (error.kind() == ErrorKind::PermissionDenied).then(LockHolder::default),
    }
}

fn listen(path: &Path, address: &SocketAddrUnix) -> io::Result<UnixListener> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let socket =
        net::socket_with(AddressFamily::UNIX, SocketType::STREAM, SocketFlags::CLOEXEC, None)?;
    net::bind(&socket, address)?;
    // Nobody can connect before `listen`, so the mode that `bind` chose never counts.
    let is_shared = users::group_id(GROUP).is_some_and(|group| {
        group == rustix::process::getegid().as_raw()
            || std::os::unix::fs::chown(path, None, Some(group)).is_ok()
    });
    fs::set_permissions(path, Permissions::from_mode(if is_shared { 0o660 } else { 0o600 }))?;
    net::listen(&socket, BACKLOG)?;
    Ok(socket.into())
}
