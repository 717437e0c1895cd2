//! What a player can do, in terms that name no device.

mod calibration;
pub mod chooser;
pub mod devices;
pub mod gestures;
pub mod mapper;
mod players;
mod source;

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

pub use self::calibration::{Calibration, Correction};
pub use self::players::{Player, Players};
pub use self::source::{FIRST_TOUCH_AXIS, HalfAxis, Remap, Source};
use crate::engine::direction::Direction;
use crate::engine::equipment::{Device, Switches};
use crate::engine::geometry::Point;

/// One thing that a player did. Positions are pixels of the upright picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// A GPIO button, a gamepad or an arcade encoder: a control, and never a letter.
    Button { player: Player, control: Control, pressed: bool },
    /// A keyboard's key, without auto-repeat. The screen decides what it means.
    Key { key: Key, pressed: bool },
    /// `finger` tells apart the contacts that are down at the same time.
    Touch { finger: u8, phase: Phase, at: Point },
    /// The press of a button that belongs to one hole, counted from 0 in reading order.
    Hole(u8),
    /// A mouse has moved with no button down. It shows a pointer, and does nothing else.
    Pointer(Point),
    /// The slide switches' new position.
    Switches(Switches),
}

impl Input {
    /// One of the first player's buttons.
    pub const fn button(control: Control, pressed: bool) -> Self {
        Self::Button { player: Player::One, control, pressed }
    }

    /// The kind of control on which a player has pressed something.
    pub fn device(self) -> Option<Device> {
        match self {
            Self::Button { control: Control::Coin | Control::Service, .. } => None,
            _ if !self.is_press() => None,
            Self::Key { .. } => Some(Device::Keyboard),
            Self::Touch { .. } => Some(Device::Touch),
            _ => Some(Device::Buttons),
        }
    }

    /// Whether something went down, as opposed to moving or coming up.
    pub fn is_press(self) -> bool {
        match self {
            Self::Button { pressed, .. } | Self::Key { pressed, .. } => pressed,
            Self::Touch { phase, .. } => phase == Phase::Down,
            Self::Hole(_) => true,
            Self::Pointer(_) | Self::Switches(_) => false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Down,
    Move,
    Up,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Control {
    Up,
    Down,
    Left,
    Right,
    Start,
    Back,
    Coin,
    Service,
}

impl Control {
    pub const ALL: [Self; 8] = [
        Self::Up,
        Self::Down,
        Self::Left,
        Self::Right,
        Self::Start,
        Self::Back,
        Self::Coin,
        Self::Service,
    ];
    pub const NAMES: [&str; 8] =
        ["up", "down", "left", "right", "start", "back", "coin", "service"];

    pub const fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub const fn direction(self) -> Option<Direction> {
        match self {
            Self::Up => Some(Direction::Up),
            Self::Down => Some(Direction::Down),
            Self::Left => Some(Direction::Left),
            Self::Right => Some(Direction::Right),
            _ => None,
        }
    }
}

impl FromStr for Control {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|control| control.name() == name).ok_or_else(|| {
            format!("{name:?} is not a control; use one of {}", Self::NAMES.join(", "))
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// `a` to `z` or `0` to `9`.
    Character(char),
    /// A key that is marked `label` where a US keyboard has `place`. It steers by its place.
    Relabelled {
        label: char,
        place: char,
    },
    /// 1 to 9 on the numeric keypad.
    Keypad(u8),
    Arrow(Direction),
    Enter,
    Space,
    LeftCtrl,
    Esc,
    Backspace,
    F2,
}

impl Key {
    /// What is printed on it, if that is one character.
    pub const fn label(self) -> Option<char> {
        match self {
            Self::Character(label) | Self::Relabelled { label, .. } => Some(label),
            _ => None,
        }
    }

    /// The control that this key works when the screen has no use of its own for it.
    pub const fn control(self) -> Option<Control> {
        Some(match self {
            Self::Arrow(Direction::Up) | Self::Character('w') => Control::Up,
            Self::Arrow(Direction::Down) | Self::Character('s') => Control::Down,
            Self::Arrow(Direction::Left) | Self::Character('a') => Control::Left,
            Self::Arrow(Direction::Right) | Self::Character('d') => Control::Right,
            Self::Enter | Self::Space | Self::LeftCtrl | Self::Character('1') => Control::Start,
            Self::Esc => Control::Back,
            Self::Character('5') => Control::Coin,
            Self::F2 => Control::Service,
            Self::Relabelled { place, .. } => return Self::Character(place).control(),
            _ => return None,
        })
    }
}

/// As a script spells it.
impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Character(label) | Self::Relabelled { label, .. } => write!(f, "{label}"),
            Self::Keypad(digit) => write!(f, "kp{digit}"),
            Self::Arrow(direction) => f.write_str(direction.name()),
            Self::LeftCtrl => f.write_str("ctrl"),
            named => f.write_str(&format!("{named:?}").to_lowercase()),
        }
    }
}

impl FromStr for Key {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Ok(match name.as_bytes() {
            [character @ (b'a'..=b'z' | b'0'..=b'9')] => Self::Character(char::from(*character)),
            [b'k', b'p', digit @ b'1'..=b'9'] => Self::Keypad(digit - b'0'),
            b"up" => Self::Arrow(Direction::Up),
            b"down" => Self::Arrow(Direction::Down),
            b"left" => Self::Arrow(Direction::Left),
            b"right" => Self::Arrow(Direction::Right),
            b"enter" => Self::Enter,
            b"space" => Self::Space,
            b"ctrl" => Self::LeftCtrl,
            b"esc" => Self::Esc,
            b"backspace" => Self::Backspace,
            b"f2" => Self::F2,
            _ => {
                return Err(format!(
                    "{name:?} is not a key; use a-z, 0-9, kp1-kp9, enter, esc, space, ctrl, \
                     backspace, up, down, left, right or f2"
                ));
            }
        })
    }
}
