//! The kernel's three touch protocols, each boiled down to "these contacts are down now".

mod anonymous;
mod single;
mod slotted;

use self::anonymous::Anonymous;
use self::single::Single;
use self::slotted::Slotted;
use super::codes::*;
use super::description::{Axis, Description};

/// Slots and anonymous contacts past this many are ignored.
const MOST_CONTACTS: usize = 64;

/// A place on the touch sensor, each way from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spot {
    pub x: f64,
    pub y: f64,
}

impl Spot {
    pub fn distance(self, other: Self) -> f64 {
        libm::hypot(self.x - other.x, self.y - other.y)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// The same from landing to lifting.
    pub id: u64,
    pub spot: Spot,
}

pub trait Protocol {
    fn feed(&mut self, event: Event);

    /// Ends a frame and lists its contacts. One that came and went within the frame is listed
    /// this once, so that no tap is too quick to count.
    fn end_frame(&mut self, contacts: &mut Vec<Contact>);

    /// Whether a contact that was just listed has already lifted.
    fn is_down(&self, id: u64) -> bool;

    /// With no pressure on it a resistive sheet floats, and its position is noise.
    fn is_floating(&self) -> bool {
        false
    }

    /// Forgets that anything is down.
    fn lift_all(&mut self);
}

pub fn protocol_of(device: &Description) -> Box<dyn Protocol> {
    if !device.is_multitouch() {
        return Box::new(Single::new(device));
    }
    let axes = [ABS_MT_POSITION_X, ABS_MT_POSITION_Y].map(|code| device.axis(code));
    let many: Box<dyn Protocol> = if device.axes.contains_key(&ABS_MT_SLOT) {
        Box::new(Slotted::new(axes))
    } else {
        Box::new(Anonymous::new(axes))
    };
    let one = device.has_axes(ABS_X, ABS_Y).then(|| Single::new(device));
    Box::new(Unproven { many, one, has_position: false })
}

fn spot(axes: [Axis; 2], raw: [i32; 2]) -> Spot {
    Spot { x: axes[0].share(raw[0]), y: axes[1].share(raw[1]) }
}

/// Whether one finger is down, and which of its landings this is.
#[derive(Clone, Copy, Default)]
struct Presence {
    down: bool,
    landings: u32,
    unlisted: bool,
}

impl Presence {
    fn land(&mut self) {
        *self = Self { down: true, landings: self.landings.wrapping_add(1), unlisted: true };
    }

    fn set(&mut self, down: bool) {
        if down && !self.down {
            self.land();
        }
        self.down = down;
    }

    fn take_listing(&mut self) -> bool {
        std::mem::take(&mut self.unlisted) || self.down
    }
}

/// A panel that declares multitouch may yet send only single touches.
struct Unproven {
    many: Box<dyn Protocol>,
    /// Until `many` has had a contact.
    one: Option<Single>,
    /// `one` has been told where. A button that comes before any position is about to be `many`'s.
    has_position: bool,
}

impl Protocol for Unproven {
    fn feed(&mut self, event: Event) {
        self.has_position |= matches!((event.kind, event.code), (EV_ABS, ABS_X | ABS_Y));
        self.many.feed(event);
        self.one.iter_mut().for_each(|one| one.feed(event));
    }

    fn end_frame(&mut self, contacts: &mut Vec<Contact>) {
        self.many.end_frame(contacts);
        self.one.take_if(|_| !contacts.is_empty());
        self.one.iter_mut().filter(|_| self.has_position).for_each(|one| one.end_frame(contacts));
    }

    fn is_down(&self, id: u64) -> bool {
        self.one.as_ref().map_or_else(|| self.many.is_down(id), |one| one.is_down(id))
    }

    fn is_floating(&self) -> bool {
        self.one.as_ref().is_some_and(Single::is_floating)
    }

    fn lift_all(&mut self) {
        self.has_position = false;
        self.many.lift_all();
        self.one.iter_mut().for_each(Single::lift_all);
    }
}
