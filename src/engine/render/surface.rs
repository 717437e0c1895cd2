//! How a screen keeps its pixels in memory.

use crate::engine::geometry::{Rotation, Size};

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
}

impl Surface {
    /// An unrotated surface with no padding between rows.
    pub const fn packed(size: Size, format: PixelFormat) -> Self {
        Self { size, stride: size.width as usize * format.bytes, format, rotation: Rotation::None }
    }

    /// The size of the picture as a player sees it.
    pub const fn upright_size(self) -> Size {
        self.rotation.turn_size(self.size)
    }

    /// The bytes from the first pixel to the last.
    pub const fn length(self) -> usize {
        self.stride * (self.size.height as usize - 1) + self.size.width as usize * self.format.bytes
    }
}
