//! Writing composed pixels in the screen's own format.

use super::blend::{BLOCK, block_at};
use super::{Channel, PixelFormat, Surface};
use crate::engine::geometry::Rect;

/// An ordered dither, in sixteenths. It depends on the position alone, so it stays still and a
/// partial frame joins the last one without a seam.
const DITHER: [[u32; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

pub struct Packer {
    surface: Surface,
    /// The dither's rows as pixels to add, each long enough to start a block at any phase.
    thresholds: [[u32; BLOCK + 4]; 4],
}

impl Packer {
    pub fn new(surface: Surface) -> Self {
        let PixelFormat { red, green, blue, .. } = surface.format;
        let threshold = |step: u32| {
            let [red, green, blue] =
                [red, green, blue].map(|channel| (step * 16 + 8) >> channel.bits);
            (red << 16) | (green << 8) | blue
        };
        Self {
            surface,
            thresholds: DITHER.map(|row| std::array::from_fn(|x| threshold(row[x % 4]))),
        }
    }

    /// Writes `composed`, which holds the rectangle `band`, into the screen's memory.
    #[inline(always)]
    pub fn pack(&self, band: Rect, composed: &[u32], pixels: &mut [u8]) {
        // Naming the two usual formats lets the compiler fold their shifts into constants.
        match self.surface.format {
            PixelFormat::RGB565 => self.pack_as::<2>(PixelFormat::RGB565, band, composed, pixels),
            PixelFormat::XRGB8888 => {
                self.pack_as::<4>(PixelFormat::XRGB8888, band, composed, pixels)
            }
            format @ PixelFormat { bytes: 2, .. } => {
                self.pack_as::<2>(format, band, composed, pixels)
            }
            format @ PixelFormat { bytes: 3, .. } => {
                self.pack_as::<3>(format, band, composed, pixels)
            }
            format => self.pack_as::<4>(format, band, composed, pixels),
        }
    }

    #[inline(always)]
    fn pack_as<const BYTES: usize>(
        &self,
        format: PixelFormat,
        band: Rect,
        composed: &[u32],
        pixels: &mut [u8],
    ) {
        let (x, width) = (band.x as usize, band.width as usize);
        for line in 0..band.height as usize {
            let (y, row) = (band.y as usize + line, &composed[line * width..][..width]);
            let target = &mut pixels[y * self.surface.stride + x * BYTES..][..width * BYTES];
            let thresholds = |at: usize| block_at(&self.thresholds[y % 4], (x + at) % 4);
            let Some(last) = width.checked_sub(BLOCK) else {
                for at in 0..width {
                    let packed = packed(format, row[at], thresholds(0)[at]);
                    target[at * BYTES..][..BYTES].copy_from_slice(&packed.to_le_bytes()[..BYTES]);
                }
                continue;
            };
            let (mut at, repeating) = (0, thresholds(0));
            while at < last {
                pack_block::<BYTES>(
                    format,
                    block_at(row, at),
                    repeating,
                    &mut target[at * BYTES..],
                );
                at += BLOCK;
            }
            // The last block may write some pixels a second time, with the same values.
            pack_block::<BYTES>(
                format,
                block_at(row, last),
                thresholds(last),
                &mut target[last * BYTES..],
            );
        }
    }
}

#[inline(always)]
fn pack_block<const BYTES: usize>(
    format: PixelFormat,
    block: &[u32; BLOCK],
    thresholds: &[u32; BLOCK],
    target: &mut [u8],
) {
    let mut words = *block;
    for lane in 0..BLOCK {
        words[lane] = packed(format, words[lane], thresholds[lane]);
    }
    let target = &mut target[..BYTES * BLOCK];
    // Every board that this runs on is little-endian, as the formats are.
    match BYTES {
        2 => target.copy_from_slice(bytemuck::cast_slice(&words.map(|word| word as u16))),
        4 => target.copy_from_slice(bytemuck::cast_slice(&words)),
        _ => {
            for (target, word) in target.chunks_exact_mut(BYTES).zip(words) {
                target.copy_from_slice(&word.to_le_bytes()[..BYTES]);
            }
        }
    }
}

#[inline(always)]
fn packed(format: PixelFormat, pixel: u32, threshold: u32) -> u32 {
    let PixelFormat { red, green, blue, alpha, .. } = format;
    // Each channel loses its own top bits, which leaves room for the threshold and keeps white
    // white. Nothing then carries into a neighbour, so all three are dithered at once.
    let top =
        |shift: u32, channel: Channel| (pixel >> channel.bits) & ((0xff >> channel.bits) << shift);
    let dithered =
        pixel.wrapping_sub(top(16, red) | top(8, green) | top(0, blue)).wrapping_add(threshold);
    let narrow = |shift: u32, Channel { offset, bits }| {
        ((dithered >> (shift + 8 - bits)) & ((1 << bits) - 1)) << offset
    };
    let opaque = (((1_u64 << alpha.bits) - 1) << alpha.offset) as u32;
    narrow(16, red) | narrow(8, green) | narrow(0, blue) | opaque
}
