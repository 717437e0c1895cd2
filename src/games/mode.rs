//! One way of playing a game: rules, a screen and a bot, with a name and a number of players.

use super::offer::{ModeLabel, Picture};
use super::options::Options;
use super::playing::Playing;
use super::round::{Header, PlayScreen, Start};
use super::{Replay, Round};
use crate::engine::geometry::Size;
use crate::engine::view::View;

type PlayBack = fn(Header, &Replay) -> Result<Box<dyn Round>, String>;

pub struct Mode {
    pub name: &'static str,
    /// The key of its name in the words.
    pub title: &'static str,
    /// Only a mode for one player has tables of scores.
    pub players: usize,
    pub rule_keys: RuleKeys,
    /// The picture on its button. Without one, that is the game's mascot.
    pub picture: Option<Picture>,
    pub(super) start: fn(&dyn Options, &Start) -> Box<dyn Round>,
    pub(super) replay: PlayBack,
    pub(super) board_size: fn(&dyn Options, &View) -> Option<Size>,
}

/// The keys of the game's section that can affect a mode's scores. Changing one starts a new table.
pub enum RuleKeys {
    AllBut(&'static [&'static str]),
    Only(&'static [&'static str]),
}

impl RuleKeys {
    pub fn contains(&self, key: &str) -> bool {
        match self {
            Self::AllBut(keys) => !keys.contains(&key) && !["difficulty", "modes"].contains(&key),
            Self::Only(keys) => keys.contains(&key),
        }
    }
}

impl Mode {
    pub(super) const fn new<S: PlayScreen>(
        name: &'static str,
        title: &'static str,
        players: usize,
        rule_keys: RuleKeys,
    ) -> Self {
        Self {
            name,
            title,
            players,
            rule_keys,
            picture: None,
            start: |options, start| Playing::<S>::start(own::<S>(options), start),
            replay: Playing::<S>::from_replay,
            board_size: |options, view| S::board_size(own::<S>(options), view),
        }
    }

    pub(super) const fn pictured(self, picture: Picture) -> Self {
        Self { picture: Some(picture), ..self }
    }

    pub fn label(&self) -> ModeLabel {
        ModeLabel {
            name: self.name,
            title: self.title,
            players: self.players,
            picture: self.picture,
        }
    }
}

fn own<S: PlayScreen>(options: &dyn Options) -> &S::Options {
    options.as_any().downcast_ref().expect("a mode takes the options of its own game")
}
