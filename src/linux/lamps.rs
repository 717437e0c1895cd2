//! The lamps on the header. Like the buttons, each stands or falls alone.

use super::line::{Chip, Output, refusal};
use crate::arcade::Outputs;
use crate::config;
use crate::control::finding::Finding;

#[derive(Default)]
pub struct Lamps {
    lamps: Vec<Lamp>,
    /// Kept for a lamp that comes late.
    wanted: Option<Outputs>,
}

struct Lamp {
    job: Job,
    output: Output,
    is_lit: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Job {
    Start,
    Hole(usize),
}

impl Lamps {
    /// Opens the lamps that are not yet open, and says which cannot be.
    pub fn scan(&mut self, chip: &mut Chip, settings: &config::Lamps, refused: &mut Vec<Finding>) {
        let holes = (0..9).map(Job::Hole).zip(settings.holes.iter().copied());
        let wiring = [(Job::Start, settings.start)].into_iter().chain(holes);
        for (job, number) in wiring.filter_map(|(job, pin)| Some((job, pin?))) {
            if self.lamps.iter().all(|lamp| lamp.job != job) {
                match chip.request_output(number) {
                    Ok(output) => self.lamps.push(Lamp { job, output, is_lit: false }),
                    Err(reason) => refused.push(job.refused(number, &reason)),
                }
            }
        }
        if let Some(wanted) = self.wanted {
            self.show(wanted);
        }
    }

    /// A lamp that fails is let go, for the next scan to find out why.
    pub fn show(&mut self, outputs: Outputs) {
        self.wanted = Some(outputs);
        self.lamps.retain_mut(|lamp| {
            let lit = match lamp.job {
                Job::Start => outputs.start_lamp,
                Job::Hole(hole) => outputs.hole_lamps[hole],
            };
            std::mem::replace(&mut lamp.is_lit, lit) == lit || lamp.output.set(lit).is_ok()
        });
    }

    pub fn release(&mut self) {
        self.lamps.clear();
    }

    pub fn count(&self) -> usize {
        self.lamps.len()
    }
}

impl Drop for Lamp {
    /// A pin that is let go may keep its level.
    fn drop(&mut self) {
        let _ = self.output.set(false);
    }
}

impl Job {
    fn refused(self, number: u32, reason: &str) -> Finding {
        match self {
            Self::Start => refusal(number, reason, "gpio.lamps.start", "PIN"),
            Self::Hole(_) => refusal(number, reason, "gpio.lamps.holes", "'[PIN, ...]'"),
        }
    }
}
