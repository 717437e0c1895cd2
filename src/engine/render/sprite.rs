//! Art as pixels: turned for the panel, trimmed, and cut into tiles.
//!
//! Clear tiles are not kept, and equal ones are kept once. That shrinks a panel or a chequered
//! board to a fraction, which is what leaves room to paint the next screens ahead.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Surface;
use super::depth::Depth;
use super::lanes::BLOCK;
use super::patch::{Patch, WIDEST};
use super::tile::{Encoding, Half, LINES, Lines, TILE, Tile, corner_of, tiles_under};
use crate::engine::geometry::{Point, Rect, Rotation, Size};
use crate::engine::paint::Canvas;

/// Which tile goes in one place: the index of its first half, and in the lowest bit whether it is opaque.
#[derive(Clone, Copy, PartialEq)]
struct Slot(u32);

impl Slot {
    const CLEAR: Self = Self(u32::MAX << 1);

    #[inline(always)]
    fn tile(self, halves: &[Half]) -> Option<&Tile> {
        let index = (self.0 >> 1) as usize;
        halves.get(index..index + 2)?.first_chunk()
    }

    #[inline(always)]
    fn is_opaque(self) -> bool {
        self.0 & 1 == 1
    }
}

pub struct Sprite {
    /// Where the trimmed pixels lie within the turned art.
    area: Rect,
    columns: usize,
    /// In reading order.
    slots: Box<[Slot]>,
    halves: Box<[Half]>,
    /// For each row of tiles, its longest opaque stretch in pixels.
    solids: Box<[Range<u16>]>,
}

impl Sprite {
    pub fn new(canvas: Canvas, Surface { format, rotation, .. }: Surface) -> Self {
        let encoding = Encoding::of(format);
        let area = rotation.turn_rect(canvas.inked_area(), canvas.size());
        let (columns, rows) = tiles_under(Rect::of(area.size()));
        let mut slots = Vec::with_capacity(columns.len() * rows.len());
        let mut halves = Vec::with_capacity(2 * slots.capacity() + 1);
        let mut known = FxHashMap::default();
        for at in rows.flat_map(|row| columns.clone().map(move |column| corner_of(column, row))) {
            let rect = Rect::at(area.corner() + at, TILE).intersection(area);
            let pixels = read_tile(&canvas, rotation, rect);
            let alphas = || pixels.as_flattened().iter().map(|pixel| pixel >> 24);
            if alphas().fold(0, |any, alpha| any | alpha) == 0 {
                slots.push(Slot::CLEAR);
                continue;
            }
            let is_opaque = alphas().fold(0xff, |all, alpha| all & alpha) == 0xff;
            let tile = encoding.encode(&pixels);
            let kept = encoding.kept(&tile, is_opaque);
            let index = known.entry(FxBuildHasher.hash_one(kept)).or_insert(halves.len());
            if !halves[*index..].starts_with(kept) {
                *index = halves.len();
                halves.extend_from_slice(kept);
            }
            slots.push(Slot(((*index as u32) << 1) | u32::from(is_opaque)));
        }
        // So that the last tile can be looked at whole, like any other.
        halves.push(Half::default());
        // The halves are about to be copied, and three screenfuls should not be held at once.
        drop(canvas);
        let solids = slots.chunks(columns.len().max(1)).map(longest_solid).collect();
        Self { area, columns: columns.len(), slots: slots.into(), halves: halves.into(), solids }
    }

    pub fn offset(&self) -> Point {
        self.area.corner()
    }

    pub fn size(&self) -> Size {
        self.area.size()
    }

    pub fn bytes(&self) -> usize {
        let Self { slots, halves, solids, .. } = self;
        size_of::<Self>() + size_of_val(&**slots) + size_of_val(&**halves) + size_of_val(&**solids)
    }

    /// Columns that are opaque in all of these lines. Both are in pixels.
    pub fn solid_columns(&self, lines: Range<i32>) -> Range<i32> {
        let rows = &self.solids[lines.start as usize / LINES..(lines.end as usize).div_ceil(LINES)];
        rows.iter().fold(0..i32::MAX, |all, row| {
            all.start.max(row.start.into())..all.end.min(row.end.into())
        })
    }

    /// Draws every tile that touches `part`, with the sprite's own corner at `corner`.
    #[inline(always)]
    pub fn draw<D: Depth>(&self, depth: D, patch: &mut Patch<D::Pixel>, part: Rect, corner: Point) {
        let (columns, rows) = tiles_under(part.moved(-corner.x, -corner.y));
        let halves = &*self.halves;
        let mut first = rows.start * self.columns + columns.start;
        let shelves = patch.shelves(corner + corner_of(columns.start, rows.start));
        for mut tile_row in shelves.take(rows.len()) {
            let slots = &self.slots[first..first + columns.len().min(WIDEST)];
            first += self.columns;
            for (index, slot) in slots.iter().enumerate() {
                match slot.tile(halves) {
                    Some(tile) if slot.is_opaque() => depth.copy(&mut tile_row.place(index), tile),
                    Some(tile) => depth.blend(&mut tile_row.place(index), tile),
                    None => {}
                }
            }
        }
    }

    /// The slower way, which can fade, and draws nothing outside `bounds`.
    #[inline(always)]
    pub fn draw_within<D: Depth>(
        &self,
        depth: D,
        patch: &mut Patch<D::Pixel>,
        part: Rect,
        (corner, bounds): (Point, Rect),
        opacity: u8,
    ) {
        let (columns, rows) = tiles_under(part.moved(-corner.x, -corner.y));
        let shelves = patch.shelves(corner + corner_of(columns.start, rows.start));
        for (mut tile_row, row) in shelves.zip(rows) {
            for (index, column) in columns.clone().enumerate() {
                let slot = self.slots[row * self.columns + column];
                let Some(tile) = slot.tile(&self.halves) else { continue };
                let tile = if slot.is_opaque() { depth.whole(tile) } else { *tile };
                let at = corner + corner_of(column, row);
                if opacity < u8::MAX && bounds.covers(Rect::at(at, TILE)) {
                    depth.fade_in(&mut tile_row.place(index), &tile, opacity);
                } else {
                    tile_row.place(index).draw_part(
                        depth,
                        &tile,
                        bounds.moved(-at.x, -at.y),
                        opacity,
                    );
                }
            }
        }
    }
}

fn longest_solid(row: &[Slot]) -> Range<u16> {
    let (mut longest, mut at) = (0..0, 0);
    for run in row.split(|slot| !slot.is_opaque()) {
        let length = (run.len() * BLOCK) as u16;
        if usize::from(length) > longest.len() {
            longest = at..at + length;
        }
        at += length + BLOCK as u16;
    }
    longest
}

/// `rect` is no larger than a tile, and lies within the turned canvas.
fn read_tile(canvas: &Canvas, rotation: Rotation, rect: Rect) -> Lines<u32> {
    let size = canvas.size();
    let index = |x, y| {
        let at = rotation.inverse().turn_point(Point::new(x, y), rotation.turn_size(size));
        at.y * size.width + at.x
    };
    let (mut tile, step) = ([[0; BLOCK]; LINES], index(1, 0) - index(0, 0));
    let pixel_at = canvas.reader();
    for (y, row) in (rect.y..rect.bottom()).zip(&mut tile) {
        let first = index(rect.x, y);
        for (x, pixel) in (0..rect.width).zip(row) {
            *pixel = pixel_at((first + x * step) as usize);
        }
    }
    tile
}
