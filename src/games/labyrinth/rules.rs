//! Labyrinth's rules.

use std::fmt;
use std::str::FromStr;

use super::maze::Maze;
use super::settings::{SETTINGS, Settings};
use crate::engine::Millis;
use crate::engine::direction::Direction;
use crate::engine::geometry::{Point, Size};
use crate::engine::random::Random;
use crate::games::options::require;
use crate::games::round::{Ending, Rules};

/// The free look at a new maze before its clock starts.
pub const OPENING: Millis = 1500;
pub const CELEBRATION: Millis = 900;
/// The first maze helps a player who has come no nearer the exit for this long.
const HINT_AFTER: Millis = 20_000;
/// The cells that a hint shows.
pub const HINT_LENGTH: u16 = 8;
/// The clock ticks aloud for this long before it runs out.
pub const COUNTDOWN: Millis = 5000;
/// A brisk time for each step of the solution. Taking that long earns half the bonus for speed.
const PAR: Millis = 300;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step(pub Direction);

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "step {}", self.0.name())
    }
}

impl FromStr for Step {
    type Err = String;

    fn from_str(action: &str) -> Result<Self, String> {
        Direction::after("step", action).map(Self)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    NewMaze,
    Stepped(Direction),
    Bumped(Direction),
    Hinted,
    Ticked,
    Solved { points: u32 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Opening,
    Walking,
    Solved,
}

#[derive(Clone)]
pub struct Labyrinth {
    settings: Settings,
    random: Random,
    /// Counted from 0.
    level: usize,
    maze: Maze,
    phase: Phase,
    phase_began: Millis,
    /// What the clock showed when it stopped.
    time_left: Option<Millis>,
    next_tick: Option<Millis>,
    player: Point,
    /// Each cell that the player has reached, in order, with the step that first led there.
    trail: Vec<(Point, Direction)>,
    visited: Vec<bool>,
    /// The nearest that the player has been to the exit, and when.
    nearest: (u16, Millis),
    /// While a hint shows, how near the exit the player must come to need it no longer.
    hint_until: Option<u16>,
    score: u32,
    ending: Option<Ending>,
}

impl Labyrinth {
    pub fn maze(&self) -> &Maze {
        &self.maze
    }

    pub fn level(&self) -> usize {
        self.level + 1
    }

    pub fn phase(&self) -> Phase {
        self.phase
    }

    pub fn phase_began(&self) -> Millis {
        self.phase_began
    }

    pub fn player(&self) -> Point {
        self.player
    }

    pub fn trail(&self) -> &[(Point, Direction)] {
        &self.trail
    }

    pub fn has_visited(&self, cell: Point) -> bool {
        self.visited[self.maze.index(cell)]
    }

    pub fn is_hinting(&self) -> bool {
        self.hint_until.is_some()
    }

    /// `None` for a maze with no clock.
    pub fn time_left(&self, now: Millis) -> Option<Millis> {
        let running = if self.phase == Phase::Walking { now - self.phase_began } else { 0 };
        self.time_left.map(|left| left.saturating_sub(running))
    }

    fn begin(&mut self, phase: Phase, now: Millis) {
        self.time_left = self.time_left(now);
        (self.phase, self.phase_began) = (phase, now);
        self.nearest = (self.maze.distance_to_exit(self.player), now);
        self.hint_until = None;
        self.next_tick = self.time_left.map(|left| now + left - left.min(COUNTDOWN) / 1000 * 1000);
    }

    fn next_maze(&mut self, now: Millis) {
        self.level += 1;
        self.maze = generate(&self.settings, self.level, &mut self.random);
        self.player = Maze::START;
        self.trail = Vec::with_capacity(self.maze.size().area());
        self.visited = unvisited(&self.maze);
        self.time_left =
            self.settings.time_per_cell.map(|each| each * self.visited.len() as Millis);
        self.begin(Phase::Opening, now);
    }

    fn solve(&mut self, now: Millis, events: &mut Vec<Event>) {
        let cells = self.visited.len() as u64;
        let par = PAR * Millis::from(self.maze.distance_to_exit(Maze::START));
        let points = (2 * cells + 8 * cells * par / (par + now - self.phase_began)) as u32;
        self.score += points;
        events.push(Event::Solved { points });
        self.begin(Phase::Solved, now);
        if self.level() == self.settings.mazes.len() {
            self.ending = Some(Ending::Won);
        }
    }
}

fn generate(settings: &Settings, level: usize, random: &mut Random) -> Maze {
    let [columns, rows] = settings.mazes[level];
    Maze::generate(Size::new(columns, rows), random)
}

fn unvisited(maze: &Maze) -> Vec<bool> {
    (0..maze.size().area()).map(|index| index == maze.index(Maze::START)).collect()
}

impl Rules for Labyrinth {
    type Settings = Settings;
    type Action = Step;
    type Event = Event;

    fn check(settings: &Settings) -> Result<(), String> {
        require(SETTINGS, "levels", settings.mazes.len())?;
        settings.time_per_cell.map_or(Ok(()), |time| require(SETTINGS, "time_per_cell", time))?;
        settings.mazes.iter().flatten().try_for_each(|&side| require(SETTINGS, "columns", side))
    }

    fn new(settings: Settings, seed: u64) -> Self {
        let mut random = Random::new(seed);
        let maze = generate(&settings, 0, &mut random);
        Self {
            settings,
            random,
            level: 0,
            phase: Phase::Opening,
            phase_began: 0,
            time_left: None,
            next_tick: None,
            player: Maze::START,
            trail: Vec::with_capacity(maze.size().area()),
            visited: unvisited(&maze),
            nearest: (u16::MAX, 0),
            hint_until: None,
            score: 0,
            ending: None,
            maze,
        }
    }

    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn next_deadline(&self) -> Option<Millis> {
        match self.phase {
            Phase::Opening => Some(self.phase_began + OPENING),
            Phase::Solved => Some(self.phase_began + CELEBRATION),
            Phase::Walking if self.level > 0 => self.next_tick,
            Phase::Walking => (!self.is_hinting()).then_some(self.nearest.1 + HINT_AFTER),
        }
    }

    fn expire(&mut self, now: Millis, events: &mut Vec<Event>) {
        match (self.phase, self.time_left(now)) {
            (Phase::Opening, _) => self.begin(Phase::Walking, now),
            (Phase::Solved, _) => {
                self.next_maze(now);
                events.push(Event::NewMaze);
            }
            (Phase::Walking, None) => {
                self.hint_until = Some(self.nearest.0.saturating_sub(HINT_LENGTH / 2));
                events.push(Event::Hinted);
            }
            (Phase::Walking, Some(0)) => self.ending = Some(Ending::Lost),
            (Phase::Walking, Some(_)) => {
                self.next_tick = Some(now + 1000);
                events.push(Event::Ticked);
            }
        }
    }

    fn act(&mut self, now: Millis, Step(way): Step, events: &mut Vec<Event>) {
        match self.phase {
            Phase::Solved => return,
            Phase::Opening => self.begin(Phase::Walking, now),
            Phase::Walking => {}
        }
        if !self.maze.is_open(self.player, way) {
            events.push(Event::Bumped(way));
            return;
        }
        self.player = self.player + way.step();
        events.push(Event::Stepped(way));
        if !std::mem::replace(&mut self.visited[self.maze.index(self.player)], true) {
            self.trail.push((self.player, way));
        }
        let distance = self.maze.distance_to_exit(self.player);
        if distance < self.nearest.0 {
            self.nearest = (distance, now);
            self.hint_until = self.hint_until.filter(|&until| distance > until);
        }
        if distance == 0 {
            self.solve(now, events);
        }
    }

    fn score(&self) -> u32 {
        self.score
    }

    fn ending(&self) -> Option<Ending> {
        self.ending
    }

    fn stage(&self) -> u32 {
        self.maze().seed() as u32
    }

    fn levels_cleared(&self) -> u32 {
        self.level as u32 + u32::from(self.phase == Phase::Solved)
    }
}
