//! Showing a running cabinet elsewhere: in a web page, or in a terminal.

pub mod terminal;
pub mod web;
