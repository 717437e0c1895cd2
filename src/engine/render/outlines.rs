//! A list of rectangles that is quick to search, for the two searches that grow with the square of
//! a frame's items.

use wide::{CmpGt, i16x8};

use crate::engine::geometry::Rect;

const GROUP: usize = 8;
/// The left, top, right and bottom of a rectangle that overlaps nothing.
const NOWHERE: [i16; 4] = [i16::MAX, i16::MAX, 0, 0];

/// Each edge of eight rectangles lies together, so that one comparison takes them all.
#[derive(Default)]
pub struct Outlines {
    groups: Vec<[[i16; GROUP]; 4]>,
    count: usize,
}

fn edges(rect: Rect) -> [i16; 4] {
    [rect.x as i16, rect.y as i16, rect.right() as i16, rect.bottom() as i16]
}

impl Outlines {
    pub fn clear(&mut self) {
        self.groups.clear();
        self.count = 0;
    }

    /// `rect` is empty or lies within a panel.
    #[inline(always)]
    pub fn push(&mut self, rect: Rect) {
        if self.count == GROUP * self.groups.len() {
            self.groups.push(NOWHERE.map(|edge| [edge; GROUP]));
        }
        self.replace(self.count, if rect.is_empty() { NOWHERE } else { edges(rect) });
        self.count += 1;
    }

    pub fn swap_remove(&mut self, index: usize) {
        self.count -= 1;
        let last = self.replace(self.count, NOWHERE);
        if index < self.count {
            self.replace(index, last);
        }
    }

    #[inline(always)]
    fn replace(&mut self, index: usize, edges: [i16; 4]) -> [i16; 4] {
        let group = &mut self.groups[index / GROUP];
        std::array::from_fn(|side| std::mem::replace(&mut group[side][index % GROUP], edges[side]))
    }

    /// The first index that `is_wanted`, of those that overlap `rect`. They are offered in order.
    #[inline(always)]
    pub fn find_overlapping(
        &self,
        rect: Rect,
        mut is_wanted: impl FnMut(usize) -> bool,
    ) -> Option<usize> {
        let [left, top, right, bottom] = edges(rect);
        // Sixty-four are compared before any is looked at, which spares most of the branches.
        for (number, groups) in self.groups.chunks(64 / GROUP).enumerate() {
            let mut found = groups.iter().rfold(0_u64, |found, group| {
                let (side, all) = (|side: usize| i16x8::new(group[side]), i16x8::splat);
                let across = all(right).cmp_gt(side(0)) & side(2).cmp_gt(all(left));
                let down = all(bottom).cmp_gt(side(1)) & side(3).cmp_gt(all(top));
                (found << GROUP) | (across & down).move_mask() as u64
            });
            while found != 0 {
                let index = 64 * number + found.trailing_zeros() as usize;
                if is_wanted(index) {
                    return Some(index);
                }
                found &= found - 1;
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_agrees_with_the_plain_test_even_where_edges_touch() {
        let spans = || [0, 1, 2, 4094].into_iter().flat_map(|at| [(at, 1), (at, 2)]);
        let rects: Vec<_> =
            spans().flat_map(|(x, w)| spans().map(move |(y, h)| Rect::new(x, y, w, h))).collect();
        let mut outlines = Outlines::default();
        rects.iter().for_each(|&rect| outlines.push(rect));
        outlines.push(Rect::new(1, 1, 0, 0));
        for &rect in &rects {
            let expected = (0..rects.len()).filter(|&index| rects[index].overlaps(rect));
            let mut found = Vec::new();
            outlines.find_overlapping(rect, |index| {
                found.push(index);
                false
            });
            assert!(expected.eq(found), "{rect:?}");
        }
    }
}
