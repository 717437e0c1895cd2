//! Snake: eat to grow, and do not hit a wall or yourself.

mod art;
mod bot;
mod duel;
mod feast;
mod figure;
mod food;
mod lawn;
mod lobby;
mod ready;
mod rules;
mod screen;
mod settings;
#[cfg(test)]
mod tests;
mod tube;
mod turns;
mod tutorial;

use super::{CLASSIC, Game, Mode, RuleKeys, Tour, Trial, options};
use crate::engine::colour::Colour;
use crate::engine::words::word_files;

const FAST_GROWTH: &str = "set snake.food [{ kind = 'egg', points = 10, growth = 5, chance = 1 }]
    press start \n tap snake \n until snake.menu \n tap continue \n tap green";

pub static GAME: Game = Game {
    name: "snake",
    title: "snake.name",
    lobby_screens: &lobby::SCREENS,
    play_screen: "snake.play",
    over_screen: "snake.over",
    modes: &[
        Mode::new::<screen::SnakeScreen>(
            CLASSIC,
            "snake.name",
            1,
            RuleKeys::AllBut(&["feast", "duel"]),
        ),
        Mode::new::<feast::FeastScreen>(
            settings::feast::NAME,
            "snake.feast",
            1,
            RuleKeys::Only(&["feast", "food"]),
        )
        .pictured(art::feasting),
        Mode::new::<duel::DuelScreen>(
            settings::duel::NAME,
            "snake.duel",
            2,
            RuleKeys::Only(&["duel"]),
        )
        .pictured(art::rivals),
    ],
    boards: None,
    needs_aim: false,
    demo_from: 15_000,

    settings: settings::SETTINGS,
    read_options: options::read::<settings::Options>,

    colour: Colour::SKY,
    tint: Colour::rgb(0x1f7f9c),
    mascot: |scene, rect, now| art::portrait(scene, rect, art::Skin::GREEN, art::Mood::Happy, now),
    words: word_files!("assets"),
    music: include_str!("assets/music.txt"),
    effects: include_str!("assets/effects.txt"),
    test_sound: None,
    tour: Tour {
        visit: include_str!("assets/tour.script"),
        paid_visit: include_str!("assets/paid-tour.script"),
        clips: &["snake-play", "snake-feast", "snake-duel"],
        timed_visit: include_str!("assets/bench.script"),
        trials: &[
            Trial {
                name: "snake.short",
                setup: &[FAST_GROWTH],
                from: "/snake/body/7",
                to: "/snake/body/12",
            },
            Trial {
                name: "snake.long",
                setup: &[FAST_GROWTH],
                from: "/snake/body/95",
                to: "/snake/body/105",
            },
        ],
    },
};
