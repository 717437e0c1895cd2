//! `cabinet reload`

use std::io::{self, Write};

use crate::control;
use crate::daemon::paths::SocketFlag;
use crate::os::logging;

/// Have the running cabinet read its config file now, and say what came of it
///
/// Saving the file is usually enough. This also applies an empty or missing file, and fails with
/// the reason if the file is refused. `systemctl reload cabinet` runs it.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cabinet reload")]
pub struct Args {
    #[command(flatten)]
    socket: SocketFlag,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let changes = control::reload(&args.socket.find())?;
    let mut out = io::stdout().lock();
    changes.iter().try_for_each(|change| writeln!(out, "{}", logging::printable(change)))?;
    Ok(writeln!(out, "The config file is in force.")?)
}
