//! One cabinet to a data folder and one to a socket. The second is told who has it.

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

/// The note in a data folder that says who has it. The lock itself is on the folder, so that it
/// holds on a full or read-only disk and ends with its process.
const NOTE: &str = "owner";
const LONGEST_NOTE: usize = 4096;
const GROUP: &str = "cabinet";
const TURN_PATIENCE: Duration = Duration::from_secs(5);
const BACKLOG: i32 = 128;

/// The process that has a place.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Owner {
    pid: Option<u32>,
    /// Where it answers, if it is a running cabinet.
    pub socket: Option<PathBuf>,
}

impl Owner {
    /// Whoever last claimed the folder, which is not to say that they still run.
    pub fn of(folder: &Path) -> Self {
        let note = disk::read(&folder.join(NOTE), LONGEST_NOTE).unwrap_or_default();
        serde_json::from_slice(&note).unwrap_or_default()
    }
}

impl fmt::Display for Owner {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some(pid) = self.pid else { return write!(f, "another cabinet") };
        let command = fs::read_to_string(format!("/proc/{pid}/cmdline")).unwrap_or_default();
        match command.split('\0').nth(1) {
            Some(name @ ("run" | "sim" | "script" | "scores")) => {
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
        let (name, owner) = (self.0.display(), &self.1);
        write!(f, "{owner} has the data folder {name}; stop it, or name another folder with --data")
    }
}

/// The sole right to write in a data folder.
pub struct DataLock {
    lock: File,
    note: PathBuf,
}

impl DataLock {
    /// Makes the folder if need be. `socket` is where the claimant can be asked about the data.
    pub fn take(folder: &Path, socket: Option<&Path>) -> anyhow::Result<Self> {
        let name = folder.display();
        ensure!(!folder.is_file(), "{name} is a file; --data needs a folder");
        let lock = (fs::create_dir_all(folder).and_then(|()| File::open(folder)))
            .with_context(|| format!("cannot use the data folder {name}"))?;
        let is_free =
            flock(&lock, FlockOperation::NonBlockingLockExclusive) != Err(Errno::WOULDBLOCK);
        ensure!(is_free, Taken(folder.into(), Owner::of(folder).to_string()));
        let socket = socket.and_then(|socket| path::absolute(socket).ok());
        let owner = serde_json::to_vec(&Owner { pid: Some(std::process::id()), socket });
        let note = folder.join(NOTE);
        // A note that root left can be removed, but not overwritten.
        let _ = fs::remove_file(&note);
        let _ =
            File::create_new(&note).and_then(|mut file| io::Write::write_all(&mut file, &owner?));
        Ok(Self { lock, note })
    }

    /// For a command that is soon done with the folder: several of those take turns.
    pub fn take_in_turn(folder: &Path) -> anyhow::Result<Self> {
        let began = Instant::now();
        loop {
            match Self::take(folder, None) {
                Err(error) if error.is::<Taken>() && began.elapsed() < TURN_PATIENCE => {
                    std::thread::sleep(Duration::from_millis(10));
                }
                outcome => return outcome,
            }
        }
    }

    fn is_of(&self, folder: &Path) -> bool {
        self.lock.metadata().ok().map(|ours| (ours.dev(), ours.ino())) == disk::identity(folder)
    }
}

/// A claim that is made again whenever it is needed, if it failed or the folder has been replaced.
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
        held.take_if(|claim| !claim.is_of(&self.folder));
        if held.is_none() {
            *held = Some(DataLock::take(&self.folder, Some(&self.socket))?);
        }
        Ok(())
    }
}

impl Drop for DataLock {
    fn drop(&mut self) {
        if self.note.parent().is_some_and(|folder| self.is_of(folder)) {
            let _ = fs::remove_file(&self.note);
        }
    }
}

/// A listening socket's name, which goes when this does.
pub struct SocketLock(PathBuf);

impl SocketLock {
    /// Listens for this user, root and the group `cabinet`. A dead cabinet's socket is replaced.
    pub fn take(path: &Path) -> anyhow::Result<(Self, UnixListener)> {
        let name = path.display();
        let address = SocketAddrUnix::new(path).ok().with_context(|| {
            format!("{name} is too long for a socket; give --socket a path of at most 107 bytes")
        })?;
        if let Ok(about) = fs::symlink_metadata(path) {
            let is_socket = about.file_type().is_socket();
            ensure!(is_socket, "{name} exists and is not a socket; name another with --socket");
            if let Some(owner) = listener_at(path) {
                anyhow::bail!(
                    "{owner} has the socket {name}; stop it, or name another with --socket"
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

/// Whether a claim failed through the state of the machine, which need not stop play.
pub fn is_unwritable(error: &anyhow::Error) -> bool {
    use ErrorKind::{PermissionDenied, QuotaExceeded, ReadOnlyFilesystem, StorageFull};
    let kind = error.downcast_ref().map(io::Error::kind);
    matches!(kind, Some(PermissionDenied | ReadOnlyFilesystem | StorageFull | QuotaExceeded))
}

fn listener_at(path: &Path) -> Option<Owner> {
    match UnixStream::connect(path) {
        Ok(stream) => {
            let peer = sockopt::socket_peercred(&stream).ok();
            Some(Owner {
                pid: peer.map(|peer| peer.pid.as_raw_nonzero().get() as u32),
                socket: None,
            })
        }
        Err(error) => (error.kind() == ErrorKind::PermissionDenied).then(Owner::default),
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
