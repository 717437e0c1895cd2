//! Whack-a-Mole, for one player or as a duel.

mod art;
mod bot;
mod field;
mod lobby;
mod rules;
mod screen;
mod settings;
#[cfg(test)]
mod tests;

use super::Game;
use super::playing::Playing;
use crate::engine::colour::Colour;

pub static GAME: Game = Game {
    name: "moles",
    title: "moles.name",
    play_screen: "moles.play",
    over_screen: "moles.over",
    section: &settings::SECTION,
    not_rules: &["difficulty", "quit_buttons", "boards"],
    boards: &["holes-9", "holes-6", "holes-4"],
    board_size: |_, _| None,
    music: include_str!("assets/music.txt"),
    effects: include_str!("assets/effects.txt"),
    needs_aim: true,
    demo_from: 28_000,
    colour: Colour::GREEN,
    tint: Colour::rgb(0x2f9a5a),
    mascot: art::mascot,
    enter: |section| Box::new(lobby::MolesLobby::new(section)),
    stretch: settings::stretch,
    replay: Playing::<screen::MolesScreen>::from_replay,
};
