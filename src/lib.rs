//! An arcade kiosk for the Raspberry Pi. The product is the `cabinet` binary, so this library
//! exports only its entry point.
//!
//! Each module imports only from those listed before it, and those down to `arcade` are pure: they
//! read no clock, file or device. `tests/layers.rs` holds both rules.

mod engine;

mod input;

mod schema;

mod games;

mod config;

mod arcade;

mod os;

mod control;

mod daemon;

mod viewer;

mod linux;

mod cli;

#[cfg(any(fuzzing, test))]
pub mod fuzzing;

pub use cli::main;
