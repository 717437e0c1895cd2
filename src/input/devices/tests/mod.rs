//! Synthetic devices and events, written for these tests. None is a recording.

use proptest::prelude::*;

use super::codes::*;
use super::*;
use crate::engine::Millis;
use crate::engine::geometry::{Point, Rotation, Size};
use crate::input::{Control, Input, Key, Phase, Player, Remap, Source};

mod noise;
mod players;

type Change = (u16, u16, i32);

const LIFT: Change = (EV_ABS, ABS_MT_TRACKING_ID, -1);
const NEXT_CONTACT: Change = (EV_SYN, SYN_MT_REPORT, 0);

/// Its axes run from 0 to 1000, so on the picture of 1000x1000 a raw value is a pixel.
fn device(keys: impl IntoIterator<Item = u16>, axes: &[u16]) -> Description {
    Description {
        keys: keys.into_iter().collect(),
        axes: axes.iter().map(|&code| (code, Axis { least: 0, most: 1000 })).collect(),
        ..Description::default()
    }
}

fn slotted() -> Description {
    device([BTN_TOUCH], &[ABS_MT_SLOT, ABS_MT_TRACKING_ID, ABS_MT_POSITION_X, ABS_MT_POSITION_Y])
}

fn anonymous() -> Description {
    device([BTN_TOUCH], &[ABS_MT_POSITION_X, ABS_MT_POSITION_Y])
}

fn resistive() -> Description {
    device([BTN_TOUCH], &[ABS_X, ABS_Y, ABS_PRESSURE])
}

fn keyboard() -> Description {
    device(1..128, &[])
}

fn gamepad() -> Description {
    device(288..300, &[ABS_X, ABS_Y, ABS_Z, ABS_HAT0X, ABS_HAT0Y])
}

fn mouse() -> Description {
    Description { relative_axes: [REL_X, REL_Y].into(), ..device([BTN_LEFT], &[]) }
}

fn abs(code: u16, value: i32) -> Change {
    (EV_ABS, code, value)
}

fn key(code: u16, value: i32) -> Change {
    (EV_KEY, code, value)
}

fn landing(id: i32, x: i32, y: i32) -> [Change; 3] {
    [abs(ABS_MT_TRACKING_ID, id), abs(ABS_MT_POSITION_X, x), abs(ABS_MT_POSITION_Y, y)]
}

fn touch(finger: u8, phase: Phase, x: i32, y: i32) -> Input {
    Input::Touch { finger, phase, at: Point::new(x, y) }
}

fn button(control: Control, pressed: bool) -> Input {
    Input::button(control, pressed)
}

struct Plugged {
    decoder: Decoder,
    settings: Settings,
}

impl Plugged {
    fn new(device: &Description) -> Self {
        let settings = Settings { picture: Size::square(1000), ..Settings::default() };
        Self { decoder: Decoder::new(device, 0), settings }
    }

    fn frame(&mut self, at: Millis, changes: &[Change]) -> Vec<Input> {
        let mut inputs = Vec::new();
        for &(kind, code, value) in changes.iter().chain(&[(EV_SYN, SYN_REPORT, 0)]) {
            let event = Event { at, kind, code, value };
            if self.decoder.feed(event, &self.settings, &mut inputs) == Stream::Broken {
                self.decoder.release_all(&mut inputs);
            }
        }
        inputs
    }

    fn wait(&mut self) -> Vec<Input> {
        let mut inputs = Vec::new();
        self.decoder.advance_to(self.decoder.next_deadline().unwrap(), &self.settings, &mut inputs);
        inputs
    }

    fn unplug(mut self) -> Vec<Input> {
        let mut inputs = Vec::new();
        self.decoder.release_all(&mut inputs);
        inputs
    }
}

#[test]
fn devices_are_known_by_what_they_can_do() {
    let pointer = Description { properties: [INPUT_PROP_POINTER].into(), ..slotted() };
    let direct_with_function_keys =
        Description { properties: [INPUT_PROP_DIRECT].into(), ..device(59..65, &[ABS_X, ABS_Y]) };
    for (description, roles) in [
        (slotted(), &["multitouch screen"][..]),
        (resistive(), &["resistive touchscreen"]),
        (device([BTN_LEFT], &[ABS_X, ABS_Y]), &["touchscreen"]),
        (device((1..128).chain([BTN_TOUCH]), &[ABS_X, ABS_Y]), &["keyboard"]),
        (Description { name: "Ultimarc I-PAC 2".into(), ..keyboard() }, &["encoder"]),
        (device([1, 23, 24, 28, 103, 116], &[]), &["encoder"]),
        (gamepad(), &["gamepad"]),
        (device(0x100..0x108, &[ABS_X, ABS_Y]), &["gamepad"]),
        (device([], &[ABS_MT_POSITION_X, ABS_MT_POSITION_Y]), &["multitouch screen"]),
        (device([158, 102, BTN_TOUCH], &[ABS_X, ABS_Y]), &["touchscreen"]),
        (direct_with_function_keys, &["touchscreen"]),
        (device([], &(0..0x40).collect::<Vec<_>>()), &[]),
        (device([], &[ABS_X, ABS_Y, ABS_Z]), &[]),
        (mouse(), &["mouse"]),
        (pointer, &[]),
        (device([BTN_TOUCH, BTN_TOOL_FINGER], &[ABS_X, ABS_Y]), &[]),
        (device([116], &[]), &[]),
    ] {
        assert_eq!(description.roles(), roles, "{description:?}");
    }
}

#[test]
fn two_fingers_land_in_one_frame_and_a_slot_remembers_its_place() {
    let mut panel = Plugged::new(&slotted());
    let both = [&landing(1, 250, 500)[..], &[abs(ABS_MT_SLOT, 1)], &landing(2, 750, 125)].concat();
    assert_eq!(
        panel.frame(0, &both),
        [touch(0, Phase::Down, 250, 500), touch(1, Phase::Down, 750, 125)]
    );
    assert_eq!(panel.frame(50, &[LIFT]), [touch(1, Phase::Up, 750, 125)]);
    let again = [abs(ABS_MT_TRACKING_ID, 3), abs(ABS_MT_POSITION_Y, 250)];
    assert_eq!(panel.frame(90, &again), [touch(1, Phase::Down, 750, 250)]);
}

#[test]
fn a_tap_that_begins_and_ends_in_one_frame_counts() {
    let inputs = Plugged::new(&slotted()).frame(0, &[&landing(1, 250, 500)[..], &[LIFT]].concat());
    assert_eq!(inputs, [touch(0, Phase::Down, 250, 500), touch(0, Phase::Up, 250, 500)]);
}

#[test]
fn nameless_contacts_are_followed_whatever_their_order() {
    let at = |x| [abs(ABS_MT_POSITION_X, x), abs(ABS_MT_POSITION_Y, 500), NEXT_CONTACT];
    let mut panel = Plugged::new(&anonymous());
    panel.frame(0, &at(125));
    assert_eq!(
        panel.frame(20, &[at(875), at(250)].concat()),
        [touch(0, Phase::Move, 250, 500), touch(1, Phase::Down, 875, 500)]
    );
    assert_eq!(panel.frame(40, &at(875)), [touch(0, Phase::Up, 250, 500)]);
    assert_eq!(panel.frame(60, &[]), [touch(1, Phase::Up, 875, 500)]);
}

#[test]
fn a_panel_that_clicks_like_a_mouse_taps_where_it_says() {
    let mut panel = Plugged::new(&device([BTN_LEFT], &[ABS_X, ABS_Y]));
    assert_eq!(panel.frame(0, &[abs(ABS_X, 250), abs(ABS_Y, 750)]), []);
    assert_eq!(panel.frame(9, &[key(BTN_LEFT, 1)]), [touch(0, Phase::Down, 250, 750)]);
}

#[test]
fn every_way_of_saying_down_and_up_gives_one_tap_each_time() {
    let many = [abs(ABS_MT_POSITION_X, 250), abs(ABS_MT_POSITION_Y, 750)];
    let one = [abs(ABS_X, 250), abs(ABS_Y, 750)];
    let both = [ABS_X, ABS_Y, ABS_MT_SLOT, ABS_MT_POSITION_X, ABS_MT_POSITION_Y];
    for (description, place, (kind, code), lifted) in [
        (anonymous(), many, (EV_ABS, ABS_MT_TOUCH_MAJOR), 0),
        (anonymous(), many, (EV_ABS, ABS_MT_PRESSURE), 0),
        (anonymous(), many, (EV_ABS, ABS_MT_TRACKING_ID), -1),
        (anonymous(), many, (EV_KEY, BTN_TOUCH), 0),
        (device([BTN_TOUCH, BTN_LEFT], &[ABS_X, ABS_Y]), one, (EV_KEY, BTN_LEFT), 0),
        (device([BTN_TOUCH, BTN_LEFT], &[ABS_X, ABS_Y]), one, (EV_KEY, BTN_TOUCH), 0),
        (device([], &[ABS_X, ABS_Y, ABS_PRESSURE]), one, (EV_ABS, ABS_PRESSURE), 0),
        (device([BTN_TOUCH], &both), one, (EV_KEY, BTN_TOUCH), 0),
    ] {
        let mut panel = Plugged::new(&description);
        let say = |value| [place[0], place[1], (kind, code, value), NEXT_CONTACT];
        for at in [0, 1000] {
            assert_eq!(
                [panel.frame(at, &say(1)), panel.frame(at + 200, &say(lifted))].concat(),
                [touch(0, Phase::Down, 250, 750), touch(0, Phase::Up, 250, 750)],
                "{code:#x} on {description:?}"
            );
        }
    }
}

#[test]
fn a_light_or_lingering_nameless_finger_is_one_touch() {
    let mut panel = Plugged::new(&anonymous());
    let finger = |size, pressure| {
        let place = [abs(ABS_MT_POSITION_X, 250), abs(ABS_MT_POSITION_Y, 750)];
        [place[0], place[1], abs(ABS_MT_TOUCH_MAJOR, size), abs(ABS_MT_PRESSURE, pressure)]
    };
    assert_eq!(panel.frame(0, &finger(1, 40)), [touch(0, Phase::Down, 250, 750)]);
    assert_eq!(panel.frame(20, &[&finger(0, 35)[..], &[key(BTN_TOUCH, 1)]].concat()), []);
    assert_eq!(panel.frame(40, &finger(0, 0)), []);
    let released = [&finger(1, 9)[..], &[key(BTN_TOUCH, 0)]].concat();
    assert_eq!(panel.frame(60, &released), [touch(0, Phase::Up, 250, 750)]);
    assert_eq!([panel.frame(80, &finger(1, 5)), panel.frame(99, &[])].concat(), []);
    assert_eq!(panel.frame(500, &finger(0, 30)), [touch(0, Phase::Down, 250, 750)]);
}

#[test]
fn neither_a_finger_that_was_there_before_nor_an_early_button_is_a_tap() {
    let mut description = slotted();
    description.axes.extend(resistive().axes);
    let mut panel = Plugged::new(&description);
    let state = [abs(ABS_X, 9), abs(ABS_MT_TRACKING_ID, 7)];
    panel.decoder.start_from(&state.map(|(kind, code, value)| Event { at: 0, kind, code, value }));
    assert_eq!(panel.frame(0, &[key(BTN_TOUCH, 1)]), []);
    assert_eq!(panel.frame(9, &landing(8, 250, 500)), [touch(0, Phase::Down, 250, 500)]);
}

#[test]
fn a_position_sent_on_the_wrong_axes_is_found() {
    let mut panel = Plugged::new(&device([BTN_TOUCH], &[ABS_X, ABS_Y, ABS_Z, ABS_RX]));
    let inputs = panel.frame(0, &[key(BTN_TOUCH, 1), abs(ABS_Z, 250), abs(ABS_RX, 750)]);
    assert_eq!(inputs, [touch(0, Phase::Down, 250, 750)]);
}

#[test]
fn a_resistive_touch_counts_where_it_settles_and_ignores_spikes() {
    let mut panel = Plugged::new(&resistive());
    let wild = [key(BTN_TOUCH, 1), abs(ABS_X, 990), abs(ABS_Y, 10), abs(ABS_PRESSURE, 9)];
    assert_eq!(panel.frame(0, &wild), []);
    assert_eq!(panel.frame(10, &[abs(ABS_X, 250), abs(ABS_Y, 500)]), []);
    assert_eq!(panel.wait(), [touch(0, Phase::Down, 250, 500)]);
    assert_eq!(panel.frame(30, &[abs(ABS_PRESSURE, 90)]), []);
    assert_eq!(panel.frame(40, &[abs(ABS_X, 900)]), []);
    assert_eq!(panel.frame(50, &[abs(ABS_X, 0), abs(ABS_PRESSURE, 0)]), []);
    assert_eq!(panel.frame(60, &[key(BTN_TOUCH, 0)]), [touch(0, Phase::Up, 250, 500)]);
}

#[test]
fn a_resistive_tap_too_quick_to_settle_still_counts() {
    let mut panel = Plugged::new(&resistive());
    panel.frame(0, &[key(BTN_TOUCH, 1), abs(ABS_X, 250), abs(ABS_Y, 500)]);
    let inputs = panel.frame(10, &[key(BTN_TOUCH, 0)]);
    assert_eq!(inputs, [touch(0, Phase::Down, 250, 500), touch(0, Phase::Up, 250, 500)]);
}

#[test]
fn touch_follows_the_picture_at_every_rotation_and_mounting() {
    let rotations = [Rotation::None, Rotation::Quarter, Rotation::Half, Rotation::ThreeQuarters];
    // Clockwise, so that each quarter turn of the picture is one step along.
    let corners = [(0, 0), (1, 0), (1, 1), (0, 1)];
    for (turns, rotation) in rotations.into_iter().enumerate() {
        for (mounting, corner) in (0..8).flat_map(|way| (0..4).map(move |corner| (way, corner))) {
            let [swap_xy, invert_x, invert_y] = [1, 2, 4].map(|bit| mounting & bit != 0);
            let settings =
                Settings { rotation, swap_xy, invert_x, invert_y, ..Settings::default() };
            let (x, y) = corners[(corner + turns) % 4];
            let (x, y) = (x ^ i32::from(invert_x), y ^ i32::from(invert_y));
            let (x, y) = if swap_xy { (y, x) } else { (x, y) };
            let mut panel = Plugged { settings, ..Plugged::new(&slotted()) };
            let expected = touch(0, Phase::Down, 799 * corners[corner].0, 479 * corners[corner].1);
            let heard = [panel.frame(0, &landing(1, 1000 * x, 1000 * y)), panel.wait()].concat();
            assert_eq!(heard, [expected], "{:?}", panel.settings);
        }
    }
}

#[test]
fn a_phantom_tap_is_soon_ignored_but_a_finger_on_its_spot_is_not() {
    let mut panel = Plugged::new(&slotted());
    let mut phantom = |n: i32| {
        let at = n as Millis * 12_900;
        [panel.frame(at, &landing(n, 250, 500)), panel.frame(at, &[LIFT])].concat().len()
    };
    let heard: Vec<_> = (0..47).filter(|&n| phantom(n) > 0).collect();
    assert_eq!(heard, [0, 1, 2]);
    assert_eq!(panel.frame(700_000, &landing(99, 250, 500)), []);
    assert_eq!(panel.wait(), [touch(0, Phase::Down, 250, 500)]);
}

#[test]
fn instant_taps_that_wander_as_a_finger_does_all_count() {
    let mut panel = Plugged::new(&slotted());
    for n in 0..20 {
        assert_eq!(
            panel.frame(0, &[&landing(n, 250 + n % 2 * 9, 500)[..], &[LIFT]].concat()).len(),
            2
        );
    }
}

#[test]
fn a_mouse_starts_in_the_middle_and_stops_at_the_edge() {
    let mut mouse = Plugged::new(&mouse());
    assert_eq!(mouse.frame(0, &[(EV_REL, REL_X, -30)]), [Input::Pointer(Point::new(470, 500))]);
    assert!(!mouse.decoder.equipment().touch);
    assert_eq!(mouse.frame(9, &[key(BTN_LEFT, 1)]), [touch(240, Phase::Down, 470, 500)]);
    assert_eq!(mouse.frame(19, &[(EV_REL, REL_Y, 9999)]), [touch(240, Phase::Move, 470, 999)]);
    assert!(mouse.decoder.equipment().touch);
    assert_eq!(mouse.unplug(), [touch(240, Phase::Up, 470, 999)]);
}

#[test]
fn a_keyboard_types_without_repeats_or_stray_releases() {
    let typed = |key, pressed| Input::Key { key, pressed };
    let changes = [key(28, 0), key(24, 1), key(24, 2), key(71, 1), key(24, 0)];
    let o = Key::Character('o');
    assert_eq!(
        Plugged::new(&keyboard()).frame(0, &changes),
        [typed(o, true), typed(Key::Keypad(7), true), typed(o, false)]
    );
}

#[test]
fn an_encoders_keys_are_controls_and_never_letters() {
    let ipac = Description { vendor: 0xd209, ..keyboard() };
    let meaning = |code| Plugged::new(&ipac).frame(0, &[key(code, 1)]).pop();
    for (code, control) in [(103, Control::Up), (2, Control::Start), (24, Control::Start)] {
        assert_eq!(meaning(code), Some(button(control, true)));
    }
    for (code, control) in [(56, Control::Back), (6, Control::Coin), (23, Control::Coin)] {
        assert_eq!(meaning(code), Some(button(control, true)));
    }
    assert!(
        (1..128)
            .filter_map(meaning)
            .all(|input| { !matches!(input, Input::Key { key: Key::Character(_), .. }) })
    );
}

#[test]
fn a_remapped_key_works_its_control_instead() {
    let mut keyboard = Plugged::new(&keyboard());
    keyboard.settings.remapped =
        vec![Remap { source: Source::Key(44), player: Player::One, control: Control::Coin }];
    assert_eq!(keyboard.frame(0, &[key(44, 1)]), [button(Control::Coin, true)]);
    keyboard.settings.remapped.clear();
    assert_eq!(keyboard.frame(99, &[key(44, 0)]), [button(Control::Coin, false)]);
}

#[test]
fn a_stick_steers_once_however_it_trembles() {
    let mut pad = Plugged::new(&gamepad());
    assert_eq!(pad.frame(0, &[abs(ABS_X, 530), abs(ABS_Y, 400), abs(ABS_Z, 1000)]), []);
    let pushed = [abs(ABS_X, 760), abs(ABS_X, 740), abs(ABS_X, 760), abs(ABS_HAT0X, 1000)];
    assert_eq!(pad.frame(9, &pushed), [button(Control::Right, true)]);
    assert_eq!(
        pad.frame(99, &[abs(ABS_HAT0X, 500), abs(ABS_X, 0), key(288, 1), key(289, 1)]),
        [
            button(Control::Right, false),
            button(Control::Left, true),
            button(Control::Start, true),
            button(Control::Back, true)
        ]
    );
}

#[test]
fn an_encoders_bouncing_switch_is_one_press_from_its_first_edge() {
    let ipac = Description { vendor: 0xd209, ..keyboard() };
    for (description, [open, closed], control) in [
        (gamepad(), [key(288, 0), key(288, 1)], Control::Start),
        (gamepad(), [abs(ABS_X, 500), abs(ABS_X, 0)], Control::Left),
        (ipac, [key(6, 0), key(6, 1)], Control::Coin),
    ] {
        let mut encoder = Plugged::new(&description);
        for (from, pressed) in [(0, true), (31, false), (62, true), (93, false)] {
            let edge = |nth: Millis| [if (nth % 2 == 0) == pressed { closed } else { open }];
            assert_eq!(encoder.frame(from, &edge(0)), [button(control, pressed)]);
            (1..5).for_each(|nth| {
                assert_eq!(encoder.frame(from + [1, 2, 10, 18][nth as usize - 1], &edge(nth)), [])
            });
        }
        assert_eq!(encoder.frame(200, &[closed, open]), [button(control, true)]);
        assert_eq!(encoder.wait(), [button(control, false)]);
    }
}

#[test]
fn the_rest_of_a_frame_after_dropped_events_is_not_believed() {
    let mut panel = Plugged::new(&slotted());
    panel.frame(0, &landing(1, 250, 500));
    let torn = [(EV_SYN, SYN_DROPPED, 0), abs(ABS_MT_POSITION_X, 900)];
    assert_eq!(panel.frame(90, &torn), [touch(0, Phase::Up, 250, 500)]);
    assert_eq!(panel.frame(99, &landing(2, 125, 125)), [touch(0, Phase::Down, 125, 125)]);
}

fn any_change() -> impl Strategy<Value = Change> {
    let codes = vec![0, 1, 2, 3, 16, 24, 28, 47, 48, 53, 54, 57, 103, BTN_LEFT, 288, BTN_TOUCH];
    (0..4u16, prop::sample::select(codes), prop_oneof![-1..3, 0..1000, any::<i32>()])
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn whatever_a_device_sends_stays_on_screen_and_is_released_when_it_goes(
        frames in prop::collection::vec(prop::collection::vec(any_change(), 0..30), 0..30),
    ) {
        let dual = device([BTN_TOUCH], &[ABS_X, ABS_Y, ABS_MT_POSITION_X, ABS_MT_POSITION_Y]);
        let for_one = [slotted(), anonymous(), dual, resistive(), keyboard(), gamepad(), mouse()];
        for device in for_one.into_iter().chain([players::xin_mo(), players::ipac()]) {
            let mut plugged = Plugged::new(&device);
            let mut inputs = Vec::new();
            for (n, frame) in (0..).zip(&frames) {
                inputs.extend(plugged.frame(n * 9, frame));
            }
            let mut held = std::collections::BTreeSet::new();
            for input in [inputs, plugged.unplug()].concat() {
                let (what, goes_down) = match input {
                    Input::Button { player, control, pressed } => {
                        (format!("{player:?} {control:?}"), pressed)
                    }
                    Input::Key { key, pressed } => (format!("key {key:?}"), pressed),
                    Input::Touch { finger, phase, at } => {
                        prop_assert!((0..1000).contains(&at.x) && (0..1000).contains(&at.y));
                        if phase == Phase::Move {
                            prop_assert!(held.contains(&finger.to_string()));
                            continue;
                        }
                        (finger.to_string(), phase == Phase::Down)
                    }
                    _ => continue,
                };
                let alternates = if goes_down { held.insert(what) } else { held.remove(&what) };
                prop_assert!(alternates);
            }
            prop_assert!(held.is_empty());
        }
    }
}
