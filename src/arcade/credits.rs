//! Coins: counting an acceptor's pulses, and paying for a game.

use super::Arcade;
use super::screens::Screen;
use crate::engine::Millis;
use crate::games::Game;

/// Acceptors send a coin's pulses a fraction of a second apart. After this long no more will come,
/// and those so far must not count toward the next player's coin.
const PULSES_LAPSE_AFTER: Millis = 5000;

#[derive(Clone, Default)]
pub struct CoinSlot {
    /// Those of a coin that is still on its way in, and when the last came.
    pulses: u32,
    pulsed_at: Millis,
    /// When a coin last went in, and when a game was last refused for want of one.
    pub paid_at: Option<Millis>,
    pub refused_at: Option<Millis>,
}

impl CoinSlot {
    pub fn pulses_lapse_at(&self) -> Option<Millis> {
        (self.pulses > 0).then_some(self.pulsed_at + PULSES_LAPSE_AFTER)
    }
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
                context.sound("coin");
                (slot.paid_at, slot.refused_at) = (Some(context.now), None);
                self.refresh();
            }
        }
        if is_paid_play && self.screen.is_asleep() {
            self.enter(Screen::Title);
        }
        is_paid_play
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
        if let price @ 1.. = self.context.config.credits.coins_per_game {
            self.context.books.ledger().pay(game.name, price);
        }
    }
}
