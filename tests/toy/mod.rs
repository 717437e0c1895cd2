//! A toy game with two modes, built in with `--features toy-game`. A star appears at one side of the
//! board, and the player pushes that way or taps it.
//!
//! It shows that a game is one folder and one line in `games!`, and is the smallest one to copy.

mod lobby;
mod rules;
mod screen;
mod settings;

use super::{CLASSIC, Game, Mode, RuleKeys, Tour, options};
use crate::engine::colour::Colour;

pub static GAME: Game = Game {
    name: "toy",
    title: "toy.name",
    lobby_screens: &["toy.start"],
    play_screen: "toy.play",
    over_screen: "toy.over",
    modes: &[
        Mode::new::<screen::ToyScreen>(CLASSIC, "toy.name", 1, RuleKeys::Only(&["stars"])),
        Mode::new::<screen::ToyScreen>(
            settings::SPRINT,
            "toy.sprint",
            1,
            RuleKeys::Only(&["sprint_length"]),
        ),
    ],
    boards: None,
    needs_aim: false,
    demo_from: 0,

    settings: settings::SETTINGS,
    read_options: options::read::<settings::Options>,

    colour: Colour::ORANGE,
    tint: Colour::rgb(0xb0603a),
    mascot: |scene, rect, _| screen::draw_star(scene, rect),
    words: &[
        "[toy]\nname = 'Stars'\nsprint = 'Sprint'\n",
        "[toy]\nname = 'Sterne'\nsprint = 'Sprint'\n",
    ],
    music: "\ntrack toy\ntempo 120\nsteps 4\nkey C major\nlead C5 E5 G5 E5\n",
    effects: "\ntrack toy-catch\ntempo 240\nsteps 16\nlead G5 C6\n",
    test_sound: Some("toy-catch"),
    tour: Tour {
        visit: include_str!("tour.script"),
        paid_visit: "",
        clips: &["toy-play"],
        timed_visit: "",
        trials: &[],
    },
};
