use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use rustix::event::{PollFd, PollFlags};
use rustix::io::Errno;
use serde::Serialize;

use crate::config::Config;
use crate::control;
use crate::daemon::backend::{Backend, BackendEvent};
use crate::daemon::paths::{ConfigFlag, DataFlag, SocketFlag};
use crate::daemon::{reload, store};
use crate::engine::Millis;
use crate::engine::geometry::Size;
use crate::input::devices::{Recording, Settings};
use crate::input::{Control, Correction, Input, Phase, Player};
use crate::linux::{Devices, RunMode, input_settings};
use crate::os::clock;

const LARGEST_RECORDING: u64 = 64 << 20;

/// Show what the cabinet makes of each touch, key, button and switch
///
/// It listens to the running cabinet, or to the devices themselves if none runs, until Ctrl+C.
/// A control is the first player's unless it is marked "player 2". Positions are pixels of the
/// upright picture.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cabinet inputs
  cabinet inputs --json --from panel.evemu --size 480x320")]
pub struct Args {
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Decode a recording made by evemu-record, of up to 64 MiB. The config applies only if
    /// --config names one, and a calibration only if --data does
    #[arg(long, value_name = "FILE.evemu")]
    from: Option<PathBuf>,
    /// The size of the picture that a recording's touches fall on [default: 800x480]
    #[arg(long, value_name = "WxH", requires = "from")]
    size: Option<Size>,
    #[command(flatten)]
    config: ConfigFlag,
    #[command(flatten)]
    data: DataFlag,
    #[command(flatten)]
    socket: SocketFlag,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    let mut show = |micros: u64, input| {
        let line = Line { t: micros as f64 / 1e6, input: PrintedInput::of(input) };
        if args.json {
            writeln!(stdout, "{}", serde_json::to_string(&line)?)
        } else {
            writeln!(stdout, "{:9.3}  {}", line.t, line.input.in_words())
        }
    };
    let named = args.config.config.as_deref().map(reload::load).transpose()?;
    if let Some(path) = &args.from {
        let size = args.size.unwrap_or(Size::DEFAULT_SCREEN);
        let config = named.unwrap_or_default();
        let saved = args.data.data.as_deref().map(|folder| store::read(folder).0);
        let calibration = saved.and_then(|saved| saved.adjustments.calibration(&config));
        let correction = calibration.map_or(Correction::None, Correction::Calibrated);
        let settings = Settings { correction, ..input_settings(&config, size) };
        for (micros, input) in read_recording(path)?.decode(&settings) {
            show(micros, input)?;
        }
        return Ok(());
    }
    let socket = args.socket.find();
    if args.socket.socket.is_some() || control::is_running(&socket) {
        let inputs = control::inputs(&socket)?;
        eprintln!("Listening to the running cabinet. Ctrl+C stops.");
        for timed in inputs {
            let (millis, input) = timed?;
            show(millis * 1000, input)?;
        }
        return Ok(());
    }
    let config = match (named, args.config.find()) {
        (Some(config), _) => config,
        (None, path) if path.exists() => reload::load(&path)?,
        (None, _) => Config::default(),
    };
    listen_to_devices(&config, &mut |millis, event| match event {
        Some(BackendEvent::Input(input)) => show(millis * 1000, input).map(|()| true),
        _ => Ok(true),
    })
}

pub fn read_recording(path: &Path) -> anyhow::Result<Recording> {
    let (name, mut bytes) = (path.display(), Vec::new());
    File::open(path)
        .and_then(|file| file.take(LARGEST_RECORDING + 1).read_to_end(&mut bytes))
        .with_context(|| {
            format!("cannot read the recording {name} (`evemu-record > FILE` makes one)")
        })?;
    ensure!(bytes.len() as u64 <= LARGEST_RECORDING, "{name} is over 64 MiB; record less of it");
    let recording = Recording::parse(&String::from_utf8_lossy(&bytes)).map_err(|reason| {
        anyhow!("{name} is not an evemu recording: {reason}; make one with `evemu-record > FILE`")
    })?;
    match recording.device.roles().join(" and ").as_str() {
        "" => eprintln!("{:?} is no kind of device that the cabinet uses", recording.device.name),
        roles => eprintln!("{roles} {:?}", recording.device.name),
    }
    Ok(recording)
}

/// Calls `take` with the time since the start and each event, and with none after each wake-up,
/// until it returns false.
pub fn listen_to_devices(
    config: &Config,
    take: &mut impl FnMut(Millis, Option<BackendEvent>) -> io::Result<bool>,
) -> anyhow::Result<()> {
    let (mut devices, mut events, start) =
        (Devices::new(RunMode::Inspect), VecDeque::new(), clock::now());
    devices.configure(config);
    devices.service(start, &mut events);
    devices.findings().iter().for_each(|finding| eprintln!("{finding}"));
    eprintln!("Listening to the devices, since no cabinet is running. Ctrl+C stops.");
    loop {
        for event in events.drain(..).map(Some).chain([None]) {
            if !take(clock::now() - start, event)? {
                return Ok(());
            }
        }
        let mut watched = Vec::new();
        devices.watch(&mut |fd| watched.push(PollFd::from_borrowed_fd(fd, PollFlags::IN)));
        let wait = devices.next_deadline().map(clock::until);
        match rustix::event::poll(&mut watched, wait.as_ref()) {
            Ok(_) | Err(Errno::INTR) => devices.service(clock::now(), &mut events),
            Err(error) => return Err(error).context("cannot wait for the devices"),
        }
    }
}

#[derive(Serialize)]
struct Line {
    t: f64,
    #[serde(flatten)]
    input: PrintedInput,
}

#[derive(Serialize)]
#[serde(untagged)]
enum PrintedInput {
    Touch {
        touch: Phase,
        x: i32,
        y: i32,
        finger: u8,
    },
    Press {
        #[serde(skip_serializing_if = "Option::is_none")]
        control: Option<Control>,
        pressed: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        key: Option<String>,
        /// Left out for the first player.
        #[serde(skip_serializing_if = "Option::is_none")]
        player: Option<u8>,
    },
    Pointer {
        pointer: [i32; 2],
    },
    Hole {
        hole: u8,
    },
    Switches {
        switches: String,
    },
}

impl PrintedInput {
    fn of(input: Input) -> Self {
        match input {
            Input::Touch { finger, phase, at } => {
                Self::Touch { touch: phase, x: at.x, y: at.y, finger }
            }
            Input::Button { player, control, pressed } => {
                let player = (player == Player::Two).then_some(2);
                Self::Press { control: Some(control), pressed, key: None, player }
            }
            Input::Key { key, pressed } => Self::Press {
                control: key.control(),
                pressed,
                key: Some(key.to_string()),
                player: None,
            },
            Input::Pointer(at) => Self::Pointer { pointer: [at.x, at.y] },
            Input::Hole(hole) => Self::Hole { hole },
            Input::Switches(switches) => Self::Switches { switches: switches.to_string() },
        }
    }

    fn in_words(&self) -> String {
        match self {
            Self::Touch { touch, x, y, finger } => {
                format!("touch {touch:?} at {x}, {y} (finger {finger})").to_lowercase()
            }
            Self::Press { control, pressed, key, player } => {
                let how = if *pressed { "pressed" } else { "released" };
                let whose = player.map(|player| format!(" (player {player})")).unwrap_or_default();
                match (control.map(Control::name), key) {
                    (Some(control), Some(key)) => format!("{control} {how} (key {key})"),
                    (None, Some(key)) => format!("key {key} {how}"),
                    (control, None) => format!("{} {how}{whose}", control.unwrap_or_default()),
                }
            }
            Self::Pointer { pointer: [x, y] } => format!("pointer at {x}, {y}"),
            Self::Hole { hole } => format!("hole {hole} pressed"),
            Self::Switches { switches } => format!("switches {switches}"),
        }
    }
}
