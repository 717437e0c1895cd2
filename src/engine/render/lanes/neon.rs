//! For 64-bit Arm. Its loads part eight pixels into one register for each channel.

#![allow(unsafe_code)]

use std::arch::aarch64::*;

use bytemuck::cast;

use super::{BLOCK, Block, Lanes, U16x16};

/// Proof that the processor has NEON.
#[derive(Clone, Copy)]
pub struct Neon(());

impl Neon {
    pub fn detect() -> Option<Self> {
        cfg!(target_feature = "neon").then_some(Self(()))
    }

    /// Blue, green, red and alpha.
    #[inline(always)]
    fn load(self, block: &Block) -> [uint8x8_t; 4] {
        // SAFETY: `self` is the proof, and a block is the 32 bytes that are read.
        let channels = unsafe { vld4_u8(block.as_ptr().cast()) };
        [channels.0, channels.1, channels.2, channels.3]
    }

    #[inline(always)]
    fn store(self, block: &mut Block, [blue, green, red, alpha]: [uint8x8_t; 4]) {
        // SAFETY: `self` is the proof, and a block is the 32 bytes that are written.
        unsafe { vst4_u8(block.as_mut_ptr().cast(), uint8x8x4_t(blue, green, red, alpha)) }
    }

    /// Each value times its factor over 255, rounded.
    #[inline(always)]
    fn scale(self, values: uint8x8_t, factors: uint8x8_t) -> uint8x8_t {
        // SAFETY: `self` is the proof.
        unsafe {
            let product = vmull_u8(values, factors);
            vraddhn_u16(product, vrshrq_n_u16::<8>(product))
        }
    }
}

impl Lanes for Neon {
    #[inline(always)]
    fn blend(self, below: &mut Block, above: &Block) {
        let (mut channels, above) = (self.load(below), self.load(above));
        for (channel, added) in channels.iter_mut().zip(above) {
            // SAFETY: `self` is the proof.
            *channel = unsafe { vadd_u8(added, self.scale(*channel, vmvn_u8(above[3]))) };
        }
        self.store(below, channels);
    }

    #[inline(always)]
    fn faded(self, block: &Block, opacity: u8) -> Block {
        // SAFETY: `self` is the proof.
        let (mut faded, factors) = ([0; BLOCK], unsafe { vdup_n_u8(opacity) });
        self.store(&mut faded, self.load(block).map(|channel| self.scale(channel, factors)));
        faded
    }

    #[inline(always)]
    fn scale_565(self, pixels: U16x16, factors: U16x16, rounding: U16x16) -> U16x16 {
        let [pixels, factors, rounding]: [[uint16x8_t; 2]; 3] = cast([pixels, factors, rounding]);
        // SAFETY: `self` is the proof.
        let half = |half: usize| unsafe {
            // Each product is made as high in its lane as it can go, which spares shifting it there.
            let (pixels, factors, rounding) = (pixels[half], factors[half], rounding[half]);
            let five_bits =
                |channel| vmlaq_u16(vshlq_n_u16::<3>(rounding), channel, vshlq_n_u16::<3>(factors));
            let red = five_bits(vshrq_n_u16::<11>(pixels));
            let blue = five_bits(vandq_u16(pixels, vdupq_n_u16(31)));
            let green = vandq_u16(vshrq_n_u16::<3>(pixels), vdupq_n_u16(63 << 2));
            let green = vmlaq_u16(vshlq_n_u16::<2>(rounding), green, factors);
            vsriq_n_u16::<11>(vsriq_n_u16::<5>(red, green), blue)
        };
        cast([half(0), half(1)])
    }

    #[inline(always)]
    fn add_565(self, first: U16x16, second: U16x16) -> U16x16 {
        let [first, second]: [[uint16x8_t; 2]; 2] = cast([first, second]);
        // SAFETY: `self` is the proof.
        cast(unsafe { [vaddq_u16(first[0], second[0]), vaddq_u16(first[1], second[1])] })
    }
}
