//! The thread that writes, so that a slow or failing disk never holds up play.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, after, bounded, never, select};

use super::folder::{Contents, Folder};
use crate::arcade::Saved;
use crate::os::clock;
use crate::os::rate_limiter::RateLimiter;

/// Limits saves. Players never reach it, but a chattering coin switch would wear out the card.
const WRITE_RATE: RateLimiter = RateLimiter::new(100, 2000);
const MOST_NOTES: usize = 20;

/// What the writer has done so far.
#[derive(Default)]
pub struct Progress {
    /// The revision of the contents that it last tried to write.
    pub tried: u64,
    pub failure: Option<String>,
    pub unsaved_files: Vec<String>,
    /// The scores and the ledger as the disk has them.
    pub on_disk: Saved,
    pub notes: Vec<String>,
}

/// A caller waits for each of these, so neither is rate limited.
enum Request {
    /// Answered with a warning, if another program has replaced the folder's files.
    Flush(Sender<Option<String>>),
    /// Answered by dropping the sender.
    Close(Box<Contents>, Sender<()>),
}

/// A handle on the thread, which ends when the sender of its queue is dropped.
#[derive(Clone)]
pub struct Writer {
    requests: Sender<Request>,
    progress: Arc<Mutex<Progress>>,
}

impl Writer {
    /// A failed save is tried again after `retry`.
    pub fn start(
        mut folder: Folder,
        wanted: Contents,
        queue: Receiver<Contents>,
        retry: Duration,
    ) -> io::Result<(Self, JoinHandle<()>)> {
        let (sender, requests) = bounded(1);
        let on_disk = wanted.saved.clone();
        let mut progress = Progress { on_disk, ..Progress::default() };
        progress.take_notes(&mut folder);
        let progress = Arc::new(Mutex::new(progress));
        let worker = Worker { folder, wanted, queue, requests, progress: progress.clone(), retry };
        let thread = thread::Builder::new().name("store".into()).spawn(|| worker.run())?;
        Ok((Self { requests: sender, progress }, thread))
    }

    /// Waits for an attempt to save all that is queued. `None` if that takes longer than `timeout`.
    pub fn flush(&self, timeout: Duration) -> Option<Option<String>> {
        let (reply, answer) = bounded(1);
        self.requests.send_timeout(Request::Flush(reply), timeout).ok()?;
        answer.recv_timeout(timeout).ok()
    }

    pub fn close(&self, last: Contents) {
        let (reply, answer) = bounded(1);
        _ = self.requests.send(Request::Close(last.into(), reply));
        _ = answer.recv();
    }

    pub fn progress(&self) -> MutexGuard<'_, Progress> {
        lock(&self.progress)
    }
}

/// It is never held while the disk is waited for.
fn lock(progress: &Mutex<Progress>) -> MutexGuard<'_, Progress> {
    progress.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Progress {
    fn take_notes(&mut self, folder: &mut Folder) {
        self.notes.extend(folder.take_notes().inspect(|note| log::warn!("{note}")));
        self.notes.drain(..self.notes.len().saturating_sub(MOST_NOTES));
    }
}

struct Worker {
    folder: Folder,
    wanted: Contents,
    queue: Receiver<Contents>,
    requests: Receiver<Request>,
    progress: Arc<Mutex<Progress>>,
    retry: Duration,
}

impl Worker {
    fn run(mut self) {
        let mut rate = WRITE_RATE;
        loop {
            let is_failing = lock(&self.progress).failure.is_some();
            let retry = if is_failing { after(self.retry) } else { never() };
            let request = select! {
                recv(self.queue) -> contents => {
                    let Ok(contents) = contents else { break };
                    self.wanted = contents;
                    self.requests.recv_timeout(Duration::from_millis(rate.wait(clock::now()))).ok()
                }
                recv(self.requests) -> request => request.ok(),
                recv(retry) -> _ => None,
            };
            rate.spend(clock::now());
            if let Ok(newer) = self.queue.try_recv() {
                self.wanted = newer;
            }
            match request {
                Some(Request::Flush(reply)) => {
                    self.attempt(false);
                    _ = reply.send(self.folder.replacement_warning());
                }
                Some(Request::Close(last, _reply)) => {
                    self.wanted = *last;
                    return self.attempt(true);
                }
                None => self.attempt(false),
            }
        }
        self.attempt(false);
    }

    fn attempt(&mut self, is_last: bool) {
        let Self { folder, wanted, .. } = self;
        let outcome = if is_last { folder.close(wanted) } else { folder.save(wanted) };
        let failure = outcome.error.as_ref().map(|error| folder.explain(error));

        let mut progress = lock(&self.progress);
        progress.take_notes(folder);
        match (&progress.failure, &failure) {
            _ if is_last => {}
            (None, Some(failure)) => log::error!("{failure}"),
            (Some(_), None) => log::info!("saving in {} works again", folder.path().display()),
            _ => {}
        }
        if outcome.has_saved(super::SCORES) {
            progress.on_disk.scores = wanted.saved.scores.clone();
        }
        if outcome.has_saved(super::LEDGER) {
            progress.on_disk.ledger = wanted.saved.ledger.clone();
        }
        (progress.tried, progress.failure) = (wanted.revision, failure);
        progress.unsaved_files = outcome.unsaved_files;
    }
}
