//! Paints art before it is needed, on a thread of its own, so that no frame waits for it.

use std::thread;
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, bounded};

use super::painter::slowed;
use crate::arcade::{Arcade, PrefetchKey};
use crate::engine::render::Cache;
use crate::os::latest::{self, LatestSender};
use crate::os::{memory, priority};

pub struct Prefetcher {
    /// That of the last job.
    prefetch_key: Option<PrefetchKey>,
    /// `None` ends the thread.
    jobs: LatestSender<Option<Job>>,
    /// Disconnects when the last job is finished.
    done: Option<Receiver<()>>,
}

struct Job {
    arcade: Arcade,
    _done: Sender<()>,
}

impl Prefetcher {
    /// If the thread cannot start, or a game panics in it, art is painted when it is needed.
    pub fn open(cache: &Cache, slowdown: u32) -> Self {
        let ((jobs, queue), cache) = (latest::channel(), cache.clone());
        let thread = thread::Builder::new().name("prefetcher".into());
        if let Err(error) = thread.spawn(move || paint(&queue, &cache, slowdown)) {
            log::warn!("screens may pause as they open, for want of a thread: {error}");
        }
        Self { prefetch_key: None, jobs, done: None }
    }

    /// Requests the art of the screens that may come next, if the key has changed.
    pub fn follow(&mut self, arcade: &Arcade) {
        if self.prefetch_key.replace(arcade.prefetch_key()) != self.prefetch_key {
            let (sender, done) = bounded(0);
            self.jobs.send(Some(Job { arcade: arcade.clone(), _done: sender }));
            self.done = Some(done);
        }
    }

    /// Returns when all is painted, or after `longest`.
    pub fn wait(&self, longest: Duration) {
        if let Some(done) = &self.done {
            _ = done.recv_timeout(longest);
        }
    }
}

impl Drop for Prefetcher {
    fn drop(&mut self) {
        self.jobs.send(None);
    }
}

/// Abandons a job as soon as another is queued.
fn paint(queue: &Receiver<Option<Job>>, cache: &Cache, slowdown: u32) {
    priority::set_lowest_thread_priority();
    while let Ok(Some(job)) = queue.recv() {
        let mut preparation = cache.prepare();
        job.arcade
            .look_ahead(|scene| queue.is_empty() && slowed(slowdown, || preparation.add(scene)));
        memory::return_free_pages();
    }
}
