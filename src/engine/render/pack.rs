//! Writing a composed patch into the screen's memory.

use bytemuck::{Pod, cast_slice};

use super::lanes::{BLOCK, Block, Lanes};
use super::patch::Patch;
use super::tile::{DITHER, LINES};
use super::tile_target::LARGEST;
use super::{Channel, PixelFormat, Surface};
use crate::engine::geometry::Point;

/// Every board that this runs on is little-endian, as the formats are. `packed` is working
/// memory for a doubled surface.
pub fn pack<P: Pod>(
    lanes: impl Lanes,
    patch: &Patch<P>,
    surface: Surface,
    pixels: &mut [u8],
    packed: &mut Vec<u8>,
) {
    let (Surface { format, stride, .. }, rect) = (surface, patch.rect);
    if !surface.is_doubled {
        let start = rect.y as usize * stride + rect.x as usize * format.bytes;
        return pack_into(lanes, patch, format, &mut pixels[start..], stride);
    }
    packed.resize(4 * LARGEST.area(), 0);
    let length = rect.width as usize * format.bytes;
    pack_into(lanes, patch, format, packed, length);
    for (y, row) in (rect.y..rect.bottom()).zip(packed.chunks(length)) {
        surface.write_row(pixels, Point::new(rect.x, y), row);
    }
}

fn pack_into<P: Pod>(
    lanes: impl Lanes,
    patch: &Patch<P>,
    format: PixelFormat,
    target: &mut [u8],
    stride: usize,
) {
    let length = patch.rect.width as usize * format.bytes;
    let rows = Rows { patch, target, stride, length };
    // A patch is opaque, so its top byte will do for an alpha channel.
    let colours = PixelFormat { alpha: Channel::ABSENT, ..format };
    if size_of::<P>() == 2 || colours == PixelFormat::XRGB8888 {
        // Most rows are too short to be worth a call to `memcpy`.
        match length {
            16..=32 => rows.copy_ends::<16>(lanes),
            33..=64 => rows.copy_ends::<32>(lanes),
            65..=128 => rows.copy_ends::<64>(lanes),
            129..=256 => rows.copy_ends::<128>(lanes),
            _ => rows.each(lanes, |_, source, target| target.copy_from_slice(&source[..length])),
        }
    } else {
        match format.bytes {
            2 => rows.each(lanes, |y, source, target| convert::<2>(format, y, source, target)),
            3 => rows.each(lanes, |y, source, target| convert::<3>(format, y, source, target)),
            _ => rows.each(lanes, |y, source, target| convert::<4>(format, y, source, target)),
        }
    }
}

struct Rows<'a, P> {
    patch: &'a Patch<'a, P>,
    target: &'a mut [u8],
    stride: usize,
    length: usize,
}

impl<P: Pod> Rows<'_, P> {
    /// Gives `write` each row's number, its bytes in the patch and on, and its bytes on the screen.
    fn each(self, lanes: impl Lanes, write: impl Fn(usize, &[u8], &mut [u8])) {
        lanes.run(
            #[inline(always)]
            move || self.write_all(write),
        );
    }

    /// Copies rows of one to two pieces, as a piece from each end.
    fn copy_ends<const PIECE: usize>(self, lanes: impl Lanes) {
        lanes.run(
            #[inline(always)]
            move || {
                // This changes nothing, but spares each row its checks of bounds.
                let last = (self.length - PIECE).min(PIECE);
                Self { length: last + PIECE, ..self }.write_all(|_, source, target| {
                    target[..PIECE].copy_from_slice(&source[..PIECE]);
                    target[last..].copy_from_slice(&source[last..][..PIECE]);
                });
            },
        );
    }

    #[inline(always)]
    fn write_all(self, write: impl Fn(usize, &[u8], &mut [u8])) {
        let mut start = 0;
        for (y, row) in (self.patch.rect.y as usize..).zip(self.patch.rows()) {
            write(y, cast_slice(row), &mut self.target[start..][..self.length]);
            start += self.stride;
        }
    }
}

/// For the rarer formats. The compiler vectorises this by itself.
#[inline(always)]
fn convert<const BYTES: usize>(format: PixelFormat, y: usize, source: &[u8], target: &mut [u8]) {
    let PixelFormat { red, green, blue, alpha, .. } = format;
    let opaque = (((1_u64 << alpha.bits) - 1) << alpha.offset) as u32;
    for (block, target) in
        cast_slice::<_, Block>(source).iter().zip(target.chunks_mut(BYTES * BLOCK))
    {
        let mut words = [opaque; BLOCK];
        for (shift, Channel { offset, bits }) in [(16, red), (8, green), (0, blue)] {
            for lane in 0..BLOCK {
                let product = ((block[lane] >> shift) & 0xff) * ((1 << bits) - 1);
                let dither = u32::from(DITHER[y % LINES][lane]);
                words[lane] |= ((product + (product >> 8) + dither) >> 8) << offset;
            }
        }
        for (target, word) in target.chunks_exact_mut(BYTES).zip(words) {
            target.copy_from_slice(&word.to_le_bytes()[..BYTES]);
        }
    }
}
