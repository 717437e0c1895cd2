//! A runner under clumsy hands.

use proptest::prelude::*;

use super::Steering;
use crate::engine::Millis;
use crate::engine::direction::Direction;
use crate::engine::geometry::{Point, Size};
use crate::engine::random::Random;
use crate::engine::view::View;
use crate::games::hud::{Grid, Hud};
use crate::games::labyrinth::maze::Maze;
use crate::games::labyrinth::runner::{Move, Runner};
use crate::games::labyrinth::testing::few_cases;
use crate::input::{Control, Input, Phase};

struct Bench {
    maze: Maze,
    runner: Runner,
    steering: Steering,
    view: View,
    grid: Grid,
    steps: usize,
}

impl Bench {
    fn new(seed: u64) -> Self {
        let maze = Maze::generate(Size::new(11, 8), &mut Random::new(seed));
        let view = View::unattended(Size::DEFAULT_SCREEN);
        let grid = Grid::new(&view, Hud::new(&view).field, maze.size());
        let runner = Runner::new(&maze, Maze::START, 100, 0);
        Self { maze, runner, steering: Steering::default(), view, grid, steps: 0 }
    }

    fn press(&mut self, way: Option<Direction>) {
        let way = way.filter(|_| !self.is_home());
        let moved = way.and_then(|way| self.runner.press(&self.maze, self.view.now, way));
        self.steps += usize::from(matches!(moved, Some(Move::Stepped(_))));
    }

    fn input(&mut self, input: Input) {
        let way = self.steering.input((&self.maze, &self.runner), (&self.view, self.grid), input);
        self.press(way);
    }

    fn touch(&mut self, phase: Phase, at: Point) {
        self.input(Input::Touch { finger: 0, phase, at });
    }

    fn button(&mut self, way: Direction, pressed: bool) {
        let control = Control::ALL.into_iter().find(|it| it.direction() == Some(way)).unwrap();
        self.input(Input::button(control, pressed));
    }

    fn wait(&mut self, time: Millis) {
        for now in self.view.now + 1..=self.view.now + time {
            self.view.now = now;
            if self.runner.arrives() == Some(now) && !self.is_home() {
                self.steps += usize::from(self.runner.arrive(&self.maze, now).is_some());
            }
            if self.steering.next_poll() == Some(now) {
                let way = self.steering.poll((&self.maze, &self.runner), now);
                self.press(way);
            }
        }
    }

    fn is_home(&self) -> bool {
        self.runner.at() == self.maze.exit()
    }

    fn way_on(&self) -> Option<Direction> {
        self.maze.route(self.runner.at(), self.maze.exit(), 99)
    }

    fn assert_went_straight_home(&self) {
        let shortest = self.maze.distance_to_exit(Maze::START).into();
        assert_eq!((self.is_home(), self.steps), (true, shortest));
    }
}

proptest! {
    #![proptest_config(few_cases(32))]

    #[test]
    fn a_press_of_any_ordinary_length_runs_to_the_next_junction(seed: u64, length in 10..290_u64) {
        let mut bench = Bench::new(seed);
        while let Some(way) = bench.way_on() {
            bench.button(way, true);
            bench.wait(length);
            bench.button(way, false);
            bench.wait(3000);
            prop_assert!(bench.is_home() || bench.maze.ways(bench.runner.at()).count() > 2);
        }
        bench.assert_went_straight_home();
    }

    #[test]
    fn a_press_a_little_before_a_junction_is_kept_for_it(seed: u64) {
        let mut bench = Bench::new(seed);
        while let Some(way) = bench.way_on() {
            bench.press(Some(way));
            bench.wait(50);
        }
        bench.assert_went_straight_home();
    }

    #[test]
    fn a_stick_that_is_held_never_runs_to_and_fro(seed: u64) {
        let mut bench = Bench::new(seed);
        [Direction::Right, Direction::Down].into_iter().for_each(|way| bench.button(way, true));
        bench.wait(20_000);
        prop_assert_eq!(bench.steps, bench.runner.trail().len());
    }

    #[test]
    fn a_wobbling_finger_leads_the_explorer_at_any_pace(seed: u64, pace in 110..700_u64) {
        let (mut bench, mut wobble) = (Bench::new(seed), Random::new(seed));
        bench.touch(Phase::Down, bench.grid.centre_of(Maze::START));
        for cell in bench.maze.clone().way_out(Maze::START) {
            let off = Point::new(wobble.index(41) as i32 - 20, wobble.index(41) as i32 - 20);
            bench.touch(Phase::Move, bench.grid.centre_of(cell) + off);
            bench.wait(pace);
        }
        bench.wait(2000);
        bench.assert_went_straight_home();
    }

    #[test]
    fn a_slanting_swipe_steers_wherever_it_lands(seed: u64, is_on_explorer: bool, length in 26..50) {
        let mut bench = Bench::new(seed);
        while let Some(way) = bench.way_on() {
            let cell = if is_on_explorer { bench.runner.at() } else { Point::new(5, -1) };
            let from = bench.grid.centre_of(cell);
            let to = from + way.step().times(length) + Point::new(way.step().y, way.step().x).times(9);
            [(Phase::Down, from), (Phase::Move, to), (Phase::Up, to)].into_iter().for_each(|(phase, at)| bench.touch(phase, at));
            prop_assert!(bench.runner.arrives().is_some());
            bench.wait(3000);
        }
        bench.assert_went_straight_home();
    }
}
