//! Snake: eat to grow, and do not hit a wall or yourself.

mod art;
mod body;
mod bot;
mod food;
mod lobby;
mod rules;
mod screen;
mod settings;
mod steering;
#[cfg(test)]
mod tests;
mod tutorial;

pub use self::settings::finest_snake;
use super::Game;
use super::playing::Playing;
use crate::engine::colour::Colour;

pub static GAME: Game = Game {
    name: "snake",
    title: "snake.name",
    play_screen: "snake.play",
    over_screen: "snake.over",
    section: &settings::SECTION,
    not_rules: &["difficulty"],
    boards: &[],
    board_size: settings::board_size,
    music: include_str!("assets/music.txt"),
    effects: include_str!("assets/effects.txt"),
    needs_aim: false,
    demo_from: 15_000,
    colour: Colour::SKY,
    tint: Colour::rgb(0x1f7f9c),
    mascot: |scene, rect, now| art::portrait(scene, rect, art::Skin::GREEN, art::Mood::Happy, now),
    enter: |section| Box::new(lobby::SnakeLobby::new(section)),
    stretch: settings::stretch,
    replay: Playing::<screen::SnakeScreen>::from_replay,
};
