//! One snake in motion, in every mode. The picture trails the rules by one step, so the head
//! reaches a cell's centre just as the next step decides where it goes from there.

use std::collections::VecDeque;

use super::art::{self, Face, HEAD_ANGLES, Skin};
use super::tube::{Tube, wrapped};
use crate::engine::Millis;
use crate::engine::direction::Direction;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::{arc, between, is_blinking, progress, scaled};
use crate::engine::scene::Scene;
use crate::engine::widgets::sparks;
use crate::games::hud::Grid;

/// A meal passes a cell of the body in this time, which is faster than any snake moves.
const SWALLOWING: Millis = 75;

#[derive(Clone)]
pub struct Figure {
    pub skin: Skin,
    /// Head first, and then the cell that the tail has just left. On a board that wraps they run on
    /// beyond its edges.
    cells: VecDeque<Point>,
    has_grown: bool,
    moved_at: Option<Millis>,
    /// Of the step before the latest, and of the latest.
    headings: [Direction; 2],
    /// When the latest two meals were reached.
    meals: [Option<Millis>; 2],
}

/// What the rules say of the snake at this moment.
#[derive(Clone, Copy)]
pub struct Pose {
    pub step: Millis,
    /// Where it is about to go, or where it crashed.
    pub facing: Direction,
    pub is_near_food: bool,
    pub crashed_at: Option<Millis>,
    /// When the round was left, if it has been.
    pub frozen_at: Option<Millis>,
    pub wraps: bool,
}

impl Pose {
    pub fn still(facing: Direction) -> Self {
        Self {
            step: 1,
            facing,
            is_near_food: false,
            crashed_at: None,
            frozen_at: None,
            wraps: false,
        }
    }
}

/// Clockwise from heading right, in the head's steps.
fn angle(direction: Direction) -> i32 {
    (direction as i32 - 1) * HEAD_ANGLES / 4
}

/// The angle `share` of the way round from one heading to another.
fn swung(from: Direction, to: Direction, share: f32) -> i32 {
    let turn =
        (angle(to) - angle(from) + HEAD_ANGLES / 2).rem_euclid(HEAD_ANGLES) - HEAD_ANGLES / 2;
    angle(from) + scaled(turn, share)
}

impl Figure {
    /// A snake at rest. `room` is the most cells that it can come to have.
    pub fn new(
        skin: Skin,
        body: impl IntoIterator<Item = Point>,
        heading: Direction,
        room: usize,
    ) -> Self {
        let mut cells = VecDeque::with_capacity(room + 2);
        cells.extend(body);
        cells.extend(cells.back().map(|&tail| tail - heading.step()));
        Self {
            skin,
            cells,
            has_grown: false,
            moved_at: None,
            headings: [heading; 2],
            meals: [None; 2],
        }
    }

    pub fn take_step(&mut self, now: Millis, heading: Direction, has_grown: bool) {
        self.cells.push_front(self.cells[0] + heading.step());
        if !has_grown {
            self.cells.pop_back();
        }
        (self.has_grown, self.moved_at, self.headings) =
            (has_grown, Some(now), [self.headings[1], heading]);
    }

    pub fn swallow(&mut self, now: Millis) {
        self.meals = [Some(now), self.meals[0]];
    }

    /// Returns where the head is on the screen.
    pub fn draw(&self, scene: &mut Scene, grid: Grid, now: Millis, pose: Pose) -> Point {
        let clock = pose.frozen_at.unwrap_or(now);
        let glide = self.moved_at.map_or(1.0, |at| progress(clock - at, pose.step));
        let (wrap, heading) = (pose.wraps.then_some(grid.rect), self.headings[1]);
        let centre = |index: usize| grid.centre_of(self.cells[index]);
        let (head, last) = (between(centre(1), centre(0), glide), self.cells.len() - 1);
        let spine = |index: usize| match index {
            0 => head,
            // A snake of one cell still gets a tail, which reaches into the cell that it has left.
            _ if last == 1 => head - heading.step().times(grid.cell * 17 / 10),
            _ if index == last => between(centre(last), centre(last - 1), glide),
            _ => centre(index),
        };
        let travelled = |at: Millis| {
            Some(
                (clock - at).checked_sub(pose.step)?.min(60_000) as i32 * grid.cell
                    / SWALLOWING as i32,
            )
        };
        let tube = Tube {
            spine,
            points: self.cells.len() - usize::from(self.has_grown),
            cell: grid.cell,
            skin: self.skin,
            meals: self.meals.map(|meal| meal.and_then(travelled)),
            wrap,
        };

        let face = match pose.crashed_at {
            Some(_) => Face::Dazed,
            None if pose.is_near_food || self.meals[0].is_some_and(|at| now < at + pose.step) => {
                Face::Gaping
            }
            None => idle_face(now),
        };
        // The head leans into a queued turn at once, which answers the player before the step does.
        let angle = match pose.facing {
            facing if pose.crashed_at.is_some() => angle(facing),
            facing if facing != heading => swung(heading, facing, 0.25),
            _ => swung(self.headings[0], heading, (0.5 + glide).min(1.0)),
        };
        let knock =
            pose.crashed_at.map_or(0, |at| scaled(grid.cell, 0.4 * arc(progress(now - at, 200))));
        let (art, at) =
            (art::head(grid.cell, self.skin, face, angle), head + pose.facing.step().times(knock));
        let frame = if pose.wraps { grid.framed() } else { Rect::of(scene.size()) };
        scene.clipped(wrap.unwrap_or(frame), |scene| tube.draw(scene));
        let core = Rect::around(at, Size::square(grid.cell / 2));
        scene.clipped(frame, |scene| wrapped(scene, wrap, core, |scene| scene.centred(art, at)));

        let offset = head - grid.rect.corner();
        let within =
            Point::new(offset.x.rem_euclid(grid.rect.width), offset.y.rem_euclid(grid.rect.height));
        let head = grid.rect.corner() + within;
        if let Some(at) = pose.crashed_at {
            art::impact(scene, head, (grid.cell, pose.facing), now - at);
            sparks::dizzy(scene, head - Point::new(0, grid.cell * 2 / 3), grid.cell * 3 / 4, now);
        }
        head
    }
}

/// A snake that lies straight, for the screens before play. Returns where its head is.
pub fn draw_resting(
    scene: &mut Scene,
    grid: Grid,
    skin: Skin,
    (head, heading, length): (Point, Direction, usize),
    now: Millis,
) -> Point {
    let spine = |index: usize| grid.centre_of(head - heading.step().times(index as i32));
    Tube { spine, points: length.max(3), cell: grid.cell, skin, meals: [None; 2], wrap: None }
        .draw(scene);
    scene.centred(art::head(grid.cell, skin, idle_face(now), angle(heading)), spine(0));
    spine(0)
}

fn idle_face(now: Millis) -> Face {
    match now % 1700 {
        _ if is_blinking(now) => Face::Blinking,
        ..300 => Face::Tasting,
        _ => Face::Open,
    }
}
