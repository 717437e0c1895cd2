//! Coins and credits: counting an acceptor's pulses, bonuses, and paying for a game.

use super::Arcade;
use super::records::{Ledger, LedgerEdit};
use super::screens::Screen;
use crate::config::Bonus;
use crate::engine::Millis;
use crate::games::Game;

/// Acceptors send a coin's pulses a fraction of a second apart. After this long no more will come,
/// and those so far must not count toward the next player's coin.
const PULSES_LAPSE_AFTER: Millis = 5000;
/// Coins count toward a bonus while they come no further apart than this: time to find change.
const BONUS_LAPSES_AFTER: Millis = 120_000;
/// Bounds the work for each coin. No bonus asks for more.
const LONGEST_RUN: u32 = 100;

#[derive(Clone, Default)]
pub struct CoinSlot {
    /// Those of a coin that is still on its way in, and when the last came.
    pulses: u32,
    pulsed_at: Millis,
    /// The coins that have gone in together, and when the last did.
    run: (u32, Millis),
    /// When a coin last went in, and when a game was last refused for want of one.
    pub paid_at: Option<Millis>,
    pub refused_at: Option<Millis>,
}

impl CoinSlot {
    pub fn pulses_lapse_at(&self) -> Option<Millis> {
        (self.pulses > 0).then_some(self.pulsed_at + PULSES_LAPSE_AFTER)
    }

    /// Counts a coin toward a bonus. Returns the credits that it earns besides its own.
    fn earn_bonus(&mut self, bonuses: &[Bonus], now: Millis) -> u32 {
        let (before, last_at) = self.run;
        let before =
            if now - last_at > BONUS_LAPSES_AFTER || before >= LONGEST_RUN { 0 } else { before };
        self.run = (before + 1, now);
        most_credits(bonuses, before + 1) - most_credits(bonuses, before) - 1
    }
}

/// What these coins buy, with the bonuses combined in the player's favour.
fn most_credits(bonuses: &[Bonus], coins: u32) -> u32 {
    let mut most = vec![0];
    for count in 1..=coins {
        let with =
            |bonus: &Bonus| Some(most[count.checked_sub(bonus.coins)? as usize] + bonus.credits);
        most.push(bonuses.iter().filter_map(with).fold(most[count as usize - 1] + 1, u32::max));
    }
    most[coins as usize]
}

impl Arcade {
    /// Returns whether that is all that the pulse does. In free play a coin is cash but no credit,
    /// and the pulse goes on to the screen as any press does.
    pub(super) fn take_coin_pulse(&mut self) -> bool {
        let (slot, context) = (&mut self.coin_slot, &mut self.context);
        let is_paid_play = context.is_paid_play();
        (slot.pulses, slot.pulsed_at) = (slot.pulses + 1, context.now);
        if slot.pulses >= context.config.credits.pulses_per_coin {
            slot.pulses = 0;
            context.books.ledger().take_coin(is_paid_play);
            if is_paid_play {
                let bonus = slot.earn_bonus(&context.config.credits.bonus, context.now);
                context.books.ledger().give_bonus(bonus);
                if bonus > 0 {
                    context.sound("record");
                }
                self.announce_credit();
            }
        }
        if is_paid_play && self.screen.is_asleep() {
            self.enter(Screen::Title);
        }
        is_paid_play
    }

    /// Returns the ledger as it was just before.
    pub fn edit_ledger(&mut self, edit: LedgerEdit) -> Ledger {
        let before = self.context.books.edit_ledger(edit);
        match edit {
            LedgerEdit::AddCredits(_) if self.context.is_paid_play() => {
                self.last_active = self.context.now;
                self.announce_credit();
                if self.screen.is_asleep() {
                    self.enter(Screen::Title);
                }
            }
            LedgerEdit::ClearCredits => {
                self.coin_slot.run.0 = 0;
                self.refresh();
            }
            LedgerEdit::AddCredits(_) | LedgerEdit::Collect => self.refresh(),
        }
        before
    }

    fn announce_credit(&mut self) {
        self.context.sound("coin");
        (self.coin_slot.paid_at, self.coin_slot.refused_at) = (Some(self.context.now), None);
        self.refresh();
    }

    pub(super) fn lapse_pulses(&mut self) {
        if let pulses @ 1.. = std::mem::take(&mut self.coin_slot.pulses) {
            self.context.books.ledger().count_lapsed_pulses(pulses);
        }
    }

    /// Tells the player, if a game cannot start until more coins go in.
    pub(super) fn refuses_play(&mut self) -> bool {
        let needs_coin = self.context.needs_coin();
        if needs_coin {
            self.context.sound("denied");
            self.coin_slot.refused_at = Some(self.context.now);
        }
        needs_coin
    }

    pub(super) fn pay_for(&mut self, game: &Game) {
        self.coin_slot.run.0 = 0;
        if let price @ 1.. = self.context.config.credits.coins_per_game {
            self.context.books.ledger().pay(game.name, price);
        }
    }
}
