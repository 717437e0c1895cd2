//! Flagstones, and what lies on them. Nothing here may be dark or straight enough to pass for a wall.

use super::plan::Plan;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Size};
use crate::engine::paint::{Canvas, Frame, PathBuilder};
use crate::games::labyrinth::maze::Maze;

const GREY: Colour = Colour::rgb(0xadaeb6);
const MOSS: Colour = Colour::rgb(0x6f9a68);

pub fn paint(canvas: &mut Canvas, plan: &Plan) {
    canvas.rect(plan.field(), GREY.darker(15));
    paint_flagstones(canvas, plan);
    paint_mosaic(canvas, plan, Maze::START);
    if plan.maze.is_twin() {
        paint_mosaic(canvas, plan, plan.maze.opposite(Maze::START));
        paint_finish(canvas, plan);
    }
    if plan.has_detail() {
        for cell in plan.maze.cells() {
            paint_litter(canvas, plan, cell);
        }
    }
}

/// Courses of uneven stones, whose joints do not follow the cells.
fn paint_flagstones(canvas: &mut Canvas, plan: &Plan) {
    let field = plan.field();
    let course = (plan.cell * 0.37).max(plan.rim * 1.2).max(7.0).round();
    let joint = (course / 18.0).round().max(1.0);
    let mut y = 0.0;
    while y < field.height {
        let mut x = 0.0;
        while x < field.width {
            let length = (course * (0.9 + 1.0 * plan.chance(0, x, y))).round();
            let (width, height) = (length.min(field.width - x), course.min(field.height - y));
            let stone = Frame::new(x, y, width - joint, height - joint);
            let colour = GREY.darker(5).lighter((plan.chance(1, x, y) * 16.0) as u32);
            canvas.round_rect(stone, course * 0.2, colour.lighter(14));
            canvas.round_rect(stone.shortened(joint).moved(0.0, joint), course * 0.2, colour);
            x += length;
        }
        y += course;
    }
}

/// A ring set in the floor, which marks where a walk began.
fn paint_mosaic(canvas: &mut Canvas, plan: &Plan, cell: Point) {
    let ((x, y), colour) = (plan.corner_of(cell), plan.stone.colour().mixed(GREY, 50));
    let square = Frame::new(x, y, plan.cell, plan.cell);
    for (inset, colour) in [(0.22, colour), (0.27, GREY.lighter(30)), (0.37, colour)] {
        canvas.oval(square.inset(plan.cell * inset), colour);
    }
}

/// Chequers under the chest of a race.
fn paint_finish(canvas: &mut Canvas, plan: &Plan) {
    let ((x, y), side) = (plan.corner_of(plan.maze.exit()), plan.cell / 5.0);
    for square in (0..25).map(|index| Size::square(5).cell_at(index)) {
        let frame = Frame::new(x + square.x as f32 * side, y + square.y as f32 * side, side, side);
        canvas
            .rect(frame, if (square.x + square.y) % 2 == 0 { Colour::INK } else { Colour::WHITE });
    }
}

fn paint_litter(canvas: &mut Canvas, plan: &Plan, cell: Point) {
    let ((left, top), side) = (plan.corner_of(cell), plan.cell);
    let chance = |kind| plan.chance(kind, left, top);
    // Toward a corner, clear of the footprints.
    let aside = |kind| if chance(kind) < 0.5 { 0.25 } else { 0.72 };
    let (x, y) = (left + side * aside(3), top + side * aside(4));
    let blob = |index: u64, size: f32| {
        let (across, down) = (chance(10 + index) - 0.5, chance(20 + index) - 0.5);
        let width = side * size * (0.6 + 0.6 * chance(30 + index));
        let (x, y) = (x + across * side * 0.24, y + down * side * 0.16);
        Frame::new(x - width / 2.0, y - width * 0.36, width, width * 0.72)
    };
    match (chance(2) * 14.0) as u8 {
        0 | 1 => {
            (0..6).for_each(|index| canvas.oval(blob(index, 0.17), MOSS.with_alpha(120)));
            (6..9).for_each(|index| canvas.oval(blob(index, 0.06), MOSS.lighter(35)));
        }
        2 | 3 => {
            for pebble in (0..3).map(|index| blob(index, 0.09)) {
                canvas.oval(pebble.moved(plan.line / 2.0, plan.line), GREY.darker(40));
                canvas.oval(pebble, GREY.lighter(28));
            }
        }
        4 | 5 => {
            let mut crack = PathBuilder::new();
            crack.move_to(x - side * 0.14, y - side * 0.1);
            for (index, along) in (40..).zip([-0.06, 0.0, 0.07, 0.15]) {
                crack.line_to(x + side * along, y + side * (along + chance(index) * 0.14 - 0.07));
            }
            if let Some(crack) = crack.finish() {
                canvas.stroke(&crack, side / 55.0, GREY.darker(32));
            }
        }
        _ => {}
    }
}
