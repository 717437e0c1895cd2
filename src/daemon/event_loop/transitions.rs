//! Finds out whether the board is too slow for transitions, which draw more than other frames do.

use std::time::Duration;

/// About two transitions on a slow board.
const FRAMES_TO_JUDGE: u32 = 16;

#[derive(Default)]
pub struct TransitionMeter {
    frames: u32,
    late: u32,
    pub is_too_slow: bool,
}

impl TransitionMeter {
    /// Takes a frame of a transition. One busy moment is not enough to lose them.
    pub fn record(&mut self, took: Duration, fps: u64) {
        self.frames += 1;
        self.late += u32::from(took > Duration::from_secs(1) / fps.min(60) as u32);
        if self.frames == FRAMES_TO_JUDGE {
            *self = Self { is_too_slow: self.late > FRAMES_TO_JUDGE / 2, ..Self::default() };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn transitions_go_only_where_most_of_their_frames_miss_a_refresh() {
        let is_too_slow = |millis: &[u64], fps| {
            let mut meter = TransitionMeter::default();
            millis
                .iter()
                .cycle()
                .take(64)
                .for_each(|&it| meter.record(Duration::from_millis(it), fps));
            meter.is_too_slow
        };
        assert!(is_too_slow(&[28, 28, 28, 9], 60));
        assert!(
            !is_too_slow(&[28], 30) && !is_too_slow(&[90, 9, 9], 60) && !is_too_slow(&[9], 240)
        );
    }
}
