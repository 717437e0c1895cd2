//! The snake's body as a glossy, patterned tube along a line of points.
//!
//! A straight stretch is one rectangle however long it is, and the pattern keeps its place on the
//! ground. Only the two ends and a meal move, so a long snake costs little more than a short one.

use super::art::{self, Skin};
use super::lawn;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::between;
use crate::engine::paint::Art;
use crate::engine::scene::Scene;
use crate::engine::widgets::disc;

/// The cells over which the tail narrows, and the beads that draw each.
const TAPER: i32 = 2;
const BEADS: i32 = 5;

pub struct Tube<F> {
    /// The points that the spine passes through, from the head. The stretches between them run
    /// along rows or columns, and only the first and the last may be shorter than a cell.
    pub spine: F,
    pub points: usize,
    pub cell: i32,
    pub skin: Skin,
    /// How far each swallowed meal has travelled from the head, in pixels.
    pub meals: [Option<i32>; 2],
    /// The board, if what lies beyond one of its edges comes in at the other.
    pub wrap: Option<Rect>,
}

/// The part that narrows.
struct Tail {
    /// As [`Tube::locate`] gives it.
    start: (usize, Point),
    /// Each with its radius, from the tip.
    beads: [(Point, i32); (TAPER * BEADS) as usize],
    count: usize,
}

/// Draws something that covers `rect`, at each place where the board shows a part of it.
pub fn wrapped(scene: &mut Scene, wrap: Option<Rect>, rect: Rect, draw: impl Fn(&mut Scene)) {
    let Some(board) = wrap else { return draw(scene) };
    let laps = |from: i32, length: i32, side: i32| {
        from.div_euclid(side)..=(from + length).div_euclid(side)
    };
    for y in laps(rect.y - board.y, rect.height, board.height) {
        for x in laps(rect.x - board.x, rect.width, board.width) {
            scene.shifted(Point::new(-x * board.width, -y * board.height), &draw);
        }
    }
}

impl<F: Fn(usize) -> Point> Tube<F> {
    pub fn draw(&self, scene: &mut Scene) {
        let (cell, skin) = (self.cell, self.skin);
        let (line, lift) = ((cell / 12).max(1), Point::new(0, -(cell / 14).max(1)));
        let tail = self.tail();
        for (colour, thinner, offset) in [
            (lawn::SHADOW, 0, Point::new(cell / 10, cell / 5)),
            (Colour::INK, 0, Point::default()),
            (skin.shade(), line, Point::default()),
            (skin.colour(), line - lift.y, lift),
        ] {
            self.draw_layer(scene, &tail, offset, thinner, colour);
        }
        self.draw_pattern(scene, lift);
        for (at, radius) in self.swellings().skip(1).step_by(3) {
            self.put(scene, art::swelling(radius * 3 / 2, skin), at + lift.times(2));
        }
    }

    fn put(&self, scene: &mut Scene, art: Art, at: Point) {
        // What only overhangs an edge must not show at the other.
        let core = Rect::around(at, Size::square(self.cell / 2));
        wrapped(scene, self.wrap, core, |scene| scene.centred(art, at));
    }

    fn radius(&self) -> i32 {
        self.cell * 52 / 100
    }

    fn length(&self) -> i32 {
        match self.points {
            0 | 1 => 0,
            2 => self.stretch(0),
            points => self.stretch(0) + (points as i32 - 3) * self.cell + self.stretch(points - 2),
        }
    }

    fn stretch(&self, index: usize) -> i32 {
        (self.spine)(index).distance((self.spine)(index + 1))
    }

    /// The stretch that lies `distance` pixels behind the head, and the point on it.
    fn locate(&self, distance: i32) -> (usize, Point) {
        if self.points < 2 {
            return (0, (self.spine)(0));
        }
        let first = self.stretch(0);
        let index = if distance <= first { 0 } else { 1 + (distance - first) / self.cell };
        let index = (index as usize).min(self.points - 2);
        let start = if index == 0 { 0 } else { first + (index as i32 - 1) * self.cell };
        let along = ((distance - start) as f32 / self.stretch(index).max(1) as f32).clamp(0.0, 1.0);
        (index, between((self.spine)(index), (self.spine)(index + 1), along))
    }

    /// Three beads for each meal, with their radii. A meal shrinks as it nears the tail.
    fn swellings(&self) -> impl Iterator<Item = (Point, i32)> {
        let length = self.length();
        let meals =
            self.meals.into_iter().flatten().filter(move |&distance| distance < length - self.cell);
        meals.flat_map(move |distance| {
            let swell = self.radius() * (2 * (length - distance) / self.cell).min(5) / 10;
            [(-1, swell / 2), (0, swell), (1, swell / 2)].map(|(side, swell)| {
                (self.locate(distance + side * self.cell * 4 / 10).1, self.radius() + swell)
            })
        })
    }

    fn tail(&self) -> Tail {
        let (length, whole) = (self.length(), self.radius());
        let taper = (TAPER * self.cell).min(length);
        let count = (taper * BEADS / self.cell).max(1);
        let mut beads = [Default::default(); (TAPER * BEADS) as usize];
        for (bead, index) in beads.iter_mut().zip((1..=count).rev()) {
            let (_, at) = self.locate(length - taper + taper * index / count);
            // Squaring keeps the body full for longer, and then draws it to a point.
            *bead = (at, whole - whole * 58 * index * index / (100 * count * count));
        }
        Tail { start: self.locate(length - taper), beads, count: count as usize }
    }

    fn draw_layer(
        &self,
        scene: &mut Scene,
        tail: &Tail,
        offset: Point,
        thinner: i32,
        colour: Colour,
    ) {
        let bead = |scene: &mut Scene, at: Point, radius: i32| {
            self.put(scene, disc(2 * (radius - thinner).max(0), colour), at + offset);
        };
        let (whole, (last, taper_start)) = (self.radius(), tail.start);

        let mut from = (self.spine)(0);
        for index in 1..=last + 1 {
            let to = if index > last { taper_start } else { (self.spine)(index) };
            let next = if index < last { (self.spine)(index + 1) } else { taper_start };
            let goes_straight_on = index <= last && (from.x == next.x || from.y == next.y);
            if !goes_straight_on {
                let band = Rect::between(from + offset, to + offset, whole - thinner);
                wrapped(scene, self.wrap, Rect::between(from, to, 1), |scene| {
                    scene.fill(band, colour)
                });
                bead(scene, to, whole);
                from = to;
            }
        }

        // Few of a shadow's beads can be told apart.
        let step = if colour == lawn::SHADOW { 2 } else { 1 };
        for &(at, radius) in tail.beads[..tail.count].iter().step_by(step) {
            bead(scene, at, radius);
        }
        if colour != lawn::SHADOW {
            self.swellings().for_each(|(at, radius)| bead(scene, at, radius));
        }
    }

    /// A mark on each cell, which comes out from under the head and dwindles with the tail.
    fn draw_pattern(&self, scene: &mut Scene, lift: Point) {
        for index in 1..self.points.saturating_sub(1) {
            let to_tip = self.length() - self.stretch(0) - (index as i32 - 1) * self.cell;
            let quarters = (to_tip * 4 / (TAPER * self.cell)).min(4);
            let [before, at, after] = [index - 1, index, index + 1].map(&self.spine);
            let is_straight = before != at && (before.x == after.x || before.y == after.y);
            let run = (is_straight && quarters == 4).then_some(before.y == at.y);
            if quarters > 0 {
                self.put(
                    scene,
                    art::marking(self.cell * (2 + quarters) / 6, self.skin, run),
                    at + lift,
                );
            }
        }
    }
}
