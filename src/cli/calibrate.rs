//! `cabinet calibrate`

use std::io::{self, Write};

use crate::control;
use crate::daemon::paths::SocketFlag;

/// Show the touch calibration crosses on the cabinet's screen
///
/// They also put swapped and mirrored axes right. If nobody touches them, the cabinet goes back to
/// attract mode with nothing changed. A game in progress ends, and keeps its score.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cabinet calibrate")]
pub struct Args {
    #[command(flatten)]
    socket: SocketFlag,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    control::open_calibration(&args.socket.find())?;
    Ok(writeln!(io::stdout(), "Touch each cross on the cabinet's own screen, in turn.")?)
}
