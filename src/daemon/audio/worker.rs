//! The mixer's thread: receives cues, writes to the sink, and sleeps when there is nothing to play.

use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Select};

use super::player::Player;
use super::{Output, Sink};
use crate::engine::sound::{Frame, Mixer, RATE};
use crate::games::sounds;
use crate::os::latest::LatestSender;

const BLOCK_MS: u32 = 5;
const BLOCK_LENGTH: usize = (RATE / 1000 * BLOCK_MS) as usize;
/// Silence is played for this long before the card is closed, because amplifiers cut off the start
/// of a new stream. HDMI screens cut off far more.
const LINGER_MS: u32 = 3000;
const LONG_LINGER_MS: u32 = 600_000;
const RETRY: Duration = Duration::from_secs(2);
/// A card that comes and goes is mentioned no more often than this.
const BETWEEN_WARNINGS: Duration = Duration::from_secs(600);
/// How much lost time may be made up for at full speed.
const CATCH_UP: Duration = Duration::from_millis(60);

/// A sink while it is open.
struct OpenSink {
    output: Output,
    /// When the next block may be written.
    due: Instant,
    silent_ms: u32,
}

impl OpenSink {
    fn open(sink: &mut dyn Sink, device: &str) -> anyhow::Result<Self> {
        let output = sink.open(device)?;
        let lead = if output.buffer_ms.is_some() { CATCH_UP } else { Duration::ZERO };
        Ok(Self { output, due: ago(lead), silent_ms: 0 })
    }

    fn write_block(&mut self, sink: &mut dyn Sink, mixer: &mut Mixer) -> anyhow::Result<()> {
        self.silent_ms = if mixer.is_audible() { 0 } else { self.silent_ms + BLOCK_MS };
        let mut block: [Frame; BLOCK_LENGTH] = [[0; 2]; BLOCK_LENGTH];
        for millisecond in block.chunks_exact_mut(BLOCK_LENGTH / BLOCK_MS as usize) {
            let frames = mixer.next_frames();
            millisecond[..frames.len()].copy_from_slice(frames);
        }
        sink.write(&block)?;
        // A card blocks when its buffer is full, but one that never blocks must not make this spin.
        let speed_limit = if self.output.buffer_ms.is_some() { 2 } else { 1 };
        let block_time = Duration::from_millis(BLOCK_MS.into());
        self.due = self.due.max(ago(CATCH_UP)) + block_time / speed_limit;
        thread::sleep(self.due.saturating_duration_since(Instant::now()));
        Ok(())
    }

    fn has_lingered(&self) -> bool {
        self.silent_ms >= if self.output.is_slow_to_start { LONG_LINGER_MS } else { LINGER_MS }
    }

    /// Whether the last sound has left the card's buffer.
    fn has_drained(&self) -> bool {
        self.silent_ms > self.output.buffer_ms.unwrap_or(0)
    }
}

fn ago(time: Duration) -> Instant {
    let now = Instant::now();
    now.checked_sub(time).unwrap_or(now)
}

/// Plays all that the mixer holds, on the calling thread.
pub fn play_to_end(mixer: &mut Mixer, sink: &mut dyn Sink, device: &str) -> anyhow::Result<()> {
    let mut open_sink = OpenSink::open(sink, device)?;
    while !open_sink.has_drained() {
        open_sink.write_block(sink, mixer)?;
    }
    sink.close();
    Ok(())
}

/// The mixer thread's ends of its channels.
pub struct Channels {
    pub players: Receiver<Player>,
    pub music: Receiver<Option<&'static str>>,
    pub effects: Receiver<&'static str>,
    pub stop: Receiver<()>,
    /// How each attempt to use the sink went.
    pub outputs: LatestSender<Result<Output, String>>,
}

pub struct Worker {
    channels: Channels,
    player: Player,
    sink: Box<dyn Sink>,
    mixer: Mixer,
    music: Option<&'static str>,
    open_sink: Option<OpenSink>,
    /// When the sink may next be tried, if it has failed.
    retry_at: Option<Instant>,
    last_warning: Option<Instant>,
    /// A failure has been logged, so the recovery must be logged too.
    has_warned: bool,
}

impl Worker {
    pub(super) fn new(channels: Channels, player: Player, sink: Box<dyn Sink>) -> Self {
        Self {
            channels,
            mixer: Mixer::new(player.volume()),
            player,
            sink,
            music: None,
            open_sink: None,
            retry_at: None,
            last_warning: None,
            has_warned: false,
        }
    }

    pub fn run(mut self) {
        // A late block is more noticeable than a late frame. This fails without the privilege.
        _ = rustix::process::setpriority_process(None, -10);
        self.probe();
        loop {
            self.wait();
            if !self.channels.stop.is_empty() {
                break;
            }
            self.receive();
            let may_try = self.retry_at.is_none_or(|at| at <= Instant::now());
            if self.open_sink.is_none() && self.mixer.is_audible() && may_try {
                self.open();
            }
            self.play_block();
            if self.open_sink.as_ref().is_some_and(OpenSink::has_lingered) {
                self.close();
            }
        }
        self.mixer.fade_out();
        while self.open_sink.as_ref().is_some_and(|open_sink| !open_sink.has_drained()) {
            self.play_block();
        }
        self.close();
    }

    /// Waits for a message unless there is a sink to feed, or music for which to try it again.
    fn wait(&self) {
        if self.open_sink.is_some() {
            return;
        }
        let mut select = Select::new();
        select.recv(&self.channels.players);
        select.recv(&self.channels.music);
        select.recv(&self.channels.effects);
        select.recv(&self.channels.stop);
        if self.mixer.is_audible() {
            _ = select.ready_deadline(self.retry_at.unwrap_or_else(Instant::now));
        } else {
            select.ready();
        }
    }

    fn receive(&mut self) {
        // Looked at in the reverse of the order in which they apply, so that nothing is played
        // under older settings than it was sent after.
        let effects = self.channels.effects.len();
        let music = self.channels.music.try_recv().ok();
        let player = self.channels.players.try_recv().ok();

        let mut restart_music = music.is_some();
        self.music = music.unwrap_or(self.music);
        if let Some(player) = player {
            let old = std::mem::replace(&mut self.player, player);
            restart_music |=
                self.music.is_some_and(|music| !self.player.has_same_music(music, &old));
            self.mixer.set_volume(self.player.volume());
            if self.player.device() != old.device() {
                self.close();
                (self.retry_at, self.last_warning) = (None, None);
                self.probe();
            }
        }
        if restart_music {
            self.mixer.set_music(self.music.map(|music| self.player.music(music)));
        }
        for name in self.channels.effects.try_iter().take(effects) {
            self.mixer.play_effect(name, sounds::is_fanfare(name), self.player.effect(name));
        }
    }

    /// Tries the sink at once, so that a fault is reported before anyone misses a sound.
    fn probe(&mut self) {
        if self.player.volume() > 0 {
            self.open();
            self.close();
        }
    }

    fn open(&mut self) {
        match OpenSink::open(&mut *self.sink, self.player.device()) {
            Ok(open_sink) => {
                self.channels.outputs.send(Ok(open_sink.output.clone()));
                if std::mem::take(&mut self.has_warned) {
                    log::info!("sound is playing on {}", open_sink.output.name);
                }
                (self.open_sink, self.retry_at) = (Some(open_sink), None);
            }
            Err(error) => self.fail(&error),
        }
    }

    fn play_block(&mut self) {
        let written =
            self.open_sink.as_mut().map(|f| f.write_block(&mut *self.sink, &mut self.mixer));
        if let Some(Err(error)) = written {
            self.close();
            self.fail(&error);
        }
        if let Some((open_sink, output)) = self.open_sink.as_mut().zip(self.sink.take_change()) {
            open_sink.output = output.clone();
            self.channels.outputs.send(Ok(output));
        }
        if self.open_sink.is_none() {
            self.mixer.keep_only_music();
        }
    }

    fn close(&mut self) {
        if self.open_sink.take().is_some() {
            self.sink.close();
        }
    }

    fn fail(&mut self, error: &anyhow::Error) {
        let is_first_failure = self.retry_at.is_none();
        if is_first_failure && self.last_warning.is_none_or(|at| at.elapsed() >= BETWEEN_WARNINGS) {
            log::warn!("playing on without sound: {error:#}");
            (self.last_warning, self.has_warned) = (Some(Instant::now()), true);
        }
        self.retry_at = Some(Instant::now() + RETRY);
        self.channels.outputs.send(Err(format!("{error:#}")));
    }
}
