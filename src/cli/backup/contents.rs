//! What a backup holds, and gathering that from a cabinet.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use super::blob::Blob;
use crate::arcade::Saved;
use crate::config::{Config, NamedFile};
use crate::control;
use crate::control::status::DaemonStatus;
use crate::daemon::paths::{PathFlags, is_same_file};
use crate::daemon::{records, reload, store};
use crate::engine::words::counted;

/// In bytes. No file that the cabinet can use is larger.
pub const LARGEST_FILE: u64 = 512 << 20;
/// Files by their names.
pub type Blobs = BTreeMap<String, Blob>;

pub struct Backup {
    /// When, in words.
    pub made: String,
    pub config: ConfigFile,
    /// Under the first key of each [`NamedFile`] that could be read: the file, or a folder's files.
    pub files: BTreeMap<String, Blobs>,
    /// `None` where only settings were kept.
    pub data: Option<Saved>,
}

pub struct ConfigFile {
    /// A valid config, exactly as it was saved.
    pub bytes: Vec<u8>,
    /// The owner's file, if that was not in force.
    pub refused: Option<Vec<u8>>,
}

impl ConfigFile {
    /// With each path as the file spells it.
    pub fn parse(&self) -> anyhow::Result<Config> {
        Ok(Config::parse("cabinet.toml", &self.bytes)?)
    }
}

/// The cabinet that the flags name.
pub struct Cabinet {
    pub config: PathBuf,
    pub data: PathBuf,
    /// The socket and status of the process that has the data.
    pub running: Option<(PathBuf, DaemonStatus)>,
}

impl Cabinet {
    pub fn find(flags: &PathFlags) -> anyhow::Result<Self> {
        // A script that passes all three flags should work whether the cabinet runs or not.
        let is_stopped = flags.data.data.is_none() && !control::is_running(&flags.socket.find());
        let is_named = flags.config.config.is_some() || flags.socket.socket.is_none();
        let running = if is_stopped && is_named { None } else { records::running_cabinet(flags)? };
        let running = running.map(|(socket, status)| (socket, status.daemon));
        let its = running.as_ref().map(|(_, its)| (its.config_file.clone(), its.data.clone()));
        let (config, data) = its.unwrap_or_else(|| (flags.config.find(), flags.data.find()));
        Ok(Self {
            config: flags.config.config.clone().unwrap_or(config),
            data: flags.data.data.clone().unwrap_or(data),
            running,
        })
    }

    pub fn config_folder(&self) -> &Path {
        store::disk::folder_of(&self.config)
    }

    /// The running cabinet, unless it runs on another config file.
    pub fn running_on_config(&self) -> Option<&(PathBuf, DaemonStatus)> {
        self.running.as_ref().filter(|(_, its)| is_same_file(&its.config_file, &self.config))
    }

    /// The file, unless it is refused, empty or missing. Then it is the config last in force.
    pub fn config_in_force(&self, warnings: &mut Vec<String>) -> anyhow::Result<ConfigFile> {
        let (name, running) = (self.config.display(), self.running_on_config());
        let bytes = reload::contents(&self.config)?.unwrap_or_default();
        let config = Config::parse("", &bytes).ok();
        let is_empty = config.as_ref().is_some_and(Config::is_vacant);
        let is_valid = config.is_some() && running.is_none_or(|(_, it)| it.config_error.is_none());
        if is_valid && !is_empty {
            return Ok(ConfigFile { bytes, refused: None });
        }
        let last = match running {
            Some((socket, _)) => control::config(socket)?.0,
            None => store::last_good_config(&self.data, &self.config)
                .map_or_else(String::new, |config| config.text().into()),
        };
        if is_empty && last.trim().is_empty() {
            return Ok(ConfigFile { bytes, refused: None });
        }
        let why = if is_empty { "is empty or missing" } else { "is refused" };
        warnings.push(format!("{name} {why}, so the config last in force is kept in its place"));
        Ok(ConfigFile { bytes: last.into(), refused: (!is_empty).then_some(bytes) })
    }

    /// The data at one moment, saved or not.
    fn data(&self, warnings: &mut Vec<String>) -> anyhow::Result<Saved> {
        if let Some((socket, status)) = &self.running {
            let inspection = control::backup(socket)?;
            let included = |warning| format!("the backup has what the cabinet has; {warning}");
            warnings.extend(inspection.warnings.iter().map(included));
            warnings.extend(status.store.notes.iter().cloned());
            return Ok(inspection.saved);
        }
        // A script, or a cabinet that cannot be asked, may be saving. It writes in an order that
        // leaves the files in agreement at every moment, so two like readings are such a moment.
        let mut last = None;
        for _ in 0..100 {
            let (saved, notes) = store::files::read(&self.data)?;
            if last.as_ref() == Some(&saved) {
                warnings.extend(notes);
                return Ok(saved);
            }
            last = Some(saved);
        }
        bail!("the files in {} keep changing; stop what writes them", self.data.display())
    }
}

impl Backup {
    /// Warns of whatever is not as the owner would expect.
    pub fn gather(cabinet: &Cabinet, warnings: &mut Vec<String>) -> anyhow::Result<Self> {
        let (config, data) = (cabinet.config_in_force(warnings)?, cabinet.data(warnings)?);
        let mut files = BTreeMap::new();
        for named in config.parse()?.named_files() {
            let (key, path) = (&named.keys[0], cabinet.config_folder().join(&named.path));
            match read_named(&named, &path, &cabinet.config, warnings) {
                Ok(blobs) => drop(files.insert(key.clone(), blobs)),
                Err(error) if is_unusable(&error) => {
                    warnings.push(format!("{key}: {} is left out: {error}", path.display()));
                }
                Err(error) => {
                    let is_forbidden = error.kind() == ErrorKind::PermissionDenied;
                    let cure = if is_forbidden { "use sudo" } else { "check its disk" };
                    bail!("cannot read {}, which {key} names: {error}; {cure}", path.display())
                }
            }
        }
        let made = jiff::Zoned::now().strftime("%F %R %Z").to_string();
        Ok(Self { made, config, files, data: Some(data) })
    }

    /// As `the config, 2 files that it names, 5 scores and 30 coins taken`.
    pub fn summary(&self) -> anyhow::Result<String> {
        let name = self.config.parse().context("its config is not valid")?.cabinet.name;
        let files = counted(self.files.values().map(|it| it.len() as u64).sum(), "file");
        let data = self.data.as_ref().map(|saved| format!("; {}", summary_of(saved)));
        Ok(format!("the config of {name:?}, with {files}{}", data.unwrap_or_default()))
    }
}

pub fn summary_of(saved: &Saved) -> String {
    let scores = saved.scores.since(&Default::default()).len() as u64;
    let (games, coins) = (saved.ledger.plays(), saved.ledger.total.coins);
    let [scores, games, coins] =
        [(scores, "score"), (games, "game"), (coins, "coin")].map(|(n, noun)| counted(n, noun));
    format!("{scores}, {games} played and {coins} taken")
}

/// Whether the cabinet cannot be using the file either, so that a backup is whole without it.
fn is_unusable(error: &io::Error) -> bool {
    store::disk::is_missing(error)
        || matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::FileTooLarge)
}

/// What a Mac or Windows leaves in any folder that it has seen.
pub fn is_clutter(name: &str) -> bool {
    name.starts_with("._") || [".DS_Store", "__MACOSX", "Thumbs.db", "desktop.ini"].contains(&name)
}

/// The visible files directly in a folder, in order.
pub fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        !name.starts_with('.') && !is_clutter(&name) && path.is_file()
    });
    paths.sort();
    Ok(paths)
}

/// A name for a file that is neither hidden nor taken for clutter.
pub fn visible_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    match name.trim_start_matches('.') {
        name if name.is_empty() || is_clutter(name) => "file".into(),
        name => name.into(),
    }
}

/// The file at `path`, or the files in that folder but for `config`.
pub fn read_named(
    named: &NamedFile,
    path: &Path,
    config: &Path,
    warnings: &mut Vec<String>,
) -> io::Result<Blobs> {
    let read = |path: &Path| match path.metadata()? {
        // Merely opening a device can have effects, and a pipe may never end.
        it if !it.is_file() => Err(io::Error::new(ErrorKind::InvalidInput, "it is not a file")),
        it if it.len() > LARGEST_FILE => Err(io::Error::new(
            ErrorKind::FileTooLarge,
            format!("it is over {} MiB", LARGEST_FILE >> 20),
        )),
        _ => Blob::of_file(path),
    };
    if !named.is_folder {
        return Ok([(visible_name(path), read(path)?)].into());
    }
    let mut blobs = Blobs::new();
    for file in files_in(path)?.into_iter().filter(|file| !is_same_file(file, config)) {
        // Two names that are not UTF-8 may come out the same.
        let mut name = visible_name(&file);
        while blobs.contains_key(&name) {
            name.insert(0, '_');
        }
        match read(&file) {
            Err(error) if is_unusable(&error) => {
                warnings.push(format!("{} is left out: {error}", file.display()));
            }
            blob => drop(blobs.insert(name, blob?)),
        }
    }
    Ok(blobs)
}
