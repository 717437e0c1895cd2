//! `cabinet sim`: the cabinet with a screen in memory, shown by the same means as `cabinet view`.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::net::Ipv4Addr;
use std::os::fd::BorrowedFd;
use std::thread;

use anyhow::ensure;

use signal_hook::consts::SIGTERM;

use crate::arcade::{Outputs, Request};
use crate::config::Config;
use crate::control::Stopped;
use crate::control::status::{DeviceStatus, SimulatedDevice};
use crate::daemon::backend::{Backend, BackendEvent};
use crate::daemon::paths::PathFlags;
use crate::daemon::{Instance, Options};
use crate::engine::Millis;
use crate::engine::equipment::Equipment;
use crate::engine::geometry::{Rect, Size};
use crate::engine::render::{PixelFormat, Surface};
use crate::linux::Systemd;
use crate::os::{logging, memory};
use crate::viewer::terminal;
use crate::viewer::web::{self, Role, Speakers};

const USUAL_PORT: u16 = 8480;

/// Play the cabinet in a browser, or in the terminal, with no Raspberry Pi
///
/// This is the cabinet that `run` puts on real hardware, with the same renderer, mixer and
/// config. While it runs, `status`, `screenshot`, `scores` and the other commands find it.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cabinet sim                    print the address to open
  cabinet sim --size 720x1280    an upright screen
  cabinet sim --terminal         play right here")]
pub struct Args {
    /// The port on 127.0.0.1; 0 picks a free one [default: 8480, or a free one if that is taken]
    #[arg(long, value_name = "N", conflicts_with = "terminal")]
    port: Option<u16>,
    /// The screen's size in pixels
    #[arg(long, value_name = "WxH", default_value_t = Size::DEFAULT_SCREEN)]
    size: Size,
    /// Draw in this terminal, without sound
    #[arg(long)]
    terminal: bool,
    /// Fix the seed of food, mazes and moles
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    paths: PathFlags,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    memory::keep_heap_small();
    logging::start();
    let paths = args.paths.user()?;
    let socket = paths.socket.clone();
    let instance = Instance::acquire(Options { paths, seed: args.seed })?;
    ensure!(instance.has_socket(), "the simulator needs its socket; name another with --socket");
    let (speakers, systemd) = (Speakers::default(), Systemd::from_environment());

    if args.terminal {
        terminal::check()?;
        let backend =
            Simulated::new(args.size, Equipment { multitouch: false, ..Equipment::EVERYTHING });
        let daemon = thread::spawn(move || instance.serve(backend, speakers, systemd));
        let shown = terminal::show(&socket, terminal::Role::Simulator);
        signal_hook::low_level::raise(SIGTERM)?;
        let served = daemon.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        // A signal ends both, in either order. If the cabinet stopped for another reason, `served`
        // has it.
        return served.and(shown.or_else(|error| error.downcast::<Stopped>().map(drop)));
    }

    let listener = match args.port {
        Some(port) => web::listen(port)?,
        None => web::listen(USUAL_PORT).or_else(|_| web::listen(0))?,
    };
    let address = web::serve(listener, socket, Role::Simulator(speakers.clone()))?;
    writeln!(io::stdout(), "{address}")?;
    log::info!("open that address in a browser to play; Ctrl+C stops the cabinet");
    let equipment = Equipment { second_stick: true, ..Equipment::EVERYTHING };
    instance.serve(Simulated::new(args.size, equipment), speakers, systemd)
}

/// A screen that nobody looks at, drawn all the same so that `status` times real frames.
struct Simulated {
    surface: Surface,
    pixels: Vec<u8>,
    pending: VecDeque<BackendEvent>,
}

impl Simulated {
    fn new(size: Size, equipment: Equipment) -> Self {
        let surface = Surface::packed(size, PixelFormat::XRGB8888);
        let pending = [BackendEvent::Screen(surface), BackendEvent::Equipment(equipment)].into();
        Self { surface, pixels: vec![0; surface.length()], pending }
    }
}

impl Backend for Simulated {
    fn configure(&mut self, _: &Config) {}

    fn watch<'a>(&'a self, _: &mut dyn FnMut(BorrowedFd<'a>)) {}

    fn next_deadline(&self) -> Option<Millis> {
        (!self.pending.is_empty()).then_some(0)
    }

    fn service(&mut self, _: Millis, events: &mut VecDeque<BackendEvent>) {
        events.append(&mut self.pending);
    }

    fn set_outputs(&mut self, _: Outputs) {}

    fn request(&mut self, request: Request, _: Millis) {
        match request {
            Request::FindAddress => {
                self.pending.push_back(BackendEvent::Address(Ipv4Addr::LOCALHOST.to_string()))
            }
            Request::ShutDown => {
                log::info!("a real cabinet would now switch off; the simulator goes on")
            }
            Request::ShowLogin => {
                log::info!("a real cabinet would now stop; the simulator goes on")
            }
            Request::SaveKeys(_) => self.pending.push_back(BackendEvent::KeysSaved(false)),
        }
    }

    fn draw<'a>(&mut self, draw: impl FnOnce(&mut [u8], &[Rect]) -> &'a [Rect]) -> bool {
        draw(&mut self.pixels, &[]);
        true
    }

    fn has_panel(&self) -> bool {
        false
    }

    fn status(&self) -> DeviceStatus {
        DeviceStatus::Simulated {
            inputs: [SimulatedDevice::new("simulated touch, keyboard, buttons and switches")],
            screen: [SimulatedDevice::new(format!("simulated, {}", self.surface.size))],
        }
    }
}
