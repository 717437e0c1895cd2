//! Score tables, replays and the books.

use super::Cabinet;
use crate::arcade::scores::TableKey;
use crate::arcade::{Effect, Period, Saved, ScoreEdit, Scores, Setup};
use crate::engine::geometry::Size;
use crate::games::{GAMES, Replay};

impl Cabinet {
    /// Has a modelled player play a round and sign it. Ends on the menu, and returns the score.
    fn score(&mut self, game: &str, player: &str, initials: &str) -> u32 {
        self.play(&format!("bot {player}")).start(game).play(&format!("until {game}.over"));
        let score = self.state()["score"].as_u64().unwrap() as u32;
        if self.play("wait 1s; press back").state()["screen"] == "initials" {
            for letter in initials.chars() {
                self.play(&format!("key {letter}"));
            }
            self.play("key enter");
        }
        score
    }

    fn saved(&self) -> &Saved {
        self.script.arcade().saved()
    }

    fn table(&self, period: Period) -> Vec<(String, u32)> {
        let listing = self.saved().scores.listing(&self.script.arcade().house.config).into_iter();
        listing
            .filter(|entry| entry.current && entry.period == period)
            .map(|entry| (entry.initials, entry.score))
            .collect()
    }

    fn restarted_with(saved: Saved, size: Size) -> Self {
        Self::from(Setup { saved, ..Setup::on_screen(size) })
    }
}

fn key(variant: u32) -> TableKey {
    let rules = [("step".to_owned(), variant.into())].into_iter().collect();
    TableKey { game: "snake".into(), board: None, rules }
}

#[test]
fn a_score_enters_if_it_finds_room_or_beats_the_last_entry() {
    let mut scores = Scores::default();
    let mut rank =
        |score| scores.add(key(0), score, "2026-01-01", 3).map(|placing| placing.all_time.unwrap());
    let ranks = [0, 20, 20, 30, 20, 21].map(&mut rank);
    assert_eq!(ranks, [None, Some(1), Some(2), Some(1), None, Some(2)]);
}

#[test]
fn a_score_is_stored_unsigned_at_the_moment_of_game_over_and_stays_so_after_a_time_out() {
    let mut cabinet = Cabinet::new();
    cabinet.play("bot casual").start("moles").play("until moles.over");
    assert!(cabinet.effects.iter().any(|effect| matches!(effect, Effect::SaveScores(_))));
    let score = cabinet.state()["score"].as_u64().unwrap() as u32;
    cabinet.play("wait 12s; expect screen attract.title");
    assert_eq!(cabinet.table(Period::AllTime), [("---".into(), score)]);
}

#[test]
fn each_day_starts_a_table_of_its_own() {
    let mut cabinet = Cabinet::new();
    let best = cabinet.play("set scores.keep 1").score("moles", "expert", "abc");
    let modest = cabinet.play("jump 24h").score("moles", "child", "xyz");
    assert_eq!(cabinet.table(Period::AllTime), [("ABC".into(), best)]);
    assert_eq!(cabinet.table(Period::Today), [("XYZ".into(), modest)]);
}

#[test]
fn other_rules_have_another_table_and_changing_back_brings_the_old_one_back() {
    let mut cabinet = Cabinet::new();
    let score = cabinet.score("moles", "child", "abc");
    cabinet.play("set moles.quit_buttons []; set snake.step 100ms");
    assert_eq!(cabinet.table(Period::AllTime).len(), 1);
    assert_eq!(cabinet.play("set cabinet.difficulty hard").table(Period::AllTime), []);
    cabinet.score("moles", "child", "xyz");
    assert_eq!(
        cabinet.play("set cabinet.difficulty normal").table(Period::AllTime),
        [("ABC".into(), score)]
    );
}

#[test]
fn a_round_keeps_its_rules_and_its_table_through_a_reload() {
    let mut cabinet = Cabinet::new();
    cabinet
        .play("bot casual")
        .start("snake")
        .play("set snake.step 900ms; expect snake.step_ms 160; until snake.over");
    assert_eq!(cabinet.table(Period::AllTime), []);
    cabinet.play("wait 1s; key r; key a; key a; key enter; key enter; expect snake.step_ms 900");
    assert_eq!(cabinet.play("set snake.step 160ms").table(Period::AllTime).len(), 1);
}

#[test]
fn each_mole_board_has_its_own_table_and_a_duel_has_none() {
    let mut cabinet = Cabinet::new();
    cabinet.score("moles", "child", "abc");
    cabinet.play("switches 0100").score("moles", "child", "abc");
    cabinet.play("tap moles; bot casual; tap duel; until moles.over; wait 1s; press back; expect screen menu");
    let listing = cabinet.saved().scores.listing(&Default::default());
    let all_time = listing.iter().filter(|entry| entry.period == Period::AllTime);
    assert_eq!(
        all_time.map(|entry| (entry.board, entry.rank)).collect::<Vec<_>>(),
        [(Some(9), 1), (Some(4), 1)]
    );
}

#[test]
fn demos_store_nothing() {
    let mut cabinet = Cabinet::new();
    cabinet.play("set timings.attract_demo 5min; wait 20min");
    assert!(cabinet.effects.iter().all(|effect| matches!(effect, Effect::Sound(_))));
    assert_eq!(cabinet.saved(), &Saved::default());
}

#[test]
fn a_record_replays_to_the_same_score_under_any_config_and_on_any_screen() {
    for game in GAMES.map(|game| game.name) {
        let mut cabinet = Cabinet::new();
        let score = cabinet.score(game, "casual", "zoe");
        let script = cabinet.saved().replays.values().next().unwrap();
        let mut other = Cabinet::from(Setup::on_screen(Size::new(320, 480)));
        other.play("set cabinet.difficulty hard").play(script);
        other.play(&format!("expect screen {game}.over; expect score {score}"));
        assert_eq!(other.saved(), &Saved::default());
    }
}

#[test]
fn attract_mode_shows_the_champions_own_run_to_its_end() {
    let mut cabinet = Cabinet::new();
    let score = cabinet.score("snake", "casual", "zoe");
    let mut restarted = Cabinet::restarted_with(cabinet.saved().clone(), Size::new(720, 1280));
    restarted.play("until attract.demo; expect demo.champion ZOE; wait 19s");
    restarted.play(&format!("expect demo.champion ZOE; expect demo.score {score}"));
    restarted.play("wait 1s; expect demo.game labyrinth; expect demo.champion null");
}

#[test]
fn a_champion_who_walked_away_is_shown_playing() {
    let mut cabinet = Cabinet::new();
    cabinet.play(include_str!("../../../tests/scripts/labyrinth-by-keyboard.script"));
    cabinet.play("set cabinet.games ['labyrinth']; until attract.demo; expect demo.champion ZOE");
    cabinet.play("wait 6s; expect demo.champion null");
}

#[test]
fn a_replay_that_no_longer_gives_its_score_is_skipped() {
    let mut cabinet = Cabinet::new();
    cabinet.score("snake", "casual", "zoe");
    for (old, new) in [
        ("seed ", "seed 1"),
        ("turn up", "turn down"),
        ("replay 1", "replay 2"),
        ("rule rows 15", "rule rows 0"),
        ("\nend", "\n#"),
    ] {
        let mut saved = cabinet.saved().clone();
        saved.replays.values_mut().for_each(|script| *script = script.replace(old, new));
        Cabinet::restarted_with(saved, Size::DEFAULT_SCREEN)
            .play("until attract.demo; expect demo.champion null");
    }
}

#[test]
fn replays_go_when_their_entries_do() {
    let mut cabinet = Cabinet::new();
    cabinet.play("set scores.keep 1").score("moles", "child", "abc");
    cabinet.score("moles", "expert", "xyz");
    assert_eq!(cabinet.saved().replays.keys().collect::<Vec<_>>(), ["moles-2.script"]);
    assert!(cabinet.effects.contains(&Effect::DropReplay { name: "moles-1.script".into() }));

    let mut saved = cabinet.saved().clone();
    let remove = |rank| ScoreEdit::Remove {
        game: "moles".into(),
        rank,
        board: None,
        period: Period::AllTime,
    };
    assert!(
        saved.edit_scores(&remove(2), &Default::default()).unwrap_err().contains("from 1 to 1")
    );
    saved.edit_scores(&remove(1), &Default::default()).unwrap();
    assert!(saved.replays.is_empty() && saved.scores.listing(&Default::default()).is_empty());
}

#[test]
fn tables_and_replays_are_bounded() {
    let mut cabinet = Cabinet::new();
    cabinet.score("snake", "child", "abc");
    let replay = Replay::parse(cabinet.saved().replays.values().next().unwrap()).unwrap();
    let (_, mut round) = replay.round().unwrap();
    round.advance_to(replay.length, &mut Vec::new());

    let mut saved = Saved::default();
    for count in 0..300 {
        saved.record(key(count / 6), &*round, "2026-01-01", 10, &mut Vec::new());
    }
    let listing = saved.scores.listing(&Default::default());
    assert_eq!(
        listing.iter().filter(|entry| entry.rank == 1 && entry.period == Period::AllTime).count(),
        40
    );
    assert_eq!(saved.replays.len(), 200);
    assert!(listing.iter().all(|entry| entry.replay.is_some() == (entry.rank <= 5)));
}

#[test]
fn the_books_count_coins_plays_and_abandoned_games_by_day() {
    let mut cabinet = Cabinet::new();
    cabinet.play("set credits.coins_per_game 1; press coin; press coin");
    cabinet.start("labyrinth").play("until attract.title; jump 24h");
    let score = cabinet.score("moles", "child", "abc");

    let ledger = &cabinet.saved().ledger;
    let pages = ledger.pages(&cabinet.saved().days);
    let (first, second) = (pages["2026-01-01"], pages["2026-01-02"]);
    assert_eq!((ledger.credits, first.coins, ledger.plays()), (0, 2, 2));
    assert_eq!(
        (first.games["labyrinth"].abandoned, first.games["labyrinth"].total_ms / 1000),
        (1, 45)
    );
    assert_eq!((second.games["moles"].abandoned, second.games["moles"].best_score), (0, score));
    assert_eq!(ledger.presses["coin"].count, 2);
}
