//! How the games read a player's controls, and warn of their own ends.

use super::Harness;
use crate::arcade::Effect;
use crate::engine::geometry::Point;
use crate::engine::sound::Cue;
use crate::input::{Control, Input, Key, Phase};

fn by_stick(setup: &str) -> Harness {
    let mut cabinet = Harness::new();
    cabinet.play(setup).start("moles").play("wait 600ms");
    cabinet
}

#[test]
fn an_axis_of_three_holes_follows_the_stick_and_one_of_two_keeps_its_side() {
    let moves = [
        "hold left",
        "hold down",
        "hold right",
        "release right",
        "release left",
        "release down",
        "press up",
    ];
    for (switches, holes) in [
        ("1001", [3, 6, 8, 6, 7, 4, 4]),
        ("0110", [0, 3, 5, 3, 4, 4, 1]),
        ("0100", [0, 2, 3, 2, 2, 2, 0]),
    ] {
        let mut cabinet = by_stick(&format!("controls buttons switches; switches {switches}"));
        assert_eq!(moves.map(|line| cabinet.play(line).state()["moles"]["aim"].clone()), holes);
    }
}

#[test]
fn in_steps_each_press_moves_one_hole_as_far_as_the_edge() {
    let mut cabinet = by_stick("set moles.stick steps");
    let aims = ["right", "right", "up", "left", "left"]
        .map(|way| cabinet.play(&format!("press {way}")).state()["moles"]["aim"].clone());
    assert_eq!(aims, [5, 5, 2, 1, 0]);
}

#[test]
fn a_stick_aims_only_where_nothing_better_can_and_elsewhere_any_button_quits() {
    for setup in ["controls buttons", "controls keyboard", "set moles.stick position"] {
        let mut cabinet = by_stick(setup);
        cabinet.play(
            "expect moles.aim 4; press left; press start; press back; expect screen moles.play",
        );
        cabinet.play("hold back; wait 1s; expect screen moles.over");
    }
    for setup in [
        "controls touch buttons",
        "controls buttons holes",
        "controls buttons; set moles.stick off",
        "controls buttons; set gpio.holes.1 4",
    ] {
        by_stick(setup).play("expect moles.aim null; press left; expect screen moles.over");
    }
    by_stick("controls buttons")
        .play("hole 1; expect moles.aim null; press left; expect screen moles.over");
}

#[test]
fn a_second_blow_on_a_dazed_mole_does_nothing() {
    for (delay, is_stunned) in [(100, false), (200, false), (500, false), (600, true)] {
        let mut cabinet = Harness::new();
        cabinet
            .play("set moles.stray_tap_is_miss true; set moles.up_time 1min")
            .start("moles")
            .play("wait 2s");
        let hole = cabinet.state()["moles"]["holes"]
            .as_array()
            .unwrap()
            .iter()
            .position(|it| it["up"] == true)
            .unwrap()
            + 1;
        cabinet.play(&format!("hole {hole}; wait {delay}ms; hole {hole}; expect moles.hits 1"));
        cabinet.play(&format!(
            "expect moles.stunned {is_stunned}; expect moles.misses {}",
            u8::from(is_stunned)
        ));
    }
}

#[test]
fn a_tap_in_line_with_the_snake_does_not_turn_it() {
    for (tap, direction) in [
        ("600 240", "right"),
        ("640 265", "right"),
        ("100 235", "right"),
        ("600 310", "down"),
        ("372 190", "up"),
    ] {
        let mut cabinet = Harness::new();
        cabinet.play("set snake.step 1s").start("snake").play("press right");
        cabinet.play(&format!("tap {tap}; wait 1s; expect snake.direction {direction}"));
    }
}

#[test]
fn the_misses_that_end_a_mole_game_are_shown() {
    Harness::new().start("moles").shows("Misses 0/50");
}

#[test]
fn a_game_that_is_about_to_end_for_idleness_counts_down_until_the_player_moves() {
    let mut cabinet = Harness::new();
    cabinet.start("labyrinth");
    assert!(!cabinet.play("wait 36s").words().contains("Still there"));
    cabinet.play("wait 4s").shows("Still there? 5");
    assert!(!cabinet.play("press down").words().contains("Still there"));
}

#[test]
fn in_the_simulator_prompts_name_the_control_that_the_visitor_last_used() {
    let mut cabinet = Harness::new();
    cabinet.play("key x; tap snake; until snake.menu; tap continue; tap green");
    for (input, words) in [
        (Input::Key { key: Key::Character('x'), pressed: true }, "Press ENTER"),
        (Input::button(Control::Up, true), "Press START"),
        (
            Input::Touch { finger: 0, phase: Phase::Down, at: Point::new(400, 100) },
            "Swipe To Start",
        ),
    ] {
        cabinet.script.arcade_mut().visitor_input(input);
        cabinet.shows(words);
    }
}

#[test]
fn a_modes_music_tightens_as_its_clock_runs_down() {
    for (game, mode, tracks) in [
        ("snake", "feast", ["snake-feast", "snake-hurry"]),
        ("moles", "rush", ["moles-rush", "moles-hurry"]),
    ] {
        let mut cabinet = Harness::new();
        cabinet.play("bot child").start_mode(game, mode).play(&format!("until {game}.over"));
        let place =
            |track| cabinet.effects.iter().position(|it| *it == Effect::Sound(Cue::Music(track)));
        assert!(place(tracks[0]).is_some() && place(tracks[0]) < place(tracks[1]));
    }
}
