//! When to draw and when to flip, from the time of the last vertical blank.
//!
//! A frame is drawn just after a blank, which spaces motion evenly. Its flip is put off until just
//! before the next, so that an input in between can still be drawn into it.

use std::time::Duration;

use crate::engine::Millis;

/// How long before a blank its flip is asked for. It covers a late wake-up and the driver's work.
const LEAD: Duration = Duration::from_millis(4);
/// A frame that is due this soon after a blank is drawn at it, since two clocks never quite agree.
const SLACK: Millis = 2;
/// After this long with no flip, the blanks may have drifted from where they are expected.
const FORECAST: Duration = Duration::from_secs(2);

pub struct VblankClock {
    period: Duration,
    /// On the monotonic clock.
    pub last: Duration,
}

impl VblankClock {
    pub fn new(period: Duration) -> Self {
        Self { period, last: Duration::ZERO }
    }

    /// When to draw a frame that is `due`, if the one before was drawn at `drawn`.
    pub fn frame_time(&self, due: Millis, drawn: Millis) -> Millis {
        let earliest = Duration::from_millis(due.saturating_sub(SLACK).max(drawn + 1));
        self.first_from(earliest).map_or(due, |blank| blank.as_micros().div_ceil(1000) as Millis)
    }

    /// When to flip to a frame that is ready `now`.
    pub fn flip_time(&self, now: Millis) -> Millis {
        let next = self.first_from(Duration::from_millis(now + 1).max(self.last + LEAD));
        next.map_or(now, |blank| blank.saturating_sub(LEAD).as_millis() as Millis)
    }

    fn first_from(&self, time: Duration) -> Option<Duration> {
        let ahead = Some(time.saturating_sub(self.last)).filter(|&ahead| ahead < FORECAST)?;
        Some(self.last + self.period * ahead.as_nanos().div_ceil(self.period.as_nanos()) as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_blank_gets_one_frame_whatever_the_screens_rate() {
        for micros in [16_667, 16_683, 20_000] {
            let period = Duration::from_micros(micros);
            let (mut clock, mut drawn) = (VblankClock::new(period), 4990);
            for blank in (0..2000).map(|nth| Duration::from_secs(5) + period * nth) {
                clock.last = blank;
                let due = ((drawn * 60 / 1000 + 1) * 1000_u64).div_ceil(60);
                drawn = clock.frame_time(due, drawn);
                assert_eq!(drawn, blank.as_micros().div_ceil(1000) as Millis);
                let flip = Duration::from_millis(clock.flip_time(drawn));
                assert_eq!((blank + period - flip).as_millis(), LEAD.as_millis());
            }
        }
    }

    #[test]
    fn after_a_still_picture_a_frame_waits_for_nothing() {
        let clock = VblankClock::new(Duration::from_micros(16_667));
        assert_eq!((clock.frame_time(9000, 0), clock.flip_time(9000)), (9000, 9000));
    }
}
