use proptest::prelude::*;

use super::bot::RaceBot;
use super::rules::{Event, Phase, Race, Run};
use crate::engine::Millis;
use crate::engine::geometry::Size;
use crate::engine::random::Random;
use crate::games::Skill;
use crate::games::labyrinth::maze::Maze;
use crate::games::labyrinth::mode_settings::{RACE_COLUMNS, RACE_ROWS};
use crate::games::labyrinth::testing::{self, few_cases, options, pass_time};
use crate::games::labyrinth::wayfinder::Wayfinder;
use crate::games::round::{Bot, Rules};
use crate::games::versus::Standing;
use crate::input::Player::{self, One, Two};

fn started(seed: u64) -> Race {
    Race::new(options("").race, seed)
}

/// Lets two bots play a match, and returns what they did.
fn play(race: &mut Race, skills: [Skill; 2], seed: u64) -> Vec<(Millis, Run)> {
    let mut bots =
        Player::BOTH.map(|it| RaceBot(it, Wayfinder::new(skills[it as usize], seed ^ it as u64)));
    let mut plans = bots.each_mut().map(|bot| bot.plan(race, 0));
    let mut runs = Vec::new();
    while race.ending().is_none() {
        let side = usize::from(plans[1].0 < plans[0].0);
        let (now, run) = plans[side];
        runs.extend(run.map(|run| (now, run)));
        act(race, now, run);
        plans[side] = bots[side].plan(race, now);
    }
    runs
}

fn act(race: &mut Race, now: Millis, run: Option<Run>) {
    pass_time(race, now);
    if let Some(run) = run.filter(|_| race.ending().is_none()) {
        race.act(now, run, &mut Vec::new());
    }
}

fn toward_chest(race: &Race, player: Player) -> Option<Run> {
    let way = race.maze().route(race.runner(player).at(), race.maze().exit(), 99)?;
    race.runner(player).standing_since().map(|_| Run(player, way))
}

#[test]
fn nobody_moves_for_three_seconds() {
    let mut race = started(1);
    let run = toward_chest(&race, One);
    assert_eq!(pass_time(&mut race, 2999), [Event::Ticked; 2]);
    act(&mut race, 2999, run);
    assert_eq!(race.runner(One).at(), Maze::START);
    assert_eq!(pass_time(&mut race, 3000), [Event::Started]);
}

#[test]
fn after_40_seconds_the_nearer_wins() {
    let mut race = started(1);
    let run = toward_chest(&race, Two);
    act(&mut race, 3000, run);
    pass_time(&mut race, 42_999);
    assert_eq!((race.phase(), race.leader()), (Phase::Running, Some(Two)));
    assert_eq!(pass_time(&mut race, 43_000), [Event::Decided(Some((Two, 1)))]);
}

#[test]
fn a_dead_heat_is_nobody_s_and_a_match_of_them_is_a_draw() {
    let mut race = started(2);
    for now in (0..200_000).step_by(50) {
        pass_time(&mut race, now);
        for player in Player::BOTH {
            let run = toward_chest(&race, player);
            act(&mut race, now, run);
        }
    }
    assert!(race.ending().is_some());
    assert_eq!((race.round(), race.standing()), (7, Some(Standing::default())));
}

#[test]
fn on_a_turned_screen_the_first_player_starts_at_the_bottom() {
    let mut settings = options("").race;
    settings.turned = true;
    let race = Race::new(settings, 0);
    assert_eq!((race.maze().size(), race.runner(One).at().y), (Size::new(9, 13), 12));
}

proptest! {
    #![proptest_config(few_cases(8))]

    #[test]
    fn the_two_ways_are_equally_long_and_neither_is_obvious(seed: u64) {
        for (&columns, &rows) in RACE_COLUMNS.iter().flat_map(|it| [it; 3].into_iter().zip(RACE_ROWS)) {
            let size = Size::new(columns as i32, rows as i32);
            let size = if seed % 2 == 0 { size } else { size.transposed() };
            let maze = Maze::generate_twin(size, &mut Random::new(seed));
            let starts = [Maze::START, maze.opposite(Maze::START)];
            prop_assert_eq!(maze.way_out(starts[0]).count(), maze.way_out(starts[1]).count());
            prop_assert!(starts.iter().all(|&start| !maze.is_obvious_from(start)), "{size}");
            let openings: usize = maze.cells().map(|cell| maze.ways(cell).count()).sum();
            prop_assert_eq!(openings / 2, size.area() - 1);
            prop_assert!(maze.cells().all(|cell| maze.distance_to_exit(cell) < u16::MAX));
        }
    }

    #[test]
    fn swapping_the_players_mirrors_the_result(seed: u64, rival in 0..4_usize) {
        let (mut race, mut swapped) = (started(seed), started(seed));
        for (now, Run(player, way)) in play(&mut race, [Skill::CASUAL, Skill::PLAYERS[rival]], seed) {
            act(&mut swapped, now, Some(Run(player.other(), way.opposite())));
        }
        pass_time(&mut swapped, Millis::MAX);
        let Standing { wins: [first, second], winner } = race.standing().unwrap();
        let mirrored = Standing { wins: [second, first], winner: winner.map(Player::other) };
        prop_assert_eq!((swapped.standing(), swapped.phase_began()), (Some(mirrored), race.phase_began()));
    }

    #[test]
    fn a_match_is_the_same_in_any_steps_and_in_replay(seed: u64, frame in 1..900_u64) {
        testing::assert_repeatable("race", &[Skill::CASUAL, Skill::CHILD], seed, frame);
    }
}
