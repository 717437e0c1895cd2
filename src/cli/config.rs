use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, anyhow};

use super::check::{Target, TargetFlags, advise, warn, warn_of_closed_files};
use crate::config::{Config, Problems, plain_key};
use crate::control;
use crate::daemon::paths::{DataFlag, SYSTEM_CONFIG, is_same_file};
use crate::daemon::{config_file, pictures, reload, store};

/// Read or change one key of the config file
///
/// A change is checked before it is written, and the file keeps its comments, owner and mode.
/// With a cabinet running, the command returns once that has applied the change, or refused it.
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
    target_flags: TargetFlags,
    #[command(flatten)]
    data: DataFlag,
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

pub fn run(Args { action, target_flags, data }: Args) -> anyhow::Result<()> {
    let target = EditTarget::new(&target_flags, &data);
    let change = |key: &str, value| change(&target, &[(plain_key(key), value)], &mut io::stdout());
    match action {
        Action::Get { key } => get(&target, &plain_key(&key)),
        Action::Set { key, value } => change(&key, Some(value.join(" "))),
        Action::Unset { key } => change(&key, None),
    }
}

/// The cabinet whose file it is, and its data folder if that is known.
pub struct EditTarget {
    cabinet: Target,
    data: Option<PathBuf>,
}

impl EditTarget {
    pub fn new(target_flags: &TargetFlags, data: &DataFlag) -> Self {
        let mut cabinet = target_flags.resolve();
        // Of a cabinet that runs on another file, only the screen is used.
        cabinet.running.take_if(|running| !is_same_file(&running.config_file, &cabinet.config));
        let is_usual = target_flags.config.config.is_none()
            || is_same_file(&cabinet.config, SYSTEM_CONFIG.as_ref());
        let data = (is_usual || data.data.is_some()).then(|| data.find());
        Self { cabinet, data }
    }

    /// The config that [`change`] would start from.
    pub fn config_to_change(&self) -> anyhow::Result<Config> {
        let path = &self.cabinet.config;
        let bytes = reload::contents(path)?.unwrap_or_default();
        let config = Config::parse(&path.to_string_lossy(), &bytes)?;
        Ok(if config.is_vacant() { self.config_in_force()?.unwrap_or(config) } else { config })
    }

    /// What the cabinet runs on, or last ran on, which differs from an empty or invalid file.
    fn config_in_force(&self) -> anyhow::Result<Option<Config>> {
        let path = &self.cabinet.config;
        let Some(running) = &self.cabinet.running else {
            return Ok(self.data.as_ref().and_then(|data| store::last_good_config(data, path)));
        };
        let (text, _) = control::config(&running.socket)
            .context("cannot ask the running cabinet for its config")?;
        Ok(Some(Config::parse(&path.to_string_lossy(), text.as_bytes())?))
    }

    /// An empty file is more often an accident than a request for free play and every other
    /// default.
    fn in_place_of_empty_file(&self) -> anyhow::Result<Option<Config>> {
        let config = self.config_in_force()?.filter(|config| !config.is_vacant());
        let name = self.cabinet.config.display();
        let note = format!("{name} is empty or missing, so this goes by the config last in force");
        advise("note", config.is_some().then_some(note));
        Ok(config)
    }
}

fn get(target: &EditTarget, key: &str) -> anyhow::Result<()> {
    let path = &target.cabinet.config;
    let config = match reload::load(path) {
        Ok(config) if config.is_vacant() => target.in_place_of_empty_file()?.unwrap_or(config),
        Err(error) if !path.exists() => target.in_place_of_empty_file()?.ok_or(error)?,
        loaded => loaded?,
    };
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

/// Sets each key, or unsets it by `None`, in one save.
pub fn change(
    target: &EditTarget,
    edits: &[(String, Option<String>)],
    stdout: &mut dyn Write,
) -> anyhow::Result<()> {
    let Target { config: path, screen, running } = &target.cabinet;
    let name = path.to_string_lossy();
    // A message may quote a line that only the change would have written.
    let refused = |problems: Problems| anyhow!("{problems}\n\nnote: {name} is unchanged");

    let _lock = config_file::Lock::take(path);
    let in_file = reload::contents(path)?.unwrap_or_default();
    let (mut start, mut old) = (in_file.clone(), Config::parse(&name, &in_file).ok());
    let was_valid = old.is_some();
    let was_empty = old.as_ref().is_some_and(Config::is_vacant);
    if was_empty {
        if let Some(in_force) = target.in_place_of_empty_file()? {
            (start, old) = (in_force.text().into(), Some(in_force));
        }
    }
    let (bytes, new) = Config::edit_keys(&name, &start, edits).map_err(refused)?;
    // If the old file did not fit this screen either, it is probably meant for another screen.
    if old.as_ref().is_none_or(|old| old.fits(screen.clone()).is_ok()) {
        new.fits(screen.clone()).map_err(refused)?;
    }
    // The cabinet may be running on something older than a file that it refused.
    if running.is_some() || !was_valid {
        old = target.config_in_force().ok().flatten().or(old);
    }
    if bytes != in_file {
        config_file::save(path, &bytes)?;
    }
    if let Some(running) = running.as_ref().filter(|_| !new.is_vacant()) {
        control::reload(&running.socket).with_context(|| {
            format!("{name} is saved, but the running cabinet has not applied it")
        })?;
    }

    let changes = old.as_ref().map(|old| new.changes_from(old)).unwrap_or_default();
    if !was_valid {
        writeln!(stdout, "{name} is valid again")?;
    } else if changes.is_empty() {
        for (key, _) in edits {
            writeln!(stdout, "{key}: the value in force is the same as before")?;
        }
    }
    changes.iter().try_for_each(|change| writeln!(stdout, "{change}"))?;
    let sets_a_key = edits.iter().any(|(_, value)| value.is_some());
    if was_empty && sets_a_key && running.is_none() && target.data.is_none() {
        let note = format!(
            "{name} was empty or missing, so every other key has its default; with --data, a \
             change to an empty file starts from that cabinet's last good config"
        );
        advise("note", [note]);
    }
    warn(&reload::with_owner_files(new.clone()));
    warn_of_closed_files(&new, path);
    // A folder of photos takes a while to read, so a change to another key does not wait for it.
    if edits.iter().any(|(key, _)| ["cabinet.logo", "attract.slides"].contains(&&*plain_key(key))) {
        advise("warning", pictures::faults(&new, screen));
    }
    advise("note", edits.iter().flat_map(|(key, _)| new.overrides(Some(key))));
    advise("note", old.iter().flat_map(|old| new.new_score_tables(old.json())));
    advise("note", running.is_some().then(|| "the running cabinet has applied it".into()));
    Ok(())
}
