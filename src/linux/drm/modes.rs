//! Choosing among the modes that a screen offers.

use std::cmp::Reverse;

use crate::engine::geometry::Size;

const FULL_HD: Size = Size::new(1920, 1080);
/// A screen of up to this many pixels, either way up, keeps its own mode.
const LARGEST_NATIVE: Size = Size::new(1920, 1200);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Offer {
    pub size: Size,
    pub hertz: u32,
    pub is_preferred: bool,
    pub is_interlaced: bool,
}

/// The index of the best offer. `wanted` counts only if it is on offer.
pub fn choose(offers: &[Offer], wanted: Option<Size>) -> Option<usize> {
    let native = offers.iter().find(|offer| offer.is_preferred).or(offers.first())?.size;
    let shape = |size: Size| size.width * 20 / size.height.max(1);
    let rank = |&index: &usize| {
        let Offer { size, hertz, is_interlaced, is_preferred } = offers[index];
        let is_too_large = size.area() > FULL_HD.area();
        (
            Some(size) != wanted,
            size != native || native.area() > LARGEST_NATIVE.area(),
            is_too_large,
            // Where all are too large, the screen's own is drawn at half its size.
            is_too_large && size != native,
            is_interlaced,
            hertz < 50,
            shape(size) != shape(native),
            Reverse(size.area()),
            hertz.abs_diff(60),
            !is_preferred,
        )
    };
    (0..offers.len()).min_by_key(rank)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first is the screen's own.
    fn chosen(modes: &str, wanted: Option<&str>) -> String {
        let offer = |(index, mode): (usize, &str)| {
            let (size, rate) = mode.split_once('@').unwrap();
            let hertz = rate.trim_end_matches('i').parse().unwrap();
            let (is_preferred, is_interlaced) = (index == 0, rate.ends_with('i'));
            Offer { size: size.parse().unwrap(), hertz, is_preferred, is_interlaced }
        };
        let offers: Vec<_> = modes.split(' ').enumerate().map(offer).collect();
        let index = choose(&offers, wanted.map(|size| size.parse().unwrap())).unwrap();
        modes.split(' ').nth(index).unwrap().into()
    }

    #[test]
    fn auto_takes_1080p_or_less_on_a_large_screen_and_any_other_as_it_is() {
        let television = "3840x2160@30 1920x1080@120 1920x1080@60i 1920x1080@60 1920x1080@24 \
                          1600x1200@60 1280x720@50 1280x720@60";
        assert_eq!(chosen(television, None), "1920x1080@60");
        assert_eq!(chosen(television, Some("1280x720")), "1280x720@60");
        assert_eq!(chosen(television, Some("999x999")), "1920x1080@60");
        assert_eq!(chosen("2560x1440@60 1280x1024@60 1280x720@60", None), "1280x720@60");
        assert_eq!(chosen("1024x600@60 1920x1080@60", None), "1024x600@60");
        assert_eq!(chosen("1200x1920@60 600x960@60", None), "1200x1920@60");
        assert_eq!(chosen("3840x2160@60 4096x2160@60", None), "3840x2160@60");
    }
}
