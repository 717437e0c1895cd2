//! The thread that writes, so that a slow or failing disk never holds up play.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::host::allowance::Allowance;
use crate::host::clock;

/// Rounds of writing. Players never use this up, but a chattering coin switch would wear the card.
const PACE: Allowance = Allowance::new(100, 2000);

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
    /// The latest request that somebody waits for, which is not held to the pace.
    awaited: u64,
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
        let mut pace = PACE;
        let work = move || while attempt(&theirs, &place, retry, &mut pace) {};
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
        state.awaited = asked;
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
fn attempt(shared: &Shared, place: &str, retry: Duration, pace: &mut Allowance) -> bool {
    let is_idle = |state: &mut State| state.tried == state.asked && !state.is_closing;
    let state = shared.lock();
    let wait = if state.jobs.is_empty() { Duration::MAX } else { retry };
    let woken = shared.changed.wait_timeout_while(state, wait, is_idle);
    let (state, _) = woken.unwrap_or_else(PoisonError::into_inner);
    let can_wait = |state: &mut State| state.awaited <= state.tried && !state.is_closing;
    let rest = Duration::from_millis(pace.wait(clock::now()));
    let rested = shared.changed.wait_timeout_while(state, rest, can_wait);
    let (state, _) = rested.unwrap_or_else(PoisonError::into_inner);
    pace.spend(clock::now());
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
            "check the card with `dmesg`, mount it for writing, and restart the cabinet if it \
             still cannot save"
                .into()
        }
        ErrorKind::PermissionDenied => format!("give {place} to the user that the cabinet runs as"),
        _ => "check the folder and its disk".into(),
    };
    format!("cannot save in {place}: {error}; {cure}")
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::time::Instant;

    use super::*;

    #[test]
    fn saves_without_end_are_slowed_and_none_is_lost() {
        let (writer, start) =
            (Writer::start(String::new(), Duration::MAX).unwrap(), Instant::now());
        let (done, written) = mpsc::channel();
        for save in 0..=100 {
            let done = done.clone();
            writer.queue("file", Turn::Middle, move || done.send(save).map_err(io::Error::other));
            assert_eq!(written.recv(), Ok(save));
        }
        assert!(start.elapsed() > Duration::from_millis(1900));
    }
}
