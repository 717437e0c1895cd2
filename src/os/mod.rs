//! Small operating-system helpers that know nothing of a cabinet.

pub mod clock;
pub mod latest;
pub mod logging;
pub mod memory;
pub mod pollable;
pub mod priority;
pub mod rate_limiter;
pub mod signals;
pub mod users;
