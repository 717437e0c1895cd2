//! Logs each finding about the devices once, when it becomes true.

use crate::control::finding::Finding;
use crate::engine::Millis;
use crate::os::rate_limiter::RateLimiter;

/// A device with a loose plug may come and go all night.
const LINES: RateLimiter = RateLimiter::new(60, 60_000);

pub struct ChangeLog {
    logged: Vec<Finding>,
    previous: Vec<Finding>,
    lines: RateLimiter,
}

impl Default for ChangeLog {
    fn default() -> Self {
        Self { logged: Vec::new(), previous: Vec::new(), lines: LINES }
    }
}

impl ChangeLog {
    /// A fault must be found twice running, since a new node is root's until udev hands it over.
    pub fn new_findings(&mut self, findings: Vec<Finding>, now: Millis) -> Vec<Finding> {
        let mut new = Vec::new();
        self.logged.retain(|logged| findings.contains(logged));
        for finding in &findings {
            let is_sure = finding.cure.is_none() || self.previous.contains(finding);
            if is_sure && !self.logged.contains(finding) && self.lines.spend(now) {
                self.logged.push(finding.clone());
                new.push(finding.clone());
            }
        }
        self.previous = findings;
        new
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::control::finding::Part;

    fn lines_in_an_hour(findings_at: impl Fn(u64) -> Vec<Finding>) -> usize {
        let mut change_log = ChangeLog::default();
        (0..3600)
            .map(|second| change_log.new_findings(findings_at(second), second * 1000).len())
            .sum()
    }

    #[test]
    fn a_lasting_fault_is_logged_once_and_a_passing_one_never() {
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
