//! The part of the cabinet's state that is the same in every mode.

use serde::Serialize;

use super::maze::Maze;
use crate::engine::geometry::{Point, Rect};
use crate::games::hud::Grid;

#[derive(Serialize)]
pub struct MazeState {
    width: i32,
    height: i32,
    start: [i32; 2],
    exit: [i32; 2],
    /// By row, with a bit for each open side.
    cells: Vec<Vec<u8>>,
    player: [i32; 2],
    /// In pixels.
    board: Rect,
}

pub fn pair(cell: Point) -> [i32; 2] {
    [cell.x, cell.y]
}

impl MazeState {
    pub fn new(maze: &Maze, grid: Grid, start: Point, player: Point) -> Self {
        Self {
            width: maze.size().width,
            height: maze.size().height,
            start: pair(start),
            exit: pair(maze.exit()),
            cells: maze.rows().map(<[u8]>::to_vec).collect(),
            player: pair(player),
            board: grid.rect,
        }
    }
}
