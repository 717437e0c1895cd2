//! Scores and audits as commands reach them, whether the cabinet runs or not.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow, bail};

use super::lock::{DataLock, LockHolder};
use super::paths::PathFlags;
use super::reload;
use super::store::{self, Store};
use crate::arcade::{InForce, LedgerEdit, Saved, ScoreEdit};
use crate::control;
use crate::control::protocol::Receipt;
use crate::control::status::Status;
use crate::os::logging;

pub struct Records {
    pub saved: Saved,
    pub in_force: InForce,
    /// The ids of the scores that a running cabinet has not been able to save.
    pub unsaved_scores: Vec<u64>,
    pub folder: PathBuf,
    /// The socket of the cabinet that has the folder.
    socket: Option<PathBuf>,
}

impl Records {
    /// Asks the cabinet if one runs, and otherwise reads the disk. Changes nothing, and warns of
    /// what is unsaved or cannot be used.
    pub fn read(flags: &PathFlags) -> anyhow::Result<Self> {
        let Some((socket, status)) = running_cabinet(flags)? else {
            return Self::from_disk(flags);
        };
        let (inspection, in_force) = control::records(&socket)?;
        warn(&inspection.warnings);
        Ok(Self {
            saved: inspection.saved,
            in_force,
            unsaved_scores: inspection.unsaved_scores,
            folder: status.daemon.data,
            socket: Some(socket),
        })
    }

    fn from_disk(flags: &PathFlags) -> anyhow::Result<Self> {
        let folder = flags.data.find();
        let name = folder.display();
        match fs::read_dir(&folder) {
            Err(error) if error.kind() == ErrorKind::NotFound && flags.data.data.is_none() => {}
            Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                bail!("this user may not read {name}; use sudo, or join the group `cabinet`")
            }
            Err(error) => bail!("cannot read the data folder {name}: {error}; check --data"),
            Ok(_) => {}
        }
        let (saved, notes) = store::read(&folder);
        warn(&notes);
        let named = flags.config.config.as_deref().map(reload::load).transpose()?;
        let named = named.map(|config| Arc::new(config).at(Some(jiff::Zoned::now().datetime())));
        let last_good = || store::last_good_config(&folder, Path::new("")).unwrap_or_default();
        let in_force = saved.scores.in_force_under(named.as_deref(), last_good);
        Ok(Self { saved, in_force, unsaved_scores: Vec::new(), folder, socket: None })
    }

    /// Returns once the change is on the disk.
    pub fn edit_scores(&self, edit: ScoreEdit) -> anyhow::Result<()> {
        if let Some(socket) = &self.socket {
            return control::edit_scores(socket, edit);
        }
        self.edit_on_disk("the scores", |saved| saved.edit_scores(&edit, &self.in_force, &today()))
    }

    pub fn edit_ledger(&self, edit: LedgerEdit) -> anyhow::Result<Receipt> {
        if let Some(socket) = &self.socket {
            return control::edit_ledger(socket, edit);
        }
        self.edit_on_disk("the books", |saved| {
            let before = saved.edit_ledger(edit, jiff::Zoned::now().datetime());
            Ok(Receipt { before, after: saved.ledger.clone(), unsaved: None })
        })
    }

    fn edit_on_disk<T>(
        &self,
        what: &str,
        edit: impl FnOnce(&mut Saved) -> Result<T, String>,
    ) -> anyhow::Result<T> {
        let _lock = DataLock::take_waiting(&self.folder)?;
        let (mut store, mut saved) = Store::open(&self.folder)?;
        let known = store.status().notes;
        let outcome = edit(&mut saved).map_err(|refusal| anyhow!(refusal))?;
        store.save(saved);
        let flushed = store.flush().with_context(|| format!("{what} are as they were"));
        warn(store.status().notes.iter().filter(|note| !known.contains(note)));
        flushed.map(|()| outcome)
    }
}

/// The date as the records store it.
pub fn today() -> String {
    jiff::Zoned::now().date().to_string()
}

fn warn<'a>(notes: impl IntoIterator<Item = &'a String>) {
    for note in notes {
        let _ = writeln!(io::stderr(), "warning: {}", logging::printable(note));
    }
}

/// The socket and status of the cabinet that has the data, if one does.
pub fn running_cabinet(flags: &PathFlags) -> anyhow::Result<Option<(PathBuf, Status)>> {
    let folder = flags.data.data.as_deref();
    if let (Some(socket), None) = (&flags.socket.socket, folder) {
        return Ok(Some((socket.clone(), control::status(socket)?)));
    }
    let socket = folder.and_then(|folder| LockHolder::of(folder).socket);
    let socket = socket.unwrap_or_else(|| flags.socket.find());
    if !control::is_running(&socket) {
        return Ok(None);
    }
    let status = control::status(&socket)?;
    let theirs = fs::canonicalize(&status.daemon.data).ok();
    let has_it = folder.is_none_or(|folder| fs::canonicalize(folder).ok() == theirs);
    Ok(has_it.then_some((socket, status)))
}
