//! What each key and axis of a keyboard, an encoder, a gamepad or a remote control means.

use super::description::Description;
use super::settings::Settings;
use super::{pad_buttons, stick};
use crate::engine::direction::Direction;
use crate::engine::key_layout::KeyLayout;
use crate::input::{Control, Input, Key, Player, Source};

/// The first code of each row of a US keyboard, and the characters along it.
const ROWS: [(u16, &str); 4] =
    [(2, "1234567890"), (16, "qwertyuiop"), (30, "asdfghjkl;"), (44, "zxcvbnm,./")];

/// Whose a device is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Seat {
    /// The first player's, but for what the config gives to the second.
    #[default]
    Shared,
    /// A pad, while each player has one.
    Own(Player),
}

impl Seat {
    pub fn player(self) -> Player {
        match self {
            Self::Shared => Player::One,
            Self::Own(player) => player,
        }
    }

    /// Whose keys in the config apply here, the stronger first.
    fn remapped_for(self) -> &'static [Player] {
        match self {
            Self::Shared => &Player::BOTH,
            Self::Own(Player::One) => &[Player::One],
            Self::Own(Player::Two) => &[Player::Two, Player::One],
        }
    }
}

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
    fn on_device_of(self, owner: Player) -> Self {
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
    is_remote: bool,
    has_second_stick_on_keys: bool,
    has_second_stick_on_axes: bool,
    /// A gamepad's buttons, in order, for each player.
    first_buttons: Vec<u16>,
    second_buttons: Vec<u16>,
}

impl Keymap {
    pub fn of(device: &Description) -> Self {
        let second_buttons = device.second_players_buttons();
        let is_firsts = |button: &u16| !second_buttons.contains(button);
        Self {
            is_keyboard: device.is_keyboard(),
            is_remote: device.has_only_media_keys(),
            has_second_stick_on_keys: device.has_second_stick_on_keys(),
            has_second_stick_on_axes: device.has_second_stick_on_axes(),
            first_buttons: device.gamepad_buttons().filter(is_firsts).collect(),
            second_buttons,
        }
    }

    pub fn meaning(&self, source: Source, seat: Seat, settings: &Settings) -> Option<Meaning> {
        let remapped = seat.remapped_for().iter().find_map(|&player| {
            settings.remapped.iter().find(|it| (it.player, it.source) == (player, source))
        });
        let meaning = match (remapped, source) {
            (Some(chosen), _) => Meaning::Control(chosen.player, chosen.control),
            (None, Source::Key(code)) => self.usual_meaning(code, settings.key_layout)?,
            (None, Source::Axis(half)) => {
                let (player, way) = stick::steering(half, self.has_second_stick_on_axes)?;
                Meaning::Control(player, way)
            }
        };
        Some(meaning.on_device_of(seat.player()))
    }

    fn usual_meaning(&self, code: u16, layout: KeyLayout) -> Option<Meaning> {
        let (player, buttons) = if self.second_buttons.contains(&code) {
            (Player::Two, &self.second_buttons)
        } else {
            (Player::One, &self.first_buttons)
        };
        if let Some(control) = pad_buttons::meaning(code, buttons) {
            return Some(Meaning::Control(player, control));
        }
        if let Some(control) = on_second_stick(code).filter(|_| self.has_second_stick_on_keys) {
            return Some(Meaning::Control(Player::Two, control));
        }
        let first_players = |control| Meaning::Control(Player::One, control);
        match on_keyboard(code) {
            _ if self.is_remote => on_remote(code).map(first_players),
            Some(Key::Character(place)) if self.is_keyboard => {
                character(layout.label(place), place).map(Meaning::Key)
            }
            Some(key) if self.is_keyboard || matches!(key, Key::Keypad(_)) => {
                Some(Meaning::Key(key))
            }
            _ if self.is_keyboard => None,
            _ => on_encoder(code).map(first_players),
        }
    }
}

/// Punctuation is no key, unless it lies where a key steers.
fn character(label: char, place: char) -> Option<Key> {
    let key = if label == place { Key::Character(label) } else { Key::Relabelled { label, place } };
    (label.is_ascii_alphanumeric() || key.control().is_some()).then_some(key)
}

/// Its digits choose channels, so none is a coin.
fn on_remote(code: u16) -> Option<Control> {
    const KEY_BACK: u16 = 158;
    const KEY_EXIT: u16 = 174;
    const KEY_OK: u16 = 0x160;
    const KEY_SELECT: u16 = 0x161;
    match (code, on_keyboard(code)) {
        (KEY_OK | KEY_SELECT, _) => Some(Control::Start),
        (KEY_BACK | KEY_EXIT, _) => Some(Control::Back),
        (_, Some(key @ (Key::Arrow(_) | Key::Enter | Key::Esc))) => key.control(),
        _ => None,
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
