//! Scores and audits as commands reach them, whether the cabinet runs or not.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;

use anyhow::{Context, anyhow, bail};
use serde_json::Value;

use super::claim::{DataClaim, Owner};
use super::places::PlaceFlags;
use super::store::{self, Store};
use super::{control, logging, reload};
use crate::arcade::{Saved, ScoreEdit};
use crate::config::Config;

pub struct Records {
    pub saved: Saved,
    /// Decides which score tables are in use.
    pub config: Config,
    pub folder: PathBuf,
    /// The socket of the cabinet that has the folder.
    socket: Option<PathBuf>,
}

impl Records {
    /// Reads what is on the disk, and changes nothing. Warns of files that cannot be used.
    pub fn read(flags: &PlaceFlags) -> anyhow::Result<Self> {
        let running = running_cabinet(flags)?;
        let its_folder = running.as_ref().and_then(|(_, status)| status["data"].as_str());
        let folder = its_folder.map_or_else(|| flags.data.find(), PathBuf::from);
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
        for note in notes {
            let _ = writeln!(io::stderr(), "warning: {}", logging::printable(&note));
        }

        let config = match (&running, &flags.config.config) {
            (None, Some(file)) => Some(reload::load(file)?),
            (None, None) => None,
            // The copy in the data folder lags behind, for as long as the disk cannot be written.
            (Some((_, status)), _) => (status["config_file"].as_str())
                .and_then(|file| reload::load(file.as_ref()).ok())
                .filter(|config| *config.json() == status["config"]),
        };
        let config = config.or_else(|| store::last_good_config(&folder)).unwrap_or_default();
        Ok(Self { saved, config, folder, socket: running.map(|(socket, _)| socket) })
    }

    /// Returns once the change is on the disk.
    pub fn edit_scores(&self, edit: ScoreEdit) -> anyhow::Result<()> {
        if let Some(socket) = &self.socket {
            return control::edit_scores(socket, edit);
        }
        let _claim = DataClaim::take(&self.folder, None)?;
        let (store, mut saved) = Store::open(&self.folder)?;
        let effects = saved.edit_scores(&edit, &self.config).map_err(|refusal| anyhow!(refusal))?;
        effects.into_iter().for_each(|effect| store.apply(effect));
        store.flush().context("the scores are as they were")
    }
}

/// The socket and status of the cabinet that has the data, if one does.
fn running_cabinet(flags: &PlaceFlags) -> anyhow::Result<Option<(PathBuf, Value)>> {
    let folder = flags.data.data.as_deref();
    if let (Some(socket), None) = (&flags.socket.socket, folder) {
        return Ok(Some((socket.clone(), control::status(socket)?)));
    }
    let socket = folder.and_then(|folder| Owner::of(folder).socket);
    let socket = socket.unwrap_or_else(|| flags.socket.find());
    if !control::is_running(&socket) {
        return Ok(None);
    }
    let status = control::status(&socket)?;
    let theirs = fs::canonicalize(status["data"].as_str().unwrap_or_default()).ok();
    let has_it = folder.is_none_or(|folder| fs::canonicalize(folder).ok() == theirs);
    Ok(has_it.then_some((socket, status)))
}
