//! The duel: two snakes on one lawn, each trying to make the other crash.

mod bot;
mod rules;
mod screen;
#[cfg(test)]
mod tests;

pub use self::screen::{DuelScreen, draw_line_up};
