//! What the config and the screen tell the decoders.

use crate::engine::Millis;
use crate::engine::geometry::{Rotation, Size};
use crate::input::Control;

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
    /// Key codes that the owner has given to controls.
    pub remapped: Vec<(u16, Control)>,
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
