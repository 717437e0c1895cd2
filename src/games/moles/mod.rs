//! Whack-a-Mole, for one player or as a duel.

mod art;
mod bot;
mod field;
mod lobby;
mod rules;
mod settings;
mod stage;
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
    demo_from: 28_000,
    colour: Colour::GREEN,
    tint: Colour::rgb(0x2f9a5a),
    mascot: art::mascot,
    enter: |section| Box::new(lobby::MolesLobby::new(section)),
    stretch: settings::stretch,
    replay: Playing::<stage::MolesStage>::from_replay,
};
