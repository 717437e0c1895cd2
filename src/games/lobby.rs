//! A game's screens before play, and what a player chooses on them.

use super::offer::{CLASSIC, Offer};
use crate::engine::scene::Scene;
use crate::engine::view::View;
use crate::input::chooser::{Chooser, Page};

/// They last for one visit to a game.
#[derive(Clone, Copy)]
pub struct Choices {
    /// An index into the game's `lobby_screens`.
    pub screen: usize,
    pub mode: &'static str,
    /// An appearance, which the rules never see.
    pub look: Option<u8>,
    pub board: Option<u8>,
    /// Brought up to date before each use.
    pub offer: Offer,
}

impl Choices {
    /// Takes the mode that a choice names, or else the first.
    pub fn take_mode(&mut self, choice: &str) {
        let mode = self.offer.find(choice).or(self.offer.modes().next());
        self.mode = mode.map_or(CLASSIC, |mode| mode.name);
    }

    /// The button of the mode that was last chosen, so that a player who was short of a coin for
    /// it does not start another.
    pub fn mode_button_or(&self, forward: &'static str) -> &'static str {
        let mut others = self.offer.modes().skip(1);
        others.find(|mode| mode.name == self.mode).map_or(forward, |mode| mode.name)
    }
}

impl Default for Choices {
    fn default() -> Self {
        Self { screen: 0, mode: CLASSIC, look: None, board: None, offer: Offer::default() }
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

    /// Which of the game's boards a round would be played on, if it has several.
    fn board(&self, _choices: &Choices, _view: &View) -> Option<u8> {
        None
    }

    /// Draws all but the backdrop, the standard buttons and those of the modes.
    fn draw(&self, choices: &Choices, scene: &mut Scene, view: &View, chooser: &Chooser);
}
