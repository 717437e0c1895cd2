//! Turns scenes into pixels, paying only for what changed.
//!
//! Each frame's list is compared with the last one's. The rectangles that differ are composed a
//! band at a time in a small buffer, which stays in the processor's cache, and packed straight
//! into the screen's memory. That memory is never read.

mod blend;
mod cache;
mod damage;
mod pack;
mod picture;
mod sprite;
mod surface;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use picture::Picture;
pub use surface::{Channel, PixelFormat, Surface};

use self::cache::Cache;
use self::damage::{Damage, Matcher};
use self::pack::Packer;
use self::sprite::Sprite;
use super::geometry::{Point, Rect};
use super::scene::{Content, Item, Scene};

/// Pixels composed at a time: 32 KiB, or one row of the widest screen and more.
const BAND: usize = 8192;

/// An item in the panel's own coordinates, with its art at hand.
#[derive(Default)]
struct Placed {
    bounds: Rect,
    source: Source,
}

enum Source {
    /// Premultiplied.
    Fill(u32),
    Sprite {
        sprite: Arc<Sprite>,
        corner: Point,
        opacity: u8,
    },
}

impl Default for Source {
    fn default() -> Self {
        Self::Fill(0)
    }
}

impl Placed {
    fn hides(&self, rect: Rect) -> bool {
        self.bounds.covers(rect)
            && match &self.source {
                Source::Fill(colour) => colour >> 24 == 0xff,
                Source::Sprite { sprite, corner, opacity } => {
                    *opacity == u8::MAX && sprite.is_opaque_in(rect.moved(-corner.x, -corner.y))
                }
            }
    }

    /// Draws into `pixels`, which hold the rectangle `band` of the panel.
    fn draw(&self, band: Rect, pixels: &mut [u32]) {
        let part = self.bounds.intersection(band);
        if part.is_empty() {
            return;
        }
        let rows = pixels.chunks_exact_mut(band.width as usize).skip((part.y - band.y) as usize);
        for (y, row) in (part.y..part.bottom()).zip(rows) {
            let row = &mut row[(part.x - band.x) as usize..][..part.width as usize];
            match &self.source {
                Source::Fill(colour) => blend::colour_over(row, *colour),
                Source::Sprite { sprite, corner, opacity } => {
                    sprite.draw_row(Point::new(part.x, y) - *corner, row, *opacity);
                }
            }
        }
    }
}

pub struct Renderer {
    surface: Surface,
    cache: Cache,
    packer: Packer,
    matcher: Matcher,
    damage: Damage,
    is_screen_stale: bool,
    /// The list that is on the screen, and the same list placed.
    shown: Vec<Item>,
    placed: Vec<Placed>,
    /// Working memory, kept so that a steady frame allocates nothing.
    spare: Vec<Placed>,
    visible: Vec<usize>,
    band: Vec<u32>,
}

impl Renderer {
    pub fn new(surface: Surface) -> Self {
        Self {
            surface,
            cache: Cache::new(surface),
            packer: Packer::new(surface),
            matcher: Matcher::default(),
            damage: Damage::default(),
            is_screen_stale: true,
            shown: Vec::new(),
            placed: Vec::new(),
            spare: Vec::new(),
            visible: Vec::new(),
            band: vec![0; BAND.max(surface.size.width as usize)],
        }
    }

    /// Makes the next `draw` paint everything.
    pub fn invalidate(&mut self) {
        self.is_screen_stale = true;
    }

    /// Brings `pixels` up to date. Returns what it wrote, in the panel's coordinates.
    pub fn draw(&mut self, scene: &Scene, pixels: &mut [u8]) -> &[Rect] {
        self.place(scene);
        if std::mem::take(&mut self.is_screen_stale) {
            self.damage.clear();
            self.damage.add(Rect::of(self.surface.size));
        }
        for index in 0..self.damage.rects().len() {
            self.compose(self.damage.rects()[index], pixels);
        }
        self.damage.rects()
    }

    /// The scene upright, in exactly the colours that `draw` gives the screen.
    pub fn picture(&mut self, scene: &Scene) -> Picture {
        self.place(scene);
        // The screen has not seen this scene, so it is no base for the next comparison.
        self.is_screen_stale |= !self.damage.rects().is_empty();
        let mut pixels = vec![0; self.surface.length()];
        self.compose(Rect::of(self.surface.size), &mut pixels);
        Picture::decode(self.surface, &pixels)
    }

    /// Takes over the scene's list, and notes where it differs from the last.
    fn place(&mut self, scene: &Scene) {
        self.damage.clear();
        let mut old = std::mem::replace(&mut self.placed, std::mem::take(&mut self.spare));
        self.matcher.restart();
        for item in scene.items() {
            let placed = match self.matcher.find(&self.shown, item) {
                Some(index) => std::mem::take(&mut old[index]),
                None => {
                    let placed = self.place_item(item, scene);
                    self.damage.add(placed.bounds);
                    placed
                }
            };
            self.placed.push(placed);
        }
        // Those that were carried over have left empty bounds behind.
        old.drain(..).for_each(|gone| self.damage.add(gone.bounds));
        self.spare = old;
        self.shown.clear();
        self.shown.extend_from_slice(scene.items());
        self.cache.end_frame();
    }

    fn place_item(&mut self, item: &Item, scene: &Scene) -> Placed {
        let turn = |rect| self.surface.rotation.turn_rect(rect, self.surface.upright_size());
        let bounds = turn(item.bounds).intersection(Rect::of(self.surface.size));
        match item.content {
            Content::Fill(colour) => {
                Placed { bounds, source: Source::Fill(blend::premultiplied(colour)) }
            }
            Content::Sprite { art, corner, opacity } => {
                let sprite = self.cache.get(art, scene.logo_shown());
                let corner = turn(Rect::at(corner, art.size)).corner() + sprite.offset();
                let bounds = bounds.intersection(Rect::at(corner, sprite.size()));
                Placed { bounds, source: Source::Sprite { sprite, corner, opacity } }
            }
        }
    }

    fn compose(&mut self, rect: Rect, pixels: &mut [u8]) {
        self.visible.clear();
        let mut is_covered = false;
        for (index, placed) in self.placed.iter().enumerate().rev() {
            if placed.bounds.overlaps(rect) {
                self.visible.push(index);
                is_covered = placed.hides(rect);
                if is_covered {
                    break;
                }
            }
        }

        let mut rest = rect;
        while !rest.is_empty() {
            let band = rest.cut_top(rest.height.min(self.band.len() as i32 / rest.width));
            let composed = &mut self.band[..band.size().area()];
            if !is_covered {
                composed.fill(0);
            }
            for &index in self.visible.iter().rev() {
                self.placed[index].draw(band, composed);
            }
            self.packer.pack(band, composed, pixels);
        }
    }
}
