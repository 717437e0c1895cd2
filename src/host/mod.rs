//! What `run` and `sim` share: the main loop, and the threads that spare it all that can block.

pub mod allowance;
pub mod audio;
mod calendar;
pub mod claim;
pub mod clock;
pub mod config_file;
pub mod control;
mod door;
pub mod latest;
pub mod logging;
pub mod memory;
pub mod places;
pub mod records;
pub mod reload;
pub mod rig;
mod serve;
pub mod signals;
pub mod store;
pub mod studio;
pub mod terminal;
pub mod web;

pub use serve::{Options, Premises};
