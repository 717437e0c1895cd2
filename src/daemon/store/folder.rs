//! Makes the data folder hold what the cabinet has, and overwrites nothing that others put there.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use serde::Serialize;

use super::record::Record;
use super::record_file::{REFUSED, RecordFile};
use super::set_aside::FileCopy;
use super::{
    ADJUSTMENTS, DAYS, LAST_GOOD, LEDGER, SCORES, disk, from_json, replays, restore, set_aside,
};
use crate::arcade::{Replays, Saved};
use crate::engine::words::counted;

/// Takes the exclusive lock on the folder, or confirms that it is still held.
pub type LockFolder = Box<dyn Fn() -> io::Result<()> + Send>;

#[derive(Clone, Default)]
pub struct Contents {
    /// Counts the changes.
    pub revision: u64,
    pub saved: Saved,
    pub last_good: Option<Arc<str>>,
    /// What the cabinet had when it took up a restore, until the writer has put that away. It
    /// travels with the restored data so that the writer can never meet the two out of order.
    pub replaced: Option<Arc<Mutex<Option<Contents>>>>,
}

impl Contents {
    /// The text of each record, in the order of writing. Scores come before the ledger, which marks
    /// their game as finished, and so do the days, which take over the ledger's old page.
    pub fn texts(&self) -> [(Record, String); 5] {
        fn json(value: &impl Serialize) -> String {
            serde_json::to_string(value).expect("a record has only text for keys") + "\n"
        }
        [
            (SCORES, json(&self.saved.scores)),
            (DAYS, json(&self.saved.days)),
            (LEDGER, json(&self.saved.ledger)),
            (ADJUSTMENTS, json(&self.saved.adjustments)),
            (LAST_GOOD, self.last_good.as_deref().unwrap_or_default().into()),
        ]
    }

    pub fn replays(&self) -> impl Iterator<Item = (&String, &Arc<str>)> {
        self.saved.replays.iter().filter(|(name, script)| replays::can_store(name, script))
    }
}

/// What came of one attempt to save.
#[derive(Default)]
pub struct Outcome {
    pub unsaved_files: Vec<String>,
    /// The first error. Later ones are most often its consequences.
    pub error: Option<io::Error>,
}

impl Outcome {
    fn note(&mut self, file: &str, result: io::Result<()>) {
        if let Err(error) = result {
            self.unsaved_files.push(file.into());
            self.error.get_or_insert(error);
        }
    }

    pub fn has_saved(&self, record: Record) -> bool {
        !self.unsaved_files.iter().any(|file| file == record.file)
    }
}

pub struct Folder {
    path: PathBuf,
    lock: LockFolder,
    /// The device and inode of the folder that the fields below describe.
    identity: Option<(u64, u64)>,
    files: Vec<RecordFile>,
    /// The replays on the disk that we read or wrote, and so may replace or remove.
    replays: Replays,
    /// Some replays on the disk belong to no score.
    has_orphans: bool,
    /// A restore has been taken up, and its files must be put in place before any other is written.
    is_restoring: bool,
    notes: Vec<String>,
}

impl Folder {
    /// Reads the folder, and changes nothing.
    pub fn open(path: &Path, lock: LockFolder) -> (Self, Contents) {
        let (identity, files, replays, has_orphans, notes) = Default::default();
        let source = restore::folder_in_force(path);
        let is_restoring = source != path;
        let mut folder =
            Self { path: source, lock, identity, files, replays, has_orphans, is_restoring, notes };
        let contents = folder.load();
        folder.path = path.into();
        (folder, contents)
    }

    fn load(&mut self) -> Contents {
        (self.identity, self.files) = (disk::identity(&self.path), Vec::new());
        let mut needs_repair = Vec::new();
        let mut saved = Saved {
            scores: self.read(SCORES, from_json, &mut needs_repair).unwrap_or_default(),
            days: self.read(DAYS, from_json, &mut needs_repair).unwrap_or_default(),
            ledger: self.read(LEDGER, from_json, &mut needs_repair).unwrap_or_default(),
            adjustments: self.read(ADJUSTMENTS, from_json, &mut needs_repair).unwrap_or_default(),
            replays: replays::read(&self.path).into(),
        };
        let last_good = self.read(LAST_GOOD, |text| Ok(text.into()), &mut needs_repair);

        let found = saved.replays.len();
        saved.forget_orphans();
        self.replays.clone_from(&saved.replays);
        if self.file(SCORES).is_ours() {
            self.has_orphans = saved.replays.len() < found;
            replays::remove_temporary_files(&self.path);
        }
        let contents = Contents { revision: 0, saved, last_good, replaced: None };
        for (record, text) in contents.texts() {
            if !needs_repair.contains(&record) {
                self.file(record).mark_saved(&text);
            }
        }
        contents
    }

    fn read<T>(
        &mut self,
        record: Record,
        decode: impl Fn(&str) -> io::Result<T>,
        needs_repair: &mut Vec<Record>,
    ) -> Option<T> {
        let found = record.read(&self.path, decode);
        self.notes.extend(found.notes(&self.path));
        self.files.push(RecordFile::new(record, &self.path, &found));
        needs_repair.extend((found.needs_repair && found.newer.is_none()).then_some(record));
        found.value
    }

    fn file(&mut self, record: Record) -> &mut RecordFile {
        self.files.iter_mut().find(|file| file.record == record).expect("each record was read")
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_restoring(&self) -> bool {
        self.is_restoring
    }

    pub fn take_notes(&mut self) -> impl Iterator<Item = String> {
        self.notes.drain(..)
    }

    /// With nothing new to save it touches nothing, so a backup that has been copied in is still
    /// there for the next start.
    pub fn save(&mut self, wanted: &Contents) -> Outcome {
        if let Err(outcome) = self.finish_restore(wanted) {
            return outcome;
        }
        let texts = wanted.texts();
        let stale = self.stale_files(wanted, &texts);
        if stale.is_empty() && !self.has_orphans && !self.files.iter().any(RecordFile::is_damaged) {
            return Outcome::default();
        }
        self.write(wanted, &texts, stale)
    }

    /// Saves what a restore replaces, so that it is set aside whole, and puts the restored files in
    /// place. After a failure it goes on from where it was.
    fn finish_restore(&mut self, wanted: &Contents) -> Result<(), Outcome> {
        let failed = |error| {
            let unsaved_files = [SCORES, DAYS, LEDGER].map(|record| record.file.into()).into();
            Outcome { unsaved_files, error: Some(error) }
        };
        if let Some(replaced) = &wanted.replaced {
            let mut replaced = replaced.lock().unwrap_or_else(PoisonError::into_inner);
            if let Some(ours) = &*replaced {
                if self.close(ours).error.is_some() {
                    self.set_aside_ours(ours).map_err(failed)?;
                }
                (*replaced, self.is_restoring) = (None, true);
            }
        }
        if self.is_restoring {
            (self.lock)().and_then(|()| restore::finish(&self.path)).map_err(failed)?;
            self.notes.extend(set_aside::trim(&self.path));
            self.is_restoring = false;
            self.load();
        }
        Ok(())
    }

    fn write(
        &mut self,
        wanted: &Contents,
        texts: &[(Record, String)],
        stale: Vec<String>,
    ) -> Outcome {
        let (mut outcome, mut unchanged) = (Outcome::default(), Vec::new());
        let aside = set_aside::next_folder(&self.path);
        let are_records_foreign = match self.lock_and_set_aside_foreign(&aside, &mut unchanged) {
            Ok(are_records_foreign) => are_records_foreign,
            Err(error) => return Outcome { unsaved_files: stale, error: Some(error) },
        };

        // Replays are added first and removed last, so that no saved score names a missing one.
        let has_new_scores = stale.iter().any(|it| it == SCORES.file || it.starts_with("replays"));
        if are_records_foreign || has_new_scores || self.has_orphans {
            self.add_replays(wanted, &aside, &mut outcome);
        }
        for (record, text) in texts {
            let must_wait =
                *record == LEDGER && !outcome.has_saved(DAYS) && self.file(DAYS).is_ours();
            let (path, file) = (self.path.clone(), self.file(*record));
            let result = match file.holds(text) {
                true if file.is_damaged() => file.prepare_to_write(),
                true => Ok(()),
                false if must_wait => Err(io::Error::other("another file is unsaved")),
                false => file.write(&path, text),
            };
            // Losing the last good config is harmless, since the config file itself is still there.
            let is_harmless = |error: &io::Error| *record == LAST_GOOD && error.kind() == REFUSED;
            outcome.note(
                record.file,
                result.or_else(|it| if is_harmless(&it) { Ok(()) } else { Err(it) }),
            );
        }
        if outcome.has_saved(SCORES) && self.file(SCORES).is_ours() {
            self.drop_replays(wanted, &mut outcome);
        }
        // Last, so that these take neither time nor room from the save itself.
        set_aside::write_copies(&aside, &unchanged);
        outcome
    }

    fn stale_files(&mut self, wanted: &Contents, texts: &[(Record, String)]) -> Vec<String> {
        let records = texts.iter().filter(|(record, text)| !self.file(*record).holds(text));
        let mut stale: Vec<_> = records.map(|(record, _)| record.file.to_owned()).collect();
        let new = wanted.replays().filter(|(name, script)| self.replays.get(*name) != Some(script));
        let old = self.replays.keys().filter(|name| !wanted.saved.replays.contains_key(*name));
        stale.extend(new.map(|(name, _)| name).chain(old).map(|name| replays::file(name)));
        stale
    }

    /// Locks the folder, and sets aside the records that another program has put in it. If there
    /// are any, the other files go into `unchanged`. Returns whether another program has changed
    /// anything.
    fn lock_and_set_aside_foreign(
        &mut self,
        aside: &Path,
        unchanged: &mut Vec<FileCopy>,
    ) -> io::Result<bool> {
        (self.lock)()?;
        disk::make_folder(&self.path)?;
        let identity = disk::identity(&self.path);
        if std::mem::replace(&mut self.identity, identity) != identity {
            // A folder that is mounted late holds the real data, which is left for the next start.
            self.files.iter_mut().for_each(RecordFile::forget_folder);
            self.replays.clear();
            return Ok(true);
        }
        let changes: Vec<_> = self.files.iter().map(RecordFile::foreign_copies).collect();
        let foreign: Vec<_> = changes.iter().flatten().flatten().cloned().collect();
        if !foreign.is_empty() {
            set_aside::move_files(&self.path, &foreign, aside)?;
            *unchanged = self.copy_remaining_files();
            let name = self.path.display();
            self.note_set_aside(format!(
                "another program changed {} in {name} while the cabinet ran, so what it put there \
                 is set aside in {}; to restore a backup, use `cabinet restore`",
                counted(foreign.len() as u64, "file"),
                aside.display(),
            ));
        }
        let changed = self.files.iter_mut().zip(&changes).filter(|(_, change)| change.is_some());
        changed.for_each(|(file, _)| file.accept_disk_state());
        Ok(changes.iter().any(Option::is_some))
    }

    /// The records that are still in the folder, and the replays that are as we wrote them.
    fn copy_remaining_files(&self) -> Vec<FileCopy> {
        let read = |name: PathBuf| {
            let bytes = disk::read(&self.path.join(&name), Record::LARGEST).ok()?;
            Some(FileCopy { name, bytes })
        };
        let records = self.files.iter().flat_map(|file| file.record.copies(Path::new("")));
        let replays = self.replays.iter().filter_map(|(name, script)| {
            read(replays::file(name).into()).filter(|copy| copy.bytes == script.as_bytes())
        });
        records.filter_map(read).chain(replays).collect()
    }

    fn note_set_aside(&mut self, note: String) {
        self.notes.push(note);
        self.notes.extend(set_aside::trim(&self.path));
    }

    /// Replays belong to the scores, so they are left alone while those are.
    fn add_replays(&mut self, wanted: &Contents, aside: &Path, outcome: &mut Outcome) {
        if self.file(SCORES).is_newer() {
            return;
        }
        let cleared =
            self.file(SCORES).prepare_to_write().and_then(|()| self.set_aside_orphans(aside));
        if cleared.is_err() {
            return outcome.note("replays", cleared);
        }
        for (name, script) in wanted.replays() {
            if self.replays.get(name) != Some(script) {
                let file = replays::file(name);
                let result = disk::save(&self.path.join(&file), script.as_bytes());
                self.replays.extend(result.is_ok().then(|| (name.clone(), script.clone())));
                outcome.note(&file, result);
            }
        }
    }

    fn set_aside_orphans(&mut self, aside: &Path) -> io::Result<()> {
        let orphans = replays::foreign(&self.path, &mut self.replays);
        if !orphans.is_empty() {
            set_aside::move_files(&self.path, &orphans, aside)?;
            let count = counted(orphans.len() as u64, "replay");
            self.note_set_aside(format!(
                "found {count} of no known score, now set aside in {}",
                aside.display()
            ));
        }
        self.has_orphans = false;
        Ok(())
    }

    fn drop_replays(&mut self, wanted: &Contents, outcome: &mut Outcome) {
        self.replays.retain(|name, _| {
            if wanted.saved.replays.contains_key(name) {
                return true;
            }
            let result = disk::remove(&self.path.join(replays::file(name)));
            let is_still_there = result.is_err();
            outcome.note(&replays::file(name), result);
            is_still_there
        });
    }

    /// Whether the folder now holds other data than ours, such as a backup. Missing files are not
    /// that, and neither is a last good config by itself.
    fn is_replaced(&self) -> bool {
        let is_another = self.identity.is_some() && disk::identity(&self.path) != self.identity;
        let mut data = self.files.iter().filter(|file| file.record != LAST_GOOD);
        data.any(|file| if is_another { file.exists() } else { file.is_replaced() })
    }

    pub fn replacement_warning(&self) -> Option<String> {
        (!self.is_restoring && self.is_replaced()).then(|| {
            format!(
                "another program has changed the files in {}, and the cabinet goes on with its \
                 own; restart it before the next coin or game to use them instead",
                self.path.display()
            )
        })
    }

    /// The last save. If another program has replaced the files, as when a backup is copied in
    /// before a restart, they stay for the next start and our data is set aside.
    pub fn close(&mut self, wanted: &Contents) -> Outcome {
        if let Err(outcome) = self.finish_restore(wanted) {
            return outcome;
        }
        let texts = wanted.texts();
        let stale = self.stale_files(wanted, &texts);
        let outcome = if self.is_replaced() {
            Outcome { unsaved_files: stale, error: Some(REFUSED.into()) }
        } else if self.files.iter().any(RecordFile::is_deleted) {
            // Even with nothing new, since the data is now only in memory.
            self.write(wanted, &texts, stale)
        } else {
            self.save(wanted)
        };
        if outcome.error.as_ref().is_none_or(|error| error.kind() != REFUSED) {
            return outcome;
        }
        match self.set_aside_ours(wanted) {
            Ok(()) => Outcome::default(),
            Err(error) => Outcome { error: Some(error), ..outcome },
        }
    }

    fn set_aside_ours(&mut self, wanted: &Contents) -> io::Result<()> {
        if wanted.saved == Saved::default() {
            return Ok(());
        }
        (self.lock)()?;
        let place = set_aside::next_folder(&self.path);
        for (name, script) in wanted.replays() {
            disk::save(&place.join(replays::file(name)), script.as_bytes())?;
        }
        for (record, text) in wanted.texts().iter().filter(|(_, text)| !text.is_empty()) {
            record.write(&place, text)?;
        }
        self.note_set_aside(format!(
            "the files in {} are not this run's, and are left for the next start; this run's \
             scores, credits and audits are set aside in {}",
            self.path.display(),
            place.display()
        ));
        Ok(())
    }

    /// The cause and the cure.
    pub fn explain(&self, error: &io::Error) -> String {
        let place = self.path.display();
        let cure = match error.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "free some space".into(),
            ErrorKind::ReadOnlyFilesystem => {
                "check the card with `dmesg`, mount it for writing, and restart the cabinet if it \
                 still cannot save"
                    .into()
            }
            ErrorKind::PermissionDenied => {
                format!("give {place} to the user that the cabinet runs as")
            }
            _ => "check the folder and its disk".into(),
        };
        format!("cannot save in {place}: {error}; {cure}")
    }
}
