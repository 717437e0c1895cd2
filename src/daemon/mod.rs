//! What `run` and `sim` share: the event loop, and the threads that do everything that can block.

pub mod audio;
pub mod backend;
pub mod config_file;
mod event_loop;
mod file_version;
mod instance;
pub mod live_renderer;
pub mod lock;
mod painter;
pub mod paths;
pub mod pictures;
mod prefetch;
pub mod records;
pub mod reload;
pub mod store;
mod supervisor;
mod time_source;
pub mod warnings;

pub use instance::{Instance, Options};
pub use supervisor::Supervisor;
