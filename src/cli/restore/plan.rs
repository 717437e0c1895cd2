//! Where each file that a backup's config names is to go. It is always within the config's folder.

use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::Context;

use crate::cli::backup::blob::Blob;
use crate::cli::backup::contents::{Backup, Blobs, Cabinet, files_in, visible_name};
use crate::config::{Config, NamedFile};
use crate::daemon::lock::HOLDER_FILE;
use crate::daemon::paths::is_same_file;
use crate::daemon::store::{files, set_aside};

/// In characters, which leaves a name room for a number and for its temporary file's marks.
const LONGEST_NEW_NAME: usize = 50;
/// In bytes.
const LONGEST_NAME: usize = 240;

pub struct Plan<'a> {
    pub placements: Vec<Placement<'a>>,
    /// The config as it is to be saved.
    pub config: Vec<u8>,
}

pub struct Placement<'a> {
    pub named: NamedFile,
    pub blobs: &'a Blobs,
    /// Relative to the config's folder.
    pub place: PathBuf,
    /// What is there now is the same.
    pub is_in_place: bool,
}

impl<'a> Plan<'a> {
    /// Changes nothing.
    pub fn new(backup: &'a Backup, cabinet: &Cabinet) -> anyhow::Result<Self> {
        let all = backup.config.parse()?.named_files();
        let spelt: Vec<_> = all.iter().filter_map(|named| plain(&named.path)).collect();
        let mut placements = Vec::<Placement>::new();
        for named in all {
            let Some(blobs) = backup.files.get(&named.keys[0]) else { continue };
            let is_there =
                |place: &Path| holds(&cabinet.config_folder().join(place), &named, blobs);
            let usable = |place: &PathBuf| is_there(place) || can_write(cabinet, place, &named);
            // A file that must move replaces nothing, since the name is not the owner's choice.
            let is_free = |place: &PathBuf| {
                let mut taken = spelt.iter().chain(placements.iter().map(|other| &other.place));
                let is_vacant = fs::symlink_metadata(cabinet.config_folder().join(place)).is_err();
                !taken.any(|taken| taken.starts_with(place))
                    && can_write(cabinet, place, &named)
                    && (is_vacant || is_there(place))
            };
            let place =
                plain(&named.path).filter(usable).or_else(|| new_names(&named).find(is_free));
            let place = place.with_context(|| {
                let (key, folder) = (&named.keys[0], cabinet.config_folder().display());
                format!("the file of {key} has no place in {folder}; name another with --config")
            })?;
            placements.push(Placement { is_in_place: is_there(&place), named, blobs, place });
        }
        let moved = placements.iter().filter(|it| it.is_moved()).map(|it| (it, it.place.clone()));
        let config = naming(&backup.config.bytes, moved)?;
        Ok(Self { placements, config })
    }

    pub fn changed(&self) -> impl Iterator<Item = &Placement<'a>> {
        self.placements.iter().filter(|placement| !placement.is_in_place)
    }
}

impl Placement<'_> {
    /// Whether the restored config must name it otherwise than the backup's does.
    pub fn is_moved(&self) -> bool {
        plain(&self.named.path).as_ref() != Some(&self.place)
    }

    /// Each of its files, if it were at `path`.
    pub fn files_at(&self, path: &Path) -> Vec<(PathBuf, &Blob)> {
        let at = |name| if self.named.is_folder { path.join(name) } else { path.into() };
        self.blobs.iter().map(|(name, blob)| (at(name), blob)).collect()
    }
}

/// A config's bytes, with these files named at these paths.
pub fn naming<'a>(
    config: &[u8],
    paths: impl Iterator<Item = (&'a Placement<'a>, PathBuf)>,
) -> anyhow::Result<Vec<u8>> {
    let mut edits = Vec::new();
    for (placement, path) in paths {
        // A JSON string is also a TOML string.
        let quoted = serde_json::to_string(&path)?;
        edits.extend(placement.named.keys.iter().map(|key| (key.clone(), Some(quoted.clone()))));
    }
    let edited = Config::edit_keys("cabinet.toml", config, &edits);
    Ok(edited.context("its config cannot be made to name its files here")?.0)
}

/// The path, if it goes only down from the config's folder, and through nothing hidden.
pub fn plain(path: &Path) -> Option<PathBuf> {
    let is_plain =
        |name: &str| !name.starts_with('.') && !name.contains('\0') && name.len() <= LONGEST_NAME;
    let parts = path.components().filter(|part| *part != Component::CurDir);
    let parts = parts.map(|part| match part {
        Component::Normal(name) => name.to_str().filter(|name| is_plain(name)),
        _ => None,
    });
    parts.collect::<Option<PathBuf>>().filter(|path| path != Path::new(""))
}

/// `logo.png`, `2-logo.png` and so on.
fn new_names(named: &NamedFile) -> impl Iterator<Item = PathBuf> {
    let name = match named.path.file_name() {
        Some(_) => visible_name(&named.path),
        None => named.keys[0].rsplit('.').next().unwrap_or_default().into(),
    };
    // The end is kept, for its extension.
    let start = name.char_indices().rev().nth(LONGEST_NEW_NAME).map_or(0, |(index, _)| index);
    let name = name[start..].trim_start_matches('.').replace(char::is_control, "_");
    // To a config, "off" is no file.
    let first =
        (!name.is_empty() && !name.trim().eq_ignore_ascii_case("off")).then(|| name.clone());
    first
        .into_iter()
        .chain((2..1000).map(move |number| format!("{number}-{name}")))
        .map(PathBuf::from)
}

/// Whether `place` can be written without following a link or touching the config or the data.
fn can_write(cabinet: &Cabinet, place: &Path, named: &NamedFile) -> bool {
    let mut path = cabinet.config_folder().to_owned();
    let mut parts = place.components().peekable();
    while let Some(part) = parts.next() {
        let name: &Path = part.as_ref();
        let is_the_stores = is_same_file(&path, &cabinet.data)
            && (files::is_own_name(name) || name == Path::new(HOLDER_FILE));
        path.push(name);
        let must_be_folder = named.is_folder || parts.peek().is_some();
        let is_of_its_kind = fs::symlink_metadata(&path)
            .ok()
            .is_none_or(|there| if must_be_folder { there.is_dir() } else { there.is_file() });
        if is_the_stores
            || !is_of_its_kind
            || name == Path::new(set_aside::FOLDER)
            || is_same_file(&path, &cabinet.config)
        {
            return false;
        }
    }
    // A folder loses the files that the backup's lacks.
    let real_config = fs::canonicalize(&cabinet.config).ok();
    let has_config = real_config.is_some_and(|it| is_same_file(it.parent().unwrap_or(&it), &path));
    !has_config && !is_same_file(&path, &cabinet.data)
}

fn holds(path: &Path, named: &NamedFile, blobs: &Blobs) -> bool {
    let is_same = |path: &Path, blob: &Blob| {
        path.metadata().is_ok_and(|there| there.is_file() && there.len() == blob.checksum.size)
            && Blob::of_file(path).is_ok_and(|there| there.checksum == blob.checksum)
    };
    if named.is_folder {
        files_in(path).is_ok_and(|files| files.len() == blobs.len())
            && blobs.iter().all(|(name, blob)| is_same(&path.join(name), blob))
    } else {
        blobs.values().all(|blob| is_same(path, blob))
    }
}
