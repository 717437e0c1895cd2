//! The games. Each is one folder and one entry in [`GAMES`], and knows no other.
//!
//! A game has *rules*, which take settings, a seed and timed actions and know no screen; a *screen*,
//! which turns inputs into actions and the rules into pictures; a *bot*; and a *lobby*, its screens
//! before play. [`Round`] does every job that they share.

mod hud;
mod labyrinth;
mod moles;
mod playing;
mod replay;
mod round;
mod skill;
mod snake;
pub mod sounds;

use std::fmt::Display;

use dyn_clone::{DynClone, clone_trait_object};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

pub use self::labyrinth::finest_maze;
pub use self::replay::{Replay, ReplayReader};
pub use self::round::{Ending, Quit, Round, Summary};
pub use self::skill::Skill;
pub use self::snake::finest_snake;
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Rect, Size};
use crate::engine::scene::Scene;
use crate::engine::view::View;
use crate::input::chooser::{Chooser, Page};
use crate::schema::{Section, Setting};

pub static GAMES: [&Game; 3] = [&snake::GAME, &labyrinth::GAME, &moles::GAME];

pub fn find(name: &str) -> Option<&'static Game> {
    GAMES.into_iter().find(|game| game.name == name)
}

/// The same, for a name that somebody typed.
pub fn named(name: &str) -> Result<&'static Game, String> {
    find(name).ok_or_else(|| {
        format!("there is no game {name:?}; use one of {}", GAMES.map(|game| game.name).join(", "))
    })
}

/// What the cabinet knows of a game.
pub struct Game {
    pub name: &'static str,
    /// The key of its name in the words.
    pub title: &'static str,
    pub play_screen: &'static str,
    pub over_screen: &'static str,
    pub section: &'static Section,
    /// The keys of that section that cannot affect a score.
    pub not_rules: &'static [&'static str],
    /// The choices in its lobby that select a board, for the display test to show.
    pub boards: &'static [&'static str],
    /// The cells that its section gives it on a screen, if those depend on the screen.
    pub board_size: fn(&Value, &View) -> Option<Size>,
    pub music: &'static str,
    pub effects: &'static str,
    pub needs_aim: bool,
    /// A bot's demo is joined this late, once the game has warmed up.
    pub demo_from: Millis,
    /// Its card's colour.
    pub colour: Colour,
    /// Its backdrop's colour.
    pub tint: Colour,
    /// Draws its character, standing in a square.
    pub mascot: fn(&mut Scene, Rect, Millis),
    /// Opens its first screen, given its section of the config.
    pub enter: fn(&Value) -> Box<dyn Lobby>,
    /// Keys of its section, with values that make a round about this percentage as long.
    pub stretch: fn(&Value, u64) -> Vec<(&'static str, u64)>,
    pub replay: fn(&Replay) -> Result<Box<dyn Round>, String>,
}

impl Game {
    /// For the owner, who reads English.
    pub fn english_title(&self) -> String {
        crate::engine::words::Words::default().get(self.title).into()
    }

    /// The part of the game's section under which scores can be compared.
    pub fn rules(&self, section: &Value) -> serde_json::Map<String, Value> {
        let mut rules = section.as_object().cloned().unwrap_or_default();
        rules.retain(|key, _| !self.not_rules.contains(&key.as_str()));
        rules
    }
}

/// Where a choice leads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Next {
    /// To whichever of its screens the lobby now names.
    Lobby,
    Play,
    Menu,
}

/// A game's screens before play. It lasts for one visit, and so remembers the player's choices.
pub trait Lobby: DynClone + Send {
    /// Takes the game's section of a new config.
    fn configure(&mut self, section: &Value);

    fn screen(&self) -> &'static str;

    fn page(&self, view: &View) -> Page;

    /// Whether this screen takes its forward choice by itself after a moment.
    fn is_splash(&self) -> bool {
        false
    }

    /// Takes the name of a choice on the page.
    fn choose(&mut self, choice: &str) -> Next;

    /// Takes the wish to play again.
    fn again(&mut self) -> Next {
        Next::Play
    }

    /// Draws all but the backdrop and the standard buttons.
    fn draw(&self, scene: &mut Scene, view: &View, chooser: &Chooser);

    /// A round under the choices made so far, for a person or else for a bot of that skill.
    fn round(&self, view: &View, seed: u64, bot: Option<Skill>) -> Box<dyn Round>;
}

clone_trait_object!(Lobby);

/// A game's own view of its section.
fn options<T: for<'de> Deserialize<'de>>(section: &Value) -> T {
    T::deserialize(section).expect("a game's options match its table of keys")
}

/// Reads a number, or a key's special word, such as "auto" or "off", as `None`.
fn number_or_word<'de, D: Deserializer<'de>>(value: D) -> Result<Option<u64>, D::Error> {
    Ok(Value::deserialize(value)?.as_u64())
}

/// A key with `percent` of its present value, or nothing if it holds a word.
fn stretched(section: &Value, key: &'static str, percent: u64) -> Option<(&'static str, u64)> {
    Some((key, (section[key].as_u64()? * percent + 50) / 100))
}

/// Refuses a replay's setting that its key could not have had in any config.
fn require(
    keys: &[Setting],
    name: &str,
    value: impl TryInto<i64> + Copy + Display,
) -> Result<(), String> {
    let range = keys.iter().find(|key| key.name == name).and_then(|key| key.kind.range());
    match (range, value.try_into()) {
        (Some(range), Ok(value)) if range.contains(&value) => Ok(()),
        _ => Err(format!("its {name} is {value}, which no config allows")),
    }
}
