//! The cabinet's books: coins in hand, and what has been played and pressed.

use std::collections::BTreeMap;
use std::mem::replace;

use serde::{Deserialize, Serialize};

use crate::engine::Millis;
use crate::engine::input::Input;

/// The days of play kept one by one. The totals go back for ever.
const MOST_DAYS: usize = 400;
/// The games without a press after which a control may be broken.
const SILENT_AFTER: u64 = 20;
/// Controls that players have no call to use.
const OWNERS_OWN: [&str; 2] = ["service", "keys"];

/// Saved with every coin and game, so it is kept small: it holds the page of one day only.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    /// Coins that have gone in and not yet bought a game.
    pub credits: u32,
    pub total: Takings,
    /// The date of the latest coin or game, as `2026-12-25`, and that day's page.
    date: String,
    page: Takings,
    /// By control, and for `touch`, `keys` and each `hole-N`.
    pub presses: BTreeMap<String, Presses>,
}

/// The pages of the days before, by date. Saved only when a page is turned.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Days(BTreeMap<String, Takings>);

impl Days {
    pub const VERSION: u32 = 1;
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
        (self.total_ms / self.plays.max(1)).saturating_add(500) / 1000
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
        self.total.games.values().map(|tally| tally.plays).fold(0, u64::saturating_add)
    }

    /// For a control that players used to press and no longer do, the games since they last did.
    pub fn silence_of(&self, control: &str) -> Option<u64> {
        let presses = self.presses.get(control).filter(|_| !OWNERS_OWN.contains(&control))?;
        let games = self.plays().saturating_sub(presses.last_at_play);
        // One that was always seldom used may rest for longer before that means anything.
        let usual_gap = presses.last_at_play / presses.count.max(1);
        (games >= SILENT_AFTER.max(usual_gap.saturating_mul(10))).then_some(games)
    }

    /// Every day's page, by date.
    pub fn pages<'a>(&'a self, before: &'a Days) -> BTreeMap<&'a str, &'a Takings> {
        let open = (!self.date.is_empty()).then_some((&self.date, &self.page));
        before.0.iter().chain(open).map(|(date, page)| (date.as_str(), page)).collect()
    }

    /// Opens that day's page, which a clock set back may find begun. Returns whether `before` has
    /// changed.
    pub(super) fn turn_to(&mut self, date: &str, before: &mut Days) -> bool {
        if self.date == date {
            return false;
        }
        // A page that is opened again stays in `before` too, in case the ledger is never saved.
        let page = before.0.get(date).cloned().unwrap_or_default();
        let closed = (replace(&mut self.date, date.into()), replace(&mut self.page, page));
        if closed.0.is_empty() {
            return false;
        }
        before.0.insert(closed.0, closed.1);
        while before.0.len() > MOST_DAYS {
            before.0.pop_first();
        }
        true
    }

    pub(super) fn take_coin(&mut self) {
        self.credits = self.credits.saturating_add(1);
        for takings in [&mut self.total, &mut self.page] {
            takings.coins = takings.coins.saturating_add(1);
        }
    }

    pub(super) fn count_play(
        &mut self,
        game: &str,
        length: Millis,
        score: u32,
        is_abandoned: bool,
    ) {
        for takings in [&mut self.total, &mut self.page] {
            let tally = takings.games.entry(game.into()).or_default();
            *tally = Tally {
                plays: tally.plays.saturating_add(1),
                abandoned: tally.abandoned.saturating_add(is_abandoned.into()),
                total_ms: tally.total_ms.saturating_add(length),
                total_score: tally.total_score.saturating_add(score.into()),
                best_score: tally.best_score.max(score),
            };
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
            Some(presses) => {
                *presses = Presses { count: presses.count.saturating_add(1), last_at_play }
            }
            None => drop(self.presses.insert(name.into(), Presses { count: 1, last_at_play })),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_set_back_adds_to_the_page_that_the_day_has_already() {
        let (mut ledger, mut before) = (Ledger::default(), Days::default());
        let turns = ["01", "01", "02", "01"].map(|date| {
            let has_changed = ledger.turn_to(date, &mut before);
            ledger.take_coin();
            has_changed
        });
        assert_eq!(turns, [false, false, true, true]);
        let coins = ledger.pages(&before).into_iter().map(|(date, page)| (date, page.coins));
        assert_eq!(coins.collect::<Vec<_>>(), [("01", 3), ("02", 1)]);
    }

    #[test]
    fn old_pages_go_and_the_totals_stay() {
        let (mut ledger, mut before) = (Ledger::default(), Days::default());
        for day in 1000..1500 {
            ledger.turn_to(&day.to_string(), &mut before);
            ledger.take_coin();
        }
        let pages = ledger.pages(&before);
        assert_eq!((pages.len(), pages.keys().next()), (MOST_DAYS + 1, Some(&"1099")));
        assert_eq!(ledger.total.coins, 500);
    }
}
