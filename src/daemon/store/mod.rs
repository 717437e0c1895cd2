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
//! | `set-aside/` | intact files that would otherwise have been overwritten or deleted |
//! | `restoring/` | a backup on its way in: see [`restore`] |
//!
//! A [`Store`] needs its folder locked, by the caller or by the function given to
//! [`Store::open_with_lock`]. [`read`] needs no lock.

pub mod disk;
pub mod files;
mod folder;
pub mod record;
mod record_file;
mod replays;
pub mod restore;
pub mod set_aside;
mod unsaved;
mod writer;

use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

use serde::de::DeserializeOwned;

use self::folder::{Contents, Folder, LockFolder};
use self::record::Record;
pub use self::unsaved::Unsaved;
use self::writer::Writer;
use crate::arcade::{Adjustments, Days, Ledger, Saved, Scores};
use crate::config::Config;
use crate::control::command::Restored;
use crate::control::protocol::Inspection;
use crate::control::status::StoreStatus;
use crate::os::latest::{self, LatestSender};

const SCORES: Record = Record { file: "scores.dat", version: Scores::VERSION };
const LEDGER: Record = Record { file: "ledger.dat", version: Ledger::VERSION };
const DAYS: Record = Record { file: "days.dat", version: Days::VERSION };
const ADJUSTMENTS: Record = Record { file: "adjustments.dat", version: Adjustments::VERSION };
const LAST_GOOD: Record = Record { file: "last-good.toml", version: 1 };
const RECORDS: [Record; 5] = [SCORES, LEDGER, DAYS, ADJUSTMENTS, LAST_GOOD];

const RETRY: Duration = Duration::from_secs(10);
/// A command that asks for the records waits this long for a save that is under way.
const INSPECTION_TIMEOUT: Duration = Duration::from_secs(5);

/// No method waits for the disk but `flush` and `close`. Dropping it writes what is still queued.
pub struct Store {
    /// What the folder should hold.
    contents: Contents,
    /// `None` once the writer has been told to end.
    queue: Option<LatestSender<Contents>>,
    writer: Writer,
    thread: Option<JoinHandle<()>>,
    /// The id of the restore that was last taken up.
    restored: Option<String>,
}

/// The scores and audits in a folder, and a note on each file that could not be used. Changes
/// nothing, so it is safe while the cabinet runs.
pub fn read(folder: &Path) -> (Saved, Vec<String>) {
    let folder = &restore::folder_in_force(folder);
    let (scores, ledger) = (SCORES.read(folder, from_json), LEDGER.read(folder, from_json));
    let days = DAYS.read(folder, from_json);
    let notes = [scores.notes(folder), ledger.notes(folder), days.notes(folder)].concat();
    let saved = Saved {
        scores: scores.value.unwrap_or_default(),
        ledger: ledger.value.unwrap_or_default(),
        days: days.value.unwrap_or_default(),
        ..Saved::default()
    };
    (saved, notes)
}

/// The config that the cabinet with this folder last ran on, read as if it were still at `path`.
/// Changes nothing, as [`read`].
pub fn last_good_config(folder: &Path, path: &Path) -> Option<Config> {
    let text =
        LAST_GOOD.read(&restore::folder_in_force(folder), |text| Ok(text.to_owned())).value?;
    Config::parse(&path.to_string_lossy(), text.as_bytes()).ok()
}

impl Store {
    /// Reads the folder, and starts to repair it. A folder that is missing or cannot be written is
    /// no error: play goes on, and [`Self::status`] reports it.
    pub fn open(folder: &Path) -> io::Result<(Self, Saved)> {
        Self::open_with_lock(folder, Box::new(|| Ok(())))
    }

    /// Nothing is written until `lock` succeeds.
    pub fn open_with_lock(folder: &Path, lock: LockFolder) -> io::Result<(Self, Saved)> {
        Self::retrying_after(RETRY, folder, lock)
    }

    fn retrying_after(retry: Duration, path: &Path, lock: LockFolder) -> io::Result<(Self, Saved)> {
        let (folder, contents) = Folder::open(path, lock);
        let restored = folder.is_restoring().then(|| restore::committed(path)).flatten();
        let (queue, queued) = latest::channel();
        let (writer, thread) = Writer::start(folder, contents.clone(), queued, retry)?;
        let saved = contents.saved.clone();
        let mut store =
            Self { contents, queue: Some(queue), writer, thread: Some(thread), restored };
        store.send();
        Ok((store, saved))
    }

    pub fn save(&mut self, saved: Saved) {
        self.contents.saved = saved;
        self.send();
    }

    /// Goes on with restored data. `swap` gives it to the arcade, and returns what that had, which
    /// is set aside. Does nothing for a restore that has been taken up already.
    pub fn take_up(&mut self, Restored { id, saved }: Restored, swap: impl FnOnce(Saved) -> Saved) {
        if self.restored.as_ref() != Some(&id) {
            let ours = Contents { saved: swap(saved.clone()), ..self.contents.clone() };
            self.contents.replaced = Some(Arc::new(Mutex::new(Some(ours))));
            self.restored = Some(id);
            self.save(saved);
        }
    }

    /// Keeps a config for a start at which the file is bad.
    pub fn keep_config(&mut self, config: &Config) {
        if self.contents.last_good.as_deref() != Some(config.text()) {
            self.contents.last_good = Some(config.text().into());
            self.send();
        }
    }

    fn send(&mut self) {
        self.contents.revision += 1;
        self.queue.iter_mut().for_each(|queue| queue.send(self.contents.clone()));
    }

    /// The config last kept, read as if it were still at `path`.
    pub fn last_good_config(&self, path: &Path) -> Option<Config> {
        Config::parse(&path.to_string_lossy(), self.contents.last_good.as_ref()?.as_bytes()).ok()
    }

    /// Waits until everything so far is on the disk, or has failed to get there.
    pub fn flush(&self) -> anyhow::Result<()> {
        self.writer.flush(Duration::MAX);
        self.status().error.map_or(Ok(()), |error| Err(anyhow::Error::msg(error)))
    }

    /// The last save. Data that must not overwrite what is in the folder is set aside. The error
    /// says what is lost.
    pub fn close(&mut self, last: impl Into<Option<Saved>>) -> anyhow::Result<()> {
        if let Some(saved) = last.into() {
            self.contents.saved = saved;
        }
        self.writer.close(self.contents.clone());
        let progress = self.writer.progress();
        let Some(cause) = &progress.failure else { return Ok(()) };
        let lost = Unsaved::new(&self.contents.saved, &progress.on_disk, &progress.unsaved_files);
        anyhow::bail!("lost, because it could not be saved: {lost}\n{cause}")
    }

    /// Whether there is a change that the writer has yet to try.
    pub fn is_busy(&self) -> bool {
        self.writer.progress().tried < self.contents.revision
    }

    pub fn status(&self) -> StoreStatus {
        let progress = self.writer.progress();
        let is_busy = progress.tried < self.contents.revision;
        let unsaved = progress.unsaved_files.len().max(is_busy.into());
        StoreStatus { unsaved, error: progress.failure.clone(), notes: progress.notes.clone() }
    }

    /// The closure waits for the disk, so it is for another thread than the loop's.
    pub fn inspect(&self, saved: Saved) -> impl FnOnce() -> Inspection + Send + use<> {
        let writer = self.writer.clone();
        move || {
            let replaced = writer.flush(INSPECTION_TIMEOUT).flatten();
            let progress = writer.progress();
            let unsaved = Unsaved::new(&saved, &progress.on_disk, &progress.unsaved_files);
            let cause = progress.failure.as_deref().unwrap_or("the disk is slow");
            let unsaved_warning =
                (!unsaved.is_empty()).then(|| format!("not saved: {unsaved}; {cause}"));
            let warnings = unsaved_warning.into_iter().chain(replaced).collect();
            Inspection { unsaved_scores: unsaved.score_ids(), warnings, saved }
        }
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.queue = None;
        self.thread.take().map(JoinHandle::join);
    }
}

fn from_json<T: DeserializeOwned>(text: &str) -> io::Result<T> {
    Ok(serde_json::from_str(text)?)
}

#[cfg(test)]
mod tests;
