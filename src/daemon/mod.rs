//! What `run` and `sim` share: the event loop, and the threads that spare it all that can block.

pub mod audio;
pub mod backend;
mod calendar;
pub mod config_file;
mod event_loop;
pub mod lock;
pub mod paths;
pub mod prefetch;
pub mod records;
pub mod reload;
pub mod store;

pub use event_loop::{Instance, Options};
