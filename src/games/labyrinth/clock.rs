//! A clock that runs down, can be stopped and added to, and ticks aloud near its end.

use crate::engine::Millis;

/// It ticks each second for this long before it runs out.
pub const LAST_SECONDS: Millis = 10_000;

#[derive(Clone, Copy)]
pub struct Clock {
    left: Millis,
    /// While it runs, when it showed `left`.
    since: Option<Millis>,
}

impl Clock {
    pub fn stopped_at(left: Millis) -> Self {
        Self { left, since: None }
    }

    pub fn left(self, now: Millis) -> Millis {
        self.left.saturating_sub(self.since.map_or(0, |since| now - since))
    }

    /// Also moves a running clock on to its next tick.
    pub fn run(&mut self, now: Millis) {
        *self = Self { left: self.left(now), since: Some(now) };
    }

    pub fn stop(&mut self, now: Millis) {
        *self = Self::stopped_at(self.left(now));
    }

    pub fn add(&mut self, now: Millis, time: Millis) {
        *self = Self { left: self.left(now) + time, since: self.since.map(|_| now) };
    }

    /// The last tick is at zero.
    pub fn next_tick(self) -> Option<Millis> {
        let then = (self.left.saturating_sub(1) / 1000 * 1000).min(LAST_SECONDS);
        self.since.map(|since| since + self.left - then)
    }
}
