//! `cabinet bench`

mod reference;

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, anyhow};
use rustix::time::{ClockId, clock_gettime};
use serde::Serialize;

use crate::arcade::Setup;
use crate::arcade::script::{EPOCH, Script};
use crate::engine::geometry::{Rect, Rotation, Size};
use crate::engine::render::{PixelFormat, Renderer, Surface};
use crate::engine::scene::Scene;

const FORMATS: [(&str, PixelFormat); 2] =
    [("RGB565", PixelFormat::RGB565), ("XRGB8888", PixelFormat::XRGB8888)];
/// The real screens: the lines that lead to each, and the seconds for which it is then timed.
const VISITS: [(&str, u64); 11] = [
    ("", 3),
    ("press start", 2),
    ("tap snake", 3),
    ("tap continue\ntap green\nbot expert\ntap start", 30),
    ("hold back\nuntil snake.over\nrelease back", 3),
    ("press back", 2),
    ("press back\ntap labyrinth", 2),
    ("bot expert\ntap start", 30),
    (
        "hold back\nuntil labyrinth.over\nrelease back\nwait 1s\npress back\npress back\ntap moles",
        2,
    ),
    ("bot casual\ntap start", 30),
    ("press back", 3),
];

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
struct Row {
    scene: &'static str,
    size: String,
    format: &'static str,
    cpu_us_per_frame: f64,
    worst_frame_us: u64,
    frames: u64,
    /// From the first changed row to the last, which is what an SPI panel is sent.
    span_bytes_per_frame: u64,
}

#[derive(Default)]
struct Totals {
    frames: u64,
    nanoseconds: u64,
    worst: u64,
    rows: u64,
}

/// A renderer and the memory that stands for its screen.
struct Rig {
    renderer: Renderer,
    scene: Scene,
    pixels: Vec<u8>,
}

impl Rig {
    fn new(surface: Surface) -> Self {
        Self {
            renderer: Renderer::new(surface),
            scene: Scene::default(),
            pixels: vec![0; surface.length()],
        }
    }

    /// Times the listing and the drawing of one frame.
    fn frame(&mut self, totals: &mut Totals, list: impl FnOnce(&mut Scene)) {
        let began = cpu_time();
        list(&mut self.scene);
        let damage = self.renderer.draw(&self.scene, &mut self.pixels);
        let took = cpu_time() - began;
        totals.frames += 1;
        totals.nanoseconds += took;
        totals.worst = totals.worst.max(took);
        totals.rows +=
            damage.iter().copied().reduce(Rect::union).map_or(0, |span| span.height as u64);
    }
}

/// This thread's, in nanoseconds.
fn cpu_time() -> u64 {
    let time = clock_gettime(ClockId::ThreadCPUTime);
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let usual = [Size::DEFAULT_SCREEN, Size::new(1920, 1080)]
        .map(|size| FORMATS.map(|format| Case { size, format }));
    let cases = args.only.map_or_else(|| usual.concat(), |case| vec![case]);
    if !args.json {
        writeln!(
            io::stdout(),
            "screen              scene             mean µs   worst µs   span bytes"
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
        for (scene, totals) in [("reference", reference)].into_iter().chain(time_screens(surface)?)
        {
            let row = Row {
                scene,
                size: size.to_string(),
                format: format_name,
                cpu_us_per_frame: (totals.nanoseconds / totals.frames / 100) as f64 / 10.0,
                worst_frame_us: totals.worst / 1000,
                frames: totals.frames,
                span_bytes_per_frame: totals.rows * surface.stride as u64 / totals.frames,
            };
            let line = if args.json {
                serde_json::to_string(&row)?
            } else {
                let (mean, worst, bytes) =
                    (row.cpu_us_per_frame, row.worst_frame_us, row.span_bytes_per_frame);
                format!(
                    "{:<20}{scene:<16}{mean:>9.1}{worst:>11}{bytes:>13}",
                    format!("{size} {format_name}")
                )
            };
            writeln!(io::stdout(), "{line}")?;
        }
    }
    Ok(())
}

/// Frame 0, which paints the art, is not counted. Also returns the last frame.
fn time_reference(surface: Surface) -> (Totals, Vec<u8>) {
    let (mut rig, mut totals, size) =
        (Rig::new(surface), Totals::default(), surface.upright_size());
    rig.frame(&mut Totals::default(), |scene| reference::draw(scene, size, 0));
    for frame in 1..reference::FRAMES {
        rig.frame(&mut totals, |scene| reference::draw(scene, size, frame));
    }
    (totals, rig.pixels)
}

/// Plays a visit to each game at 60 frames a second, from an empty cache as after a start.
fn time_screens(surface: Surface) -> anyhow::Result<BTreeMap<&'static str, Totals>> {
    let mut script = Script::new(Setup::on_screen(surface.upright_size()), EPOCH);
    let (mut rig, mut screens) = (Rig::new(surface), BTreeMap::<_, Totals>::new());
    for (lines, seconds) in VISITS {
        for line in lines.lines() {
            script
                .play(line, &mut drop)
                .map_err(|error| anyhow!("the visit failed at `{line}`: {error}"))?;
        }
        let arcade = script.arcade_mut();
        for _ in 0..60 * seconds {
            let totals = screens.entry(arcade.state().screen).or_default();
            rig.frame(totals, |scene| {
                arcade.advance_to(arcade.next_deadline());
                arcade.take_effects().for_each(drop);
                arcade.draw(scene);
            });
        }
    }
    Ok(screens)
}
