//! Art as pixels: turned for the panel, trimmed, and cut into tiles.
//!
//! Clear tiles are not kept, and equal ones are kept once. That shrinks a panel or a chequered
//! board to a fraction, which is what leaves room to paint the next screens ahead.

use std::hash::BuildHasher;
use std::ops::Range;

use bytemuck::Pod;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Surface;
use super::depth::Depth;
use super::lanes::BLOCK;
use super::patch::{Patch, WIDEST};
use super::tile::{Encoding, Half, LINES, Lines, TILE, Tile, corner_of, tiles_under};
use super::tile_target::TileTarget;
use crate::engine::geometry::{Point, Rect, Rotation, Size};
use crate::engine::paint::{Art, Canvas, Image};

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
    halves: Vec<Half>,
    /// For each row of tiles, its longest opaque stretch in pixels.
    solids: Box<[Range<u16>]>,
    is_opaque: bool,
}

/// Art that is larger than this share of the screen is painted a band at a time, so that its whole
/// canvas is never in memory.
const BANDS: usize = 6;
const SMALLEST_BAND: usize = 1 << 16;

impl Sprite {
    pub fn new(art: Art, image: Option<&Image>, surface: Surface) -> Self {
        let (rotation, band_area) =
            (surface.rotation, SMALLEST_BAND.max(surface.size.area() / BANDS));
        let turned = rotation.turn_size(art.size);
        let mut whole =
            (art.size.area() <= band_area).then(|| art.paint(image, Rect::of(art.size)));
        let trimmed =
            whole.as_ref().map(|canvas| rotation.turn_rect(canvas.inked_area(), art.size));
        let area = trimmed.unwrap_or(Rect::of(turned));
        let (columns, rows) = tiles_under(Rect::of(area.size()));
        let places = columns.len() * rows.len();
        let mut tiles = TileSet::new(Encoding::of(surface.format), places);

        let (mut slots, mut rest) = (Vec::with_capacity(places), area);
        let band_height =
            (band_area / turned.width.max(1) as usize).next_multiple_of(LINES).max(LINES);
        while !rest.is_empty() {
            let band = rest.cut_top(rest.height.min(band_height as i32));
            let canvas = whole.take();
            let canvas = canvas
                .unwrap_or_else(|| art.paint(image, rotation.inverse().turn_rect(band, turned)));
            for row in tiles_under(Rect::of(band.size())).1 {
                slots.extend(columns.clone().map(|column| {
                    let rect = Rect::at(band.corner() + corner_of(column, row), TILE);
                    tiles.add(&read_tile(&canvas, rotation, rect.intersection(band)))
                }));
            }
        }
        let solids = slots.chunks(columns.len().max(1)).map(longest_solid).collect();
        let halves = tiles.finish(trimmed.is_some());
        let is_opaque = slots.iter().all(|slot| slot.is_opaque());
        Self { area, columns: columns.len(), slots: slots.into(), halves, solids, is_opaque }
    }

    pub fn offset(&self) -> Point {
        self.area.corner()
    }

    pub fn size(&self) -> Size {
        self.area.size()
    }

    pub fn is_opaque(&self) -> bool {
        self.is_opaque
    }

    pub fn bytes(&self) -> usize {
        let Self { slots, halves, solids, .. } = self;
        size_of::<Self>() + size_of_val(&**slots) + size_of_val(&**halves) + size_of_val(&**solids)
    }

    /// Columns that are opaque in all of these lines. Both are in pixels.
    #[inline(always)]
    pub fn solid_columns(&self, lines: Range<i32>) -> Range<i32> {
        let rows = &self.solids[lines.start as usize / LINES..(lines.end as usize).div_ceil(LINES)];
        rows.iter().fold(0..i32::MAX, |all, row| {
            all.start.max(row.start.into())..all.end.min(row.end.into())
        })
    }

    /// Draws every tile that touches `part`, with the sprite's own corner at `corner`.
    #[inline(always)]
    pub fn draw<D: Depth>(&self, depth: D, patch: &mut Patch<D::Pixel>, part: Rect, corner: Point) {
        self.each_tile(
            patch,
            (part, corner),
            #[inline(always)]
            |place, tile, is_opaque| {
                if is_opaque { depth.copy(place, tile) } else { depth.blend(place, tile) }
            },
        );
    }

    #[inline(always)]
    pub fn draw_faded<D: Depth>(
        &self,
        depth: D,
        patch: &mut Patch<D::Pixel>,
        (part, corner): (Rect, Point),
        opacity: u8,
    ) {
        self.each_tile(
            patch,
            (part, corner),
            #[inline(always)]
            |place, tile, is_opaque| {
                depth.fade_in(place, &if is_opaque { depth.whole(tile) } else { *tile }, opacity);
            },
        );
    }

    /// Gives `draw` each tile that touches `part` and is not clear, and whether it is opaque.
    #[inline(always)]
    fn each_tile<P: Pod>(
        &self,
        patch: &mut Patch<P>,
        (part, corner): (Rect, Point),
        draw: impl Fn(&mut TileTarget<P>, &Tile, bool),
    ) {
        let (columns, rows) = tiles_under(part.moved(-corner.x, -corner.y));
        let (halves, all_slots, stride) = (&*self.halves, &*self.slots, self.columns);
        let mut first = rows.start * stride + columns.start;
        let tile_rows = patch.tile_rows(corner + corner_of(columns.start, rows.start));
        for mut tile_row in tile_rows.take(rows.len()) {
            let slots = &all_slots[first..][..columns.len()];
            first += stride;
            // Counting to a constant lets the compiler drop the checks of bounds.
            for index in 0..WIDEST {
                let Some(slot) = slots.get(index) else { break };
                if let Some(tile) = slot.tile(halves) {
                    draw(&mut tile_row.place(index), tile, slot.is_opaque());
                }
            }
        }
    }
}

/// The different tiles of a sprite, as they are found.
struct TileSet {
    encoding: Encoding,
    halves: Vec<Half>,
    /// Where each hash's tile begins.
    known: FxHashMap<u32, u32>,
}

impl TileSet {
    fn new(encoding: Encoding, most: usize) -> Self {
        Self { encoding, halves: Vec::with_capacity(2 * most + 1), known: FxHashMap::default() }
    }

    fn add(&mut self, pixels: &Lines<u32>) -> Slot {
        let alphas = || pixels.as_flattened().iter().map(|pixel| pixel >> 24);
        if alphas().fold(0, |any, alpha| any | alpha) == 0 {
            return Slot::CLEAR;
        }
        let is_opaque = alphas().fold(0xff, |all, alpha| all & alpha) == 0xff;
        let tile = self.encoding.encode(pixels);
        let (kept, end) = (self.encoding.kept(&tile, is_opaque), self.halves.len() as u32);
        let index = self.known.entry(FxBuildHasher.hash_one(kept) as u32).or_insert(end);
        if !self.halves[*index as usize..].starts_with(kept) {
            *index = end;
            self.halves.extend_from_slice(kept);
        }
        Slot((*index << 1) | u32::from(is_opaque))
    }

    /// Shrinking makes a copy. Large art is spared that: its unused pages were never touched.
    fn finish(mut self, is_small: bool) -> Vec<Half> {
        // So that the last tile can be looked at whole, like any other.
        self.halves.push(Half::default());
        if is_small {
            self.halves.shrink_to_fit();
        }
        self.halves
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

/// `rect` is no larger than a tile, and lies within the turned window of the canvas.
fn read_tile(canvas: &Canvas, rotation: Rotation, rect: Rect) -> Lines<u32> {
    let (turned, window) = (rotation.turn_size(canvas.size()), canvas.window());
    let index = |x, y| {
        let at = rotation.inverse().turn_point(Point::new(x, y), turned) - window.corner();
        at.y * window.width + at.x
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
