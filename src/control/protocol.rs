//! What passes over the control socket: lines of JSON, some of them followed by raw pixels.
//!
//! A client sends one request, such as `{"version":1,"request":"status"}`, and is answered with
//! `{"ok":…}` or `{"error":"…"}`. `inputs` and `watch` then go on until either side hangs up.

use std::collections::BTreeMap;
use std::io::{self, BufRead, ErrorKind, Read, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::arcade::{Ledger, LedgerEdit, Saved, ScoreEdit};
use crate::engine::Millis;
use crate::engine::geometry::{Point, Rect, Size};
use crate::input::{Control, Input, Key, Phase, Player};

/// Raised by any change that an older peer would misread.
pub const VERSION: u32 = 1;
/// The longest line that a client may send, in bytes.
pub const LONGEST_REQUEST: usize = 4096;
/// The longest line that a client will read, in bytes.
pub const LONGEST_ANSWER: usize = 16 << 20;
/// How the refusal of a malformed or unknown request begins, in every release.
pub const NOT_UNDERSTOOD: &str = "the request is not understood";

#[derive(Serialize, Deserialize)]
pub struct VersionedRequest<R> {
    pub version: u32,
    #[serde(flatten)]
    pub request: R,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "request", rename_all = "snake_case")]
pub enum Request {
    Status,
    /// Answered with `[width, height]`, followed by the picture's RGB bytes.
    Screenshot,
    /// Answered once the config file has been read and applied, or refused.
    Reload,
    /// Answered with the text of the config in force, and the screen that a new one must fit.
    Config,
    /// Answered with the scores and audits as the cabinet has them, and the tables in force.
    Records,
    /// Answered with all the data that the cabinet has: an [`Inspection`], and the replays by name.
    Backup,
    /// After the answer the client commits its restore, and sends a line or hangs up. The cabinet
    /// then takes the restore up, and answers again when it is on the disk.
    Restore,
    EditScores {
        edit: ScoreEdit,
    },
    /// Answered with a [`Receipt`], once the change is on the disk or has failed to get there.
    EditLedger {
        edit: LedgerEdit,
    },
    /// Opens the service menu, with everything on offer.
    Service,
    /// Shows the calibration crosses.
    Calibrate,
    /// Asks for each control on the screen. The status has the answers, as `map`.
    Map,
    /// After the answer comes a [`TimedInput`] for each input from the cabinet's own devices.
    Inputs,
    /// After the answer the client sends [`ViewerMessage`]s, and gets a [`Frame`] for each
    /// `"next"`.
    Watch {
        /// Its coins are service credits on the simulator too, as any viewer's are on a cabinet.
        #[serde(default)]
        is_owner: bool,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Answer<T> {
    Ok(T),
    Error(String),
}

/// A running cabinet's records, and how the disk differs from them.
#[derive(Serialize, Deserialize)]
pub struct Inspection {
    pub saved: Saved,
    /// The ids of the scores that are not on the disk.
    pub unsaved_scores: Vec<u64>,
    pub warnings: Vec<String>,
}

/// The ledger on either side of an edit.
#[derive(Serialize, Deserialize)]
pub struct Receipt {
    pub before: Ledger,
    pub after: Ledger,
    /// Why the edit is in force but not on the disk.
    pub unsaved: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct TimedInput {
    pub time_ms: Millis,
    pub action: Action,
}

/// A viewer asks for each frame, so one on a slow link skips frames and never lags.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ViewerMessage {
    Next,
    Act(Action),
}

/// An [`Input`] as it is sent over the socket.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Action {
    Button {
        control: Control,
        pressed: bool,
        /// 1 or 2. It is left out for the first player.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        player: Option<u8>,
    },
    Key {
        key: String,
        pressed: bool,
        /// Where it lies, by its US name, if that is another.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        place: Option<char>,
    },
    Touch {
        touch: Phase,
        finger: u8,
        x: i32,
        y: i32,
    },
    Pointer {
        pointer: [i32; 2],
    },
    Hole {
        hole: u8,
    },
    Switches {
        switches: String,
    },
}

impl From<Input> for Action {
    fn from(input: Input) -> Self {
        match input {
            Input::Button { player, control, pressed } => {
                Self::Button { control, pressed, player: (player == Player::Two).then_some(2) }
            }
            Input::Key { key: Key::Relabelled { label, place }, pressed } => {
                Self::Key { key: label.into(), pressed, place: Some(place) }
            }
            Input::Key { key, pressed } => Self::Key { key: key.to_string(), pressed, place: None },
            Input::Touch { finger, phase, at: Point { x, y } } => {
                Self::Touch { touch: phase, finger, x, y }
            }
            Input::Pointer(Point { x, y }) => Self::Pointer { pointer: [x, y] },
            Input::Hole(hole) => Self::Hole { hole },
            Input::Switches(switches) => Self::Switches { switches: switches.to_string() },
        }
    }
}

impl TryFrom<Action> for Input {
    type Error = String;

    fn try_from(action: Action) -> Result<Self, String> {
        Ok(match action {
            Action::Button { control, pressed, player } => {
                let player = match player {
                    None | Some(1) => Player::One,
                    Some(2) => Player::Two,
                    Some(other) => return Err(format!("there is no player {other}")),
                };
                Self::Button { player, control, pressed }
            }
            Action::Key { key, pressed, place: None } => Self::Key { key: key.parse()?, pressed },
            Action::Key { key, pressed, place: Some(place) } => {
                let label = key.parse().map_err(|_| format!("{key:?} is not one character"))?;
                Self::Key { key: Key::Relabelled { label, place }, pressed }
            }
            Action::Touch { touch, finger, x, y } => {
                Self::Touch { finger, phase: touch, at: Point::new(x, y) }
            }
            Action::Pointer { pointer: [x, y] } => Self::Pointer(Point::new(x, y)),
            Action::Hole { hole } => Self::Hole(hole),
            Action::Switches { switches } => Self::Switches(switches.parse()?),
        })
    }
}

/// What has changed since a viewer's last frame. The RGB bytes of each damaged area follow it.
#[derive(Default, Serialize, Deserialize)]
pub struct Frame {
    #[serde(flatten)]
    pub caption: Caption,
    pub damage: Vec<Area>,
}

/// All that a viewer shows besides pixels.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Caption {
    pub width: i32,
    pub height: i32,
    pub name: String,
    pub switches: String,
    /// The holes that each position of the switches chooses.
    #[serde(default)]
    pub boards: BTreeMap<String, u32>,
    pub words: Vec<Words>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Words {
    pub text: String,
    pub area: Area,
    pub colour: [u8; 3],
}

/// `[x, y, width, height]`
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Area([i32; 4]);

impl Caption {
    pub fn size(&self) -> Size {
        Size::new(self.width, self.height)
    }
}

impl From<Rect> for Area {
    fn from(rect: Rect) -> Self {
        Self([rect.x, rect.y, rect.width, rect.height])
    }
}

impl Area {
    pub fn rect(self) -> Rect {
        let [x, y, width, height] = self.0;
        Rect::new(x, y, width, height)
    }

    /// Where each of its rows lies in the RGB bytes of a picture of `size`.
    pub fn rows(self, size: Size) -> impl Iterator<Item = std::ops::Range<usize>> {
        let rect = self.rect();
        let offset = move |x: i32, y: i32| (y * size.width + x) as usize * 3;
        (rect.y..rect.bottom()).map(move |y| offset(rect.x, y)..offset(rect.right(), y))
    }
}

pub fn write_line(mut to: impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    to.write_all(&line)
}

pub fn read_line<T: DeserializeOwned>(from: &mut impl BufRead, longest: usize) -> io::Result<T> {
    let mut line = Vec::new();
    match from.take(longest as u64 + 1).read_until(b'\n', &mut line)? {
        0 => Err(ErrorKind::UnexpectedEof.into()),
        length if length > longest => {
            Err(io::Error::new(ErrorKind::InvalidData, format!("it is over {longest} bytes long")))
        }
        _ => Ok(serde_json::from_slice(&line)?),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_input_survives_a_round_trip() {
        let keys = "a 7 kp3 up right down left enter space ctrl esc backspace f2".split(' ');
        let keys = keys.map(|name| Input::Key { key: name.parse().unwrap(), pressed: true });
        for input in keys.chain([
            Input::button(Control::Coin, false),
            Input::Key { key: Key::Relabelled { label: 'z', place: 'w' }, pressed: true },
            Input::Button { player: Player::Two, control: Control::Up, pressed: true },
            Input::Touch { finger: 2, phase: Phase::Move, at: Point::new(3, 4) },
            Input::Pointer(Point::new(5, 6)),
            Input::Hole(8),
            Input::Switches("0110".parse().unwrap()),
        ]) {
            let mut wire = Vec::new();
            write_line(&mut wire, &Action::from(input)).unwrap();
            let action: Action = read_line(&mut &wire[..], LONGEST_REQUEST).unwrap();
            assert_eq!(action.try_into(), Ok(input));
        }
    }

    #[test]
    fn only_the_second_player_is_named_and_there_is_no_third() {
        let first = serde_json::to_string(&Action::from(Input::button(Control::Up, true)));
        assert_eq!(first.unwrap(), r#"{"control":"up","pressed":true}"#);
        let third = serde_json::from_str::<Action>(r#"{"control":"up","pressed":true,"player":3}"#);
        assert!(Input::try_from(third.unwrap()).is_err());
    }

    #[test]
    fn an_endless_line_is_refused_at_the_limit() {
        let mut endless = io::BufReader::new(io::repeat(b' '));
        let error = read_line::<ViewerMessage>(&mut endless, LONGEST_REQUEST).err().unwrap();
        assert_eq!(error.to_string(), "it is over 4096 bytes long");
    }
}
