//! All that the cabinet knows of a game.

use std::sync::Arc;

use serde_json::Value;

use super::Mode;
use super::options::Options;
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::Rect;
use crate::engine::scene::Scene;
use crate::schema::Setting;

pub struct Game {
    /// Also names its section of the config, its music, and its part of the state.
    pub name: &'static str,
    /// The key of its name in the words.
    pub title: &'static str,
    /// Its screens before play. The first is where the menu leads.
    pub lobby_screens: &'static [&'static str],
    pub play_screen: &'static str,
    pub over_screen: &'static str,
    /// The first is [`super::CLASSIC`].
    pub modes: &'static [Mode],
    pub boards: Option<Boards>,
    /// It is meant for a touchscreen or a button for each hole, and is harder by stick.
    pub needs_aim: bool,
    /// A bot's demo is joined this late, once the game has warmed up.
    pub demo_from: Millis,

    /// The keys of its section of the config.
    pub settings: &'static [Setting],
    /// Always [`super::options::read`], for its own type.
    pub read_options: fn(&Value) -> serde_json::Result<Arc<dyn Options>>,

    /// Its card's colour.
    pub colour: Colour,
    /// Its backdrop's colour.
    pub tint: Colour,
    /// Draws its character, standing in a square.
    pub mascot: fn(&mut Scene, Rect, Millis),
    /// TOML, in the order of `LANGUAGES`, with every key under the game's name. The languages
    /// after the last one given show the game in English.
    pub words: &'static [&'static str],
    /// Tracks, written as `assets/sound/voices.txt` describes. The first has the game's name, and
    /// the names of its modes' tracks begin with that and a hyphen.
    pub music: &'static str,
    pub effects: &'static str,
    /// The effect that the service menu's sound test plays for it.
    pub test_sound: Option<&'static str>,
    pub tour: Tour,
}

/// A choice of boards. Each has its own table of scores, and a card in the display test.
pub struct Boards {
    pub numbers: &'static [u8],
    /// The key of the phrase that names one by its number.
    pub words: &'static str,
}

/// Scripts that show the game off. Each begins on the menu.
pub struct Tour {
    /// Takes a screenshot of every screen, and ends on the menu. The
    /// gallery, the golden pictures and the layout tests follow it.
    pub visit: &'static str,
    /// Any screens that differ where a game costs two coins, one is in, and there are no switches.
    pub paid_visit: &'static str,
    /// The screenshots from which the gallery's animation films a moment.
    pub clips: &'static [&'static str],
    /// What `cabinet bench` times. It ends on the menu.
    pub timed_visit: &'static str,
    pub trials: &'static [Trial],
}

/// The game at one size, for `cabinet bench` to compare with the same at ten times that.
pub struct Trial {
    pub name: &'static str,
    /// Scripts that lead from attract mode to a screen with the target `start`.
    pub setup: &'static [&'static str],
    /// JSON pointers. It is timed once the state has the first, until it has the second or is over.
    pub from: &'static str,
    pub to: &'static str,
}

impl Game {
    pub fn mode(&self, name: &str) -> Result<&'static Mode, String> {
        self.modes.iter().find(|mode| mode.name == name).ok_or_else(|| {
            let names: Vec<_> = self.modes.iter().map(|mode| mode.name).collect();
            format!("{} has no mode {name:?}; use one of {}", self.name, names.join(", "))
        })
    }
}
