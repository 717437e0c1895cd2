//! Gold Rush's rules: maze after maze on one clock, which chests and gems add to.

use crate::engine::Millis;
use crate::engine::geometry::{Point, Size};
use crate::engine::random::Random;
use crate::games::labyrinth::clock::Clock;
use crate::games::labyrinth::maze::Maze;
use crate::games::labyrinth::mode_settings::{GOLD_RUSH, GoldRushSettings};
use crate::games::labyrinth::rules::Step;
use crate::games::labyrinth::runner::{Move, Runner};
use crate::games::options::require;
use crate::games::round::{Ending, Rules};

pub const GEMS: usize = 3;
pub const GEM_POINTS: u32 = 50;
const CHEST_POINTS: u32 = 100;
/// The clock stands still for this long at each chest.
pub const CELEBRATION: Millis = 700;
const FIRST_MAZE: Size = Size::new(8, 6);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    NewMaze,
    Moved(Move),
    /// `streak` counts the gems taken since one was last left behind.
    Gem {
        at: Point,
        streak: u32,
        time: Millis,
    },
    Chest {
        at: Point,
        points: u32,
        time: Millis,
    },
    Ticked,
}

#[derive(Clone)]
pub struct GoldRush {
    settings: GoldRushSettings,
    random: Random,
    maze: Maze,
    /// A place that has been emptied is `None`, so that each gem keeps its colour.
    gems: [Option<Point>; GEMS],
    runner: Runner,
    clock: Clock,
    /// When this maze's chest was opened.
    opened_at: Option<Millis>,
    chests: u32,
    gems_taken: u32,
    streak: u32,
    score: u32,
    ending: Option<Ending>,
}

fn generate(settings: &GoldRushSettings, is_first: bool, random: &mut Random) -> Maze {
    let mut size = Size::new(settings.columns, settings.rows);
    if is_first {
        size = Size::new(size.width.min(FIRST_MAZE.width), size.height.min(FIRST_MAZE.height));
    }
    Maze::generate(if settings.turned { size.transposed() } else { size }, random)
}

/// Puts each gem at the end of a side passage: one cheap, one fair and one dear, and all apart.
fn hide_gems(maze: &Maze, random: &mut Random) -> [Option<Point>; GEMS] {
    let depths = maze.distances_from(maze.way_out(Maze::START));
    let mut places: Vec<_> = maze.cells().filter(|&cell| depths[maze.index(cell)] > 0).collect();
    random.shuffle(&mut places);
    let mut gems = [None; GEMS];
    for (index, depth) in [2, 3, 5].into_iter().enumerate() {
        let cost = |&&cell: &&Point| {
            let crowding = gems.iter().flatten().map(|&gem| (4 - cell.distance(gem)).max(0));
            let misfit = i32::from(depths[maze.index(cell)].abs_diff(depth));
            (maze.ways(cell).count() > 1, misfit + crowding.sum::<i32>())
        };
        gems[index] =
            places.iter().filter(|&&cell| !gems.contains(&Some(cell))).min_by_key(cost).copied();
    }
    gems
}

impl GoldRush {
    pub fn maze(&self) -> &Maze {
        &self.maze
    }

    pub fn runner(&self) -> &Runner {
        &self.runner
    }

    pub fn gems(&self) -> [Option<Point>; GEMS] {
        self.gems
    }

    pub fn gems_taken(&self) -> u32 {
        self.gems_taken
    }

    /// Counted from 1.
    pub fn level(&self) -> u32 {
        self.chests + u32::from(!self.is_open())
    }

    pub fn is_open(&self) -> bool {
        self.opened_at.is_some()
    }

    /// The first maze has no clock.
    pub fn is_timed(&self) -> bool {
        self.chests > 0
    }

    pub fn time_left(&self, now: Millis) -> Millis {
        self.clock.left(now)
    }

    fn arrive(&mut self, now: Millis, events: &mut Vec<Event>) {
        let at = self.runner.at();
        if let Some(gem) = self.gems.iter_mut().find(|gem| **gem == Some(at)) {
            *gem = None;
            self.gems_taken += 1;
            self.streak += 1;
            self.score = self.score.saturating_add(GEM_POINTS);
            self.clock.add(now, self.settings.gem_time);
            events.push(Event::Gem { at, streak: self.streak, time: self.settings.gem_time });
        }
        if at == self.maze.exit() {
            self.open_chest(now, events);
        } else {
            events.extend(self.runner.arrive(&self.maze, now).map(Event::Moved));
        }
    }

    fn open_chest(&mut self, now: Millis, events: &mut Vec<Event>) {
        let GoldRushSettings { chest_time, least_chest_time, .. } = self.settings;
        let time =
            chest_time.saturating_sub(1000 * Millis::from(self.chests)).max(least_chest_time);
        self.chests += 1;
        let points = CHEST_POINTS * self.chests;
        self.score = self.score.saturating_add(points);
        if self.gems.iter().any(Option::is_some) {
            self.streak = 0;
        }
        self.runner.halt(now);
        self.clock.stop(now);
        self.clock.add(now, time);
        self.opened_at = Some(now);
        events.push(Event::Chest { at: self.maze.exit(), points, time });
    }

    fn next_maze(&mut self, now: Millis) {
        self.maze = generate(&self.settings, false, &mut self.random);
        self.gems = hide_gems(&self.maze, &mut self.random);
        self.runner = Runner::new(&self.maze, Maze::START, self.settings.step, now);
        self.opened_at = None;
        self.clock.run(now);
    }
}

impl Rules for GoldRush {
    type Settings = GoldRushSettings;
    type Action = Step;
    type Event = Event;

    fn check(settings: &GoldRushSettings) -> Result<(), String> {
        require(GOLD_RUSH, "columns", settings.columns)?;
        require(GOLD_RUSH, "rows", settings.rows)?;
        require(GOLD_RUSH, "time", settings.time)?;
        require(GOLD_RUSH, "chest_time", settings.chest_time)?;
        require(GOLD_RUSH, "least_chest_time", settings.least_chest_time)?;
        require(GOLD_RUSH, "gem_time", settings.gem_time)?;
        require(GOLD_RUSH, "step", settings.step)
    }

    fn new(settings: GoldRushSettings, seed: u64) -> Self {
        let mut random = Random::new(seed);
        let maze = generate(&settings, true, &mut random);
        Self {
            settings,
            gems: hide_gems(&maze, &mut random),
            runner: Runner::new(&maze, Maze::START, settings.step, 0),
            clock: Clock::stopped_at(settings.time),
            opened_at: None,
            chests: 0,
            gems_taken: 0,
            streak: 0,
            score: 0,
            ending: None,
            random,
            maze,
        }
    }

    fn settings(&self) -> &GoldRushSettings {
        &self.settings
    }

    fn next_deadline(&self) -> Option<Millis> {
        let next_maze = self.opened_at.map(|at| at + CELEBRATION);
        [next_maze, self.runner.arrives(), self.clock.next_tick()].into_iter().flatten().min()
    }

    /// The explorer goes first, so a chest reached on the last tick still counts.
    fn expire(&mut self, now: Millis, events: &mut Vec<Event>) {
        if self.is_open() {
            self.next_maze(now);
            events.push(Event::NewMaze);
        } else if self.runner.arrives() == Some(now) {
            self.arrive(now, events);
        } else if self.clock.left(now) == 0 {
            self.runner.halt(now);
            self.ending = Some(Ending::Lost);
        } else {
            self.clock.run(now);
            events.push(Event::Ticked);
        }
    }

    fn act(&mut self, now: Millis, Step(way): Step, events: &mut Vec<Event>) {
        if !self.is_open() {
            events.extend(self.runner.press(&self.maze, now, way).map(Event::Moved));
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
        self.chests
    }
}
