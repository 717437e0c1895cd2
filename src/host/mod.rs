//! What `run` and `sim` share.

pub mod audio;
pub mod logging;
pub mod places;
pub mod reload;
pub mod store;
