//! What every part with a thread needs of the operating system, and that knows nothing of a cabinet.

pub mod clock;
pub mod latest;
pub mod logging;
pub mod memory;
pub mod pollable;
pub mod priority;
pub mod rate_limiter;
pub mod signals;
pub mod users;
