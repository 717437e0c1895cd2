//! Reads the owner's logo and slides, and scales each once for the screen.

pub mod decode;
pub mod decoder_process;
mod folder;
mod library;
mod loader;

pub use library::{Library, faults};
pub use loader::Loader;
