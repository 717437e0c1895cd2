//! How much sound to keep queued. A short buffer answers at once, and crackles on a busy board.

use crate::engine::Millis;

/// It leaves a card room to round up.
const SHORTEST_MS: u32 = 25;
const LONGEST_MS: u32 = 200;
/// Two underruns within this time double the buffer.
const SOON: Millis = 60_000;
/// Each such time without an underrun halves it again, so that a busy boot leaves no lasting lag.
const CALM: Millis = 3_600_000;

#[derive(Default)]
pub struct BufferLength {
    pub underruns: u64,
    doublings: u64,
    last_underrun: Option<Millis>,
}

impl BufferLength {
    pub fn wanted_ms(&self, now: Millis) -> u32 {
        SHORTEST_MS << self.doublings_at(now)
    }

    /// Returns whether the buffer has grown.
    pub fn note_underrun(&mut self, now: Millis) -> bool {
        let is_soon = self.last_underrun.is_some_and(|last| now < last + SOON);
        let grows = is_soon && self.wanted_ms(now) < LONGEST_MS;
        self.doublings = self.doublings_at(now) + u64::from(grows);
        (self.underruns, self.last_underrun) = (self.underruns + 1, Some(now));
        grows
    }

    fn doublings_at(&self, now: Millis) -> u64 {
        self.doublings.saturating_sub(self.last_underrun.map_or(0, |last| (now - last) / CALM))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_grows_with_repeated_underruns_up_to_a_limit_and_shrinks_in_calm() {
        let mut buffer = BufferLength::default();
        let after = [0, 100, 101, 102, 103, 104].map(|second| {
            buffer.note_underrun(1000 * second);
            buffer.wanted_ms(1000 * second)
        });
        assert_eq!((after, buffer.underruns), ([25, 25, 50, 100, 200, 200], 6));
        assert_eq!([2, 9].map(|hours| buffer.wanted_ms(hours * CALM)), [100, 25]);
    }
}
