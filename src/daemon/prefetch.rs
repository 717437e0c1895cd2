//! Paints art before it is wanted, on a thread of its own, so that the loop need not.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use crate::arcade::{Arcade, Outlook};
use crate::engine::render::Cache;
use crate::os::{memory, priority};

pub struct Prefetcher {
    /// That of the last order.
    outlook: Option<Outlook>,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    desk: Mutex<Desk>,
    bell: Condvar,
}

#[derive(Default)]
struct Desk {
    order: Option<Arcade>,
    is_painting: bool,
    is_closed: bool,
}

impl Prefetcher {
    /// If the thread cannot start, or a game panics in it, the renderer paints for itself.
    pub fn open(cache: &Cache) -> Self {
        let shared = Arc::<Shared>::default();
        let (theirs, their_cache) = (Arc::clone(&shared), cache.clone());
        let thread = thread::Builder::new().name("prefetcher".into());
        if let Err(error) = thread.spawn(move || theirs.work(&their_cache)) {
            log::warn!("screens may pause as they open, for want of a thread: {error}");
        }
        Self { outlook: None, shared }
    }

    /// Orders the art for whatever may follow. It costs nothing until the outlook changes.
    pub fn follow(&mut self, arcade: &Arcade) {
        if self.outlook.replace(arcade.outlook()) != self.outlook {
            let understudy = arcade.clone();
            self.shared.desk().order = Some(understudy);
            self.shared.bell.notify_all();
        }
    }

    /// Returns when all is painted, or after `longest`.
    pub fn wait(&self, longest: Duration) {
        let is_busy = |desk: &mut Desk| desk.is_painting || desk.order.is_some();
        drop(self.shared.bell.wait_timeout_while(self.shared.desk(), longest, is_busy));
    }
}

impl Drop for Prefetcher {
    fn drop(&mut self) {
        self.shared.desk().is_closed = true;
        self.shared.bell.notify_all();
    }
}

impl Shared {
    fn desk(&self) -> MutexGuard<'_, Desk> {
        self.desk.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self, cache: &Cache) {
        priority::lower_thread_priority();
        while let Some(arcade) = self.next_order() {
            let mut preparation = cache.prepare();
            let is_wanted = || !self.desk().has_news();
            arcade.look_ahead(|scene| is_wanted() && preparation.add(scene));
            memory::return_free_pages();
        }
    }

    fn next_order(&self) -> Option<Arcade> {
        let mut desk = self.desk();
        desk.is_painting = false;
        self.bell.notify_all();
        let mut desk = self.bell.wait_while(desk, |desk| !desk.has_news()).ok()?;
        desk.is_painting = true;
        desk.order.take().filter(|_| !desk.is_closed)
    }
}

impl Desk {
    fn has_news(&self) -> bool {
        self.order.is_some() || self.is_closed
    }
}
