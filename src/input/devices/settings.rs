//! What the config and the screen tell the decoders.

use crate::engine::Millis;
use crate::engine::geometry::{Rotation, Size};
use crate::engine::key_layout::KeyLayout;
use crate::input::{Correction, Remap};

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// The size of the upright picture.
    pub picture: Size,
    pub rotation: Rotation,
    /// The share of the panel's width, and of its height, that lies on each side of the picture.
    pub margins: [f64; 2],
    pub correction: Correction,
    pub swap_xy: bool,
    pub invert_x: bool,
    pub invert_y: bool,
    /// How long a touch is left to settle. `None` leaves it to the kind of panel.
    pub settle: Option<Millis>,
    pub remapped: Vec<Remap>,
    pub key_layout: KeyLayout,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            picture: Size::DEFAULT_SCREEN,
            rotation: Rotation::None,
            margins: [0.0; 2],
            correction: Correction::None,
            swap_xy: false,
            invert_x: false,
            invert_y: false,
            settle: None,
            remapped: Vec::new(),
            key_layout: KeyLayout::default(),
        }
    }
}
