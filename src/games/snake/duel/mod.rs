//! The duel: two snakes on one lawn, each trying to make the other crash.

mod bot;
mod rules;
mod screen;
mod settings;
#[cfg(test)]
mod tests;

pub use self::screen::{DuelScreen, draw_line_up};
pub use self::settings::{SETTINGS, Settings};

pub const NAME: &str = "duel";
