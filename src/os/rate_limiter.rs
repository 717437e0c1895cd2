//! Lets through a burst of something, and after that only a trickle.

use crate::engine::Millis;

pub struct RateLimiter {
    at_once: u64,
    one_more_every: Millis,
    /// When all that has been spent so far will have been earned.
    paid_at: Millis,
}

impl RateLimiter {
    pub const fn new(at_once: u64, one_more_every: Millis) -> Self {
        Self { at_once, one_more_every, paid_at: 0 }
    }

    /// How long until one may be spent.
    pub fn wait(&self, now: Millis) -> Millis {
        self.paid_at.saturating_sub(now + (self.at_once - 1) * self.one_more_every)
    }

    /// Spends one, if there is one to spend.
    pub fn spend(&mut self, now: Millis) -> bool {
        let may = self.wait(now) == 0;
        if may {
            self.paid_at = self.paid_at.max(now) + self.one_more_every;
        }
        may
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_passes_then_a_trickle_and_a_rest_earns_the_burst_again() {
        let mut allowance = RateLimiter::new(3, 100);
        let mut spent = |now| (0..9).filter(|_| allowance.spend(now)).count();
        assert_eq!([0, 99, 100, 350, 9000].map(&mut spent), [3, 0, 1, 2, 3]);
        assert_eq!(allowance.wait(9040), 60);
    }
}
