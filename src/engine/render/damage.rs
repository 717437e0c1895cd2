//! The parts of the screen that must be composed again.

use super::lanes::BLOCK;
use super::outlines::Outlines;
use crate::engine::geometry::{Rect, Size};

/// Beginning a rectangle costs as much as this many pixels.
const START_UP: i32 = 256;

/// Rectangles that each begin and end with a block. They may overlap, which costs time and nothing
/// else, but together they are never more than a screenful.
pub struct Damage {
    panel: Size,
    rects: Vec<Rect>,
    outlines: Outlines,
    /// Their sum, in pixels.
    area: i32,
    is_backward: bool,
}

impl Damage {
    /// Past this many, most of the screen has changed, and one rectangle is quicker.
    const MOST: usize = 160;

    pub fn new(panel: Size) -> Self {
        let rects = Vec::with_capacity(Self::MOST);
        Self { panel, rects, outlines: Outlines::default(), area: 0, is_backward: false }
    }

    /// Every other frame goes backwards, and so begins with what is still in the processor's cache.
    pub fn drain(&mut self) -> impl Iterator<Item = Rect> {
        if self.is_backward {
            self.rects.reverse();
        }
        (self.is_backward, self.area) = (!self.is_backward, 0);
        self.outlines.clear();
        self.rects.drain(..)
    }

    fn clear(&mut self) {
        self.rects.clear();
        self.outlines.clear();
        self.area = 0;
    }

    pub fn rects(&self) -> &[Rect] {
        &self.rects
    }

    pub fn add_everything(&mut self) {
        self.clear();
        self.add(Rect::of(self.panel));
    }

    pub fn add_move(&mut self, from: Rect, to: Rect) {
        if is_worth_merging(from, to) {
            self.add(from.union(to));
        } else {
            self.add(from);
            self.add(to);
        }
    }

    /// For something that stands still and only shows more or less of itself.
    pub fn add_difference(&mut self, from: Rect, to: Rect) {
        let both = from.intersection(to);
        if area(both) <= START_UP {
            return self.add_move(from, to);
        }
        for mut rest in [from, to] {
            self.add(rest.cut_top(both.y - rest.y));
            self.add(rest.cut_bottom(rest.bottom() - both.bottom()));
            self.add(rest.cut_left(both.x - rest.x));
            self.add(rest.cut_right(rest.right() - both.right()));
        }
    }

    /// `rect` is empty or lies within the panel.
    pub fn add(&mut self, mut rect: Rect) {
        if rect.is_empty() {
            return;
        }
        let right = ((rect.right() as usize).next_multiple_of(BLOCK) as i32).min(self.panel.width);
        rect.x -= rect.x % BLOCK as i32;
        rect.width = right - rect.x;

        while let Some(index) = self.partner_for(rect) {
            let partner = self.rects.swap_remove(index);
            (rect, self.area) = (rect.union(partner), self.area - area(partner));
            self.outlines.swap_remove(index);
        }
        if self.rects.len() == Self::MOST || self.area + area(rect) > area(Rect::of(self.panel)) {
            rect = self.rects.iter().copied().fold(rect, Rect::union);
            self.clear();
        }
        self.rects.push(rect);
        self.outlines.push(rect);
        self.area += area(rect);
    }

    fn partner_for(&self, rect: Rect) -> Option<usize> {
        self.outlines.find_overlapping(rect, |index| is_worth_merging(rect, self.rects[index]))
    }
}

fn area(rect: Rect) -> i32 {
    rect.width * rect.height
}

/// Whether two are no more work together than apart.
fn is_worth_merging(first: Rect, second: Rect) -> bool {
    let are_both_there = !first.is_empty() && !second.is_empty();
    are_both_there && area(first.union(second)) <= area(first) + area(second) + START_UP
}
