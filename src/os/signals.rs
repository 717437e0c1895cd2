//! Makes signals pollable: each handler writes a byte to a socket pair.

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
    reader: UnixStream,
    stop: Arc<AtomicBool>,
    /// Whether standard error was a terminal at the start.
    had_terminal: bool,
}

impl Signals {
    pub fn catch() -> io::Result<Self> {
        let (reader, writer) = UnixStream::pair()?;
        reader.set_nonblocking(true)?;
        let stop = Arc::<AtomicBool>::default();
        for signal in [SIGTERM, SIGINT, SIGQUIT, SIGHUP] {
            if signal != SIGHUP {
                flag::register(signal, stop.clone())?;
            }
            pipe::register(signal, writer.try_clone()?)?;
        }
        Ok(Self { reader, stop, had_terminal: io::stderr().is_terminal() })
    }

    /// The signal received since the last call. A stop takes priority over a reload.
    pub fn take(&mut self) -> Option<Signal> {
        self.reader.read(&mut [0; 64]).ok().filter(|&signals| signals > 0)?;
        // SIGHUP means reload, except when it comes because our terminal was closed.
        let is_hung_up = self.had_terminal && !io::stderr().is_terminal();
        let must_stop = self.stop.load(Ordering::SeqCst) || is_hung_up;
        Some(if must_stop { Signal::Stop } else { Signal::Reload })
    }

    /// Sleeps until any of the signals comes.
    pub fn wait(mut self) -> io::Result<()> {
        self.reader.set_nonblocking(false)?;
        self.reader.read_exact(&mut [0])
    }
}

impl AsFd for Signals {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.reader.as_fd()
    }
}
