//! Labyrinth's pictures.

use super::maze::Maze;
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::direction::Direction;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::{arc, between, is_blinking, phase, scaled, scatter, wave};
use crate::engine::paint::{Art, Canvas, Frame, PathBuilder, Sheet};
use crate::engine::scene::Scene;
use crate::engine::widgets::{disc, shadow, sparks};
use crate::games::hud::{Grid, paint_frame};

const FLOOR: Colour = Colour::rgb(0xbfc0c6);
const TRAIL: Colour = Colour::rgb(0xe9909c);

#[derive(Clone, Copy, PartialEq)]
pub enum Pose {
    Standing,
    Blinking,
    LeftStride,
    RightStride,
    Bumped,
    Cheering,
}

impl Pose {
    pub fn idle(now: Millis) -> Self {
        if is_blinking(now) { Self::Blinking } else { Self::Standing }
    }

    pub fn stride(count: u64) -> Self {
        if count % 2 == 0 { Self::LeftStride } else { Self::RightStride }
    }
}

pub fn explorer(side: i32, pose: Pose, faces_left: bool) -> Art {
    static SHEET: Sheet = Sheet::new(include_str!("assets/explorer.svg"));
    const POSES: [&[&str]; 6] = [
        &["standing", "body", "arm", "cheery"],
        &["standing", "body", "arm", "blinking"],
        &["left-stride", "body", "arm", "cheery"],
        &["right-stride", "body", "arm", "cheery"],
        &["standing", "body", "raised-arms", "bumped"],
        &["left-stride", "body", "raised-arms", "delighted"],
    ];
    fn paint(canvas: &mut Canvas, [pose, faces_left, ..]: [u32; 4]) {
        SHEET.fit(canvas);
        if faces_left == 1 {
            canvas.transform = canvas.transform.pre_translate(200.0, 0.0).pre_scale(-1.0, 1.0);
        }
        SHEET.paint(canvas, POSES[pose as usize]);
    }
    Art::new(paint, Size::square(side), [pose as u32, faces_left.into()])
}

/// The chest at the exit, with glints going round it.
pub fn treasure(scene: &mut Scene, centre: Point, side: i32, is_open: bool, now: Millis) {
    static SHEET: Sheet = Sheet::new(include_str!("assets/treasure.svg"));
    fn paint(canvas: &mut Canvas, [is_open, ..]: [u32; 4]) {
        SHEET.fit(canvas);
        let parts = if is_open == 1 {
            ["glow", "open-lid", "box", "lock"]
        } else {
            ["glow", "box", "lid", "lock"]
        };
        SHEET.paint(canvas, &parts);
    }
    scene.centred(Art::new(paint, Size::square(side), [is_open.into()]), centre);
    for time in [now, now + 1100] {
        let orbit = Point::new(
            scaled(side, 0.4 * wave(time, 2200)),
            scaled(side, 0.36 * wave(time + 550, 2200)),
        );
        scene.centred(sparks::twinkle(side * 3 / 10, Colour::WHITE), centre + orbit);
    }
}

/// The explorer, marching on the spot beside the treasure.
pub fn mascot(scene: &mut Scene, rect: Rect, now: Millis) {
    let rect = rect.square();
    let at = |x, y| rect.corner() + Point::new(rect.width * x / 100, rect.width * y / 100);
    scene.centred(shadow(rect.width), at(50, 93));
    treasure(scene, at(77, 75), rect.width * 52 / 100, true, now);
    let hop = Point::new(0, scaled(rect.width, 0.035 * arc(phase(now, 340))));
    scene
        .centred(explorer(rect.width * 86 / 100, Pose::stride(now / 340), false), at(36, 55) - hop);
}

/// The grey field with its walls, as one picture.
pub fn board(scene: &mut Scene, grid: Grid, maze: &Maze) {
    let seed = maze.seed();
    let arguments = [grid.rect.width as u32, grid.cell as u32, (seed >> 32) as u32, seed as u32];
    scene.sprite(Art::new(paint_board, grid.framed().size(), arguments), grid.framed().corner());
}

/// A key has no room for a whole maze, so the painter carves it again from its seed.
fn paint_board(canvas: &mut Canvas, [width, cell, high, low]: [u32; 4]) {
    let field = paint_frame(canvas, width, Colour::VIOLET);
    let (side, seed) = (cell as f32, (u64::from(high) << 32) | u64::from(low));
    let maze =
        Maze::carve(Size::new((field.width / side) as i32, (field.height / side) as i32), seed);
    let rim = canvas.transform;
    canvas.transform = rim.pre_translate(field.x, field.y);
    canvas.rect(Frame { x: 0.0, y: 0.0, ..field }, FLOOR.darker(7));

    let mut walls = PathBuilder::new();
    for index in 0..maze.size().area() {
        let cell = maze.size().cell_at(index);
        let (x, y) = (cell.x as f32 * side, cell.y as f32 * side);
        let stone = FLOOR.lighter((scatter(seed, index as u64) * 22.0) as u32);
        canvas.round_rect(Frame::new(x, y, side, side).inset(side * 0.025), side * 0.12, stone);
        for (way, from, to) in
            [(Direction::Up, (x, y), (x + side, y)), (Direction::Left, (x, y), (x, y + side))]
        {
            if !maze.is_open(cell, way) && maze.size().index_of(cell + way.step()).is_some() {
                walls.move_to(from.0, from.1);
                walls.line_to(to.0, to.1);
            }
        }
    }
    let thickness = (side * 0.2).clamp(2.0, field.x * 1.5);
    let Some(border) = Frame { x: 0.0, y: 0.0, ..field }.rounded(thickness / 2.0) else { return };
    walls.push_path(&border);
    let Some(walls) = walls.finish() else { return };
    for (lowered, width, colour) in [
        (0.3, 1.0, Colour::INK.with_alpha(60)),
        (0.0, 1.0, Colour::INK),
        (-0.1, 0.46, Colour::VIOLET),
    ] {
        canvas.transform = rim.pre_translate(field.x, field.y + lowered * thickness);
        canvas.stroke(&walls, width * thickness, colour);
    }
}

/// A ribbon from the centre of a cell to the centre of its neighbour.
fn ribbon(scene: &mut Scene, grid: Grid, (from, to): (Point, Point), colour: Colour, half: i32) {
    let (from, to) = (grid.centre_of(from), grid.centre_of(to));
    scene.fill(Rect::between(from, to, half), colour);
    scene.centred(disc(2 * half, colour), to);
}

/// One step of the trail that shows where the player has been.
pub fn trail(scene: &mut Scene, grid: Grid, step: (Point, Point)) {
    ribbon(scene, grid, step, TRAIL, (grid.cell / 9).max(1));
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
    let half = (grid.cell / 5).max(1);
    for (colour, half) in [(Colour::ORANGE.darker(30), half + 1 + half / 4), (Colour::YELLOW, half)]
    {
        road().for_each(|step| ribbon(scene, grid, step, colour, half));
    }
    for (from, to) in road().skip((now / 240 % 4) as usize).step_by(4) {
        let at = between(grid.centre_of(from), grid.centre_of(to), phase(now, 240));
        scene.centred(sparks::star(grid.cell * 2 / 3, Colour::CREAM), at);
    }
}
