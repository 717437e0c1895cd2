//! How long frames take, so that an owner can measure their own board.

use std::time::Duration;

use crate::control::status::Percentiles;

/// Percentiles are taken over this many of the latest samples: about a minute of play.
const WINDOW: usize = 4096;

#[derive(Clone)]
pub struct Meter {
    micros: Box<[u32; WINDOW]>,
    count: u64,
    worst: u32,
}

impl Default for Meter {
    fn default() -> Self {
        Self { micros: Box::new([0; WINDOW]), count: 0, worst: 0 }
    }
}

impl Meter {
    pub fn record(&mut self, took: Duration) {
        let micros = took.as_micros().try_into().unwrap_or(u32::MAX);
        self.micros[(self.count % WINDOW as u64) as usize] = micros;
        self.count += 1;
        self.worst = self.worst.max(micros);
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    /// `None` before the first sample.
    pub fn summary(mut self) -> Option<Percentiles> {
        let samples = &mut self.micros[..self.count.min(WINDOW as u64) as usize];
        if samples.is_empty() {
            return None;
        }
        samples.sort_unstable();
        let percentile = |percent: usize| samples[(samples.len() * percent).div_ceil(100) - 1];
        Some(Percentiles { median: percentile(50), p99: percentile(99), worst: self.worst })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(micros: impl Iterator<Item = u64>) -> Option<Percentiles> {
        let mut meter = Meter::default();
        micros.for_each(|micros| meter.record(Duration::from_micros(micros)));
        meter.summary()
    }

    #[test]
    fn percentiles_are_by_nearest_rank() {
        assert_eq!(
            summary((1..=200).rev()),
            Some(Percentiles { median: 100, p99: 198, worst: 200 })
        );
        assert_eq!(summary(7..8), Some(Percentiles { median: 7, p99: 7, worst: 7 }));
        assert_eq!(summary(0..0), None);
    }

    #[test]
    fn old_samples_leave_the_percentiles_but_not_the_worst() {
        let samples = [900; WINDOW].into_iter().chain([5; WINDOW]);
        assert_eq!(summary(samples), Some(Percentiles { median: 5, p99: 5, worst: 900 }));
    }
}
