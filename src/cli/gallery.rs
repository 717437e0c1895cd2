use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow};

use super::check::warn_of_files;
use super::script::Screenshots;
use crate::arcade::script::{EPOCH, Request, Script};
use crate::arcade::{Setup, tour};
use crate::config::Config;
use crate::daemon::reload;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Size};
use crate::engine::render::Picture;
use crate::games::GAMES;

/// The frames that the animation has of each mode and of the title, and how far apart they are.
const CLIP_FRAMES: usize = 24;
const TITLE_FRAMES: usize = 14;
const FRAME_MS: u16 = 60;
/// The long side of a picture on the sheet, and of the animation, is at most this.
const THUMBNAIL: i32 = 400;
/// The keys taken from an owner's config. The tour needs the default games, timings and price.
const LOOK: [&str; 8] = [
    "cabinet.name",
    "cabinet.language",
    "cabinet.languages",
    "cabinet.words",
    "cabinet.logo",
    "cabinet.font",
    "cabinet.colour",
    "scores.event",
];

/// Draw every screen, a contact sheet of them all, and a short animation
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cabinet gallery pictures                    Writes pictures/sheet.png, play.png and screens/
  cabinet gallery pictures --size 720x1280    How the cabinet will look on that screen
  cabinet gallery pictures --config /etc/cabinet/cabinet.toml")]
pub struct Args {
    /// Where to put the pictures
    folder: PathBuf,
    /// The size of the screen
    #[arg(long, value_name = "WxH", default_value_t = Size::DEFAULT_SCREEN)]
    size: Size,
    /// Leave out the animation
    #[arg(long)]
    still: bool,
    /// A config whose name, words, logo, font and colour to show [default: the built-in ones]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub fn run(Args { folder, size, still, config }: Args) -> anyhow::Result<()> {
    let config = config.as_deref().map_or_else(|| Ok(Config::default()), look_of)?;
    let setup = Setup { config: Arc::new(config), ..Setup::on_screen(size) };
    let shrink = (size.width.max(size.height) + THUMBNAIL - 1) / THUMBNAIL;
    let mut screenshots = Screenshots::default();
    let mut thumbnails = Vec::new();
    follow_tour(&setup, |name, script| {
        let picture = screenshots.picture(script.arcade());
        thumbnails.push(picture.shrunk(shrink));
        save(&folder.join(format!("screens/{name}.png")), &picture.png()).map(|()| true)
    })?;
    save(&folder.join("sheet.png"), &contact_sheet(&thumbnails).png())?;
    if still {
        return Ok(());
    }

    let mut frames = Vec::new();
    let clips = GAMES.iter().flat_map(|game| game.tour.clips).map(|&clip| (clip, CLIP_FRAMES));
    for (clip, length) in [("title", TITLE_FRAMES)].into_iter().chain(clips) {
        // Filming takes time out of the tour, so each clip has a tour to itself.
        follow_tour(&setup, |name, script| {
            for _ in 0..if name == clip { length } else { 0 } {
                frames.push(screenshots.picture(script.arcade()).shrunk(shrink));
                script
                    .play(&format!("wait {FRAME_MS}ms"), &mut drop)
                    .map_err(anyhow::Error::msg)?;
            }
            Ok(name != clip)
        })?;
    }
    save(&folder.join("play.png"), &Picture::animated_png(&frames, FRAME_MS)?)
}

/// The default config, with the look of the one in this file.
fn look_of(path: &Path) -> anyhow::Result<Config> {
    let owners = reload::load(path)?;
    let look = LOOK.iter().flat_map(|key| owners.settings(key));
    let look: Vec<_> = look.map(|(key, value)| (key, Some(value))).collect();
    let config =
        reload::with_owner_files(Config::edit_keys(&path.to_string_lossy(), b"", &look)?.1);
    warn_of_files(&config);
    Ok(config)
}

/// Plays the tour, and stops at each screenshot for as long as `visit` says to go on.
fn follow_tour(
    setup: &Setup,
    mut visit: impl FnMut(&str, &mut Script) -> anyhow::Result<bool>,
) -> anyhow::Result<()> {
    let mut script = Script::new(setup.clone(), EPOCH);
    for line in tour::tour().lines() {
        let request = script
            .play(line, &mut drop)
            .map_err(|error| anyhow!("the tour failed at `{line}`: {error}"))?;
        match request {
            Some(Request::Screenshot(name)) if !visit(name, &mut script)? => break,
            Some(Request::ReadFiles) => {
                let mut config = script.arcade().usual_config().clone();
                config.owner_files = setup.config.owner_files.clone();
                script.arcade_mut().set_config(config.into());
            }
            _ => {}
        }
    }
    Ok(())
}

fn contact_sheet(pictures: &[Picture]) -> Picture {
    const GAP: i32 = 6;
    let each = pictures.first().map_or(Size::default(), |picture| picture.size);
    let columns = if each.is_portrait() { 8 } else { 4 };
    let grid = Size::new(columns, (pictures.len() as i32 + columns - 1) / columns);
    let place = |cell: Point| {
        Point::new(GAP + cell.x * (each.width + GAP), GAP + cell.y * (each.height + GAP))
    };
    let extent = place(Point::new(grid.width, grid.height));
    let mut sheet = Picture::filled(Size::new(extent.x, extent.y), Colour::CREAM);
    for (index, picture) in pictures.iter().enumerate() {
        sheet.paste(picture, place(grid.cell_at(index)));
    }
    sheet
}

fn save(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(path, bytes))
        .with_context(|| {
            format!("cannot write {}; name a folder that you may write to", path.display())
        })?;
    Ok(writeln!(io::stdout(), "{}", path.display())?)
}
