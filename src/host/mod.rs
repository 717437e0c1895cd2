//! What `run` and `sim` share.

pub mod audio;
pub mod reload;
pub mod store;
