//! Score tables, replays and the books.

use std::sync::Arc;

use super::{Harness, saved_with_scores};
use crate::arcade::script::{EPOCH, Script};
use crate::arcade::{Arcade, Effect, Period, Saved, ScoreEdit, Setup};
use crate::engine::geometry::Size;
use crate::games::CLASSIC;

impl Harness {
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

    /// What players see.
    fn table(&self, period: Period) -> Vec<(String, u32)> {
        let keep = self.script.arcade().in_force().keep;
        (self.listing(period).into_iter())
            .filter(|entry| entry.current && entry.rank <= keep)
            .map(|entry| (entry.initials, entry.score))
            .collect()
    }

    fn scores(&self, period: Period) -> Vec<u32> {
        self.table(period).into_iter().map(|(_, score)| score).collect()
    }

    fn set_day(&mut self, days: i64) -> &mut Self {
        self.script = Script::new(
            Setup { saved: self.saved().clone(), ..Setup::on_screen(Size::DEFAULT_SCREEN) },
            EPOCH + jiff::Span::new().days(days),
        );
        self
    }
}

#[test]
fn a_score_enters_if_it_finds_room_or_beats_the_last_entry() {
    let mut cabinet = Harness::new();
    let books = &mut cabinet.play("set scores.keep 3").script.arcade_mut().context.books;
    let table = books.in_force().key("snake", CLASSIC, None).unwrap();
    let ranks =
        [0, 20, 20, 30, 20, 21].map(|score| books.add_score(table.clone(), score, None)?.all_time);
    assert_eq!(ranks, [None, Some(1), Some(2), Some(1), None, Some(2)]);
}

#[test]
fn a_score_is_stored_unsigned_at_the_moment_of_game_over_and_stays_so_after_a_time_out() {
    let mut cabinet = Harness::new();
    cabinet.play("bot casual").start("moles").play("until moles.over");
    assert_eq!(cabinet.on_disk().replays.len(), 1);
    let score = cabinet.state()["score"].as_u64().unwrap() as u32;
    cabinet.play("wait 12s; expect screen attract.title");
    assert_eq!(cabinet.table(Period::AllTime), [("---".into(), score)]);
}

#[test]
fn each_day_starts_a_table_of_its_own() {
    let mut cabinet = Harness::new();
    let best = cabinet.play("set scores.keep 1").score("moles", "expert", "abc");
    let modest = cabinet.play("jump 24h").score("moles", "child", "xyz");
    assert_eq!(cabinet.table(Period::AllTime), [("ABC".into(), best)]);
    assert_eq!(cabinet.table(Period::Today), [("XYZ".into(), modest)]);
}

#[test]
fn other_rules_have_another_table_and_changing_back_brings_the_old_one_back() {
    let mut cabinet = Harness::new();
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
    let mut cabinet = Harness::new();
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
    let mut cabinet = Harness::new();
    cabinet.score("moles", "child", "abc");
    cabinet.play("switches 0100").score("moles", "child", "abc");
    cabinet.play("tap moles; bot casual; tap duel; until moles.over; wait 1s; press back; expect screen menu");
    let all_time = cabinet.listing(Period::AllTime).into_iter();
    assert_eq!(
        all_time.map(|entry| (entry.board, entry.rank)).collect::<Vec<_>>(),
        [(Some(9), 1), (Some(4), 1)]
    );
}

#[test]
fn demos_store_nothing() {
    let mut cabinet = Harness::new();
    cabinet.play("set timings.attract_demo 5min; wait 20min");
    assert!(cabinet.effects.iter().all(|effect| matches!(effect, Effect::Sound(_))));
    assert_eq!(cabinet.saved(), &Saved::default());
}

#[test]
fn attract_mode_shows_the_champions_own_run_to_its_end() {
    let mut cabinet = Harness::new();
    let score = cabinet.score("snake", "casual", "zoe");
    let mut restarted = Harness::restarted_with(cabinet.saved().clone(), Size::new(1600, 960));
    restarted.play("until attract.demo; expect demo.champion ZOE; wait 19s");
    restarted.play(&format!("expect demo.champion ZOE; expect demo.score {score}"));
    restarted.play("wait 1s; expect demo.game labyrinth; expect demo.champion null");
}

#[test]
fn a_champion_who_walked_away_is_shown_playing() {
    let mut cabinet = Harness::new();
    cabinet.play(include_str!("../../../tests/scripts/labyrinth-by-keyboard.script"));
    cabinet.play("set cabinet.games ['labyrinth']; until attract.demo; expect demo.champion ZOE");
    cabinet.play("wait 6s; expect demo.champion null");
}

#[test]
fn a_replay_that_no_longer_gives_its_score_is_skipped() {
    let mut cabinet = Harness::new();
    cabinet.score("snake", "casual", "zoe");
    for (old, new) in [
        ("seed ", "seed 1"),
        ("turn up", "turn down"),
        ("replay 1", "replay 9"),
        ("rule rows 15", "rule rows 0"),
        ("\nend", "\n#"),
    ] {
        let mut saved = cabinet.saved().clone();
        saved.replays.values_mut().for_each(|script| *script = script.replace(old, new).into());
        Harness::restarted_with(saved, Size::DEFAULT_SCREEN)
            .play("until attract.demo; expect demo.champion null");
    }
}

#[test]
fn replays_go_when_their_entries_do() {
    let mut cabinet = Harness::new();
    cabinet.play("set scores.keep 1").score("moles", "child", "abc");
    cabinet.score("moles", "expert", "xyz");
    assert_eq!(cabinet.saved().replays.keys().collect::<Vec<_>>(), ["moles-2.script"]);

    let remove = |rank| removal(rank, None);
    let arcade = cabinet.script.arcade_mut();
    assert!(arcade.edit_scores(&remove(2)).unwrap_err().contains("from 1 to 1"));
    arcade.edit_scores(&remove(1)).unwrap();
    assert!(cabinet.on_disk().replays.is_empty() && cabinet.listing(Period::AllTime).is_empty());
}

fn removal(rank: usize, id: Option<u64>) -> ScoreEdit {
    ScoreEdit::Remove { game: "moles".into(), rank, board: None, period: Period::AllTime, id }
}

#[test]
fn a_removal_takes_the_entry_that_was_listed_wherever_it_has_moved() {
    let mut cabinet = Harness::restarted_with(saved_with_scores(&[3, 4, 5]), Size::DEFAULT_SCREEN);
    let listed = cabinet.listing(Period::AllTime);
    let mut remove = |rank: usize| {
        cabinet.script.arcade_mut().edit_scores(&removal(rank, Some(listed[rank - 1].id)))
    };
    assert_eq!([remove(1).is_ok(), remove(1).is_ok(), remove(2).is_ok()], [true, false, true]);
    assert_eq!(
        (cabinet.scores(Period::AllTime), cabinet.scores(Period::Today)),
        (vec![3], vec![3])
    );
}

#[test]
fn replays_are_bounded_and_the_lowest_ranks_lose_theirs_first() {
    let mut cabinet = Harness::new();
    for step in 100..140 {
        cabinet.play(&format!("set snake.step {step}ms"));
        (0..6).for_each(|_| _ = cabinet.enter_score("snake", 10));
    }
    assert_eq!(cabinet.saved().replays.len(), 200);
    let listing = cabinet.listing(Period::AllTime);
    assert!(listing.iter().all(|entry| entry.replay.is_some() == (entry.rank <= 5)));
}

#[test]
fn past_the_bound_the_least_valuable_table_goes_with_a_notice_and_never_one_in_force() {
    let mut cabinet = Harness::new();
    cabinet.enter_score("labyrinth", 77).enter_score("snake", 1).enter_score("snake", 2);
    let books = &mut cabinet.play("set snake.step 1s").script.arcade_mut().context.books;
    for score in 1..=500 {
        let mut table = books.in_force().key("moles", CLASSIC, Some(9)).unwrap();
        Arc::make_mut(&mut table.rules)["up_time"] = (2000 + score).into();
        books.add_score(table, score, None);
    }
    let notices = cabinet.play("set snake.step 160ms").notices();
    assert_eq!(notices.len(), 2);
    for (notice, score) in notices.iter().zip(1..) {
        let facts = [
            "moles (classic) on 9 holes".into(),
            format!("[{score} by ---"),
            format!(":{}", 2000 + score),
        ];
        assert!(facts.iter().all(|fact| notice.contains(fact)), "{notice}");
    }
    assert_eq!(cabinet.scores(Period::AllTime), [2, 1, 77]);
    assert_eq!(cabinet.saved().replays.len(), 3);
}

#[test]
fn a_shorter_table_only_hides_its_scores() {
    for (before, short) in [(10, 3), (5, 3), (3, 3), (10, 0)] {
        let mut cabinet = Harness::new();
        (1..=before).for_each(|score| _ = cabinet.enter_score("snake", score));
        cabinet.play(&format!("set scores.keep {short}")).enter_score("snake", 50);
        assert_eq!(cabinet.scores(Period::AllTime).len(), short);

        cabinet.play("set scores.keep 10");
        let all = (short > 0).then_some(50).into_iter().chain((1..=before).rev());
        let best: Vec<_> = all.take(10).collect();
        assert_eq!([Period::AllTime, Period::Today].map(|it| cabinet.scores(it)), [&*best; 2]);
        assert_eq!(cabinet.saved().replays.len(), best.len());
    }
}

#[test]
fn a_wrong_clock_leaves_todays_table_as_it_was() {
    for wrong_days in [&[-1][..], &[1], &[-20_000, 9000], &[-7, -6, -5, -4, -3, -2, -1]] {
        let mut cabinet = Harness::new();
        cabinet.enter_score("snake", 30).enter_score("snake", 20);
        for &day in wrong_days {
            assert_eq!(cabinet.set_day(day).enter_score("snake", 5).scores(Period::Today), [5]);
        }
        assert_eq!(cabinet.set_day(0).enter_score("snake", 25).scores(Period::Today), [30, 25, 20]);
    }
}

#[test]
fn the_tables_of_past_days_do_not_pile_up() {
    let mut cabinet = Harness::new();
    (0..30).for_each(|day| _ = cabinet.set_day(day).enter_score("snake", 5));
    let days = (0..30).filter(|&day| !cabinet.set_day(day).scores(Period::Today).is_empty());
    assert_eq!(days.collect::<Vec<_>>(), [27, 28, 29]);
}

#[test]
fn boards_that_differ_in_size_do_not_share_a_table() {
    let mut cabinet = Harness::new();
    let screens = [("800x480", "23x15"), ("480x800", "15x23"), ("1920x480", "59x15")];
    for ((screen, _), score) in screens.into_iter().zip(1..) {
        cabinet.play(&format!("size {screen}")).enter_score("snake", score);
    }
    for ((screen, board), score) in screens.into_iter().zip(1..) {
        assert_eq!(cabinet.play(&format!("size {screen}")).scores(Period::AllTime), [score]);
        assert_eq!(cabinet.listing(Period::AllTime)[0].size.as_deref(), Some(board));
    }
    assert_eq!(cabinet.play("size 1600x960").scores(Period::AllTime), [1]);
}

#[test]
fn mazes_share_a_table_unless_the_screen_makes_them_smaller() {
    let mut cabinet = Harness::new();
    cabinet.enter_score("labyrinth", 9);
    assert_eq!(cabinet.play("size 720x1280").scores(Period::AllTime), [9]);
    assert!(cabinet.play("size 160x120").scores(Period::AllTime).is_empty());
}

/// A cabinet with one Snake score, stored by a release that did not record these.
fn upgraded_without(fields: &[&str], size: Size) -> Harness {
    let mut json = serde_json::to_value(Harness::new().enter_score("snake", 9).saved()).unwrap();
    for field in fields {
        let path = format!("/scores/tables/0/{field}");
        let (parent, name) = path.rsplit_once('/').unwrap();
        json.pointer_mut(parent).unwrap().as_object_mut().unwrap().remove(name).unwrap();
    }
    Harness::restarted_with(serde_json::from_value(json).unwrap(), size)
}

#[test]
fn a_table_of_unknown_size_is_in_force_where_it_is_and_then_belongs_there() {
    let settle: [fn(&mut Harness); 2] =
        [|it| it.script.arcade_mut().size_old_tables(), |it| _ = it.enter_score("snake", 1)];
    for settle in settle {
        let mut cabinet = upgraded_without(&["size", "room"], Size::new(480, 800));
        assert_eq!(cabinet.scores(Period::AllTime), [9]);
        settle(&mut cabinet);
        assert!(cabinet.play("size 800x480").scores(Period::AllTime).is_empty());
        assert_eq!(cabinet.play("size 480x800").scores(Period::AllTime)[0], 9);
    }
}

#[test]
fn a_key_added_later_starts_a_new_table_only_when_it_leaves_its_default() {
    let mut cabinet = upgraded_without(&["rules/speed_up"], Size::DEFAULT_SCREEN);
    assert_eq!(cabinet.scores(Period::AllTime), [9]);
    assert_eq!(
        cabinet.play("set snake.speed_up 7ms").enter_score("snake", 1).scores(Period::AllTime),
        [1]
    );
    assert_eq!(
        cabinet.play("set snake.speed_up 2ms").enter_score("snake", 2).scores(Period::AllTime),
        [9, 2]
    );
}

#[test]
fn the_books_count_coins_plays_and_abandoned_games_by_day() {
    let mut cabinet = Harness::new();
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

#[test]
fn a_script_in_a_cabinets_folder_leaves_its_tables_in_force_and_on_its_screen() {
    let saved = upgraded_without(&["size"], Size::DEFAULT_SCREEN).saved().clone();
    let cabinet = Arcade::new(Setup { saved, ..Setup::on_screen(Size::new(480, 800)) });
    let mut guest = Harness::restarted_with(cabinet.saved().clone(), Size::DEFAULT_SCREEN);
    guest.enter_score("snake", 1).play("set cabinet.difficulty hard").enter_score("snake", 2);

    let scores = &guest.saved().scores;
    let listing =
        scores.listing(&scores.in_force_under(None, Default::default), Period::AllTime, "");
    let current: Vec<_> = listing.iter().map(|entry| (entry.score, entry.current)).collect();
    assert_eq!(current, [(9, true), (1, false), (2, false)]);
}
