//! The data folder.

pub mod disk;
mod record;
mod writer;
