use std::collections::BTreeSet;

use proptest::prelude::*;

use super::dragging::{Dragging, Ground};
use super::maze::Maze;
use super::rules::{CELEBRATION, Event, Labyrinth, OPENING, Step};
use super::settings::Settings;
use super::testing::{few_cases, options, pass_time};
use crate::engine::Millis;
use crate::engine::direction::Direction;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::random::Random;
use crate::engine::view::View;
use crate::games::hud::Grid;
use crate::games::round::{Ending, Rules};
use crate::input::Phase;

fn settings_on(screen: Size, toml: &str) -> Settings {
    options(toml).settings(&View::unattended(screen))
}

fn started(toml: &str) -> Labyrinth {
    Labyrinth::new(settings_on(Size::DEFAULT_SCREEN, toml), 5)
}

fn walk_out(labyrinth: &mut Labyrinth, now: Millis, steps: usize) {
    pass_time(labyrinth, now);
    let way: Vec<_> = labyrinth.maze().way_out(labyrinth.player()).collect();
    for pair in way.windows(2).take(steps) {
        labyrinth.act(now, Step(Direction::nearest(pair[1] - pair[0])), &mut Vec::new());
    }
}

fn assert_good(maze: &Maze) {
    assert_eq!(maze.way_out(Maze::START).last(), Some(maze.exit()));
    assert!(!maze.is_obvious());
}

fn assert_good_at_each_size(count: usize) {
    let mut sizes = BTreeSet::new();
    for difficulty in ["easy", "normal", "hard"] {
        for screen in [Size::DEFAULT_SCREEN, Size::new(720, 1280)] {
            sizes.extend(settings_on(screen, &format!("difficulty = '{difficulty}'")).mazes);
        }
    }
    let mut random = Random::new(0);
    for [columns, rows] in sizes {
        (0..count)
            .for_each(|_| assert_good(&Maze::generate(Size::new(columns, rows), &mut random)));
    }
}

#[test]
fn a_hundred_mazes_of_each_size_are_solvable_and_not_obvious() {
    assert_good_at_each_size(100);
}

#[test]
#[ignore = "takes half a minute unoptimised; `.ci/run all long` runs it"]
fn so_are_a_thousand() {
    assert_good_at_each_size(1000);
}

#[test]
fn some_carvings_are_obvious_and_are_thrown_away() {
    let passing =
        (0..1000).filter(|&seed| !Maze::carve(Size::new(6, 6), seed).is_obvious()).count();
    assert!((150..260).contains(&passing), "{passing}");
}

proptest! {
    #![proptest_config(few_cases(48))]

    #[test]
    fn any_maze_is_closed_consistent_and_has_one_way_to_every_cell(columns in 6..70, rows in 6..40, seed: u64) {
        let maze = Maze::generate(Size::new(columns, rows), &mut Random::new(seed));
        assert_good(&maze);
        let mut openings = 0;
        for cell in (0..maze.size().area()).map(|index| maze.size().cell_at(index)) {
            prop_assert!(maze.distance_to_exit(cell) < u16::MAX);
            for (way, next) in maze.ways(cell) {
                prop_assert!(maze.size().index_of(next).is_some() && maze.is_open(next, way.opposite()));
                openings += 1;
            }
        }
        prop_assert_eq!(openings / 2, maze.size().area() - 1);
    }

    #[test]
    fn a_finger_leads_the_explorer_out_despite_wobbling(seed: u64, wobbles in prop::collection::vec((-22..=22, -22..=22), 300)) {
        let maze = Maze::generate(Size::new(12, 8), &mut Random::new(seed));
        let way = maze.way_out(Maze::START).zip(wobbles).map(|(cell, (x, y))| centre(cell) + Point::new(x, y));
        prop_assert_eq!(drag(&maze, Maze::START, way.chain([centre(maze.exit())])), maze.exit());
    }
}

fn centre(cell: Point) -> Point {
    cell.times(50) + Point::new(25, 25)
}

/// Drags through these points over cells of 50 pixels, and returns where the explorer ends up.
fn drag(maze: &Maze, mut player: Point, points: impl IntoIterator<Item = Point>) -> Point {
    let view = View::unattended(Size::DEFAULT_SCREEN);
    let grid = Grid::new(
        &view,
        Rect::new(0, 0, 50 * maze.size().width, 50 * maze.size().height),
        maze.size(),
    );
    let mut dragging = Dragging::default();
    for (index, at) in points.into_iter().enumerate() {
        let (phase, mut steps) = (if index == 0 { Phase::Down } else { Phase::Move }, Vec::new());
        dragging.touch((0, phase, at), &view, Ground { maze, grid, player }, &mut steps);
        for Step(way) in steps {
            player = if maze.is_open(player, way) { player + way.step() } else { player };
        }
    }
    player
}

#[test]
fn a_drag_across_a_wall_neither_passes_it_nor_goes_round() {
    let maze = Maze::generate(Size::new(12, 8), &mut Random::new(1));
    for cell in (0..maze.size().area()).map(|index| maze.size().cell_at(index)) {
        for way in Direction::ALL {
            let beyond = cell + way.step();
            let expected = if maze.is_open(cell, way) { beyond } else { cell };
            assert_eq!(drag(&maze, cell, [centre(cell), centre(beyond)]), expected);
        }
    }
}

#[test]
fn a_drag_that_starts_elsewhere_steers_too() {
    let maze = Maze::generate(Size::new(12, 8), &mut Random::new(2));
    let far_off = maze.way_out(Maze::START).map(|cell| centre(cell) + Point::new(170, 90));
    assert_eq!(drag(&maze, Maze::START, far_off), maze.exit());
}

#[test]
fn mazes_grow_from_the_first_size_to_the_last_and_swap_on_a_portrait_screen() {
    let normal = [[8, 6], [11, 8], [14, 9], [17, 11], [20, 12]];
    assert_eq!(settings_on(Size::DEFAULT_SCREEN, "").mazes, normal);
    assert_eq!(settings_on(Size::new(720, 1280), "").mazes, normal.map(|[x, y]| [y, x]));
}

#[test]
fn mazes_stop_growing_where_cells_would_be_too_small() {
    let mazes = settings_on(Size::new(320, 240), "last_columns = 100\nlast_rows = 100").mazes;
    assert_eq!(mazes[3..], [[30, 27], [30, 27]]);
}

#[test]
fn a_wall_stops_the_explorer() {
    let (mut labyrinth, mut events) = (started(""), Vec::new());
    labyrinth.act(0, Step(Direction::Up), &mut events);
    assert_eq!((labyrinth.player(), events), (Maze::START, vec![Event::Bumped(Direction::Up)]));
}

#[test]
fn the_first_maze_has_no_clock_and_hints_after_20_seconds_without_progress() {
    let mut labyrinth = started("");
    walk_out(&mut labyrinth, 10_000, 1);
    assert_eq!(pass_time(&mut labyrinth, 29_999), []);
    assert_eq!(pass_time(&mut labyrinth, 3_600_000), [Event::Hinted]);
    assert_eq!((labyrinth.ending(), labyrinth.time_left(3_600_000)), (None, None));
    walk_out(&mut labyrinth, 3_600_000, 4);
    assert!(!labyrinth.is_hinting());
}

#[test]
fn a_later_maze_allows_its_cells_times_the_time_for_each() {
    let mut labyrinth = started("");
    walk_out(&mut labyrinth, 0, usize::MAX);
    let runs_out = CELEBRATION + OPENING + 11 * 8 * 450;
    let ticks =
        pass_time(&mut labyrinth, runs_out - 1).into_iter().filter(|event| *event == Event::Ticked);
    assert_eq!((ticks.count(), labyrinth.level(), labyrinth.ending()), (5, 2, None));
    pass_time(&mut labyrinth, runs_out);
    assert_eq!(labyrinth.ending(), Some(Ending::Lost));
}

#[test]
fn with_the_clocks_off_the_run_ends_only_when_the_last_maze_is_solved() {
    let mut labyrinth = started("time_per_cell = 'off'");
    for hour in 1..=5 {
        assert_eq!(labyrinth.ending(), None);
        walk_out(&mut labyrinth, hour * 3_600_000, usize::MAX);
    }
    assert_eq!((labyrinth.ending(), labyrinth.levels_cleared()), (Some(Ending::Won), 5));
}

#[test]
fn a_maze_scores_more_for_being_larger_and_for_being_solved_sooner() {
    let score = |toml, time| {
        let mut labyrinth = started(toml);
        walk_out(&mut labyrinth, time, usize::MAX);
        labyrinth.score()
    };
    assert!(score("", 5000) > score("", 9000));
    assert!(score("columns = 12", 9000) > score("", 9000));
}
