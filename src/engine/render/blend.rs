//! The hot loops: premultiplied `0xAARRGGBB` pixels over one another.

use crate::engine::colour::Colour;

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

pub fn colour_over(row: &mut [u32], colour: u32) {
    if colour >> 24 == 0xff {
        row.fill(colour);
    } else {
        row.iter_mut().for_each(|pixel| *pixel = over(*pixel, colour));
    }
}

pub fn row_over(row: &mut [u32], above: &[u32]) {
    row.iter_mut().zip(above).for_each(|(pixel, &above)| *pixel = over(*pixel, above));
}

pub fn faded_row_over(row: &mut [u32], above: &[u32], opacity: u8) {
    for (pixel, &above) in row.iter_mut().zip(above) {
        *pixel = over(*pixel, scale(above, opacity.into()));
    }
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
}
