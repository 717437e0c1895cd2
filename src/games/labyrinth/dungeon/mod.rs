//! A maze as a place: flagstones, walls and torchlight in one picture, with only the flames apart.

mod floor;
mod plan;
mod torches;
mod walls;

use self::plan::Plan;
pub use self::plan::Stone;
use super::maze::Maze;
use crate::engine::Millis;
use crate::engine::geometry::Size;
use crate::engine::paint::{Art, Canvas};
use crate::engine::scene::Scene;
use crate::games::hud::Grid;

pub fn draw(scene: &mut Scene, grid: Grid, maze: &Maze, stone: Stone, now: Millis) {
    let (seed, size) = (maze.seed(), maze.size());
    let shape = u32::from_be_bytes([
        maze.is_twin().into(),
        stone as u8,
        size.width as u8,
        size.height as u8,
    ]);
    let arguments = [shape, grid.cell as u32, (seed >> 32) as u32, seed as u32];
    scene.sprite(Art::new(paint, grid.framed().size(), arguments), grid.framed().corner());
    torches::draw_flames(scene, grid, maze, now);
}

/// A key has no room for a whole maze, so the painter carves it again from its seed.
fn paint(canvas: &mut Canvas, [shape, cell, high, low]: [u32; 4]) {
    let [is_twin, stone, columns, rows] = shape.to_be_bytes();
    let (size, seed) =
        (Size::new(columns.into(), rows.into()), (u64::from(high) << 32) | u64::from(low));
    let maze = if is_twin == 1 { Maze::carve_twin(size, seed) } else { Maze::carve(size, seed) };
    let plan = Plan::new(&maze, cell as i32, canvas.size(), Stone::ALL[usize::from(stone)]);
    canvas.transform = canvas.transform.pre_translate(plan.rim, plan.rim);
    floor::paint(canvas, &plan);
    torches::paint_light(canvas, &plan);
    walls::paint(canvas, &plan);
    torches::paint_brackets(canvas, &plan);
}
