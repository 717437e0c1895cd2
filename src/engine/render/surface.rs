//! How a screen keeps its pixels in memory.

use crate::engine::geometry::{Point, Rotation, Size};

/// Where a colour lies within a little-endian pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Channel {
    pub offset: u32,
    pub bits: u32,
}

impl Channel {
    pub const ABSENT: Self = Self::new(0, 0);

    pub const fn new(offset: u32, bits: u32) -> Self {
        Self { offset, bits }
    }
}

/// Each colour has 1 to 8 bits and lies within the pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelFormat {
    /// 2, 3 or 4.
    pub bytes: usize,
    pub red: Channel,
    pub green: Channel,
    pub blue: Channel,
    /// Always drawn opaque.
    pub alpha: Channel,
}

impl PixelFormat {
    pub const RGB565: Self = Self {
        bytes: 2,
        red: Channel::new(11, 5),
        green: Channel::new(5, 6),
        blue: Channel::new(0, 5),
        alpha: Channel::ABSENT,
    };
    pub const XRGB8888: Self = Self {
        bytes: 4,
        red: Channel::new(16, 8),
        green: Channel::new(8, 8),
        blue: Channel::new(0, 8),
        alpha: Channel::ABSENT,
    };
}

/// The layout of the memory that the renderer draws into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Surface {
    /// The panel's own size, before rotation.
    pub size: Size,
    /// Bytes from one row to the next.
    pub stride: usize,
    pub format: PixelFormat,
    pub rotation: Rotation,
    /// Each pixel of `size` is two by two in the memory.
    pub is_doubled: bool,
}

impl Surface {
    /// An unrotated surface with no padding between rows.
    pub const fn packed(size: Size, format: PixelFormat) -> Self {
        let stride = size.width as usize * format.bytes;
        Self { size, stride, format, rotation: Rotation::None, is_doubled: false }
    }

    /// The size of the picture as a player sees it.
    pub const fn upright_size(self) -> Size {
        self.rotation.turn_size(self.size)
    }

    /// The same picture in memory of its own, with no padding and no doubling.
    pub const fn compact(self) -> Self {
        Self { rotation: self.rotation, ..Self::packed(self.size, self.format) }
    }

    pub const fn size_in_memory(self) -> Size {
        let shift = self.is_doubled as u8;
        Size::new(self.size.width << shift, self.size.height << shift)
    }

    /// The bytes from the first pixel to the last.
    pub const fn length(self) -> usize {
        let Size { width, height } = self.size_in_memory();
        self.stride * (height as usize - 1) + width as usize * self.format.bytes
    }

    /// Puts a row of pixels into its memory, from `at` on.
    pub fn write_row(self, pixels: &mut [u8], at: Point, row: &[u8]) {
        let start = at.y as usize * self.stride + at.x as usize * self.format.bytes;
        if !self.is_doubled {
            return pixels[start..][..row.len()].copy_from_slice(row);
        }
        // The second line is made again, and not copied: a screen's memory is slow to read.
        for start in [2 * start, 2 * start + self.stride] {
            let line = &mut pixels[start..][..2 * row.len()];
            match self.format.bytes {
                2 => double::<2>(row, line),
                3 => double::<3>(row, line),
                _ => double::<4>(row, line),
            }
        }
    }
}

fn double<const BYTES: usize>(row: &[u8], line: &mut [u8]) {
    for (pixel, pair) in row.chunks_exact(BYTES).zip(line.chunks_exact_mut(2 * BYTES)) {
        pair[..BYTES].copy_from_slice(pixel);
        pair[BYTES..].copy_from_slice(pixel);
    }
}
