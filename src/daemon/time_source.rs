//! Whether the time of day can be believed. A Pi with neither a network nor a clock battery
//! starts from the moment that it was last switched off.

use std::fs;
use std::path::Path;

use crate::control::status::TimeSource;

/// 2025 began then. A real-time clock that reads less has lost its power and started again.
const EARLIEST_SECOND: i64 = 1_735_689_600;
/// How far the system's clock may be from the real-time clock, and still count as set by it.
const MOST_SECONDS_APART: u64 = 300;

/// A clock that was once synchronised stays good enough for opening hours.
pub fn detect(previous: TimeSource) -> TimeSource {
    let marked = || Path::new("/run/systemd/timesync/synchronized").exists();
    if previous == TimeSource::Synchronised || marked() || kernel_is_synchronised() {
        return TimeSource::Synchronised;
    }
    let reading = fs::read_to_string("/sys/class/rtc/rtc0/since_epoch").unwrap_or_default();
    by_real_time_clock(&reading, jiff::Timestamp::now().as_second())
}

fn by_real_time_clock(reading: &str, system: i64) -> TimeSource {
    let agrees = reading.trim().parse().is_ok_and(|second: i64| {
        second >= EARLIEST_SECOND && second.abs_diff(system) <= MOST_SECONDS_APART
    });
    if agrees { TimeSource::RealTimeClock } else { TimeSource::Unknown }
}

/// Every NTP client sets the kernel's estimate of the clock's error, which is otherwise 16 s.
#[allow(unsafe_code)]
fn kernel_is_synchronised() -> bool {
    // SAFETY: `timex` is all integers, so zeroes are a valid one.
    let mut state: libc::timex = unsafe { std::mem::zeroed() };
    // SAFETY: with no `modes` set the call only fills in `state`, which outlives it.
    let status = unsafe { libc::adjtimex(&raw mut state) };
    status >= 0 && state.maxerror < 16_000_000
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_real_time_clock_counts_only_if_it_kept_time_and_the_system_follows_it() {
        for (reading, system, source) in [
            ("1800000000\n", 1_800_000_002, TimeSource::RealTimeClock),
            ("1800000000\n", 1_800_090_000, TimeSource::Unknown),
            ("14\n", 14, TimeSource::Unknown),
            ("", 1_800_000_000, TimeSource::Unknown),
        ] {
            assert_eq!(by_real_time_clock(reading, system), source);
        }
    }
}
