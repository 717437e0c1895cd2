use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{FileExt, MetadataExt, fchown};
use std::path::Path;

use anyhow::anyhow;
use rustix::fs::{FlockOperation, flock};

use super::check::{Cabinet, Surroundings, advise, warn};
use crate::config::{Config, Problems, plain_key};
use crate::host::reload;
use crate::host::store::disk;

/// Read or change one key of the config file
///
/// A change is checked before it is written, and the file keeps its comments, owner and mode.
/// A running cabinet applies it at once.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cabinet config set cabinet.difficulty hard
  cabinet config set snake.step 120ms
  cabinet config set cabinet.games snake moles
  cabinet config get moles             Every value in force for one section
  cabinet config unset snake.step      Back to the preset's value")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    surroundings: Surroundings,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print a key's value in force, or each value of a section
    Get {
        /// A dotted name, such as snake.step
        key: String,
    },
    /// Give a key a value
    Set {
        /// A dotted name, such as snake.step
        key: String,
        /// The value; quotes and brackets may be left out
        #[arg(required = true, allow_negative_numbers = true)]
        value: Vec<String>,
    },
    /// Remove a key or a section from the file, so that its default or preset holds
    Unset {
        /// A dotted name, such as snake.step
        key: String,
    },
}

pub fn run(Args { action, surroundings }: Args) -> anyhow::Result<()> {
    match action {
        Action::Get { key } => get(&surroundings.cabinet().config, &plain_key(&key)),
        Action::Set { key, value } => {
            change(&surroundings, &plain_key(&key), Some(&value.join(" ")))
        }
        Action::Unset { key } => change(&surroundings, &plain_key(&key), None),
    }
}

fn get(path: &Path, key: &str) -> anyhow::Result<()> {
    let config = reload::load(path)?;
    let mut stdout = io::stdout().lock();
    match config.get(key)?.as_slice() {
        [] => advise("note", [format!("nothing is set under {key}")]),
        // Text comes without its quotes, as a shell script wants it.
        [(name, value)] if name == key => {
            writeln!(
                stdout,
                "{}",
                serde_json::from_str::<String>(value).as_ref().unwrap_or(value)
            )?;
        }
        settings => {
            settings.iter().try_for_each(|(name, value)| writeln!(stdout, "{name} = {value}"))?
        }
    }
    advise("note", config.overrides(Some(key)));
    Ok(())
}

fn change(surroundings: &Surroundings, key: &str, value: Option<&str>) -> anyhow::Result<()> {
    let Cabinet { config: path, screen, .. } = surroundings.cabinet();
    let (name, path) = (path.to_string_lossy(), &path);
    // A message may quote a line that only the change would have written.
    let refused = |problems: Problems| anyhow!("{problems}\n\nnote: {name} is unchanged");

    let _turn = take_turn(path);
    let old_bytes = reload::contents(path)?.unwrap_or_default();
    let old = Config::parse(&name, &old_bytes).ok();
    let (bytes, new) = Config::edit(&name, &old_bytes, key, value).map_err(refused)?;
    // Where the file was already too fine for this screen, the screen is probably another.
    if old.as_ref().is_none_or(|old| old.fits(screen).is_ok()) {
        new.fits(screen).map_err(refused)?;
    }
    if bytes != old_bytes {
        save(path, &bytes).map_err(|error| cannot_write(path, &error))?;
    }

    let mut stdout = io::stdout().lock();
    match old.as_ref().map(|old| new.changes_from(old)).as_deref() {
        None => writeln!(stdout, "{name} is valid again")?,
        Some([]) => writeln!(stdout, "{key}: the value in force is the same as before")?,
        Some(changes) => changes.iter().try_for_each(|change| writeln!(stdout, "{change}"))?,
    }
    warn(&reload::decorated(new.clone()));
    advise("note", new.overrides(Some(key)));
    advise("note", old.iter().flat_map(|old| new.new_score_tables(old.json())));
    Ok(())
}

/// Locks the file, so that two changes at once do not lose one. Whoever held the lock before us
/// may have replaced the file, and then we try again.
fn take_turn(path: &Path) -> Option<File> {
    loop {
        let file = path.is_file().then(|| File::open(path).ok())??;
        flock(&file, FlockOperation::LockExclusive).ok()?;
        if file.metadata().ok()?.ino() == fs::metadata(path).ok()?.ino() {
            return Some(file);
        }
    }
}

/// Replaces the file in one step where that keeps its owner and links, else writes it in place.
fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = OpenOptions::new().write(true).create(true).truncate(false).open(path)?;
    let old = file.metadata()?;
    if !old.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    if old.nlink() == 1 {
        let dress = |new: &File| {
            fchown(new, Some(old.uid()), Some(old.gid()))?;
            new.set_permissions(old.permissions())
        };
        let can_stay =
            [ErrorKind::PermissionDenied, ErrorKind::ResourceBusy, ErrorKind::ReadOnlyFilesystem];
        match disk::replace(&fs::canonicalize(path)?, bytes, dress) {
            Err(error) if can_stay.contains(&error.kind()) => {}
            outcome => return outcome,
        }
    }
    // The new end goes first: if the disk is full, nothing of the old text is lost yet.
    let (overlap, growth) = bytes.split_at(bytes.len().min(old.len() as usize));
    file.write_all_at(growth, old.len()).inspect_err(|_| drop(file.set_len(old.len())))?;
    file.write_all(overlap)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()
}

fn cannot_write(path: &Path, error: &io::Error) -> anyhow::Error {
    let cure = match error.kind() {
        ErrorKind::PermissionDenied => "run this again with sudo",
        ErrorKind::NotFound => "make its folder, or name another file with --config",
        _ => "`cabinet doctor` checks the disk",
    };
    anyhow!("cannot write {}: {error}; {cure}", path.display())
}
