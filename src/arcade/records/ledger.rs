//! The cabinet's books: coins in hand, and what has been played and pressed.

use std::collections::BTreeMap;
use std::mem::replace;

use serde::{Deserialize, Serialize};

use super::Shared;
use super::takings::{Figures, Takings};
use crate::engine::Millis;
use crate::engine::equipment::HOLES;
use crate::engine::words::counted;
use crate::input::Input;

/// The days of play kept one by one. The totals go back for ever.
const MOST_DAYS: usize = 400;
/// The collections that are listed.
const MOST_COLLECTIONS: usize = 12;
/// The games without a press after which a control may be broken.
const SILENT_AFTER: u64 = 20;
/// Controls that players have no call to use.
const OWNERS_OWN: [&str; 2] = ["service", "keys"];

/// Saved with every coin and game, so it is kept small: it holds the page of one day only.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    /// Those in hand. A coin gives one, and a game costs `credits.coins_per_game`.
    pub credits: u32,
    /// The game being played, if it was paid for. Found at a start, it was cut short.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub in_play: Option<PaidGame>,
    pub total: Takings,
    /// The date of the latest coin or game, as `2026-12-25`, and that day's page.
    date: String,
    page: Takings,
    /// The hour of that coin or game.
    #[serde(default)]
    pub(super) hour: u8,
    /// The latest times that the cash box was emptied, oldest first, and the totals at the last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub collections: Vec<Collection>,
    #[serde(default)]
    collected: Figures,
    /// By control, and for `touch`, `keys` and each `hole-N`.
    pub presses: BTreeMap<String, Presses>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PaidGame {
    pub game: String,
    pub coins: u32,
}

impl PaidGame {
    pub fn refund_notice(&self) -> String {
        let Self { game, coins } = self;
        let coins = counted((*coins).into(), "coin");
        format!("a paid game of {game} was cut short, so the credit for its {coins} is given back")
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Collection {
    /// As `2026-12-25 17:30`.
    pub at: String,
    /// Since the one before.
    pub figures: Figures,
}

/// What the owner does to the books.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LedgerEdit {
    AddCredits(u32),
    ClearCredits,
    Collect,
}

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finish {
    /// By its rules, or because the player quit.
    Played,
    /// Nobody was there.
    Abandoned,
    /// It had lasted for `timings.longest_game`.
    TimeUp,
    /// The owner took the cabinet over, or stopped it.
    CutShort,
    Crashed,
}

/// The pages of the days before, by date. Saved only when a page is turned.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Days(BTreeMap<String, Takings>);

impl Days {
    pub const VERSION: u32 = 2;

    fn page(&self, date: &str) -> Takings {
        self.0.get(date).cloned().unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Presses {
    pub count: u64,
    /// How many games had been played, in all, at the latest press.
    pub last_at_play: u64,
}

impl Ledger {
    pub const VERSION: u32 = 2;

    pub fn plays(&self) -> u64 {
        self.total.plays()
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

    /// Opens that day's page, which a clock set back may find begun.
    pub fn turn_to(&mut self, date: &str, before: &mut Shared<Days>) {
        if self.date == date {
            return;
        }
        // A page that is opened again stays in `before` too, in case the ledger is never saved.
        let page = before.page(date);
        let closed = (replace(&mut self.date, date.into()), replace(&mut self.page, page));
        if closed.0.is_empty() {
            return;
        }
        let Days(before) = &mut **before;
        before.insert(closed.0, closed.1);
        while before.len() > MOST_DAYS {
            before.pop_first();
        }
    }

    /// Enters something both in the totals and on the open page.
    fn enter(&mut self, entry: impl Fn(&mut Takings)) {
        let before = self.page.figures();
        [&mut self.total, &mut self.page].into_iter().for_each(entry);
        self.page.add_to_hour(self.hour, self.page.figures().minus(before));
    }

    /// What has been taken since the cash box was last emptied.
    pub fn uncollected(&self) -> Figures {
        self.total.figures().minus(self.collected)
    }

    /// `now` is written as in [`Collection::at`].
    pub(super) fn edit(&mut self, edit: LedgerEdit, now: String) {
        match edit {
            LedgerEdit::AddCredits(credits) => {
                let given = self.add_credits(credits);
                self.enter(|takings| add(&mut takings.service_credits, given));
            }
            LedgerEdit::ClearCredits => {
                let cleared = std::mem::take(&mut self.credits);
                self.enter(|takings| add(&mut takings.cleared_credits, cleared));
            }
            LedgerEdit::Collect => {
                self.collections.push(Collection { at: now, figures: self.uncollected() });
                self.collections.drain(..self.collections.len().saturating_sub(MOST_COLLECTIONS));
                self.collected = self.total.figures();
            }
        }
    }

    pub fn give_bonus(&mut self, credits: u32) {
        let given = self.add_credits(credits);
        self.enter(|takings| add(&mut takings.bonus_credits, given));
    }

    /// Returns how many there was room for.
    fn add_credits(&mut self, credits: u32) -> u32 {
        let added = credits.min(u32::MAX - self.credits);
        self.credits += added;
        added
    }

    pub fn take_coin(&mut self, is_paid_play: bool) {
        self.credits = self.credits.saturating_add(is_paid_play.into());
        self.enter(|takings| {
            add(&mut takings.coins, 1_u64);
            add(&mut takings.free_play_coins, !is_paid_play);
        });
    }

    pub fn count_lapsed_pulses(&mut self, pulses: u32) {
        self.enter(|takings| add(&mut takings.lapsed_pulses, pulses));
    }

    pub fn pay(&mut self, game: &str, coins: u32) {
        self.credits -= coins;
        self.in_play = Some(PaidGame { game: game.into(), coins });
    }

    /// Returns what was paid for the game, if that is given back.
    pub fn count_play(
        &mut self,
        game: &str,
        length_and_score: Option<(Millis, u32)>,
        finish: Finish,
    ) -> Option<PaidGame> {
        let is_cut_short = matches!(finish, Finish::CutShort | Finish::Crashed);
        let paid = self.in_play.take();
        let spent = paid.as_ref().filter(|_| !is_cut_short).map_or(0, |paid| paid.coins);
        let refund = paid.filter(|_| is_cut_short);
        let coins = refund.as_ref().map_or(0, |paid| paid.coins);
        self.credits = self.credits.saturating_add(coins);
        let (length, score) = length_and_score.unwrap_or_default();
        self.enter(|takings| {
            add(&mut takings.refunded_coins, coins);
            add(&mut takings.spent_credits, spent);
            let tally = takings.games.entry(game.into()).or_default();
            add(&mut tally.plays, 1_u64);
            add(&mut tally.abandoned, finish == Finish::Abandoned);
            add(&mut tally.cut_short, is_cut_short);
            add(&mut tally.unmeasured, length_and_score.is_none());
            add(&mut tally.total_ms, length);
            add(&mut tally.total_score, score);
            tally.best_score = tally.best_score.max(score);
        });
        refund
    }

    /// Counts it on the page that was open when it was last heard of.
    pub fn refund_unfinished_game(&mut self) -> Option<PaidGame> {
        let game = self.in_play.as_ref()?.game.clone();
        self.count_play(&game, None, Finish::CutShort)
    }

    pub fn count_press(&mut self, input: Input) {
        const NAMES: [&str; HOLES] = [
            "hole-1", "hole-2", "hole-3", "hole-4", "hole-5", "hole-6", "hole-7", "hole-8",
            "hole-9",
        ];
        let name = match input {
            Input::Button { control, .. } => control.name(),
            Input::Hole(hole) => NAMES[usize::from(hole) % HOLES],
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

/// A stored figure can be anything, and must not overflow.
fn add(sum: &mut u64, more: impl Into<u64>) {
    *sum = sum.saturating_add(more.into());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_set_back_adds_to_the_page_that_the_day_has_already() {
        let (mut ledger, mut before) = (Ledger::default(), Shared::default());
        for date in ["01", "01", "02", "01"] {
            ledger.turn_to(date, &mut before);
            ledger.take_coin(true);
        }
        let coins = ledger.pages(&before).into_iter().map(|(date, page)| (date, page.coins));
        assert_eq!(coins.collect::<Vec<_>>(), [("01", 3), ("02", 1)]);
    }

    #[test]
    fn old_pages_go_and_the_totals_stay() {
        let (mut ledger, mut before) = (Ledger::default(), Shared::default());
        for day in 1000..1500 {
            ledger.turn_to(&day.to_string(), &mut before);
            ledger.take_coin(true);
        }
        let pages = ledger.pages(&before);
        assert_eq!((pages.len(), pages.keys().next()), (MOST_DAYS + 1, Some(&"1099")));
        assert_eq!(ledger.total.coins, 500);
    }
}
