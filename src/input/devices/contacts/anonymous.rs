//! Multitouch protocol A: every frame lists every finger, and none has a name.

use super::{Contact, MOST_CONTACTS, Protocol, Spot, spot};
use crate::input::devices::codes::*;
use crate::input::devices::description::Axis;

#[derive(Default)]
pub struct Anonymous {
    axes: [Axis; 2],
    pending: Listing,
    /// Size and pressure say nothing until one has been above 0.
    has_weighed: bool,
    is_button_down: bool,
    /// The button has let go of the only finger, which may yet be listed for a frame or two.
    is_lingering: bool,
    reported: Vec<Spot>,
    previous: Vec<Contact>,
    landings: u64,
}

/// Some panels list a finger once more as it lifts, with no name, or with no size or pressure.
#[derive(Default)]
struct Listing {
    place: [Option<i32>; 2],
    weight: Option<i32>,
    has_lost_name: bool,
}

impl Protocol for Anonymous {
    fn feed(&mut self, Event { kind, code, value, .. }: Event) {
        match (kind, code) {
            (EV_ABS, ABS_MT_POSITION_X) => self.pending.place[0] = Some(value),
            (EV_ABS, ABS_MT_POSITION_Y) => self.pending.place[1] = Some(value),
            (EV_ABS, ABS_MT_TOUCH_MAJOR | ABS_MT_PRESSURE) => {
                self.has_weighed |= value > 0;
                self.pending.weight = self.pending.weight.max(Some(value));
            }
            (EV_ABS, ABS_MT_TRACKING_ID) => self.pending.has_lost_name = value < 0,
            (EV_KEY, BTN_TOUCH) => {
                // Among several fingers the button may follow just one.
                self.is_lingering = self.is_button_down && value == 0 && self.previous.len() == 1;
                self.is_button_down = value != 0;
            }
            (EV_SYN, SYN_MT_REPORT) => self.end_contact(),
            _ => {}
        }
    }

    /// Pairs this frame's spots with the last frame's contacts, nearest first. The rest are new.
    fn end_frame(&mut self, contacts: &mut Vec<Contact>) {
        self.end_contact();
        self.is_lingering &= !self.reported.is_empty();
        if self.is_lingering {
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
        let Listing { place, weight, has_lost_name } = std::mem::take(&mut self.pending);
        let is_lifted =
            has_lost_name || (weight == Some(0) && self.has_weighed && !self.is_button_down);
        match place {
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
