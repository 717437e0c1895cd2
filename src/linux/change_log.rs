//! Logs each finding about the devices once, when it becomes true.

use crate::control::finding::Finding;
use crate::engine::Millis;
use crate::os::rate_limiter::RateLimiter;

/// A device with a loose plug may come and go all night.
const LINES: RateLimiter = RateLimiter::new(60, 60_000);

pub struct ChangeLog {
    told: Vec<Finding>,
    previous: Vec<Finding>,
    lines: RateLimiter,
}

impl Default for ChangeLog {
    fn default() -> Self {
        Self { told: Vec::new(), previous: Vec::new(), lines: LINES }
    }
}

impl ChangeLog {
    /// A fault must be found twice running, since a new node is root's until udev hands it over.
    pub fn news(&mut self, findings: Vec<Finding>, now: Millis) -> Vec<Finding> {
        let mut news = Vec::new();
        self.told.retain(|told| findings.contains(told));
        for finding in &findings {
            let is_sure = finding.cure.is_none() || self.previous.contains(finding);
            if is_sure && !self.told.contains(finding) && self.lines.spend(now) {
                self.told.push(finding.clone());
                news.push(finding.clone());
            }
        }
        self.previous = findings;
        news
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::control::finding::Part;

    fn lines_in_an_hour(findings_at: impl Fn(u64) -> Vec<Finding>) -> usize {
        let mut gazette = ChangeLog::default();
        (0..3600).map(|second| gazette.news(findings_at(second), second * 1000).len()).sum()
    }

    #[test]
    fn a_lasting_fault_is_told_once_and_a_passing_one_never() {
        let fault = Finding::fault(Part::Screen, "none", "plug one in");
        assert_eq!(lines_in_an_hour(|_| vec![fault.clone()]), 1);
        assert_eq!(lines_in_an_hour(|second| vec![fault.clone(); usize::from(second == 5)]), 0);
    }

    #[test]
    fn a_flapping_device_does_not_flood_the_journal() {
        let lines =
            lines_in_an_hour(|second| vec![Finding::fine(Part::Inputs, format!("{second}"))]);
        assert_eq!(lines, 60 + 59);
    }
}
