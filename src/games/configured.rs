//! A game as one config has it.

use std::fmt;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::options::Options;
use super::round::{Header, Start};
use super::{CLASSIC, Choices, Game, Mode, Next, Offer, Round, Skill};
use crate::engine::equipment::Equipment;
use crate::engine::geometry::Size;
use crate::engine::scene::Scene;
use crate::engine::view::View;
use crate::input::Player;
use crate::input::chooser::{Chooser, Page};

/// A clone is cheap.
#[derive(Clone)]
pub struct ConfiguredGame {
    pub game: &'static Game,
    pub options: Arc<dyn Options>,
    /// Those that the owner has listed, whether they can be played or not.
    pub modes: Offer,
}

impl fmt::Debug for ConfiguredGame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.game.name)
    }
}

impl ConfiguredGame {
    /// Takes the game's resolved section.
    pub fn read(game: &'static Game, section: &Value) -> serde_json::Result<Self> {
        let listed = Option::<Vec<String>>::deserialize(&section["modes"])?;
        let mut modes: Vec<_> = game.modes.iter().collect();
        if let Some(listed) = listed {
            let place = |mode: &&Mode| listed.iter().position(|name| name == mode.name);
            modes.retain(|mode| place(mode).is_some());
            modes.sort_by_key(place);
        }
        Ok(Self {
            game,
            options: (game.read_options)(section)?,
            modes: modes.into_iter().map(Mode::label).collect(),
        })
    }

    /// The listed modes that these controls can play. If there is none, Classic stands in.
    pub fn offer(&self, equipment: Equipment) -> Offer {
        let playable =
            self.modes.modes().filter(|mode| mode.players == 1 || equipment.has_controls_for_two());
        let stand_in = playable.clone().next().is_none().then_some(self.game.modes[0].label());
        playable.chain(stand_in).collect()
    }

    /// The choices of a player who has just arrived.
    pub fn first_choices(&self, equipment: Equipment) -> Choices {
        let mut choices = Choices { offer: self.offer(equipment), ..Choices::default() };
        choices.take_mode("");
        choices
    }

    /// A player whose mode has been taken off the offer goes back to the lobby's first screen.
    pub fn update(&self, choices: &mut Choices, equipment: Equipment) {
        choices.offer = self.offer(equipment);
        if choices.offer.find(choices.mode).is_none() {
            choices.take_mode("");
            choices.screen = 0;
        }
    }

    pub fn page(&self, choices: &Choices, view: &View) -> Page {
        let mut page = self.options.page(choices, view);
        let outcome = |choice| {
            let mut chosen = *choices;
            (self.options.choose(&mut chosen, choice), chosen.mode)
        };
        // A button that starts a mode other than Classic says which.
        for button in &mut page.buttons {
            let (next, mode) = outcome(button.name);
            if let (Some(face), Some(mode)) = (&mut button.face, choices.offer.find(mode)) {
                face.words = if next == Next::Play && mode.name != CLASSIC {
                    mode.title
                } else {
                    face.words
                };
            }
        }
        page.priced(view, |choice| outcome(choice).0 == Next::Play)
    }

    pub fn draw_lobby(&self, choices: &Choices, scene: &mut Scene, view: &View, chooser: &Chooser) {
        self.options.draw(choices, scene, view, chooser);
        choices.offer.draw(self.game.mascot, scene, view, chooser);
        chooser.draw(scene, view);
    }

    /// A round under these choices, with a bot of each of these skills, the first player's first.
    pub fn round(
        &self,
        choices: &Choices,
        view: &View,
        seed: u64,
        bots: &[Skill],
    ) -> Box<dyn Round> {
        let mode = self.game.mode(choices.mode).expect("a lobby chooses one of its game's modes");
        let header = Header { game: self.game.name, mode: mode.name, players: mode.players };
        let mut round = (mode.start)(&*self.options, &Start { header, choices, view, seed });
        for (player, &skill) in Player::BOTH.into_iter().zip(bots).take(mode.players) {
            round.hand_over(player, skill);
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
