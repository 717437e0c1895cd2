//! Time, chance and sound across the whole core.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Harness;
use crate::arcade::tour::tour;
use crate::arcade::{Arcade, Effect, Setup};
use crate::engine::Millis;
use crate::engine::geometry::{Point, Size};
use crate::engine::random::Random;
use crate::engine::scene::Scene;
use crate::engine::sound::Cue;
use crate::games::GAMES;
use crate::games::sounds::{has_track, music_names};
use crate::input::{Control, Input, Key, Phase};

fn any_input(random: &mut Random, size: Size) -> Input {
    let pressed = random.chance(600);
    match random.below(10) {
        0..=2 => Input::button(Control::ALL[random.index(8)], pressed),
        3 => Input::button(Control::Start, pressed),
        4 => Input::Key { key: Key::Character(b"wasdtcre156z"[random.index(12)].into()), pressed },
        5 => Input::Hole(random.below(12) as u8),
        _ => Input::Touch {
            finger: random.below(3) as u8,
            phase: [Phase::Down, Phase::Move, Phase::Up][random.index(3)],
            at: size.cell_at(random.index(size.area())) - Point::new(2, 2),
        },
    }
}

fn any_pause(random: &mut Random) -> Millis {
    let longest = if random.chance(20) { 40_000 } else { 400 };
    random.below(longest)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn splitting_an_advance_changes_nothing(seed: u64, frame in 7..120_u64) {
        let size = Size::DEFAULT_SCREEN;
        let [mut whole, mut split] = [(); 2].map(|()| Arcade::new(Setup { seed, ..Setup::on_screen(size) }));
        let (mut random, mut now) = (Random::new(seed), 0);
        let mut scenes = [Scene::default(), Scene::default()];
        for _ in 0..200 {
            now += any_pause(&mut random);
            whole.advance_to(now);
            while split.now() < now {
                split.advance_to(now.min(split.now() + frame));
            }
            let input = any_input(&mut random, size);
            for (arcade, scene) in [&mut whole, &mut split].into_iter().zip(&mut scenes) {
                arcade.input(input);
                arcade.draw(scene);
            }
            prop_assert_eq!(serde_json::to_string(&whole.state())?, serde_json::to_string(&split.state())?);
            prop_assert!(scenes[0].items() == scenes[1].items());
            prop_assert_eq!(whole.saved(), split.saved());
        }
    }

    #[test]
    fn whatever_is_pressed_on_whatever_screen_attract_mode_comes_back(seed: u64, width in 120..2000, height in 120..2000) {
        let size = Size::new(width, height);
        let mut arcade = Arcade::new(Setup { seed, ..Setup::on_screen(size) });
        let (mut random, mut scene) = (Random::new(seed), Scene::default());
        for _ in 0..600 {
            arcade.advance_to(arcade.now() + any_pause(&mut random));
            arcade.input(any_input(&mut random, size));
            arcade.draw(&mut scene);
        }
        // Fingers and buttons that are still down stay down.
        arcade.advance_to(arcade.now() + 60_000);
        prop_assert!(arcade.state().screen.starts_with("attract."));
    }
}

#[test]
fn the_ends_of_every_range_can_be_played_and_drawn() {
    for (game, settings) in [
        ("snake", "columns 3; rows 3; step 10ms; speed_up 1s"),
        ("snake", "columns 100; rows 3; step 1min"),
        ("labyrinth", "columns 100; rows 6; levels 50; time_per_cell 1ms"),
        ("moles", "up_time 20ms; hidden_time 0ms; max_misses 1000000; time_limit 2s"),
        ("moles", "up_time 1h; hidden_time 0ms; hits_per_level 1"),
    ] {
        let (mut cabinet, mut scene) = (Harness::new(), Scene::default());
        for setting in settings.split("; ") {
            cabinet.play(&format!("set {game}.{setting}"));
        }
        cabinet.play("bot expert").start(game).play("hold back");
        for _ in 0..400 {
            cabinet.play("wait 230ms").script.arcade().draw(&mut scene);
        }
        assert!(cabinet.state()["screen"].as_str().unwrap().starts_with("attract."));
    }
}

fn cues(cabinet: &Harness) -> impl Iterator<Item = Cue> {
    cabinet.effects.iter().filter_map(|effect| match effect {
        Effect::Sound(cue) => Some(*cue),
        _ => None,
    })
}

#[test]
fn every_mode_has_the_sounds_that_the_tour_asks_for() {
    let mut cabinet = Harness::new();
    cabinet.play(&tour());
    let names: BTreeSet<_> = cues(&cabinet)
        .filter_map(|cue| match cue {
            Cue::Effect(name) | Cue::Music(name) => Some(name),
            Cue::Quiet => None,
        })
        .collect();
    assert!(names.iter().all(|name| has_track(name)), "{names:?}");
    for name in
        music_names().chain(["record"]).chain(GAMES.iter().filter_map(|game| game.test_sound))
    {
        assert!(names.contains(name), "{name} is never heard");
    }
}

#[test]
fn attract_mode_is_heard_always_sometimes_or_never() {
    for (setting, heard_laps) in [("always", 10), ("sometimes", 2), ("never", 0)] {
        let mut cabinet = Harness::new();
        cabinet.play(&format!("set sound.attract {setting}"));
        let heard = (0..10).filter(|_| {
            cabinet.effects.clear();
            cabinet.play("until attract.scores");
            let is_heard = cues(&cabinet).skip(2).any(|cue| cue != Cue::Quiet);
            cabinet.play("until attract.title");
            is_heard
        });
        assert_eq!(heard.count(), heard_laps, "{setting}");
    }
}

#[test]
fn an_input_changes_the_very_next_frame() {
    let picture = |cabinet: &Harness| {
        let mut scene = Scene::default();
        cabinet.script.arcade().draw(&mut scene);
        scene.items().to_vec()
    };
    for (game, input) in [
        (None, "touch 1 down 400 240"),
        (None, "hold right"),
        (Some("snake"), "hold up"),
        (Some("snake"), "hold back"),
        (Some("labyrinth"), "hold up"),
        (Some("moles"), "touch 1 down 400 210"),
    ] {
        let mut cabinet = Harness::new();
        match game {
            Some(game) => cabinet.start(game).play("wait 1.7s"),
            None => cabinet.play("press start; wait 1s"),
        };
        let before = picture(&cabinet);
        assert!(picture(cabinet.play(input)) != before, "{input} in {game:?}");
    }
}
