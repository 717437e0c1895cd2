//! What holds for every mode of every game. These find them from the list, so none can be skipped.

use super::Harness;
use crate::arcade::screens::Screen;
use crate::arcade::{Period, Saved, Setup};
use crate::engine::geometry::Size;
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
            .play("bot casual")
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
fn every_mode_for_two_is_on_offer_only_where_two_can_play() {
    for (game, mode) in games::modes().filter(|(_, mode)| mode.players == 2) {
        let mut cabinet = Harness::new();
        cabinet.play("controls single-touch buttons").start_mode(game.name, mode.name);
        let Screen::Play(_, play) = &cabinet.script.arcade().screen else { unreachable!() };
        assert_eq!(play.round.header().mode, CLASSIC);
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
