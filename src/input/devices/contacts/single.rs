//! One contact, with a button that says when it is down, or else its pressure.

use super::{Contact, Presence, Protocol, spot};
use crate::input::devices::codes::*;
use crate::input::devices::description::{Axis, Description};

pub struct Single {
    /// `BTN_LEFT` until `BTN_TOUCH` has been heard, since some declare both and send either.
    button: Option<u16>,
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
    pub fn new(device: &Description) -> Self {
        Self {
            button: device.has_touch_button().then_some(BTN_LEFT),
            presence: Presence::default(),
            usual: AxisPair::new(device, [ABS_X, ABS_Y]),
            shifted: device.has_axes(ABS_Z, ABS_RX).then(|| AxisPair::new(device, [ABS_Z, ABS_RX])),
            pressure: None,
        }
    }
}

impl Protocol for Single {
    fn feed(&mut self, Event { kind, code, value, .. }: Event) {
        if (kind, code, value) == (EV_KEY, BTN_TOUCH, 1) {
            self.button = Some(BTN_TOUCH);
        }
        if (kind, code) == self.button.map_or((EV_ABS, ABS_PRESSURE), |button| (EV_KEY, button)) {
            self.presence.set(value > 0);
        }
        match (kind, code, &mut self.shifted) {
            (EV_ABS, ABS_X | ABS_Y, _) => self.usual.set(code, value),
            (EV_ABS, ABS_Z | ABS_RX, Some(shifted)) => shifted.set(code - ABS_Z, value),
            (EV_ABS, ABS_PRESSURE, _) if value > 0 || self.pressure.is_some() => {
                self.pressure = Some(value);
            }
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
