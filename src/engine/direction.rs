//! The four ways across a grid.

use serde::{Deserialize, Serialize};

use super::geometry::Point;

/// In clockwise order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Up,
    Right,
    Down,
    Left,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    pub const fn name(self) -> &'static str {
        ["up", "right", "down", "left"][self as usize]
    }

    /// Reads an action such as `turn up`.
    pub fn after(verb: &str, action: &str) -> Result<Self, String> {
        let name = action.strip_prefix(verb).map(str::trim_start);
        Self::ALL.into_iter().find(|direction| Some(direction.name()) == name).ok_or_else(|| {
            format!("{action:?} is not an action; write `{verb}` and up, down, left or right")
        })
    }

    pub const fn is_horizontal(self) -> bool {
        matches!(self, Self::Left | Self::Right)
    }

    /// One cell's move this way.
    pub const fn step(self) -> Point {
        match self {
            Self::Up => Point::new(0, -1),
            Self::Right => Point::new(1, 0),
            Self::Down => Point::new(0, 1),
            Self::Left => Point::new(-1, 0),
        }
    }

    pub const fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    /// The direction closest to an offset. A perfect diagonal counts as horizontal.
    pub const fn nearest(offset: Point) -> Self {
        match (offset.x.abs() >= offset.y.abs(), offset.x < 0, offset.y < 0) {
            (true, true, _) => Self::Left,
            (true, false, _) => Self::Right,
            (false, _, true) => Self::Up,
            (false, _, false) => Self::Down,
        }
    }
}
