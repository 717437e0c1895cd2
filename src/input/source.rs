//! One thing on an input device that can work a control, under its evdev name.

use std::fmt;
use std::str::FromStr;

use evdev::{AbsoluteAxisCode, KeyCode};
use serde::{Deserialize, Serialize};

use super::{Control, Player};

/// The axes from here on are a touchscreen's.
pub const FIRST_TOUCH_AXIS: u16 = 0x2e;

/// In JSON a key is its number, and an axis its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Source {
    /// A key or a button.
    Key(u16),
    Axis(HalfAxis),
}

/// An axis, pushed one way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct HalfAxis {
    pub code: u16,
    pub is_positive: bool,
}

/// A source that the owner has given to a control.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remap {
    pub source: Source,
    /// The first player's also serve the second, on a device that is the second's.
    pub player: Player,
    pub control: Control,
}

impl Source {
    /// A keyboard's key works one control for everybody. A button or an axis is its pad's own.
    pub fn is_keyboards(self) -> bool {
        matches!(self, Self::Key(..0x100))
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Key(code) => f.write_str(&name_or_number(KeyCode(code), code)),
            Self::Axis(half) => f.write_str(&String::from(half)),
        }
    }
}

/// The crate writes "unknown key: 300" for a code that has no name.
fn name_or_number(named: impl fmt::Debug, code: u16) -> String {
    Some(format!("{named:?}")).filter(|name| !name.contains(' ')).unwrap_or(code.to_string())
}

impl From<HalfAxis> for String {
    fn from(HalfAxis { code, is_positive }: HalfAxis) -> Self {
        let name = name_or_number(AbsoluteAxisCode(code), code);
        format!("{}ABS_{}", if is_positive { '+' } else { '-' }, name.trim_start_matches("ABS_"))
    }
}

impl FromStr for HalfAxis {
    type Err = String;

    /// Takes "-ABS_X" or "abs_x-", also with the dashes that a word processor puts in.
    fn from_str(text: &str) -> Result<Self, String> {
        const SIGNS: [char; 5] = ['+', '-', '\u{2212}', '\u{2013}', '\u{2014}'];
        let text = text.replace(char::is_whitespace, "").to_uppercase();
        let bare = text.trim_matches(SIGNS);
        let named = bare.parse().ok().map(|AbsoluteAxisCode(code)| code);
        let code = named.or_else(|| bare.strip_prefix("ABS_")?.parse().ok());
        let code = code.filter(|&code| code < FIRST_TOUCH_AXIS).ok_or_else(|| {
            format!("a pad has no axis {bare:?}; `cabinet map` finds the names for you")
        })?;
        if text.matches(SIGNS).count() != 1 {
            return Err(format!("an axis needs its side: write \"-{bare}\" or \"+{bare}\""));
        }
        Ok(Self { code, is_positive: text.contains('+') })
    }
}

impl TryFrom<String> for HalfAxis {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_half_axis_reads_back_from_its_name() {
        for (code, is_positive) in (0..FIRST_TOUCH_AXIS).flat_map(|it| [(it, true), (it, false)]) {
            let half = HalfAxis { code, is_positive };
            assert_eq!(String::from(half).parse(), Ok(half));
        }
        for spelling in ["-ABS_X", "abs_x-", "\u{2013} ABS_X"] {
            assert_eq!(spelling.parse(), Ok(HalfAxis { code: 0, is_positive: false }));
        }
        assert!("ABS_X".parse::<HalfAxis>().unwrap_err().contains("\"-ABS_X\" or \"+ABS_X\""));
    }
}
