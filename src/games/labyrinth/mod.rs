//! Labyrinth: a run of growing mazes against the clock.

mod art;
mod bot;
mod clock;
mod dragging;
mod dungeon;
mod figure;
mod gold_rush;
mod lobby;
mod maze;
mod mode_settings;
mod race;
mod rules;
mod runner;
mod screen;
mod settings;
mod state;
mod steering;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod tracks;
mod wayfinder;

use self::gold_rush::GoldRushScreen;
use self::race::RaceScreen;
use self::screen::LabyrinthScreen;
use super::{CLASSIC, Game, Mode, RuleKeys, Tour, Trial, options};
use crate::engine::colour::Colour;
use crate::engine::words::word_files;

const ONE_MAZE: &str = "set labyrinth.levels 1 \n press start \n tap labyrinth";

pub static GAME: Game = Game {
    name: "labyrinth",
    title: "labyrinth.name",
    lobby_screens: &["labyrinth.start"],
    play_screen: "labyrinth.play",
    over_screen: "labyrinth.over",
    modes: &[
        Mode::new::<LabyrinthScreen>(
            CLASSIC,
            "labyrinth.name",
            1,
            RuleKeys::AllBut(&["gold_rush", "race"]),
        ),
        Mode::new::<GoldRushScreen>(
            "gold-rush",
            "labyrinth.gold_rush",
            1,
            RuleKeys::Only(&["gold_rush"]),
        )
        .pictured(gold_rush::picture),
        Mode::new::<RaceScreen>("race", "labyrinth.race", 2, RuleKeys::Only(&["race"]))
            .pictured(race::picture),
    ],
    boards: None,
    needs_aim: false,
    demo_from: 0,

    settings: settings::SETTINGS,
    read_options: options::read::<settings::Options>,

    colour: Colour::VIOLET,
    tint: Colour::rgb(0x322c80),
    mascot: art::mascot,
    words: word_files!("assets"),
    music: include_str!("assets/music.txt"),
    effects: include_str!("assets/effects.txt"),
    test_sound: Some("maze-exit"),
    tour: Tour {
        visit: include_str!("assets/tour.script"),
        paid_visit: include_str!("assets/paid-tour.script"),
        clips: &["labyrinth-play", "labyrinth-gold-rush", "labyrinth-race"],
        timed_visit: include_str!("assets/bench.script"),
        trials: &[
            Trial { name: "labyrinth.small", setup: &[ONE_MAZE], from: "/labyrinth", to: "/none" },
            Trial {
                name: "labyrinth.large",
                setup: &["set labyrinth.columns 27 \n set labyrinth.rows 18", ONE_MAZE],
                from: "/labyrinth",
                to: "/none",
            },
        ],
    },
};
