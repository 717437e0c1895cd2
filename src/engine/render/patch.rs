//! The small piece of the screen that is being composed, which stays in the processor's cache.

use bytemuck::Pod;

use super::depth::Depth;
use super::lanes::BLOCK;
use super::tile::{LINES, TILE, corner_of, tiles_under};
use super::tile_target::{LARGEST, PITCH, TileTarget};
use crate::engine::geometry::{Point, Rect};

const ROWS: usize = (LARGEST.height + 2 * TILE.height) as usize;

/// The most tiles of one row that can touch a patch. Looping to this spares the checks of bounds.
pub const WIDEST: usize = PITCH / BLOCK - 1;

/// Room for a patch of either depth.
#[repr(align(64))]
pub struct Buffer([u32; PITCH * ROWS]);

impl Buffer {
    pub fn new() -> Box<Self> {
        Box::new(Self([0; PITCH * ROWS]))
    }
}

pub struct Patch<'a, P> {
    pixels: &'a mut [P; PITCH * ROWS],
    /// The part of the panel that it stands for. Its left edge is on a tile's.
    pub rect: Rect,
}

/// The places of one row of tiles in a patch.
pub struct TileRow<'a, P>(&'a mut [P; LINES * PITCH]);

/// Cuts off a strip as tall as a patch. It ends where the backdrop's tiles do.
#[inline(always)]
pub fn cut_strip(rect: &mut Rect) -> Rect {
    rect.cut_top(rect.height.min(LARGEST.height - rect.y % TILE.height))
}

impl<'a, P: Pod> Patch<'a, P> {
    /// Cuts the next patch off a strip.
    #[inline(always)]
    pub fn cut_from(strip: &mut Rect, buffer: &'a mut Buffer) -> Self {
        let pixels = bytemuck::cast_slice_mut(&mut buffer.0).first_chunk_mut();
        let rect = strip.cut_left(strip.width.min(LARGEST.width));
        Self { pixels: pixels.expect("no pixel has more than 32 bits"), rect }
    }

    /// For rows of tiles that touch the patch, of which the first has its corner `at`.
    #[inline(always)]
    pub fn shelves(&mut self, at: Point) -> impl Iterator<Item = TileRow<'_, P>> {
        let (x, y) = (at.x - self.rect.x + TILE.width, at.y - self.rect.y + TILE.height);
        let rows = &mut self.pixels[y as usize * PITCH + x as usize..];
        rows.chunks_exact_mut(LINES * PITCH)
            .map(|row| TileRow(row.try_into().expect("it has that length")))
    }

    /// Each row from the patch's left edge on, and past its right.
    #[inline(always)]
    pub fn rows(&self) -> impl Iterator<Item = &[P]> {
        self.pixels[LINES * PITCH + BLOCK..].chunks_exact(PITCH).take(self.rect.height as usize)
    }

    /// Gives a premultiplied colour to what lies within `rect`, in the tiles that touch `part`.
    #[inline(always)]
    pub fn fill(&mut self, depth: impl Depth<Pixel = P>, part: Rect, rect: Rect, colour: u32) {
        let tile = depth.encode(&[[colour; BLOCK]; LINES]);
        let (columns, rows) = tiles_under(part);
        let is_opaque = colour >> 24 == 0xff;
        let inside = (rect.x as usize).div_ceil(BLOCK)..rect.right() as usize / BLOCK;
        for (mut tile_row, row) in self.shelves(corner_of(columns.start, rows.start)).zip(rows) {
            let top = corner_of(0, row).y;
            let is_row_inside = rect.y <= top && top + TILE.height <= rect.bottom();
            for index in 0..columns.len().min(WIDEST) {
                let (mut place, column) = (tile_row.place(index), columns.start + index);
                if !is_row_inside || !inside.contains(&column) {
                    let part = rect.moved(-corner_of(column, row).x, -top);
                    place.draw_part(depth, &tile, part, u8::MAX);
                } else if is_opaque {
                    depth.copy(&mut place, &tile);
                } else {
                    depth.blend(&mut place, &tile);
                }
            }
        }
    }
}

impl<P> TileRow<'_, P> {
    #[inline(always)]
    pub fn place(&mut self, column: usize) -> TileTarget<'_, P> {
        TileTarget(
            self.0[column * BLOCK..].first_chunk_mut().expect("the margins hold any overhang"),
        )
    }
}
