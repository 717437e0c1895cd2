//! Laying out by cutting pieces off a rectangle.

use super::geometry::{Rect, Size};

impl Rect {
    /// Takes a strip off the top, and leaves the rest in `self`.
    pub fn cut_top(&mut self, height: i32) -> Self {
        let strip = Self { height, ..*self };
        self.y += height;
        self.height -= height;
        strip
    }

    pub fn cut_bottom(&mut self, height: i32) -> Self {
        self.height -= height;
        Self { y: self.bottom(), height, ..*self }
    }

    pub fn cut_left(&mut self, width: i32) -> Self {
        let strip = Self { width, ..*self };
        self.x += width;
        self.width -= width;
        strip
    }

    pub fn cut_right(&mut self, width: i32) -> Self {
        self.width -= width;
        Self { x: self.right(), width, ..*self }
    }

    pub const fn inset(self, by: i32) -> Self {
        self.inset_xy(by, by)
    }

    pub const fn inset_xy(self, x: i32, y: i32) -> Self {
        Self::new(self.x + x, self.y + y, self.width - 2 * x, self.height - 2 * y)
    }

    /// The middle of this rectangle, no larger than `most`.
    pub fn at_most(self, most: Size) -> Self {
        let size = Size::new(self.width.min(most.width), self.height.min(most.height));
        Self::around(self.centre(), size)
    }

    /// The largest square in the middle.
    pub fn square(self) -> Self {
        self.at_most(Size::square(self.size().short_side()))
    }

    /// One of `columns` by `rows` equal cells with `gap` between them, counted in reading order.
    pub fn cell(self, columns: usize, rows: usize, gap: i32, index: usize) -> Self {
        let (column, row) = ((index % columns) as i32, (index / columns) as i32);
        let (columns, rows) = (columns as i32, rows as i32);
        Self::new(
            self.x + (self.width + gap) * column / columns,
            self.y + (self.height + gap) * row / rows,
            (self.width + gap) / columns - gap,
            (self.height + gap) / rows - gap,
        )
    }

    /// Splits across the long side; the first part gets `percent` of the room.
    pub fn split(mut self, percent: i32, gap: i32) -> (Self, Self) {
        let first = if self.size().is_portrait() {
            let first = self.cut_top((self.height - gap) * percent / 100);
            self.cut_top(gap);
            first
        } else {
            let first = self.cut_left((self.width - gap) * percent / 100);
            self.cut_left(gap);
            first
        };
        (first, self)
    }
}
