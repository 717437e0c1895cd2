//! Keeps the latest warnings in the data folder, since a Pi's journal is lost at each boot.
//!
//! To spare the card, the file is small, and is written at most once in ten minutes, and only for a
//! warning that it does not already have from that day.

use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, bounded};

use super::store::disk;
use crate::os::logging;

pub const FILE: &str = "warnings.log";
const HEADER: &str = "# cabinet warnings version 1";
const MOST_LINES: usize = 100;
/// In characters.
const LONGEST_LINE: usize = 400;
/// One fault often brings several warnings, which then share a write.
const GATHERING: Duration = Duration::from_secs(5);
const BETWEEN_WRITES: Duration = Duration::from_secs(600);

/// Dropping it writes what is waiting.
pub struct WarningsFile(Option<JoinHandle<()>>);

impl WarningsFile {
    pub fn start(data: PathBuf) -> Self {
        let (sender, warnings) = bounded(32);
        logging::copy_warnings_to(Some(sender));
        Self(
            thread::Builder::new()
                .name("warnings".into())
                .spawn(move || keep(&data, &warnings))
                .ok(),
        )
    }
}

impl Drop for WarningsFile {
    fn drop(&mut self) {
        logging::copy_warnings_to(None);
        let deadline = Instant::now() + Duration::from_secs(1);
        // A card that hangs must not hold up the stop.
        while self.0.as_ref().is_some_and(|it| !it.is_finished()) && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(5));
        }
    }
}

/// The oldest first, each after its date and time.
pub fn read(data: &Path) -> Vec<String> {
    let bytes = disk::read(&data.join(FILE), 1 << 20).unwrap_or_default();
    let text = logging::printable(&String::from_utf8_lossy(&bytes));
    text.lines().filter(|line| !line.starts_with('#')).map(String::from).collect()
}

fn keep(data: &Path, warnings: &Receiver<String>) {
    let mut not_before = Instant::now();
    while let Ok(first) = warnings.recv() {
        let (mut lines, mut is_changed) = (read(data), false);
        let deadline = not_before.max(Instant::now() + GATHERING);
        let later = std::iter::from_fn(|| warnings.recv_deadline(deadline).ok());
        for warning in [first].into_iter().chain(later) {
            is_changed |=
                add(&mut lines, &jiff::Zoned::now().strftime("%F %R").to_string(), &warning);
        }
        // A failure is not logged, since that would be another warning to write.
        if is_changed && data.is_dir() {
            _ = disk::save(
                &data.join(FILE),
                format!("{HEADER}\n{}\n", lines.join("\n")).as_bytes(),
            );
            not_before = Instant::now() + BETWEEN_WRITES;
        }
    }
}

/// A warning stands once, under the last day on which it came. Returns whether `lines` changed.
fn add(lines: &mut Vec<String>, time: &str, warning: &str) -> bool {
    let text: String =
        warning.lines().next().unwrap_or_default().chars().take(LONGEST_LINE).collect();
    let is_same = |line: &String| line.get(time.len() + 1..) == Some(&text);
    let day = time.split(' ').next().unwrap_or_default();
    if lines.iter().any(|line| is_same(line) && line.starts_with(day)) {
        return false;
    }
    lines.retain(|line| !is_same(line));
    lines.push(format!("{time} {text}"));
    lines.drain(..lines.len().saturating_sub(MOST_LINES));
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lasting_fault_costs_one_write_a_day_and_a_flood_stays_small() {
        let mut lines = Vec::new();
        let times = ["2026-03-01 09:00", "2026-03-01 17:00", "2026-03-02 09:00"];
        assert_eq!(
            times.map(|time| add(&mut lines, time, "no sound\nat all")),
            [true, false, true]
        );
        assert_eq!(lines, ["2026-03-02 09:00 no sound"]);
        (0..500).for_each(|nth| _ = add(&mut lines, times[2], &format!("{nth:é<999}")));
        assert!(lines.len() == MOST_LINES && lines.concat().len() < 100_000);
    }
}
