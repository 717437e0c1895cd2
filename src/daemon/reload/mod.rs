//! Loads the config file, and again whenever it, or the words or font that it names, is saved.

mod file_watcher;
mod owner_files;

use std::collections::BTreeSet;
use std::fs::OpenOptions;
use std::io::{self, ErrorKind, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::OpenOptionsExt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::thread;

pub use self::file_watcher::FileWatcher;
pub use self::owner_files::with_owner_files;
use super::file_version::FileVersion;
use crate::config::{Config, LARGEST_FILE, Problems, Screen};
use crate::os::pollable;

/// Requests to reload, and results, that may wait.
const QUEUE_LENGTH: usize = 64;

/// Reads a file that must exist. The error is a [`Problems`].
pub fn load(path: &Path) -> anyhow::Result<Config> {
    Ok(load_for(path, None)?)
}

/// Reads a file that must exist, and whose games must fit `screen`.
pub fn load_for(path: &Path, screen: Option<&Screen>) -> Result<Config, Problems> {
    let bytes = read(path, 0, LARGEST_FILE).map_err(|error| unreadable(path, &error))?;
    Config::parse_for(screen, &path.to_string_lossy(), &bytes).map(with_owner_files)
}

/// A config file's bytes. `None` if there is no such file.
pub fn contents(path: &Path) -> Result<Option<Vec<u8>>, Problems> {
    // Without this flag, opening a named pipe would block until it had a writer.
    match read(path, libc::O_NONBLOCK, LARGEST_FILE) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(unreadable(path, &error)),
    }
}

/// Reads up to just past `largest`, so that a file which is too large shows as such.
fn read(path: &Path, flags: i32, largest: usize) -> io::Result<Vec<u8>> {
    let file = OpenOptions::new().read(true).custom_flags(flags).open(path)?;
    let mut bytes = Vec::new();
    file.take(largest as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn unreadable(path: &Path, error: &io::Error) -> Problems {
    let name = path.display();
    let cure = match error.kind() {
        ErrorKind::NotFound => "check the name, or create the file; an empty one will do".into(),
        ErrorKind::PermissionDenied => format!("let everyone read it: sudo chmod a+r {name}"),
        _ => "name a config file, such as /etc/cabinet/cabinet.toml".into(),
    };
    Problems::of(format!("cannot read {name}: {error}"), cure)
}

/// The result of reading the file, after a save or on request.
pub struct Reload {
    pub outcome: Outcome,
    /// Every [`Watcher::reload_now`] that returned this number or a lower one has its answer.
    pub last_request: u64,
}

pub enum Outcome {
    Good(Box<Config>),
    Bad(Problems),
    /// The file is empty or missing, as it is halfway through some editors' saves, so the config
    /// in force should stay. When asked to look, the watcher gives the defaults instead.
    Empty,
}

/// Watches, reads and parses on a thread of its own. Poll it for reading, then call `take`.
pub struct Watcher {
    requests: pollable::Sender<()>,
    results: pollable::Receiver<Reload>,
    requests_sent: u64,
}

impl Watcher {
    /// Also gives the file as it is now, so that no save can fall between loading and watching.
    /// An empty or missing file gives the defaults.
    pub fn start(path: &Path) -> io::Result<(Self, Result<Config, Problems>)> {
        let file_watcher = FileWatcher::new(path);
        let mut thread_state = ReloadThread {
            path: path.into(),
            file_watcher,
            last: contents(path),
            related_versions: Vec::new(),
        };
        let (requests, their_requests) = pollable::channel(QUEUE_LENGTH)?;
        let (sender, results) = pollable::channel(QUEUE_LENGTH)?;
        let config = thread_state.parse_catching_panics();
        let watch = move || thread_state.watch(&their_requests, &sender);
        thread::Builder::new().name("config".into()).spawn(watch)?;
        Ok((Self { requests, results, requests_sent: 0 }, config))
    }

    /// Has the file read, changed or not. See [`Reload::last_request`].
    pub fn reload_now(&mut self) -> u64 {
        // If the queue is full, the last request in it is still to be served, and will do.
        self.requests_sent += u64::from(self.requests.try_send(()));
        self.requests_sent
    }

    /// The results since the last call, oldest first.
    pub fn take(&mut self) -> Vec<Reload> {
        self.results.drain().collect()
    }
}

impl AsFd for Watcher {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.results.as_fd()
    }
}

/// The watcher's thread.
struct ReloadThread {
    path: PathBuf,
    file_watcher: FileWatcher,
    /// The config file, and the versions of the files that it names, as last read.
    last: Result<Option<Vec<u8>>, Problems>,
    related_versions: Vec<FileVersion>,
}

impl ReloadThread {
    /// A panic while parsing refuses the file, and stops neither this thread nor the cabinet.
    fn parse_catching_panics(&mut self) -> Result<Config, Problems> {
        catch_unwind(AssertUnwindSafe(|| self.parse())).unwrap_or_else(|_| {
            let cause = format!("{} brings out a bug in the cabinet", self.path.display());
            Err(Problems::of(cause, "undo the last change, and report the bug with the file"))
        })
    }

    fn parse(&mut self) -> Result<Config, Problems> {
        let bytes = self.last.as_ref().map_err(Problems::clone).map(Option::as_deref);
        let name = self.path.to_string_lossy();
        let config = bytes.and_then(|bytes| Config::parse(&name, bytes.unwrap_or_default()));
        // They are watched before they are read, so that no save can fall in between.
        if let Ok(config) = &config {
            let named = config.and_scheduled().flat_map(|it| [&it.cabinet.words, &it.cabinet.font]);
            self.file_watcher.set_related(BTreeSet::from_iter(named.flatten()).into_iter());
        }
        self.related_versions = self.file_watcher.related_versions();
        config.map(with_owner_files)
    }

    /// Runs until the [`Watcher`] is dropped.
    fn watch(
        mut self,
        requests: &pollable::Receiver<()>,
        results: &pollable::Sender<Reload>,
    ) -> Option<()> {
        let mut last_request = 0;
        loop {
            let asked = self.file_watcher.wait_for_save_or(requests.as_fd());
            if asked {
                match requests.drain().count() {
                    _ if requests.is_closed() => return None,
                    0 => continue,
                    count => last_request += count as u64,
                }
            }
            let now = contents(&self.path);
            let is_same = match (&now, &self.last) {
                (Ok(now), Ok(last)) => {
                    now == last && self.related_versions == self.file_watcher.related_versions()
                }
                (Err(now), Err(last)) => now.summary() == last.summary(),
                _ => false,
            };
            // A writer that began while we read may have left us half a file.
            if !asked && (is_same || self.file_watcher.has_changed()) {
                continue;
            }
            self.last = now;
            let outcome = match self.parse_catching_panics() {
                Ok(config) if !asked && config.is_vacant() => Outcome::Empty,
                Ok(config) => Outcome::Good(Box::new(config)),
                Err(problems) => Outcome::Bad(problems),
            };
            results.send(Reload { outcome, last_request }).ok()?;
        }
    }
}

#[cfg(test)]
mod tests;
