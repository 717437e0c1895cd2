//! Multitouch protocol B: each finger has a slot, and only changes are sent.

use super::{Contact, MOST_CONTACTS, Presence, Protocol, spot};
use crate::input::devices::codes::*;
use crate::input::devices::description::Axis;

pub struct Slotted {
    axes: [Axis; 2],
    slots: Vec<Slot>,
    current: usize,
}

impl Slotted {
    pub fn new(axes: [Axis; 2]) -> Self {
        Self { axes, slots: vec![Slot::default(); MOST_CONTACTS], current: 0 }
    }
}

#[derive(Clone, Copy, Default)]
struct Slot {
    presence: Presence,
    tracking_id: i32,
    /// Outlives the contact: the next one in this slot omits a coordinate that is unchanged.
    raw: [i32; 2],
}

impl Protocol for Slotted {
    fn feed(&mut self, Event { kind, code, value, .. }: Event) {
        if (kind, code) == (EV_ABS, ABS_MT_SLOT) {
            self.current = usize::try_from(value).unwrap_or(usize::MAX);
        }
        let (EV_ABS, Some(slot)) = (kind, self.slots.get_mut(self.current)) else { return };
        match code {
            ABS_MT_POSITION_X => slot.raw[0] = value,
            ABS_MT_POSITION_Y => slot.raw[1] = value,
            ABS_MT_TRACKING_ID if value < 0 => slot.presence.down = false,
            ABS_MT_TRACKING_ID if !slot.presence.down || value != slot.tracking_id => {
                slot.tracking_id = value;
                slot.presence.land();
            }
            _ => {}
        }
    }

    fn end_frame(&mut self, contacts: &mut Vec<Contact>) {
        for (number, slot) in self.slots.iter_mut().enumerate() {
            if slot.presence.take_listing() {
                let id = u64::from(slot.presence.landings) * MOST_CONTACTS as u64 + number as u64;
                contacts.push(Contact { id, spot: spot(self.axes, slot.raw) });
            }
        }
    }

    fn is_down(&self, id: u64) -> bool {
        self.slots[(id % MOST_CONTACTS as u64) as usize].presence.down
    }

    fn lift_all(&mut self) {
        for slot in &mut self.slots {
            (slot.presence.down, slot.presence.unlisted) = (false, false);
        }
    }
}
