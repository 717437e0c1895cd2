//! Sound on a thread of its own, so that no card or file can hold up a game.

pub mod file;
mod player;
mod stream;
mod vorbis;
mod wav;
mod worker;

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use crate::config;
use crate::control::status::SoundStatus;
use crate::engine::sound::Cue;
pub use crate::engine::sound::Frame;
pub use player::{Player, unreadable_files};
pub use worker::play_to_end;

/// Where samples go: stereo, at `engine::sound::RATE`.
pub trait Sink: Send + 'static {
    /// Called before each stretch of sound, with `sound.device`.
    fn open(&mut self, device: &str) -> anyhow::Result<Output>;

    /// Takes 5 ms of sound, waiting for room if there is a buffer.
    fn write(&mut self, frames: &[Frame]) -> anyhow::Result<()>;

    /// Silence follows, until the next `open`.
    fn close(&mut self) {}
}

#[derive(Clone, Debug)]
pub struct Output {
    pub name: String,
    /// `None` for a sink with no clock of its own, which is then fed in real time.
    pub buffer_ms: Option<u32>,
}

/// More effects than this between two looks by the mixer could not be told apart.
const MOST_WAITING_EFFECTS: usize = 16;
const LONGEST_GOODBYE: Duration = Duration::from_millis(300);

/// What the mixer's thread has yet to act on. It stays small however long that thread is held up.
#[derive(Default)]
struct Orders {
    player: Option<Player>,
    music: Option<Option<&'static str>>,
    effects: Vec<&'static str>,
    stop: bool,
}

impl Orders {
    fn is_empty(&self) -> bool {
        self.player.is_none() && self.music.is_none() && self.effects.is_empty() && !self.stop
    }
}

#[derive(Default)]
struct Shared {
    orders: Orders,
    /// How the last attempt to use the sink went.
    output: Option<Result<Output, String>>,
    has_stopped: bool,
}

#[derive(Default)]
struct Link {
    shared: Mutex<Shared>,
    changed: Condvar,
}

/// Every lock in this module is held only to move a value, which a panic cannot leave half done.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The main loop's handle on the sound. Its methods never wait.
pub struct Audio {
    link: Arc<Link>,
    state: Mutex<(Player, Option<&'static str>)>,
}

impl Audio {
    pub fn start(settings: &config::Sound, sink: impl Sink) -> Self {
        let player = Player::new(settings);
        player.check_files_in_background();
        let link = Arc::new(Link::default());
        let worker = worker::Worker::new(Arc::clone(&link), player.clone(), Box::new(sink));
        if let Err(error) = thread::Builder::new().name("mixer".into()).spawn(|| worker.run()) {
            log::warn!("no sound: cannot start the mixer: {error}");
        }
        Self { link, state: Mutex::new((player, None)) }
    }

    pub fn cue(&self, cue: Cue) {
        let music = match cue {
            Cue::Effect(name) => {
                return self.order(|orders| {
                    if orders.effects.len() < MOST_WAITING_EFFECTS {
                        orders.effects.push(name);
                    }
                });
            }
            Cue::Music(name) => Some(name),
            Cue::Quiet => None,
        };
        if std::mem::replace(&mut lock(&self.state).1, music) != music {
            self.order(|orders| orders.music = Some(music));
        }
    }

    /// The music starts afresh only if the new settings change what it consists of.
    pub fn configure(&self, settings: &config::Sound) {
        let (player, _) = &mut *lock(&self.state);
        *player = player.with_settings(settings);
        player.check_files_in_background();
        self.order(|orders| orders.player = Some(player.clone()));
    }

    pub fn status(&self) -> SoundStatus {
        let (player, music) = lock(&self.state).clone();
        let (output, error) = match lock(&self.link.shared).output.clone() {
            Some(Err(error)) => (None, Some(error)),
            other => (other.and_then(Result::ok), None),
        };
        SoundStatus {
            buffer_ms: output.as_ref().and_then(|output| output.buffer_ms),
            device: output.map(|output| output.name),
            error,
            volume: player.volume(),
            music: music.map(String::from),
            unreadable: player.complaints(),
        }
    }

    fn order(&self, change: impl FnOnce(&mut Orders)) {
        change(&mut lock(&self.link.shared).orders);
        self.link.changed.notify_all();
    }
}

impl Drop for Audio {
    /// Waits for the sound to fade, but not for a card that hangs.
    fn drop(&mut self) {
        self.order(|orders| orders.stop = true);
        let shared = lock(&self.link.shared);
        drop(self.link.changed.wait_timeout_while(shared, LONGEST_GOODBYE, |s| !s.has_stopped));
    }
}

#[cfg(test)]
mod tests;
