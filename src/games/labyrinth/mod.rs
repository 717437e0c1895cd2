//! Labyrinth: a run of growing mazes against the clock.

mod art;
mod bot;
mod dragging;
mod lobby;
mod maze;
mod rules;
mod screen;
mod settings;
#[cfg(test)]
mod tests;

pub use self::settings::finest_maze;
use super::Game;
use super::playing::Playing;
use crate::engine::colour::Colour;

pub static GAME: Game = Game {
    name: "labyrinth",
    title: "labyrinth.name",
    play_screen: "labyrinth.play",
    over_screen: "labyrinth.over",
    section: &settings::SECTION,
    not_rules: &["difficulty"],
    boards: &[],
    board_size: settings::board_size,
    music: include_str!("assets/music.txt"),
    effects: include_str!("assets/effects.txt"),
    needs_aim: false,
    demo_from: 0,
    colour: Colour::VIOLET,
    tint: Colour::rgb(0x4d4fc4),
    mascot: art::mascot,
    enter: |section| Box::new(lobby::LabyrinthLobby::new(section)),
    stretch: settings::stretch,
    replay: Playing::<screen::LabyrinthScreen>::from_replay,
};
