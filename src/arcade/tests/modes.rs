//! What holds for every mode of every game. These find them from the list, so none can be skipped.

use super::Harness;
use crate::arcade::screens::Screen;
use crate::arcade::{Period, Saved, Setup};
use crate::engine::geometry::Size;
use crate::engine::random::Random;
use crate::games::{self, CLASSIC, GAMES, Replay, words};

#[test]
fn every_mode_has_a_name_in_words_and_classic_comes_first() {
    assert!(GAMES.iter().all(|game| game.modes[0].name == CLASSIC && game.modes[0].players == 1));
    assert!(games::modes().all(|(_, mode)| words::english().get(mode.title) != mode.title));
}

#[test]
fn every_mode_replays_to_the_same_score_under_any_config_and_on_any_screen() {
    for (game, mode) in games::modes() {
        let mut cabinet = Harness::new();
        cabinet
            .play("bot casual child")
            .start_mode(game.name, mode.name)
            .play(&format!("until {}", game.over_screen));
        let Screen::Over(_, over) = &cabinet.script.arcade().screen else { unreachable!() };
        let (script, score) = (over.round.replay().unwrap().to_string(), over.round.score());
        assert!(score > 0 && Replay::parse(&script).unwrap().mode == mode.name);

        let mut other = Harness::from(Setup::on_screen(Size::new(320, 480)));
        other.play("set cabinet.difficulty hard").play(&script);
        other.play(&format!("expect screen {}; expect score {score}", game.over_screen));
        assert_eq!(other.saved(), &Saved::default());
    }
}

#[test]
fn every_mode_costs_one_game_and_has_a_table_of_its_own_unless_it_is_a_match() {
    let mut cabinet = Harness::new();
    cabinet.play("set credits.coins_per_game 1");
    for (game, mode) in games::modes() {
        cabinet.play("press coin; bot casual").start_mode(game.name, mode.name);
        cabinet.play("expect credits 0; until attract.title");
    }
    let listed = cabinet.listing(Period::AllTime).into_iter();
    let listed = listed.map(|entry| (entry.game, entry.mode, entry.rank, entry.replay.is_some()));
    let ranked = games::modes().filter(|(_, mode)| mode.players == 1);
    let expected = ranked.map(|(game, mode)| (game.name.to_owned(), mode.name.to_owned(), 1, true));
    assert_eq!(listed.collect::<Vec<_>>(), expected.collect::<Vec<_>>());
    assert_eq!(cabinet.saved().ledger.plays(), games::modes().count() as u64);
}

#[test]
fn every_mode_gives_the_same_state_however_its_time_is_cut_up() {
    for (seed, (game, mode)) in (0..).zip(games::modes()) {
        let [mut whole, mut cut] = [(); 2].map(|()| Harness::new());
        for cabinet in [&mut whole, &mut cut] {
            cabinet
                .play(&format!("seed {seed}; bot casual child"))
                .start_mode(game.name, mode.name);
        }
        let (mut random, mut total) = (Random::new(seed), 0);
        while total < 30_000 {
            let time = random.between(1, 400);
            total += time;
            cut.play(&format!("wait {time}ms"));
        }
        assert_eq!(whole.play(&format!("wait {total}ms")).state(), cut.state());
    }
}

#[test]
fn every_mode_is_one_push_of_the_stick_away_and_one_tap_starts_it_again() {
    let sizes =
        [("800x480", "switches"), ("800x480", ""), ("480x800", "switches"), ("480x800", "")];
    for ((game, mode), (size, switches)) in
        games::modes().flat_map(|it| sizes.map(|size| (it, size)))
    {
        let offered = || {
            let mut cabinet = Harness::new();
            cabinet.play(&format!(
                "size {size}; controls second-stick {switches}; key x; tap {}; wait 3s",
                game.name
            ));
            cabinet
        };
        let selects =
            |way| offered().play(&format!("press {way}")).state()["selected"] == mode.name;
        assert!(
            mode.name == CLASSIC || ["up", "down", "left", "right"].into_iter().any(selects),
            "{} at {size}",
            mode.name
        );
    }
    for (game, mode) in games::modes().filter(|(_, mode)| mode.name != CLASSIC) {
        let mut cabinet = Harness::new();
        cabinet
            .play("set scores.keep 0; set timings.longest_game 5s")
            .start_mode(game.name, mode.name);
        cabinet.play(&format!(
            "until {}; wait 1s; tap again; expect screen {}",
            game.over_screen, game.play_screen
        ));
        cabinet.play(&format!("expect mode {}", mode.name));
    }
}

#[test]
fn the_owner_chooses_the_modes_and_the_main_button_starts_the_first() {
    let mut cabinet = Harness::new();
    cabinet.play("set moles.modes ['rush', 'classic']; key x; tap moles");
    assert!(cabinet.script.arcade().state().targets.iter().all(|target| target.name != "duel"));
    cabinet.play("press start; expect mode rush; set moles.modes ['classic']; wait 1s; press back");
    cabinet
        .play("wait 1s; tap again; expect screen moles.start; set moles.modes ['duel', 'classic']");
    cabinet.play("tap classic; expect mode classic; until attract.title");
    // Two cannot play here, and the game must not be left with nothing.
    cabinet
        .play("set moles.modes ['duel']; controls buttons")
        .start("moles")
        .play("expect mode classic");
}
