//! A token bucket: allows a burst, and after that one for each interval.

use crate::engine::Millis;

pub struct RateLimiter {
    burst: u64,
    interval: Millis,
    /// When the bucket will be full again.
    full_at: Millis,
}

impl RateLimiter {
    pub const fn new(burst: u64, interval: Millis) -> Self {
        Self { burst, interval, full_at: 0 }
    }

    /// How long until there is a token.
    pub fn wait(&self, now: Millis) -> Millis {
        self.full_at.saturating_sub(now + (self.burst - 1) * self.interval)
    }

    /// Takes a token, and returns whether there was one.
    pub fn spend(&mut self, now: Millis) -> bool {
        let may = self.wait(now) == 0;
        if may {
            self.full_at = self.full_at.max(now) + self.interval;
        }
        may
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_passes_then_one_each_interval_and_a_pause_refills_the_bucket() {
        let mut limiter = RateLimiter::new(3, 100);
        let mut spent = |now| (0..9).filter(|_| limiter.spend(now)).count();
        assert_eq!([0, 99, 100, 350, 9000].map(&mut spent), [3, 0, 1, 2, 3]);
        assert_eq!(limiter.wait(9040), 60);
    }
}
