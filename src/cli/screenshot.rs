//! `cabinet screenshot`

use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{anyhow, ensure};

use crate::control;
use crate::daemon::paths::SocketFlag;

/// Save the running cabinet's picture as a PNG file
///
/// The picture is upright, and has exactly the colours that the screen holds.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cabinet screenshot now.png
  ssh pi@arcade cabinet screenshot - > now.png")]
pub struct Args {
    /// The file to write, or - for standard output
    #[arg(value_name = "FILE.png")]
    file: PathBuf,
    #[command(flatten)]
    socket: SocketFlag,
}

pub fn run(Args { file, socket }: Args) -> anyhow::Result<()> {
    let png = control::screenshot(&socket.find())?.png();
    if file.as_os_str() == "-" {
        ensure!(!io::stdout().is_terminal(), "a PNG would garble this terminal; name a file");
        io::stdout().write_all(&png)?;
        return Ok(io::stdout().flush()?);
    }
    fs::write(&file, png).map_err(|error| {
        anyhow!(
            "cannot write {}: {error}; name a file in a folder that you can write",
            file.display()
        )
    })
}
