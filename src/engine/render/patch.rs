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

/// The most blocks that tiles can overhang a part of a patch by.
const OVERHANG: usize = 2 * LARGEST.height as usize + 2 * (LINES - 1) * WIDEST;

/// Room for a patch of either depth.
#[repr(C, align(64))]
pub struct Buffer {
    pixels: [u32; PITCH * ROWS],
    kept: [u32; BLOCK * OVERHANG],
}

impl Buffer {
    pub fn new() -> Box<Self> {
        Box::new(Self { pixels: [0; PITCH * ROWS], kept: [0; BLOCK * OVERHANG] })
    }
}

pub struct Patch<'a, P> {
    pixels: &'a mut [P; PITCH * ROWS],
    /// See [`Patch::keep_overhang`].
    kept: &'a mut [[P; BLOCK]],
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
        let pixels = bytemuck::cast_slice_mut(&mut buffer.pixels).first_chunk_mut();
        let rect = strip.cut_left(strip.width.min(LARGEST.width));
        let kept = bytemuck::cast_slice_mut(&mut buffer.kept);
        Self { pixels: pixels.expect("no pixel has more than 32 bits"), kept, rect }
    }

    /// For rows of tiles that touch the patch, of which the first has its corner `at`.
    #[inline(always)]
    pub fn tile_rows(&mut self, at: Point) -> impl Iterator<Item = TileRow<'_, P>> {
        let first = self.index_of(at);
        let mut rest = &mut self.pixels[first..];
        std::iter::from_fn(move || {
            let (row, after) = std::mem::take(&mut rest).split_first_chunk_mut()?;
            rest = after;
            Some(TileRow(row))
        })
    }

    /// Each row from the patch's left edge on, and past its right.
    #[inline(always)]
    pub fn rows(&self) -> impl Iterator<Item = &[P]> {
        self.pixels[LINES * PITCH + BLOCK..].chunks_exact(PITCH).take(self.rect.height as usize)
    }

    /// Gives a premultiplied colour to every tile that touches `part`.
    #[inline(always)]
    pub fn fill(&mut self, depth: impl Depth<Pixel = P>, part: Rect, colour: u32) {
        let tile = depth.encode(&[[colour; BLOCK]; LINES]);
        let (columns, rows) = tiles_under(part);
        for mut tile_row in self.tile_rows(corner_of(columns.start, rows.start)).take(rows.len()) {
            let indices = 0..columns.len().min(WIDEST);
            if colour >> 24 == 0xff {
                for index in indices {
                    depth.copy(&mut tile_row.place(index), &tile);
                }
            } else {
                for index in indices {
                    depth.blend(&mut tile_row.place(index), &tile);
                }
            }
        }
    }

    /// Copies aside what would be overdrawn by the tiles that touch `part`, of a grid with a corner
    /// at `origin`. Restoring that is quicker than masking each tile. Returns how far they reach,
    /// if it is beyond `part`.
    pub fn keep_overhang(&mut self, part: Rect, origin: Point) -> Option<Rect> {
        let (columns, rows) = tiles_under(part.moved(-origin.x, -origin.y));
        let first = origin + corner_of(columns.start, rows.start);
        let size = corner_of(columns.len(), rows.len());
        let reach = Rect::new(first.x, first.y, size.x, size.y).intersection(self.rect);
        if reach == part {
            return None;
        }
        self.each_overhang(part, reach, |block, kept| *kept = *block);
        Some(reach)
    }

    pub fn restore_overhang(&mut self, part: Rect, reach: Rect) {
        self.each_overhang(part, reach, |block, kept| *block = *kept);
    }

    /// Visits blocks that cover what of `reach` lies around `part`, and none of `part`.
    #[inline(always)]
    fn each_overhang(
        &mut self,
        part: Rect,
        reach: Rect,
        visit: impl Fn(&mut [P; BLOCK], &mut [P; BLOCK]),
    ) {
        let corner = self.index_of(reach.corner());
        let index = |x: i32, y: i32| {
            corner.wrapping_add_signed(((y - reach.y) * PITCH as i32 + x - reach.x) as isize)
        };
        let mut kept = self.kept.iter_mut();
        let mut visit_run = |first: usize, step: usize, count: usize| {
            for (number, kept) in (0..count).zip(&mut kept) {
                let block = self.pixels[first + number * step..].first_chunk_mut();
                visit(block.expect("the margins hold any overhang"), kept);
            }
        };
        for y in (reach.y..part.y).chain(part.bottom()..reach.bottom()) {
            visit_run(index(reach.x, y), BLOCK, (reach.width as usize).div_ceil(BLOCK));
        }
        if reach.x < part.x {
            visit_run(index(part.x - TILE.width, part.y), PITCH, part.height as usize);
        }
        if part.right() < reach.right() {
            visit_run(index(part.right(), part.y), PITCH, part.height as usize);
        }
    }

    #[inline(always)]
    fn index_of(&self, at: Point) -> usize {
        let (x, y) = (at.x - self.rect.x + TILE.width, at.y - self.rect.y + TILE.height);
        y as usize * PITCH + x as usize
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
