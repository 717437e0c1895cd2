use proptest::prelude::*;

use super::rules::{CELEBRATION, Event, GoldRush};
use crate::engine::Millis;
use crate::engine::direction::Direction;
use crate::engine::geometry::{Point, Size};
use crate::games::Skill;
use crate::games::labyrinth::maze::Maze;
use crate::games::labyrinth::rules::Step;
use crate::games::labyrinth::testing::{self, few_cases, options, pass_time};
use crate::games::round::{Ending, Rules};

fn started(seed: u64) -> GoldRush {
    GoldRush::new(options("").gold_rush, seed)
}

/// Runs to a cell without a pause, and returns when that was and what happened.
fn run_to(rush: &mut GoldRush, mut now: Millis, cell: Point) -> (Millis, Vec<Event>) {
    let mut events = Vec::new();
    while let Some(way) = rush.maze().route(rush.runner().at(), cell, 99) {
        rush.act(now, Step(way), &mut events);
        while let Some(arrives) = rush.runner().arrives() {
            now = arrives;
            events.extend(pass_time(rush, now));
        }
    }
    (now, events)
}

/// Opens the chest, and waits for the next maze.
fn clear(rush: &mut GoldRush, now: Millis) -> (Millis, (u32, Millis)) {
    let (now, events) = run_to(rush, now, rush.maze().exit());
    let Some(&Event::Chest { points, time, .. }) = events.last() else { panic!("{events:?}") };
    pass_time(rush, now + CELEBRATION);
    (now + CELEBRATION, (points, time))
}

#[test]
fn the_first_maze_is_small_and_untimed_and_its_chest_starts_the_clock() {
    let mut rush = started(1);
    assert_eq!((rush.maze().size(), rush.next_deadline()), (Size::new(8, 6), None));
    let (now, _) = clear(&mut rush, 3_600_000);
    assert_eq!((rush.maze().size(), rush.time_left(now)), (Size::new(11, 8), 42_000));
    assert_eq!(pass_time(&mut rush, now + 41_999), [Event::Ticked; 10]);
    assert_eq!(rush.ending(), None);
    pass_time(&mut rush, now + 42_000);
    assert_eq!(rush.ending(), Some(Ending::Lost));
}

#[test]
fn each_chest_gives_more_points_and_less_time() {
    let (mut rush, mut now) = (started(2), 0);
    for (chest, seconds) in (1..).zip([12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 3, 3]) {
        let prize;
        (now, prize) = clear(&mut rush, now);
        assert_eq!(prize, (100 * chest, 1000 * seconds));
    }
}

#[test]
fn a_gem_gives_points_and_time_and_one_left_behind_ends_the_streak() {
    let (mut rush, mut now, mut streaks) = (started(3), 0, Vec::new());
    for wanted in [3, 1, 1] {
        for gem in rush.gems().into_iter().flatten().take(wanted) {
            let events;
            (now, events) = run_to(&mut rush, now, gem);
            streaks.extend(events.iter().filter_map(|event| match event {
                Event::Gem { streak, .. } => Some(*streak),
                _ => None,
            }));
        }
        if !rush.is_timed() {
            assert_eq!((rush.score(), rush.time_left(now)), (150, 33_000));
        }
        (now, _) = clear(&mut rush, now);
    }
    assert_eq!(streaks, [1, 2, 3, 4, 1]);
}

#[test]
fn a_turned_screen_has_turned_mazes() {
    let mut settings = options("").gold_rush;
    settings.turned = true;
    assert_eq!(GoldRush::new(settings, 0).maze().size(), Size::new(6, 8));
}

proptest! {
    #![proptest_config(few_cases(16))]

    #[test]
    fn every_maze_hides_its_solution_and_has_three_gems_off_it(seed: u64) {
        let (mut rush, mut now) = (started(seed), 0);
        for _ in 0..4 {
            let gems: Vec<_> = rush.gems().into_iter().flatten().collect();
            prop_assert!(!rush.maze().is_obvious());
            prop_assert!(gems.len() == 3 && (0..3).all(|index| gems[index] != gems[(index + 1) % 3]));
            prop_assert!(rush.maze().way_out(Maze::START).all(|cell| !gems.contains(&cell)));
            (now, _) = clear(&mut rush, now);
        }
    }

    #[test]
    fn any_presses_keep_the_explorer_in_the_corridors(seed: u64, presses in prop::collection::vec((0..400_u64, 0..4_usize), 200)) {
        let (mut rush, mut now) = (started(seed), 0);
        for (wait, way) in presses {
            now += wait;
            pass_time(&mut rush, now);
            rush.act(now, Step(Direction::ALL[way]), &mut Vec::new());
            let runner = rush.runner();
            prop_assert!(runner.way_back().is_none_or(|back| rush.maze().is_open(runner.at(), back)));
        }
    }

    #[test]
    fn a_game_is_the_same_in_any_steps_and_in_replay(seed: u64, frame in 1..900_u64) {
        testing::assert_repeatable("gold-rush", &[Skill::CASUAL], seed, frame);
    }
}
