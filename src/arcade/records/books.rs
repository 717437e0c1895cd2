//! The only way to change what is saved, so that no change is made without asking for a save.

use std::sync::Arc;

use jiff::civil::DateTime;

use super::ledger::Finish;
use super::{
    Adjustments, Entry, InForce, Ledger, LedgerEdit, Placing, Saved, ScoreEdit, Table, TableKey,
};
use crate::engine::Millis;
use crate::games::{Replay, ScoresToBeat};
use crate::input::Input;

/// Who has the data. A script may be a guest in a cabinet's folder.
#[derive(Clone, Copy, PartialEq)]
pub enum Host {
    Cabinet,
    Script,
}

#[derive(Clone)]
pub struct Books {
    saved: Saved,
    host: Host,
    in_force: Arc<InForce>,
    now: DateTime,
    /// Its date, as `2026-12-25`.
    today: String,
    is_unsaved: bool,
    notices: Vec<String>,
}

impl Books {
    pub fn open(saved: Saved, host: Host, in_force: InForce) -> Self {
        let (now, today, notices) = Default::default();
        let mut books =
            Self { saved, host, in_force: in_force.into(), now, today, is_unsaved: false, notices };
        // The cabinet's screen, and not a script's, is the one that its old tables were played on.
        if let (Host::Script, Some(cabinets)) =
            (host, books.saved.scores.cabinets_in_force().cloned())
        {
            books.size_old_tables(&cabinets);
        }
        books.note_in_force();
        books.refund_unfinished_game();
        books
    }

    /// Takes other records as a start would, and returns those that it had.
    pub fn replace(&mut self, saved: Saved) -> Saved {
        let replaced = std::mem::replace(&mut self.saved, saved);
        self.note_in_force();
        self.refund_unfinished_game();
        self.save();
        replaced
    }

    pub fn saved(&self) -> &Saved {
        &self.saved
    }

    pub fn credits(&self) -> u32 {
        self.saved.ledger.credits
    }

    pub fn today(&self) -> &str {
        &self.today
    }

    pub fn set_date(&mut self, now: DateTime) {
        (self.now, self.today) = (now, now.date().to_string());
    }

    pub fn in_force(&self) -> &Arc<InForce> {
        &self.in_force
    }

    pub fn set_in_force(&mut self, in_force: InForce) {
        self.in_force = in_force.into();
        self.note_in_force();
    }

    fn note_in_force(&mut self) {
        let is_cabinet = self.host == Host::Cabinet;
        if self.saved.scores.needs_note_of(&self.in_force, is_cabinet) {
            self.saved.scores.note_in_force(&self.in_force, is_cabinet);
            self.save();
        }
    }

    /// Ties the tables of format 1, which recorded no size, to the boards of this screen.
    pub fn size_old_tables(&mut self, in_force: &InForce) {
        for table in self.saved.scores.unsized_tables(in_force) {
            self.notices.push(self.saved.scores.set_size(table));
            self.save();
        }
    }

    /// A mode's table to show on this turn of attract mode. Its boards take turns.
    pub fn featured_table(&self, game: &str, mode: &str, turn: u64) -> Option<&Table> {
        let tables: Vec<_> = self.tables_of(game).filter(|table| table.key.mode == mode).collect();
        tables.get(turn as usize % tables.len().max(1)).copied()
    }

    /// The game's tables that players can see.
    pub fn tables_of<'a>(&'a self, game: &str) -> impl Iterator<Item = &'a Table> {
        self.saved.scores.tables_of(game, &self.in_force).filter(|_| self.in_force.keep > 0)
    }

    pub fn table(&self, game: &str, mode: &str, board: Option<u8>) -> Option<&Table> {
        self.tables_of(game).find(|table| table.key.mode == mode && table.key.board == board)
    }

    pub fn scores_to_beat(&self, key: Option<&TableKey>) -> ScoresToBeat {
        let table = key.and_then(|key| self.table(&key.game, &key.mode, key.board));
        let today = table.and_then(|table| table.on(&self.today).next());
        let record = table.and_then(|table| table.all_time.first());
        ScoresToBeat::new(today.map(|entry| entry.score), record.map(|entry| entry.score))
    }

    /// The ledger, open at today's page for an entry that is to be saved.
    pub fn ledger(&mut self) -> &mut Ledger {
        self.save();
        self.saved.ledger_at(self.now)
    }

    pub fn edit_ledger(&mut self, edit: LedgerEdit) -> Ledger {
        self.save();
        self.saved.edit_ledger(edit, self.now)
    }

    /// The entry as players may see it.
    pub fn masked(&self, entry: &Entry) -> Entry {
        Entry { initials: self.in_force.masked(&entry.initials).into(), ..entry.clone() }
    }

    /// Counted in memory, and saved along with the next game or coin.
    pub fn count_press(&mut self, input: Input) {
        self.saved.ledger.count_press(input);
    }

    pub fn count_play(&mut self, game: &str, length: Millis, score: u32, finish: Finish) {
        let refund = self.ledger().count_play(game, Some((length, score)), finish);
        self.notices.extend(refund.map(|paid| paid.refund_notice()));
    }

    /// Gives back the price of a game that never reached its end, as after a power cut.
    pub fn refund_unfinished_game(&mut self) {
        if let Some(paid) = self.saved.ledger.refund_unfinished_game() {
            self.notices.push(paid.refund_notice());
            self.save();
        }
    }

    /// Enters a score in its table, with its replay, if it is good enough.
    pub fn add_score(
        &mut self,
        table: TableKey,
        score: u32,
        replay: Option<Replay>,
    ) -> Option<Placing> {
        let Self { saved, in_force, today, notices, .. } = self;
        let placing = saved.scores.add(table, score, today, in_force.keep)?;
        if let Some(replay) = replay {
            saved.attach_replay(placing, &replay);
        }
        notices.extend(saved.scores.evict(in_force));
        saved.trim_replays();
        self.note_in_force();
        self.save();
        Some(placing)
    }

    pub fn sign(&mut self, placing: Placing, initials: &str) {
        self.saved.scores.copies_of(placing.id).for_each(|entry| entry.initials = initials.into());
        self.save();
    }

    /// Returns the name that it is kept under.
    pub fn keep_crash(&mut self, replay: &Replay) -> String {
        self.save();
        self.saved.keep_crash(replay)
    }

    pub fn edit_scores(&mut self, edit: &ScoreEdit) -> Result<(), String> {
        self.saved.edit_scores(edit, &self.in_force, &self.today)?;
        self.save();
        Ok(())
    }

    pub fn adjustments(&self) -> &Adjustments {
        &self.saved.adjustments
    }

    pub fn adjust<T>(&mut self, change: impl FnOnce(&mut Adjustments) -> T) -> T {
        let before = self.saved.adjustments.clone();
        let outcome = change(&mut self.saved.adjustments);
        self.is_unsaved |= self.saved.adjustments != before;
        outcome
    }

    pub fn save(&mut self) {
        self.is_unsaved = true;
    }

    /// What is to be saved, if that has changed since the last call.
    pub fn take_save(&mut self) -> Option<Saved> {
        std::mem::take(&mut self.is_unsaved).then(|| self.saved.clone())
    }

    pub fn take_notices(&mut self) -> impl Iterator<Item = String> {
        self.notices.drain(..)
    }
}
