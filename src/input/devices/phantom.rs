//! Some touch controllers invent a tap at one spot every few seconds, which would keep a cabinet
//! out of attract mode for ever.
//!
//! Length alone does not give a phantom away, because other controllers report every real tap
//! as an instant. But a finger never hits the very same spot several times running.

use super::contacts::Spot;
use crate::engine::Millis;

/// A contact that lasts this long is a finger.
pub const SHORTEST_PRESS: Millis = 15;
const SAME_SPOT: f64 = 0.004;
const TAPS_TO_SUSPECT: u32 = 3;

#[derive(Default)]
pub struct PhantomFilter {
    spot: Spot,
    taps: u32,
}

impl PhantomFilter {
    /// Whether a contact here must last [`SHORTEST_PRESS`] to be believed.
    pub fn haunts(&self, spot: Spot) -> bool {
        self.taps >= TAPS_TO_SUSPECT && self.is_at(spot)
    }

    pub fn note_contact(&mut self, spot: Spot, length: Millis) {
        match (length < SHORTEST_PRESS, self.is_at(spot)) {
            (true, true) => self.taps = self.taps.saturating_add(1),
            (true, false) => *self = Self { spot, taps: 1 },
            (false, _) if self.taps < TAPS_TO_SUSPECT => self.taps = 0,
            (false, _) => {}
        }
    }

    fn is_at(&self, spot: Spot) -> bool {
        self.spot.distance(spot) <= SAME_SPOT
    }
}
