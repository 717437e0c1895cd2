//! Keeps track of the owner's pictures, so that each version of a file is scaled once.
//!
//! Only the logo and the slides that are wanted are in memory. Every scaled slide is also in a
//! temporary file with no name, which is gone when the process is, even after a power cut.

use std::collections::BTreeMap;
use std::fs::{File, OpenOptions};
use std::io::{Read, Seek, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::decode::Purpose;
use super::{decoder_process, folder};
use crate::arcade::{Arcade, OwnerPictures, PictureSources, Setup};
use crate::config::{Config, Screen};
use crate::daemon::file_version::FileVersion;
use crate::engine::geometry::Size;
use crate::engine::paint::Image;
use crate::os::logging::printable;

/// Slides never take the last of the disk, which the scores need.
const SPARE_DISK: u64 = 256 << 20;

#[derive(Default)]
pub struct Library {
    /// Without one, or without room in it, a slide is scaled again at each of its turns.
    temporary_folder: Option<PathBuf>,
    sources: PictureSources,
    /// The logo, and then the slides in order.
    entries: Vec<Entry>,
    folder_fault: Option<String>,
    new_faults: Vec<String>,
}

struct Entry {
    path: Arc<Path>,
    purpose: Purpose,
    /// As last seen.
    version: FileVersion,
    /// What `scaled` came from. It stays in use until a newer version has been decoded.
    decoded: Option<(FileVersion, Size)>,
    scaled: Option<Scaled>,
}

struct Scaled {
    in_memory: Option<Image>,
    on_disk: Option<File>,
}

/// Why each picture that the config or its schedule names could not be shown on this screen.
pub fn faults(config: &Config, screen: &Screen) -> Vec<String> {
    let named = config.and_scheduled().map(|it| ((&it.cabinet.logo, &it.attract.slides), it));
    let mut configs = BTreeMap::from_iter(named);
    configs.remove(&(&None, &None));
    let mut library = Library::default();
    let faults = configs.into_values().flat_map(|config| {
        let size = screen.picture(config);
        let setup = Setup { config: Arc::new(config.clone()), ..Setup::on_screen(size) };
        library.supply(&mut Arcade::new(setup))
    });
    faults.collect()
}

impl Library {
    pub fn new(temporary_folder: PathBuf) -> Self {
        Self { temporary_folder: Some(temporary_folder), ..Self::default() }
    }

    /// For a host that can wait: gives the arcade all that it wants now. Returns any new faults.
    pub fn supply(&mut self, arcade: &mut Arcade) -> Vec<String> {
        let wanted = arcade.wanted_pictures();
        if wanted.sources != self.sources {
            self.scan(&wanted.sources);
        }
        while self.decode_one(&wanted.slides) {}
        let pictures = self.pictures(&wanted.slides);
        arcade.set_pictures(OwnerPictures { is_loaded_on_demand: true, ..pictures });
        self.take_faults()
    }

    /// Finds out which files there are, and which have changed. It reads none of them.
    pub fn scan(&mut self, sources: &PictureSources) {
        self.sources = sources.clone();
        let (slides, fault) = sources.slides.as_deref().map(folder::list).unwrap_or_default();
        let fault = fault.zip(sources.slides.as_ref());
        let fault =
            fault.map(|(fault, path)| format!("attract.slides: {} {fault}", path.display()));
        if fault != self.folder_fault {
            self.new_faults.extend(fault.clone());
            self.folder_fault = fault;
        }

        let mut old = std::mem::take(&mut self.entries);
        let logo = sources.logo.iter().map(|path| (path, Purpose::Logo));
        for (path, purpose) in logo.chain(slides.iter().map(|path| (path, Purpose::Slide))) {
            let version = FileVersion::of(path);
            let known = old.iter().position(|it| it.purpose == purpose && *it.path == **path);
            self.entries.push(match known {
                Some(index) => Entry { version, ..old.swap_remove(index) },
                None => {
                    let path = path.as_path().into();
                    Entry { path, purpose, version, decoded: None, scaled: None }
                }
            });
        }
    }

    /// Decodes the most urgent file that needs it. Returns whether any did.
    pub fn decode_one(&mut self, wanted: &[Arc<Path>]) -> bool {
        let sources = &self.sources;
        let waiting = self.entries.iter_mut().filter(|entry| entry.is_waiting(sources, wanted));
        let Some(entry) = waiting.min_by_key(|entry| !entry.is_wanted(wanted)) else {
            return false;
        };

        let room = entry.room(sources);
        let outcome = decoder_process::run(&entry.path, entry.purpose, room);
        (entry.decoded, entry.scaled) = (Some((entry.version, room)), None);
        match outcome {
            // It is being written or has gone, and the next scan will see that.
            _ if FileVersion::of(&entry.path) != entry.version => {}
            Ok(packed) => {
                let folder = self.temporary_folder.as_deref();
                let folder = folder.filter(|_| entry.purpose == Purpose::Slide);
                let on_disk = folder.and_then(|folder| write_temporary(folder, &packed));
                let in_memory = entry.is_wanted(wanted).then(|| image_of(packed));
                // Pixels that cannot be read must not be asked for again and again.
                if !matches!(in_memory, Some(None)) {
                    entry.scaled = Some(Scaled { in_memory: in_memory.flatten(), on_disk });
                }
            }
            Err(cause) => {
                let key = match entry.purpose {
                    Purpose::Logo => "cabinet.logo",
                    Purpose::Slide => "attract.slides",
                };
                self.new_faults
                    .push(format!("{key}: {} is not used: {cause}", entry.path.display()));
            }
        }
        true
    }

    pub fn is_logo_waiting(&self) -> bool {
        let is_waiting = |entry: &Entry| entry.is_waiting(&self.sources, &[]);
        self.entries.first().is_some_and(|it| it.purpose == Purpose::Logo && is_waiting(it))
    }

    /// What is ready. The slides that are wanted are brought into memory, and the others let go.
    pub fn pictures(&mut self, wanted: &[Arc<Path>]) -> OwnerPictures {
        let (mut pictures, mut slides) = (OwnerPictures::default(), Vec::new());
        for entry in &mut self.entries {
            let is_wanted = entry.is_wanted(wanted);
            let Some(scaled) = &mut entry.scaled else { continue };
            scaled.in_memory = if is_wanted { scaled.load() } else { None };
            let image = scaled.in_memory.clone();
            match entry.purpose {
                Purpose::Logo => pictures.logo = image,
                Purpose::Slide => {
                    slides.push(entry.path.clone());
                    pictures.loaded.extend(image.map(|image| (entry.path.clone(), image)));
                }
            }
        }
        OwnerPictures { slides: slides.into(), ..pictures }
    }

    /// Each is given once, until its file changes.
    pub fn take_faults(&mut self) -> Vec<String> {
        self.new_faults.drain(..).map(|fault| printable(&fault)).collect()
    }
}

impl Entry {
    fn room(&self, sources: &PictureSources) -> Size {
        match self.purpose {
            Purpose::Logo => sources.logo_room,
            Purpose::Slide => sources.slide_room,
        }
    }

    fn is_wanted(&self, wanted: &[Arc<Path>]) -> bool {
        self.purpose == Purpose::Logo || wanted.contains(&self.path)
    }

    fn is_waiting(&self, sources: &PictureSources, wanted: &[Arc<Path>]) -> bool {
        match (self.decoded, &self.scaled) {
            (None, _) => true,
            (Some((version, _)), None) => version != self.version,
            (Some(decoded), Some(Scaled { in_memory, on_disk })) => {
                decoded != (self.version, self.room(sources))
                    || (in_memory.is_none() && on_disk.is_none() && self.is_wanted(wanted))
            }
        }
    }
}

impl Scaled {
    fn load(&mut self) -> Option<Image> {
        self.in_memory.take().or_else(|| {
            // A file that cannot be read back is dropped, and the slide is then decoded again.
            let (mut file, mut packed) = (self.on_disk.take()?, Vec::new());
            file.rewind().and_then(|()| file.read_to_end(&mut packed)).ok()?;
            image_of(packed).inspect(|_| self.on_disk = Some(file))
        })
    }
}

fn image_of(packed: Vec<u8>) -> Option<Image> {
    decoder_process::unpack(packed).map(Image::new)
}

fn write_temporary(folder: &Path, bytes: &[u8]) -> Option<File> {
    let disk = rustix::fs::statvfs(folder).ok()?;
    disk.f_bavail.saturating_mul(disk.f_frsize).checked_sub(SPARE_DISK + bytes.len() as u64)?;
    let mut options = OpenOptions::new();
    options.read(true).write(true).mode(0o600).custom_flags(libc::O_TMPFILE);
    let mut file = options.open(folder).ok()?;
    file.write_all(bytes).ok().map(|()| file)
}
