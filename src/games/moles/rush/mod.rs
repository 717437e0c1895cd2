//! Rush: a short game with always a mole to hit, four kinds of them, and a streak that multiplies.

mod rules;
mod screen;
mod settings;
#[cfg(test)]
mod tests;

pub use self::rules::Kind;
pub use self::screen::RushScreen;
pub use self::settings::{Options, SETTINGS};

pub const NAME: &str = "rush";
