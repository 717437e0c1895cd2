//! The cabinet's books: coins in hand, and what has been played and pressed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::engine::Millis;
use crate::engine::input::Input;

/// The days of play kept one by one. The totals go back for ever.
const MOST_DAYS: usize = 400;
/// The games without a press after which a control may be broken.
const SILENT_AFTER: u64 = 20;
/// Controls that players have no call to use.
const OWNERS_OWN: [&str; 2] = ["service", "keys"];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    /// Coins that have gone in and not yet bought a game.
    pub credits: u32,
    pub total: Takings,
    /// By date, as `2026-12-25`.
    pub days: BTreeMap<String, Takings>,
    /// By control, and for `touch`, `keys` and each `hole-N`.
    pub presses: BTreeMap<String, Presses>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Takings {
    pub coins: u64,
    pub games: BTreeMap<String, Tally>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub plays: u64,
    /// Those that ended because nobody was there.
    pub abandoned: u64,
    pub total_ms: Millis,
    pub total_score: u64,
    pub best_score: u32,
}

impl Tally {
    pub fn mean_seconds(&self) -> u64 {
        (self.total_ms / self.plays.max(1) + 500) / 1000
    }

    pub fn mean_score(&self) -> u64 {
        self.total_score / self.plays.max(1)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Presses {
    pub count: u64,
    /// How many games had been played, in all, at the latest press.
    pub last_at_play: u64,
}

impl Ledger {
    pub const VERSION: u32 = 1;

    pub fn plays(&self) -> u64 {
        self.total.games.values().map(|tally| tally.plays).sum()
    }

    /// For a control that players used to press and no longer do, the games since they last did.
    pub fn silence_of(&self, control: &str) -> Option<u64> {
        let presses = self.presses.get(control).filter(|_| !OWNERS_OWN.contains(&control))?;
        let games = self.plays().saturating_sub(presses.last_at_play);
        // One that was always seldom used may rest for longer before that means anything.
        let usual_gap = presses.last_at_play / presses.count.max(1);
        (games >= SILENT_AFTER.max(10 * usual_gap)).then_some(games)
    }

    pub(super) fn take_coin(&mut self, date: &str) {
        self.credits = self.credits.saturating_add(1);
        self.books(date).into_iter().for_each(|takings| takings.coins += 1);
    }

    pub(super) fn count_play(
        &mut self,
        date: &str,
        game: &str,
        length: Millis,
        score: u32,
        is_abandoned: bool,
    ) {
        for takings in self.books(date) {
            let tally = takings.games.entry(game.into()).or_default();
            tally.plays += 1;
            tally.abandoned += u64::from(is_abandoned);
            tally.total_ms += length;
            tally.total_score += u64::from(score);
            tally.best_score = tally.best_score.max(score);
        }
    }

    /// Counted in memory, and saved along with the next game or coin.
    pub(super) fn count_press(&mut self, input: Input) {
        const HOLES: [&str; 9] = [
            "hole-1", "hole-2", "hole-3", "hole-4", "hole-5", "hole-6", "hole-7", "hole-8",
            "hole-9",
        ];
        let name = match input {
            Input::Button { control, .. } => control.name(),
            Input::Hole(hole) => HOLES[usize::from(hole) % HOLES.len()],
            Input::Key { .. } => "keys",
            _ => "touch",
        };
        let last_at_play = self.plays();
        match self.presses.get_mut(name) {
            Some(presses) => *presses = Presses { count: presses.count + 1, last_at_play },
            None => drop(self.presses.insert(name.into(), Presses { count: 1, last_at_play })),
        }
    }

    /// The totals, and the day's own page.
    fn books(&mut self, date: &str) -> [&mut Takings; 2] {
        if !self.days.contains_key(date) && self.days.len() >= MOST_DAYS {
            self.days.pop_first();
        }
        [&mut self.total, self.days.entry(date.into()).or_default()]
    }
}
