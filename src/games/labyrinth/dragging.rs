//! Fingers into steps.

use super::maze::Maze;
use super::rules::Step;
use crate::engine::direction::Direction;
use crate::engine::geometry::Point;
use crate::engine::view::View;
use crate::games::hud::Grid;
use crate::input::Phase;

/// Where the explorer is, and where that is on the screen.
pub struct Ground<'a> {
    pub maze: &'a Maze,
    pub grid: Grid,
    pub player: Point,
}

#[derive(Clone, Copy)]
enum Grip {
    /// The finger landed on the explorer, who follows it. `seen` is where it was last heeded.
    Leading { seen: Point },
    /// It landed elsewhere, so the hand need not hide the maze. Its movements steer.
    Steering { anchor: Point, last: Option<Direction> },
}

/// Follows the finger that landed last.
#[derive(Clone, Default)]
pub struct Dragging(Option<(u8, Grip)>);

impl Dragging {
    pub fn touch(
        &mut self,
        (finger, phase, at): (u8, Phase, Point),
        view: &View,
        mut ground: Ground,
        steps: &mut Vec<Step>,
    ) {
        let offset = at - ground.grid.centre_of(ground.player);
        if phase == Phase::Down {
            let reach = (ground.grid.cell * 6 / 10).max(view.px(30));
            let is_on_explorer = offset.x.abs().max(offset.y.abs()) <= reach;
            let grip = if is_on_explorer {
                Grip::Leading { seen: at }
            } else {
                Grip::Steering { anchor: at, last: None }
            };
            self.0 = Some((finger, grip));
            return;
        }
        let Some((_, grip)) = self.0.as_mut().filter(|(owner, _)| *owner == finger) else { return };
        match grip {
            // A finger that trembles on the edge of a cell must not step to and fro.
            Grip::Leading { seen } if at.distance(*seen) < ground.grid.cell / 8 => {}
            Grip::Leading { seen } => {
                *seen = at;
                ground.follow(at, steps);
            }
            Grip::Steering { anchor, last } => {
                ground.steer(anchor, last, at, ground.grid.cell.min(view.px(64)), steps);
                // A plain tap asks for one step toward it.
                if phase == Phase::Up && last.is_none() {
                    steps.push(Step(Direction::nearest(offset)));
                }
            }
        }
        if phase == Phase::Up {
            self.0 = None;
        }
    }

    /// A finger that led the explorer out of one maze must not drag them across the next.
    pub fn let_go(&mut self) {
        self.0 = None;
    }
}

impl Ground<'_> {
    fn step(&mut self, way: Direction, steps: &mut Vec<Step>) -> bool {
        let is_open = self.maze.is_open(self.player, way);
        if is_open {
            self.player = self.player + way.step();
            steps.push(Step(way));
        }
        is_open
    }

    /// The ways that lead from a cell toward the cell under a finger, the more pressing first.
    fn ways_toward(&self, cell: Point, finger: Point) -> impl Iterator<Item = Direction> + use<> {
        let offset = finger - self.grid.centre_of(cell);
        let mut parts = [Point::new(offset.x, 0), Point::new(0, offset.y)];
        parts.sort_by_key(|part| -part.distance(Point::default()));
        let slack = (self.grid.cell + 1) / 2;
        parts
            .into_iter()
            .filter(move |part| part.distance(Point::default()) > slack)
            .map(Direction::nearest)
    }

    /// Whether the finger can be reached from a cell without ever moving away from it.
    fn reaches(&self, cell: Point, finger: Point) -> bool {
        self.ways_toward(cell, finger).next().is_none()
            || self.ways_toward(cell, finger).any(|way| self.leads_to(cell, way, finger))
    }

    fn leads_to(&self, cell: Point, way: Direction, finger: Point) -> bool {
        self.maze.is_open(cell, way) && self.reaches(cell + way.step(), finger)
    }

    /// Walks toward the finger for as long as corridors allow. It never goes round a wall: that
    /// would solve the maze for the player.
    fn follow(&mut self, finger: Point, steps: &mut Vec<Step>) {
        loop {
            let ways = || self.ways_toward(self.player, finger);
            let best = ways().find(|&way| self.leads_to(self.player, way, finger));
            let way = best.or_else(|| ways().find(|&way| self.maze.is_open(self.player, way)));
            if !way.is_some_and(|way| self.step(way, steps)) {
                break;
            }
        }
    }

    /// Takes a step for each `stride` that the finger has moved, and the first a little sooner.
    fn steer(
        &mut self,
        anchor: &mut Point,
        last: &mut Option<Direction>,
        at: Point,
        stride: i32,
        steps: &mut Vec<Step>,
    ) {
        loop {
            let offset = at - *anchor;
            let way = Direction::nearest(offset);
            if offset.x.abs().max(offset.y.abs()) <= stride * 6 / 10 {
                break;
            }
            let is_new = last.replace(way) != Some(way);
            if self.step(way, steps) {
                // Drift across the stroke is forgiven.
                let moved = *anchor + way.step().times(stride);
                *anchor = if way.is_horizontal() {
                    Point::new(moved.x, at.y)
                } else {
                    Point::new(at.x, moved.y)
                };
            } else {
                // One bump says that there is a wall; pushing on along it says nothing more.
                steps.extend(is_new.then_some(Step(way)));
                *anchor = at;
            }
        }
    }
}
