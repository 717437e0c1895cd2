//! Two players.

use super::Harness;
use crate::games::{self, Game, Mode};

fn matches() -> impl Iterator<Item = (&'static Game, &'static Mode)> {
    games::modes().filter(|(_, mode)| mode.players == 2)
}

#[test]
fn every_mode_for_two_is_on_offer_only_where_two_can_play() {
    let for_two = ["touch", "second-stick", "keyboard", "single-touch buttons"];
    for (game, mode) in matches() {
        for controls in
            for_two.into_iter().chain(["single-touch", "buttons", "buttons holes switches"])
        {
            let mut cabinet = Harness::new();
            cabinet.play(&format!("controls {controls}")).start_mode(game.name, mode.name);
            assert_eq!(
                cabinet.state()["mode"] == mode.name,
                for_two.contains(&controls),
                "{controls}"
            );
        }
    }
}

#[test]
fn each_kind_of_controls_steers_the_right_snake() {
    for (setup, first, second, ways) in [
        ("controls second-stick", "press down", "p2 press up", ["down", "up"]),
        ("controls keyboard", "key s", "key up", ["down", "up"]),
        ("controls touch", "swipe 390 100 410 200", "swipe 410 200 390 100", ["down", "up"]),
        (
            "controls touch; size 480x800",
            "swipe 100 600 200 600",
            "swipe 200 300 100 300",
            ["right", "left"],
        ),
        ("controls single-touch buttons", "press down", "swipe 100 200 100 100", ["down", "up"]),
    ] {
        let mut cabinet = Harness::new();
        cabinet.play(setup).start_mode("snake", "duel").play(first).play(second).play("wait 1.5s");
        cabinet.play(&format!(
            "expect snake.direction {}; expect snake.rival.direction {}",
            ways[0], ways[1]
        ));
    }
}

#[test]
fn each_side_of_a_duel_whacks_for_its_own_player() {
    for size in ["800x480", "480x800"] {
        let mut cabinet = Harness::new();
        cabinet
            .play(&format!("size {size}; set moles.up_time 20s"))
            .start_mode("moles", "duel")
            .play("wait 2s");
        for (side, hits) in [("/moles/rival", [0, 1]), ("/moles", [1, 1])] {
            let state = cabinet.state();
            let mut holes = state.pointer(side).unwrap()["holes"].as_array().unwrap().iter();
            let hole = holes.find(|hole| hole["up"] == true).unwrap();
            let moles = &cabinet.play(&format!("tap {} {}", hole["x"], hole["y"])).state()["moles"];
            assert_eq!([&moles["hits"], &moles["rival"]["hits"]], hits);
        }
    }
}

#[test]
fn a_mole_duel_is_played_by_two_sticks_or_on_one_keyboard() {
    for (controls, second, whack) in
        [("touch second-stick", "p2 press", "p2 press start"), ("keyboard", "key", "key enter")]
    {
        let mut cabinet = Harness::new();
        cabinet.play(&format!("controls {controls}; set moles.up_time 20s; set moles.stun 0s"));
        cabinet
            .play(if second == "key" { "set moles.stick steps" } else { "" })
            .start_mode("moles", "duel")
            .play("wait 2s");
        let hole = cabinet.state()["moles"]["holes"]
            .as_array()
            .unwrap()
            .iter()
            .position(|it| it["up"] == true)
            .unwrap();
        let ways = [["left", "", "right"][hole % 3], ["up", "", "down"][hole / 3]];
        for way in ways.into_iter().filter(|way| !way.is_empty()) {
            cabinet.play(&format!("{} {way}", second.replace("press", "hold")));
        }
        cabinet
            .play(whack)
            .play("expect moles.aim 4; expect moles.hits 0; expect moles.rival.hits 1");
    }
}

#[test]
fn a_match_that_is_quit_has_no_winner_and_one_played_out_names_its_own() {
    for (game, mode) in matches() {
        let [mut quit, mut played] = [(); 2].map(|()| Harness::new());
        quit.play("bot expert masher").start_mode(game.name, mode.name);
        quit.play("wait 4s; hold back; wait 2s; expect match.winner null").shows("No Contest");
        played.play("bot masher expert").start_mode(game.name, mode.name);
        played
            .play(&format!("until {}; wait 2s; expect match.winner 2", game.over_screen))
            .shows("Player 2 Wins!");
    }
}

#[test]
fn a_player_who_walks_away_is_warned_and_forfeits() {
    let mut cabinet = Harness::new();
    cabinet.play("controls second-stick").start_mode("moles", "duel").play("press start");
    (0..15).for_each(|_| _ = cabinet.play("wait 1s; p2 press start"));
    cabinet.shows("Player 1, still there?").play("expect match.winner null");
    cabinet
        .play("wait 5s; expect screen moles.over; expect match.winner 2; wait 2s")
        .shows("Player 1 has left");
    assert_eq!(cabinet.saved().ledger.total.games["moles"].abandoned, 0);
}

#[test]
fn a_match_that_both_walk_away_from_has_no_winner() {
    let mut cabinet = Harness::new();
    cabinet.play("controls second-stick; set timings.game_idle 30s").start_mode("moles", "duel");
    cabinet
        .play("press start; wait 2s; p2 press start; until moles.over; expect match.winner null");
}

#[test]
fn again_is_a_rematch_even_after_a_wait_for_coins() {
    for (game, mode) in matches() {
        let mut cabinet = Harness::new();
        cabinet
            .play("set credits.coins_per_game 1; press coin; bot expert masher")
            .start_mode(game.name, mode.name);
        cabinet.play(&format!(
            "until {}; wait 2s; press start; press coin; wait 1s; press start",
            game.over_screen
        ));
        cabinet.play(&format!(
            "expect screen {}; expect mode {}; expect credits 0",
            game.play_screen, mode.name
        ));
    }
}

#[test]
fn a_mole_duel_that_was_chosen_by_keys_or_a_stick_is_played_by_them_beside_a_touchscreen() {
    for (choose, words, push) in [
        ("key left; key enter", "Arrows and Enter", "key w"),
        ("press left; press start", "The stick", "press up"),
    ] {
        let mut cabinet = Harness::new();
        cabinet
            .play("key x; tap moles")
            .play(choose)
            .play("expect mode duel; wait 1s")
            .shows(words);
        cabinet.play(push).play("expect screen moles.play; expect moles.aim 4");
    }
}
