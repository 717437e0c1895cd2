//! Writing composed pixels in the screen's own format.

use super::{Channel, PixelFormat, Surface};
use crate::engine::geometry::Rect;

/// An ordered dither, in sixteenths. It depends on the position alone, so it stays still and a
/// partial frame joins the last one without a seam.
const DITHER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

pub struct Packer {
    surface: Surface,
    /// The dither's rows, from 0 to 255, repeated across the panel.
    thresholds: [Vec<u8>; 4],
}

impl Packer {
    pub fn new(surface: Surface) -> Self {
        let across = |row: [u8; 4]| {
            row.iter().map(|step| step * 16 + 8).cycle().take(surface.size.width as usize).collect()
        };
        Self { surface, thresholds: DITHER.map(across) }
    }

    /// Writes `composed`, which holds the rectangle `band`, into the screen's memory.
    pub fn pack(&self, band: Rect, composed: &[u32], pixels: &mut [u8]) {
        let Surface { stride, format, .. } = self.surface;
        let (x, width) = (band.x as usize, band.width as usize);
        for (y, row) in (band.y as usize..).zip(composed.chunks_exact(width)) {
            let target = &mut pixels[y * stride + x * format.bytes..][..width * format.bytes];
            let thresholds = &self.thresholds[y % 4][x..][..width];
            // Naming the two usual formats lets the compiler fold their shifts into constants.
            match format {
                PixelFormat::RGB565 => pack_row::<2>(PixelFormat::RGB565, row, thresholds, target),
                PixelFormat::XRGB8888 => {
                    pack_row::<4>(PixelFormat::XRGB8888, row, thresholds, target);
                }
                PixelFormat { bytes: 2, .. } => pack_row::<2>(format, row, thresholds, target),
                PixelFormat { bytes: 3, .. } => pack_row::<3>(format, row, thresholds, target),
                _ => pack_row::<4>(format, row, thresholds, target),
            }
        }
    }
}

#[inline(always)]
fn pack_row<const BYTES: usize>(
    format: PixelFormat,
    row: &[u32],
    thresholds: &[u8],
    target: &mut [u8],
) {
    let opaque = (((1_u64 << format.alpha.bits) - 1) << format.alpha.offset) as u32;
    let targets = target.chunks_exact_mut(BYTES);
    for ((target, &pixel), &threshold) in targets.zip(row).zip(thresholds) {
        let narrow = |shift: u32, Channel { offset, bits }| {
            // Shrinking the value first leaves room for the threshold, and keeps white white.
            let value = (pixel >> shift) & 0xff;
            ((value - (value >> bits) + (u32::from(threshold) >> bits)) >> (8 - bits)) << offset
        };
        let packed = narrow(16, format.red) | narrow(8, format.green) | narrow(0, format.blue);
        target.copy_from_slice(&(packed | opaque).to_le_bytes()[..BYTES]);
    }
}
