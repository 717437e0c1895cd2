//! All of a cabinet's data at once, as a backup holds it. What is inside a record is not its affair.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use anyhow::{Context, anyhow, bail};
use serde::de::DeserializeOwned;

use super::folder::Contents;
use super::record::{Fault, Record};
use super::{ADJUSTMENTS, DAYS, LEDGER, RECORDS, SCORES, from_json, replays, restore, set_aside};
use crate::arcade::{Replays, Saved};
use crate::control::command::Restored;

/// The contents of files, by their paths within a data folder.
pub type Files = BTreeMap<String, Vec<u8>>;

/// One copy of each record that holds anything, and the replays.
pub fn encode(saved: &Saved) -> Files {
    let contents = Contents { saved: saved.clone(), ..Contents::default() };
    let empty = Contents::default().texts();
    let records = contents.texts().into_iter().filter(|record| !empty.contains(record));
    let records = records.map(|(record, text)| (record.file.into(), record.contents(&text).into()));
    let replays =
        contents.replays().map(|(name, script)| (replays::file(name), script.as_bytes().into()));
    records.chain(replays).collect()
}

/// Fails unless each file is sound and belongs in a data folder.
pub fn decode(mut files: Files) -> anyhow::Result<Saved> {
    fn take<T: DeserializeOwned + Default>(files: &mut Files, record: Record) -> anyhow::Result<T> {
        let Some(bytes) = files.remove(record.file) else { return Ok(T::default()) };
        let damaged = |why: io::Error| anyhow!("its {} is damaged ({why})", record.file);
        match record.parse(&bytes) {
            Ok(text) => from_json(&text).map_err(damaged),
            Err(Fault::Newer(version, _)) => bail!(
                "its {} is from a newer release (format {version}); upgrade this cabinet first",
                record.file
            ),
            Err(Fault::Damaged(why) | Fault::Forbidden(why)) => Err(damaged(why)),
            Err(Fault::Missing) => Ok(T::default()),
        }
    }
    let mut saved = Saved {
        scores: take(&mut files, SCORES)?,
        days: take(&mut files, DAYS)?,
        ledger: take(&mut files, LEDGER)?,
        adjustments: take(&mut files, ADJUSTMENTS)?,
        ..Saved::default()
    };
    let replay = |(path, bytes): (String, Vec<u8>)| {
        let name = path.strip_prefix(&replays::file(""));
        let replay = name.zip(String::from_utf8(bytes).ok());
        let replay = replay.filter(|(name, script)| replays::can_store(name, script));
        let (name, script) =
            replay.with_context(|| format!("its {path:?} is neither a record nor a replay"))?;
        anyhow::Ok((name.to_owned(), script.into()))
    };
    saved.replays = files.into_iter().map(replay).collect::<Result<Replays, _>>()?.into();
    saved.forget_orphans();
    Ok(saved)
}

/// What a start would find in a folder, and a note on each damaged file. Fails if a record may hold
/// data that cannot be read. Changes nothing.
pub fn read(data: &Path) -> anyhow::Result<(Saved, Vec<String>)> {
    fn take<T: DeserializeOwned + Default>(
        folder: &Path,
        record: Record,
        notes: &mut Vec<String>,
    ) -> anyhow::Result<T> {
        let (found, path) = (record.read(folder, from_json), folder.join(record.file));
        if found.newer.is_some() {
            bail!("{} is from a newer release; upgrade again, and use that", path.display());
        } else if found.is_forbidden {
            bail!("this user may not read {}; use sudo", path.display());
        }
        notes.extend(found.notes(folder));
        Ok(found.value.unwrap_or_default())
    }
    let (folder, mut notes) = (&restore::folder_in_force(data), Vec::new());
    let mut saved = Saved {
        scores: take(folder, SCORES, &mut notes)?,
        days: take(folder, DAYS, &mut notes)?,
        ledger: take(folder, LEDGER, &mut notes)?,
        adjustments: take(folder, ADJUSTMENTS, &mut notes)?,
        replays: replays::read(folder).into(),
    };
    saved.forget_orphans();
    Ok((saved, notes))
}

/// The data of a restore that is committed and not yet finished.
pub fn read_committed(data: &Path) -> Option<Restored> {
    Some(Restored { id: restore::committed(data)?, saved: read(data).ok()?.0 })
}

/// Whether the store keeps something under this name in a data folder.
pub fn is_own_name(name: &Path) -> bool {
    let folders = [replays::FOLDER, set_aside::FOLDER, restore::FOLDER, "damaged"];
    folders.map(Path::new).contains(&name)
        || RECORDS.iter().any(|record| record.copies(Path::new("")).iter().any(|it| it == name))
}
