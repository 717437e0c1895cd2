//! Feast: eat as much as you can against the clock. Quick meals multiply, and a crash only costs time.

mod rules;
mod screen;
mod settings;
#[cfg(test)]
mod tests;

pub use self::screen::FeastScreen;
pub use self::settings::{Options, SETTINGS};

pub const NAME: &str = "feast";
