//! A game's screens before play, and what a player chooses on them.

use crate::engine::scene::Scene;
use crate::engine::view::View;
use crate::input::chooser::{Chooser, Page};

/// The name of every game's first mode.
pub const CLASSIC: &str = "classic";

/// They last for one visit to a game.
#[derive(Clone, Copy)]
pub struct Choices {
    /// An index into the game's `lobby_screens`.
    pub screen: usize,
    pub mode: &'static str,
    /// An appearance, which the rules never see.
    pub look: Option<u8>,
    pub board: Option<u8>,
}

impl Default for Choices {
    fn default() -> Self {
        Self { screen: 0, mode: CLASSIC, look: None, board: None }
    }
}

/// Where a choice leads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Next {
    /// To whichever screen the choices now name.
    Lobby,
    Play,
    Menu,
}

/// Implemented by a game's options, so that its screens always show the config in force.
pub trait Lobby {
    /// A button that is named after a mode is left out where that mode cannot be played.
    fn page(&self, choices: &Choices, view: &View) -> Page;

    /// Whether this screen takes its forward choice by itself after a moment.
    fn is_splash(&self, _choices: &Choices) -> bool {
        false
    }

    /// Takes the name of a choice on the page.
    fn choose(&self, choices: &mut Choices, choice: &'static str) -> Next;

    /// Where "again" on the game-over screen leads.
    fn again(&self, _choices: &mut Choices) -> Next {
        Next::Play
    }

    /// Draws all but the backdrop and the standard buttons.
    fn draw(&self, choices: &Choices, scene: &mut Scene, view: &View, chooser: &Chooser);
}
