//! The owner's colour, adjusted for each use so that any colour gives legible screens.

use super::colour::Colour;

/// A darker backdrop or button would swallow the inked outlines. These are values of [`luma`].
const DARKEST_BACKDROP: u32 = 52;
const DARKEST_BUTTON: u32 = 76;
/// On anything lighter than this, pale letters stand out only by their outline.
const LIGHTEST_UNDER_PALE_LETTERS: u32 = 176;

#[derive(Clone, Copy)]
pub struct Accent(Colour);

impl Accent {
    pub fn new([red, green, blue]: [u8; 3]) -> Self {
        Self(Colour::rgb(u32::from_be_bytes([0, red, green, blue])))
    }

    pub fn backdrop(self) -> Colour {
        at_least(self.0, DARKEST_BACKDROP)
    }

    pub fn button(self) -> Colour {
        at_least(self.0, DARKEST_BUTTON)
    }

    /// Whether words on it should be dark.
    pub fn is_light(self) -> bool {
        luma(self.0) > LIGHTEST_UNDER_PALE_LETTERS
    }

    /// For large outlined letters on the backdrop.
    pub fn heading(self) -> Colour {
        if self.is_light() { Colour::CORAL } else { Colour::CREAM }
    }
}

/// From 0 for black to 255 for white, by the weights of Rec. 601.
pub fn luma(colour: Colour) -> u32 {
    let [red, green, blue, _] = colour.channels().map(u32::from);
    (299 * red + 587 * green + 114 * blue) / 1000
}

/// Adds as much white as it takes to reach `least`.
fn at_least(colour: Colour, least: u32) -> Colour {
    match luma(colour) {
        own if own < least => colour.lighter((100 * (least - own)).div_ceil(255 - own)),
        _ => colour,
    }
}
