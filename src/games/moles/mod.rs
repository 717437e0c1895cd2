//! Whack-a-Mole, for one player or as a duel.

mod art;
mod bar;
mod bot;
mod field;
mod kind;
mod layout;
mod lobby;
mod mallets;
mod rules;
mod rush;
mod screen;
mod settings;
mod stick;
#[cfg(test)]
mod tests;

use super::{Boards, CLASSIC, Game, Mode, RuleKeys, Tour, options};
use crate::engine::colour::Colour;
use crate::engine::words::word_files;

const RULES: RuleKeys = RuleKeys::AllBut(&["quit_buttons", "boards", "stick", "rush"]);

pub static GAME: Game = Game {
    name: "moles",
    title: "moles.name",
    lobby_screens: &["moles.start"],
    play_screen: "moles.play",
    over_screen: "moles.over",
    modes: &[
        Mode::new::<screen::MolesScreen>(CLASSIC, "moles.name", 1, RULES),
        Mode::new::<rush::RushScreen>(
            settings::rush::NAME,
            "moles.rush",
            1,
            RuleKeys::Only(&["rush"]),
        )
        .pictured(art::parade),
        Mode::new::<screen::MolesScreen>("duel", "moles.duel", 2, RULES).pictured(art::rivals),
    ],
    boards: Some(Boards { numbers: &[9, 6, 4], words: "moles.holes" }),
    needs_aim: true,
    demo_from: 28_000,

    settings: settings::SETTINGS,
    read_options: options::read::<settings::Options>,

    colour: Colour::GREEN,
    tint: Colour::rgb(0x2f9a5a),
    mascot: art::mascot,
    words: word_files!("assets"),
    music: include_str!("assets/music.txt"),
    effects: include_str!("assets/effects.txt"),
    test_sound: Some("mole-hit"),
    tour: Tour {
        visit: include_str!("assets/tour.script"),
        paid_visit: include_str!("assets/paid-tour.script"),
        clips: &["moles-play", "moles-rush", "moles-duel"],
        timed_visit: include_str!("assets/bench.script"),
        trials: &[],
    },
};
