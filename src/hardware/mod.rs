//! System calls, and nothing that could be decided without them.

pub mod alsa;
