//! The games.

mod labyrinth;
mod moles;
mod snake;

use crate::engine::keys::Section;

pub struct Game {
    pub name: &'static str,
    pub section: &'static Section,
}

pub static GAMES: [&Game; 3] = [&snake::GAME, &labyrinth::GAME, &moles::GAME];
