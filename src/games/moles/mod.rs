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

use super::{Boards, CLASSIC, Game, Mode, Tour, options};
use crate::engine::colour::Colour;

const NOT_RULES: &[&str] = &["difficulty", "quit_buttons", "boards"];

pub static GAME: Game = Game {
    name: "moles",
    title: "moles.name",
    lobby_screens: &["moles.start"],
    play_screen: "moles.play",
    over_screen: "moles.over",
    modes: &[
        Mode::new::<screen::MolesScreen>(CLASSIC, "moles.name", 1, NOT_RULES),
        Mode::new::<screen::MolesScreen>(lobby::DUEL, "moles.duel", 2, NOT_RULES),
    ],
    boards: Some(Boards { numbers: &[9, 6, 4], words: "moles.holes" }),
    needs_aim: true,
    demo_from: 28_000,

    settings: settings::SETTINGS,
    read_options: options::read::<settings::Options>,

    colour: Colour::GREEN,
    tint: Colour::rgb(0x2f9a5a),
    mascot: art::mascot,
    words: [include_str!("assets/en.toml"), include_str!("assets/de.toml")],
    music: include_str!("assets/music.txt"),
    effects: include_str!("assets/effects.txt"),
    test_sound: Some("mole-hit"),
    tour: Tour {
        visit: include_str!("assets/tour.script"),
        paid_visit: include_str!("assets/paid-tour.script"),
        clip_frames: 36,
        timed_visit: include_str!("assets/bench.script"),
        trials: &[],
    },
};
