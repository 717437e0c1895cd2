//! The score to beat, and where scores are shown.

use super::Harness;
use crate::arcade::Effect;
use crate::engine::sound::Cue;
use crate::games;

#[test]
fn the_score_to_beat_is_todays_best_and_then_the_record_and_passing_each_is_heard() {
    let mut cabinet = Harness::new();
    cabinet.start("moles").play("expect best null; until attract.title");
    cabinet.enter_score("moles", 12).play("jump 24h").enter_score("moles", 4);
    cabinet.play("bot expert").start("moles");
    while cabinet.state()["score"].as_u64() < Some(14) {
        let is_past_today = cabinet.state()["score"].as_u64() > Some(4);
        cabinet.play(&format!("expect best {}; wait 100ms", if is_past_today { 12 } else { 4 }));
    }
    let cheers =
        cabinet.effects.iter().filter(|it| **it == Effect::Sound(Cue::Effect("best-passed")));
    assert_eq!(cheers.count(), 2);
    cabinet.play("press back; wait 1s").shows("2 over the old record");
}

#[test]
fn game_over_says_how_near_it_was() {
    let mut cabinet = Harness::new();
    cabinet
        .enter_score("moles", 30)
        .start("moles")
        .play("wait 1s; press back")
        .shows("30 short of the record");
    cabinet.play("jump 24h").enter_score("moles", 7).start("moles");
    cabinet.play("wait 1s; press back").shows("7 short of today's best");
}

#[test]
fn every_mode_for_one_shows_its_own_record_during_play() {
    for (game, mode) in games::modes().filter(|(_, mode)| mode.players == 1) {
        let mut cabinet = Harness::new();
        cabinet.play("bot casual").start_mode(game.name, mode.name).play("expect best null");
        let score = cabinet.play(&format!("until {}", game.over_screen)).state()["score"].clone();
        cabinet.play("until attract.title").start_mode(game.name, mode.name);
        cabinet
            .play(&format!("expect mode {}; expect best {score}", mode.name))
            .shows(&format!("Record {score} "));
    }
}

#[test]
fn the_menu_shows_the_record_of_the_board_that_the_switches_select() {
    let mut cabinet = Harness::new();
    cabinet.enter_score("moles", 77).play("key x").shows("77");
    assert!(!cabinet.play("switches 0110").words().contains("77"));
    assert!(
        !cabinet.play("until attract.scores; until attract.title; key x").words().contains("77")
    );
    cabinet.play("switches 1001").shows("77");
}

#[test]
fn attract_mode_shows_every_rank_that_is_kept() {
    for keep in [10, 25] {
        let mut cabinet = Harness::new();
        cabinet.play(&format!("set scores.keep {keep}; set timings.attract_demo 1s"));
        (1..=keep).for_each(|score| _ = cabinet.enter_score("snake", 1000 + score));
        let mut seen = String::new();
        for _ in 0..if keep == 10 { 1 } else { 12 } {
            cabinet.play("until attract.scores");
            while cabinet.state()["screen"] == "attract.scores" {
                seen += &cabinet.play("wait 1s").words();
            }
        }
        assert!((1..=keep).all(|score| seen.contains(&(1000 + score).to_string())));
    }
}

#[test]
fn a_demo_names_its_game_and_says_that_two_can_play_only_where_they_can() {
    for (controls, can_two_play) in [("touch", true), ("buttons", false)] {
        let mut cabinet = Harness::new();
        cabinet.play(&format!("controls {controls}; until attract.demo; wait 1s")).shows("Snake");
        assert_eq!(cabinet.play("wait 3s").words().contains("Two can play"), can_two_play);
    }
}

#[test]
fn every_mode_has_its_turn_as_a_demo() {
    let (mut cabinet, mut shown) = (Harness::new(), Vec::new());
    cabinet.play("set timings.attract_demo 1s; until attract.demo");
    while cabinet.script.arcade().attract.lap < 3 {
        let state = cabinet.state();
        shown.push((state["demo"]["game"].clone(), state["mode"].clone()));
        cabinet.play("wait 1s");
    }
    assert!(
        games::modes().all(|(game, mode)| shown.contains(&(game.name.into(), mode.name.into())))
    );
}
