//! Race's rules: two explorers, opposite corners of a maze that is the same from both, one chest.

use std::cmp::Reverse;
use std::fmt;
use std::str::FromStr;

use crate::engine::Millis;
use crate::engine::direction::Direction;
use crate::engine::geometry::Size;
use crate::engine::random::Random;
use crate::games::labyrinth::clock::Clock;
use crate::games::labyrinth::maze::Maze;
use crate::games::labyrinth::mode_settings::{RACE, RACE_COLUMNS, RACE_ROWS, RaceSettings};
use crate::games::labyrinth::runner::{Move, Runner};
use crate::games::options::require;
use crate::games::round::{Ending, Rules};
use crate::games::versus::{self, Standing};
use crate::input::Player;

/// A round's result shows for this long.
pub const RESULT: Millis = 1000;
/// A match has room for this many dead heats. After that it goes to whoever leads.
const DEAD_HEATS: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Run(pub Player, pub Direction);

const VERBS: [&str; 2] = ["step", "p2 step"];

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", VERBS[self.0 as usize], self.1.name())
    }
}

impl FromStr for Run {
    type Err = String;

    fn from_str(action: &str) -> Result<Self, String> {
        let player = Player::BOTH[usize::from(action.starts_with("p2"))];
        Direction::after(VERBS[player as usize], action).map(|way| Self(player, way))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    NewMaze,
    /// A second has passed, before the start or near the end.
    Ticked,
    Started,
    /// A press before the start.
    Fidgeted(Player),
    Moved(Player, Move),
    /// The round's winner, and the rounds that they have now won.
    Decided(Option<(Player, u32)>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Looking,
    Running,
    /// With no winner, it was a dead heat.
    Decided(Option<Player>),
}

#[derive(Clone)]
pub struct Race {
    settings: RaceSettings,
    random: Random,
    maze: Maze,
    runners: [Runner; 2],
    /// Counted from 1.
    round: u32,
    phase: Phase,
    phase_began: Millis,
    /// Counts down the look, and then the round.
    clock: Clock,
    wins: [u32; 2],
    is_over: bool,
}

fn lay_out(
    settings: &RaceSettings,
    random: &mut Random,
    now: Millis,
) -> (Maze, [Runner; 2], Clock) {
    let size = Size::new(settings.columns, settings.rows);
    let maze = Maze::generate_twin(if settings.turned { size.transposed() } else { size }, random);
    let mut starts = [Maze::START, maze.opposite(Maze::START)];
    starts.rotate_left(settings.turned.into());
    let runners = starts.map(|start| Runner::new(&maze, start, settings.step, now));
    let mut clock = Clock::stopped_at(settings.look);
    clock.run(now);
    (maze, runners, clock)
}

impl Race {
    pub fn maze(&self) -> &Maze {
        &self.maze
    }

    pub fn runner(&self, player: Player) -> &Runner {
        &self.runners[player as usize]
    }

    pub fn round(&self) -> u32 {
        self.round
    }

    pub fn phase(&self) -> Phase {
        self.phase
    }

    pub fn phase_began(&self) -> Millis {
        self.phase_began
    }

    pub fn wins(&self) -> [u32; 2] {
        self.wins
    }

    /// Until the start, during the look.
    pub fn starts_in(&self, now: Millis) -> Option<Millis> {
        (self.phase == Phase::Looking).then(|| self.clock.left(now))
    }

    pub fn time_left(&self, now: Millis) -> Millis {
        if self.phase == Phase::Looking { self.settings.round } else { self.clock.left(now) }
    }

    pub fn steps_to_go(&self, player: Player) -> u16 {
        self.maze.distance_to_exit(self.runner(player).at())
    }

    /// If the clock stops both in their last step, the one who is further through it.
    fn nearer(&self) -> Option<Player> {
        versus::leader(Player::BOTH.map(|player| {
            let steps = self.steps_to_go(player);
            Reverse((steps, self.runner(player).arrives().filter(|_| steps == 0)))
        }))
    }

    fn decide(&mut self, now: Millis, events: &mut Vec<Event>) {
        let winner = self.nearer();
        if let Some(winner) = winner {
            self.wins[winner as usize] += 1;
        }
        self.runners.iter_mut().for_each(|runner| runner.halt(now));
        self.clock.stop(now);
        (self.phase, self.phase_began) = (Phase::Decided(winner), now);
        self.is_over = self.wins.contains(&self.settings.wins)
            || self.round == 2 * self.settings.wins - 1 + DEAD_HEATS;
        events.push(Event::Decided(winner.map(|player| (player, self.wins[player as usize]))));
    }

    fn run(&mut self, now: Millis, events: &mut Vec<Event>) {
        let is_home = |it: &Runner| it.arrives() == Some(now) && it.at() == self.maze.exit();
        if self.runners.iter().any(is_home) || self.clock.left(now) == 0 {
            return self.decide(now, events);
        }
        for (player, runner) in Player::BOTH.into_iter().zip(&mut self.runners) {
            if runner.arrives() == Some(now) {
                events.extend(runner.arrive(&self.maze, now).map(|it| Event::Moved(player, it)));
            }
        }
    }
}

impl Rules for Race {
    type Settings = RaceSettings;
    type Action = Run;
    type Event = Event;

    fn check(settings: &RaceSettings) -> Result<(), String> {
        let RaceSettings { columns, rows, .. } = *settings;
        if !RACE_COLUMNS.contains(&columns.into()) || !RACE_ROWS.contains(&rows.into()) {
            return Err(format!("its maze is {columns}x{rows}, which no config allows"));
        }
        require(RACE, "look", settings.look)?;
        require(RACE, "round", settings.round)?;
        require(RACE, "wins", settings.wins)?;
        require(RACE, "step", settings.step)
    }

    fn new(settings: RaceSettings, seed: u64) -> Self {
        let mut random = Random::new(seed);
        let (maze, runners, clock) = lay_out(&settings, &mut random, 0);
        Self {
            settings,
            random,
            maze,
            runners,
            round: 1,
            phase: Phase::Looking,
            phase_began: 0,
            clock,
            wins: [0; 2],
            is_over: false,
        }
    }

    fn settings(&self) -> &RaceSettings {
        &self.settings
    }

    fn next_deadline(&self) -> Option<Millis> {
        let arrivals = self.runners.iter().filter_map(Runner::arrives);
        arrivals.chain(self.clock.next_tick()).min().or(Some(self.phase_began + RESULT))
    }

    fn expire(&mut self, now: Millis, events: &mut Vec<Event>) {
        match self.phase {
            Phase::Looking if self.clock.left(now) == 0 => {
                self.clock = Clock::stopped_at(self.settings.round);
                self.clock.run(now);
                (self.phase, self.phase_began) = (Phase::Running, now);
                events.push(Event::Started);
            }
            Phase::Looking => {}
            Phase::Running => self.run(now, events),
            Phase::Decided(_) => {
                (self.maze, self.runners, self.clock) =
                    lay_out(&self.settings, &mut self.random, now);
                (self.phase, self.phase_began, self.round) = (Phase::Looking, now, self.round + 1);
                events.push(Event::NewMaze);
            }
        }
        if self.clock.next_tick() == Some(now) {
            self.clock.run(now);
            events.push(Event::Ticked);
        }
    }

    fn act(&mut self, now: Millis, Run(player, way): Run, events: &mut Vec<Event>) {
        match self.phase {
            Phase::Looking => events.push(Event::Fidgeted(player)),
            Phase::Running => {
                let moved = self.runners[player as usize].press(&self.maze, now, way);
                events.extend(moved.map(|it| Event::Moved(player, it)));
            }
            Phase::Decided(_) => {}
        }
    }

    fn score(&self) -> u32 {
        self.wins[0]
    }

    fn ending(&self) -> Option<Ending> {
        self.is_over.then_some(Ending::Won)
    }

    fn stage(&self) -> u32 {
        self.maze().seed() as u32
    }

    fn levels_cleared(&self) -> u32 {
        self.wins.iter().sum()
    }

    fn standing(&self) -> Option<Standing> {
        let winner = versus::leader(self.wins).filter(|_| self.is_over);
        Some(Standing { wins: self.wins, winner })
    }

    fn leader(&self) -> Option<Player> {
        versus::leader(self.wins).or(self.nearer().filter(|_| self.phase == Phase::Running))
    }
}
