//! What a device says it can do, and what that makes it. Node numbers play no part.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::codes::*;

const KEYBOARD_KEYS: Range<u16> = 1..0x100;
/// From Esc to Delete: the keys that a console acts on.
const TYPING_KEYS: Range<u16> = 1..112;
const LETTER_ROWS: [Range<u16>; 3] = [16..26, 30..39, 44..51];
const GAMEPAD_BUTTONS: Range<u16> = 0x120..0x140;
/// `BTN_0` to `BTN_9`, which are a gamepad's only beside a stick.
const NUMBERED_BUTTONS: Range<u16> = 0x100..0x10a;
/// `BTN_TRIGGER_HAPPY`, where the kernel goes on after a device's sixteenth button.
const FURTHER_BUTTONS: Range<u16> = 0x2c0..0x2e8;
/// The arrows and left Ctrl: an encoder's stick and first button. A television's remote and a
/// keyboard's media keys have the arrows too, but no Ctrl.
const FIRST_STICK_KEYS: [u16; 5] = [103, 108, 105, 106, 29];
/// R, F, D and G.
const SECOND_STICK_KEYS: [u16; 4] = [19, 33, 32, 34];
/// Home, power, menu, wake, back, home page and search: the keys in the rim of a touchscreen.
const RIM_KEYS: [u16; 7] = [102, 116, 139, 143, 158, 172, 217];
/// No axis has this code. A device that claims it has numbered others on into the multitouch codes.
const ABS_RESERVED: u16 = 0x2e;

/// These encoders declare a whole keyboard, so only their maker or their name gives them away.
const ULTIMARC: u16 = 0xd209;
const ENCODER_NAMES: [&str; 5] = ["i-pac", "ipac", "ultimarc", "picade", "x-arcade"];
const XIN_MO: u16 = 0x16c0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Axis {
    pub least: i32,
    pub most: i32,
}

impl Axis {
    /// Where `value` lies, from 0 at one end to 1 at the other. Devices overshoot, and so may this.
    pub fn share(self, value: i32) -> f64 {
        let span = f64::from(self.most) - f64::from(self.least);
        if span == 0.0 { 0.5 } else { (f64::from(value) - f64::from(self.least)) / span }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Description {
    pub name: String,
    pub bus: u16,
    pub vendor: u16,
    pub properties: BTreeSet<u16>,
    pub keys: BTreeSet<u16>,
    pub relative_axes: BTreeSet<u16>,
    pub axes: BTreeMap<u16, Axis>,
}

impl Description {
    /// Many panels lack `INPUT_PROP_DIRECT`, so they are known by not being anything else.
    pub fn is_touchscreen(&self) -> bool {
        let is_touchpad =
            self.properties.contains(&INPUT_PROP_POINTER) || self.keys.contains(&BTN_TOOL_FINGER);
        let has_other_keys =
            self.keys.range(KEYBOARD_KEYS).any(|key| !RIM_KEYS.contains(key)) || self.is_gamepad();
        let can_touch = self.has_touch_button()
            || (!self.axes.contains_key(&ABS_RESERVED)
                && (self.is_multitouch() || self.axes.contains_key(&ABS_PRESSURE)));
        (self.is_multitouch() || self.has_axes(ABS_X, ABS_Y))
            && (self.is_direct() || (can_touch && !is_touchpad && !has_other_keys))
    }

    pub fn is_multitouch(&self) -> bool {
        self.has_axes(ABS_MT_POSITION_X, ABS_MT_POSITION_Y)
    }

    /// A bare converter such as the ADS7846, whose readings nothing has filtered.
    pub fn is_resistive(&self) -> bool {
        !self.is_multitouch() && !self.is_direct() && self.axes.contains_key(&ABS_PRESSURE)
    }

    pub fn is_mouse(&self) -> bool {
        self.keys.contains(&BTN_LEFT)
            && [REL_X, REL_Y].iter().all(|axis| self.relative_axes.contains(axis))
    }

    pub fn is_gamepad(&self) -> bool {
        self.gamepad_buttons().next().is_some()
    }

    pub fn gamepad_buttons(&self) -> impl Iterator<Item = u16> {
        let has_stick = self.has_axes(ABS_X, ABS_Y) || self.has_axes(ABS_HAT0X, ABS_HAT0Y);
        let points = self.has_touch_button() || self.is_direct();
        let is_numbered = has_stick && !points && !self.has_key_in(GAMEPAD_BUTTONS);
        self.keys.range(if is_numbered { NUMBERED_BUTTONS } else { GAMEPAD_BUTTONS }).copied()
    }

    pub fn is_keyboard(&self) -> bool {
        let name = self.name.to_lowercase();
        LETTER_ROWS.into_iter().flatten().all(|letter| self.keys.contains(&letter))
            && self.vendor != ULTIMARC
            && !ENCODER_NAMES.iter().any(|encoder| name.contains(encoder))
    }

    /// Arcade controls that pose as keys.
    pub fn is_encoder(&self) -> bool {
        self.has_key_in(TYPING_KEYS) && !self.is_keyboard() && !self.is_touchscreen()
    }

    /// For how many players it has a stick.
    pub fn sticks(&self) -> usize {
        if self.has_second_stick_on_axes() || self.has_second_stick_on_keys() {
            return 2;
        }
        let steers = self.has_axes(ABS_X, ABS_Y)
            || self.has_axes(ABS_HAT0X, ABS_HAT0Y)
            || self.keys.contains(&BTN_DPAD_UP);
        // Some keyboards and mice declare a joystick that they do not have.
        let is_only_a_pad =
            self.is_gamepad() && !self.is_keyboard() && !self.is_mouse() && !self.is_touchscreen();
        usize::from((is_only_a_pad && steers) || self.has_stick_on_keys())
    }

    /// An encoder that sends two players as one joystick. A gamepad has these axes too, for its
    /// right stick and its triggers, but they are analogue and come with `ABS_RY`.
    pub(super) fn has_second_stick_on_axes(&self) -> bool {
        let is_switched = |code| self.axis(code) == Axis { least: -1, most: 1 };
        let is_xin_mo = self.vendor == XIN_MO || self.name.to_lowercase().contains("xin-mo");
        self.is_gamepad()
            && self.has_axes(ABS_X, ABS_Y)
            && self.has_axes(ABS_Z, ABS_RX)
            && !self.axes.contains_key(&ABS_RY)
            && (is_xin_mo || [ABS_X, ABS_Y, ABS_Z, ABS_RX].into_iter().all(is_switched))
    }

    /// The later half of such an encoder's buttons.
    pub(super) fn second_players_buttons(&self) -> Vec<u16> {
        if !self.has_second_stick_on_axes() {
            return Vec::new();
        }
        let further = self.keys.range(FURTHER_BUTTONS).copied();
        let mut buttons: Vec<_> = self.gamepad_buttons().chain(further).collect();
        buttons.split_off(buttons.len().div_ceil(2))
    }

    pub(super) fn has_second_stick_on_keys(&self) -> bool {
        self.has_stick_on_keys() && SECOND_STICK_KEYS.iter().all(|key| self.keys.contains(key))
    }

    fn has_stick_on_keys(&self) -> bool {
        self.is_encoder() && FIRST_STICK_KEYS.iter().all(|key| self.keys.contains(key))
    }

    /// Whether it has keys and hangs on a cable or a radio. A keyboard's power and sleep keys
    /// come as such a device of their own; the board's power button does not.
    pub fn has_external_keys(&self) -> bool {
        matches!(self.bus, BUS_USB | BUS_BLUETOOTH) && self.has_key_in(KEYBOARD_KEYS)
    }

    /// What it is to the cabinet, in the owner's words. Empty if it is of no use.
    pub fn roles(&self) -> Vec<&'static str> {
        let touchscreen = match (self.is_multitouch(), self.is_resistive()) {
            (true, _) => "multitouch screen",
            (_, true) => "resistive touchscreen",
            _ => "touchscreen",
        };
        [
            (self.is_touchscreen(), touchscreen),
            (self.is_keyboard(), "keyboard"),
            (self.is_encoder(), "encoder"),
            (self.is_gamepad(), "gamepad"),
            (self.is_mouse(), "mouse"),
        ]
        .into_iter()
        .filter_map(|(holds, role)| holds.then_some(role))
        .collect()
    }

    pub(super) fn axis(&self, code: u16) -> Axis {
        self.axes.get(&code).copied().unwrap_or_default()
    }

    pub(super) fn has_axes(&self, x: u16, y: u16) -> bool {
        self.axes.contains_key(&x) && self.axes.contains_key(&y)
    }

    pub(super) fn has_touch_button(&self) -> bool {
        self.keys.contains(&BTN_TOUCH) || self.keys.contains(&BTN_LEFT)
    }

    fn is_direct(&self) -> bool {
        self.properties.contains(&INPUT_PROP_DIRECT)
    }

    fn has_key_in(&self, codes: Range<u16>) -> bool {
        self.keys.range(codes).next().is_some()
    }
}
