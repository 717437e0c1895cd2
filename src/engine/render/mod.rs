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

pub use cache::Cache;
pub use picture::Picture;
pub use surface::{Channel, PixelFormat, Surface};

use std::sync::Arc;

use self::damage::{Damage, Matcher};
use self::depth::{Depth, Depth16, Depth32};
use self::lanes::{Lanes, Scalar, Vector};
use self::layer::Layer;
use self::outlines::Outlines;
use self::patch::{Buffer, Patch};
use self::tile::{Encoding, TILE};
use super::geometry::Rect;
use super::scene::{Item, Scene};

pub struct Renderer {
    surface: Surface,
    cache: Cache,
    matcher: Matcher,
    damage: Damage,
    is_screen_stale: bool,
    /// The list that is on the screen, and the same list placed.
    shown: Vec<Item>,
    layers: Vec<Layer>,
    outlines: Outlines,
    /// Working memory, kept so that a steady frame allocates nothing.
    spare: Vec<Layer>,
    arrivals: Vec<Rect>,
    visible: Vec<usize>,
    buffer: Box<Buffer>,
}

impl Renderer {
    pub fn new(surface: Surface) -> Self {
        Self {
            surface,
            cache: Cache::new(surface),
            matcher: Matcher::default(),
            damage: Damage::new(surface.size),
            is_screen_stale: true,
            shown: Vec::new(),
            layers: Vec::new(),
            outlines: Outlines::default(),
            spare: Vec::new(),
            arrivals: Vec::new(),
            visible: Vec::new(),
            buffer: Buffer::new(),
        }
    }

    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    /// Makes the next `draw` paint everything.
    pub fn invalidate(&mut self) {
        self.is_screen_stale = true;
    }

    /// Brings `pixels` up to date. Returns what it wrote, in the panel's coordinates.
    pub fn draw(&mut self, scene: &Scene, pixels: &mut [u8]) -> &[Rect] {
        self.place(scene);
        if std::mem::take(&mut self.is_screen_stale) {
            self.damage.add_everything();
        }
        match Vector::detect() {
            Some(lanes) => self.compose_with(lanes, pixels),
            None => self.compose_with(Scalar, pixels),
        }
        self.damage.rects()
    }

    /// The scene upright, in exactly the colours that `draw` gives the screen.
    pub fn picture(&mut self, scene: &Scene) -> Picture {
        let mut pixels = vec![0; self.surface.length()];
        self.invalidate();
        self.draw(scene, &mut pixels);
        // The screen has not seen this scene, so it is no base for the next comparison.
        self.invalidate();
        Picture::decode(self.surface, &pixels)
    }

    /// Takes over the scene's list, and notes where it differs from the last.
    fn place(&mut self, scene: &Scene) {
        self.damage.clear();
        let mut old = std::mem::replace(&mut self.layers, std::mem::take(&mut self.spare));
        self.matcher.restart();
        self.outlines.clear();
        // Art comes in runs, such as sparks or scales, and a run needs but one look-up.
        let mut last = None;
        let mut sprite_of = |art| {
            last.take_if(|(before, _)| *before != art);
            Arc::clone(
                &last.get_or_insert_with(|| (art, self.cache.get(art, scene.image_shown()))).1,
            )
        };
        for item in scene.items() {
            let layer = match self.matcher.find(&self.shown, item) {
                Some(index) => std::mem::take(&mut old[index]),
                None => {
                    let layer = Layer::new(item, self.surface, &mut sprite_of);
                    self.arrivals.push(layer.bounds);
                    layer
                }
            };
            self.outlines.push(layer.bounds);
            self.layers.push(layer);
        }
        // Those that were carried over have left empty bounds behind.
        let departures = old.drain(..).map(|layer| layer.bounds).filter(|gone| !gone.is_empty());
        self.damage.add_moves(departures, self.arrivals.drain(..));
        self.spare = old;
        self.shown.clear();
        self.shown.extend_from_slice(scene.items());
    }

    fn compose_with(&mut self, lanes: impl Lanes, pixels: &mut [u8]) {
        match Encoding::of(self.surface.format) {
            Encoding::Depth32 => self.compose(Depth32(lanes), pixels),
            Encoding::Depth16 { is_red_high } => {
                self.compose(Depth16 { lanes, is_red_high }, pixels)
            }
        }
    }

    fn compose(&mut self, depth: impl Depth, pixels: &mut [u8]) {
        for &(mut rect) in self.damage.rects() {
            while !rect.is_empty() {
                let mut strip = patch::cut_strip(&mut rect);
                self.visible.clear();
                self.visible.extend(self.outlines.overlapping(strip));
                while !strip.is_empty() {
                    let mut patch = Patch::cut_from(&mut strip, &mut self.buffer);
                    let whole = patch.rect;
                    draw_layers(depth, &mut patch, (&self.layers, &self.visible), whole);
                    pack::pack(depth.lanes(), &patch, self.surface, pixels);
                }
            }
        }
    }
}

/// Draws the layers that `visible` names in `part` of a patch, less what they hide of one another.
fn draw_layers<D: Depth>(
    depth: D,
    patch: &mut Patch<D::Pixel>,
    (layers, visible): (&[Layer], &[usize]),
    part: Rect,
) {
    // A narrower stretch is not worth going round, and a tile could reach across it.
    let narrowest = part.width.min(3 * TILE.width);
    let cover = visible.iter().enumerate().rev().find_map(|(place, &index)| {
        let solid = layers[index].solid_columns(part);
        (solid.end - solid.start >= narrowest).then_some((place, solid))
    });
    let (below, above) = visible.split_at(cover.as_ref().map_or(0, |(place, _)| *place));
    match cover {
        None => Layer::black(part).draw(depth, patch, part),
        Some((_, solid)) => {
            for side in [part.x..solid.start, solid.end..part.right()] {
                if !side.is_empty() {
                    let side = Rect { x: side.start, width: side.end - side.start, ..part };
                    draw_layers(depth, patch, (layers, below), side);
                }
            }
        }
    }
    above.iter().for_each(|&index| layers[index].draw(depth, patch, part));
}
