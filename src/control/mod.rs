//! The control socket: how other commands see and steer a running cabinet.

pub mod acceptor;
mod client;

pub mod protocol;
pub mod server;
pub mod watch;

pub use client::{
    Stopped, Viewer, config, edit_scores, inputs, is_running, open_calibration, open_service,
    records, reload, screenshot, status,
};
