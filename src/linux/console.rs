//! Keeps the text console's cursor, messages and blanking off the picture.

use std::ffi::c_int;
use std::fs::{self, File};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use framebuffer::{Framebuffer, KdMode};
use rustix::fs::{Mode, OFlags};

use super::ioctl::{self, Get, Set};

const K_OFF: c_int = 4;

/// The console in graphics mode, until this is dropped.
pub struct Console {
    terminal: File,
    /// Where `terminal` is, unless it is standard input.
    path: Option<PathBuf>,
    keyboard_mode_before: Option<c_int>,
    restorer: Option<Child>,
}

impl Console {
    /// Takes the console on standard input, as the unit provides, or else the one on show.
    ///
    /// If we are killed, systemd resets the service's console, so its keyboard can safely be turned
    /// off too, which covers the moment between a keyboard's arrival and our grab. Any other
    /// console gets a child process that restores it.
    pub fn take(is_service: bool) -> io::Result<Self> {
        let mut console = if ioctl::get(io::stdin(), Get::ConsoleMode).is_ok() {
            let terminal = File::from(io::stdin().as_fd().try_clone_to_owned()?);
            let number = rustix::fs::minor(terminal.metadata()?.rdev());
            ioctl::set(&terminal, Set::ActiveConsole, number as c_int)?;
            Self { terminal, path: None, keyboard_mode_before: None, restorer: None }
        } else {
            let name = fs::read_to_string("/sys/class/tty/tty0/active")?;
            let path = PathBuf::from("/dev").join(name.trim());
            let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
            let terminal = rustix::fs::open(&path, flags, Mode::empty())?.into();
            Self { terminal, path: Some(path), keyboard_mode_before: None, restorer: None }
        };
        if !is_service {
            console.restorer = start_restorer(&console.terminal).ok();
        }
        console.set_mode(KdMode::Graphics)?;
        if is_service {
            console.keyboard_mode_before = Some(ioctl::get(&console.terminal, Get::KeyboardMode)?);
            ioctl::set(&console.terminal, Set::KeyboardMode, K_OFF)?;
        }
        Ok(console)
    }

    /// Takes it back if another program has returned it to text, and says whether it had to.
    pub fn reclaim(&self) -> bool {
        ioctl::get(&self.terminal, Get::ConsoleMode).is_ok_and(|mode| mode == KdMode::Text as c_int)
            && self.set_mode(KdMode::Graphics).is_ok()
    }

    fn set_mode(&self, mode: KdMode) -> io::Result<()> {
        let outcome = match &self.path {
            None => Framebuffer::set_kd_mode(mode),
            Some(path) => Framebuffer::set_kd_mode_ex(path, mode),
        };
        outcome.map(drop).map_err(io::Error::other)
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        // If these fail the console has been hung up, and whoever did that has reset it.
        if let Some(mode) = self.keyboard_mode_before {
            let _ = ioctl::set(&self.terminal, Set::KeyboardMode, mode);
        }
        let _ = self.set_mode(KdMode::Text);
        if let Some(restorer) = &mut self.restorer {
            let _ = restorer.kill().and_then(|()| restorer.wait());
        }
    }
}

/// A child that waits for its pipe from us to close. It has its own process group, so that a signal
/// to ours does not kill it.
fn start_restorer(terminal: &File) -> io::Result<Child> {
    let mut restorer = Command::new("/proc/self/exe");
    restorer.arg0("console-restorer").args(["run", "--restore-console"]).process_group(0);
    restorer.stdin(Stdio::piped()).stdout(terminal.try_clone()?).stderr(Stdio::null()).spawn()
}

/// What the restorer process does: waits for its parent to end, then puts the console in text mode.
pub fn restore_console_when_orphaned() -> io::Result<()> {
    io::copy(&mut io::stdin(), &mut io::sink())?;
    ioctl::set(io::stdout(), Set::ConsoleMode, KdMode::Text as c_int)
}
