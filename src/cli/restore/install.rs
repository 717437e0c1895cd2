//! The steps of a restore, in an order that leaves the old cabinet or the new wherever it stops.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};

use super::kept;
use super::plan::Plan;
use super::stage::{self, Stage};
use crate::arcade::Saved;
use crate::cli::backup::contents::{Cabinet, ConfigFile};
use crate::cli::check::advise;
use crate::control::{self, Restoring};
use crate::daemon::config_file;
use crate::daemon::lock::DataLock;
use crate::daemon::store::{disk, files, restore, set_aside};

/// Who moves the restored data in.
enum DataHolder {
    Cabinet(Restoring),
    Command(DataLock),
}

impl DataHolder {
    /// Also finishes an earlier restore that was stopped.
    fn take(cabinet: &Cabinet) -> anyhow::Result<Self> {
        let Some((socket, _)) = &cabinet.running else {
            let lock = DataLock::take_waiting(&cabinet.data)?;
            restore::finish(&cabinet.data)?;
            return Ok(Self::Command(lock));
        };
        if restore::committed(&cabinet.data).is_some() {
            Restoring::begin(socket)?.finish().context("an earlier restore is not finished")?;
        }
        Ok(Self::Cabinet(Restoring::begin(socket)?))
    }

    fn finish(self, data: &Path) -> anyhow::Result<()> {
        match self {
            Self::Cabinet(cabinet) => cabinet.finish()?,
            Self::Command(_lock) => {
                restore::finish(data)?;
                advise("note", set_aside::trim(data));
            }
        }
        ensure!(restore::committed(data).is_none(), "the running cabinet cannot read it");
        Ok(())
    }
}

/// Returns the folder that keeps what was replaced. Without `data`, only the settings change.
pub fn install(plan: &Plan, data: Option<&Saved>, cabinet: &Cabinet) -> anyhow::Result<PathBuf> {
    let unchanged = |error: anyhow::Error| anyhow!("{}; nothing has changed", with_cure(&error));
    let folder = cabinet.config_folder();
    let cannot_write = || format!("cannot write in {}", folder.display());
    stage::make_folder(folder).with_context(cannot_write).map_err(unchanged)?;
    let _lock = config_file::Lock::take(&cabinet.config);
    let holder = data.map(|_| DataHolder::take(cabinet)).transpose().map_err(unchanged)?;
    let old = cabinet.config_in_force(&mut Vec::new()).map_err(unchanged)?;
    stage::remove_leftovers(cabinet, &old.bytes, holder.is_some());

    let mut stage = Stage::new(plan, cabinet).with_context(cannot_write).map_err(unchanged)?;
    let mut kept = set_aside::next_folder(folder);
    let committed = (stage.fill().with_context(cannot_write))
        .and_then(|()| match data {
            Some(saved) => stage_data(saved, &stage, &old, plan, cabinet),
            None => keep_settings(&kept, &stage, &old, plan, cabinet).with_context(cannot_write),
        })
        .and_then(|()| {
            stage.commit().with_context(|| format!("cannot replace {}", cabinet.config.display()))
        });
    if let Err(error) = committed {
        _ = data.map(|_| restore::discard(&cabinet.data));
        stage.remove();
        return Err(unchanged(error));
    }

    let finished = stage
        .sync()
        .map_err(anyhow::Error::from)
        .and_then(|()| holder.map_or(Ok(()), |holder| holder.finish(&cabinet.data)));
    finished.map_err(|error| {
        anyhow!(
            "the backup is restored, but its data is not yet in place: {}; the cabinet will see to \
             that when it can, or at its next start",
            with_cure(&error)
        )
    })?;
    match data {
        Some(_) => {
            kept = kept::latest(&cabinet.data).unwrap_or(cabinet.data.join(set_aside::FOLDER))
        }
        None => advise("note", set_aside::trim(folder)),
    }
    stage.put_files_in_place().map_err(|error| {
        anyhow!(
            "the backup is restored, but its config names its files in a hidden folder, since they \
             cannot be put in place: {}; what it replaces is in {}",
            with_cure(&error.into()),
            kept.display()
        )
    })?;
    let reloaded = cabinet.running_on_config().map(|(socket, _)| control::reload(socket));
    stage.remove();
    reloaded.transpose().with_context(|| {
        format!(
            "the backup is restored, and what it replaces is in {}, but the running cabinet has \
             not applied its config",
            kept.display()
        )
    })?;
    Ok(kept)
}

fn stage_data(
    saved: &Saved,
    stage: &Stage,
    old: &ConfigFile,
    plan: &Plan,
    cabinet: &Cabinet,
) -> anyhow::Result<()> {
    let text = crate::config::text_of(&plan.config).map_err(anyhow::Error::msg)?;
    restore::stage(&cabinet.data, files::encode(saved), &stage.config(), &text)
        .and_then(|kept| kept::write(&kept, old, plan, cabinet))
        .with_context(|| format!("cannot write in {}", cabinet.data.display()))
}

/// The folder appears whole or not at all.
fn keep_settings(
    kept: &Path,
    stage: &Stage,
    old: &ConfigFile,
    plan: &Plan,
    cabinet: &Cabinet,
) -> io::Result<()> {
    let gathered = stage.config().with_file_name("old");
    kept::mark_settings_only(&gathered)?;
    kept::write(&gathered, old, plan, cabinet)?;
    disk::move_file(&gathered, kept)
}

fn with_cure(error: &anyhow::Error) -> String {
    let cure = match error.downcast_ref().map(io::Error::kind) {
        Some(ErrorKind::PermissionDenied) => "; run this again with sudo",
        Some(ErrorKind::StorageFull | ErrorKind::QuotaExceeded) => "; free some space",
        Some(ErrorKind::CrossesDevices | ErrorKind::ResourceBusy) => {
            "; give --config the real file, not a link or a mount of it"
        }
        Some(_) => "; `cabinet doctor` checks the disk",
        None => "",
    };
    format!("{error:#}{cure}")
}
