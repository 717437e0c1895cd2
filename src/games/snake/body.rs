//! The snake as a glossy tube along a line of points.
//!
//! A straight stretch is one rectangle however long it is, and only the two ends move, so a frame
//! costs little more for a long snake than for a short one.

use super::art::Skin;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Rect};
use crate::engine::motion::between;
use crate::engine::scene::Scene;
use crate::engine::widgets::disc;

/// The cells over which the tail narrows, and the beads that draw each.
const TAPER: i32 = 3;
const BEADS: i32 = 7;

pub struct Body<F> {
    /// The points that the spine passes through, from the head. The stretches between them run
    /// along rows or columns, and only the first and the last may be shorter than a cell.
    pub spine: F,
    pub points: usize,
    pub cell: i32,
    pub skin: Skin,
    /// How far a swallowed meal has travelled from the head, in pixels.
    pub bulge: Option<i32>,
}

impl<F: Fn(usize) -> Point> Body<F> {
    pub fn draw(&self, scene: &mut Scene) {
        let (cell, skin) = (self.cell, self.skin);
        let (line, lift) = ((cell / 12).max(1), Point::new(0, -(cell / 16).max(1)));
        let whole = cell * 46 / 100;
        for (colour, thinner, offset) in [
            (Colour::INK, 0, Point::default()),
            (skin.shade(), line, Point::default()),
            (skin.colour(), 2 * line, lift),
            (skin.colour().lighter(24), whole * 58 / 100, lift.times(2)),
        ] {
            scene.shifted(offset, |scene| self.draw_tube(scene, whole, thinner, colour));
        }
        self.draw_spots(scene);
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
        let along = ((distance - start) as f32 / self.stretch(index).max(1) as f32).min(1.0);
        (index, between((self.spine)(index), (self.spine)(index + 1), along))
    }

    fn draw_tube(&self, scene: &mut Scene, whole: i32, thinner: i32, colour: Colour) {
        let bead = |scene: &mut Scene, at: Point, radius: i32| {
            scene.centred(disc(2 * (radius - thinner).max(0), colour), at);
        };
        let length = self.length();
        let taper = (TAPER * self.cell).min(length);
        let (last, taper_start) = self.locate(length - taper);

        let mut from = (self.spine)(0);
        for index in 1..=last + 1 {
            let to = if index > last { taper_start } else { (self.spine)(index) };
            let next = if index < last { (self.spine)(index + 1) } else { taper_start };
            let goes_straight_on = index <= last && (from.x == next.x || from.y == next.y);
            if !goes_straight_on {
                scene.fill(Rect::between(from, to, whole - thinner), colour);
                bead(scene, to, whole);
                from = to;
            }
        }

        let beads = (taper * BEADS / self.cell).max(1);
        for index in 1..=beads {
            let (_, at) = self.locate(length - taper + taper * index / beads);
            // Squaring keeps the body full for longer, and then draws it to a point.
            bead(scene, at, whole - whole * 58 * index * index / (100 * beads * beads));
        }
        if let Some(distance) = self.bulge.filter(|&distance| distance < length - taper / 2) {
            bead(scene, self.locate(distance).1, whole * 135 / 100);
        }
    }

    /// Spots that ride along behind the head, which show the body sliding rather than growing.
    fn draw_spots(&self, scene: &mut Scene) {
        const SPOTS: i32 = 12;
        for spot in 0..SPOTS {
            let distance = self.cell * (4 + 3 * spot) / 4;
            if distance > self.length() - self.cell / 2 {
                break;
            }
            let size = self.cell * (42 - 5 * spot / 2) / 100;
            let at = self.locate(distance).1 - Point::new(0, self.cell / 16);
            scene.centred(disc(size, self.skin.shade()), at);
            scene.centred(disc(size / 4 * 2, self.skin.shine().lighter(40)), at);
        }
    }
}
