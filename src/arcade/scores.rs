//! High-score tables. Scores made under different rules never share one.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::config::Config;
use crate::games;

/// The tables kept. Past this, the one that has gone longest without a new score is dropped.
const MOST_TABLES: usize = 40;
/// What a score is stored under until its player signs it.
const UNSIGNED: &str = "---";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    /// The id of the latest entry. Ids are never used again, so they can name replays.
    last_id: u64,
    tables: Vec<Table>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TableKey {
    pub game: String,
    /// The number of holes, for the moles.
    pub board: Option<u8>,
    /// The game's section of the config, as far as it can affect a score.
    pub rules: Map<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    #[serde(flatten)]
    pub key: TableKey,
    /// Best first. Of equal scores, the earlier stands higher.
    pub all_time: Vec<Entry>,
    /// The same, for the latest day on which anyone scored.
    today: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    id: u64,
    pub initials: String,
    pub score: u32,
    date: String,
    pub replay: Option<String>,
}

/// Where a new score stands, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placing {
    pub id: u64,
    pub all_time: Option<usize>,
    pub today: Option<usize>,
}

impl Placing {
    pub fn is_record(self) -> bool {
        self.all_time == Some(1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Period {
    AllTime,
    Today,
}

/// One entry, as `cabinet scores` prints it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listed {
    pub game: String,
    pub rank: usize,
    pub initials: String,
    pub score: u32,
    pub board: Option<u8>,
    pub period: Period,
    pub date: String,
    /// Whether it was made under the rules now in force.
    pub current: bool,
    pub replay: Option<String>,
}

impl Table {
    /// A key that the table does not record came with a later release, and does not set it apart.
    fn is_under(&self, game: &str, rules: &Map<String, Value>) -> bool {
        self.key.game == game
            && self.key.rules.iter().all(|(key, value)| rules.get(key) == Some(value))
    }

    fn is_current(&self, config: &Config) -> bool {
        games::find(&self.key.game)
            .is_some_and(|game| self.is_under(game.name, &game.rules(&config.json()[game.name])))
    }

    /// The day's table, which is empty unless `date` is the latest day on which anyone scored.
    pub fn on(&self, date: &str) -> &[Entry] {
        if self.today.first().is_some_and(|entry| entry.date == date) { &self.today } else { &[] }
    }

    fn entries(&self, period: Period) -> &[Entry] {
        match period {
            Period::AllTime => &self.all_time,
            Period::Today => &self.today,
        }
    }

    fn last_id(&self) -> u64 {
        self.all_time.iter().chain(&self.today).map(|entry| entry.id).max().unwrap_or(0)
    }
}

/// The place that a score would take, counted from 0.
fn place_for(entries: &[Entry], score: u32, keep: usize) -> Option<usize> {
    Some(entries.partition_point(|entry| entry.score >= score)).filter(|&place| place < keep)
}

impl Scores {
    pub const VERSION: u32 = 1;

    /// The game's tables under these rules: one for each board that has been played.
    pub fn tables_under<'a>(
        &'a self,
        game: &str,
        rules: &Map<String, Value>,
    ) -> impl Iterator<Item = &'a Table> {
        self.tables
            .iter()
            .filter(move |table| table.is_under(game, rules) && !table.all_time.is_empty())
    }

    /// Enters a score if it finds room in either table or beats a last entry.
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
        let id = self.last_id.wrapping_add(1);
        let table = self.table_for(key);
        let places =
            [place_for(&table.all_time, score, keep), place_for(table.on(date), score, keep)];
        if places == [None, None] {
            return None;
        }
        table.today.retain(|entry| entry.date == date);
        let entry = Entry { id, initials: UNSIGNED.into(), score, date: date.into(), replay: None };
        for (entries, place) in [&mut table.all_time, &mut table.today].into_iter().zip(places) {
            if let Some(place) = place {
                entries.insert(place, entry.clone());
                entries.truncate(keep);
            }
        }
        self.last_id = id;
        let [all_time, today] = places.map(|place| place.map(|place| place + 1));
        Some(Placing { id, all_time, today })
    }

    fn table_for(&mut self, key: TableKey) -> &mut Table {
        let is_it =
            |table: &Table| table.key.board == key.board && table.is_under(&key.game, &key.rules);
        let index = self.tables.iter().position(is_it).unwrap_or_else(|| {
            if self.tables.len() >= MOST_TABLES {
                self.tables.sort_by_key(|table| std::cmp::Reverse(table.last_id()));
                self.tables.truncate(MOST_TABLES - 1);
            }
            self.tables.push(Table { key: key.clone(), all_time: Vec::new(), today: Vec::new() });
            self.tables.len() - 1
        });
        let table = &mut self.tables[index];
        table.key = key;
        table
    }

    /// An entry's copies, in the all-time table and the day's.
    pub(super) fn copies_of(&mut self, id: u64) -> impl Iterator<Item = &mut Entry> {
        self.entries_mut().filter(move |entry| entry.id == id)
    }

    pub(super) fn entries_mut(&mut self) -> impl Iterator<Item = &mut Entry> {
        self.tables.iter_mut().flat_map(|table| table.all_time.iter_mut().chain(&mut table.today))
    }

    /// The names of the entries' replays, those most worth keeping first.
    pub(super) fn replays_by_worth(&self) -> Vec<&str> {
        let mut ranked = Vec::new();
        for table in &self.tables {
            for entries in [&table.all_time, &table.today] {
                let named = entries.iter().enumerate().filter_map(|(place, entry)| {
                    Some((place, std::cmp::Reverse(entry.id), entry.replay.as_deref()?))
                });
                ranked.extend(named);
            }
        }
        ranked.sort_unstable();
        ranked.into_iter().map(|(.., name)| name).collect()
    }

    /// Every entry: by game, then the largest board first, then by rank.
    pub fn listing(&self, config: &Config) -> Vec<Listed> {
        let mut tables: Vec<_> =
            self.tables.iter().map(|table| (table, table.is_current(config))).collect();
        tables.sort_by_key(|(table, current)| {
            let game = games::GAMES.iter().position(|game| game.name == table.key.game);
            (game, !current, std::cmp::Reverse(table.key.board))
        });
        let mut listing = Vec::new();
        for (table, current) in tables {
            for period in [Period::AllTime, Period::Today] {
                listing.extend((1..=config.scores.keep).zip(table.entries(period)).map(
                    |(rank, entry)| Listed {
                        game: table.key.game.clone(),
                        rank,
                        initials: entry.initials.clone(),
                        score: entry.score,
                        board: table.key.board,
                        period,
                        date: entry.date.clone(),
                        current,
                        replay: entry.replay.clone(),
                    },
                ));
            }
        }
        listing
    }

    /// Removes one entry of a current table, and its copy in the other period's.
    pub(super) fn remove(
        &mut self,
        config: &Config,
        game: &str,
        board: Option<u8>,
        period: Period,
        rank: usize,
    ) -> Result<(), String> {
        let mut tables = self.tables.iter_mut().filter(|table| {
            table.key.game == game
                && table.is_current(config)
                && !table.entries(period).is_empty()
                && board.is_none_or(|board| table.key.board == Some(board))
        });
        let table = tables.next().ok_or_else(|| {
            format!("{game} has no such table under the rules now in force; `cabinet scores` lists those it has")
        })?;
        if tables.next().is_some() {
            return Err(format!(
                "{game} has a table for each board; say which with --board and its number of holes"
            ));
        }
        let entries = table.entries(period);
        let id = rank
            .checked_sub(1)
            .and_then(|place| entries.get(place))
            .map(|entry| entry.id)
            .ok_or_else(|| {
                format!("{game} has no rank {rank}; its ranks run from 1 to {}", entries.len())
            })?;
        table.all_time.retain(|entry| entry.id != id);
        table.today.retain(|entry| entry.id != id);
        Ok(())
    }

    /// Empties every table of one game, or of all.
    pub(super) fn reset(&mut self, game: Option<&str>) {
        self.tables.retain(|table| game.is_some_and(|game| table.key.game != game));
    }
}
