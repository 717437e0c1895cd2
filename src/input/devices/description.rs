//! What a device says it can do, and what that makes it. Node numbers play no part.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::codes::*;
use crate::input::Source;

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
/// Mute, next, play or pause, stop, play, OK, select and channel up.
const MEDIA_KEYS: [u16; 8] = [113, 163, 164, 166, 207, 0x160, 0x161, 0x192];
const KEY_OK: u16 = 0x160;
/// Enter, back, exit, OK and select: with the arrows, those of them that work a control.
const REMOTE_KEYS: [u16; 5] = [28, 158, 174, KEY_OK, 0x161];
const LEFT_CTRL: u16 = 29;
const ARROWS: [u16; 4] = [103, 108, 105, 106];
/// 1, O, Enter, left Ctrl and Space: those that start on an encoder.
const START_KEYS: [u16; 5] = [2, 24, 28, 29, 57];
/// Those of the top row, and those of the keypad.
const DIGITS: [[u16; 10]; 2] =
    [[2, 3, 4, 5, 6, 7, 8, 9, 10, 11], [71, 72, 73, 75, 76, 77, 79, 80, 81, 82]];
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
        // A keyboard's media keys may declare every axis, and a few numbered buttons.
        let is_pad = has_stick && !points && !self.has_any_of(&MEDIA_KEYS);
        let others = [NUMBERED_BUTTONS, FURTHER_BUTTONS].into_iter().filter(|_| is_pad);
        let mut ranges = [GAMEPAD_BUTTONS].into_iter().chain(others);
        self.keys.range(ranges.find(|it| self.has_key_in(it.clone())).unwrap_or_default()).copied()
    }

    pub fn is_keyboard(&self) -> bool {
        let name = self.name.to_lowercase();
        LETTER_ROWS.into_iter().flatten().all(|letter| self.keys.contains(&letter))
            && self.vendor != ULTIMARC
            && !ENCODER_NAMES.iter().any(|encoder| name.contains(encoder))
    }

    /// Arcade controls that pose as keys.
    pub fn is_encoder(&self) -> bool {
        self.has_key_in(TYPING_KEYS)
            && !(self.is_keyboard() || self.is_touchscreen())
            && !(self.is_keypad() || self.has_only_media_keys())
    }

    /// A remote control, or the part of a keyboard that has its media keys.
    pub(super) fn has_only_media_keys(&self) -> bool {
        (self.bus == BUS_CEC || self.has_any_of(&MEDIA_KEYS))
            && !(self.keys.contains(&LEFT_CTRL) || self.is_keyboard() || self.is_touchscreen())
    }

    /// Digits and nothing to steer with: a number pad, or a reader of cards or barcodes.
    pub(super) fn is_keypad(&self) -> bool {
        DIGITS.iter().any(|digits| digits.iter().all(|key| self.keys.contains(key)))
            && !(self.has_any_of(&ARROWS) || self.is_keyboard() || self.has_only_media_keys())
    }

    /// Whether a prompt may tell a player to press a button on it. A coin switch alone is none,
    /// and nor is a remote control, which may be in a drawer.
    pub(super) fn has_players_buttons(&self) -> bool {
        let is_false_pad = self.axes.contains_key(&ABS_RESERVED) && self.has_any_of(&MEDIA_KEYS);
        (self.is_gamepad() && !is_false_pad)
            || (self.is_encoder() && (self.has_any_of(&ARROWS) || self.has_any_of(&START_KEYS)))
    }

    /// Beside a right stick on RX and RY, Z and RZ are triggers.
    pub(super) fn is_trigger(&self, code: u16) -> bool {
        let is_shoulder = matches!(code, ABS_Z | ABS_RZ) && self.has_axes(ABS_RX, ABS_RY);
        is_shoulder || matches!(code, ABS_GAS | ABS_BRAKE)
    }

    pub fn has(&self, source: Source) -> bool {
        match source {
            Source::Key(code) => self.keys.contains(&code),
            Source::Axis(half) => self.is_gamepad() && self.axes.contains_key(&half.code),
        }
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
        let mut buttons =
            Vec::from_iter(BTreeSet::from_iter(self.gamepad_buttons().chain(further)));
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
        let is_remote = self.bus == BUS_CEC || self.keys.contains(&KEY_OK);
        let has_useful_media_keys = self.has_only_media_keys()
            && !self.has_players_buttons()
            && (self.has_any_of(&ARROWS) || self.has_any_of(&REMOTE_KEYS));
        [
            (self.is_touchscreen(), touchscreen),
            (self.is_keyboard(), "keyboard"),
            (self.is_encoder(), "encoder"),
            (self.is_keypad(), "keypad"),
            (has_useful_media_keys, if is_remote { "remote control" } else { "media keys" }),
            (self.is_gamepad(), "gamepad"),
            (self.is_mouse(), "mouse"),
        ]
        .into_iter()
        .filter_map(|(holds, role)| holds.then_some(role))
        .collect()
    }

    /// The declared range of a touchscreen's X over that of its Y.
    pub(super) fn aspect(&self) -> f64 {
        let x = if self.is_multitouch() { ABS_MT_POSITION_X } else { ABS_X };
        let span = |Axis { least, most }| (f64::from(most) - f64::from(least)).abs().max(1.0);
        span(self.axis(x)) / span(self.axis(x + 1))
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

    fn has_any_of(&self, keys: &[u16]) -> bool {
        keys.iter().any(|key| self.keys.contains(key))
    }

    fn has_key_in(&self, codes: Range<u16>) -> bool {
        self.keys.range(codes).next().is_some()
    }
}
