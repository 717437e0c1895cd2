//! Which score tables players see. Scores made under different rules, or on boards of different
//! sizes, never share one.

use serde::{Deserialize, Serialize};

use crate::config::{Config, Rules, same_rules};
use crate::engine::geometry::Size;
use crate::engine::view::View;
use crate::games::{GAMES, Game};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TableKey {
    pub game: String,
    /// The number of holes, for the moles.
    pub board: Option<u8>,
    /// In cells, for a game whose board follows the screen. Format 1 did not record it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<Size>,
    pub rules: Rules,
}

impl TableKey {
    /// Whether games under `current` are played for this table or for another board's beside it.
    /// One of unknown size is in force on any screen.
    pub(super) fn is_under(&self, current: &Self) -> bool {
        self.game == current.game
            && self.size.is_none_or(|size| Some(size) == current.size)
            && same_rules(&self.game, &self.rules, &current.rules)
    }
}

/// What a config and a screen make of the tables.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InForce {
    /// The entries shown of each table.
    pub keep: usize,
    pub screen: Size,
    /// One for each game, with no board.
    keys: Vec<TableKey>,
}

impl InForce {
    pub fn new(config: &Config, screen: Size) -> Self {
        let view = View::unattended(screen);
        let key = |game: &Game| {
            let section = &config.json()[game.name];
            let size = (game.board_size)(section, &view);
            TableKey { game: game.name.into(), board: None, size, rules: game.rules(section) }
        };
        Self { keep: config.scores.keep, screen, keys: GAMES.map(key).into() }
    }

    /// The table for a round that starts now.
    pub fn key(&self, game: &str, board: Option<u8>) -> Option<TableKey> {
        let key = self.keys.iter().find(|key| key.game == game)?;
        Some(TableKey { board, ..key.clone() })
    }

    /// The current key that a table is under, if it is in force.
    pub(super) fn find(&self, table: &TableKey) -> Option<&TableKey> {
        self.keys.iter().find(|current| table.is_under(current))
    }
}
