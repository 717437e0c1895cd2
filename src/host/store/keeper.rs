//! Stands between one record and the disk, so that nothing is overwritten which was not read.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::disk;
use super::record::{Found, Record};

/// Succeeds once the folder is ours alone.
pub type Claim = Arc<dyn Fn() -> io::Result<()> + Send + Sync>;

pub const REFUSED: io::ErrorKind = io::ErrorKind::ResourceBusy;

pub struct Keeper {
    record: Record,
    folder: PathBuf,
    claim: Claim,
    /// A later release wrote it.
    pub is_newer: bool,
    state: Mutex<State>,
}

struct State {
    /// The folder that the rest is true of.
    identity: Option<(u64, u64)>,
    /// The copies that must be set aside first.
    damaged: Vec<PathBuf>,
    /// What is on the disk has been read, or is known to be nothing.
    is_ours: bool,
    /// It was ours to write, and the last attempt failed.
    is_behind: bool,
}

impl Keeper {
    pub fn new<T>(record: Record, folder: &Path, claim: Claim, found: &Found<T>) -> Self {
        let damaged = found.damaged.iter().map(|(path, _)| path.clone()).collect();
        let is_newer = found.newer.is_some();
        let state = State {
            identity: disk::identity(folder),
            damaged,
            is_ours: found.value.is_some() && !is_newer,
            is_behind: false,
        };
        Self { record, folder: folder.into(), claim, is_newer, state: state.into() }
    }

    pub fn is_ours(&self) -> bool {
        self.state().is_ours
    }

    pub fn is_behind(&self) -> bool {
        self.state().is_behind
    }

    pub fn write(&self, text: &str) -> io::Result<()> {
        let outcome = self.clear_the_way().and_then(|()| self.record.write(&self.folder, text));
        let mut state = self.state();
        state.is_behind = state.is_ours && outcome.is_err();
        outcome
    }

    /// Sets damaged copies aside, and fails if the record may not be written: with [`REFUSED`] if
    /// that is for the sake of what is there.
    pub fn clear_the_way(&self) -> io::Result<()> {
        let refuse = |why| Err(io::Error::new(REFUSED, format!("{} {why}", self.record.file)));
        if self.is_newer {
            return refuse("is from a newer release");
        }
        (self.claim)()?;
        disk::make_folder_of(&self.folder.join(self.record.file))?;
        let (mut state, identity) = (self.state(), disk::identity(&self.folder));
        if identity != state.identity {
            *state = State { identity, damaged: Vec::new(), is_ours: false, is_behind: false };
        }
        while let Some(path) = state.damaged.last() {
            disk::set_aside(path)?;
            state.damaged.pop();
        }
        // A folder that was out of reach at the start, or not yet mounted, may turn out to be full.
        if !state.is_ours && self.record.exists(&self.folder)? {
            return refuse("was not read at the start, and is left as it is until a restart");
        }
        state.is_ours = true;
        Ok(())
    }

    /// Once the store is open only the writer's thread comes here, so nobody waits for the disk.
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
