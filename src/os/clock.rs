//! The monotonic clock, which is also the one that stamps evdev and GPIO events.

use std::time::Duration;

use rustix::time::{ClockId, Timespec, clock_gettime};

use crate::engine::Millis;

pub fn now() -> Millis {
    exactly().as_millis() as Millis
}

pub fn exactly() -> Duration {
    clock_gettime(ClockId::Monotonic).try_into().unwrap_or_default()
}

/// The timeout that makes `poll` return at `deadline`, and never a moment before.
pub fn until(deadline: Millis) -> Timespec {
    Duration::from_millis(deadline).saturating_sub(exactly()).try_into().unwrap_or_default()
}
