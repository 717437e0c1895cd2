//! The audio.
