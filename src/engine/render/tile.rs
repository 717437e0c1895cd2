//! Art is stored and drawn in small tiles, whose pixels are already in the depth of the screen.

use std::ops::Range;

use bytemuck::cast;

use super::PixelFormat;
use super::lanes::BLOCK;
use crate::engine::geometry::{Point, Rect, Size};

pub const LINES: usize = 4;
pub const TILE: Size = Size::new(BLOCK as i32, LINES as i32);

/// A tile's worth of pixels, line by line.
pub type Lines<P> = [[P; BLOCK]; LINES];

/// A line of the processor's cache.
#[derive(Clone, Copy, Default, PartialEq, Hash)]
#[repr(align(64))]
pub struct Half(pub [u32; 16]);

/// What the halves hold depends on the [`Encoding`].
pub type Tile = [Half; 2];

/// An ordered dither, in 256ths of a step, so that gradients show no bands. It stays with its tile.
pub const DITHER: Lines<u16> = [
    [8, 136, 40, 168, 8, 136, 40, 168],
    [200, 72, 232, 104, 200, 72, 232, 104],
    [56, 184, 24, 152, 56, 184, 24, 152],
    [248, 120, 216, 88, 248, 120, 216, 88],
];

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    /// Premultiplied `0xAARRGGBB`, two lines in each half.
    Depth32,
    /// Premultiplied colour in the screen's own 5, 6 and 5 bits, and then how much shows through
    /// each pixel, in 256ths. An opaque tile needs only the first half.
    Depth16 { is_red_high: bool },
}

impl Encoding {
    pub fn of(format: PixelFormat) -> Self {
        let swapped = PixelFormat { red: format.blue, blue: format.red, ..format };
        match (format, swapped) {
            (PixelFormat::RGB565, _) => Self::Depth16 { is_red_high: true },
            (_, PixelFormat::RGB565) => Self::Depth16 { is_red_high: false },
            _ => Self::Depth32,
        }
    }

    /// The part of a tile that has to be kept.
    pub fn kept(self, tile: &Tile, is_opaque: bool) -> &[Half] {
        if is_opaque && self != Self::Depth32 { &tile[..1] } else { tile }
    }

    /// Takes premultiplied `0xAARRGGBB`.
    #[inline(always)]
    pub fn encode(self, pixels: &Lines<u32>) -> Tile {
        let Self::Depth16 { is_red_high } = self else {
            return cast::<_, [[u32; 16]; 2]>(*pixels).map(Half);
        };
        let (high, low) = if is_red_high { (16, 0) } else { (0, 16) };
        let (mut colours, mut clearness) = ([0_u16; LINES * BLOCK], [0_u16; LINES * BLOCK]);
        for index in 0..LINES * BLOCK {
            let (pixel, dither) = (pixels.as_flattened()[index], DITHER.as_flattened()[index]);
            let alpha = (pixel >> 24) as u16;
            let narrow = |shift: u32, most: u16| {
                let product = ((pixel >> shift) as u16 & 0xff).min(alpha) * most;
                (product + (product >> 8) + dither) >> 8
            };
            colours[index] = (narrow(high, 31) << 11) | (narrow(8, 63) << 5) | narrow(low, 31);
            clearness[index] = 255 - alpha + u16::from(alpha == 0);
        }
        [Half(cast(colours)), Half(cast(clearness))]
    }
}

/// The columns and the rows of the tiles that `rect` touches.
#[inline(always)]
pub fn tiles_under(rect: Rect) -> (Range<usize>, Range<usize>) {
    let span = |from: i32, to: i32, side: usize| from as usize / side..(to as usize).div_ceil(side);
    (span(rect.x, rect.right(), BLOCK), span(rect.y, rect.bottom(), LINES))
}

#[inline(always)]
pub fn corner_of(column: usize, row: usize) -> Point {
    Point::new(column as i32 * TILE.width, row as i32 * TILE.height)
}
