//! Finding what changed between two display lists.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::engine::geometry::Rect;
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
        let mask = (2 * old.len()).next_power_of_two() - 1;
        // Items seldom share their bounds, so those alone make a good and cheap key.
        let probes = |item: &Item| {
            let first = FxBuildHasher.hash_one(item.bounds) as usize & mask;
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

/// The rectangles to compose again. They may overlap, which costs time and nothing else.
#[derive(Default)]
pub struct Damage(Vec<Rect>);

impl Damage {
    /// Past this many, most of the screen has changed, and one rectangle is quicker.
    const MOST: usize = 160;

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn rects(&self) -> &[Rect] {
        &self.0
    }

    pub fn add(&mut self, mut rect: Rect) {
        if rect.is_empty() {
            return;
        }
        let area = |rect: Rect| rect.size().area();
        let is_worth_merging =
            |a: Rect, b: Rect| a.overlaps(b) && area(a.union(b)) <= area(a) + area(b);
        while let Some(index) = self.0.iter().rposition(|&other| is_worth_merging(other, rect)) {
            rect = rect.union(self.0.swap_remove(index));
        }
        if self.0.len() == Self::MOST {
            rect = self.0.drain(..).fold(rect, Rect::union);
        }
        self.0.push(rect);
    }
}
