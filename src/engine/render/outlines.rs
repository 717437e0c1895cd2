//! A list of rectangles that is quick to search, for the two searches that grow with the square of
//! a frame's items.

use crate::engine::geometry::Rect;

/// The top bit of each of four 16-bit numbers.
const TOPS: u64 = 0x8000_8000_8000_8000;
/// Beyond the edge of any panel.
const FAR: i32 = 0x7fff;

/// Each rectangle's four edges share one word, so that one subtraction compares them all.
#[derive(Default)]
pub struct Outlines(Vec<u64>);

fn word(numbers: [i32; 4]) -> u64 {
    numbers.into_iter().fold(0, |word, number| (word << 16) | number as u64)
}

impl Outlines {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// `rect` is empty or lies within a panel.
    pub fn push(&mut self, rect: Rect) {
        let edges = [rect.x + 1, rect.y + 1, FAR - rect.right(), FAR - rect.bottom()];
        self.0.push(word(if rect.is_empty() { [FAR; 4] } else { edges }));
    }

    pub fn swap_remove(&mut self, index: usize) {
        self.0.swap_remove(index);
    }

    /// The indices of those that overlap `rect`, in order.
    #[inline(always)]
    pub fn overlapping(&self, rect: Rect) -> impl Iterator<Item = usize> {
        // A number keeps its top bit unless something greater is taken from it.
        let limits = TOPS | word([rect.right(), rect.bottom(), FAR - rect.x - 1, FAR - rect.y - 1]);
        let overlaps = move |edges: &u64| (limits - edges) & TOPS == TOPS;
        let mut next = 0;
        std::iter::from_fn(move || {
            next += self.0[next..].iter().position(overlaps)? + 1;
            Some(next - 1)
        })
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
            assert!(outlines.overlapping(rect).eq(expected), "{rect:?}");
        }
    }
}
