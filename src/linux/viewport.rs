//! The part of a screen that the picture takes, and how large its pixels are there.

use crate::config::Display;
use crate::engine::geometry::Size;
use crate::engine::render::Surface;

/// A screen with more pixels than this is drawn at half its size, and doubled.
const LARGEST_UNDOUBLED: Size = Size::new(2560, 1600);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    pub surface: Surface,
    /// Where in the whole screen's memory it begins.
    pub start: usize,
    pub screen: Size,
}

impl Viewport {
    pub fn within(whole: Surface, display: &Display) -> Self {
        let is_doubled = whole.size.area() > LARGEST_UNDOUBLED.area();
        let smallest = *Size::SCREEN_SIDES.start();
        let margin =
            |side: i32| (side * i32::from(display.margin) / 100).min((side - smallest) / 2);
        let (x, y) = (margin(whole.size.width), margin(whole.size.height));
        let rest = |side: i32, margin: i32| (side - 2 * margin) >> u8::from(is_doubled);
        let size = Size::new(rest(whole.size.width, x), rest(whole.size.height, y));
        Self {
            surface: Surface { size, is_doubled, rotation: display.rotation, ..whole },
            start: y as usize * whole.stride + x as usize * whole.format.bytes,
            screen: whole.size,
        }
    }

    /// The share of the screen's width, and of its height, that lies on each side of the picture.
    pub fn margins(&self) -> [f64; 2] {
        let covered = self.surface.size_in_memory();
        [(covered.width, self.screen.width), (covered.height, self.screen.height)]
            .map(|(covered, side)| f64::from((side - covered) / 2) / f64::from(side))
    }

    pub fn has_border(&self) -> bool {
        self.surface.size_in_memory() != self.screen
    }

    /// The picture's part of the whole screen's memory.
    pub fn pixels<'a>(&self, whole: &'a mut [u8]) -> &'a mut [u8] {
        &mut whole[self.start..][..self.surface.length()]
    }

    pub fn in_words(&self) -> String {
        let Surface { size, format, rotation, is_doubled, .. } = self.surface;
        let mut words = format!("{} at {} bits", self.screen, 8 * format.bytes);
        if size != self.screen {
            words += &format!(", drawn at {size}{}", if is_doubled { " and doubled" } else { "" });
        }
        match rotation as u32 * 90 {
            0 => words,
            degrees => format!("{words}, turned {degrees}°"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Config;
    use crate::engine::render::PixelFormat;

    #[test]
    fn the_picture_lies_within_the_margin_and_a_4k_screen_is_doubled() {
        for (screen, margin, picture) in [
            ((3840, 2160), 0, (1920, 1080)),
            ((2160, 3840), 5, (972, 1728)),
            ((2560, 1440), 0, (2560, 1440)),
            ((1920, 1080), 5, (1728, 972)),
        ] {
            let whole = Surface::packed(Size::new(screen.0, screen.1), PixelFormat::RGB565);
            let viewport =
                Viewport::within(whole, &Display { margin, ..Config::default().display });
            assert_eq!(viewport.surface.size, Size::new(picture.0, picture.1));
            assert_eq!(viewport.margins(), [f64::from(margin) / 100.0; 2]);
            assert_eq!(2 * viewport.start + viewport.surface.length(), whole.length());
        }
    }
}
