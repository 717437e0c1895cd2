//! An arcade kiosk for the Raspberry Pi. The product is the `cabinet` binary, so this library
//! exports only its entry point.
//!
//! Each module imports only from those listed before it, and the first four are pure: they read
//! no clock, file or device. `docs/architecture.md` gives the reasons.

mod engine;

mod games;

mod config;

mod arcade;

mod host;

mod hardware;

mod commands;

#[cfg(any(fuzzing, test))]
pub mod fuzzing;

pub use commands::main;
