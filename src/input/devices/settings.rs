//! What the config and the screen tell the decoders.

use crate::engine::Millis;
use crate::engine::geometry::{Rotation, Size};
use crate::input::{Control, Player};

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// The size of the upright picture.
    pub picture: Size,
    pub rotation: Rotation,
    pub swap_xy: bool,
    pub invert_x: bool,
    pub invert_y: bool,
    /// How long a touch is left to settle. `None` leaves it to the kind of panel.
    pub settle: Option<Millis>,
    pub remapped: Vec<Remap>,
}

/// A key code that the owner has given to a control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Remap {
    pub code: u16,
    /// The first player's keys also serve the second, on a device that is the second's.
    pub player: Player,
    pub control: Control,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            picture: Size::DEFAULT_SCREEN,
            rotation: Rotation::None,
            swap_xy: false,
            invert_x: false,
            invert_y: false,
            settle: None,
            remapped: Vec::new(),
        }
    }
}
