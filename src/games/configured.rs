//! A game as one config has it.

use std::fmt;
use std::sync::Arc;

use super::options::Options;
use super::round::{Header, Start};
use super::{Choices, Game, Mode, Round, Skill};
use crate::engine::geometry::Size;
use crate::engine::view::View;
use crate::input::chooser::Page;

/// A clone is cheap.
#[derive(Clone)]
pub struct ConfiguredGame {
    pub game: &'static Game,
    pub options: Arc<dyn Options>,
}

impl fmt::Debug for ConfiguredGame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.game.name)
    }
}

impl ConfiguredGame {
    pub fn page(&self, choices: &Choices, view: &View) -> Page {
        let mut page = self.options.page(choices, view);
        page.buttons.retain(|button| {
            let mut modes = self.game.modes.iter();
            modes.all(|mode| mode.name != button.name || mode.can_be_played_with(view.equipment))
        });
        page
    }

    /// A round under these choices, for a person or else for a bot of that skill.
    pub fn round(
        &self,
        choices: &Choices,
        view: &View,
        seed: u64,
        bot: Option<Skill>,
    ) -> Box<dyn Round> {
        let mode = self.game.mode(choices.mode).expect("a lobby chooses one of its game's modes");
        let header = Header { game: self.game.name, mode: mode.name, players: mode.players };
        let mut round = (mode.start)(&*self.options, &Start { header, choices, view, seed });
        if let Some(skill) = bot {
            round.hand_over(skill);
        }
        round
    }

    /// The cells that a mode has on this screen, if they depend on the screen.
    pub fn board_size(&self, mode: &Mode, view: &View) -> Option<Size> {
        (mode.board_size)(&*self.options, view)
    }
}

#[cfg(test)]
pub fn options_from<T: Clone + 'static>(game: &Game, toml: &str) -> T {
    let config = crate::config::Config::parse("", format!("[{}]\n{toml}", game.name).as_bytes());
    let options = &*config.as_ref().unwrap().game(game).options;
    options.as_any().downcast_ref::<T>().unwrap().clone()
}
