//! Some touch controllers report a finger somewhere else, most often in a corner, for one frame.

use super::contacts::Spot;
use crate::engine::Millis;

/// Long enough for the next frame from a slow controller. A finger at rest sends none.
pub const NEXT_FRAME: Millis = 50;
/// As a share of the panel, how much further than twice its last step a finger may go unquestioned.
const LONGEST_LEAP: f64 = 0.3;
/// A finger's centre does not come this near to the end of an axis, but a false reading does.
const RIM: f64 = 0.002;

pub fn is_in_corner(spot: Spot) -> bool {
    is_at_end(spot.x) && is_at_end(spot.y)
}

fn is_at_end(share: f64) -> bool {
    share.abs() <= RIM || (share - 1.0).abs() <= RIM
}

#[derive(Default)]
pub struct JumpFilter {
    last_step: f64,
    /// A reading that the next one must bear out, and when it came.
    doubted: Option<(Spot, Millis)>,
}

impl JumpFilter {
    /// Whether to believe that a finger has gone `from` one spot `to` another.
    pub fn allows(&mut self, from: Spot, to: Spot, now: Millis) -> bool {
        let step = from.distance(to);
        let is_borne_out = self.doubted.take().is_some_and(|(spot, _)| to.distance(spot) < step);
        let reach = if is_in_corner(to) { 0.0 } else { LONGEST_LEAP };
        if is_borne_out || step <= reach + 2.0 * self.last_step {
            self.last_step = step;
            return true;
        }
        self.doubted = Some((to, now));
        false
    }

    pub fn next_deadline(&self) -> Option<Millis> {
        self.doubted.map(|(_, at)| at + NEXT_FRAME)
    }

    /// A doubted reading that no other has followed.
    pub fn take_due(&mut self, now: Millis) -> Option<Spot> {
        self.doubted.take_if(|(_, at)| now >= *at + NEXT_FRAME).map(|(spot, _)| spot)
    }

    /// A finger that lifts just after a leap has swiped, unless it leapt to the very edge.
    pub fn take_at_lift(&mut self) -> Option<Spot> {
        let spot = self.doubted.take()?.0;
        (!is_at_end(spot.x) && !is_at_end(spot.y)).then_some(spot)
    }
}
