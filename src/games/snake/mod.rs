//! Snake: eat to grow, and do not hit a wall or yourself.

mod art;
mod body;
mod bot;
mod food;
mod lobby;
mod rules;
mod settings;
mod stage;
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
    demo_from: 15_000,
    colour: Colour::SKY,
    tint: Colour::rgb(0x1f7f9c),
    mascot: |scene, rect, now| art::portrait(scene, rect, art::Skin::GREEN, art::Mood::Happy, now),
    enter: |section| Box::new(lobby::SnakeLobby::new(section)),
    stretch: settings::stretch,
    replay: Playing::<stage::SnakeStage>::from_replay,
};
