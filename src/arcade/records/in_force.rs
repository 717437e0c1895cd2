//! Which score tables players see. Scores made in different modes or events, under different rules
//! or on boards of different sizes, never share one.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::config::{Config, TableRules, same_rules};
use crate::engine::geometry::Size;
use crate::engine::view::View;
use crate::games::{self, CLASSIC, Game, Mode};

const MASK: &str = "***";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TableKey {
    pub game: String,
    #[serde(default = "classic", skip_serializing_if = "is_classic")]
    pub mode: String,
    /// Which of its game's boards, if it has several.
    pub board: Option<u8>,
    /// In cells, for a game whose board follows the screen. Format 1 did not record it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<Size>,
    /// Shared, because every key is copied when a score is entered.
    pub rules: Arc<TableRules>,
    /// The competition that it is for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub event: Option<String>,
}

fn classic() -> String {
    CLASSIC.into()
}

pub(super) fn is_classic(mode: &str) -> bool {
    mode == CLASSIC
}

impl TableKey {
    /// Whether games under `current` are played for this table or for another board's beside it.
    /// One of unknown size is in force on any screen.
    pub(super) fn is_under(&self, current: &Self) -> bool {
        self.game == current.game
            && self.mode == current.mode
            && self.event == current.event
            && self.size.is_none_or(|size| Some(size) == current.size)
            && (self.rules == current.rules || same_rules(&self.game, &self.rules, &current.rules))
    }
}

/// What a config and a screen make of the tables.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InForce {
    /// The entries shown of each table.
    pub keep: usize,
    pub screen: Size,
    /// One for each mode that has tables, with no board.
    keys: Vec<TableKey>,
    /// The initials that are masked.
    #[serde(default)]
    blocked: Vec<String>,
}

impl InForce {
    pub fn new(config: &Config, screen: Size) -> Self {
        let view = View::unattended(screen);
        let key = |(game, mode): (&Game, &Mode)| TableKey {
            game: game.name.into(),
            mode: mode.name.into(),
            board: None,
            size: config.game(game).board_size(mode, &view),
            rules: config.table_rules(game, mode).into(),
            event: config.scores.event.clone(),
        };
        let keys = games::modes().filter(|(_, mode)| mode.players == 1).map(key).collect();
        let blocked = config.scores.blocked().cloned().collect();
        Self { keep: config.scores.keep, screen, keys, blocked }
    }

    pub fn event(&self) -> Option<&str> {
        self.keys.first()?.event.as_deref()
    }

    /// The tables keep the initials themselves, so that unblocking a word brings it back.
    pub fn masked<'a>(&self, initials: &'a str) -> &'a str {
        if self.blocked.iter().any(|word| word == initials) { MASK } else { initials }
    }

    /// The table for a round that starts now, if its mode has tables.
    pub fn key(&self, game: &str, mode: &str, board: Option<u8>) -> Option<TableKey> {
        let key = self.keys.iter().find(|key| key.game == game && key.mode == mode)?;
        Some(TableKey { board, ..key.clone() })
    }

    /// The current key that a table is under, if it is in force.
    pub(super) fn find(&self, table: &TableKey) -> Option<&TableKey> {
        self.keys.iter().find(|current| table.is_under(current))
    }
}
