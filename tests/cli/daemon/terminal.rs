//! `view` and `sim --terminal`, on a pseudo-terminal.

use std::io::Read;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::fs::OpenOptionsExt;
use std::sync::{Arc, Mutex};

use rustix::termios::{self, LocalModes, Winsize};

use super::*;

const COLUMNS: u16 = 100;
const ROWS: u16 = 31;

#[allow(unsafe_code)]
fn pseudo_terminal() -> (File, OwnedFd) {
    let mut options = File::options();
    let ours =
        options.read(true).write(true).custom_flags(libc::O_NOCTTY).open("/dev/ptmx").unwrap();
    let flags = libc::O_RDWR | libc::O_NOCTTY | libc::O_CLOEXEC;
    // SAFETY: neither call takes a pointer, and the second returns a new descriptor or fails.
    let theirs = unsafe {
        libc::unlockpt(ours.as_raw_fd());
        let fd = libc::ioctl(ours.as_raw_fd(), libc::TIOCGPTPEER, flags);
        assert!(fd >= 0);
        OwnedFd::from_raw_fd(fd)
    };
    (ours, theirs)
}

pub struct Terminal {
    pub process: Process,
    keyboard: File,
    line: OwnedFd,
    output: Arc<Mutex<Vec<u8>>>,
}

impl Terminal {
    fn run(home: &Home, arguments: &str) -> Self {
        let terminal = Self::start(home, arguments);
        terminal.shows("▀");
        terminal
    }

    pub fn start(home: &Home, arguments: &str) -> Self {
        let (keyboard, line) = pseudo_terminal();
        let size = Winsize { ws_col: COLUMNS, ws_row: ROWS, ws_xpixel: 0, ws_ypixel: 0 };
        termios::tcsetwinsize(&line, size).unwrap();

        let end = || line.try_clone().unwrap();
        let mut command = home.command(arguments);
        command.stdin(end()).stdout(end()).stderr(end()).env("TERM", "xterm-256color");
        let process = Process(command.spawn().unwrap());

        let output = Arc::<Mutex<Vec<u8>>>::default();
        let (mut screen, seen) = (keyboard.try_clone().unwrap(), output.clone());
        std::thread::spawn(move || {
            let mut bytes = [0; 65536];
            while let Ok(length @ 1..) = screen.read(&mut bytes) {
                seen.lock().unwrap().extend(&bytes[..length]);
            }
        });
        Self { process, keyboard, line, output }
    }

    pub fn types(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    #[track_caller]
    pub fn shows(&self, text: &str) {
        eventually(|| String::from_utf8_lossy(&self.output.lock().unwrap()).contains(text));
    }

    /// As `shows`, whatever changes of colour come between the letters.
    #[track_caller]
    fn says(&self, words: &str) {
        eventually(|| {
            let output = String::from_utf8_lossy(&self.output.lock().unwrap()).into_owned();
            let texts = output.split('\x1b').filter_map(|code| code.split_once(['m', 'H']));
            texts.map(|(_, text)| text).collect::<String>().contains(words)
        });
    }

    #[track_caller]
    fn ends_restored(mut self, status: i32) {
        assert_eq!(self.process.end().code(), Some(status));
        let modes = termios::tcgetattr(&self.line).unwrap().local_modes;
        assert!(modes.contains(LocalModes::ECHO | LocalModes::ICANON | LocalModes::ISIG));
        // The mouse is off, the cursor on, and the shell's screen back.
        ["\x1b[?1000l", "\x1b[?25h", "\x1b[?1049l"].into_iter().for_each(|code| self.shows(code));
    }
}

#[test]
fn words_are_text_and_keys_and_clicks_reach_the_cabinet() {
    let home = Home::new();
    let _sim = home.sim();
    let mut terminal = Terminal::run(&home, "view");
    terminal.types("\r");
    home.reaches("menu");
    terminal.says("Labyrinth");

    let status = home.status();
    let mut targets = status["targets"].as_array().unwrap().iter();
    let card = targets.find(|target| target["name"] == "moles").unwrap();
    let centre =
        |start: &str, side: &str| card[start].as_u64().unwrap() + card[side].as_u64().unwrap() / 2;
    // At this size a cell is 8 by 16 pixels, and the terminal counts from 1.
    let (column, row) = (centre("x", "width") / 8 + 1, centre("y", "height") / 16 + 1);
    terminal.types(&format!("\x1b[<0;{column};{row}M\x1b[<0;{column};{row}m"));
    home.reaches("moles.start");
    terminal.types("\x1b");
    home.reaches("menu");
    terminal.types("\x03");
    terminal.ends_restored(0);
}

#[test]
fn the_terminal_is_restored_after_a_signal_or_the_cabinets_death() {
    let home = Home::new();
    let sim = home.sim();
    for signal in [Signal::TERM, Signal::INT, Signal::HUP, Signal::QUIT] {
        let terminal = Terminal::run(&home, "view");
        terminal.process.signal(signal);
        terminal.ends_restored(0);
    }
    let terminal = Terminal::run(&home, "view");
    drop(sim);
    terminal.shows("the cabinet has stopped");
    terminal.ends_restored(1);
}

#[test]
fn the_simulator_plays_in_a_terminal_with_its_switches() {
    let home = Home::new();
    let mut terminal = Terminal::run(&home, "sim --terminal");
    terminal.types("\x1b[17~");
    eventually(|| home.status()["switches"] == "0100");
    terminal.types("\x03");
    terminal.ends_restored(0);

    let terminal = Terminal::run(&home, "sim --terminal");
    terminal.process.signal(Signal::TERM);
    terminal.ends_restored(0);
}

#[test]
fn without_a_terminal_it_points_to_the_browser() {
    Home::new().fails("sim --terminal", "use a browser with --port");
}
