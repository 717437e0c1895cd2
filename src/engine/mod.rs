//! The pure building blocks that know no game.

pub mod devices;
pub mod geometry;
pub mod input;
pub mod keys;
pub mod random;
pub mod render;
pub mod sound;

/// A moment on a monotonic clock, or a length of time, in whole milliseconds.
pub type Millis = u64;
