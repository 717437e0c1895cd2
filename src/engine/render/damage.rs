//! Finding what changed between two display lists.

use super::lanes::BLOCK;
use super::outlines::Outlines;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::scene::Item;

/// Pairs each new item with an equal old one, keeping their order.
///
/// Any such pairing is correct: a pixel that no unpaired item touches has the same items over it,
/// in the same order, as before. Pairing greedily finds nearly the most, in linear time.
#[derive(Default)]
pub struct Matcher {
    /// Old items before this one are paired or passed over.
    next: usize,
    /// An open-addressed table of the old items' indices plus one, filled when first needed.
    slots: Vec<u32>,
}

impl Matcher {
    pub fn restart(&mut self) {
        self.next = 0;
        self.slots.clear();
    }

    /// The index in `old` of the partner for the next new item.
    pub fn find(&mut self, old: &[Item], item: &Item) -> Option<usize> {
        let index = if old.get(self.next)? == item { self.next } else { self.search(old, item)? };
        self.next = index + 1;
        Some(index)
    }

    fn search(&mut self, old: &[Item], item: &Item) -> Option<usize> {
        // Mostly empty, so that a search seldom takes a second probe.
        let mask = (8 * old.len()).next_power_of_two() - 1;
        // Items seldom share a corner, so that alone makes a good and cheap key.
        let probes = |item: &Item| {
            let first = fibonacci_hash(item.bounds.corner()) as usize >> (32 - mask.count_ones());
            (first..).map(move |slot| slot & mask)
        };
        if self.slots.is_empty() {
            self.slots.resize(mask + 1, 0);
            for (index, item) in old.iter().enumerate().skip(self.next) {
                let free = probes(item).find(|&slot| self.slots[slot] == 0)?;
                self.slots[free] = index as u32 + 1;
            }
        }
        probes(item)
            .map_while(|slot| (self.slots[slot] as usize).checked_sub(1))
            .find(|&index| index >= self.next && old[index] == *item)
    }
}

/// Its top bits spread a row or a grid of points evenly.
fn fibonacci_hash(Point { x, y }: Point) -> u32 {
    (x as u32).wrapping_mul(0x9e37_79b9).wrapping_add((y as u32).wrapping_mul(0x85eb_ca6b))
}

/// The rectangles to compose again, each beginning and ending with a block. They may overlap,
/// which costs time and nothing else.
pub struct Damage {
    panel: Size,
    rects: Vec<Rect>,
    outlines: Outlines,
    /// Their sum, in pixels.
    area: i32,
}

impl Damage {
    /// Past this many, most of the screen has changed, and one rectangle is quicker.
    const MOST: usize = 160;

    pub fn new(panel: Size) -> Self {
        let rects = Vec::with_capacity(Self::MOST);
        Self { panel, rects, outlines: Outlines::default(), area: 0 }
    }

    pub fn clear(&mut self) {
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

/// Whether two are no more work together than apart. Beginning one costs as much as some pixels.
fn is_worth_merging(first: Rect, second: Rect) -> bool {
    const START_UP: i32 = 256;
    let are_both_there = !first.is_empty() && !second.is_empty();
    are_both_there && area(first.union(second)) <= area(first) + area(second) + START_UP
}
