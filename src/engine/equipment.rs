//! What a cabinet is fitted with, as far as its screens show that.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::key_layout::KeyLayout;

/// The four slide switches, first pin first. `true` is on: closed to ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Switches(pub [bool; 4]);

impl fmt::Display for Switches {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|&on| write!(f, "{}", u8::from(on)))
    }
}

impl FromStr for Switches {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        <[u8; 4]>::try_from(text.as_bytes())
            .ok()
            .filter(|digits| digits.iter().all(|digit| matches!(digit, b'0' | b'1')))
            .map(|digits| Self(digits.map(|digit| digit == b'1')))
            .ok_or_else(|| {
                format!("{text:?} is not a switch position; write four 0s or 1s, such as 0110")
            })
    }
}

/// Which kinds of control the cabinet has, so that prompts name no others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Equipment {
    pub touch: bool,
    /// The touchscreen follows two fingers or more.
    pub multitouch: bool,
    /// It is a resistive panel, which needs calibrating.
    pub resistive: bool,
    pub keyboard: bool,
    /// GPIO buttons, a gamepad or an arcade encoder.
    pub buttons: bool,
    /// A second player has a stick and buttons of their own.
    #[serde(default)]
    pub second_stick: bool,
    pub switches: bool,
    /// A button for each hole.
    #[serde(default)]
    pub holes: bool,
    /// A device whose keys or axes the owner can give to the controls.
    #[serde(skip)]
    pub mappable: bool,
    #[serde(skip)]
    pub key_layout: KeyLayout,
}

/// A kind of control that a prompt can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    Touch,
    Buttons,
    Keyboard,
}

impl Equipment {
    pub const EVERYTHING: Self = Self {
        touch: true,
        multitouch: true,
        resistive: false,
        keyboard: true,
        buttons: true,
        second_stick: false,
        switches: true,
        holes: false,
        mappable: false,
        key_layout: KeyLayout::Qwerty,
    };

    pub fn has(self, device: Device) -> bool {
        match device {
            Device::Touch => self.touch,
            Device::Buttons => self.buttons,
            Device::Keyboard => self.keyboard,
        }
    }

    pub fn has_controls_for_two(self) -> bool {
        self.multitouch || self.second_stick || self.keyboard || (self.touch && self.buttons)
    }
}

/// The most buttons that stand in a grid, each with a lamp, for a game that has holes.
pub const HOLES: usize = 9;
/// In reading order.
pub type HoleLamps = [bool; HOLES];
