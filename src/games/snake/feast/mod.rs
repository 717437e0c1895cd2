//! Feast: eat as much as you can against the clock. Quick meals multiply, and a crash only costs time.

mod rules;
mod screen;
#[cfg(test)]
mod tests;

pub use self::screen::FeastScreen;
