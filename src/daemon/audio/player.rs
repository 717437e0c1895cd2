//! The music player: turns names into samples, from the owner's file or else the built-in track.

use std::collections::BTreeMap;
use std::iter;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::effect_cache::EffectCache;
use super::file::SoundFile;
use super::{lock, stream};
use crate::config;
use crate::daemon::file_version::FileVersion;
use crate::engine::sound::{Block, Blocks, Resampler, Samples, in_blocks};
use crate::games::sounds;

/// Each pass of an endless playlist is padded to this many milliseconds, or a tiny file would be
/// reopened in a tight loop.
const SHORTEST_ENDLESS_PASS: usize = 250;

struct Fault {
    reason: String,
    /// Set when the damage is past the first block, where opening the file would not find it again.
    damaged_version: Option<FileVersion>,
}

#[derive(Clone)]
pub struct Player {
    settings: Arc<config::Sound>,
    faults: Arc<Mutex<BTreeMap<PathBuf, Fault>>>,
    effects: EffectCache,
}

/// A message for each file of `[sound.tracks]` whose beginning cannot be played.
pub fn unreadable_files(settings: &config::Sound) -> Vec<String> {
    let player = Player::new(settings);
    player.check_files();
    player.fault_messages()
}

impl Player {
    pub fn new(settings: &config::Sound) -> Self {
        Self {
            settings: Arc::new(settings.clone()),
            faults: Arc::default(),
            effects: EffectCache::default(),
        }
    }

    /// Keeps the faults and decoded effects of the files that the new settings still name.
    pub(super) fn with_settings(&self, settings: &config::Sound) -> Self {
        let is_named = |path: &Path| settings.tracks.values().any(|named| named == path);
        lock(&self.faults).retain(|path, _| is_named(path));
        self.effects.retain(is_named);
        Self { settings: Arc::new(settings.clone()), ..self.clone() }
    }

    pub fn device(&self) -> &str {
        self.settings.device.as_deref().unwrap_or("auto")
    }

    pub fn volume(&self) -> u32 {
        self.settings.volume.into()
    }

    /// The built-in tracks, then those that the owner has added.
    pub fn track_names(&self) -> impl Iterator<Item = &str> {
        let added = self.settings.tracks.keys().filter(|name| !sounds::has_track(name));
        sounds::track_names().map(|name| name as &str).chain(added.map(String::as_str))
    }

    /// A message for each track whose file was unreadable when it was last tried.
    pub fn fault_messages(&self) -> Vec<String> {
        let faults = lock(&self.faults);
        let message =
            |(name, path): (&String, &PathBuf)| Some(fault_message(name, path, faults.get(path)?));
        self.settings.tracks.iter().filter_map(message).collect()
    }

    pub fn is_unreadable(&self, name: &str) -> bool {
        self.settings.tracks.get(name).is_some_and(|path| lock(&self.faults).contains_key(path))
    }

    /// Plays `names` in order, `loops` times or else for ever. The samples may wait for the disk.
    /// The built-in track `fallback` stands in for any that cannot be played at all.
    pub fn playlist(
        &self,
        names: &[String],
        loops: Option<u32>,
        fallback: Option<&'static str>,
    ) -> Blocks {
        let (player, names) = (self.clone(), names.to_vec());
        let pass = move || {
            let player = player.clone();
            names.clone().into_iter().flat_map(move |name| player.track(name, fallback))
        };
        match loops {
            Some(count) => Box::new((0..count).flat_map(move |_| pass())),
            None => Box::new(iter::repeat_with(pass).flat_map(|pass| {
                let (mut pass, mut padding) = (pass.fuse(), 0..SHORTEST_ENDLESS_PASS);
                // The padding is used up during the pass, so only a short pass is lengthened.
                iter::from_fn(move || pass.next().or(padding.next().map(|_| Block::SILENT)))
            })),
        }
    }

    /// Like [`Self::playlist`], but never waits.
    pub fn live_playlist(
        &self,
        names: &[String],
        loops: Option<u32>,
        fallback: Option<&'static str>,
    ) -> Blocks {
        let blocks = self.playlist(names, loops, fallback);
        let reads_files = names.iter().any(|name| self.settings.tracks.contains_key(name));
        if reads_files { in_blocks(stream::read_ahead(Box::new(blocks.flatten()))) } else { blocks }
    }

    /// A mode's own track gives way to whatever the owner has chosen for its game.
    pub(super) fn music_for(&self, track: &'static str) -> &'static str {
        let Some((game, _)) = track.split_once('-') else { return track };
        let is_built_in =
            self.playlist_for(game).0 == [game] && !self.settings.tracks.contains_key(game);
        if is_built_in { track } else { game }
    }

    /// The playlist of "attract", "menu" or a game, or a mode's one track.
    pub(super) fn music(&self, screen: &'static str) -> Blocks {
        match self.playlist_for(screen) {
            _ if screen.contains('-') => self.live_playlist(&[screen.into()], None, Some(screen)),
            ([], _) => Box::new(iter::empty()),
            (names, loops) => self.live_playlist(names, loops, Some(screen)),
        }
    }

    /// Never waits: the owner's file is checked for changes on a reader thread.
    pub(super) fn effect(&self, name: &str) -> Blocks {
        let Some(path) = self.settings.tracks.get(name).cloned() else {
            return self.track(name.into(), None);
        };
        let (player, name) = (self.clone(), name.to_owned());
        let samples = iter::once_with(move || player.decoded_effect(&name, &path));
        in_blocks(stream::read_ahead(Box::new(samples.flatten())))
    }

    /// May wait for the disk.
    pub(super) fn decoded_effect(&self, name: &str, path: &Path) -> Samples {
        let (player, track) = (self.clone(), name.to_owned());
        let is_readable = move || !player.is_unreadable(&track);
        self.effects.play(path, || Box::new(self.track(name.into(), None).flatten()), is_readable)
    }

    /// Whether both players would play the same music on that screen.
    pub(super) fn has_same_music(&self, screen: &str, other: &Self) -> bool {
        let (names, loops) = self.playlist_for(screen);
        let same_file = |name| self.settings.tracks.get(name) == other.settings.tracks.get(name);
        (names, loops) == other.playlist_for(screen) && names.iter().all(same_file)
    }

    fn playlist_for(&self, screen: &str) -> (&[String], Option<u32>) {
        let names = self.settings.playlists.get(screen).map_or(&[][..], Vec::as_slice);
        (names, self.settings.loops.get(screen).copied().flatten())
    }

    fn track(&self, name: String, fallback: Option<&'static str>) -> Blocks {
        let from_file = self.settings.tracks.get(&name).and_then(|path| self.read(&name, path));
        let (player, is_unread) = (self.clone(), from_file.is_none());
        let built_in = iter::once_with(move || {
            let is_needed = is_unread || player.is_unreadable(&name);
            is_needed.then(|| sounds::built_in(&name).or_else(|| sounds::built_in(fallback?)))?
        });
        Box::new(from_file.into_iter().flatten().chain(built_in.flatten().flatten()))
    }

    /// As much of the file as can be read.
    fn read(&self, name: &str, path: &Path) -> Option<Blocks> {
        let version = FileVersion::of(path);
        let mut file = self.open(name, path)?;
        let (player, name, path, rate) =
            (self.clone(), name.to_owned(), path.to_owned(), file.rate);
        let blocks = iter::from_fn(move || {
            let block = file.next_block();
            block.map_err(|error| player.record_fault(&name, &path, &error, Some(version))).ok()?
        });
        Some(in_blocks(Resampler::new(blocks.flatten(), rate)))
    }

    fn open(&self, name: &str, path: &Path) -> Option<SoundFile> {
        let version = Some(FileVersion::of(path));
        if lock(&self.faults).get(path).is_some_and(|fault| fault.damaged_version == version) {
            return None;
        }
        let file =
            SoundFile::open(path).map_err(|error| self.record_fault(name, path, &error, None));
        file.inspect(|_| _ = lock(&self.faults).remove(path)).ok()
    }

    fn record_fault(
        &self,
        name: &str,
        path: &Path,
        error: &anyhow::Error,
        damaged_version: Option<FileVersion>,
    ) {
        let fault = Fault { reason: format!("{error:#}"), damaged_version };
        let message = fault_message(name, path, &fault);
        if lock(&self.faults).insert(path.to_owned(), fault).is_none() {
            log::warn!("{message}");
        }
    }

    fn check_files(&self) {
        for (name, path) in &self.settings.tracks {
            self.open(name, path);
        }
    }

    pub(super) fn check_files_in_background(&self) {
        if !self.settings.tracks.is_empty() {
            let player = self.clone();
            stream::spawn_reader(move || player.check_files());
        }
    }
}

fn fault_message(name: &str, path: &Path, fault: &Fault) -> String {
    format!("cannot play {path:?} for the track {name:?}: {}", fault.reason)
}
