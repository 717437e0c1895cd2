//! Marks on the floor: where an explorer has been, and the way out.

use super::maze::Maze;
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::direction::Direction;
use crate::engine::geometry::{Point, Rect};
use crate::engine::motion::{between, phase};
use crate::engine::paint::{Art, Canvas, Frame};
use crate::engine::scene::Scene;
use crate::engine::widgets::{disc, sparks};
use crate::games::hud::Grid;

/// The most cells in one run. A run is drawn again whenever it grows.
const LONGEST_RUN: i32 = 5;

/// Joins steps, each a cell and the way that led there, into straight runs from one cell to another.
fn runs(steps: impl Iterator<Item = (Point, Direction)>) -> impl Iterator<Item = (Point, Point)> {
    let mut steps = steps.peekable();
    std::iter::from_fn(move || {
        let (mut to, way) = steps.next()?;
        let from = to - way.step();
        while from.distance(to) < LONGEST_RUN && steps.next_if_eq(&(to + way.step(), way)).is_some()
        {
            to = to + way.step();
        }
        Some((from, to))
    })
}

/// The colour of a lone explorer's prints. In a fine maze, dark ones would pass for walls.
pub fn mud(grid: Grid) -> Colour {
    if grid.cell < 36 { Colour::rgb(0xe8506e) } else { Colour::rgb(0x5b4480).with_alpha(215) }
}

/// Every run that goes the same way shows part of one strip of prints.
pub fn footprints(scene: &mut Scene, grid: Grid, steps: &[(Point, Direction)], colour: Colour) {
    let half = (grid.cell / 6).max(2);
    for (from, to) in runs(steps.iter().copied()) {
        let (way, from) = (Direction::nearest(to - from), grid.centre_of(from));
        let strip = Rect::between(from, from + way.step().times(LONGEST_RUN * grid.cell), half);
        let art = Art::new(paint_footprints, strip.size(), [way as u32, colour.0]);
        let walked = Rect::between(from, grid.centre_of(to), half);
        scene.clipped(walked, |scene| scene.sprite(art, strip.corner()));
    }
}

fn paint_footprints(canvas: &mut Canvas, [way, colour, ..]: [u32; 4]) {
    let (frame, colour) = (canvas.frame(), Colour(colour));
    let (length, width) = (frame.width.max(frame.height), frame.width.min(frame.height));
    let cell = length / LONGEST_RUN as f32;
    // From here on the walk goes to the right, along y = 0, and a cell is 100 long.
    canvas.transform = canvas.transform.pre_translate(frame.width / 2.0, frame.height / 2.0);
    canvas.turn_about(way as f32 * 90.0 - 90.0, 0.0, 0.0);
    canvas.transform =
        canvas.transform.pre_translate(-length / 2.0, 0.0).pre_scale(cell / 100.0, width / 33.0);
    for print in 0..2 * LONGEST_RUN {
        let (x, y) = (25.0 + 50.0 * print as f32, if print % 2 == 0 { -8.0 } else { 8.0 });
        if cell < 36.0 {
            canvas.oval(Frame::new(x - 13.0, y * 0.6 - 9.0, 26.0, 18.0), colour);
        } else {
            canvas.oval(Frame::new(x - 5.0, y - 7.0, 20.0, 14.0), colour);
            canvas.round_rect(Frame::new(x - 15.0, y - 5.5, 8.5, 11.0), 3.0, colour);
        }
    }
}

/// A gold road for `steps` cells of the way out, with stars that run along it toward the exit.
pub fn guide(
    scene: &mut Scene,
    grid: Grid,
    maze: &Maze,
    (from, steps): (Point, usize),
    now: Millis,
) {
    let road = || maze.way_out(from).zip(maze.way_out(from).skip(1)).take(steps);
    let half = (grid.cell / 7).max(1);
    for (colour, half) in [(Colour::ORANGE.darker(30), half + 1 + half / 4), (Colour::YELLOW, half)]
    {
        for (from, to) in runs(road().map(|(from, to)| (to, Direction::nearest(to - from)))) {
            let (from, to) = (grid.centre_of(from), grid.centre_of(to));
            scene.fill(Rect::between(from, to, half), colour);
            scene.centred(disc(2 * half, colour), to);
        }
    }
    for (from, to) in road().skip((now / 240 % 4) as usize).step_by(4) {
        let at = between(grid.centre_of(from), grid.centre_of(to), phase(now, 240));
        scene.centred(sparks::star(grid.cell * 2 / 3, Colour::CREAM), at);
    }
}
