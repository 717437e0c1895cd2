//! Race: two players, one chest.

mod bot;
mod rules;
mod screen;
#[cfg(test)]
mod tests;

pub use self::screen::{RaceScreen, picture};
