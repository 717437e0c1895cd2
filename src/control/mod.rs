//! The control socket: how other commands see and steer a running cabinet.

pub mod acceptor;
mod client;
pub mod command;
pub mod finding;
pub mod held_inputs;
pub mod protocol;
pub mod server;
pub mod status;
mod watch;

pub use client::{
    Restoring, Stopped, Viewer, backup, config, edit_ledger, edit_scores, inputs, is_running,
    open_calibration, open_map, open_service, records, reload, screenshot, status, status_json,
};
