use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::check::advise;
use crate::config;
use crate::daemon::audio::{self, Player};
use crate::daemon::paths::ConfigFlag;
use crate::engine::sound::{Mixer, RATE};
use crate::games::sounds;
use crate::linux::alsa::Speaker;

const LONGEST_WAV_MINUTES: u32 = 60;

/// Play music and effects, on the speaker or into a file
///
/// Several tracks play in order. The config gives the volume, the sound card and your own files.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cabinet play --list
  cabinet play coin
  cabinet play snake moles --loop 2
  cabinet play attract --wav attract.wav")]
pub struct Args {
    /// The names of the tracks
    #[arg(value_name = "TRACK", required_unless_present = "list")]
    tracks: Vec<String>,

    /// Plays them all this many times
    #[arg(long = "loop", value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1000))]
    loops: u32,

    /// Writes a 48 kHz stereo WAV file, of up to an hour, in place of playing
    #[arg(long, value_name = "FILE")]
    wav: Option<PathBuf>,

    /// Prints the name of every track
    #[arg(long, conflicts_with_all = ["tracks", "loops", "wav"])]
    list: bool,

    #[command(flatten)]
    config: ConfigFlag,
}

pub fn run(args: Args) -> Result<()> {
    let config = args.config.load_or_default()?;
    let player = Player::new(&config.sound);
    if args.list {
        return player.track_names().try_for_each(|name| Ok(writeln!(io::stdout(), "{name}")?));
    }
    args.tracks.iter().try_for_each(|name| check_name(name, &player))?;
    if player.volume() == 0 {
        advise("warning", ["sound.volume is 0, so this is silent".into()]);
    }

    let (names, loops) = (&args.tracks, Some(args.loops));
    let mut mixer = Mixer::new(player.volume());
    if let Some(path) = &args.wav {
        ensure!(path != Path::new("-"), "a WAV file cannot go to standard output; name a file");
        let is_source = config.sound.tracks.values().any(|source| is_same_file(source, path));
        ensure!(!is_source, "{path:?} is one of the config's own tracks; name another file");
        mixer.set_music(Some(player.playlist(names, loops, None)));
        write_wav(path, mixer).with_context(|| format!("cannot write {path:?}"))?;
    } else {
        mixer.set_music(Some(player.live_playlist(names, loops, None)));
        audio::play_to_end(&mut mixer, &mut Speaker::default(), player.device())
            .map_err(|error| anyhow!("{error:#}\n--wav FILE needs no sound card"))?;
    }

    advise("warning", player.fault_messages());
    let is_lost = |name: &&String| player.is_unreadable(name) && !sounds::has_track(name);
    match names.iter().find(is_lost) {
        Some(name) => bail!("there is no built-in track to play in place of {name:?}"),
        None => Ok(()),
    }
}

fn check_name(name: &str, player: &Player) -> Result<()> {
    if player.track_names().any(|known| known == name) {
        return Ok(());
    }
    match config::nearest(name, player.track_names()) {
        Some(known) => bail!("there is no track {name:?}; did you mean {known:?}?"),
        None => bail!("there is no track {name:?}; `cabinet play --list` names them all"),
    }
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    let identity = |path| fs::metadata(path).ok().map(|metadata| (metadata.dev(), metadata.ino()));
    identity(one).is_some() && identity(one) == identity(other)
}

fn write_wav(path: &Path, mut mixer: Mixer) -> Result<()> {
    let spec = hound::WavSpec {
        channels: 2,
        sample_rate: RATE,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut wav = hound::WavWriter::create(path, spec)?;
    mixer.nth(Mixer::DELAY - 1);
    let mut room = (LONGEST_WAV_MINUTES * 60 * RATE) as usize;
    while let frames @ [_, ..] = mixer.next_frames() {
        let samples = frames[..frames.len().min(room)].as_flattened();
        let mut writer = wav.get_i16_writer(samples.len() as u32);
        samples.iter().for_each(|&sample| writer.write_sample(sample));
        writer.flush()?;
        room = room.checked_sub(frames.len()).with_context(|| {
            format!("it holds only the first {LONGEST_WAV_MINUTES} minutes; ask for fewer tracks or loops")
        })?;
    }
    Ok(wav.finalize()?)
}
