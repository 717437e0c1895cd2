//! Turns scenes into pixels, paying only for what changed.

mod surface;

pub use surface::{Channel, PixelFormat, Surface};
