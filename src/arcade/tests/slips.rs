//! In paid play, a slip of the finger never spends a coin.

use super::Harness;
use crate::arcade::Setup;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::random::Random;
use crate::engine::scene::Scene;
use crate::games;

fn paid(size: Size) -> Harness {
    let mut cabinet = Harness::from(Setup::on_screen(size));
    cabinet.play("set credits.coins_per_game 2; set timings.longest_game 6s");
    cabinet.script.arcade_mut().context.books.ledger().credits = 900;
    cabinet
}

impl Harness {
    fn credits(&self) -> u32 {
        self.saved().ledger.credits
    }

    /// Each target, and whether the price is written on it.
    fn priced_targets(&self) -> Vec<(Rect, bool)> {
        let mut scene = Scene::default();
        self.script.arcade().draw(&mut scene);
        let is_priced = |rect: Rect| {
            scene.labels().any(|it| ["2 coins", "× 2"].contains(&it.text) && rect.covers(it.rect))
        };
        self.script
            .arcade()
            .state()
            .targets
            .iter()
            .map(|it| (it.rect, is_priced(it.rect)))
            .collect()
    }

    fn tap_at(&mut self, at: Point) -> &mut Self {
        let Size { width, height } = self.script.arcade().context.size;
        self.play(&format!("tap {} {}", at.x.clamp(0, width - 1), at.y.clamp(0, height - 1)))
    }
}

fn any_point_in(rect: Rect, random: &mut Random) -> Point {
    rect.corner() + rect.size().cell_at(random.index(rect.size().area()))
}

/// A player reads each screen and means one thing on it, but taps twice, late, beside a button or
/// nowhere in particular.
#[test]
fn clumsy_players_spend_coins_only_when_they_mean_to() {
    let mut screens = std::collections::BTreeSet::new();
    for (seed, size) in (0..).zip([(800, 480), (480, 320), (480, 800), (1920, 1080)]) {
        let (mut cabinet, mut random) = (paid(Size::new(size.0, size.1)), Random::new(seed));
        cabinet.play(["controls touch", "controls touch keyboard switches"][seed as usize % 2]);
        let (screen, unit) = (Rect::new(0, 0, size.0, size.1), size.0.min(size.1) / 48);
        for _ in 0..500 {
            cabinet.play("bot expert expert; wait 2s");
            if cabinet.script.arcade().screen().ends_with(".play") {
                // Tapping carries on from the game until well after its end.
                let before = cabinet.credits();
                let mut taps = random.below(16);
                while taps > 0 {
                    cabinet
                        .tap_at(any_point_in(screen, &mut random))
                        .play(&format!("wait {}ms", random.between(100, 600)));
                    taps -= u64::from(!cabinet.script.arcade().screen().ends_with(".play"));
                }
                assert_eq!(cabinet.credits(), before);
                continue;
            }
            let (targets, before, name) =
                (cabinet.priced_targets(), cabinet.credits(), cabinet.script.arcade().screen());
            screens.insert(name);
            let (rect, is_priced) =
                *targets.get(random.index(targets.len())).unwrap_or(&(screen, false));
            let mut at = match random.below(4) {
                0 if !is_priced => any_point_in(rect.inset(-3 * unit), &mut random),
                1 => any_point_in(screen, &mut random),
                _ => rect.centre(),
            };
            let is_near_miss =
                !is_priced && !targets.is_empty() && rect.inset(-3 * unit).contains(at);
            let is_meant = !is_near_miss
                && targets.iter().any(|&(rect, is_priced)| is_priced && rect.contains(at));
            cabinet.tap_at(at);
            assert!(
                cabinet.credits() == before || is_meant,
                "a tap at {at:?} on {name} at {size:?}"
            );

            let (after, is_new) = (cabinet.credits(), cabinet.script.arcade().screen() != name);
            for repeat in 0..random.below(3) * u64::from(is_new) {
                let is_late = repeat == 0 && random.chance(300);
                at = any_point_in(
                    if is_late { screen } else { Rect::around(at, Size::square(4 * unit)) },
                    &mut random,
                );
                cabinet.play(&format!("wait {}ms", random.between(40, 400))).tap_at(at);
                assert_eq!(
                    cabinet.credits(),
                    after,
                    "a second tap at {at:?} after {name} at {size:?}"
                );
                if is_late {
                    break;
                }
            }
        }
    }
    let all =
        games::GAMES.iter().flat_map(|game| [game.lobby_screens, &[game.over_screen]].concat());
    let missed: Vec<_> =
        all.chain(["menu", "initials"]).filter(|it| !screens.contains(it)).collect();
    assert!(missed.iter().all(|it| it.ends_with(".title")), "{missed:?}");
}

#[test]
fn a_stray_tap_or_a_near_miss_of_exit_buys_nothing_but_in_free_play_any_tap_starts() {
    for tap in ["tap 135 420", "tap 150 420", "tap 300 200"] {
        let mut cabinet = paid(Size::DEFAULT_SCREEN);
        cabinet.play(&format!(
            "key x; tap moles; wait 1s; {tap}; expect screen moles.start; tap start"
        ));
        cabinet.play(&format!(
            "until moles.over; wait 2s; {tap}; expect screen moles.over; expect credits 898"
        ));
        Harness::new().play(&format!("key x; tap moles; {tap}; expect screen moles.play"));
    }
}

#[test]
fn start_pressed_twice_neither_buys_from_the_menu_nor_quits_what_it_bought() {
    let mut cabinet = paid(Size::DEFAULT_SCREEN);
    cabinet
        .play("set cabinet.games ['moles']; key x; wait 1s; press start; wait 180ms; press start");
    cabinet.play("expect credits 900; wait 1s; press start; wait 700ms; press start");
    cabinet.play("expect screen moles.play; wait 3s; press start; expect screen moles.over");
}

#[test]
fn a_swipe_starts_snake_only_in_free_play() {
    let to_ready = "key x; tap snake; until snake.menu; tap continue; tap green; wait 1s";
    let swipe = "swipe 300 240 300 140";
    paid(Size::DEFAULT_SCREEN).play(to_ready).play(swipe).play("expect screen snake.ready");
    Harness::new()
        .play(to_ready)
        .play(swipe)
        .play("expect snake.body [[11, 6]]; wait 200ms; expect snake.direction up");
}

#[test]
fn a_coin_during_a_game_is_shown_clear_of_the_exit() {
    let mut cabinet = paid(Size::DEFAULT_SCREEN);
    cabinet.start("labyrinth").play("press coin; wait 600ms");
    let (mut scene, exit) = (Scene::default(), cabinet.priced_targets()[0].0);
    let items_on_exit = |cabinet: &Harness, scene: &mut Scene| {
        cabinet.script.arcade().draw(scene);
        scene.items().iter().filter(|item| item.bounds.overlaps(exit)).count()
    };
    let with_coin = items_on_exit(&cabinet, &mut scene);
    assert_eq!(with_coin, items_on_exit(cabinet.play("wait 2s"), &mut scene));
}

#[test]
fn whacking_on_by_stick_after_the_end_buys_no_second_game() {
    let mut cabinet = paid(Size::DEFAULT_SCREEN);
    cabinet.play("controls buttons; set scores.keep 0").start_mode("moles", "rush");
    (0..20).for_each(|_| _ = cabinet.play("press start; wait 900ms"));
    cabinet.play("expect credits 898; wait 1s; press start; expect credits 896");
}
