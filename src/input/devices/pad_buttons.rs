//! What a gamepad's buttons mean with no config.
//!
//! A driver that knows the pad gives each button the code of its name. The generic driver numbers
//! them in a row, so one code is Start on one pad and a shoulder button on another.

use super::codes::BTN_DPAD_UP;
use crate::input::Control;

const BTN_SOUTH: u16 = 0x130;
const BTN_C: u16 = 0x132;
const BTN_SELECT: u16 = 0x13a;
const BTN_START: u16 = 0x13b;
const BTN_THUMBR: u16 = 0x13e;
/// Xbox 360 receivers and dance mats send left, right, up and down from here on.
const BTN_TRIGGER_HAPPY1: u16 = 0x2c0;

/// `buttons` are one player's, in order.
pub fn meaning(code: u16, buttons: &[u16]) -> Option<Control> {
    use Control::{Back, Down, Left, Right, Start, Up};
    // A row has no gap at `BTN_C`, and one that goes on to the last name is Android's layout.
    let has = |code| buttons.contains(&code);
    let is_named = has(BTN_SOUTH) && (!has(BTN_C) || has(BTN_THUMBR));
    let place = buttons.iter().position(|&button| button == code);
    let nth_from =
        |first: u16, ways: [_; 4]| ways.get(usize::from(code.checked_sub(first)?)).copied();
    match (place, code) {
        (Some(0), _) | (_, BTN_START) => Some(Start),
        (Some(1), _) => Some(Back),
        (_, BTN_SELECT) if is_named => Some(Back),
        (None, BTN_TRIGGER_HAPPY1..) if is_named && !has(BTN_C) => {
            nth_from(BTN_TRIGGER_HAPPY1, [Left, Right, Up, Down])
        }
        // Select and Start come after four face buttons and four shoulder buttons.
        (Some(8), _) if !is_named && buttons.len() >= 10 => Some(Back),
        (Some(9), _) if !is_named => Some(Start),
        _ => nth_from(BTN_DPAD_UP, [Up, Down, Left, Right]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn start_and_back_are_found_however_the_buttons_are_numbered() {
        let xbox = [304, 305, 307, 308, 310, 311, 314, 315, 316, 317, 318];
        let playstation = [304, 305, 307, 308, 310, 311, 312, 313, 314, 315, 316, 317, 318];
        for (buttons, starts, backs) in [
            (Vec::from_iter(288..300), &[288, 297][..], &[289, 296][..]),
            (Vec::from_iter(288..292), &[288], &[289]),
            (Vec::from_iter(256..266), &[256, 265], &[257, 264]),
            (Vec::from_iter(704..716), &[704, 713], &[705, 712]),
            (Vec::from_iter(304..314), &[304, 313], &[305, 312]),
            (Vec::from_iter(304..320), &[304, 315], &[305, 314]),
            (xbox.into(), &[304, 315], &[305, 314]),
            (playstation.into(), &[304, 315], &[305, 314]),
        ] {
            let those = |control| -> Vec<_> {
                buttons
                    .iter()
                    .copied()
                    .filter(|&it| meaning(it, &buttons) == Some(control))
                    .collect()
            };
            assert_eq!([those(Control::Start), those(Control::Back)], [starts, backs]);
        }
    }
}
