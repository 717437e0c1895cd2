//! One way of playing a game: rules, a screen and a bot, with a name and a number of players.

use super::options::Options;
use super::playing::Playing;
use super::round::{Header, PlayScreen, Start};
use super::{Replay, Round};
use crate::engine::equipment::Equipment;
use crate::engine::geometry::Size;
use crate::engine::view::View;

type PlayBack = fn(Header, &Replay) -> Result<Box<dyn Round>, String>;

pub struct Mode {
    pub name: &'static str,
    /// The key of its name in the words.
    pub title: &'static str,
    /// Only a mode for one player has tables of scores.
    pub players: usize,
    /// The keys of the game's section that cannot affect its scores.
    pub not_rules: &'static [&'static str],
    pub(super) start: fn(&dyn Options, &Start) -> Box<dyn Round>,
    pub(super) replay: PlayBack,
    pub(super) board_size: fn(&dyn Options, &View) -> Option<Size>,
}

impl Mode {
    pub(super) const fn new<S: PlayScreen>(
        name: &'static str,
        title: &'static str,
        players: usize,
        not_rules: &'static [&'static str],
    ) -> Self {
        Self {
            name,
            title,
            players,
            not_rules,
            start: |options, start| Playing::<S>::start(own::<S>(options), start),
            replay: Playing::<S>::from_replay,
            board_size: |options, view| S::board_size(own::<S>(options), view),
        }
    }

    pub fn can_be_played_with(&self, equipment: Equipment) -> bool {
        self.players == 1 || equipment.multitouch
    }
}

fn own<S: PlayScreen>(options: &dyn Options) -> &S::Options {
    options.as_any().downcast_ref().expect("a mode takes the options of its own game")
}
