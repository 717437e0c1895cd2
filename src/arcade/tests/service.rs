//! Calibration, lamps and what the service menu asks of the host.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::Harness;
use crate::arcade::{Arcade, Effect, Period, Request, Setup};
use crate::engine::equipment::Equipment;
use crate::engine::geometry::{Point, Size};
use crate::input::{Input, Phase};

const RESISTIVE: Equipment =
    Equipment { resistive: true, multitouch: false, ..Equipment::EVERYTHING };

fn tap(arcade: &mut Arcade, at: Point) {
    for phase in [Phase::Down, Phase::Up] {
        arcade.panel_input(Input::Touch { finger: 0, phase, at });
    }
}

fn touch_the_crosses(arcade: &mut Arcade, mut panel: impl FnMut(Point) -> Point) {
    for _ in 0..5 {
        let cross = &serde_json::to_value(arcade.state()).unwrap()["cross"];
        let [x, y] = [0, 1].map(|axis| cross[axis].as_i64().unwrap() as i32);
        tap(arcade, panel(Point::new(x, y)));
    }
}

#[test]
fn the_crosses_bring_a_panel_that_is_far_off_within_3_pixels_however_it_is_mounted() {
    for (mounting, rotation) in (0..8).zip(["0", "90", "180", "270"].into_iter().cycle()) {
        let size = Size::DEFAULT_SCREEN;
        let panel = |at: Point| {
            let (x, y) = (30 + at.x * 93 / 100, 22 + at.y * 89 / 100);
            let (x, y) = if mounting & 1 != 0 { (y * 800 / 480, x * 480 / 800) } else { (x, y) };
            Point::new(
                if mounting & 2 != 0 { 799 - x } else { x },
                if mounting & 4 != 0 { 479 - y } else { y },
            )
        };
        let config = crate::config::Config::default().with("display.rotation", rotation).unwrap();
        let setup = Setup { equipment: RESISTIVE, config: config.into(), ..Setup::on_screen(size) };
        let mut arcade = Arcade::new(setup.clone());
        assert_eq!(arcade.state().screen, "service.calibrate");
        touch_the_crosses(&mut arcade, panel);
        assert!(arcade.take_effects().any(|effect| matches!(effect, Effect::Save(_))));

        let restarted = Arcade::new(Setup { saved: arcade.saved().clone(), ..setup.clone() });
        assert_eq!(restarted.state().screen, "attract.title");
        for (x, y) in [(3, 3), (796, 3), (3, 476), (796, 476), (400, 240)] {
            let error = restarted.saved().adjustments.corrected(
                panel(Point::new(x, y)),
                size,
                &setup.config,
            ) - Point::new(x, y);
            assert!(error.x.abs() <= 3 && error.y.abs() <= 3, "{mounting}: {error:?}");
        }
    }
}

#[test]
fn a_viewer_cannot_touch_the_crosses_but_can_leave_them() {
    let mut arcade =
        Arcade::new(Setup { equipment: RESISTIVE, ..Setup::on_screen(Size::DEFAULT_SCREEN) });
    let cross = |arcade: &Arcade| serde_json::to_value(arcade.state()).unwrap()["cross"].take();
    let first = cross(&arcade);
    for phase in [Phase::Down, Phase::Up] {
        arcade.remote_input(Input::Touch { finger: 128, phase, at: Point::new(96, 57) });
    }
    assert_eq!(cross(&arcade), first);
    arcade.remote_input(Input::Key { key: "esc".parse().unwrap(), pressed: true });
    assert_ne!(arcade.state().screen, "service.calibrate");
}

#[test]
fn careless_touches_calibrate_nothing_and_the_crosses_time_out() {
    let mut arcade =
        Arcade::new(Setup { equipment: RESISTIVE, ..Setup::on_screen(Size::DEFAULT_SCREEN) });
    touch_the_crosses(&mut arcade, |_| Point::new(300, 200));
    touch_the_crosses(&mut arcade, |at| if at.x == 400 { Point::new(470, 240) } else { at });
    assert_eq!(
        (arcade.state().screen, &arcade.saved().adjustments),
        ("service.calibrate", &Default::default())
    );
    arcade.advance_to(30_000);
    arcade.set_equipment(RESISTIVE);
    assert_eq!(arcade.state().screen, "attract.title");
}

#[test]
fn a_moles_lamp_is_lit_while_it_is_up() {
    let mut cabinet = Harness::new();
    cabinet.start("moles");
    let mut lit = 0;
    for _ in 0..100 {
        let state = cabinet.play("wait 100ms").state();
        for hole in 0..9 {
            assert_eq!(state["lamps"]["holes"][hole], state["moles"]["holes"][hole]["up"]);
            lit += usize::from(state["lamps"]["holes"][hole] == true);
        }
    }
    assert!(lit > 30);
}

#[test]
fn the_owner_can_interrupt_a_game_reset_the_scores_and_shut_down() {
    let mut cabinet = Harness::new();
    cabinet.play("set service.access locked; bot casual").start("moles").play("wait 10s");
    let scores = |cabinet: &Harness| cabinet.listing(Period::AllTime).len();
    cabinet.script.arcade_mut().open_service();
    assert_eq!(scores(&cabinet), 1);
    assert_eq!(scores(cabinet.play("tap reset; press start; expect screen service.menu")), 1);
    assert_eq!(scores(cabinet.play("tap reset; tap confirm")), 0);
    assert!(cabinet.play("tap network").effects.contains(&Effect::Request(Request::FindAddress)));
    assert!(
        !cabinet
            .play("tap back; tap shutdown")
            .effects
            .contains(&Effect::Request(Request::ShutDown))
    );
    assert!(cabinet.play("tap confirm").effects.contains(&Effect::Request(Request::ShutDown)));
}

#[test]
fn opening_hours_apply_only_while_the_clock_is_trusted() {
    let mut cabinet = Harness::new();
    cabinet.play("set sleep.opening_hours ['06:00-07:00']; wait 61s; expect screen sleep");
    let arcade = cabinet.script.arcade_mut();
    assert!(!arcade.outputs().is_awake && arcade.next_deadline() >= arcade.now() + 1000);
    arcade.set_clock_trusted(false);
    arcade.advance_to(600_000);
    assert!(arcade.state().screen.starts_with("attract."));
}

#[test]
fn a_control_that_has_gone_silent_is_flagged() {
    let mut cabinet = Harness::new();
    cabinet.play("press up; press up; tap moles");
    for played in 0..=20 {
        let ledger = &cabinet.script.arcade().saved().ledger;
        assert_eq!(
            (ledger.silence_of("up"), ledger.silence_of("touch").is_some()),
            ((played == 20).then_some(20), played == 20)
        );
        assert_eq!(ledger.silence_of("start"), None);
        cabinet.play("press start; wait 1s; press start; wait 1s");
    }
}

#[test]
fn after_a_panic_in_a_game_attract_mode_returns_and_the_round_is_kept_for_the_report() {
    let mut cabinet = Harness::new();
    let score = cabinet.play("bot casual").start("moles").play("wait 9s").state()["score"].clone();
    let report = cabinet.script.arcade_mut().recover(Box::new(()), true);
    assert!(report.starts_with("moles.play failed") && report.contains("crash-moles.script"));
    cabinet.play("expect screen attract.title");
    let script = cabinet.on_disk().replays["crash-moles.script"].clone();
    Harness::new().play(&script).play(&format!("expect moles.hits {score}"));
}

#[test]
fn a_demo_that_panics_as_it_starts_does_not_take_the_one_before_with_it() {
    let mut cabinet = Harness::new();
    let arcade = cabinet.play("until attract.demo; expect demo.game snake").script.arcade_mut();
    arcade.attract.running = Some("labyrinth");
    assert!(arcade.recover(Box::new(()), false).contains("labyrinth"));
    cabinet.play("until attract.demo; expect demo.game snake; wait 21s; expect demo.game moles");
}

#[test]
fn a_demo_that_panicked_is_skipped_and_a_panic_that_comes_straight_back_is_fatal() {
    let mut cabinet = Harness::new();
    cabinet
        .play("until attract.demo; expect demo.game snake")
        .script
        .arcade_mut()
        .recover(Box::new(()), true);
    cabinet.play("until attract.demo; expect demo.game labyrinth");
    cabinet.play("until attract.scores; until attract.demo; expect demo.game labyrinth");

    let arcade = cabinet.script.arcade_mut();
    arcade.recover(Box::new(()), true);
    assert!(catch_unwind(AssertUnwindSafe(|| arcade.recover(Box::new(()), true))).is_err());
}

#[test]
fn a_panic_elsewhere_during_a_demo_is_not_held_against_it() {
    let mut cabinet = Harness::new();
    let arcade = cabinet.play("until attract.demo; expect demo.game snake").script.arcade_mut();
    assert!(!arcade.recover(Box::new(()), false).contains("skipped"));
    cabinet.play("until attract.demo; expect demo.game snake");
    assert!(cabinet.on_disk().replays.is_empty());
}
