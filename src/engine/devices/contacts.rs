//! The kernel's three touch protocols, each boiled down to "these contacts are down now".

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
    let axes = [ABS_MT_POSITION_X, ABS_MT_POSITION_Y].map(|code| device.axis(code));
    if !device.is_multitouch() {
        Box::new(Single::new(device))
    } else if device.axes.contains_key(&ABS_MT_SLOT) {
        Box::new(Slotted { axes, slots: vec![Slot::default(); MOST_CONTACTS], current: 0 })
    } else {
        Box::new(Anonymous { axes, ..Anonymous::default() })
    }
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

    fn take_listing(&mut self) -> bool {
        std::mem::take(&mut self.unlisted) || self.down
    }
}

/// Multitouch protocol B: each finger has a slot, and only changes are sent.
struct Slotted {
    axes: [Axis; 2],
    slots: Vec<Slot>,
    current: usize,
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

/// Multitouch protocol A: every frame lists every finger, and none has a name.
#[derive(Default)]
struct Anonymous {
    axes: [Axis; 2],
    pending: [Option<i32>; 2],
    reported: Vec<Spot>,
    previous: Vec<Contact>,
    landings: u64,
}

impl Protocol for Anonymous {
    fn feed(&mut self, Event { kind, code, value, .. }: Event) {
        match (kind, code) {
            (EV_ABS, ABS_MT_POSITION_X) => self.pending[0] = Some(value),
            (EV_ABS, ABS_MT_POSITION_Y) => self.pending[1] = Some(value),
            (EV_SYN, SYN_MT_REPORT) => match std::mem::take(&mut self.pending) {
                [Some(x), Some(y)] if self.reported.len() < MOST_CONTACTS => {
                    self.reported.push(spot(self.axes, [x, y]));
                }
                _ => {}
            },
            _ => {}
        }
    }

    /// Pairs this frame's spots with the last frame's contacts, nearest first. The rest are new.
    fn end_frame(&mut self, contacts: &mut Vec<Contact>) {
        while let Some((new, old)) = self.nearest_pair() {
            let id = self.previous.remove(old).id;
            contacts.push(Contact { id, spot: self.reported.remove(new) });
        }
        for spot in self.reported.drain(..) {
            self.landings += 1;
            contacts.push(Contact { id: self.landings, spot });
        }
        self.previous.clone_from(contacts);
        self.pending = [None; 2];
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
    fn nearest_pair(&self) -> Option<(usize, usize)> {
        let gap =
            |&(new, old): &(usize, usize)| self.reported[new].distance(self.previous[old].spot);
        (0..self.reported.len())
            .flat_map(|new| (0..self.previous.len()).map(move |old| (new, old)))
            .min_by(|one, other| gap(one).total_cmp(&gap(other)))
    }
}

/// One contact, with a button that says when it is down.
struct Single {
    button: u16,
    presence: Presence,
    usual: AxisPair,
    /// Some USB controllers declare X and Y, and then send the position on Z and RX.
    shifted: Option<AxisPair>,
    pressure: Option<i32>,
}

struct AxisPair {
    axes: [Axis; 2],
    raw: [i32; 2],
    has_moved: bool,
}

impl AxisPair {
    fn new(device: &Description, codes: [u16; 2]) -> Self {
        Self { axes: codes.map(|code| device.axis(code)), raw: [0; 2], has_moved: false }
    }

    fn set(&mut self, which: u16, value: i32) {
        self.has_moved |= std::mem::replace(&mut self.raw[usize::from(which)], value) != value;
    }
}

impl Single {
    fn new(device: &Description) -> Self {
        Self {
            button: if device.keys.contains(&BTN_TOUCH) { BTN_TOUCH } else { BTN_LEFT },
            presence: Presence::default(),
            usual: AxisPair::new(device, [ABS_X, ABS_Y]),
            shifted: device.has_axes(ABS_Z, ABS_RX).then(|| AxisPair::new(device, [ABS_Z, ABS_RX])),
            pressure: None,
        }
    }
}

impl Protocol for Single {
    fn feed(&mut self, Event { kind, code, value, .. }: Event) {
        match (kind, code, &mut self.shifted) {
            (EV_ABS, ABS_X | ABS_Y, _) => self.usual.set(code, value),
            (EV_ABS, ABS_Z | ABS_RX, Some(shifted)) => shifted.set(code - ABS_Z, value),
            (EV_ABS, ABS_PRESSURE, _) if value > 0 || self.pressure.is_some() => {
                self.pressure = Some(value);
            }
            (EV_KEY, ..) if code == self.button && value == 0 => self.presence.down = false,
            (EV_KEY, ..) if code == self.button && !self.presence.down => self.presence.land(),
            _ => {}
        }
    }

    fn end_frame(&mut self, contacts: &mut Vec<Contact>) {
        let pair = match &self.shifted {
            Some(shifted) if shifted.has_moved && !self.usual.has_moved => shifted,
            _ => &self.usual,
        };
        if self.presence.take_listing() {
            let id = self.presence.landings.into();
            contacts.push(Contact { id, spot: spot(pair.axes, pair.raw) });
        }
    }

    fn is_floating(&self) -> bool {
        self.pressure == Some(0)
    }

    fn is_down(&self, _: u64) -> bool {
        self.presence.down
    }

    fn lift_all(&mut self) {
        (self.presence.down, self.presence.unlisted) = (false, false);
    }
}
