//! Every high-score table, in force or not.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::in_force::is_classic;
use super::{Entry, InForce, Placing, Table, TableKey};
use crate::config::Config;
use crate::engine::geometry::Size;
use crate::games::GAMES;

/// Past either, the least valuable table goes. The second keeps the file within the store's limit.
const MOST_TABLES: usize = 500;
const MOST_ENTRIES: usize = 50_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    /// The id of the latest entry. Ids are never used again, so they can name replays.
    last_id: u64,
    tables: Vec<Table>,
    /// As the folder was last played, so that commands list the same tables with no cabinet running.
    #[serde(default)]
    in_force: Option<InForce>,
    /// A cabinet noted that, so no script may change it.
    #[serde(default)]
    is_cabinets: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Period {
    AllTime,
    Today,
}

/// One entry, as `cabinet scores` prints it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Listed {
    #[serde(skip)]
    pub id: u64,
    pub game: String,
    pub mode: String,
    pub rank: usize,
    pub initials: String,
    pub score: u32,
    pub board: Option<u8>,
    /// The board's cells, such as `23x15`, where they follow the screen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event: Option<String>,
    pub period: Period,
    pub date: String,
    /// Whether its table is in force.
    pub current: bool,
    pub replay: Option<String>,
}

impl Scores {
    pub const VERSION: u32 = 2;

    /// The game's tables in force: one for each mode and board that has been played.
    pub fn tables_of<'a>(
        &'a self,
        game: &str,
        in_force: &InForce,
    ) -> impl Iterator<Item = &'a Table> {
        self.tables.iter().filter(move |table| {
            table.key.game == game
                && !table.all_time.is_empty()
                && in_force.find(&table.key).is_some()
        })
    }

    /// Enters a score if it finds room in either period or beats a last entry.
    pub(super) fn add(
        &mut self,
        key: TableKey,
        score: u32,
        date: &str,
        keep: usize,
    ) -> Option<Placing> {
        if score == 0 || keep == 0 {
            return None;
        }
        let is_it = |table: &Table| table.key.board == key.board && table.key.is_under(&key);
        let index = self.tables.iter().position(is_it).unwrap_or_else(|| {
            self.tables.push(Table::new(key.clone()));
            self.tables.len() - 1
        });
        let table = &mut self.tables[index];
        table.key = key;
        let placing = table.add(self.last_id.wrapping_add(1), score, date, keep)?;
        self.last_id = placing.id;
        Some(placing)
    }

    /// Keeps within the bounds, and says which tables that cost. Those with the fewest scores go
    /// first, the longest unplayed of them before the rest; never one in force or just played.
    pub(super) fn evict(&mut self, in_force: &InForce) -> Vec<String> {
        let mut notices = Vec::new();
        while self.tables.len() > MOST_TABLES || self.entries().count() > MOST_ENTRIES {
            let latest = |table: &Table| table.latest().map(|entry| entry.id);
            let spare = self.tables.iter().enumerate().filter(|(_, table)| {
                let mut needed = [in_force].into_iter().chain(&self.in_force);
                latest(table) != Some(self.last_id)
                    && needed.all(|it| it.find(&table.key).is_none())
            });
            let least = spare.min_by_key(|(_, table)| (table.all_time.len(), latest(table)));
            let Some((index, _)) = least else { break };
            notices.push(eviction_notice(&self.tables.remove(index)));
        }
        notices
    }

    /// What was in force when the folder was last played, or would be there under `config`.
    /// Format 1 did not record that, and goes by the `fallback`.
    pub fn in_force_under(
        &self,
        config: Option<&Config>,
        fallback: impl FnOnce() -> Config,
    ) -> InForce {
        let screen = self.in_force.as_ref().map(|it| it.screen).filter(|it| it.is_screen());
        let screen = screen.unwrap_or(Size::DEFAULT_SCREEN);
        let given = config.map(|config| InForce::new(config, screen));
        given.or_else(|| self.in_force.clone()).unwrap_or_else(|| InForce::new(&fallback(), screen))
    }

    pub fn cabinets_in_force(&self) -> Option<&InForce> {
        self.in_force.as_ref().filter(|_| self.is_cabinets)
    }

    pub fn needs_note_of(&self, in_force: &InForce, is_cabinets: bool) -> bool {
        let is_noted = self.in_force.as_ref() == Some(in_force) && self.is_cabinets == is_cabinets;
        !is_noted && !self.tables.is_empty() && (is_cabinets || !self.is_cabinets)
    }

    pub fn note_in_force(&mut self, in_force: &InForce, is_cabinets: bool) {
        (self.in_force, self.is_cabinets) = (Some(in_force.clone()), is_cabinets);
    }

    /// The tables in force that are of unknown size, each with the size that its game has now.
    pub fn unsized_tables(&self, in_force: &InForce) -> Vec<(usize, Size)> {
        let tables = self.tables.iter().enumerate().filter(|(_, table)| table.key.size.is_none());
        tables
            .filter_map(|(index, table)| Some((index, in_force.find(&table.key)?.size?)))
            .collect()
    }

    /// Returns what to tell the owner.
    pub fn set_size(&mut self, (index, size): (usize, Size)) -> String {
        let key = &mut self.tables[index].key;
        key.size = Some(size);
        format!(
            "the scores of {} from an earlier release now belong to its board of {size}",
            key.game
        )
    }

    /// An entry's copies, for all time and for its day.
    pub(super) fn copies_of(&mut self, id: u64) -> impl Iterator<Item = &mut Entry> {
        self.entries_mut().filter(move |entry| entry.id == id)
    }

    fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.tables.iter().flat_map(Table::entries)
    }

    pub(super) fn entries_mut(&mut self) -> impl Iterator<Item = &mut Entry> {
        self.tables.iter_mut().flat_map(Table::entries_mut)
    }

    /// The entries that an `earlier` state of these scores lacks or has unsigned, with their games.
    pub fn since<'a>(&'a self, earlier: &Self) -> Vec<(&'a str, &'a Entry)> {
        let known: BTreeSet<_> =
            earlier.entries().map(|entry| (entry.id, &entry.initials)).collect();
        let mut new = Vec::new();
        for table in &self.tables {
            let entries = table.entries().filter(|it| !known.contains(&(it.id, &it.initials)));
            new.extend(entries.map(|entry| (table.key.game.as_str(), entry)));
        }
        new.sort_by_key(|(_, entry)| entry.id);
        new.dedup_by_key(|(_, entry)| entry.id);
        new
    }

    /// The names of the entries' replays, those most worth keeping first. A name may come twice.
    pub(super) fn replays_by_worth(&self) -> Vec<&str> {
        let places = self.tables.iter().flat_map(Table::places);
        let mut ranked: Vec<_> = places
            .filter_map(|(place, entry)| Some((place, Reverse(entry.id), entry.replay.as_deref()?)))
            .collect();
        ranked.sort_unstable();
        ranked.into_iter().map(|(.., name)| name).collect()
    }

    /// Every entry of a period: by event, game and mode, then the largest board first, then by rank.
    /// Those past `in_force.keep`, which players do not see, are among them.
    pub fn listing(&self, in_force: &InForce, period: Period, today: &str) -> Vec<Listed> {
        let mut tables: Vec<_> =
            self.tables.iter().map(|table| (table, in_force.find(&table.key).is_some())).collect();
        tables.sort_by_key(|(table, current)| {
            let game = GAMES.iter().position(|game| game.name == table.key.game);
            let mode = game
                .and_then(|game| GAMES[game].modes.iter().position(|it| it.name == table.key.mode));
            (&table.key.event, game, mode, !current, Reverse(table.key.board))
        });
        let mut listing = Vec::new();
        for (table, current) in tables {
            let entries: Vec<_> = match period {
                Period::AllTime => table.all_time.iter().collect(),
                Period::Today => table.on(today).collect(),
            };
            listing.extend((1..).zip(entries).map(|(rank, entry)| Listed {
                id: entry.id,
                game: table.key.game.clone(),
                mode: table.key.mode.clone(),
                rank,
                initials: in_force.masked(&entry.initials).into(),
                score: entry.score,
                board: table.key.board,
                size: table.key.size.map(|size| size.to_string()),
                event: table.key.event.clone(),
                period,
                date: entry.date.clone(),
                current,
                replay: entry.replay.clone(),
            }));
        }
        listing
    }

    /// The entry that players see at this rank of a classic table.
    pub(super) fn id_at(
        &self,
        in_force: &InForce,
        today: &str,
        (game, board): (&str, Option<u8>),
        period: Period,
        rank: usize,
    ) -> Result<u64, String> {
        let mut shown = self.listing(in_force, period, today);
        shown.retain(|entry| {
            let is_on_board = board.is_none() || entry.board == board;
            let is_of_game = entry.game == game && is_classic(&entry.mode);
            entry.current && is_of_game && is_on_board && entry.rank <= in_force.keep
        });
        let first = shown.first().ok_or_else(|| {
            format!("{game} has no such table under the rules now in force; `cabinet scores` lists those it has")
        })?;
        if shown.iter().any(|entry| entry.board != first.board) {
            return Err(format!(
                "{game} has a table for each board; say which with --board and its number of holes"
            ));
        }
        shown.iter().find(|entry| entry.rank == rank).map(|entry| entry.id).ok_or_else(|| {
            format!("{game} has no rank {rank}; its ranks run from 1 to {}", shown.len())
        })
    }

    pub(super) fn remove(&mut self, game: &str, id: u64) -> Result<(), String> {
        let mut tables = self.tables.iter_mut().filter(|table| table.key.game == game);
        let gone =
            "that score has left its table meanwhile, so nothing is removed; see `cabinet scores`";
        tables.any(|table| table.remove(id)).then_some(()).ok_or_else(|| gone.into())
    }

    /// Empties every table of one game, or of all: during an event its own, and else the usual ones.
    pub(super) fn reset(&mut self, game: Option<&str>, in_force: &InForce) {
        self.tables.retain(|Table { key, .. }| {
            game.is_some_and(|game| key.game != game) || key.event.as_deref() != in_force.event()
        });
    }
}

/// Gives all that is needed to tell which table it was, and what stood in it.
fn eviction_notice(Table { key, all_time, .. }: &Table) -> String {
    let board = key.board.map(|holes| format!(" on {holes} holes"));
    let board = board.or(key.size.map(|size| format!(" on {size}"))).unwrap_or_default();
    let board = key.event.iter().fold(board, |board, event| format!("{board} for {event:?}"));
    let entries: Vec<_> = (all_time.iter())
        .map(|entry| format!("{} by {} on {}", entry.score, entry.initials, entry.date))
        .collect();
    format!(
        "there are too many score tables, so a table of {} ({}){board} that is not in force is \
         dropped; it held [{}] under the rules {}",
        key.game,
        key.mode,
        entries.join(", "),
        serde_json::json!(key.rules),
    )
}
