//! A stick, keys or a finger into a runner's presses.

#[cfg(test)]
mod tests;

use super::maze::Maze;
use super::runner::Runner;
use crate::engine::Millis;
use crate::engine::direction::Direction;
use crate::engine::geometry::Point;
use crate::engine::view::View;
use crate::games::hud::Grid;
use crate::input::gestures::{Gesture, Gestures, swipe_reach};
use crate::input::{Input, Phase};

/// A held direction waits this long at a junction, so that a slow hand does not overshoot.
const PAUSE: Millis = 200;
/// How often a held direction or a resting finger is looked at.
const POLL: Millis = 40;
/// The furthest that a finger leads from.
const LEASH: i32 = 8;

/// A finger that landed on the explorer, and is drawing the way as it would in Classic.
#[derive(Clone, Copy)]
struct Leash {
    finger: u8,
    landed: Point,
    cell: Point,
    /// The nearest that it has been since the explorer last set off, in cells.
    nearest: i32,
    has_led: bool,
}

#[derive(Clone, Default)]
pub struct Steering {
    gestures: Gestures,
    leash: Option<Leash>,
    /// The directions being held, the latest last.
    held: Vec<Direction>,
    next_poll: Millis,
}

impl Steering {
    pub fn input(
        &mut self,
        (maze, runner): (&Maze, &Runner),
        (view, grid): (&View, Grid),
        input: Input,
    ) -> Option<Direction> {
        self.next_poll = self.next_poll().unwrap_or(view.now + POLL);
        match input {
            Input::Button { control, pressed, .. } => {
                let way = control.direction()?;
                self.held.retain(|&held| held != way);
                self.held.extend(pressed.then_some(way));
                pressed.then_some(way)
            }
            Input::Touch { finger, phase, at } => {
                self.touch((maze, runner), (view, grid), (finger, phase, at))
            }
            _ => None,
        }
    }

    fn touch(
        &mut self,
        (maze, runner): (&Maze, &Runner),
        (view, grid): (&View, Grid),
        (finger, phase, at): (u8, Phase, Point),
    ) -> Option<Direction> {
        let inside = at - grid.rect.corner();
        let cell = Point::new(
            (inside.x / grid.cell).clamp(0, maze.size().width - 1),
            (inside.y / grid.cell).clamp(0, maze.size().height - 1),
        );
        let from_explorer = at - grid.centre_of(runner.at());
        if phase == Phase::Down {
            let is_on_explorer = from_explorer.x.abs().max(from_explorer.y.abs()) <= grid.cell / 2;
            let leash = Leash { finger, landed: at, cell, nearest: 0, has_led: false };
            self.leash = is_on_explorer.then_some(leash);
        }
        let gesture = self.gestures.touch(finger, phase, at, swipe_reach(view));
        let Some(leash) = self.leash.as_mut().filter(|leash| leash.finger == finger) else {
            return match gesture? {
                Gesture::Swipe(way) => Some(way),
                Gesture::Tap(_) => Some(toward(maze, runner.at(), from_explorer)),
            };
        };
        leash.cell = cell;
        let way = leash.pull(maze, runner);
        if phase != Phase::Up {
            return way;
        }
        // A flick that began on the explorer is a swipe like any other.
        let is_flick = !leash.has_led && at.distance(leash.landed) >= swipe_reach(view);
        let flick = is_flick.then(|| Direction::nearest(at - leash.landed));
        self.leash = None;
        way.or(flick)
    }

    pub fn next_poll(&self) -> Option<Millis> {
        (!self.held.is_empty() || self.leash.is_some()).then_some(self.next_poll)
    }

    /// A held direction never turns back, or it would run to and fro in a corridor that bends.
    pub fn poll(&mut self, (maze, runner): (&Maze, &Runner), now: Millis) -> Option<Direction> {
        self.next_poll = now + POLL;
        let has_paused = now >= runner.standing_since()? + PAUSE;
        let leads_on = |&way: &Direction| {
            maze.is_open(runner.at(), way) && Some(way) != runner.way_back() && has_paused
        };
        let pulled = self.leash.as_mut().and_then(|leash| leash.pull(maze, runner));
        pulled.or(self.held.iter().rev().copied().find(leads_on))
    }

    /// A finger that led the explorer out of one maze must not drag them into the next.
    pub fn let_go(&mut self) {
        if self.leash.take().is_some() {
            self.gestures = Gestures::default();
        }
    }
}

impl Leash {
    /// The explorer outruns the finger, so one that is behind them pulls only by moving away. Nor
    /// do they go round a wall to reach it: that would solve the maze for the player.
    fn pull(&mut self, maze: &Maze, runner: &Runner) -> Option<Direction> {
        runner.standing_since()?;
        let apart = runner.at().distance(self.cell);
        let way = maze.route(runner.at(), self.cell, apart.min(LEASH) as usize);
        if way.is_some() || apart == 0 {
            self.nearest = self.nearest.min(apart);
        }
        let way = way.filter(|&way| Some(way) != runner.way_back() || apart > self.nearest)?;
        (self.nearest, self.has_led) = (LEASH, true);
        Some(way)
    }
}

/// The way toward a tap: the one that it mostly lies in, or else the other if only that is open.
fn toward(maze: &Maze, cell: Point, offset: Point) -> Direction {
    let first = Direction::nearest(offset);
    let rest =
        if first.is_horizontal() { Point::new(0, offset.y) } else { Point::new(offset.x, 0) };
    let second = Direction::nearest(rest);
    let is_meant = 4 * rest.distance(Point::default()) > offset.distance(Point::default());
    if is_meant && !maze.is_open(cell, first) && maze.is_open(cell, second) {
        second
    } else {
        first
    }
}
