//! Decodes one picture in a process of its own.
//!
//! A few lines of SVG can ask for any amount of memory, stack or time, and none of those can be
//! taken back from a thread. A process has limits, and gives all its memory back when it ends.
//!
//! The file is its standard input. It prints a width, a height and pixels, or fails and prints why.

use std::fs::{self, OpenOptions};
use std::io::{self, BufReader, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, Stdio};

use resvg::tiny_skia::{IntSize, Pixmap};
use rustix::process::{Resource, Rlimit, Signal, set_parent_process_death_signal, setrlimit};

use super::decode::{self, Format, Purpose};
use crate::engine::geometry::Size;

const MOST_MEMORY: u64 = 512 << 20;
/// Of the memory that the machine has free, this much is left alone.
const SPARE_MEMORY: u64 = 32 << 20;
/// Of the processor's time. A raster's work is bounded by its pixels, and an SVG's by nothing else.
const RASTER_SECONDS: u64 = 180;
const SVG_SECONDS: u64 = 30;

/// What [`unpack`] takes, or why the file cannot be used.
pub fn run(path: &Path, purpose: Purpose, room: Size) -> Result<Vec<u8>, String> {
    // Merely opening a device can have effects, and a pipe may never end.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err("it is not an ordinary file; check its name".into());
    }
    let file = OpenOptions::new().read(true).custom_flags(libc::O_NONBLOCK).open(path);
    let file =
        file.map_err(|error| format!("{error}; check its name, and that everyone may read it"))?;
    // This link leads to the running program even after an upgrade has replaced its file.
    let output = Command::new("/proc/self/exe")
        .arg0("cabinet")
        .args(["decode-picture", &room.width.to_string(), &room.height.to_string()])
        .args((purpose == Purpose::Logo).then_some("--logo"))
        .stdin(file)
        .stderr(Stdio::null())
        .output()
        .map_err(|error| format!("its decoder cannot start ({error}); restart the cabinet"))?;
    match (output.status.code(), output.status.signal()) {
        (Some(0), _) => Ok(output.stdout),
        (Some(1), _) => Err(String::from_utf8_lossy(&output.stdout).into_owned()),
        (_, Some(libc::SIGXCPU)) => {
            Err("it takes too long to draw; export it as a PNG the size of the screen".into())
        }
        _ => {
            Err("it needs more memory than is free; export it as a PNG the size of the screen"
                .into())
        }
    }
}

pub fn unpack(mut packed: Vec<u8>) -> Option<Pixmap> {
    let [width, height] = bytemuck::pod_read_unaligned::<[u32; 2]>(packed.get(..8)?);
    packed.drain(..8);
    Pixmap::from_vec(packed, IntSize::from_wh(width, height)?)
}

/// The process's own side. Returns whether the file was a picture.
pub fn serve(purpose: Purpose, room: Size) -> io::Result<bool> {
    let mut file = BufReader::new(fs::File::from(io::stdin().as_fd().try_clone_to_owned()?));
    let picture = Format::of(&mut file).and_then(|format| {
        limit_self(if format == Format::Svg { SVG_SECONDS } else { RASTER_SECONDS });
        decode::picture(file, purpose, room)
    });
    let mut out = io::stdout().lock();
    match &picture {
        Ok(pixmap) => {
            out.write_all(bytemuck::bytes_of(&[pixmap.width(), pixmap.height()]))?;
            out.write_all(pixmap.data())?;
        }
        Err(cause) => out.write_all(cause.as_bytes())?,
    }
    out.flush().map(|()| picture.is_ok())
}

/// A limit can be refused only if a lower one is in force already.
fn limit_self(seconds: u64) {
    let memory = free_memory().map_or(MOST_MEMORY, |free| free.saturating_sub(SPARE_MEMORY));
    for (resource, limit) in [
        (Resource::Data, memory.clamp(SPARE_MEMORY, MOST_MEMORY)),
        (Resource::Cpu, seconds),
        (Resource::Core, 0),
    ] {
        // Only a soft limit on time ends the process with a signal that tells why.
        let maximum = Some(limit + u64::from(resource == Resource::Cpu));
        _ = setrlimit(resource, Rlimit { current: Some(limit), maximum });
    }
    // If the machine runs out of memory all the same, the kernel should end this and not the game.
    _ = fs::write("/proc/self/oom_score_adj", "1000");
    _ = set_parent_process_death_signal(Some(Signal::KILL));
}

fn free_memory() -> Option<u64> {
    let figures = fs::read_to_string("/proc/meminfo").ok()?;
    let kib = figures.split_once("MemAvailable:")?.1.split_whitespace().next()?;
    Some(kib.parse::<u64>().ok()? << 10)
}
