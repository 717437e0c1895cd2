//! `cabinet map`

use std::io::{self, BufRead, Read, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::check::TargetFlags;
use super::config::{EditTarget, change};
use super::inputs::{listen_to_devices, read_recording};
use crate::config::Config;
use crate::control;
use crate::daemon::backend::BackendEvent;
use crate::daemon::paths::DataFlag;
use crate::input::mapper::{Mapper, Progress, Question, TIME_TO_ANSWER};
use crate::input::{Control, Player, Remap};
use crate::linux::KEYS_SAVED;

/// Ask for each control of each player in turn, and write [keys]
///
/// Press the key, button or stick for each. To leave a control as it is, wait, or press the start
/// button once that is known. A running cabinet asks on its own screen too; a game in progress
/// ends, and keeps its score. Buttons on the GPIO header are set in [gpio] instead.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cabinet map
  cabinet config unset keys    Back to the usual meanings")]
pub struct Args {
    /// Take the presses from a recording made by evemu-record
    #[arg(long, value_name = "FILE.evemu")]
    from: Option<PathBuf>,
    /// Only save the answers on standard input, for the service menu
    #[arg(long, hide = true, conflicts_with = "from")]
    save: bool,
    #[command(flatten)]
    target_flags: TargetFlags,
    #[command(flatten)]
    data: DataFlag,
}

pub fn run(args: Args) -> Result<()> {
    let target = EditTarget::new(&args.target_flags, &args.data);
    let config = target.config_to_change()?;
    let mut dialogue = Dialogue::default();
    let learnt = match (&args.from, args.target_flags.resolve().running) {
        _ if args.save => {
            let mut line = String::new();
            io::stdin().lock().take(4096).read_line(&mut line)?;
            serde_json::from_str(&line).context("the answers are not understood")?
        }
        (Some(recording), _) => from_recording(recording, &mut dialogue)?,
        (None, Some(running)) => from_cabinet(&running.socket, &mut dialogue)?,
        (None, None) => from_devices(&config, &mut dialogue)?,
    };
    ensure!(
        !learnt.is_empty(),
        "nothing was pressed, so nothing has changed; `cabinet doctor` lists the devices found"
    );
    // The questions take a while, and the file may have been edited meanwhile.
    let before = target.config_to_change()?.keys.remapped();
    change(&target, &edits(&before, &learnt), &mut io::stdout())?;
    Ok(write!(io::stdout(), "{KEYS_SAVED}")?)
}

fn from_recording(path: &Path, dialogue: &mut Dialogue) -> Result<Vec<Remap>> {
    let (presses, mut mapper) = (read_recording(path)?.presses(), Mapper::new(0, true));
    dialogue.follow(mapper.progress());
    for (micros, press) in presses {
        mapper.advance_to(micros / 1000);
        mapper.press(micros / 1000, press);
        dialogue.follow(mapper.progress());
    }
    Ok(mapper.progress().learnt)
}

fn from_cabinet(socket: &Path, dialogue: &mut Dialogue) -> Result<Vec<Remap>> {
    control::open_map(socket)?;
    loop {
        let progress = control::status(socket)?.arcade.map;
        let progress = progress.context("it was left at the cabinet, so nothing has changed")?;
        dialogue.follow(progress.clone());
        if progress.asking.is_none() {
            return Ok(progress.learnt);
        }
        thread::sleep(Duration::from_millis(150));
    }
}

fn from_devices(config: &Config, dialogue: &mut Dialogue) -> Result<Vec<Remap>> {
    let mut mapper = Mapper::new(0, true);
    listen_to_devices(config, &mut |now, event| {
        mapper.advance_to(now);
        if let Some(BackendEvent::Press(press)) = event {
            mapper.press(now, press);
        }
        dialogue.follow(mapper.progress());
        Ok(mapper.asking().is_some())
    })?;
    Ok(mapper.progress().learnt)
}

/// What has been said on the terminal.
#[derive(Default)]
struct Dialogue(Option<Progress>);

impl Dialogue {
    fn follow(&mut self, progress: Progress) {
        let said = self.0.replace(progress.clone()).unwrap_or_else(|| {
            eprintln!(
                "Press each control, or wait {} s to leave it as it is.",
                TIME_TO_ANSWER / 1000
            );
            Progress::default()
        });
        for Remap { source, .. } in progress.learnt.iter().skip(said.learnt.len()) {
            eprintln!("  {source}");
        }
        if let Some(Question { player, control }) =
            progress.asking.filter(|&it| Some(it) != said.asking)
        {
            eprintln!("Player {}: {}?", player as u8 + 1, control.name());
        }
    }
}

/// An answer replaces its control's list, and its source leaves whatever else it would clash with.
fn edits(before: &[Remap], learnt: &[Remap]) -> Vec<(String, Option<String>)> {
    let is_replaced = |old: &Remap| {
        learnt.iter().any(|new| {
            let is_shared = new.player == old.player || new.source.is_keyboards();
            (new.player, new.control) == (old.player, old.control)
                || (new.source == old.source && is_shared)
        })
    };
    // A second encoder that sends the first one's keys follows `[keys]`.
    let is_needed = |new: &&Remap| {
        let twin = Remap { player: Player::One, ..**new };
        **new == twin || !(new.source.is_keyboards() && learnt.contains(&twin))
    };
    let kept = before.iter().filter(|old| !is_replaced(old));
    let after: Vec<_> = kept.chain(learnt.iter().filter(is_needed)).copied().collect();
    let mut edits = Vec::new();
    for (player, table) in [(Player::One, "keys"), (Player::Two, "keys.player2")] {
        for control in Control::ALL {
            let list = |all: &[Remap]| -> Vec<_> {
                let own = all.iter().filter(|it| (it.player, it.control) == (player, control));
                own.map(|it| it.source.to_string()).collect()
            };
            if list(before) != list(&after) {
                let value = Some(list(&after).join(", ")).filter(|list| !list.is_empty());
                edits.push((format!("{table}.{}", control.name()), value));
            }
        }
    }
    edits
}
