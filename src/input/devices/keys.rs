//! What each key of a keyboard, an encoder or a gamepad means, and which are held.

use super::description::Description;
use crate::engine::direction::Direction;
use crate::input::{Control, Input, Key};

const BTN_START: u16 = 0x13b;
const BTN_DPAD_UP: u16 = 0x220;

/// The first code of each row of a keyboard, and the characters along it.
const ROWS: [(u16, &str); 4] =
    [(2, "1234567890"), (16, "qwertyuiop"), (30, "asdfghjkl"), (44, "zxcvbnm")];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Control(Control),
    Key(Key),
}

impl Meaning {
    pub fn input(self, pressed: bool) -> Input {
        match self {
            Self::Control(control) => Input::button(control, pressed),
            Self::Key(key) => Input::Key { key, pressed },
        }
    }
}

pub struct Keymap {
    is_keyboard: bool,
    /// A gamepad's first and second buttons.
    start: Option<u16>,
    back: Option<u16>,
}

impl Keymap {
    pub fn of(device: &Description) -> Self {
        let mut buttons = device.gamepad_buttons();
        Self { is_keyboard: device.is_keyboard(), start: buttons.next(), back: buttons.next() }
    }

    pub fn meaning(&self, code: u16, remapped: &[(u16, Control)]) -> Option<Meaning> {
        let chosen = remapped.iter().find(|(key, _)| *key == code).map(|&(_, control)| control);
        if let Some(control) = chosen.or_else(|| self.on_gamepad(code)) {
            return Some(Meaning::Control(control));
        }
        match on_keyboard(code) {
            Some(key) if self.is_keyboard || matches!(key, Key::Keypad(_)) => {
                Some(Meaning::Key(key))
            }
            _ if self.is_keyboard => None,
            _ => on_encoder(code).map(Meaning::Control),
        }
    }

    fn on_gamepad(&self, code: u16) -> Option<Control> {
        let pad = [Control::Up, Control::Down, Control::Left, Control::Right];
        match code {
            _ if Some(code) == self.start => Some(Control::Start),
            _ if Some(code) == self.back => Some(Control::Back),
            BTN_START => Some(Control::Start),
            _ => pad.get(usize::from(code.checked_sub(BTN_DPAD_UP)?)).copied(),
        }
    }
}

fn on_keyboard(code: u16) -> Option<Key> {
    Some(match code {
        1 => Key::Esc,
        14 => Key::Backspace,
        28 | 96 => Key::Enter,
        29 => Key::LeftCtrl,
        57 => Key::Space,
        60 => Key::F2,
        71..=73 => Key::Keypad(code as u8 - 71 + 7),
        75..=77 => Key::Keypad(code as u8 - 75 + 4),
        79..=81 => Key::Keypad(code as u8 - 79 + 1),
        103 => Key::Arrow(Direction::Up),
        105 => Key::Arrow(Direction::Left),
        106 => Key::Arrow(Direction::Right),
        108 => Key::Arrow(Direction::Down),
        _ => Key::Character(
            ROWS.iter()
                .find_map(|(first, row)| row.chars().nth(usize::from(code.checked_sub(*first)?)))?,
        ),
    })
}

/// The factory layouts of the I-PAC and the Picade.
fn on_encoder(code: u16) -> Option<Control> {
    const LEFT_ALT: u16 = 56;
    if code == LEFT_ALT {
        return Some(Control::Back);
    }
    match on_keyboard(code)? {
        Key::Character('1' | '2' | 'o') => Some(Control::Start),
        Key::Character('5' | '6' | 'i') => Some(Control::Coin),
        Key::Character(_) => None,
        key => key.control(),
    }
}

/// An event's type and code.
pub type Source = (u16, u16);

/// What one device holds down. A stick and a hat that push the same way make one press.
#[derive(Default)]
pub struct Held(Vec<(Source, Meaning)>);

impl Held {
    pub fn set(
        &mut self,
        source: Source,
        meaning: Option<Meaning>,
        change: &mut impl FnMut(Meaning, bool),
    ) {
        if let Some(index) = self.0.iter().position(|(held, _)| *held == source) {
            if Some(self.0[index].1) == meaning {
                return;
            }
            self.release(index, change);
        }
        if let Some(meaning) = meaning {
            if !self.holds(meaning) {
                change(meaning, true);
            }
            self.0.push((source, meaning));
        }
    }

    pub fn release_all(&mut self, change: &mut impl FnMut(Meaning, bool)) {
        while !self.0.is_empty() {
            self.release(0, change);
        }
    }

    fn release(&mut self, index: usize, change: &mut impl FnMut(Meaning, bool)) {
        let (_, meaning) = self.0.remove(index);
        if !self.holds(meaning) {
            change(meaning, false);
        }
    }

    fn holds(&self, meaning: Meaning) -> bool {
        self.0.iter().any(|(_, held)| *held == meaning)
    }
}
