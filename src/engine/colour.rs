//! Colours, and the one palette that every screen shares.

/// `0xAARRGGBB`, not premultiplied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Colour(pub u32);

impl Colour {
    /// Outlines, shadows and the darkest panels.
    pub const INK: Self = Self::rgb(0x1b1240);
    pub const NIGHT: Self = Self::rgb(0x2d1f66);
    pub const VIOLET: Self = Self::rgb(0x7b52e8);
    pub const LILAC: Self = Self::rgb(0xc3b5f7);
    pub const CREAM: Self = Self::rgb(0xfff6e0);
    pub const WHITE: Self = Self::rgb(0xffffff);
    pub const YELLOW: Self = Self::rgb(0xffd23f);
    pub const ORANGE: Self = Self::rgb(0xff9a3c);
    pub const CORAL: Self = Self::rgb(0xff5d73);
    pub const TEAL: Self = Self::rgb(0x2ec4b6);
    pub const SKY: Self = Self::rgb(0x4fb4ff);
    pub const GREEN: Self = Self::rgb(0x5ccb4a);

    pub const fn rgb(rgb: u32) -> Self {
        Self(0xff00_0000 | rgb)
    }

    pub const fn with_alpha(self, alpha: u8) -> Self {
        Self((self.0 & 0x00ff_ffff) | ((alpha as u32) << 24))
    }

    /// Red, green, blue and alpha.
    pub const fn channels(self) -> [u8; 4] {
        self.0.rotate_left(8).to_be_bytes()
    }

    /// This colour moved `percent` of the way to `other`.
    pub fn mixed(self, other: Self, percent: u32) -> Self {
        let (from, to) = (self.0.to_be_bytes(), other.0.to_be_bytes());
        Self(u32::from_be_bytes(std::array::from_fn(|i| {
            ((u32::from(from[i]) * (100 - percent) + u32::from(to[i]) * percent) / 100) as u8
        })))
    }

    pub fn lighter(self, percent: u32) -> Self {
        self.mixed(Self::WHITE, percent)
    }

    /// Shades toward the ink, not toward black, which keeps shadows in the palette.
    pub fn darker(self, percent: u32) -> Self {
        self.mixed(Self::INK, percent)
    }
}
