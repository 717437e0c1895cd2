//! The schedule, competitions and blocked words.

use super::Harness;
use crate::arcade::{Period, ScoreEdit};

fn with_entry(when: &str, set: &str) -> Harness {
    let mut cabinet = Harness::new();
    // A Saturday.
    cabinet.play(&format!(
        "clock 2026-03-28T09:59; set schedule {{ when = '{when}', set = {{ {set} }} }}"
    ));
    cabinet
}

#[test]
fn an_entry_begins_and_ends_on_its_minute_and_only_by_a_trusted_clock() {
    let mut cabinet = with_entry("Sa 10:00-10:02", "sound.volume = 40");
    cabinet.play("wait 17s; wait 42999ms; expect volume 70; expect schedule []");
    cabinet.play("wait 1ms; expect volume 40; expect schedule.0 Sa 10:00-10:02");
    cabinet.play("set sound.volume 50; expect volume 40");
    cabinet.script.arcade_mut().set_clock_trusted(false);
    cabinet.play("expect volume 50").script.arcade_mut().set_clock_trusted(true);
    cabinet.play("wait 119s; expect volume 40; wait 1s; expect volume 50");
}

#[test]
fn the_service_menus_volume_returns_after_a_quiet_hour() {
    let mut cabinet = with_entry("10:00-11:00", "sound.volume = 10");
    cabinet.play("press service; tap sound; tap louder; expect volume 80");
    cabinet.play("jump 30min; expect volume 10; jump 1h; expect volume 80");
}

#[test]
fn a_game_in_progress_keeps_its_rules_its_table_and_its_price() {
    let set = "credits.coins_per_game = 3, cabinet.difficulty = 'hard', scores.event = 'Cup'";
    let play = |cabinet: &mut Harness| {
        cabinet.play("set credits.coins_per_game 1; wait 50s; press coin; press coin; bot expert");
        cabinet.start("moles").play("until moles.over; expect credits 1");
        let score = cabinet.listing(Period::AllTime).remove(0);
        (score.score, score.event, cabinet.saved().ledger.total.spent_credits)
    };
    let mut cabinet = with_entry("Sa 10:00-12:00", set);
    assert_eq!(play(&mut cabinet), play(&mut with_entry("Su", set)));
    cabinet.play("expect price 3");
}

#[test]
fn a_competition_has_its_own_tables_and_its_name_in_attract_mode() {
    let scores = |cabinet: &Harness| -> Vec<_> {
        let listed = cabinet.listing(Period::AllTime).into_iter().filter(|it| it.current);
        listed.map(|it| it.score).collect()
    };
    let mut cabinet = Harness::new();
    cabinet.enter_score("snake", 900).play("set scores.event School fair").shows("School fair");
    assert_eq!(scores(cabinet.enter_score("snake", 20)), [20]);
    cabinet.play("until attract.scores; wait 1s").shows("School fair").shows(" 20 ");
    assert_eq!(scores(cabinet.play("set scores.event off")), [900]);

    // Clearing the trial games before the doors open leaves the usual tables alone.
    assert_eq!(scores(cabinet.play("set scores.event School fair")), [20]);
    cabinet.script.arcade_mut().edit_scores(&ScoreEdit::Reset { game: None }).unwrap();
    assert_eq!(scores(&cabinet), [0; 0]);
    assert_eq!(scores(cabinet.play("set scores.event off")), [900]);
}

#[test]
fn a_word_blocked_later_is_masked_everywhere_until_it_is_allowed_again() {
    let mut cabinet = Harness::new();
    cabinet.play("bot expert").start("moles").play("until moles.over; wait 3s; tap sign");
    cabinet.play("key b; key u; key m; key enter; until attract.title");
    cabinet.play("set scores.also_blocked bum; set cabinet.games moles");
    cabinet.play("until attract.demo; expect demo.champion ***; until attract.scores; wait 1s");
    cabinet.shows("***").play("press start").shows("***");
    assert_eq!(cabinet.listing(Period::AllTime)[0].initials, "***");
    let blocked: Vec<_> = cabinet.script.arcade().config().scores.blocked().collect();
    assert!(blocked.iter().any(|word| *word == "ASS"));
    cabinet.play("set scores.also_blocked []").shows("BUM");
}
