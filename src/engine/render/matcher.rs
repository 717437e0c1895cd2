//! Finding the items that two display lists share.

use crate::engine::geometry::Point;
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
