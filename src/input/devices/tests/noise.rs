//! What devices send that no player did, beside the true input that it resembles.

use super::*;
use crate::engine::key_layout::KeyLayout;
use crate::input::{Calibration, Correction, HalfAxis};

/// Types each key for `hold` ms, one every `period` ms. Returns those that count.
fn typed(device: &Description, codes: &[u16], period: Millis, hold: Millis) -> Vec<Input> {
    let edges = |(nth, &code)| [(period * nth, key(code, 1)), (period * nth + hold, key(code, 0))];
    let mut edges: Vec<_> = (0..).zip(codes).flat_map(edges).collect();
    edges.sort_by_key(|&(at, (.., value))| (at, value));
    let mut plugged = Plugged::new(device);
    let mut inputs: Vec<_> =
        edges.into_iter().flat_map(|(at, edge)| plugged.frame(at, &[edge])).collect();
    inputs.extend(plugged.frame(9000, &[key(2, 0)]));
    inputs.into_iter().filter(|input| input.is_press()).collect()
}

#[test]
fn a_reader_gives_no_coin_and_no_start_whatever_it_types_first_and_however_fast() {
    let digits_only = device((2..12).chain([28]), &[]);
    for card in [&[6, 2, 6, 3, 28][..], &[2, 6, 6, 6, 6, 6, 6, 6, 57, 6, 28], &[6; 12]] {
        for (period, hold) in [(2, 1), (8, 8), (32, 16), (55, 20)] {
            assert_eq!(typed(&keyboard(), card, period, hold), [], "{card:?} every {period} ms");
            assert_eq!(typed(&digits_only, card, period, hold), [], "{card:?} every {period} ms");
        }
    }
}

#[test]
fn people_who_mash_a_keyboard_and_a_coin_acceptors_pulses_lose_nothing() {
    let two_players = [17, 28, 30, 57, 31, 6, 32, 2];
    for (codes, period, hold) in
        [(&two_players[..], 10, 70), (&two_players, 65, 30), (&[6; 9], 70, 25)]
    {
        assert_eq!(typed(&keyboard(), codes, period, hold).len(), codes.len());
    }
}

#[test]
fn letters_follow_the_layout_and_steering_keeps_its_place() {
    let mut keyboard = Plugged::new(&keyboard());
    keyboard.settings.key_layout = KeyLayout::Azerty;
    let meanings = [17, 30, 44, 39, 50].map(|code| match keyboard.frame(0, &[key(code, 1)])[..] {
        [Input::Key { key, .. }] => (key.label(), key.control()),
        _ => (None, None),
    });
    let (up, left) = (Some(Control::Up), Some(Control::Left));
    assert_eq!(
        meanings,
        [(Some('z'), up), (Some('q'), left), (Some('w'), None), (Some('m'), None), (None, None)]
    );
}

#[test]
fn only_what_a_player_can_press_makes_the_cabinet_prompt_for_buttons() {
    let media = [1, 28, 74, 78, 103, 105, 106, 108, 113, 114, 115, 164, 0x100, 0x161];
    let every_axis: Vec<_> = (0..0x30).collect();
    for (description, roles, prompts) in [
        (device(media, &[]), &["media keys"][..], false),
        (device(media, &every_axis), &["media keys"], false),
        (device((2..12).chain([103, 108, 0x160]), &[]), &["remote control"], false),
        (device((71..84).chain([96]), &[]), &["keypad"], false),
        (device([6], &[]), &["encoder"], false),
        (device([28], &[]), &["encoder"], true),
        (device([29, 103, 105, 106, 108, 113], &[]), &["encoder"], true),
        (device((304..316).chain([158, 164]), &[ABS_X, ABS_Y]), &["gamepad"], true),
    ] {
        assert_eq!(description.roles(), roles);
        assert_eq!(Decoder::new(&description, 0).equipment().buttons, prompts, "{description:?}");
    }
}

#[test]
fn one_code_means_one_thing_on_each_players_pad() {
    let left = Source::Axis(HalfAxis { code: ABS_X, is_positive: false });
    let remapped = [
        Remap { source: left, player: Player::Two, control: Control::Up },
        Remap { source: Source::Key(290), player: Player::One, control: Control::Start },
        Remap { source: Source::Key(290), player: Player::Two, control: Control::Back },
    ];
    let expected = [[Control::Left, Control::Start], [Control::Up, Control::Back]];
    for (player, controls) in Player::BOTH.into_iter().zip(expected) {
        let mut pad = Plugged::new(&gamepad());
        pad.settings.remapped = remapped.into();
        pad.decoder.set_seat(Seat::Own(player));
        let presses = controls.map(|control| Input::Button { player, control, pressed: true });
        assert_eq!(pad.frame(0, &[abs(ABS_X, 0), key(290, 1)]), presses);
    }
}

/// Each place that is told of, with the frame in which it is. The finger then lifts.
fn followed(mut panel: Plugged, path: &[(i32, i32)]) -> Vec<(usize, i32, i32)> {
    let frames = path.iter().map(|&(x, y)| landing(1, x, y).to_vec()).chain([vec![LIFT]]);
    let mut told = Vec::new();
    for (nth, frame) in frames.enumerate() {
        for input in panel.frame(16 * nth as Millis, &frame) {
            if let Input::Touch { phase: Phase::Down | Phase::Move, at, .. } = input {
                told.push((nth, at.x, at.y));
            }
        }
    }
    told
}

#[test]
fn a_false_frame_is_no_touch_and_a_quick_swipe_or_a_corner_tap_is() {
    for (path, told) in [
        (&[(500, 500), (100, 900), (510, 500)][..], &[(0, 500, 500), (2, 510, 500)][..]),
        (&[(900, 900), (1000, 1000), (890, 900)], &[(0, 900, 900), (2, 890, 900)]),
        (&[(0, 0), (500, 500)], &[(1, 500, 500)]),
        (&[(500, 500), (1000, 480)], &[(0, 500, 500)]),
        (&[(4095, 4095), (4090, 4095)], &[]),
        (&[(500, -600)], &[]),
        (&[(50, 500), (300, 500), (900, 500)], &[(0, 50, 500), (1, 300, 500), (2, 900, 500)]),
        (&[(100, 500), (600, 500), (900, 500)], &[(0, 100, 500), (2, 900, 500)]),
        (&[(100, 500), (900, 500)], &[(0, 100, 500), (2, 900, 500)]),
        (&[(990, 990)], &[(0, 990, 990)]),
        (&[(1040, 500)], &[(0, 999, 500)]),
        (&[(1000, 1000)], &[(1, 999, 999)]),
    ] {
        assert_eq!(followed(Plugged::new(&slotted()), path), told, "{path:?}");
    }
}

#[test]
fn calibration_mends_a_panel_that_declares_the_wrong_ranges() {
    let tap = |scale: (i32, i32), correction, (x, y)| {
        let mut panel = Plugged::new(&slotted());
        panel.settings.correction = correction;
        let (_, x, y) = followed(panel, &[(x * scale.0 / 10, y * scale.1 / 10)])[0];
        [x, y].map(|pixel| (f64::from(pixel) + 0.5) / 1000.0)
    };
    for scale in [(17, 6), (51, 85), (2, 2)] {
        let pairs = [(120, 120), (880, 120), (880, 880), (120, 880), (500, 500)].map(|cross| {
            (tap(scale, Correction::Measuring, cross), tap((10, 10), Correction::None, cross))
        });
        let [x, y] =
            tap(scale, Correction::Calibrated(Calibration::fit(&pairs).unwrap()), (980, 20));
        assert!((x - 0.98).abs() < 0.004 && (y - 0.02).abs() < 0.004, "{scale:?}: {x}, {y}");
    }
}
