//! The hot arithmetic, on 32 bytes of pixels at a time.
//!
//! [`Scalar`] defines the results. The vector versions give the very same bits, so a picture does
//! not depend on the processor that drew it.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "aarch64")]
mod neon;

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub use self::Scalar as Vector;
#[cfg(target_arch = "x86_64")]
pub use self::avx2::Avx2 as Vector;
#[cfg(target_arch = "aarch64")]
pub use self::neon::Neon as Vector;
use crate::engine::colour::Colour;

pub const BLOCK: usize = 8;
/// Premultiplied `0xAARRGGBB` pixels.
pub type Block = [u32; BLOCK];
/// Pixels of 5, 6 and 5 bits, or a number for each.
pub type U16x16 = [u16; 2 * BLOCK];

pub trait Lanes: Copy {
    /// Runs a hot loop as a function of its own, compiled for these lanes. The loop and all that it
    /// calls must be `#[inline(always)]`, or they will be compiled without the wider instructions.
    #[inline(never)]
    fn run(self, hot_loop: impl FnOnce()) {
        hot_loop();
    }

    fn blend(self, below: &mut Block, above: &Block);
    fn faded(self, block: &Block, opacity: u8) -> Block;
    /// Each channel times its pixel's factor, plus its rounding, over 256.
    fn scale_565(self, pixels: U16x16, factors: U16x16, rounding: U16x16) -> U16x16;
    /// No channel of the sum may overflow.
    fn add_565(self, first: U16x16, second: U16x16) -> U16x16;
}

#[derive(Clone, Copy)]
pub struct Scalar;

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
impl Scalar {
    pub fn detect() -> Option<Self> {
        None
    }
}

impl Lanes for Scalar {
    #[inline(always)]
    fn blend(self, below: &mut Block, above: &Block) {
        for lane in 0..BLOCK {
            below[lane] = above[lane].wrapping_add(scale(below[lane], !above[lane] >> 24));
        }
    }

    #[inline(always)]
    fn faded(self, block: &Block, opacity: u8) -> Block {
        block.map(|pixel| scale(pixel, opacity.into()))
    }

    #[inline(always)]
    fn scale_565(self, mut pixels: U16x16, factors: U16x16, rounding: U16x16) -> U16x16 {
        for lane in 0..2 * BLOCK {
            let scale = |shift: u16, most: u16| {
                ((((pixels[lane] >> shift) & most) * factors[lane] + rounding[lane]) >> 8) << shift
            };
            pixels[lane] = scale(11, 31) | scale(5, 63) | scale(0, 31);
        }
        pixels
    }

    #[inline(always)]
    fn add_565(self, first: U16x16, second: U16x16) -> U16x16 {
        std::array::from_fn(|lane| first[lane] + second[lane])
    }
}

/// Each channel times `factor / 255`, rounded. Two channels share each multiplication.
#[inline(always)]
fn scale(pixel: u32, factor: u32) -> u32 {
    const PAIR: u32 = 0x00ff_00ff;
    let scale_pair = |pair: u32| {
        let product = pair.wrapping_mul(factor).wrapping_add(0x0080_0080);
        (product.wrapping_add((product >> 8) & PAIR) >> 8) & PAIR
    };
    scale_pair(pixel & PAIR) | (scale_pair((pixel >> 8) & PAIR) << 8)
}

pub fn premultiplied(colour: Colour) -> u32 {
    scale(colour.0 | 0xff00_0000, colour.0 >> 24)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn byte_pairs() -> impl Iterator<Item = (u32, u32)> {
        (0..=255).flat_map(|first| (0..=255).map(move |second| (first, second)))
    }

    #[test]
    fn scaling_rounds_every_value_to_the_nearest() {
        for (value, factor) in byte_pairs() {
            let nearest = (value * factor + 127) / 255;
            assert_eq!(scale(value * 0x0101_0101, factor), nearest * 0x0101_0101);
        }
    }

    /// Every value meets every alpha in each channel, and no two channels or lanes are alike.
    #[test]
    fn vectors_give_the_same_bits_as_the_scalar_loop() {
        let Some(vector) = Vector::detect() else { return };
        for (value, alpha) in byte_pairs() {
            let pixel = |seed: u32| u32::from_le_bytes([0, 67, 131, 199].map(|n| (seed + n) as u8));
            let below: Block = std::array::from_fn(|lane| pixel(value + 29 * lane as u32));
            let above: Block = std::array::from_fn(|lane| {
                premultiplied(Colour(below[7 - lane]).with_alpha((alpha + 37 * lane as u32) as u8))
            });
            let shorts: U16x16 = bytemuck::cast(below);
            let factors = std::array::from_fn(|lane| (alpha as u16 + 19 * lane as u16) % 257);
            let rounding = shorts.map(|pixel| pixel % 251);

            let (mut ours, mut expected) = (below, below);
            vector.blend(&mut ours, &above);
            Scalar.blend(&mut expected, &above);
            assert_eq!(ours, expected);
            assert_eq!(vector.faded(&below, alpha as u8), Scalar.faded(&below, alpha as u8));
            let scaled = vector.scale_565(shorts, factors, rounding);
            assert_eq!(scaled, Scalar.scale_565(shorts, factors, rounding));
            assert_eq!(vector.add_565(factors, rounding), Scalar.add_565(factors, rounding));
        }
    }
}
