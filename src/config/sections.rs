//! The cabinet's own settings as plain structs, with a field for each key in `schema`.
//!
//! A key's special word, such as "auto", "off" or "forever", is `None` here.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Deserializer};

use crate::engine::Millis;
use crate::engine::geometry::{Rotation, Size};
use crate::input::{Control, Player, Remap, Source};
use crate::schema::hours::Hours;

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct General {
    pub name: String,
    /// In the menu's order. Never empty, and none appears twice.
    pub games: Vec<String>,
    pub language: String,
    pub languages: Vec<String>,
    /// A relative path in the file has been joined to the file's own folder.
    pub words: Option<PathBuf>,
    pub logo: Option<PathBuf>,
    pub font: Option<PathBuf>,
    /// Red, green and blue.
    pub colour: Option<[u8; 3]>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Attract {
    /// A relative path in the file has been joined to the file's own folder.
    pub slides: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Timings {
    pub attract_title: Millis,
    pub attract_demo: Millis,
    pub attract_scores: Millis,
    pub attract_slide: Millis,
    pub menu_idle: Millis,
    pub game_idle: Millis,
    pub longest_game: Option<Millis>,
    pub game_over: Millis,
    pub game_over_lockout: Millis,
    /// How long a lobby's splash screen stays.
    #[serde(rename = "snake_title")]
    pub splash: Millis,
    pub initials: Millis,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Scores {
    pub keep: usize,
    /// In capitals.
    blocked_words: Vec<String>,
    also_blocked: Vec<String>,
    pub event: Option<String>,
}

impl Scores {
    pub fn blocked(&self) -> impl Iterator<Item = &String> {
        self.blocked_words.iter().chain(&self.also_blocked)
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Credits {
    pub coins_per_game: u32,
    pub pulses_per_coin: u32,
    pub shortest_pulse: Millis,
    pub keyboard_coins: bool,
    pub bonus: Vec<Bonus>,
}

/// `credits` is no less than `coins`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Bonus {
    pub coins: u32,
    pub credits: u32,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Sleep {
    pub after: Option<Millis>,
    pub opening_hours: Vec<Hours>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Service {
    pub access: ServiceAccess,
    pub keyboard: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ServiceAccess {
    Locked,
    Safe,
    Full,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Display {
    pub device: Option<String>,
    #[serde(deserialize_with = "degrees")]
    pub rotation: Rotation,
    pub fps: u32,
    pub driver: DisplayDriver,
    #[serde(deserialize_with = "size")]
    pub mode: Option<Size>,
    /// Per cent of each side.
    pub margin: u8,
    pub standby: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DisplayDriver {
    Fbdev,
    Drm,
}

fn size<'de, D: Deserializer<'de>>(text: D) -> Result<Option<Size>, D::Error> {
    Ok(Option::<String>::deserialize(text)?.and_then(|text| text.parse().ok()))
}

fn degrees<'de, D: Deserializer<'de>>(number: D) -> Result<Rotation, D::Error> {
    Ok(Rotation::from_degrees(u32::deserialize(number)?).unwrap_or_default())
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Touch {
    pub settle: Option<Millis>,
    pub swap_xy: bool,
    pub invert_x: bool,
    pub invert_y: bool,
}

/// No pin appears twice, unless the driver is off.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Gpio {
    pub driver: GpioDriver,
    pub chip: Option<String>,
    /// Up to four.
    pub switches: Vec<Option<u32>>,
    /// Up to nine, in reading order.
    pub holes: Vec<Option<u32>>,
    pub buttons: BTreeMap<Control, Option<u32>>,
    pub player2: BTreeMap<Control, Option<u32>>,
    pub lamps: Lamps,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Lamps {
    pub start: Option<u32>,
    /// Up to nine, in reading order.
    pub holes: Vec<Option<u32>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GpioDriver {
    Kernel,
    Rppal,
    Off,
}

/// What the owner has given to each control. Only a button or an axis may be in both tables.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Keys {
    pub layout: Option<String>,
    #[serde(flatten)]
    usual: BTreeMap<Control, Vec<Source>>,
    player2: BTreeMap<Control, Vec<Source>>,
}

impl Keys {
    pub fn remapped(&self) -> Vec<Remap> {
        let mut remapped = Vec::new();
        for (player, table) in [(Player::One, &self.usual), (Player::Two, &self.player2)] {
            for (&control, sources) in table {
                remapped.extend(sources.iter().map(|&source| Remap { source, player, control }));
            }
        }
        remapped
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Sound {
    pub device: Option<String>,
    /// 0 to 100.
    pub volume: u8,
    pub attract: AttractSound,
    /// A relative path in the file has been joined to the file's own folder.
    pub tracks: BTreeMap<String, PathBuf>,
    /// For "attract", "menu" and each game.
    pub playlists: BTreeMap<String, Vec<String>>,
    /// The times that each playlist plays.
    pub loops: BTreeMap<String, Option<u32>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AttractSound {
    Always,
    Sometimes,
    Never,
}
