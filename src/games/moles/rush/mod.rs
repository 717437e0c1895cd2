//! Rush: a short game with always a mole to hit, four kinds of them, and a streak that multiplies.

mod rules;
mod screen;
#[cfg(test)]
mod tests;

pub use self::screen::RushScreen;
