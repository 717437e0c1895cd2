//! The thread that writes, so that a slow or failing disk never holds up play.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// Jobs run in this order, so that no saved score names a replay that is not there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Turn {
    Early,
    Middle,
    Late,
}

type Work = Arc<dyn Fn() -> io::Result<()> + Send + Sync>;

#[derive(Default)]
struct State {
    /// By file. A later job replaces an earlier, so a stuck disk cannot make this grow.
    jobs: BTreeMap<String, (Turn, Work)>,
    /// Counts the requests to write, and those that have had an attempt.
    asked: u64,
    tried: u64,
    failure: Option<String>,
    is_closing: bool,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Writer {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

impl Writer {
    /// `place` names the folder in messages. A failed job is tried again after `retry`.
    pub fn start(place: String, retry: Duration) -> io::Result<Self> {
        let shared = Arc::new(Shared::default());
        let theirs = Arc::clone(&shared);
        let work = move || while attempt(&theirs, &place, retry) {};
        Ok(Self { shared, thread: Some(thread::Builder::new().name("store".into()).spawn(work)?) })
    }

    pub fn queue(
        &self,
        file: &str,
        turn: Turn,
        work: impl Fn() -> io::Result<()> + Send + Sync + 'static,
    ) {
        let mut state = self.shared.lock();
        state.jobs.insert(file.into(), (turn, Arc::new(work)));
        state.asked += 1;
        self.shared.changed.notify_all();
    }

    /// Waits until every job so far has been tried.
    pub fn flush(&self) -> Result<(), String> {
        let mut state = self.shared.lock();
        state.asked += 1;
        let asked = state.asked;
        self.shared.changed.notify_all();
        let state = self.shared.changed.wait_while(state, |state| state.tried < asked);
        state.unwrap_or_else(PoisonError::into_inner).failure.clone().map_or(Ok(()), Err)
    }

    /// The number of files still to be written, and why, if writing fails.
    pub fn backlog(&self) -> (usize, Option<String>) {
        let state = self.shared.lock();
        (state.jobs.len(), state.failure.clone())
    }
}

/// Gives what is queued one last try.
impl Drop for Writer {
    fn drop(&mut self) {
        self.shared.lock().is_closing = true;
        self.shared.changed.notify_all();
        self.thread.take().map(JoinHandle::join);
    }
}

/// Waits for work, and tries all of it once. Returns whether to go on.
fn attempt(shared: &Shared, place: &str, retry: Duration) -> bool {
    let is_idle = |state: &mut State| state.tried == state.asked && !state.is_closing;
    let state = shared.lock();
    let wait = if state.jobs.is_empty() { Duration::MAX } else { retry };
    let woken = shared.changed.wait_timeout_while(state, wait, is_idle);
    let (state, _) = woken.unwrap_or_else(PoisonError::into_inner);
    let (asked, is_closing) = (state.asked, state.is_closing);
    let mut jobs: Vec<_> = state.jobs.clone().into_iter().collect();
    drop(state);

    jobs.sort_by_key(|(_, (turn, _))| *turn);
    let mut failure = None;
    for (file, (_, work)) in jobs {
        match work() {
            Ok(()) => shared
                .lock()
                .jobs
                .retain(|name, (_, queued)| *name != file || !Arc::ptr_eq(queued, &work)),
            Err(error) => failure = failure.or(Some(explain(place, &error))),
        }
    }

    let before = std::mem::replace(&mut shared.lock().failure, failure.clone());
    match (before, failure) {
        (None, Some(failure)) => log::error!("{failure}"),
        (Some(_), None) => log::info!("saving in {place} works again"),
        _ => {}
    }
    shared.lock().tried = asked;
    shared.changed.notify_all();
    !is_closing
}

fn explain(place: &str, error: &io::Error) -> String {
    let cure = match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "free some space".into(),
        ErrorKind::ReadOnlyFilesystem => {
            "mount it for writing, and check the card with `dmesg`".into()
        }
        ErrorKind::PermissionDenied => format!("give {place} to the user that the cabinet runs as"),
        _ => "check the folder and its disk".into(),
    };
    format!("cannot save in {place}: {error}; {cure}")
}
