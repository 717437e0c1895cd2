//! Signals as something that `poll` can wait for.

use std::io::{self, IsTerminal, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::{flag, low_level::pipe};

pub enum Signal {
    Stop,
    Reload,
}

pub struct Signals {
    bell: UnixStream,
    stop: Arc<AtomicBool>,
    had_terminal: bool,
}

impl Signals {
    pub fn catch() -> io::Result<Self> {
        let (bell, clapper) = UnixStream::pair()?;
        bell.set_nonblocking(true)?;
        let stop = Arc::<AtomicBool>::default();
        for signal in [SIGTERM, SIGINT, SIGQUIT, SIGHUP] {
            if signal != SIGHUP {
                flag::register(signal, stop.clone())?;
            }
            pipe::register(signal, clapper.try_clone()?)?;
        }
        Ok(Self { bell, stop, had_terminal: io::stderr().is_terminal() })
    }

    /// What has come since the last call.
    pub fn take(&mut self) -> Option<Signal> {
        self.bell.read(&mut [0; 64]).ok().filter(|&signals| signals > 0)?;
        // SIGHUP asks a daemon to reload, unless it says that the terminal's window was closed.
        let is_hung_up = self.had_terminal && !io::stderr().is_terminal();
        let must_stop = self.stop.load(Ordering::SeqCst) || is_hung_up;
        Some(if must_stop { Signal::Stop } else { Signal::Reload })
    }

    /// Sleeps until any of the signals comes.
    pub fn wait(mut self) -> io::Result<()> {
        self.bell.set_nonblocking(false)?;
        self.bell.read_exact(&mut [0])
    }
}

impl AsFd for Signals {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.bell.as_fd()
    }
}
