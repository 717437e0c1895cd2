//! One high-score table: the best of all time, and of each recent day.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::TableKey;

/// The days last played keep their entries, so that a clock which was ahead wipes no table.
const RECENT_DAYS: usize = 3;
/// So do days that the clock has yet to reach, since it may be behind, up to this many in all.
const MOST_DAYS: usize = 8;
/// What a score is stored under until its player signs it.
const UNSIGNED: &str = "---";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    #[serde(flatten)]
    pub key: TableKey,
    /// The highest `scores.keep` that it has been played under. A lower one only hides entries.
    #[serde(default = "usual_room")]
    room: usize,
    /// Best first. Of equal scores, the earlier stands higher.
    pub all_time: Vec<Entry>,
    /// The entries of several days, in the same order. Format 1 held one day's.
    #[serde(alias = "today")]
    daily: Vec<Entry>,
}

/// Format 1 did not record a table's room, so it is given the default `scores.keep`.
fn usual_room() -> usize {
    10
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub id: u64,
    pub initials: String,
    pub score: u32,
    pub date: String,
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

impl Table {
    pub(super) fn new(key: TableKey) -> Self {
        Self { key, room: 0, all_time: Vec::new(), daily: Vec::new() }
    }

    /// One day's entries, best first.
    pub fn on<'a>(&'a self, date: &'a str) -> impl Iterator<Item = &'a Entry> {
        self.daily.iter().filter(move |entry| entry.date == date)
    }

    /// Enters a score if it is among the best `keep` of all time or of its day.
    pub(super) fn add(&mut self, id: u64, score: u32, date: &str, keep: usize) -> Option<Placing> {
        let is_above = |entry: &&Entry| entry.score >= score;
        let above =
            [self.all_time.iter().filter(is_above).count(), self.on(date).filter(is_above).count()];
        let [all_time, today] = above.map(|above| Some(above + 1).filter(|&rank| rank <= keep));
        all_time.or(today)?;

        self.room = self.room.max(keep).max(self.all_time.len());
        let entry = Entry { id, initials: UNSIGNED.into(), score, date: date.into(), replay: None };
        for entries in [&mut self.all_time, &mut self.daily] {
            entries.insert(entries.partition_point(|above| above.score >= score), entry.clone());
        }
        self.all_time.truncate(self.room);
        self.trim_days(date);
        Some(Placing { id, all_time, today })
    }

    fn trim_days(&mut self, today: &str) {
        let mut by_age: Vec<_> = self.daily.iter().collect();
        by_age.sort_by_key(|entry| Reverse(entry.id));
        let mut room_left = BTreeMap::new();
        for Entry { date, .. } in by_age {
            let most = if date.as_str() > today { MOST_DAYS } else { RECENT_DAYS };
            if room_left.len() < most {
                room_left.insert(date.clone(), self.room);
            }
        }
        self.daily.retain(|entry| {
            let room = room_left.get_mut(&entry.date).filter(|room| **room > 0);
            room.map(|room| *room -= 1).is_some()
        });
    }

    /// Returns whether it had that entry.
    pub(super) fn remove(&mut self, id: u64) -> bool {
        let had_it = self.entries().any(|entry| entry.id == id);
        self.all_time.retain(|entry| entry.id != id);
        self.daily.retain(|entry| entry.id != id);
        had_it
    }

    /// An entry comes twice if it stands both for all time and for its day.
    pub(super) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.all_time.iter().chain(&self.daily)
    }

    pub(super) fn entries_mut(&mut self) -> impl Iterator<Item = &mut Entry> {
        self.all_time.iter_mut().chain(&mut self.daily)
    }

    pub(super) fn latest(&self) -> Option<&Entry> {
        self.entries().max_by_key(|entry| entry.id)
    }

    /// Each entry with its best place, counted from 0. Those of earlier days come after all others.
    pub(super) fn places(&self) -> impl Iterator<Item = (usize, &Entry)> {
        let last_day = self.on(self.latest().map_or("", |entry| &entry.date));
        let rest = self.daily.iter().map(|entry| (usize::MAX, entry));
        self.all_time.iter().enumerate().chain(last_day.enumerate()).chain(rest)
    }
}
