//! What becomes of a coin.

use super::Harness;
use crate::arcade::{Period, Saved};
use crate::engine::geometry::Size;
use crate::input::{Control, Input, Key};

/// Two coins have bought a game of the moles, and a third is in hand. Gives the score so far too.
fn in_a_paid_game() -> (Harness, u32) {
    let mut cabinet = Harness::new();
    cabinet.play("set credits.coins_per_game 2; press coin; press coin; press coin; bot expert");
    cabinet.start("moles").play("wait 10s; expect credits 1; set credits.coins_per_game 5");
    let score = cabinet.state()["score"].as_u64().unwrap() as u32;
    assert!(score > 0);
    (cabinet, score)
}

fn restarted(saved: Saved) -> Harness {
    Harness::restarted_with(saved, Size::DEFAULT_SCREEN)
}

#[test]
fn a_paid_game_that_is_cut_short_keeps_its_score_and_gives_back_what_was_paid() {
    let causes: [fn(&mut crate::arcade::Arcade); 4] = [
        |arcade| arcade.stop(),
        |arcade| arcade.open_service(),
        |arcade| arcade.open_calibration(),
        |arcade| drop(arcade.recover(Box::new(()), true)),
    ];
    for cut in causes {
        let (mut cabinet, score) = in_a_paid_game();
        cut(cabinet.script.arcade_mut());
        let after = restarted(cabinet.on_disk());
        let (ledger, tally) = (&after.saved().ledger, after.saved().ledger.total.games["moles"]);
        assert_eq!((ledger.credits, ledger.total.coins, ledger.total.refunded_coins), (3, 3, 2));
        assert_eq!((tally.plays, tally.cut_short, tally.best_score), (1, 1, score));
        assert_eq!(after.listing(Period::AllTime)[0].score, score);
        assert!(cabinet.notices()[0].contains("its 2 coins is given back"));
    }
}

#[test]
fn after_a_power_cut_the_credit_comes_back_once_and_the_game_spoils_no_mean() {
    let (mut cabinet, _) = in_a_paid_game();
    let mut after = restarted(cabinet.on_disk());
    after.play("expect credits 3; bot child").start("moles").play("until moles.over");
    assert_eq!(after.notices().len(), 1);
    let tally = after.saved().ledger.total.games["moles"];
    assert_eq!((tally.plays, tally.cut_short), (2, 1));
    assert_eq!(tally.mean_score(), after.state()["score"]);
    restarted(after.on_disk()).play("expect credits 3");
}

#[test]
fn a_game_that_the_player_ends_or_leaves_is_not_given_back() {
    for ending in ["press back", "until moles.over", "until attract.title"] {
        let (mut cabinet, _) = in_a_paid_game();
        cabinet.play(ending).script.arcade_mut().stop();
        restarted(cabinet.on_disk()).play("expect credits 1");
    }
}

#[test]
fn coins_taken_in_free_play_are_cash_but_no_credit() {
    let mut cabinet = Harness::new();
    cabinet.play("press coin; expect screen menu; set credits.pulses_per_coin 2");
    cabinet.start("labyrinth").play("press coin; press coin; expect credits 0");
    let total = cabinet.on_disk().ledger.total;
    assert_eq!((total.coins, total.free_play_coins), (2, 2));
}

#[test]
fn pulses_short_of_a_coin_lapse_and_are_counted() {
    let mut cabinet = Harness::new();
    cabinet.play("set credits.coins_per_game 1; set credits.pulses_per_coin 3");
    cabinet.play("press coin; wait 4s; press coin; wait 4s; press coin; expect credits 1");
    cabinet.play("press coin; press coin; wait 5s; press coin; expect credits 1");
    assert_eq!(cabinet.on_disk().ledger.total.lapsed_pulses, 2);
    cabinet.play("jump 1h; press coin; press coin; expect credits 1").script.arcade_mut().stop();
    assert_eq!(cabinet.on_disk().ledger.total.lapsed_pulses, 5);
}

#[test]
fn only_input_that_the_game_uses_keeps_it_alive() {
    for idle in
        ["key q", "key kp5", "press start", "press back", "press coin", "press service", "hole 1"]
    {
        let mut cabinet = Harness::new();
        cabinet.start("labyrinth").play(&format!("wait 44s; {idle}; wait 1s"));
        cabinet.play("expect screen labyrinth.over");
        assert_eq!(cabinet.saved().ledger.total.games["labyrinth"].abandoned, 1, "{idle}");
    }
    for used in ["press down", "key d", "tap 400 400"] {
        let lines = format!("wait 44s; {used}; wait 44s; expect screen labyrinth.play");
        Harness::new().start("labyrinth").play(&lines);
    }
}

#[test]
fn the_longest_game_ends_a_busy_player_with_their_score_and_no_refund() {
    let mut cabinet = Harness::new();
    cabinet.play("set timings.longest_game 20s; set credits.coins_per_game 1; press coin");
    cabinet.play("bot expert").start("moles").play("set timings.longest_game 1s");
    cabinet.play("wait 19.9s; expect screen moles.play; wait 100ms; expect screen moles.over");
    let tally = cabinet.play("expect credits 0").saved().ledger.total.games["moles"];
    assert_eq!((tally.total_ms, tally.abandoned, tally.cut_short), (20_000, 0, 0));
    assert_eq!(cabinet.listing(Period::AllTime)[0].score, tally.best_score);

    let replay = cabinet.saved().replays.values().next().unwrap().clone();
    Harness::new().play("set timings.longest_game 1s").play(&replay);
}

#[test]
fn a_locked_keyboard_gives_neither_coins_nor_the_service_menu_but_the_wiring_does() {
    let mut cabinet = Harness::new();
    cabinet.play("set credits.coins_per_game 1; key 5; expect credits 1");
    cabinet.play("set credits.keyboard_coins false; set service.keyboard false");
    cabinet.play("key 5; key f2; expect screen menu; expect credits 1");
    cabinet.play("press coin; expect credits 2; press service; expect screen service.menu");
    assert_eq!(cabinet.saved().ledger.total.coins, 2);
}

#[test]
fn a_viewers_coin_is_a_whole_service_credit_even_with_the_keyboard_locked() {
    let mut cabinet = Harness::new();
    cabinet.play("set credits.coins_per_game 1; set credits.pulses_per_coin 3");
    cabinet.play("set credits.keyboard_coins false; set service.keyboard false");
    let arcade = cabinet.script.arcade_mut();
    arcade.remote_input(Input::Key { key: Key::Character('5'), pressed: true });
    arcade.remote_input(Input::button(Control::Coin, true));
    arcade.remote_input(Input::Key { key: Key::F2, pressed: true });
    cabinet.play("expect credits 2; expect screen service.menu");
    let total = cabinet.on_disk().ledger.total;
    assert_eq!((total.coins, total.service_credits), (0, 2));
}

fn with_bonus(bonus: &str) -> Harness {
    let mut cabinet = Harness::new();
    cabinet.play(&format!("set credits.coins_per_game 1; set credits.bonus {bonus}"));
    cabinet
}

#[test]
fn bonuses_add_up_in_the_players_favour() {
    for (bonus, expected) in [
        ("[{ coins = 5, credits = 6 }]", [1, 2, 3, 4, 6, 7, 8, 9, 10, 12]),
        (
            "[{ coins = 5, credits = 8 }, { coins = 2, credits = 3 }]",
            [1, 3, 4, 6, 8, 9, 11, 12, 14, 16],
        ),
        (
            "[{ coins = 2, credits = 5 }, { coins = 3, credits = 4 }]",
            [1, 5, 6, 10, 11, 15, 16, 20, 21, 25],
        ),
    ] {
        let mut cabinet = with_bonus(bonus);
        for credits in expected {
            cabinet.play(&format!("press coin; wait 3s; expect credits {credits}"));
        }
        let total = cabinet.on_disk().ledger.total;
        assert_eq!((total.coins, total.bonus_credits), (10, expected[9] - 10));
    }
}

#[test]
fn a_game_or_a_long_wait_between_coins_starts_the_bonus_afresh() {
    let mut cabinet = with_bonus("[{ coins = 2, credits = 3 }]");
    cabinet
        .shows("3 games for 2 coins")
        .play("press coin; jump 3min; press coin; expect credits 2");
    cabinet.start("moles").play("press coin; expect credits 2; press coin; expect credits 4");
}

#[test]
fn the_service_menu_shows_the_cash_box_and_only_the_owner_empties_it() {
    let mut cabinet = Harness::new();
    cabinet.play("set credits.coins_per_game 1; press coin; press coin; press service");
    assert!(!cabinet.words().contains("Collect"));
    cabinet.script.arcade_mut().open_service();
    cabinet.play("tap collect").shows("In the cash box").shows(" 2 ");
    cabinet
        .play("press start; tap collect; press coin; tap confirm")
        .shows("Collected")
        .shows(" 3 ");
    cabinet.play("tap back; press coin; tap collect").shows("Since 2026-01-01 12:00").shows(" 1 ");
    let ledger = cabinet.on_disk().ledger;
    assert_eq!((ledger.credits, ledger.uncollected().coins(), ledger.collections.len()), (4, 1, 1));
}
