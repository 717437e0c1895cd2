//! What a player can do, in terms that name no device.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::geometry::Point;

/// One thing that a player did. Positions are pixels of the upright picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// A GPIO button, a gamepad or an arcade encoder: a control, and never a letter.
    Button { control: Control, pressed: bool },
    /// A keyboard's key, without auto-repeat. The screen decides what it means.
    Key { key: Key, pressed: bool },
    /// `finger` tells apart the contacts that are down at the same time.
    Touch { finger: u8, phase: Phase, at: Point },
    /// The press of a button that belongs to one mole hole, counted from 0 in reading order.
    Hole(u8),
    /// A mouse has moved with no button down. It shows a pointer, and does nothing else.
    Pointer(Point),
    /// The slide switches' new position.
    Switches(Switches),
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

/// In clockwise order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Up,
    Right,
    Down,
    Left,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    pub const fn name(self) -> &'static str {
        ["up", "right", "down", "left"][self as usize]
    }

    /// Reads an action such as `turn up`.
    pub fn after(verb: &str, action: &str) -> Result<Self, String> {
        let name = action.strip_prefix(verb).map(str::trim_start);
        Self::ALL.into_iter().find(|direction| Some(direction.name()) == name).ok_or_else(|| {
            format!("{action:?} is not an action; write `{verb}` and up, down, left or right")
        })
    }

    pub const fn is_horizontal(self) -> bool {
        matches!(self, Self::Left | Self::Right)
    }

    /// One cell's move this way.
    pub const fn step(self) -> Point {
        match self {
            Self::Up => Point::new(0, -1),
            Self::Right => Point::new(1, 0),
            Self::Down => Point::new(0, 1),
            Self::Left => Point::new(-1, 0),
        }
    }

    pub const fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    /// The direction closest to an offset. A perfect diagonal counts as horizontal.
    pub const fn nearest(offset: Point) -> Self {
        match (offset.x.abs() >= offset.y.abs(), offset.x < 0, offset.y < 0) {
            (true, true, _) => Self::Left,
            (true, false, _) => Self::Right,
            (false, _, true) => Self::Up,
            (false, _, false) => Self::Down,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// `a` to `z` or `0` to `9`.
    Character(char),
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
            _ => return None,
        })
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
    pub switches: bool,
}

impl Equipment {
    pub const EVERYTHING: Self = Self {
        touch: true,
        multitouch: true,
        resistive: false,
        keyboard: true,
        buttons: true,
        switches: true,
    };
}
