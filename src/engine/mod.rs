//! The pure building blocks that know no game.

pub mod accent;
pub mod colour;
pub mod direction;
pub mod equipment;
pub mod geometry;
pub mod key_layout;
mod layout;
pub mod motion;
pub mod paint;
pub mod random;
pub mod render;
pub mod scene;
pub mod sound;
pub mod typeset;
pub mod view;
pub mod widgets;
pub mod words;

/// A moment on a monotonic clock, or a length of time, in whole milliseconds.
pub type Millis = u64;
