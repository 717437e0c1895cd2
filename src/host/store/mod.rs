//! The data folder: what the cabinet keeps when its power is cut.
//!
//! | File | Holds |
//! |---|---|
//! | `scores.dat` | high scores |
//! | `ledger.dat` | credits, the audits' totals, and the latest day's page |
//! | `days.dat` | the audits of the days before |
//! | `adjustments.dat` | the touch calibration, and the volume set at the cabinet |
//! | `last-good.toml` | the last config that was valid |
//! | `*.copy` | a second copy of each of those, used if the first is damaged |
//! | `replays/` | a script for each record |
//! | `damaged/` | files that failed their check |
//!
//! Whoever opens a [`Store`] must have claimed its folder, or say how to. [`read`] needs no claim.

pub mod disk;
mod keeper;
pub mod record;
mod writer;

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use self::keeper::{Claim, Keeper, REFUSED};
use self::record::Record;
use self::writer::{Turn, Writer};
use crate::arcade::{Adjustments, Days, Effect, Ledger, Saved, Scores};
use crate::config::Config;

const SCORES: Record = Record { file: "scores.dat", version: Scores::VERSION };
const LEDGER: Record = Record { file: "ledger.dat", version: Ledger::VERSION };
const DAYS: Record = Record { file: "days.dat", version: Days::VERSION };
const ADJUSTMENTS: Record = Record { file: "adjustments.dat", version: Adjustments::VERSION };
const LAST_GOOD: Record = Record { file: "last-good.toml", version: 1 };

const RETRY: Duration = Duration::from_secs(10);
/// In bytes: one replay, and all of those that are read into memory.
const LARGEST_REPLAY: usize = 1 << 20;
const LARGEST_REPLAYS: usize = 16 << 20;

/// No method waits for the disk but `flush`, and dropping it, which writes what is still queued.
pub struct Store {
    folder: PathBuf,
    writer: Writer,
    keepers: BTreeMap<&'static str, Arc<Keeper>>,
    claim: Claim,
    last_good: Option<String>,
    notes: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Status {
    /// The files that wait to be written. At 0, everything so far is safely on the disk.
    pub unsaved: usize,
    /// Why saving fails, and the cure. It is tried again every ten seconds.
    pub error: Option<String>,
    /// Damaged, newer and forbidden files that were found at the start.
    pub notes: Vec<String>,
}

/// What a folder holds, and a note on each file that could not be used. Changes nothing, so it is
/// safe while the cabinet runs.
pub fn read(folder: &Path) -> (Saved, Vec<String>) {
    let (scores, ledger) =
        (SCORES.read(folder, from_json::<Scores>), LEDGER.read(folder, from_json));
    let days = DAYS.read(folder, from_json::<Days>);
    let notes = [scores.notes(folder), ledger.notes(folder), days.notes(folder)].concat();
    let saved = Saved {
        scores: scores.value.map(Into::into).unwrap_or_default(),
        ledger: ledger.value.unwrap_or_default(),
        days: days.value.map(Into::into).unwrap_or_default(),
        replays: replays(folder).into(),
        ..Saved::default()
    };
    (saved, notes)
}

/// The config that the cabinet with this folder last ran on. Changes nothing, as [`read`].
pub fn last_good_config(folder: &Path) -> Option<Config> {
    let text = LAST_GOOD.read(folder, |text| Ok(text.to_owned())).value?;
    Config::parse(LAST_GOOD.file, text.as_bytes()).ok()
}

impl Store {
    /// Reads the folder, and starts to mend it. A folder that is missing or cannot be written is
    /// no error: play goes on, and [`Self::status`] tells.
    pub fn open(folder: &Path) -> io::Result<(Self, Saved)> {
        Self::open_unclaimed(folder, Arc::new(|| Ok(())))
    }

    /// Nothing is written until `claim` succeeds.
    pub fn open_unclaimed(folder: &Path, claim: Claim) -> io::Result<(Self, Saved)> {
        Self::retrying_after(RETRY, folder, claim)
    }

    fn retrying_after(retry: Duration, folder: &Path, claim: Claim) -> io::Result<(Self, Saved)> {
        let mut store = Self {
            folder: folder.into(),
            writer: Writer::start(folder.display().to_string(), retry)?,
            keepers: BTreeMap::new(),
            claim,
            last_good: None,
            notes: Vec::new(),
        };
        store.last_good = store.adopt(LAST_GOOD, |text| Ok(text.to_owned()));
        let saved = Saved {
            scores: store.adopt(SCORES, from_json::<Scores>).map(Into::into).unwrap_or_default(),
            ledger: store.adopt(LEDGER, from_json).unwrap_or_default(),
            days: store.adopt(DAYS, from_json::<Days>).map(Into::into).unwrap_or_default(),
            adjustments: store.adopt(ADJUSTMENTS, from_json).unwrap_or_default(),
            replays: replays(folder).into(),
        };
        if !store.keeper(SCORES).is_newer {
            disk::remove_drafts(&replay_path(folder, ""));
        }
        store.notes.iter().for_each(|note| log::warn!("{note}"));
        Ok((store, saved))
    }

    fn adopt<T>(&mut self, record: Record, decode: impl Fn(&str) -> io::Result<T>) -> Option<T> {
        let found = record.read(&self.folder, decode);
        self.notes.extend(found.notes(&self.folder));
        let keeper = Arc::new(Keeper::new(record, &self.folder, Arc::clone(&self.claim), &found));
        self.keepers.insert(record.file, Arc::clone(&keeper));
        match found.repair {
            _ if keeper.is_newer => {}
            Some(text) => self.save(record, move || Ok(text.clone())),
            None if found.damaged.is_empty() => {}
            None => self.writer.queue(record.file, Turn::Middle, move || keeper.clear_the_way()),
        }
        found.value
    }

    /// Queues what an effect asks to be stored. Any other effect is ignored.
    pub fn apply(&self, effect: Effect) {
        match effect {
            Effect::SaveScores(scores) => self.save(SCORES, move || to_json(&scores)),
            Effect::SaveLedger(ledger) => self.save(LEDGER, move || to_json(&ledger)),
            Effect::SaveDays(days) => self.save(DAYS, move || to_json(&days)),
            Effect::SaveAdjustments(adjustments) => {
                self.save(ADJUSTMENTS, move || to_json(&adjustments))
            }
            Effect::SaveReplay { name, script } if script.len() <= LARGEST_REPLAY => {
                self.queue_replay(&name, Turn::Early, move |scores, path| {
                    scores.clear_the_way()?;
                    disk::save(path, script.as_bytes())
                });
            }
            Effect::DropReplay { name } => self.queue_replay(&name, Turn::Late, drop_replay),
            _ => {}
        }
    }

    /// Keeps a config for a start at which the file is bad.
    pub fn keep_config(&mut self, config: &Config) {
        if self.last_good.as_deref() != Some(config.text()) {
            let text = self.last_good.insert(config.text().into()).clone();
            self.save(LAST_GOOD, move || Ok(text.clone()));
        }
    }

    /// The config last kept, read as if it were still at `path`.
    pub fn last_good_config(&self, path: &Path) -> Option<Config> {
        Config::parse(&path.to_string_lossy(), self.last_good.as_ref()?.as_bytes()).ok()
    }

    /// Waits until everything so far is on the disk, or has failed to get there.
    pub fn flush(&self) -> anyhow::Result<()> {
        self.writer.flush().map_err(anyhow::Error::msg)
    }

    pub fn status(&self) -> Status {
        let (unsaved, error) = self.writer.backlog();
        Status { unsaved, error, notes: self.notes.clone() }
    }

    fn save(
        &self,
        record: Record,
        encode: impl Fn() -> io::Result<String> + Send + Sync + 'static,
    ) {
        let (keeper, days) = (self.keeper(record), self.keepers.get(DAYS.file).cloned());
        // A page must be among the days before the ledger lets go of it.
        let turn = if record.file == DAYS.file { Turn::Early } else { Turn::Middle };
        let awaited = days.filter(|_| record.file == LEDGER.file);
        self.writer.queue(record.file, turn, move || {
            awaited.as_deref().map_or(Ok(()), wait_for)?;
            match keeper.write(&encode()?) {
                // The config itself is still there, so nothing is lost.
                Err(error) if error.kind() == REFUSED && record.file == LAST_GOOD.file => Ok(()),
                outcome => outcome,
            }
        });
    }

    fn keeper(&self, record: Record) -> Arc<Keeper> {
        Arc::clone(&self.keepers[record.file])
    }

    /// Replays belong to the scores, whose keeper `work` is given.
    fn queue_replay(
        &self,
        name: &str,
        turn: Turn,
        work: impl Fn(&Keeper, &Path) -> io::Result<()> + Send + Sync + 'static,
    ) {
        let scores = self.keeper(SCORES);
        // Names come back out of the score file, and none may lead out of the folder.
        if is_replay_name(name) && !scores.is_newer {
            let path = replay_path(&self.folder, name);
            self.writer.queue(&format!("replays/{name}"), turn, move || work(&scores, &path));
        }
    }
}

pub fn replay_path(folder: &Path, name: &str) -> PathBuf {
    folder.join("replays").join(name)
}

fn is_replay_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.len() <= 200
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

fn replays(folder: &Path) -> BTreeMap<String, String> {
    let mut room = LARGEST_REPLAYS;
    let replay = |entry: io::Result<fs::DirEntry>| {
        let name =
            entry.ok()?.file_name().into_string().ok().filter(|name| is_replay_name(name))?;
        let script = disk::read(&replay_path(folder, &name), LARGEST_REPLAY.min(room)).ok()?;
        room -= script.len();
        Some((name, String::from_utf8(script).ok()?))
    };
    fs::read_dir(folder.join("replays")).into_iter().flatten().filter_map(replay).collect()
}

/// The scores on the disk may still name it.
fn drop_replay(scores: &Keeper, path: &Path) -> io::Result<()> {
    if !scores.is_ours() || !path.exists() {
        return Ok(());
    }
    wait_for(scores)?;
    disk::remove(path)
}

/// The record's own failure came first, and is the one that the owner is told of.
fn wait_for(record: &Keeper) -> io::Result<()> {
    if record.is_behind() { Err(io::Error::other("another file is unsaved")) } else { Ok(()) }
}

fn to_json(value: &impl Serialize) -> io::Result<String> {
    Ok(serde_json::to_string(value)? + "\n")
}

fn from_json<T: DeserializeOwned>(text: &str) -> io::Result<T> {
    Ok(serde_json::from_str(text)?)
}

#[cfg(test)]
mod tests;
