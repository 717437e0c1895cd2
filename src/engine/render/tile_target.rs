//! Where one tile goes in a patch.

use bytemuck::Pod;

use super::lanes::BLOCK;
use super::tile::{LINES, TILE};
use crate::engine::geometry::Size;

/// The largest patch. With its margins it takes 30 KiB at 16 bits, within a Pi's fastest cache.
pub const LARGEST: Size = Size::new(224, 56);
/// A margin of one tile all round takes what overhangs, so that tiles are drawn whole.
pub const PITCH: usize = (LARGEST.width + 2 * TILE.width) as usize;

pub struct TileTarget<'a, P>(pub &'a mut [P; (LINES - 1) * PITCH + BLOCK]);

impl<P: Pod> TileTarget<'_, P> {
    #[inline(always)]
    pub fn line(&mut self, line: usize) -> &mut [P; BLOCK] {
        self.0[line * PITCH..].first_chunk_mut().expect("a place has a block in each line")
    }
}
