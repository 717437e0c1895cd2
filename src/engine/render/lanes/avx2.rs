//! For PCs, on which AVX2 has to be asked for.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Block, Lanes, U16x16};

/// Proof that the processor has AVX2, which is all that the unsafe code here needs: none of these
/// instructions touches memory.
#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }

    /// Each channel times its pixel's factor over 255. `factors` holds each twice, in 16 bits.
    #[inline(always)]
    fn scale(self, pixels: __m256i, factors: __m256i) -> __m256i {
        // SAFETY: `self` is the proof.
        unsafe {
            let (half, by_255) = (_mm256_set1_epi16(128), _mm256_set1_epi16(257));
            let even =
                _mm256_mullo_epi16(_mm256_and_si256(pixels, _mm256_set1_epi16(255)), factors);
            let odd = _mm256_mullo_epi16(_mm256_srli_epi16::<8>(pixels), factors);
            let even = _mm256_mulhi_epu16(_mm256_add_epi16(even, half), by_255);
            let odd = _mm256_mulhi_epu16(_mm256_add_epi16(odd, half), by_255);
            _mm256_or_si256(even, _mm256_slli_epi16::<8>(odd))
        }
    }
}

impl Lanes for Avx2 {
    fn run(self, hot_loop: impl FnOnce()) {
        #[target_feature(enable = "avx2")]
        unsafe fn with_avx2(hot_loop: impl FnOnce()) {
            hot_loop();
        }
        // SAFETY: `self` is the proof.
        unsafe { with_avx2(hot_loop) }
    }

    #[inline(always)]
    fn blend(self, below: &mut Block, above: &Block) {
        /// Picks each pixel's fourth byte into both of its halves.
        const ALPHAS: [u32; 4] = [0x8003_8003, 0x8007_8007, 0x800b_800b, 0x800f_800f];
        // SAFETY: `self` is the proof.
        *below = cast(unsafe {
            let inverse = _mm256_xor_si256(cast(*above), _mm256_set1_epi8(-1));
            let clearness = _mm256_shuffle_epi8(inverse, cast([ALPHAS; 2]));
            _mm256_add_epi8(cast(*above), self.scale(cast(*below), clearness))
        });
    }

    #[inline(always)]
    fn faded(self, block: &Block, opacity: u8) -> Block {
        cast(self.scale(cast(*block), cast([u16::from(opacity); 16])))
    }

    #[inline(always)]
    fn scale_565(self, pixels: U16x16, factors: U16x16, rounding: U16x16) -> U16x16 {
        let (pixels, factors, rounding) = (cast(pixels), cast(factors), cast(rounding));
        // SAFETY: `self` is the proof.
        cast(unsafe {
            let red = _mm256_srli_epi16::<11>(pixels);
            let green = _mm256_and_si256(_mm256_srli_epi16::<5>(pixels), _mm256_set1_epi16(63));
            let blue = _mm256_and_si256(pixels, _mm256_set1_epi16(31));
            let red = _mm256_add_epi16(_mm256_mullo_epi16(red, factors), rounding);
            let green = _mm256_add_epi16(_mm256_mullo_epi16(green, factors), rounding);
            let blue = _mm256_add_epi16(_mm256_mullo_epi16(blue, factors), rounding);
            let red = _mm256_slli_epi16::<11>(_mm256_srli_epi16::<8>(red));
            let green = _mm256_slli_epi16::<5>(_mm256_srli_epi16::<8>(green));
            _mm256_or_si256(_mm256_or_si256(red, green), _mm256_srli_epi16::<8>(blue))
        })
    }

    #[inline(always)]
    fn add_565(self, first: U16x16, second: U16x16) -> U16x16 {
        // SAFETY: `self` is the proof.
        cast(unsafe { _mm256_add_epi16(cast(first), cast(second)) })
    }
}
