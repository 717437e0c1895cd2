use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow, bail};

use super::check::{advise, warn_of_files};
use crate::arcade::script::{EPOCH, Request, Script};
use crate::arcade::{Arcade, Effect, Saved, Setup};
use crate::config::Config;
use crate::daemon::lock::DataLock;
use crate::daemon::pictures::Library;
use crate::daemon::reload;
use crate::daemon::store::Store;
use crate::engine::equipment::Equipment;
use crate::engine::geometry::Size;
use crate::engine::render::{Picture, PixelFormat, Renderer, Surface};
use crate::engine::scene::Scene;
use crate::os::logging;

/// In bytes.
const LONGEST_LINE: usize = 8192;

/// Play a script on a virtual clock, as fast as it will go
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cabinet script test.script                  Exits 1 at the first line that fails
  echo 'screenshot title.png' | cabinet script
  cabinet script /var/lib/cabinet/replays/snake-7.script

Lines: wait 1.5s, jump 24h, clock 2026-03-28T11:00, until SCREEN, press|hold|release CONTROL,
key NAME, tap X Y, tap TARGET, swipe X Y X Y, touch N down|move X Y, touch N up, hole N,
switches 0110, bot PLAYER, expect PATH VALUE, state, screenshot FILE, seed N, size WxH,
controls KIND..., set KEY VALUE")]
pub struct Args {
    /// The script [default: standard input]
    file: Option<PathBuf>,
    /// The seed of everything left to chance
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The size of the screen
    #[arg(long, value_name = "WxH", default_value_t = Size::DEFAULT_SCREEN)]
    size: Size,
    /// A config to play under [default: the built-in defaults]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// A folder to read and keep scores in [default: keep nothing]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let config = args.config.as_deref().map_or_else(|| Ok(Config::default()), reload::load)?;
    let (name, lines): (_, Box<dyn BufRead>) = match &args.file {
        Some(path) if path != Path::new("-") => {
            let file = File::open(path).with_context(|| {
                format!("cannot open the script {}; check its name", path.display())
            })?;
            (path.display().to_string(), Box::new(BufReader::new(file)))
        }
        _ => ("standard input".into(), Box::new(io::stdin().lock())),
    };
    let _claim = args.data.as_deref().map(|folder| DataLock::take(folder, None)).transpose()?;
    let (mut store, saved) = args.data.as_deref().map(Store::open).transpose()?.unzip();
    let notes = |store: &Option<Store>| store.iter().flat_map(|it| it.status().notes).collect();
    let first_notes: Vec<_> = notes(&store);
    advise("warning", first_notes.clone());
    warn_of_files(&config);

    let setup = Setup {
        config: Arc::new(config),
        size: args.size,
        seed: args.seed,
        equipment: Equipment::EVERYTHING,
        saved: saved.unwrap_or_else(Saved::default),
    };
    // Scores that are kept carry the true date; otherwise nothing depends on the day.
    let began = if store.is_some() { jiff::Zoned::now().datetime() } else { EPOCH };
    let mut script = Script::new(setup, began).strict();
    let outcome = play(&mut script, &name, lines, &mut store);
    script.arcade_mut().stop();
    let last = script.arcade_mut().take_save();
    script.arcade_mut().take_effects().for_each(|effect| keep(&mut store, effect));
    let closed = store.as_mut().map_or(Ok(()), |store| store.close(last));
    advise("warning", notes(&store).into_iter().filter(|note| !first_notes.contains(note)));
    outcome.and(closed)
}

fn keep(store: &mut Option<Store>, effect: Effect) {
    let Some(store) = store else { return };
    match effect {
        Effect::Save(saved) => store.save(*saved),
        Effect::Notice(notice) => advise("warning", [logging::printable(&notice)]),
        Effect::Sound(_) | Effect::Request(_) => {}
    }
}

fn play(
    script: &mut Script,
    name: &str,
    mut lines: impl BufRead,
    store: &mut Option<Store>,
) -> anyhow::Result<()> {
    let (mut screenshots, mut bytes) = (Screenshots::default(), Vec::new());
    let mut pictures = Library::new(std::env::temp_dir());
    for number in 1_u64.. {
        advise("warning", pictures.supply(script.arcade_mut()));
        let place = || format!("{name}, line {number}");
        let Some(line) = read_line(&mut lines, &mut bytes).with_context(place)? else {
            return script.finish().map_err(|error| anyhow!("{name}: {error}"));
        };
        let request = script.play(line, &mut |effect| keep(store, effect)).map_err(|error| {
            // Messages quote the line, and a file's control characters must not reach a terminal.
            let shown = format!("{}: {error}\n  {number} | {}", place(), line.trim());
            anyhow!(shown.replace(|c: char| c.is_control() && c != '\n', " "))
        })?;
        match request {
            Some(Request::PrintState) => {
                writeln!(io::stdout(), "{}", serde_json::to_string(&script.arcade().state())?)?;
            }
            Some(Request::Screenshot(file)) => {
                fs::write(file, screenshots.picture(script.arcade()).png()).with_context(|| {
                    format!("{}: cannot write {file:?}; check that its folder exists and can be written", place())
                })?;
            }
            Some(Request::ReadFiles) => {
                let config = reload::with_owner_files(script.arcade().usual_config().clone());
                warn_of_files(&config);
                script.arcade_mut().set_config(config.into());
            }
            None => {}
        }
    }
    Ok(())
}

fn read_line<'a>(
    lines: &mut impl BufRead,
    bytes: &'a mut Vec<u8>,
) -> anyhow::Result<Option<&'a str>> {
    bytes.clear();
    let limit = (LONGEST_LINE + "\r\n".len()) as u64;
    if lines.take(limit).read_until(b'\n', bytes).context("cannot read it; name a text file")? == 0
    {
        return Ok(None);
    }
    let line = bytes.strip_suffix(b"\n").unwrap_or(bytes);
    if line.strip_suffix(b"\r").unwrap_or(line).len() > LONGEST_LINE {
        bail!(
            "the line is longer than {LONGEST_LINE} bytes; a script has one short command on each line"
        );
    }
    match std::str::from_utf8(bytes) {
        Ok(line) if !line.contains('\0') => Ok(Some(line.trim_start_matches('\u{feff}'))),
        _ => bail!("this is not UTF-8 text; save the script as UTF-8"),
    }
}

/// Takes pictures of a cabinet, and keeps its painted art from one to the next.
#[derive(Default)]
pub struct Screenshots {
    scene: Scene,
    renderer: Option<(Size, Renderer)>,
}

impl Screenshots {
    pub fn picture(&mut self, arcade: &Arcade) -> Picture {
        arcade.draw(&mut self.scene);
        let size = self.scene.size();
        self.renderer.take_if(|(last, _)| *last != size);
        let fresh = || (size, Renderer::new(Surface::packed(size, PixelFormat::XRGB8888)));
        self.renderer.get_or_insert_with(fresh).1.picture(&self.scene)
    }
}
