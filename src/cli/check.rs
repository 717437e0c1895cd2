use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::service_user;
use crate::config::{Config, Screen};
use crate::control;
use crate::daemon::paths::{ConfigFlag, SYSTEM_CONFIG, SYSTEM_SOCKET, SocketFlag};
use crate::daemon::{audio, pictures, reload};
use crate::engine::geometry::Size;
use crate::os::logging;

/// Check a config file, and report every mistake with its line and cure
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cabinet check                  The cabinet's own file
  cabinet check draft.toml       Also says which score tables it would start anew
  cabinet check --json           Every value in force")]
pub struct Args {
    /// The file to check [default: the cabinet's]
    file: Option<PathBuf>,
    /// Print the config in force, with presets resolved and durations in milliseconds
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    target_flags: TargetFlags,
}

/// The flags that name the cabinet which a config is checked for.
#[derive(clap::Args)]
pub struct TargetFlags {
    /// The screen that the games must fit [default: the running cabinet's, or 800x480]
    #[arg(long, value_name = "WxH", global = true)]
    size: Option<Size>,
    #[command(flatten)]
    pub config: ConfigFlag,
    #[command(flatten)]
    socket: SocketFlag,
}

/// What is known of that cabinet.
pub struct Target {
    pub config: PathBuf,
    pub screen: Screen,
    pub running: Option<Running>,
}

pub struct Running {
    pub socket: PathBuf,
    pub config_file: PathBuf,
}

impl TargetFlags {
    pub fn of_the_service() -> Self {
        let config = ConfigFlag { config: Some(SYSTEM_CONFIG.into()) };
        Self { size: None, config, socket: SocketFlag { socket: Some(SYSTEM_SOCKET.into()) } }
    }

    /// A flag beats what the running cabinet says of itself, which beats the defaults.
    pub fn resolve(&self) -> Target {
        let socket = self.socket.find();
        let running = control::status(&socket)
            .ok()
            .map(|status| Running { config_file: status.daemon.config_file, socket });
        let its_file = || Some(running.as_ref()?.config_file.clone());
        let its_screen = || control::config(&running.as_ref()?.socket).ok()?.1;
        let (config, screen) = (self.config.config.clone(), self.size.map(Screen::from));
        Target {
            config: config.or_else(its_file).unwrap_or_else(|| self.config.find()),
            screen: screen.or_else(its_screen).unwrap_or(Size::DEFAULT_SCREEN.into()),
            running,
        }
    }
}

pub fn run(Args { file, json, target_flags }: Args) -> anyhow::Result<()> {
    let target = target_flags.resolve();
    let path = file.as_ref().unwrap_or(&target.config);
    let config = reload::load_for(path, Some(&target.screen))?;

    warn(&config);
    warn_of_closed_files(&config, &target.config);
    advise("warning", pictures::faults(&config, &target.screen));
    advise("note", config.overrides(None));
    let installed = || reload::load(&target.config).ok();
    let running = target.running.as_ref().and_then(|running| {
        Config::parse("", control::config(&running.socket).ok()?.0.as_bytes()).ok()
    });
    let in_force = running.or_else(|| file.as_ref().and_then(|_| installed()));
    advise("note", in_force.iter().flat_map(|in_force| config.new_score_tables(in_force.json())));

    let result =
        if json { config.json().to_string() } else { format!("{} is valid", path.display()) };
    Ok(writeln!(io::stdout(), "{result}")?)
}

pub fn warn(config: &Config) {
    if let Some(warnings) = config.warnings() {
        // A closed standard error is no reason to fail.
        let _ = writeln!(io::stderr(), "{warnings}\n");
    }
    warn_of_files(config);
    let tracks = config.and_scheduled().map(|config| &config.sound);
    let tracks: BTreeMap<_, _> = tracks.map(|sound| (&sound.tracks, sound)).collect();
    advise(
        "warning",
        tracks.into_values().flat_map(audio::unreadable_files).collect::<BTreeSet<_>>(),
    );
}

/// Names the files that the service cannot read, if `file` is its config.
pub fn warn_of_closed_files(config: &Config, file: &Path) {
    let faults = service_user::unreadable_files(config, file);
    advise("warning", faults.iter().map(|fault| format!("{fault}; {}", service_user::CURE)));
}

/// Names the owner's words or font if they cannot be used.
pub fn warn_of_files(config: &Config) {
    advise("warning", config.owner_files.faults.iter().map(|fault| logging::printable(fault)));
}

pub fn advise(label: &str, lines: impl IntoIterator<Item = String>) {
    let _ = lines.into_iter().try_for_each(|line| writeln!(io::stderr(), "{label}: {line}"));
}
