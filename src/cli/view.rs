//! `cabinet view`: the running cabinet in a terminal or a browser.

use std::io::{self, Write};

use crate::control;
use crate::daemon::paths::SocketFlag;
use crate::os::signals::Signals;
use crate::viewer::terminal;
use crate::viewer::web::{self, Role};

/// Watch and play the running cabinet in this terminal, or in a browser
///
/// Keys and clicks reach the cabinet as a player's would, but 5 gives a service credit and not
/// a coin. Ctrl+C leaves.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cabinet view
  ssh -t -L 8481:127.0.0.1:8481 pi@arcade cabinet view --port 8481
                                 then open the address that it prints")]
pub struct Args {
    /// Serve a page on this port of 127.0.0.1 instead; 0 picks a free one
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    #[command(flatten)]
    socket: SocketFlag,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let socket = args.socket.find();
    // Fails here, and not later on the page, if the cabinet cannot be reached.
    control::status(&socket)?;
    let Some(port) = args.port else {
        terminal::check()?;
        return terminal::show(&socket, terminal::Role::View);
    };
    let signals = Signals::catch()?;
    let listener = web::listen(port)?;
    let port = listener.local_addr()?.port();
    writeln!(io::stdout(), "{}", web::serve(listener, socket, Role::view()?)?)?;
    let _ = writeln!(
        io::stderr(),
        "open that address in a browser; from another machine, connect with \
         `ssh -L {port}:127.0.0.1:{port}`; Ctrl+C ends the view"
    );
    Ok(signals.wait()?)
}
