//! Coins: counting an acceptor's pulses, paying for a game, and giving the price back.

use super::Arcade;
use super::flow::Place;
use super::house::House;
use crate::engine::Millis;

/// Acceptors send a coin's pulses a fraction of a second apart. After this long no more will come,
/// and those so far must not count toward the next player's coin.
const PULSES_LAPSE_AFTER: Millis = 5000;

/// Those of a coin that is still on its way in.
#[derive(Clone, Copy)]
pub struct Pulses {
    count: u32,
    pub lapse_at: Millis,
}

impl House {
    pub fn is_paid_play(&self) -> bool {
        self.config.credits.coins_per_game > 0
    }

    pub fn needs_coin(&self) -> bool {
        self.saved.ledger.credits < self.config.credits.coins_per_game
    }

    /// Returns whether the pulse completed a coin. In free play that is cash, but no credit.
    pub fn count_pulse(&mut self) -> bool {
        let count = self.pulses.take().map_or(1, |pulses| pulses.count + 1);
        if count < self.config.credits.pulses_per_coin {
            self.pulses = Some(Pulses { count, lapse_at: self.now + PULSES_LAPSE_AFTER });
            return false;
        }
        let is_paid_play = self.is_paid_play();
        self.books().take_coin(is_paid_play);
        true
    }

    pub fn lapse_pulses(&mut self) {
        if let Some(Pulses { count, .. }) = self.pulses.take() {
            self.books().count_lapsed_pulses(count);
        }
    }

    pub fn pay_for(&mut self, game: &str) {
        if self.is_paid_play() {
            let price = self.config.credits.coins_per_game;
            self.books().pay(game, price);
        }
    }

    /// Gives back the price of a game that never reached its end, as after a power cut.
    pub fn refund_unfinished_game(&mut self) {
        if let Some(paid) = self.saved.ledger.refund_unfinished_game() {
            self.notices.push(paid.refund_notice());
            self.save();
        }
    }
}

impl Arcade {
    /// In paid play a pulse does nothing but credit, and wake the cabinet.
    pub(super) fn take_paid_pulse(&mut self) {
        if self.house.count_pulse() {
            self.house.sound("coin");
            (self.paid_at, self.refused_at) = (Some(self.house.now), None);
            self.refresh();
        }
        if matches!(self.place, Place::Sleep) {
            self.enter(Place::Title);
        }
    }
}
