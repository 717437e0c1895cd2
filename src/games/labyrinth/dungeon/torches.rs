//! Torches on the walls. Their light is painted once, and falls only where no wall is in its way.

use super::plan::Plan;
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::direction::Direction;
use crate::engine::geometry::{Point, Size};
use crate::engine::motion::{cosine, scatter, sine};
use crate::engine::paint::{Art, Brush, Canvas, Frame, PathBuilder, Sheet};
use crate::engine::scene::Scene;
use crate::games::hud::Grid;
use crate::games::labyrinth::maze::Maze;

static SHEET: Sheet = Sheet::new(include_str!("../assets/torch.svg"));
const FIRELIGHT: Colour = Colour::rgb(0xffd68c);
/// Each flame keeps a shape this long.
const FLICKER: Millis = 240;

/// The cells with a torch on their upper wall: at most one in each part of the maze.
fn lit_cells(maze: &Maze) -> impl Iterator<Item = Point> {
    const AROUND: Size = Size::new(2, 3);
    let size = maze.size();
    let parts = Size::new((size.width.max(size.height) / 3).min(3), (size.short_side() / 3).min(2));
    let parts = if size.is_portrait() { parts.transposed() } else { parts };
    (0..parts.area()).filter_map(move |index| {
        let part = parts.cell_at(index);
        let middle = Point::new(
            (2 * part.x + 1) * size.width / (2 * parts.width),
            (2 * part.y + 1) * size.height / (2 * parts.height) + 1,
        );
        let first = (scatter(maze.seed(), index as u64) * 6.0) as usize;
        let near = (first..first + 6).map(|turn| middle - AROUND.cell_at(turn % 6));
        // A flame on the outer wall would leave the screen, and one in a dead end lights nothing.
        near.filter(|&cell| cell.y > 0 && size.index_of(cell).is_some() && cell != maze.exit())
            .find(|&cell| !maze.is_open(cell, Direction::Up) && maze.ways(cell).count() > 1)
    })
}

/// A torch's picture, and its corner from that of its cell.
fn torch_in(cell: i32) -> (Size, Point) {
    let height = (cell * 56 / 100).max(cell.min(20));
    let size = Size::new(height / 2, height);
    (size, Point::new((cell - size.width) / 2, cell / 5 - height * 9 / 10))
}

pub fn draw_flames(scene: &mut Scene, grid: Grid, maze: &Maze, now: Millis) {
    fn paint(canvas: &mut Canvas, [shape, ..]: [u32; 4]) {
        SHEET.fit(canvas);
        SHEET.paint(canvas, &[["upright", "leaning", "low"][shape as usize]]);
    }
    let (size, offset) = torch_in(grid.cell);
    for (index, cell) in (0..).zip(lit_cells(maze)) {
        let shape = ((now / FLICKER + index) % 3) as u32;
        let corner = grid.rect.corner() + cell.times(grid.cell) + offset;
        scene.sprite(Art::new(paint, size, [shape]), corner);
    }
}

/// How far light goes from a point before it meets a wall. All is in cells.
fn reach(maze: &Maze, (x, y): (f32, f32), (across, down): (f32, f32), most: f32) -> f32 {
    let mut cell = Point::new(x as i32, y as i32);
    loop {
        let to_edge = |at: f32, index: i32, speed: f32| {
            ((index + i32::from(speed > 0.0)) as f32 - at).abs() / speed.abs().max(1e-6)
        };
        let (to_side, to_end) = (to_edge(x, cell.x, across), to_edge(y, cell.y, down));
        let way = match (to_side < to_end, across > 0.0, down > 0.0) {
            (true, true, _) => Direction::Right,
            (true, false, _) => Direction::Left,
            (false, _, true) => Direction::Down,
            (false, _, false) => Direction::Up,
        };
        let distance = to_side.min(to_end);
        if distance >= most || !maze.is_open(cell, way) {
            return distance.min(most);
        }
        cell = cell + way.step();
    }
}

fn shine(canvas: &mut Canvas, plan: &Plan, (x, y): (f32, f32), radius: f32, colour: Colour) {
    const RAYS: u8 = 120;
    let mut lit = PathBuilder::new();
    for ray in 0..RAYS {
        let turns = (f32::from(ray) + 0.5) / f32::from(RAYS);
        let (across, down) = (cosine(turns), sine(turns));
        let from = (x / plan.cell, y / plan.cell);
        let length = plan.cell * reach(plan.maze, from, (across, down), radius / plan.cell);
        let add = if ray == 0 { PathBuilder::move_to } else { PathBuilder::line_to };
        add(&mut lit, x + across * length, y + down * length);
    }
    if let Some(lit) = lit.finish() {
        canvas.fill(&lit, glow((x, y), radius, colour));
    }
}

fn glow(centre: (f32, f32), radius: f32, inner: Colour) -> Brush {
    Brush::Glow { centre, radius, inner, outer: inner.with_alpha(0) }
}

/// A glow that passes over walls. It stops at the edge of the cells.
fn haze(canvas: &mut Canvas, plan: &Plan, (x, y): (f32, f32), radius: f32, colour: Colour) {
    let field = plan.field();
    let (left, top) = ((x - radius).max(0.0), (y - radius).max(-plan.rim / 2.0));
    let (right, bottom) = ((x + radius).min(field.width), (y + radius).min(field.height));
    canvas.rect(Frame::new(left, top, right - left, bottom - top), glow((x, y), radius, colour));
}

/// Lights the floor, from the torches and from the treasure.
pub fn paint_light(canvas: &mut Canvas, plan: &Plan) {
    let radius = (plan.cell * 1.9).max((plan.rim * 10.0).min(plan.cell * 4.0));
    for cell in lit_cells(plan.maze) {
        let (x, y) = plan.centre_of(cell);
        let y = y - plan.cell * 0.2;
        haze(canvas, plan, (x, y), radius * 0.9, FIRELIGHT.with_alpha(80));
        // Two sources side by side soften the edges of the shadows.
        for aside in [-0.07, 0.07] {
            shine(canvas, plan, (x + aside * plan.cell, y), radius, FIRELIGHT.with_alpha(115));
        }
    }
    let treasure = plan.centre_of(plan.maze.exit());
    haze(canvas, plan, treasure, radius * 0.8, FIRELIGHT.with_alpha(150));
    shine(canvas, plan, treasure, radius * 0.8, Colour::YELLOW.lighter(30).with_alpha(230));
}

/// Hangs the torches, and warms the walls around them.
pub fn paint_brackets(canvas: &mut Canvas, plan: &Plan) {
    let ((size, offset), unmoved) = (torch_in(plan.cell as i32), canvas.transform);
    for cell in lit_cells(plan.maze) {
        let (x, y) = plan.corner_of(cell);
        let flame = (x + plan.cell / 2.0, y - plan.rise);
        haze(canvas, plan, flame, size.height as f32 * 1.2, Colour::ORANGE.with_alpha(120));
        canvas.transform = unmoved
            .pre_translate(x + offset.x as f32, y + offset.y as f32)
            .pre_scale(size.width as f32 / 50.0, size.height as f32 / 100.0);
        SHEET.paint(canvas, &["bracket"]);
        canvas.transform = unmoved;
    }
}
