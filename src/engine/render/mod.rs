//! Turns scenes into pixels, paying only for what changed.
//!
//! Each frame's list is compared with the last one's. The rectangles that differ are composed a
//! patch at a time in a small buffer, and packed straight into the screen's memory. That memory is
//! never read.

mod cache;
mod damage;
mod depth;
mod lanes;
mod layer;
mod layer_list;
mod matcher;
mod outlines;
mod pack;
mod patch;
mod picture;
mod sprite;
mod surface;
#[cfg(test)]
mod tests;
mod tile;
mod tile_target;

use std::ops::Range;

pub use cache::Cache;
pub use picture::Picture;
pub use surface::{Channel, PixelFormat, Surface};

use self::damage::Damage;
use self::depth::{Depth, Depth16, Depth32};
use self::lanes::{Lanes, Scalar, Vector};
use self::layer::Layer;
use self::layer_list::LayerList;
use self::patch::{Buffer, Patch};
use self::tile::{Encoding, TILE};
use super::geometry::Rect;
use super::paint::Art;
use super::scene::Scene;

pub struct Renderer {
    surface: Surface,
    cache: Cache,
    damage: Damage,
    is_screen_stale: bool,
    shown: LayerList,
    changed: Vec<Rect>,
    /// Working memory, kept so that a steady frame allocates nothing.
    visible: Vec<usize>,
    buffer: Box<Buffer>,
    packed: Vec<u8>,
}

impl Renderer {
    pub fn new(surface: Surface) -> Self {
        Self {
            surface,
            cache: Cache::new(surface),
            damage: Damage::new(surface.size),
            is_screen_stale: true,
            shown: LayerList::default(),
            changed: Vec::new(),
            visible: Vec::new(),
            buffer: Buffer::new(),
            packed: Vec::new(),
        }
    }

    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    /// Makes the next `draw` paint everything.
    pub fn invalidate(&mut self) {
        self.is_screen_stale = true;
    }

    /// Brings `pixels` up to date, and paints whatever art that takes. Returns what has changed, in
    /// the panel's coordinates.
    pub fn draw(&mut self, scene: &Scene, pixels: &mut [u8]) -> &[Rect] {
        while !self.update(scene).is_empty() {
            self.shown.lacking.iter().for_each(|&art| self.cache.paint(art, scene.image_shown()));
        }
        self.compose(pixels, &[])
    }

    /// The scene upright, in exactly the colours that `draw` gives the screen. The surface must not
    /// be doubled.
    pub fn picture(&mut self, scene: &Scene) -> Picture {
        let mut pixels = vec![0; self.surface.length()];
        self.invalidate();
        self.draw(scene, &mut pixels);
        // The screen has not seen this scene, so it is no base for the next comparison.
        self.invalidate();
        Picture::decode(self.surface, &pixels)
    }

    /// Takes over the scene's list, and notes where it differs from the last. Returns the art that
    /// is not in the cache, which is left out.
    pub fn update(&mut self, scene: &Scene) -> &[Art] {
        self.shown.update(scene.items(), self.surface, &self.cache, &mut self.damage);
        &self.shown.lacking
    }

    /// Writes all that has changed since it was last called, and returns that. If anything has, it
    /// also writes the `stale` parts, in which `pixels` are older still.
    pub fn compose(&mut self, pixels: &mut [u8], stale: &[Rect]) -> &[Rect] {
        if std::mem::take(&mut self.is_screen_stale) {
            self.damage.add_everything();
        }
        self.changed.clear();
        self.changed.extend_from_slice(self.damage.rects());
        if !self.changed.is_empty() {
            stale.iter().for_each(|&rect| self.damage.add(rect));
        }
        match Vector::detect() {
            Some(lanes) => self.compose_with(lanes, pixels),
            None => self.compose_with(Scalar, pixels),
        }
        &self.changed
    }

    fn compose_with(&mut self, lanes: impl Lanes, pixels: &mut [u8]) {
        match Encoding::of(self.surface.format) {
            Encoding::Depth32 => self.compose_in(Depth32(lanes), pixels),
            Encoding::Depth16 { is_red_high } => {
                self.compose_in(Depth16 { lanes, is_red_high }, pixels)
            }
        }
    }

    fn compose_in(&mut self, depth: impl Depth, pixels: &mut [u8]) {
        for mut rect in self.damage.drain() {
            while !rect.is_empty() {
                let mut strip = patch::cut_strip(&mut rect);
                self.visible.clear();
                self.shown.outlines.find_overlapping(strip, |index| {
                    self.visible.push(index);
                    false
                });
                while !strip.is_empty() {
                    let mut patch = Patch::cut_from(&mut strip, &mut self.buffer);
                    let whole = patch.rect.x..patch.rect.right();
                    draw_layers(depth, &mut patch, (&self.shown.layers, &self.visible), whole);
                    pack::pack(depth.lanes(), &patch, self.surface, pixels, &mut self.packed);
                }
            }
        }
    }
}

/// Draws the `visible` layers in some `columns` of a patch, less what they hide of one another.
fn draw_layers<D: Depth>(
    depth: D,
    patch: &mut Patch<D::Pixel>,
    (layers, visible): (&[Layer], &[usize]),
    columns: Range<i32>,
) {
    let part = Rect { x: columns.start, width: columns.end - columns.start, ..patch.rect };
    // A narrower stretch is not worth going round, and a tile could reach across it.
    let narrowest = part.width.min(4 * TILE.width);
    let is_wide = |&(_, &index): &(usize, &usize)| layers[index].bounds.width >= narrowest;
    let cover = visible.iter().enumerate().rev().filter(is_wide).find_map(|(place, &index)| {
        let solid = layers[index].solid_columns(part);
        (solid.end - solid.start >= narrowest).then_some((place, solid))
    });
    let (below, above) = visible.split_at(cover.as_ref().map_or(0, |(place, _)| *place));
    match cover {
        None => Layer::black(part).draw(depth, patch, part),
        Some((_, solid)) => {
            for side in [part.x..solid.start, solid.end..part.right()] {
                if !side.is_empty() {
                    draw_layers(depth, patch, (layers, below), side);
                }
            }
        }
    }
    depth.lanes().run(
        #[inline(always)]
        move || {
            for &index in above {
                layers[index].draw(depth, patch, part);
            }
        },
    );
}
