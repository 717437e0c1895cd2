//! Gold Rush: as many chests as one clock allows, with gems to tempt the player aside.

mod art;
mod bot;
mod rules;
mod screen;
#[cfg(test)]
mod tests;

pub use self::art::picture;
pub use self::screen::GoldRushScreen;
