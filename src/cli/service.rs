//! `cabinet service`

use std::io::{self, Write};

use crate::control;
use crate::daemon::paths::SocketFlag;

/// Open the service menu on the cabinet's screen
///
/// Opened this way it offers everything, score reset and shutdown included, whatever
/// `service.access` says. A game in progress ends, and keeps its score.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cabinet service
  cabinet service && cabinet view    Work the menu from this terminal")]
pub struct Args {
    #[command(flatten)]
    socket: SocketFlag,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    control::open_service(&args.socket.find())?;
    Ok(writeln!(io::stdout(), "The service menu is open on the cabinet.")?)
}
