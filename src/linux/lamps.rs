//! The lamps on the header. A lamp that fails affects no other.

use super::line::{Chip, Output, refusal};
use crate::arcade::Outputs;
use crate::config;
use crate::control::finding::Finding;

#[derive(Default)]
pub struct Lamps {
    lamps: Vec<Lamp>,
    /// Kept for a lamp that is opened later.
    wanted: Option<Outputs>,
}

struct Lamp {
    role: Role,
    output: Output,
    is_lit: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Start,
    Hole(usize),
}

impl Lamps {
    /// Opens the lamps that are not yet open, and says which cannot be.
    pub fn scan(&mut self, chip: &mut Chip, settings: &config::Lamps, refused: &mut Vec<Finding>) {
        let holes = (0..9).map(Role::Hole).zip(settings.holes.iter().copied());
        let wiring = [(Role::Start, settings.start)].into_iter().chain(holes);
        for (role, number) in wiring.filter_map(|(role, pin)| Some((role, pin?))) {
            if self.lamps.iter().all(|lamp| lamp.role != role) {
                match chip.request_output(number) {
                    Ok(output) => self.lamps.push(Lamp { role, output, is_lit: false }),
                    Err(reason) => refused.push(role.refused(number, &reason)),
                }
            }
        }
        if let Some(wanted) = self.wanted {
            self.show(wanted);
        }
    }

    /// A lamp that fails is closed, and the next scan reports why.
    pub fn show(&mut self, outputs: Outputs) {
        self.wanted = Some(outputs);
        self.lamps.retain_mut(|lamp| {
            let lit = match lamp.role {
                Role::Start => outputs.start_lamp,
                Role::Hole(hole) => outputs.hole_lamps[hole],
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
    /// A released pin may keep its level.
    fn drop(&mut self) {
        let _ = self.output.set(false);
    }
}

impl Role {
    fn refused(self, number: u32, reason: &str) -> Finding {
        match self {
            Self::Start => refusal(number, reason, "gpio.lamps.start", "PIN"),
            Self::Hole(_) => refusal(number, reason, "gpio.lamps.holes", "'[PIN, ...]'"),
        }
    }
}
