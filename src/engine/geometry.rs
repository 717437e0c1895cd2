//! Points, sizes and rectangles in whole pixels, with the origin at the top left.

use std::fmt;
use std::ops::{Add, Sub};
use std::str::FromStr;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

impl Point {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The moves to `other` along rows and columns.
    pub const fn distance(self, other: Self) -> i32 {
        (self.x - other.x).abs() + (self.y - other.y).abs()
    }

    pub const fn times(self, factor: i32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize,
)]
pub struct Size {
    pub width: i32,
    pub height: i32,
}

impl Size {
    /// The screen that scripts and the simulator have unless they ask for another.
    pub const DEFAULT_SCREEN: Self = Self::new(800, 480);
    /// The range of a screen's sides. Below it nothing is legible; above it art outgrows memory.
    pub const SCREEN_SIDES: std::ops::RangeInclusive<i32> = 120..=4096;

    pub const fn new(width: i32, height: i32) -> Self {
        Self { width, height }
    }

    pub const fn square(side: i32) -> Self {
        Self::new(side, side)
    }

    pub const fn transposed(self) -> Self {
        Self::new(self.height, self.width)
    }

    pub const fn is_portrait(self) -> bool {
        self.height > self.width
    }

    pub fn is_screen(self) -> bool {
        [self.width, self.height].iter().all(|side| Self::SCREEN_SIDES.contains(side))
    }

    pub fn short_side(self) -> i32 {
        self.width.min(self.height)
    }

    /// The place of a cell in reading order, if it lies in a grid of this size.
    pub fn index_of(self, cell: Point) -> Option<usize> {
        Rect::of(self).contains(cell).then(|| (cell.y * self.width + cell.x) as usize)
    }

    pub const fn cell_at(self, index: usize) -> Point {
        Point::new(index as i32 % self.width, index as i32 / self.width)
    }

    pub fn area(self) -> usize {
        self.width.max(0) as usize * self.height.max(0) as usize
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// Reads a screen's size, such as `800x480`.
impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let side = |side: &str| side.parse().ok().filter(|n| Self::SCREEN_SIDES.contains(n));
        text.split_once(['x', 'X', '×'])
            .and_then(|(width, height)| Some(Self::new(side(width)?, side(height)?)))
            .ok_or_else(|| {
                let (least, most) = Self::SCREEN_SIDES.into_inner();
                format!(
                    "{text:?} is not a screen size; write WIDTHxHEIGHT, such as 800x480, \
                     with each side from {least} to {most}"
                )
            })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Rect {
    pub const fn new(x: i32, y: i32, width: i32, height: i32) -> Self {
        Self { x, y, width, height }
    }

    pub const fn at(corner: Point, size: Size) -> Self {
        Self::new(corner.x, corner.y, size.width, size.height)
    }

    pub const fn of(size: Size) -> Self {
        Self::new(0, 0, size.width, size.height)
    }

    pub const fn around(centre: Point, size: Size) -> Self {
        Self::new(centre.x - size.width / 2, centre.y - size.height / 2, size.width, size.height)
    }

    /// A band that reaches `half` to each side of a line along a row or a column.
    pub fn between(from: Point, to: Point, half: i32) -> Self {
        let line = Self::at(from, Size::default()).union(Self::at(to, Size::default()));
        if from.y == to.y { line.inset_xy(0, -half) } else { line.inset_xy(-half, 0) }
    }

    pub const fn right(self) -> i32 {
        self.x + self.width
    }

    pub const fn bottom(self) -> i32 {
        self.y + self.height
    }

    pub const fn corner(self) -> Point {
        Point::new(self.x, self.y)
    }

    pub const fn size(self) -> Size {
        Size::new(self.width, self.height)
    }

    pub const fn centre(self) -> Point {
        Point::new(self.x + self.width / 2, self.y + self.height / 2)
    }

    pub const fn is_empty(self) -> bool {
        self.width <= 0 || self.height <= 0
    }

    pub const fn contains(self, point: Point) -> bool {
        point.x >= self.x && point.x < self.right() && point.y >= self.y && point.y < self.bottom()
    }

    pub const fn covers(self, other: Self) -> bool {
        self.x <= other.x
            && self.y <= other.y
            && self.right() >= other.right()
            && self.bottom() >= other.bottom()
    }

    pub const fn overlaps(self, other: Self) -> bool {
        (self.x < other.right())
            & (other.x < self.right())
            & (self.y < other.bottom())
            & (other.y < self.bottom())
    }

    /// The part that both share, which may be empty.
    pub fn intersection(self, other: Self) -> Self {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let (right, bottom) = (self.right().min(other.right()), self.bottom().min(other.bottom()));
        Self::new(x, y, (right - x).max(0), (bottom - y).max(0))
    }

    /// The smallest rectangle that holds both.
    pub fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Self::new(x, y, self.right().max(other.right()) - x, self.bottom().max(other.bottom()) - y)
    }

    pub const fn moved(self, x: i32, y: i32) -> Self {
        Self::new(self.x + x, self.y + y, self.width, self.height)
    }
}

/// How far the picture is turned, clockwise, on the panel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rotation {
    #[default]
    None,
    Quarter,
    Half,
    ThreeQuarters,
}

impl Rotation {
    pub const fn from_degrees(degrees: u32) -> Option<Self> {
        match degrees {
            0 => Some(Self::None),
            90 => Some(Self::Quarter),
            180 => Some(Self::Half),
            270 => Some(Self::ThreeQuarters),
            _ => None,
        }
    }

    /// The rotation that undoes this one.
    pub const fn inverse(self) -> Self {
        match self {
            Self::Quarter => Self::ThreeQuarters,
            Self::ThreeQuarters => Self::Quarter,
            same => same,
        }
    }

    pub const fn turn_size(self, size: Size) -> Size {
        match self {
            Self::None | Self::Half => size,
            Self::Quarter | Self::ThreeQuarters => size.transposed(),
        }
    }

    /// Where `rect` lands when the picture that holds it, of size `within`, is turned.
    pub const fn turn_rect(self, rect: Rect, within: Size) -> Rect {
        let (from_right, from_bottom) =
            (within.width - rect.right(), within.height - rect.bottom());
        match self {
            Self::None => rect,
            Self::Quarter => Rect::new(from_bottom, rect.x, rect.height, rect.width),
            Self::Half => Rect::new(from_right, from_bottom, rect.width, rect.height),
            Self::ThreeQuarters => Rect::new(rect.y, from_right, rect.height, rect.width),
        }
    }

    /// Where a pixel lands when the picture that holds it, of size `within`, is turned.
    pub const fn turn_point(self, point: Point, within: Size) -> Point {
        self.turn_rect(Rect::new(point.x, point.y, 1, 1), within).corner()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quarter_turn_takes_the_top_left_corner_to_the_top_right() {
        let turned = Rotation::Quarter.turn_point(Point::new(0, 0), Size::new(480, 800));
        assert_eq!(turned, Point::new(799, 0));
    }

    #[test]
    fn the_inverse_undoes_each_rotation() {
        let (rect, within) = (Rect::new(3, 5, 20, 7), Size::new(64, 48));
        for rotation in [0, 90, 180, 270].map(|degrees| Rotation::from_degrees(degrees).unwrap()) {
            let turned = rotation.turn_rect(rect, within);
            assert_eq!(rotation.inverse().turn_rect(turned, rotation.turn_size(within)), rect);
        }
    }

    #[test]
    fn a_screen_size_is_read_or_explained() {
        assert_eq!("720x1280".parse(), Ok(Size::new(720, 1280)));
        for wrong in ["800", "0x0", "800x99999", "-800x480", "axb"] {
            assert!(wrong.parse::<Size>().unwrap_err().contains("such as 800x480"));
        }
    }
}
