//! Whose control each stick and button works.

use super::Control::*;
use super::Player::{One, Two};
use super::*;

const ABS_RZ: u16 = 5;

pub fn xin_mo() -> Description {
    let switched = |code| (code, Axis { least: -1, most: 1 });
    Description {
        axes: [ABS_X, ABS_Y, ABS_Z, ABS_RX].map(switched).into(),
        ..device((0x120..0x130).chain(0x2c0..0x2c6), &[])
    }
}

pub fn ipac() -> Description {
    Description { vendor: 0xd209, ..keyboard() }
}

fn press(player: Player, control: Control) -> Input {
    Input::Button { player, control, pressed: true }
}

fn assert_presses(device: &Description, presses: &[(Change, Player, Control)]) {
    for &(change, player, control) in presses {
        assert_eq!(Plugged::new(device).frame(0, &[change]), [press(player, control)]);
    }
    assert!(Plugged::new(device).decoder.equipment().second_stick);
}

#[test]
fn a_xin_mos_further_axes_and_later_buttons_are_the_second_players() {
    assert_presses(
        &xin_mo(),
        &[
            (abs(ABS_X, -1), One, Left),
            (abs(ABS_Y, 1), One, Down),
            (key(0x120, 1), One, Start),
            (key(0x121, 1), One, Back),
            (abs(ABS_Z, -2), Two, Left),
            (abs(ABS_Z, 1), Two, Right),
            (abs(ABS_RX, -1), Two, Up),
            (abs(ABS_RX, 1), Two, Down),
            (key(0x12b, 1), Two, Start),
            (key(0x12c, 1), Two, Back),
        ],
    );
    let wide = Description { vendor: 0x16c0, ..device(288..300, &[ABS_X, ABS_Y, ABS_Z, ABS_RX]) };
    assert_presses(&wide, &[(abs(ABS_Z, 0), Two, Left), (key(294, 1), Two, Start)]);
}

#[test]
fn two_players_push_the_same_way_without_hiding_each_other() {
    let mut encoder = Plugged::new(&xin_mo());
    let both = encoder.frame(0, &[abs(ABS_X, 1), abs(ABS_Z, 1)]);
    assert_eq!(both, [press(One, Right), press(Two, Right)]);
    assert_eq!(encoder.frame(99, &[abs(ABS_X, 0)]), [button(Right, false)]);
    assert_eq!(encoder.unplug(), [Input::Button { player: Two, control: Right, pressed: false }]);
}

#[test]
fn a_gamepads_right_stick_and_triggers_are_nobodys() {
    for (vendor, axes) in [
        (0x045e, &[ABS_X, ABS_Y, ABS_Z, ABS_RX, ABS_RY, ABS_RZ][..]),
        (0x0079, &[ABS_X, ABS_Y, ABS_Z, ABS_RX, ABS_RZ]),
        (0x16c0, &[ABS_X, ABS_Y, ABS_Z, ABS_RX, ABS_RY, ABS_RZ]),
        (0x16c0, &[ABS_X, ABS_Y, ABS_Z, ABS_RZ]),
    ] {
        let pad = Description { vendor, ..device(288..300, axes) };
        let others = [abs(ABS_Z, 0), abs(ABS_RX, 1000), abs(ABS_RZ, 0), key(294, 1)];
        assert_eq!((pad.sticks(), Plugged::new(&pad).frame(0, &others)), (1, vec![]));
    }
}

#[test]
fn an_ipacs_second_stick_is_the_second_players_and_its_coins_are_not() {
    assert_presses(
        &ipac(),
        &[
            (key(19, 1), Two, Up),
            (key(33, 1), Two, Down),
            (key(32, 1), Two, Left),
            (key(34, 1), Two, Right),
            (key(30, 1), Two, Start),
            (key(3, 1), Two, Start),
            (key(31, 1), Two, Back),
            (key(103, 1), One, Up),
            (key(2, 1), One, Start),
            (key(7, 1), One, Coin),
        ],
    );
    let typed = Input::Key { key: Key::Character('r'), pressed: true };
    assert_eq!(Plugged::new(&keyboard()).frame(0, &[key(19, 1)]), [typed]);
}

#[test]
fn only_what_a_player_can_steer_with_has_a_stick() {
    let remote_control = device([1, 2, 3, 28, 103, 105, 106, 108], &[]);
    for (description, sticks) in [
        (gamepad(), 1),
        (device((0x130..0x134).chain(0x220..0x224), &[]), 1),
        (device([1, 23, 24, 28, 29, 56, 103, 105, 106, 108], &[]), 1),
        (remote_control, 0),
        (device(288..300, &[]), 0),
        (device((1..128).chain(288..300), &[ABS_X, ABS_Y]), 0),
        (keyboard(), 0),
        (slotted(), 0),
    ] {
        assert_eq!(description.sticks(), sticks, "{description:?}");
    }
}

#[test]
fn the_second_pad_follows_the_owners_keys_as_its_own_player() {
    let mut pad = Plugged::new(&gamepad());
    pad.decoder.set_seat(Seat::Own(Two));
    pad.settings.remapped = [(290, Back), (291, Coin)]
        .map(|(code, control)| Remap { source: Source::Key(code), player: One, control })
        .into();
    assert_eq!(
        pad.frame(0, &[abs(ABS_Y, 0), key(288, 1), key(290, 1), key(291, 1)]),
        [press(Two, Up), press(Two, Start), press(Two, Back), press(One, Coin)]
    );
}

#[test]
fn a_key_given_to_the_second_player_is_theirs_on_a_keyboard() {
    let mut keyboard = Plugged::new(&keyboard());
    keyboard.settings.remapped = vec![Remap { source: Source::Key(23), player: Two, control: Up }];
    assert_eq!(keyboard.frame(0, &[key(23, 1)]), [press(Two, Up)]);
}

#[test]
fn a_button_held_while_its_pad_changes_player_is_released_for_the_old_one() {
    let mut pad = Plugged::new(&gamepad());
    pad.frame(0, &[key(288, 1)]);
    pad.decoder.set_seat(Seat::Own(Two));
    assert_eq!(pad.frame(99, &[key(288, 0)]), [button(Start, false)]);
}
