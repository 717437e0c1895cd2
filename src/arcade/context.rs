//! What every screen may see, and the little that it may change.

use std::sync::Arc;

use super::records::Books;
use crate::config::{Config, Language};
use crate::engine::Millis;
use crate::engine::accent::Accent;
use crate::engine::equipment::{Device, Equipment, Switches};
use crate::engine::geometry::Size;
use crate::engine::sound::Cue;
use crate::engine::view::View;

#[derive(Clone)]
pub struct Context {
    pub now: Millis,
    pub config: Arc<Config>,
    pub size: Size,
    pub equipment: Equipment,
    pub switches: Switches,
    pub in_use: Option<Device>,
    pub chose_with: Option<Device>,
    /// The code of the language that the visitor chose, until they have gone.
    pub chosen_language: Option<&'static str>,
    pub books: Books,
    pub cues: Vec<Cue>,
}

impl Context {
    /// The view of a screen or a round that began at `began`.
    pub fn view(&self, began: Millis) -> View {
        let holes = self.equipment.holes || self.config.gpio.holes.iter().any(Option::is_some);
        let price = self.config.credits.coins_per_game;
        View {
            size: self.size,
            now: self.now - began,
            words: self.language().words.clone(),
            equipment: Equipment { holes, ..self.equipment },
            switches: self.switches,
            in_use: self.in_use,
            chose_with: self.chose_with,
            price,
            coins_short: price.saturating_sub(self.books.credits()),
            accent: self.config.cabinet.colour.map(Accent::new),
        }
    }

    pub fn language(&self) -> &Language {
        self.config.owner_files.text.chosen(self.chosen_language)
    }

    pub fn is_paid_play(&self) -> bool {
        self.config.credits.coins_per_game > 0
    }

    pub fn needs_coin(&self) -> bool {
        self.books.credits() < self.config.credits.coins_per_game
    }

    pub fn sound(&mut self, effect: &'static str) {
        self.cues.push(Cue::Effect(effect));
    }
}
