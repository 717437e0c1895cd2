//! Sound on a thread of its own, so that no card or file can hold up a game.

mod effect_cache;
pub mod file;
mod format;
mod mp3_flac;
mod player;
mod stream;
mod vorbis;
mod wav;
mod worker;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, bounded};

use crate::config;
use crate::control::status::SoundStatus;
use crate::engine::sound::Cue;
pub use crate::engine::sound::Frame;
use crate::os::latest::{self, LatestSender};
pub use player::{Player, unreadable_files};
pub use worker::play_to_end;

/// Where samples go: stereo, at `engine::sound::RATE`.
pub trait Sink: Send + 'static {
    /// Called before each stretch of sound, with `sound.device`.
    fn open(&mut self, device: &str) -> anyhow::Result<Output>;

    /// Takes 5 ms of sound, waiting for room if there is a buffer.
    fn write(&mut self, frames: &[Frame]) -> anyhow::Result<()>;

    /// What `open` would now say, if a write has changed that.
    fn take_change(&mut self) -> Option<Output> {
        None
    }

    /// Silence follows, until the next `open`.
    fn close(&mut self) {}
}

#[derive(Clone, Debug, Default)]
pub struct Output {
    pub name: String,
    /// `None` for a sink with no clock of its own, which is then fed in real time.
    pub buffer_ms: Option<u32>,
    pub underruns: u64,
    pub mixer_fault: Option<String>,
    /// It loses the start of a new stream, as HDMI does, so it is kept open through long silences.
    pub is_slow_to_start: bool,
}

/// More effects than this within one block of the mixer could not be told apart.
const MOST_WAITING_EFFECTS: usize = 16;
const STOP_TIMEOUT: Duration = Duration::from_millis(300);

/// Every lock in this module is held only to move a value, which a panic cannot leave half done.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The event loop's handle on the sound. Its methods never wait, and every channel is bounded, so
/// a card that hangs costs no memory.
pub struct Audio {
    player: Player,
    music: Option<&'static str>,
    /// How the last attempt to use the sink went, as last received.
    output: Option<Result<Output, String>>,
    underruns: u64,
    players: LatestSender<Player>,
    music_changes: LatestSender<Option<&'static str>>,
    effects: Sender<&'static str>,
    stop: Sender<()>,
    /// Disconnects when the mixer's thread ends.
    outputs: Receiver<Result<Output, String>>,
}

impl Audio {
    pub fn start(settings: &config::Sound, sink: impl Sink) -> Self {
        let player = Player::new(settings);
        player.check_files_in_background();
        let (players, new_players) = latest::channel();
        let (music_changes, new_music) = latest::channel();
        let (effects, new_effects) = bounded(MOST_WAITING_EFFECTS);
        let (stop, stop_requests) = bounded(1);
        let (output_sender, outputs) = latest::channel();
        let channels = worker::Channels {
            players: new_players,
            music: new_music,
            effects: new_effects,
            stop: stop_requests,
            outputs: output_sender,
        };
        let worker = worker::Worker::new(channels, player.clone(), Box::new(sink));
        if let Err(error) = thread::Builder::new().name("mixer".into()).spawn(|| worker.run()) {
            log::warn!("no sound: cannot start the mixer: {error}");
        }
        Self {
            player,
            music: None,
            output: None,
            underruns: 0,
            players,
            music_changes,
            effects,
            stop,
            outputs,
        }
    }

    pub fn cue(&mut self, cue: Cue) {
        match cue {
            Cue::Effect(name) => _ = self.effects.try_send(name),
            Cue::Music(name) => self.set_music(Some(self.player.music_for(name))),
            Cue::Quiet => self.set_music(None),
        }
    }

    fn set_music(&mut self, music: Option<&'static str>) {
        if std::mem::replace(&mut self.music, music) != music {
            self.music_changes.send(music);
        }
    }

    /// The music starts afresh only if the new settings change what it consists of.
    pub fn configure(&mut self, settings: &config::Sound) {
        self.player = self.player.with_settings(settings);
        self.player.check_files_in_background();
        self.players.send(self.player.clone());
    }

    pub fn status(&mut self) -> SoundStatus {
        if let Ok(output) = self.outputs.try_recv() {
            self.underruns = output.as_ref().map_or(self.underruns, |output| output.underruns);
            self.output = Some(output);
        }
        let (output, error) = match &self.output {
            Some(Ok(output)) => (Some(output), None),
            Some(Err(error)) => (None, Some(error.clone())),
            None => (None, None),
        };
        SoundStatus {
            device: output.map(|output| output.name.clone()),
            buffer_ms: output.and_then(|output| output.buffer_ms),
            underruns: self.underruns,
            mixer: output.and_then(|output| output.mixer_fault.clone()),
            error,
            volume: self.player.volume(),
            music: self.music.map(String::from),
            unreadable: self.player.fault_messages(),
        }
    }
}

impl Drop for Audio {
    /// Waits for the sound to fade, but not for a card that hangs.
    fn drop(&mut self) {
        _ = self.stop.try_send(());
        let deadline = Instant::now() + STOP_TIMEOUT;
        while self.outputs.recv_deadline(deadline).is_ok() {}
    }
}

#[cfg(test)]
mod tests;
