//! `cabinet backup`

pub mod blob;
pub mod contents;
pub mod format;

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail, ensure};

use self::contents::{Backup, Cabinet};
use super::check::advise;
use crate::daemon::paths::{PathFlags, is_same_file};
use crate::daemon::store::{disk, files};
use crate::os::logging::printable;

/// Write the config, the files that it names and the data to one .tar.gz
///
/// People can go on playing. The backup has what the running cabinet has, saved or not.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cabinet backup cabinet.tar.gz
  ssh pi@arcade cabinet backup - > cabinet.tar.gz")]
pub struct Args {
    /// The file to write, or - for standard output
    file: PathBuf,
    #[command(flatten)]
    paths: PathFlags,
}

pub fn run(Args { file, paths }: Args) -> anyhow::Result<()> {
    let is_stdout = file == Path::new("-");
    ensure!(
        !(is_stdout && io::stdout().is_terminal()),
        "a terminal would spoil a backup; send it to a file, and use ssh without -t"
    );
    let cabinet = Cabinet::find(&paths)?;
    if cabinet.running.is_none() {
        check_folder(&cabinet.data)?;
    }
    let mut warnings = Vec::new();
    let backup = Backup::gather(&cabinet, &mut warnings)?;
    // More likely a slip in the name than a cabinet on its defaults.
    if paths.config.config.is_some() && cabinet.running_on_config().is_none() {
        let (name, has_config) = (cabinet.config.display(), !backup.config.bytes.is_empty());
        ensure!(has_config || cabinet.config.exists(), "there is no {name}; check --config");
    }
    advise("warning", warnings.iter().map(|warning| printable(warning)));

    let packed = format::pack(&backup)?;
    let write = |to: &mut dyn Write| format::write(&packed, BufWriter::new(to));
    if is_stdout {
        return write(&mut io::stdout().lock()).map_err(|error| cannot_write("the backup", &error));
    }
    let name = file.display().to_string();
    let is_in_data = is_same_file(disk::folder_of(&file), &cabinet.data)
        && file.file_name().is_some_and(|name| files::is_own_name(name.as_ref()));
    let is_named = packed.iter().any(|(_, blob)| blob.is_from(|path| is_same_file(path, &file)));
    if is_in_data || is_named || is_same_file(&file, &cabinet.config) {
        bail!("{name} is one of the cabinet's own files; give the backup another name");
    }
    ensure!(!file.is_dir(), "{name} is a folder; name a file, such as cabinet.tar.gz");
    if file.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        // A pipe or a device, such as /dev/stdout, must not be replaced by a file.
        let written = File::create(&file).and_then(|mut pipe| write(&mut pipe));
        return written.map_err(|error| cannot_write(&name, &error));
    }
    replace(&file, write).map_err(|error| cannot_write(&name, &error))?;
    Ok(writeln!(io::stdout(), "{name} holds {}.", printable(&backup.summary()?))?)
}

fn check_folder(data: &Path) -> anyhow::Result<()> {
    let name = data.display();
    match fs::read_dir(data) {
        Ok(_) => Ok(()),
        Err(error) if error.kind() == ErrorKind::PermissionDenied => {
            bail!("this user may not read {name}; use sudo, or join the group `cabinet`")
        }
        Err(error) => bail!("cannot read the data folder {name}: {error}; check --data"),
    }
}

/// The temporary file has a name of its own, so that two backups at once cannot mix.
fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let path = fs::canonicalize(path).unwrap_or(path.into());
    let mode = path.metadata().map_or(Permissions::from_mode(0o666), |old| old.permissions());
    let mut builder = tempfile::Builder::new();
    builder.prefix(".cabinet-backup-").permissions(mode);
    let mut file = builder.tempfile_in(disk::folder_of(&path))?;
    write(file.as_file_mut())?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    // Not every file system that a backup goes to can sync a folder.
    _ = disk::sync_folder_of(&path);
    Ok(())
}

/// The result wraps no `io::Error`, because `main` takes a broken pipe for success.
fn cannot_write(name: &str, error: &io::Error) -> anyhow::Error {
    let cure = match error.kind() {
        ErrorKind::NotFound | ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
            "name a file in a folder that you may write to"
        }
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
            "use another disk, or send it over SSH with `cabinet backup -`"
        }
        _ => "try again",
    };
    anyhow!("cannot write {name}: {error}; {cure}")
}
