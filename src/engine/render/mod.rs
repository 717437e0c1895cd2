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
    #[inline(always)]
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
    #[inline(always)]
    fn draw(&self, band: Rect, pixels: &mut [u32]) {
        let part = self.bounds.intersection(band);
        if part.is_empty() {
            return;
        }
        let (pitch, width) = (band.width as usize, part.width as usize);
        let pixels = &mut pixels[(part.y - band.y) as usize * pitch + (part.x - band.x) as usize..];
        match &self.source {
            Source::Fill(colour) => {
                for line in 0..part.height as usize {
                    blend::colour_over(&mut pixels[line * pitch..][..width], *colour);
                }
            }
            Source::Sprite { sprite, corner, opacity } => {
                sprite.draw(part.moved(-corner.x, -corner.y), *opacity, pixels, pitch);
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

    /// Every 64-bit Arm has NEON, but a PC's wider vectors have to be asked for.
    fn compose(&mut self, rect: Rect, pixels: &mut [u8]) {
        #[cfg(target_arch = "x86_64")]
        #[allow(unsafe_code)]
        if is_x86_feature_detected!("avx2") {
            #[target_feature(enable = "avx2")]
            unsafe fn with_avx2(renderer: &mut Renderer, rect: Rect, pixels: &mut [u8]) {
                renderer.compose_anywhere(rect, pixels);
            }
            // SAFETY: it needs only AVX2, which the processor has just been found to have.
            return unsafe { with_avx2(self, rect, pixels) };
        }
        self.compose_anywhere(rect, pixels);
    }

    /// Everything that this calls is inlined, and so is compiled anew for each caller's processor.
    #[inline(always)]
    fn compose_anywhere(&mut self, rect: Rect, pixels: &mut [u8]) {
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
