//! What each key of a keyboard, an encoder or a gamepad means, and which are held.

use super::codes::BTN_DPAD_UP;
use super::description::Description;
use super::settings::Remap;
use crate::engine::direction::Direction;
use crate::input::{Control, Input, Key, Player};

const BTN_START: u16 = 0x13b;

/// The first code of each row of a keyboard, and the characters along it.
const ROWS: [(u16, &str); 4] =
    [(2, "1234567890"), (16, "qwertyuiop"), (30, "asdfghjkl"), (44, "zxcvbnm")];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Control(Player, Control),
    Key(Key),
}

impl Meaning {
    pub fn input(self, pressed: bool) -> Input {
        match self {
            Self::Control(player, control) => Input::Button { player, control, pressed },
            Self::Key(key) => Input::Key { key, pressed },
        }
    }

    /// What it means on a device that is this player's. Coins and service are the cabinet's own.
    pub fn on_device_of(self, owner: Player) -> Self {
        match self {
            Self::Control(Player::One, control) if control <= Control::Back => {
                Self::Control(owner, control)
            }
            other => other,
        }
    }
}

pub struct Keymap {
    is_keyboard: bool,
    has_second_stick: bool,
    /// A gamepad's buttons, in order, for each player.
    first_buttons: Vec<u16>,
    second_buttons: Vec<u16>,
}

impl Keymap {
    pub fn of(device: &Description) -> Self {
        Self {
            is_keyboard: device.is_keyboard(),
            has_second_stick: device.has_second_stick_on_keys(),
            first_buttons: device.gamepad_buttons().collect(),
            second_buttons: device.second_players_buttons(),
        }
    }

    pub fn meaning(&self, code: u16, remapped: &[Remap]) -> Option<Meaning> {
        if let Some(chosen) = remapped.iter().find(|remap| remap.code == code) {
            return Some(Meaning::Control(chosen.player, chosen.control));
        }
        let (player, buttons) = if self.second_buttons.contains(&code) {
            (Player::Two, &self.second_buttons)
        } else {
            (Player::One, &self.first_buttons)
        };
        if let Some(control) = on_gamepad(code, buttons) {
            return Some(Meaning::Control(player, control));
        }
        if let Some(control) = on_second_stick(code).filter(|_| self.has_second_stick) {
            return Some(Meaning::Control(Player::Two, control));
        }
        match on_keyboard(code) {
            Some(key) if self.is_keyboard || matches!(key, Key::Keypad(_)) => {
                Some(Meaning::Key(key))
            }
            _ if self.is_keyboard => None,
            _ => on_encoder(code).map(|control| Meaning::Control(Player::One, control)),
        }
    }
}

fn on_gamepad(code: u16, buttons: &[u16]) -> Option<Control> {
    let pad = [Control::Up, Control::Down, Control::Left, Control::Right];
    match buttons.iter().position(|&button| button == code) {
        Some(0) => Some(Control::Start),
        Some(1) => Some(Control::Back),
        _ if code == BTN_START => Some(Control::Start),
        _ => pad.get(usize::from(code.checked_sub(BTN_DPAD_UP)?)).copied(),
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

/// The second player's side of the I-PAC's factory layout.
fn on_second_stick(code: u16) -> Option<Control> {
    let Key::Character(character) = on_keyboard(code)? else { return None };
    Some(match character {
        'r' => Control::Up,
        'f' => Control::Down,
        'd' => Control::Left,
        'g' => Control::Right,
        'a' | '2' => Control::Start,
        's' => Control::Back,
        _ => return None,
    })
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
