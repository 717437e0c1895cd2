//! The hot loops: premultiplied `0xAARRGGBB` pixels over one another.
//!
//! Most rows are short, and a compiler's own vector loop leaves short rows to its scalar tail. So
//! these go by whole blocks, each of which compiles to straight vector code on any processor.

use crate::engine::colour::Colour;

pub const BLOCK: usize = 8;

#[inline(always)]
pub fn block_at<T>(row: &[T], at: usize) -> &[T; BLOCK] {
    row[at..].first_chunk().expect("a block lies within its row")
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

#[inline(always)]
fn over(below: u32, above: u32) -> u32 {
    above.wrapping_add(scale(below, !above >> 24))
}

pub fn premultiplied(colour: Colour) -> u32 {
    scale(colour.0 | 0xff00_0000, colour.0 >> 24)
}

#[inline(always)]
pub fn colour_over(row: &mut [u32], colour: u32) {
    if colour >> 24 == 0xff {
        row.fill(colour);
    } else {
        row.iter_mut().for_each(|pixel| *pixel = over(*pixel, colour));
    }
}

/// Blends `above` over a row of the same length. Full opacity, if constant, costs nothing.
#[inline(always)]
pub fn row_over(row: &mut [u32], above: &[u32], opacity: u8) {
    let Some(last) = row.len().checked_sub(BLOCK) else {
        for (pixel, &above) in row.iter_mut().zip(above) {
            *pixel = over(*pixel, faded(above, opacity));
        }
        return;
    };
    // The last block may overlap the one before, so it is worked out before that one is written.
    let tail = block_over(block_at(row, last), block_at(above, last), opacity);
    let mut at = 0;
    while at < last {
        let block = block_over(block_at(row, at), block_at(above, at), opacity);
        row[at..at + BLOCK].copy_from_slice(&block);
        at += BLOCK;
    }
    row[last..].copy_from_slice(&tail);
}

#[inline(always)]
fn block_over(below: &[u32; BLOCK], above: &[u32; BLOCK], opacity: u8) -> [u32; BLOCK] {
    let mut block = *below;
    for lane in 0..BLOCK {
        block[lane] = over(block[lane], faded(above[lane], opacity));
    }
    block
}

#[inline(always)]
fn faded(pixel: u32, opacity: u8) -> u32 {
    if opacity == u8::MAX { pixel } else { scale(pixel, opacity.into()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scaling_rounds_every_value_to_the_nearest() {
        for (value, factor) in (0..=255).flat_map(|value| (0..=255).map(move |f| (value, f))) {
            assert_eq!(
                scale(value * 0x0101_0101, factor),
                (value * factor + 127) / 255 * 0x0101_0101
            );
        }
    }

    #[test]
    fn blocks_blend_each_pixel_once_whatever_the_length() {
        for length in 0..40 {
            let above: Vec<_> =
                (0..length).map(|at| premultiplied(Colour(0x0713_2f55 * (at % 30 + 1)))).collect();
            let mut row = vec![0xff20_80f0; above.len()];
            row_over(&mut row, &above, u8::MAX);
            assert!(
                row.iter()
                    .zip(&above)
                    .all(|(&blended, &above)| blended == over(0xff20_80f0, above))
            );
        }
    }
}
