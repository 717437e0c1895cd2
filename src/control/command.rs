//! What the clients' threads ask of the event loop. The loop can do each without blocking.

use std::io::{self, ErrorKind};
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Weak};

use super::protocol::{Inspection, Receipt};
use super::status::Status;
use crate::arcade::{InForce, LedgerEdit, Saved, ScoreEdit, State};
use crate::config::{Config, Screen};
use crate::engine::Millis;
use crate::engine::equipment::Switches;
use crate::engine::render::Picture;
use crate::engine::scene::Scene;
use crate::input::Input;
use crate::os::pollable;

/// Clients block beyond this many commands, which is also the most for one wake-up.
const QUEUED_COMMANDS: usize = 32;

/// Has room for its one answer, so sending never blocks.
pub type Reply<T> = SyncSender<T>;
/// The slow part of an answer, which the client's thread computes.
pub type Deferred<T> = Box<dyn FnOnce() -> T + Send>;

pub enum Command {
    Change(Change),
    Query(Query),
}

/// Changes the arcade, so the loop applies it before it draws.
pub enum Change {
    Input {
        input: Input,
        is_owner: bool,
    },
    EditScores(ScoreEdit, Reply<Result<(), String>>),
    /// The second reply says whether it has reached the disk.
    EditLedger(LedgerEdit, Reply<Receipt>, Reply<Result<(), String>>),
    /// Answered once the restored data is in place on the disk.
    Restore(Box<Restored>, Reply<Result<(), String>>),
    Service(Reply<()>),
    Calibrate(Reply<Result<(), String>>),
    Map(Reply<Result<(), String>>),
}

/// Leaves the arcade as it is, so the loop handles it after it has drawn.
pub enum Query {
    Status(Reply<Deferred<Status<State>>>),
    Screenshot(Reply<Deferred<Picture>>),
    /// Passed to the reload thread, and answered when its result has been applied.
    Reload(Reply<Result<Vec<String>, String>>),
    Config(Reply<(String, Option<Screen>)>),
    Records(Reply<Deferred<(Inspection, InForce)>>),
    /// Reads the data of a restore that is committed but not finished, if there is one.
    Restored(Reply<Deferred<Option<Restored>>>),
    /// The listener gets each input that comes after the reply.
    Listen(Listener, Reply<()>),
    Frame(FrameRequest),
}

/// The data that `cabinet restore` has left for the cabinet.
pub struct Restored {
    pub id: String,
    pub saved: Saved,
}

impl From<Change> for Command {
    fn from(change: Change) -> Self {
        Self::Change(change)
    }
}

impl From<Query> for Command {
    fn from(query: Query) -> Self {
        Self::Query(query)
    }
}

pub type CommandReceiver = pollable::Receiver<Command>;

pub(super) struct CommandSender(pollable::Sender<Command>);

pub(super) fn channel() -> io::Result<(CommandSender, CommandReceiver)> {
    pollable::channel(QUEUED_COMMANDS).map(|(sender, receiver)| (CommandSender(sender), receiver))
}

impl CommandSender {
    pub fn send(&self, command: impl Into<Command>) -> io::Result<()> {
        self.0.send(command.into())
    }

    /// Sends a command and waits for its reply.
    pub fn ask<T, C: Into<Command>>(&self, command: impl FnOnce(Reply<T>) -> C) -> io::Result<T> {
        let (reply, answer) = mpsc::sync_channel(1);
        self.send(command(reply))?;
        answer.recv().map_err(|_| ErrorKind::BrokenPipe.into())
    }
}

/// A client that follows the inputs.
pub struct Listener {
    pub(super) inputs: SyncSender<(Millis, Input)>,
    pub(super) client: Weak<()>,
}

impl Listener {
    /// Returns whether the client keeps up. `time` is on the monotonic clock.
    pub fn send(&self, time: Millis, input: Input) -> bool {
        self.inputs.try_send((time, input)).is_ok()
    }

    /// Lets the loop drop a listener that has left even if no input comes.
    pub fn is_connected(&self) -> bool {
        self.client.strong_count() > 0
    }
}

/// Sent to the loop, which fills it with a frame that the viewer has not seen and returns it.
pub struct FrameRequest {
    pub scene: Scene,
    /// The loop's count of frames when it last filled this.
    pub frame: u64,
    pub config: Option<Arc<Config>>,
    pub switches: Switches,
    pub(super) reply: Weak<SyncSender<FrameReply>>,
}

pub(super) enum FrameReply {
    Filled(Box<FrameRequest>),
    ViewerLeft,
}

impl FrameRequest {
    pub fn reply(self) {
        if let Some(reply) = self.reply.upgrade() {
            let _ = reply.try_send(FrameReply::Filled(Box::new(self)));
        }
    }

    /// Lets the loop drop the request of a viewer that has left even if no frame comes.
    pub fn is_connected(&self) -> bool {
        self.reply.strong_count() > 0
    }
}
