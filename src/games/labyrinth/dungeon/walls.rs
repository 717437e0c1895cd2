//! Walls seen from above and in front: a top of capstones, a face of bricks, and a shadow.

use super::plan::Plan;
use crate::engine::colour::Colour;
use crate::engine::direction::Direction;
use crate::engine::geometry::Point;
use crate::engine::paint::{Canvas, Frame, Path, PathBuilder};

pub fn paint(canvas: &mut Canvas, plan: &Plan) {
    let (tops, height) = (tops(plan), 2.0 * plan.rise);
    // A wall too thin for an outline must be dark itself.
    let colour = plan.stone.colour().darker(if plan.line == 0.0 { 50 } else { 0 });
    let whole = |top: Frame| top.shortened(-height);
    let room = plan.field();
    for reach in [0.05, 0.11, 0.17].map(|share| (share * plan.cell).round()) {
        let shadows = tops.iter().map(|&top| {
            let wall = whole(top).inset(-plan.line - (reach * 0.2).round());
            let (x, y) = (wall.x.max(0.0), (wall.y + reach).max(0.0));
            let right = (wall.x + wall.width + reach * 0.7).min(room.width);
            let bottom = (wall.y + wall.height + reach * 0.5).min(room.height);
            Frame::new(x, y, right - x, bottom - y)
        });
        if let Some(shadows) = joined(shadows) {
            canvas.fill(&shadows, Colour::INK.with_alpha(30));
        }
    }
    for &top in &tops {
        canvas.round_rect(whole(top).inset(-plan.line), plan.line * 2.0, Colour::INK);
    }
    for &top in &tops {
        paint_face(canvas, plan, Frame { y: top.y + top.height, height, ..top }, colour);
    }
    for &top in &tops {
        canvas.rect(top, colour.darker(if plan.has_detail() { 38 } else { 14 }));
    }
    for &top in &tops {
        paint_capstones(canvas, plan, top, colour);
    }
}

fn joined(frames: impl Iterator<Item = Frame>) -> Option<Path> {
    let mut path = PathBuilder::new();
    frames.filter_map(|frame| frame.rounded(0.0)).for_each(|part| path.push_path(&part));
    path.finish()
}

/// The top of each straight length of wall. Those that run across come last, and lie over the rest.
fn tops(plan: &Plan) -> Vec<Frame> {
    let (size, field) = (plan.maze.size(), plan.field());
    let mut tops = Vec::new();
    for (side, along, lines, length) in [
        (Direction::Left, Direction::Down, size.width, size.height),
        (Direction::Up, Direction::Right, size.height, size.width),
    ] {
        for line in 0..=lines {
            let at = |place| along.step().times(place) - side.step().times(line);
            let is_wall = |place| line == lines || !plan.maze.is_open(at(place), side);
            let mut from = 0;
            for place in (0..=length).filter(|&place| place == length || !is_wall(place)) {
                if place > from {
                    tops.push(top_between(plan, field, at(from), at(place)));
                }
                from = place + 1;
            }
        }
    }
    tops
}

/// The outer wall is as thick as the rim lets it be, and inner ones stop where they meet it.
fn top_between(plan: &Plan, field: Frame, from: Point, to: Point) -> Frame {
    let ((left, top), (right, bottom)) = (plan.corner_of(from), plan.corner_of(to));
    let outer = plan.rim - plan.line;
    let left = if left == 0.0 { -outer } else { left - plan.half };
    let right = right + if right == field.width { outer } else { plan.half };
    let top = if top == 0.0 { -outer } else { top - plan.half - plan.rise };
    let foot = bottom + if bottom == field.height { outer } else { plan.half + plan.rise };
    let top = if from.y == plan.maze.size().height {
        top.min(foot - 2.0 * (plan.rise + plan.half))
    } else {
        top
    };
    Frame::new(left, top, right - left, foot - 2.0 * plan.rise - top)
}

fn paint_face(canvas: &mut Canvas, plan: &Plan, face: Frame, colour: Colour) {
    if !plan.has_detail() {
        return canvas.rect(face, colour.darker(58));
    }
    canvas.rect(face, colour.darker(76));
    let (course, joint) = (plan.rise, (plan.line / 2.0).round().max(1.0));
    let length = (plan.cell / 4.0).round();
    for (row, shade) in [(0.0, 42), (1.0, 54)] {
        let y = face.y + row * course + joint;
        let mut x = ((face.x / length).floor() - row / 2.0) * length;
        while x < face.x + face.width {
            let (left, right) = (x.max(face.x), (x + length - joint).min(face.x + face.width));
            let brick = Frame::new(left.round(), y, (right - left).round(), course - joint);
            if brick.width > 0.0 {
                canvas.rect(brick, colour.darker(shade + (plan.chance(5, x, y) * 12.0) as u32));
            }
            x += length;
        }
    }
}

fn paint_capstones(canvas: &mut Canvas, plan: &Plan, top: Frame, colour: Colour) {
    let is_across = top.width >= top.height;
    let length = top.width.max(top.height);
    let count = (length / (plan.cell * 0.36).max(plan.rim * 1.4)).round().max(1.0);
    let joint = (plan.line / 2.0).round().max(1.0);
    let edge = |index: f32| ((length + joint) * index / count).round();
    for index in (0..count as u16).map(f32::from) {
        let (from, extent) = (edge(index), edge(index + 1.0) - edge(index) - joint);
        let stone = if is_across {
            Frame { x: top.x + from, width: extent, ..top }
        } else {
            Frame { y: top.y + from, height: extent, ..top }
        };
        let colour = colour.darker(8).lighter((plan.chance(6, stone.x, stone.y) * 13.0) as u32);
        let (radius, bevel) = (plan.line * 1.2, plan.line.max(1.0));
        if plan.has_detail() {
            canvas.round_rect(stone, radius, colour.lighter(26));
            let lit = Frame { width: stone.width - joint, ..stone.shortened(bevel) };
            canvas.round_rect(lit.moved(joint, bevel), radius, colour);
        } else {
            canvas.rect(stone, colour);
        }
        if plan.stone.has_gold() && plan.chance(7, stone.x, stone.y) < 0.22 {
            paint_nugget(canvas, plan, stone);
        }
    }
}

fn paint_nugget(canvas: &mut Canvas, plan: &Plan, stone: Frame) {
    let side = stone.width.min(stone.height) * (0.4 + 0.3 * plan.chance(8, stone.x, stone.y));
    let x = stone.x + (stone.width - side) * plan.chance(9, stone.x, stone.y);
    let nugget = Frame::new(x, stone.y + (stone.height - side) / 2.0, side, side * 0.85);
    canvas.round_rect(nugget, side * 0.35, Colour::ORANGE.darker(10));
    canvas.round_rect(
        nugget.inset(side * 0.16).moved(-side * 0.08, -side * 0.1),
        side * 0.25,
        Colour::YELLOW,
    );
}
