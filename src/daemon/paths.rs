//! Where the config, the data and the control socket are, and the flags that say otherwise.
//!
//! The service has the system's paths and the simulator has the user's. Every other command
//! looks for a cabinet: the user's own simulator while that runs, else the installed service.

use std::env;
use std::fs::{self, DirBuilder};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use rustix::fs::Access;

use super::reload;
use super::store::disk;
use crate::config::Config;
use crate::control;

pub const SYSTEM_CONFIG: &str = "/etc/cabinet/cabinet.toml";
pub const SYSTEM_DATA: &str = "/var/lib/cabinet";
pub const SYSTEM_SOCKET: &str = "/run/cabinet/control.sock";
/// The shipped config, as seen from the top of a checkout.
const CHECKOUT_CONFIG: &str = "config/cabinet.toml";
const SOCKET_NAME: &str = "control.sock";

#[derive(Clone, Debug)]
pub struct Paths {
    pub config: PathBuf,
    pub data: PathBuf,
    pub socket: PathBuf,
}

impl Paths {
    /// Whether this is somebody trying another config on the installed service's data.
    pub fn is_trial(&self) -> bool {
        env::var_os("NOTIFY_SOCKET").is_none()
            && is_same_file(&self.data, SYSTEM_DATA.as_ref())
            && !is_same_file(&self.config, SYSTEM_CONFIG.as_ref())
    }
}

/// Whether two paths lead to the same file, or would if it were there.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    let locate = |path: &Path| {
        let path = std::path::absolute(path).ok()?;
        let existing = path.ancestors().find_map(|part| Some((part, disk::identity(part)?)))?;
        Some((existing.1, path.strip_prefix(existing.0).ok()?.to_owned()))
    };
    locate(one).is_some_and(|one| Some(one) == locate(other))
}

#[derive(clap::Args, Clone, Debug)]
pub struct ConfigFlag {
    /// The config file [default: /etc/cabinet/cabinet.toml; the simulator's is config/cabinet.toml]
    #[arg(long, value_name = "FILE", global = true)]
    pub config: Option<PathBuf>,
}

#[derive(clap::Args, Clone, Debug)]
pub struct DataFlag {
    /// The folder of scores and other records [default: /var/lib/cabinet; the simulator's is
    /// ~/.local/share/cabinet]
    #[arg(long, value_name = "DIR", global = true)]
    pub data: Option<PathBuf>,
}

#[derive(clap::Args, Clone, Debug)]
pub struct SocketFlag {
    /// The control socket [default: /run/cabinet/control.sock; the simulator's is
    /// $XDG_RUNTIME_DIR/cabinet/control.sock]
    #[arg(long, value_name = "FILE", global = true)]
    pub socket: Option<PathBuf>,
}

#[derive(clap::Args, Clone, Debug)]
pub struct PathFlags {
    #[command(flatten)]
    pub config: ConfigFlag,
    #[command(flatten)]
    pub data: DataFlag,
    #[command(flatten)]
    pub socket: SocketFlag,
}

impl ConfigFlag {
    /// For a command that is useful with no cabinet at all. A file that was named must exist.
    pub fn load_or_default(&self) -> anyhow::Result<Config> {
        let file = self.find();
        if self.config.is_some() || file.exists() {
            reload::load(&file)
        } else {
            Ok(Config::default())
        }
    }

    /// The file named, or that of the cabinet found.
    pub fn find(&self) -> PathBuf {
        // The simulator may have been started in another folder, or with a file of its own.
        let simulators = || Some(control::status(&running_simulator()?).ok()?.daemon.config_file);
        self.config.clone().or_else(simulators).unwrap_or_else(|| {
            let simulated = Path::new(CHECKOUT_CONFIG).exists() && !uses_system(SYSTEM_CONFIG);
            if simulated { CHECKOUT_CONFIG } else { SYSTEM_CONFIG }.into()
        })
    }
}

impl DataFlag {
    /// The folder named, or that of the cabinet found.
    pub fn find(&self) -> PathBuf {
        let found = || if uses_system(SYSTEM_DATA) { SYSTEM_DATA.into() } else { user_data() };
        self.data.clone().unwrap_or_else(found)
    }
}

impl SocketFlag {
    /// The socket named, or that of the cabinet found.
    pub fn find(&self) -> PathBuf {
        self.socket.clone().or_else(running_simulator).unwrap_or_else(|| SYSTEM_SOCKET.into())
    }
}

impl PathFlags {
    /// The paths of the cabinet found, for a command that looks at one.
    pub fn find(&self) -> Paths {
        Paths { config: self.config.find(), data: self.data.find(), socket: self.socket.find() }
    }

    /// The paths for `run`.
    pub fn system(&self) -> Paths {
        self.or(SYSTEM_CONFIG.into(), SYSTEM_DATA.into(), SYSTEM_SOCKET.into())
    }

    /// The paths for `sim`. Makes the user's private folder if one of them lies in it.
    pub fn user(&self) -> anyhow::Result<Paths> {
        let private = private_folder();
        let paths = self.or(CHECKOUT_CONFIG.into(), user_data(), private.join(SOCKET_NAME));
        if paths.socket.starts_with(&private) || paths.data.starts_with(&private) {
            let (name, cure) = (private.display(), "name other paths with --socket and --data");
            (DirBuilder::new().recursive(true).mode(0o700).create(&private))
                .with_context(|| format!("cannot make the folder {name}; {cure}"))?;
            ensure!(is_ours(&private), "{name} is not a folder of this user's; {cure}");
        }
        Ok(paths)
    }

    fn or(&self, config: PathBuf, data: PathBuf, socket: PathBuf) -> Paths {
        Paths {
            config: self.config.config.clone().unwrap_or(config),
            data: self.data.data.clone().unwrap_or(data),
            socket: self.socket.socket.clone().unwrap_or(socket),
        }
    }
}

fn uses_system(path: &str) -> bool {
    // A path that this user may not look at is taken to exist.
    Path::new(path).try_exists().unwrap_or(true) && running_simulator().is_none()
}

fn running_simulator() -> Option<PathBuf> {
    let folder = private_folder();
    let socket = folder.join(SOCKET_NAME);
    (is_ours(&folder) && UnixStream::connect(&socket).is_ok()).then_some(socket)
}

fn user_data() -> PathBuf {
    let home = || variable("HOME").filter(|home| is_writable(home));
    (variable("XDG_DATA_HOME").or_else(|| Some(home()?.join(".local/share"))))
        .map_or_else(|| private_folder().join("data"), |folder| folder.join("cabinet"))
}

fn private_folder() -> PathBuf {
    match variable("XDG_RUNTIME_DIR").filter(|folder| is_writable(folder)) {
        Some(folder) => folder.join("cabinet"),
        None => env::temp_dir().join(format!("cabinet-{}", rustix::process::geteuid().as_raw())),
    }
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute())
}

fn is_writable(folder: &Path) -> bool {
    rustix::fs::access(folder, Access::WRITE_OK).is_ok()
}

/// Another user may have made the folder in /tmp first.
fn is_ours(folder: &Path) -> bool {
    fs::symlink_metadata(folder).is_ok_and(|metadata| {
        metadata.is_dir() && metadata.uid() == rustix::process::geteuid().as_raw()
    })
}
