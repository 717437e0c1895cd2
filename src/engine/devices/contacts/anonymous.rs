//! Multitouch protocol A: every frame lists every finger, and none has a name.

use super::{Contact, MOST_CONTACTS, Protocol, Spot, spot};
use crate::engine::devices::codes::*;
use crate::engine::devices::description::Axis;

#[derive(Default)]
pub struct Anonymous {
    axes: [Axis; 2],
    pending: [Option<i32>; 2],
    /// Some panels list a finger once more as it lifts, with no size, pressure or name.
    is_pending_lifted: bool,
    /// Size and pressure say nothing until they have been above 0.
    has_weighed: [bool; 2],
    /// Others say so only by letting go of their button.
    is_button_released: bool,
    reported: Vec<Spot>,
    previous: Vec<Contact>,
    landings: u64,
}

impl Protocol for Anonymous {
    fn feed(&mut self, Event { kind, code, value, .. }: Event) {
        match (kind, code) {
            (EV_ABS, ABS_MT_POSITION_X) => self.pending[0] = Some(value),
            (EV_ABS, ABS_MT_POSITION_Y) => self.pending[1] = Some(value),
            (EV_ABS, ABS_MT_TOUCH_MAJOR | ABS_MT_PRESSURE) => {
                let has_weighed = &mut self.has_weighed[usize::from(code == ABS_MT_PRESSURE)];
                *has_weighed |= value > 0;
                self.is_pending_lifted |= *has_weighed && value == 0;
            }
            (EV_ABS, ABS_MT_TRACKING_ID) => self.is_pending_lifted |= value < 0,
            (EV_KEY, BTN_TOUCH) => self.is_button_released = value == 0,
            (EV_SYN, SYN_MT_REPORT) => self.end_contact(),
            _ => {}
        }
    }

    /// Pairs this frame's spots with the last frame's contacts, nearest first. The rest are new.
    fn end_frame(&mut self, contacts: &mut Vec<Contact>) {
        self.end_contact();
        // Among several fingers the button may follow just one.
        if std::mem::take(&mut self.is_button_released) && self.previous.len() == 1 {
            self.reported.clear();
        }
        while let Some((new, old)) = self.nearest_pair() {
            let id = self.previous.remove(old).id;
            contacts.push(Contact { id, spot: self.reported.remove(new) });
        }
        for spot in self.reported.drain(..) {
            self.landings += 1;
            contacts.push(Contact { id: self.landings, spot });
        }
        self.previous.clone_from(contacts);
    }

    fn is_down(&self, _: u64) -> bool {
        true
    }

    fn lift_all(&mut self) {
        self.reported.clear();
        self.previous.clear();
    }
}

impl Anonymous {
    pub fn new(axes: [Axis; 2]) -> Self {
        Self { axes, ..Self::default() }
    }

    fn end_contact(&mut self) {
        let is_lifted = std::mem::take(&mut self.is_pending_lifted);
        match std::mem::take(&mut self.pending) {
            [Some(x), Some(y)] if !is_lifted && self.reported.len() < MOST_CONTACTS => {
                self.reported.push(spot(self.axes, [x, y]));
            }
            _ => {}
        }
    }

    fn nearest_pair(&self) -> Option<(usize, usize)> {
        let gap =
            |&(new, old): &(usize, usize)| self.reported[new].distance(self.previous[old].spot);
        (0..self.reported.len())
            .flat_map(|new| (0..self.previous.len()).map(move |old| (new, old)))
            .min_by(|one, other| gap(one).total_cmp(&gap(other)))
    }
}
