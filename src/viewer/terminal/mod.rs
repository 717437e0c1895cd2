//! The cabinet in a terminal: its picture in half-blocks, its words as text, keys and the mouse.

mod cells;
mod escapes;
mod events;

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::mpsc::{self, SyncSender};
use std::time::{Duration, Instant};
use std::{env, panic, thread};

use anyhow::ensure;
use crossterm::event::{self, DisableMouseCapture, Event};
use crossterm::terminal::{self, DisableLineWrap, EnableLineWrap};
use crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, style};
use rustix::termios;

use self::cells::{Grid, Layout};
use self::escapes::ColourMode;
use self::events::{Escape, UserAction};
use crate::control::Viewer;
use crate::control::protocol::{Caption, Frame, ViewerMessage};
use crate::engine::equipment::Switches;
use crate::engine::geometry::Size;
use crate::input::Input;
use crate::os::logging;
use crate::os::signals::Signals;

/// Twenty pictures a second is as much as a terminal over SSH will take.
const FRAME_PERIOD: Duration = Duration::from_millis(50);
/// Reports clicks and drags. Crossterm's own command would report every move as well.
const REPORT_MOUSE: &str = "\x1b[?1000h\x1b[?1002h\x1b[?1006h";

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Function keys stand in for the slide switches.
    Simulator,
    View,
}

pub fn check() -> anyhow::Result<()> {
    ensure!(
        io::stdin().is_terminal() && io::stdout().is_terminal(),
        "this needs a terminal; over SSH use `ssh -t`, or use a browser with --port"
    );
    ensure!(
        env::var("TERM").as_deref() != Ok("dumb"),
        "this terminal cannot draw (TERM is dumb); use another, or a browser with --port"
    );
    Ok(())
}

/// Shows the cabinet at `socket` until Ctrl+C, a signal or the cabinet's end.
pub fn show(socket: &Path, role: Role) -> anyhow::Result<()> {
    let signals = Signals::catch()?;
    let mut viewer = Viewer::open(socket, matches!(role, Role::View))?;
    let act = viewer.controls()?;
    let _log = logging::pause();
    let _raw_mode = RawMode::begin()?;

    let (sender, receiver) = mpsc::sync_channel(0);
    spawn_source(&sender, || Ok(ViewEvent::Typed(event::read()?)));
    let mut next_frame = Instant::now();
    spawn_source(&sender, move || {
        thread::sleep(next_frame.saturating_duration_since(Instant::now()));
        viewer.send(&ViewerMessage::Next)?;
        let mut pixels = Vec::new();
        let frame = viewer.frame(&mut pixels)?;
        next_frame = Instant::now() + FRAME_PERIOD;
        Ok(ViewEvent::Frame(frame, pixels))
    });
    thread::spawn(move || signals.wait().map(|()| sender.send(Ok(ViewEvent::Signal)).is_ok()));

    let mut window = Window::new(role);
    let mut escape = Escape::default();
    loop {
        let Ok(received) = receiver.recv_timeout(escape.time_left(Instant::now())) else {
            escape.release().map_or(Ok(()), &act)?;
            continue;
        };
        match received? {
            ViewEvent::Signal => break,
            ViewEvent::Frame(frame, pixels) => {
                window.take(frame, &pixels);
                window.draw()?;
            }
            ViewEvent::Typed(event) => match events::action_of(&event, window.layout) {
                UserAction::Leave => break,
                UserAction::Redraw => {
                    window.shown = Grid::default();
                    window.draw()?;
                }
                UserAction::Flip(index) if role == Role::Simulator => {
                    let mut switches: Switches =
                        window.caption.switches.parse().unwrap_or_default();
                    switches.0[index] ^= true;
                    window.caption.switches = switches.to_string();
                    act(Input::Switches(switches))?;
                }
                UserAction::Flip(_) => {}
                UserAction::Escape => {
                    escape.press(Instant::now()).into_iter().try_for_each(&act)?
                }
                UserAction::Inputs(inputs) => inputs.into_iter().try_for_each(&act)?,
            },
        }
    }
    Ok(())
}

enum ViewEvent {
    Frame(Frame, Vec<u8>),
    Typed(Event),
    Signal,
}

/// Sends each result of `wait` from a thread of its own, until the receiver is dropped.
fn spawn_source(
    sender: &SyncSender<anyhow::Result<ViewEvent>>,
    mut wait: impl FnMut() -> anyhow::Result<ViewEvent> + Send + 'static,
) {
    let sender = sender.clone();
    thread::spawn(move || while sender.send(wait()).is_ok() {});
}

struct Window {
    role: Role,
    colour_mode: ColourMode,
    caption: Caption,
    picture: Vec<u8>,
    layout: Layout,
    shown: Grid,
}

impl Window {
    fn new(role: Role) -> Self {
        let (caption, layout, shown) = Default::default();
        Self {
            role,
            colour_mode: ColourMode::for_this_terminal(),
            caption,
            picture: Vec::new(),
            layout,
            shown,
        }
    }

    fn take(&mut self, frame: Frame, mut pixels: &[u8]) {
        let size = frame.caption.size();
        self.picture.resize(size.area() * 3, 0);
        for row in frame.damage.iter().flat_map(|area| area.rows(size)) {
            let (bytes, rest) = pixels.split_at(row.len());
            self.picture[row].copy_from_slice(bytes);
            pixels = rest;
        }
        self.caption = frame.caption;
    }

    fn draw(&mut self) -> io::Result<()> {
        // A serial console does not know its size.
        let (columns, rows) = termios::tcgetwinsize(io::stdout())
            .map(|size| (size.ws_col, size.ws_row))
            .ok()
            .filter(|&(columns, rows)| columns > 0 && rows > 0)
            .unwrap_or((80, 24));
        self.layout = Layout::fit(self.caption.size(), Size::new(columns.into(), rows.into()));
        let help = "Ctrl+C leave · arrows steer · Enter start · Esc back · mouse touch";
        let help = match self.role {
            Role::Simulator => format!("{help} · F5-F8 {}", self.caption.switches),
            Role::View => help.into(),
        };
        let grid = Grid::compose(self.layout, &self.picture, &self.caption.words, &help);
        let mut out = io::stdout().lock();
        out.write_all(self.colour_mode.changes(&self.shown, &grid).as_bytes())?;
        self.shown = grid;
        out.flush()
    }
}

/// Keeps the terminal in raw mode on its alternate screen, and restores it however the view ends.
struct RawMode;

impl RawMode {
    fn begin() -> io::Result<Self> {
        // Unwinding would restore it too, but only after the message had gone to the wrong screen.
        let previous_hook = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            restore();
            previous_hook(panic);
        }));
        terminal::enable_raw_mode()?;
        let raw_mode = Self;
        let mouse = style::Print(REPORT_MOUSE);
        execute!(io::stdout(), EnterAlternateScreen, DisableLineWrap, cursor::Hide, mouse)?;
        Ok(raw_mode)
    }
}

impl Drop for RawMode {
    fn drop(&mut self) {
        restore();
    }
}

fn restore() {
    if terminal::is_raw_mode_enabled().unwrap_or(true) {
        let _ = execute!(
            io::stdout(),
            DisableMouseCapture,
            style::ResetColor,
            EnableLineWrap,
            cursor::Show,
            LeaveAlternateScreen
        );
        let _ = terminal::disable_raw_mode();
    }
}
