//! Drawing one tile, in each [`Encoding`].
//!
//! A 16-bit screen, which is what a Pi has unless told otherwise, is composed in its own 16 bits.
//! That halves the bytes that move, and leaves nothing to convert.

use bytemuck::{Pod, cast, cast_ref};

use super::lanes::{Block, Lanes, U16x16};
use super::tile::{DITHER, Encoding, Half, LINES, Lines, Tile};
use super::tile_target::TileTarget;

pub trait Depth: Copy {
    type Pixel: Pod;

    fn lanes(self) -> impl Lanes;
    fn encode(self, pixels: &Lines<u32>) -> Tile;
    /// An opaque tile whole, from what [`Encoding::kept`] left of it.
    fn whole(self, tile: &Tile) -> Tile;
    /// For an opaque tile.
    fn copy(self, place: &mut TileTarget<Self::Pixel>, tile: &Tile);
    fn blend(self, place: &mut TileTarget<Self::Pixel>, tile: &Tile);
    fn fade_in(self, place: &mut TileTarget<Self::Pixel>, tile: &Tile, opacity: u8);
}

#[derive(Clone, Copy)]
pub struct Depth32<L>(pub L);

#[inline(always)]
fn deep_line(tile: &Tile, line: usize) -> &Block {
    &cast_ref::<_, [Block; 2]>(&tile[line / 2].0)[line % 2]
}

impl<L: Lanes> Depth for Depth32<L> {
    type Pixel = u32;

    fn lanes(self) -> impl Lanes {
        self.0
    }

    #[inline(always)]
    fn encode(self, pixels: &Lines<u32>) -> Tile {
        Encoding::Depth32.encode(pixels)
    }

    #[inline(always)]
    fn whole(self, tile: &Tile) -> Tile {
        *tile
    }

    #[inline(always)]
    fn copy(self, place: &mut TileTarget<u32>, tile: &Tile) {
        for line in 0..LINES {
            *place.line(line) = *deep_line(tile, line);
        }
    }

    #[inline(always)]
    fn blend(self, place: &mut TileTarget<u32>, tile: &Tile) {
        for line in 0..LINES {
            self.0.blend(place.line(line), deep_line(tile, line));
        }
    }

    #[inline(always)]
    fn fade_in(self, place: &mut TileTarget<u32>, tile: &Tile, opacity: u8) {
        for line in 0..LINES {
            self.0.blend(place.line(line), &self.0.faded(deep_line(tile, line), opacity));
        }
    }
}

#[derive(Clone, Copy)]
pub struct Depth16<L> {
    pub lanes: L,
    pub is_red_high: bool,
}

impl<L: Lanes> Depth16<L> {
    /// The upper or lower two lines of `place`, and the same with the tile over them.
    #[inline(always)]
    fn blended(self, place: &mut TileTarget<u16>, tile: &Tile, pair: usize) -> (U16x16, U16x16) {
        let of = |half: &Half| cast_ref::<_, [U16x16; 2]>(&half.0)[pair];
        let below = cast([*place.line(2 * pair), *place.line(2 * pair + 1)]);
        let shown = self.lanes.scale_565(below, of(&tile[1]), ROUNDING[pair]);
        (below, self.lanes.add_565(shown, of(&tile[0])))
    }
}

/// What is below a tile is rounded up just where the tile's own dither rounded down. The two
/// errors then come to less than one step together, and their sum never overflows.
const ROUNDING: [U16x16; 2] = {
    let (mut rounding, mut index) = ([[0; 16]; 2], 0);
    while index < 32 {
        rounding[index / 16][index % 16] = 255 - DITHER[index / 8][index % 8];
        index += 1;
    }
    rounding
};

#[inline(always)]
fn put(place: &mut TileTarget<u16>, pair: usize, pixels: U16x16) {
    [*place.line(2 * pair), *place.line(2 * pair + 1)] = cast::<_, [[u16; 8]; 2]>(pixels);
}

impl<L: Lanes> Depth for Depth16<L> {
    type Pixel = u16;

    fn lanes(self) -> impl Lanes {
        self.lanes
    }

    #[inline(always)]
    fn encode(self, pixels: &Lines<u32>) -> Tile {
        Encoding::Depth16 { is_red_high: self.is_red_high }.encode(pixels)
    }

    #[inline(always)]
    fn whole(self, tile: &Tile) -> Tile {
        [tile[0], Half::default()]
    }

    #[inline(always)]
    fn copy(self, place: &mut TileTarget<u16>, tile: &Tile) {
        for line in 0..LINES {
            *place.line(line) = cast_ref::<_, Lines<u16>>(&tile[0].0)[line];
        }
    }

    #[inline(always)]
    fn blend(self, place: &mut TileTarget<u16>, tile: &Tile) {
        for pair in 0..2 {
            let (_, blended) = self.blended(place, tile, pair);
            put(place, pair, blended);
        }
    }

    #[inline(always)]
    fn fade_in(self, place: &mut TileTarget<u16>, tile: &Tile, opacity: u8) {
        let share = u16::from(opacity) + u16::from(opacity >> 7);
        for (pair, rounding) in ROUNDING.into_iter().enumerate() {
            // The same two roundings also leave a pixel as it was where the tile is clear.
            let (below, blended) = self.blended(place, tile, pair);
            let dither = cast_ref::<_, [U16x16; 2]>(&DITHER)[pair];
            let old = self.lanes.scale_565(below, [256 - share; 16], rounding);
            let new = self.lanes.scale_565(blended, [share; 16], dither);
            put(place, pair, self.lanes.add_565(old, new));
        }
    }
}
