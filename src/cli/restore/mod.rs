//! `cabinet restore`

mod archive;
mod install;
mod kept;
mod plan;
mod stage;

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};

use self::plan::Plan;
use super::backup::contents::{Backup, Cabinet, summary_of};
use super::check::advise;
use crate::arcade::Saved;
use crate::control;
use crate::daemon::paths::PathFlags;
use crate::daemon::{reload, store};
use crate::engine::words::counted;
use crate::os::logging::printable;

/// Put a backup's config, files and data in place, and keep what they replace
///
/// The whole backup is checked first. A running cabinet takes it up at once, and ends any game.
/// A power cut leaves the old cabinet or the new.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cabinet restore cabinet.tar.gz
  ssh pi@second cabinet restore - --settings-only --yes < cabinet.tar.gz
  cabinet restore /var/lib/cabinet/set-aside/0001    Undo a restore")]
pub struct Args {
    /// A backup, - for standard input, or a folder in set-aside/
    file: PathBuf,
    /// Restore only the config and its files; leave scores, money and calibration alone
    #[arg(long)]
    settings_only: bool,
    /// Do not ask first
    #[arg(long, short)]
    yes: bool,
    #[command(flatten)]
    paths: PathFlags,
}

pub fn run(Args { file, settings_only, yes, paths }: Args) -> anyhow::Result<()> {
    let is_stdin = file == Path::new("-");
    let name = if is_stdin { "standard input".into() } else { file.display().to_string() };
    let refused = |error: anyhow::Error| {
        let why = printable(format!("{error:#}").trim_end());
        anyhow!("cannot restore {name}: {why}\nnote: nothing has changed")
    };
    let mut cabinet = Cabinet::find(&paths)?;
    let mut backup = read(&file, &cabinet).map_err(refused)?;
    backup.data.take_if(|_| settings_only);
    check_fit(&backup, &cabinet).map_err(refused)?;

    let mut plan = Plan::new(&backup, &cabinet).map_err(refused)?;
    let is_same = reload::contents(&cabinet.config)?.as_ref() == Some(&plan.config);
    if backup.data.is_none() && is_same && plan.changed().next().is_none() {
        return Ok(writeln!(io::stdout(), "The cabinet has these settings already.")?);
    }
    // Losing the reader, as to `head`, must not end the command halfway or as a success.
    let say = |text: String| drop(writeln!(io::stdout(), "{}", printable(&text)));
    say(describe(&backup, &plan, &cabinet)?);
    if !yes {
        ask(is_stdin)?;
        // The answer may have been long in coming.
        cabinet = Cabinet::find(&paths)?;
        plan = Plan::new(&backup, &cabinet).map_err(refused)?;
    }

    let kept = install::install(&plan, backup.data.as_ref(), &cabinet)?;
    let in_force = cabinet.running_on_config().map(|_| ", and the running cabinet has taken it up");
    say(format!("It is restored{}.", in_force.unwrap_or_default()));
    if let Some(restored) = &backup.data {
        money_left_behind(&store::read(&kept).0, restored).into_iter().for_each(say);
    }
    say(format!("What it replaces is kept in {}. To go back, run:", kept.display()));
    say(format!("  {}", undo_command(&kept, &paths)));
    Ok(())
}

fn read(file: &Path, cabinet: &Cabinet) -> anyhow::Result<Backup> {
    if file == Path::new("-") {
        ensure!(
            !io::stdin().is_terminal(),
            "it is a terminal; send a backup to it, without ssh -t"
        );
        return archive::read(io::stdin().lock());
    }
    if file.is_dir() {
        let mut warnings = Vec::new();
        let backup = kept::read(file, cabinet, &mut warnings);
        advise("warning", warnings.iter().map(|warning| printable(warning)));
        return backup;
    }
    let opened = File::open(file).map_err(|error| anyhow!("{error}; check its name"))?;
    let size = opened.metadata()?.len();
    ensure!(size <= archive::LARGEST_ARCHIVE, archive::too_large(&format!("{} MiB", size >> 20)));
    archive::read(opened)
}

/// A running cabinet would refuse a config whose games do not fit its screen.
fn check_fit(backup: &Backup, cabinet: &Cabinet) -> anyhow::Result<()> {
    let Some((socket, _)) = cabinet.running_on_config() else { return Ok(()) };
    let Some(screen) = control::config(socket)?.1 else { return Ok(()) };
    backup.config.parse()?.fits(screen).context("its config does not suit this cabinet's screen")
}

fn describe(backup: &Backup, plan: &Plan, cabinet: &Cabinet) -> anyhow::Result<String> {
    let made = if backup.made.is_empty() { String::new() } else { format!(" of {}", backup.made) };
    let mut lines = vec![format!("From the backup{made} come {}. This will:", backup.summary()?)];
    let verb = |path: &Path| if path.exists() { "replace" } else { "write" };
    lines.push(format!("  {} {}", verb(&cabinet.config), cabinet.config.display()));
    for placement in &plan.placements {
        let path = cabinet.config_folder().join(&placement.place);
        let (name, count) = (path.display(), counted(placement.blobs.len() as u64, "file"));
        match (placement.is_in_place, placement.named.is_folder) {
            (true, _) => {}
            (false, true) => {
                lines.push(format!("  {} the folder {name}, with {count}", verb(&path)))
            }
            (false, false) => lines.push(format!("  {} {name}", verb(&path))),
        }
        if placement.is_moved() {
            let (keys, was) = (placement.named.keys.join(" and "), placement.named.path.display());
            lines.push(format!("  have {keys} name {name}, in place of {was}"));
        }
    }
    if backup.data.is_none() {
        lines.push("  leave the scores, money and calibration alone".into());
    } else {
        let now = match &cabinet.running {
            Some((socket, _)) => control::records(socket)?.0.saved,
            None => store::read(&cabinet.data).0,
        };
        let data = cabinet.data.display();
        lines.push(format!("  replace the data in {data}, which has {}", summary_of(&now)));
        lines.extend(cabinet.running.as_ref().map(|_| "  end any game in progress".into()));
    }

    for named in backup.config.parse()?.named_files() {
        let path = cabinet.config_folder().join(&named.path);
        if !backup.files.contains_key(&named.keys[0]) && !path.exists() {
            let (key, path) = (&named.keys[0], path.display());
            let warning = format!("{key} names {path}, which is neither in the backup nor here");
            advise("warning", [printable(&warning)]);
        }
    }
    let was_refused = "when the backup was made its config file was refused, so this is the one \
                       then in force; the file is config/refused.toml in the backup";
    advise("note", backup.config.refused.as_ref().map(|_| was_refused.into()));
    Ok(lines.join("\n"))
}

fn ask(is_stdin_taken: bool) -> anyhow::Result<()> {
    ensure!(
        !is_stdin_taken && io::stdin().is_terminal() && io::stderr().is_terminal(),
        "there is no terminal to ask on, so nothing has changed; add --yes to restore it"
    );
    write!(io::stderr(), "Restore it? [y/N] ")?;
    let answer = io::stdin().lines().next().transpose()?.unwrap_or_default();
    ensure!(["y", "yes"].contains(&&*answer.trim().to_lowercase()), "nothing has changed");
    Ok(())
}

/// What the replaced books knew of that the restored ones do not.
fn money_left_behind(replaced: &Saved, restored: &Saved) -> Vec<String> {
    let (replaced, restored) = (&replaced.ledger, &restored.ledger);
    let mut lines = Vec::new();
    if replaced.total.coins > restored.total.coins {
        let more = counted(replaced.total.coins - restored.total.coins, "coin");
        lines.push(format!("The replaced books had taken {more} more than the restored ones."));
    }
    let in_play = replaced.in_play.as_ref().map_or(0, |paid| paid.coins);
    if let unspent @ 1.. = u64::from(replaced.credits) + u64::from(in_play) {
        lines.push(format!(
            "Players had credit for {}, counting any game cut short, and now have {}. \
             `cabinet credits add` can make that up.",
            counted(unspent, "coin"),
            restored.credits,
        ));
    }
    lines
}

fn undo_command(kept: &Path, paths: &PathFlags) -> String {
    let quoted = |path: &Path| {
        let path = path.to_string_lossy();
        let is_safe = path.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
        if is_safe { path.into() } else { format!("'{}'", path.replace('\'', r"'\''")) }
    };
    let flags = [
        ("config", &paths.config.config),
        ("data", &paths.data.data),
        ("socket", &paths.socket.socket),
    ];
    let flags = flags
        .iter()
        .filter_map(|(flag, path)| Some(format!(" --{flag} {}", quoted(path.as_ref()?))));
    let sudo = if std::env::var_os("SUDO_USER").is_some() { "sudo " } else { "" };
    format!("{sudo}cabinet restore {}{}", quoted(kept), flags.collect::<String>())
}
