//! The measurements that the floor, the walls and the light are all painted from.

use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Size};
use crate::engine::motion::scatter;
use crate::engine::paint::Frame;
use crate::games::labyrinth::maze::Maze;

/// What the walls are built of. The floor is always grey.
#[derive(Clone, Copy, PartialEq)]
pub enum Stone {
    Amethyst,
    Jade,
    Brick,
    Slate,
    Ore,
    Basalt,
    Ember,
}

impl Stone {
    pub(super) const ALL: [Self; 7] = [
        Self::Amethyst,
        Self::Jade,
        Self::Brick,
        Self::Slate,
        Self::Ore,
        Self::Basalt,
        Self::Ember,
    ];

    /// Each maze of a run looks unlike the one before. Levels count from 1.
    pub fn of_level(level: usize) -> Self {
        Self::ALL[(level - 1) % 4]
    }

    pub fn of_mine(level: u32) -> Self {
        [Self::Ore, Self::Basalt, Self::Ember][(level as usize - 1) % 3]
    }

    /// Never blue, which is a player's colour.
    pub fn of_race(round: u32) -> Self {
        [Self::Amethyst, Self::Brick, Self::Jade][(round as usize - 1) % 3]
    }

    pub(super) fn has_gold(self) -> bool {
        matches!(self, Self::Ore | Self::Basalt | Self::Ember)
    }

    /// All are much darker than the floor, so that corridors read without colour.
    pub(super) fn colour(self) -> Colour {
        Colour::rgb(
            [0x6a4cc8, 0x1c7572, 0x9a4048, 0x3554ac, 0x7d5236, 0x474266, 0x86322a][self as usize],
        )
    }
}

/// In pixels, from the corner of the first cell. Lengths are whole, which keeps edges sharp.
pub struct Plan<'a> {
    pub maze: &'a Maze,
    pub stone: Stone,
    pub cell: f32,
    /// The room around the cells, which the outer wall fills.
    pub rim: f32,
    /// Half the width of a wall's top.
    pub half: f32,
    /// Half the height of a wall's face. Its top is raised by this and its foot lowered, so the
    /// floor that shows is centred on the cell.
    pub rise: f32,
    /// The width of outlines and joints.
    pub line: f32,
}

impl<'a> Plan<'a> {
    pub fn new(maze: &'a Maze, cell: i32, canvas: Size, stone: Stone) -> Self {
        Self {
            maze,
            stone,
            cell: cell as f32,
            rim: ((canvas.width - cell * maze.size().width) / 2) as f32,
            half: ((cell + 3) / 10).max(1) as f32,
            rise: ((cell + 3) / 11).max(i32::from(cell >= 12)) as f32,
            line: ((cell + 10) / 40).max(i32::from(cell >= 12)) as f32,
        }
    }

    pub fn field(&self) -> Frame {
        let Size { width, height } = self.maze.size();
        Frame::new(0.0, 0.0, width as f32 * self.cell, height as f32 * self.cell)
    }

    pub fn corner_of(&self, cell: Point) -> (f32, f32) {
        (cell.x as f32 * self.cell, cell.y as f32 * self.cell)
    }

    pub fn centre_of(&self, cell: Point) -> (f32, f32) {
        let (x, y) = self.corner_of(cell);
        (x + self.cell / 2.0, y + self.cell / 2.0)
    }

    /// Whether small things would be more than specks.
    pub fn has_detail(&self) -> bool {
        self.cell >= 28.0
    }

    /// A number from 0 to 1 for a place on the picture. Each `kind` gives another.
    pub fn chance(&self, kind: u64, x: f32, y: f32) -> f32 {
        let place = (((x + 512.0) as u64) << 16) + (y + 512.0) as u64;
        scatter(self.maze.seed(), (kind << 32) + place)
    }
}
