//! Signing a score.

use super::Harness;
use crate::arcade::Period;

/// On the game-over screen, with a score that has placed.
fn placed(setup: &str) -> Harness {
    let mut cabinet = Harness::new();
    cabinet.play(setup).play("bot expert").start("moles").play("wait 5s; press back; wait 1s");
    cabinet
}

fn signatures(cabinet: &Harness) -> Vec<String> {
    let mut listed = cabinet.listing(Period::AllTime);
    listed.sort_by_key(|entry| entry.id);
    listed.into_iter().map(|entry| entry.initials).collect()
}

#[test]
fn game_over_offers_to_sign_and_comes_back_with_the_signature() {
    let mut cabinet = placed("");
    cabinet
        .shows("New Record!")
        .shows("Sign It")
        .play("tap sign; key b; key o; key x; key backspace; key b");
    cabinet.play("expect initials BOB; key enter; expect screen moles.over").shows("BOB");
    cabinet.play("tap back; expect screen menu");
    assert_eq!(signatures(&cabinet), ["BOB"]);
}

#[test]
fn backspace_takes_back_one_letter_at_a_time() {
    let mut cabinet = placed("");
    cabinet
        .play("tap sign; key x; key y; key z; key backspace; key backspace; expect initials XAA");
    cabinet.play("key backspace; key backspace; key j; key o; key backspace; key i; key m; expect initials JIM");
}

#[test]
fn the_offer_lapses_before_a_stranger_arrives_unless_the_player_is_still_there() {
    placed("").play("wait 8s; expect screen moles.over; tap back; expect screen menu");
    placed("").play("wait 6s; press left; wait 6s; tap back; expect screen initials");
}

#[test]
fn only_whole_initials_are_stored_when_the_player_goes_or_the_cabinet_stops() {
    for (typed, stored) in
        [("key z; key o", "---"), ("tap up-1", "---"), ("key z; key o; key e", "ZOE")]
    {
        let [mut left, mut stopped] = [(); 2].map(|()| placed(""));
        left.play("tap sign").play(typed).play("until attract.title");
        stopped.play("tap sign").play(typed).script.arcade_mut().stop();
        assert_eq!([signatures(&left), signatures(&stopped)], [[stored]; 2]);
    }
}

#[test]
fn a_player_who_goes_again_signs_with_one_button_that_the_next_player_is_not_offered() {
    let mut cabinet = placed("");
    cabinet.play("bot expert; tap again; key a; key m; key y; key enter");
    for sign in [
        "tap last",
        "press left; press start",
        "press right; press right; press right; press start",
    ] {
        cabinet.play("wait 5s; press back; wait 1s; bot expert; tap again").shows("AMY again");
        cabinet.play(sign).play("expect screen moles.play");
    }
    assert_eq!(signatures(&cabinet), ["AMY"; 4]);
    cabinet
        .play("until attract.title; bot expert")
        .start("moles")
        .play("until moles.over; wait 1s; tap sign");
    assert!(!cabinet.words().contains("AMY"));
}

#[test]
fn a_digit_is_no_coin_and_no_start_but_the_coin_slot_works() {
    let mut cabinet = placed("set credits.coins_per_game 1; press coin");
    cabinet.play("tap sign; key 5; key 1; key 1; key 1; expect screen initials; expect credits 0");
    cabinet.play("press coin; expect credits 1");
}

#[test]
fn presses_that_carry_on_from_play_never_dismiss_the_result() {
    for press in ["tap 400 240", "tap 600 420", "press start", "key esc"] {
        let mut cabinet = Harness::new();
        cabinet.play("bot expert").start("moles").play("until moles.over");
        (0..12).for_each(|_| _ = cabinet.play(press).play("wait 450ms; expect screen moles.over"));
        cabinet.play("wait 300ms").play(press).play("expect screen initials");
    }
}
