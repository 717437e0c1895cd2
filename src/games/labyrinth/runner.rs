//! An explorer who runs: one press takes them round the bends to the next junction.

use super::maze::Maze;
use crate::engine::Millis;
use crate::engine::direction::Direction;
use crate::engine::geometry::Point;

/// A press made during a run is kept for a step and this long, for the junction ahead.
const EARLY: Millis = 200;
/// Players steer round bends although they need not, and do it up to this late.
const LATE: Millis = 250;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    Stepped(Direction),
    Bumped(Direction),
}

#[derive(Clone)]
pub struct Runner {
    step: Millis,
    /// The cell that they stand in, or are running into.
    at: Point,
    heading: Option<Direction>,
    is_running: bool,
    /// When the step or the wait began.
    since: Millis,
    bent_at: Option<Millis>,
    wish: Option<(Direction, Millis)>,
    start: Point,
    /// Each cell that they have reached, in order, with the step that first led there.
    trail: Vec<(Point, Direction)>,
}

impl Runner {
    pub fn new(maze: &Maze, start: Point, step: Millis, now: Millis) -> Self {
        Self {
            step,
            at: start,
            heading: None,
            is_running: false,
            since: now,
            bent_at: None,
            wish: None,
            start,
            trail: Vec::with_capacity(maze.size().area()),
        }
    }

    pub fn at(&self) -> Point {
        self.at
    }

    pub fn start(&self) -> Point {
        self.start
    }

    /// The way that would undo the latest step.
    pub fn way_back(&self) -> Option<Direction> {
        self.heading.map(Direction::opposite)
    }

    pub fn trail(&self) -> &[(Point, Direction)] {
        &self.trail
    }

    /// The step that first led to a cell.
    pub fn way_into(&self, cell: Point) -> Option<Direction> {
        self.trail.iter().rev().find(|(reached, _)| *reached == cell).map(|&(_, way)| way)
    }

    pub fn has_visited(&self, cell: Point) -> bool {
        cell == self.start || self.way_into(cell).is_some()
    }

    pub fn standing_since(&self) -> Option<Millis> {
        (!self.is_running).then_some(self.since)
    }

    /// When the step that is under way began, and how long it takes.
    pub fn stride(&self) -> Option<(Millis, Millis)> {
        self.is_running.then_some((self.since, self.step))
    }

    pub fn arrives(&self) -> Option<Millis> {
        self.is_running.then_some(self.since + self.step)
    }

    pub fn press(&mut self, maze: &Maze, now: Millis, way: Direction) -> Option<Move> {
        if !self.is_running {
            self.bent_at = None;
            let is_open = maze.is_open(self.at, way);
            return Some(if is_open { self.set_off(now, way) } else { Move::Bumped(way) });
        }
        let is_in_line = [self.heading, self.way_back()].contains(&Some(way));
        if !(is_in_line && self.bent_at.is_some_and(|at| now < at + LATE)) {
            self.wish = Some((way, now));
        }
        None
    }

    /// Ends the step that is under way, and begins the next unless there is a choice to make.
    pub fn arrive(&mut self, maze: &Maze, now: Millis) -> Option<Move> {
        self.wish = self.wish.filter(|&(_, at)| now <= at + self.step + EARLY);
        if let Some((way, _)) = self.wish.take_if(|(way, _)| maze.is_open(self.at, *way)) {
            return Some(self.set_off(now, way));
        }
        let back = self.way_back();
        let mut onward = maze.ways(self.at).map(|(way, _)| way).filter(|&way| Some(way) != back);
        let (Some(way), None) = (onward.next(), onward.next()) else {
            self.halt(now);
            return None;
        };
        if self.heading != Some(way) {
            self.bent_at = Some(now);
            // A press that was meant for another bend must not become a turn back.
            self.wish.take_if(|(wish, _)| *wish == way.opposite());
        }
        Some(self.set_off(now, way))
    }

    pub fn halt(&mut self, now: Millis) {
        (self.is_running, self.since, self.wish) = (false, now, None);
    }

    fn set_off(&mut self, now: Millis, way: Direction) -> Move {
        self.at = self.at + way.step();
        (self.heading, self.is_running, self.since) = (Some(way), true, now);
        if !self.has_visited(self.at) {
            self.trail.push((self.at, way));
        }
        Move::Stepped(way)
    }
}
