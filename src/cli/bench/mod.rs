//! `cabinet bench`

mod reference;
mod screens;
mod speaker;
mod stopwatch;

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::Context;
use serde::Serialize;

use self::stopwatch::{Offscreen, Totals, timed};
use crate::engine::geometry::{Rotation, Size};
use crate::engine::render::{PixelFormat, Renderer, Surface};

const FORMATS: [(&str, PixelFormat); 2] =
    [("RGB565", PixelFormat::RGB565), ("XRGB8888", PixelFormat::XRGB8888)];

/// Time the renderer on a reference scene and on the real screens
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cabinet bench
  cabinet bench --only 480x320:RGB565 --rotation 90
  cabinet bench --only 800x480:RGB565 --dump frame.raw

Frames are drawn into memory, back to back, so this is safe beside a running cabinet.")]
pub struct Args {
    /// One screen size and format, RGB565 or XRGB8888 [default: both, at 800x480 and 1920x1080]
    #[arg(long, value_name = "WxH:FORMAT")]
    only: Option<Case>,
    /// Turn the picture clockwise by this many degrees
    #[arg(long, value_name = "DEGREES", value_parser = rotation, default_value = "0")]
    rotation: Rotation,
    /// Save the reference scene's last frame as raw pixels
    #[arg(long, value_name = "FILE", requires = "only")]
    dump: Option<PathBuf>,
    /// Leave out the real screens
    #[arg(long)]
    reference: bool,
    /// Have the threads that paint art take this many times as long, as on a slower board
    #[arg(long, value_name = "TIMES", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=100))]
    slow_painter: u32,
    /// Wait for those threads in every frame, and leave out the whole daemon: for an emulator
    #[arg(long)]
    patient: bool,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy)]
struct Case {
    size: Size,
    format: (&'static str, PixelFormat),
}

impl FromStr for Case {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (size, format) = text.split_once(':').unwrap_or((text, ""));
        let format = FORMATS.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(format));
        Ok(Self {
            size: size.parse()?,
            format: format.ok_or("write a size and RGB565 or XRGB8888, such as 800x480:RGB565")?,
        })
    }
}

fn rotation(degrees: &str) -> Result<Rotation, &'static str> {
    degrees.parse().ok().and_then(Rotation::from_degrees).ok_or("use 0, 90, 180 or 270")
}

#[derive(Serialize)]
struct Row<'a> {
    scene: &'a str,
    size: String,
    format: &'static str,
    cpu_us_per_frame: f64,
    worst_frame_us: u64,
    frames: u64,
    /// From the first changed row to the last, which is what an SPI panel is sent.
    span_bytes_per_frame: u64,
    /// Those that were held back or shown in part, because their art was not ready in time.
    late_frames: u64,
    /// Of one core, for the lines that are of every thread over a minute.
    #[serde(skip_serializing_if = "Option::is_none")]
    cpu_percent: Option<f64>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    crate::os::memory::keep_heap_small();
    let usual = [Size::DEFAULT_SCREEN, Size::new(1920, 1080)]
        .map(|size| FORMATS.map(|format| Case { size, format }));
    let cases = args.only.map_or_else(|| usual.concat(), |case| vec![case]);
    if !args.json {
        writeln!(
            io::stdout(),
            "screen              scene                 mean µs   worst µs   span bytes   late"
        )?;
    }
    for Case { size, format: (format_name, format) } in cases {
        let surface = Surface {
            rotation: args.rotation,
            ..Surface::packed(args.rotation.turn_size(size), format)
        };
        let (reference, pixels) = time_reference(surface);
        if let Some(path) = &args.dump {
            fs::write(path, pixels)
                .with_context(|| format!("cannot write {}; check its folder", path.display()))?;
        }
        let mut rows = vec![("reference".to_owned(), reference)];
        if !args.reference {
            let pace = screens::Pace { slowdown: args.slow_painter, is_patient: args.patient };
            rows.extend(screens::time(surface, pace)?);
            if !args.patient {
                let minutes = screens::time_whole_daemon(surface, pace, 60_000)?;
                rows.extend(minutes.map(|(name, totals)| (name.into(), totals)));
            }
        }
        for (scene, totals) in rows {
            let row = Row {
                scene: &scene,
                size: size.to_string(),
                format: format_name,
                cpu_us_per_frame: (totals.nanoseconds / totals.frames / 100) as f64 / 10.0,
                worst_frame_us: totals.worst / 1000,
                frames: totals.frames,
                span_bytes_per_frame: totals.rows * surface.stride as u64 / totals.frames,
                late_frames: totals.late,
                cpu_percent: scene
                    .starts_with("daemon.")
                    .then(|| (totals.nanoseconds / 6_000_000) as f64 / 100.0),
            };
            let line = if args.json {
                serde_json::to_string(&row)?
            } else {
                let (mean, worst, bytes) =
                    (row.cpu_us_per_frame, row.worst_frame_us, row.span_bytes_per_frame);
                format!(
                    "{:<20}{scene:<20}{mean:>9.1}{worst:>11}{bytes:>13}{:>7}{}",
                    format!("{size} {format_name}"),
                    row.late_frames,
                    row.cpu_percent
                        .map_or(String::new(), |it| format!("   {it}% of a core, all threads"))
                )
            };
            writeln!(io::stdout(), "{line}")?;
        }
    }
    Ok(())
}

/// Frame 0, which paints the art, is not counted. Also returns the last frame.
fn time_reference(surface: Surface) -> (Totals, Vec<u8>) {
    let (mut offscreen, mut totals) = (Offscreen::new(surface), Totals::default());
    let mut renderer = Renderer::new(surface);
    for frame in 0..reference::FRAMES {
        let timing = timed(|| {
            reference::draw(&mut offscreen.scene, surface.upright_size(), frame);
            let damage = renderer.draw(&offscreen.scene, &mut offscreen.pixels);
            offscreen.rows_to_send(damage)
        });
        if frame > 0 {
            totals.add(timing);
        }
    }
    (totals, offscreen.pixels)
}
