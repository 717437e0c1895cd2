//! An item of the display list in the panel's own coordinates, with its art at hand.

use std::ops::Range;
use std::sync::Arc;

use super::Surface;
use super::depth::Depth;
use super::lanes::premultiplied;
use super::patch::Patch;
use super::sprite::Sprite;
use crate::engine::geometry::{Point, Rect};
use crate::engine::paint::Art;
use crate::engine::scene::{Content, Item};

#[derive(Default)]
pub struct Layer {
    pub bounds: Rect,
    source: Source,
}

enum Source {
    /// Its art is not painted yet.
    Lacking,
    /// Premultiplied.
    Fill(u32),
    Sprite {
        sprite: Arc<Sprite>,
        corner: Point,
        opacity: u8,
        /// By something other than the edge of the screen.
        is_clipped: bool,
    },
}

impl Default for Source {
    fn default() -> Self {
        Self::Fill(0)
    }
}

impl Layer {
    /// What lies under everything.
    pub fn black(bounds: Rect) -> Self {
        Self { bounds, source: Source::Fill(0xff00_0000) }
    }

    #[inline(always)]
    pub fn new(
        item: &Item,
        surface: Surface,
        sprite_of: impl FnOnce(Art) -> Option<Arc<Sprite>>,
    ) -> Self {
        let turn = |rect| surface.rotation.turn_rect(rect, surface.upright_size());
        let panel = Rect::of(surface.size);
        let bounds = turn(item.bounds).intersection(panel);
        match item.content {
            Content::Fill(colour) => Self { bounds, source: Source::Fill(premultiplied(colour)) },
            Content::Sprite { art, corner, opacity } => {
                let Some(sprite) = sprite_of(art) else {
                    return Self { bounds: Rect::default(), source: Source::Lacking };
                };
                let corner = turn(Rect::at(corner, art.size)).corner() + sprite.offset();
                let whole = Rect::at(corner, sprite.size()).intersection(panel);
                let is_clipped = !bounds.covers(whole);
                let source = Source::Sprite { sprite, corner, opacity, is_clipped };
                Self { bounds: bounds.intersection(whole), source }
            }
        }
    }

    pub fn take_sprite(&mut self) -> Option<Arc<Sprite>> {
        match std::mem::take(&mut self.source) {
            Source::Sprite { sprite, .. } => Some(sprite),
            _ => None,
        }
    }

    pub fn is_lacking(&self) -> bool {
        matches!(self.source, Source::Lacking)
    }

    /// The widest run of the columns of `rect` through which nothing shows, from top to bottom.
    #[inline(always)]
    pub fn solid_columns(&self, rect: Rect) -> Range<i32> {
        let part = self.bounds.intersection(rect);
        match self.source {
            _ if part.height < rect.height => 0..0,
            Source::Fill(colour) if colour >> 24 == 0xff => part.x..part.right(),
            Source::Sprite { ref sprite, opacity: u8::MAX, .. } if sprite.is_opaque() => {
                part.x..part.right()
            }
            Source::Sprite { ref sprite, corner, opacity: u8::MAX, .. } => {
                let solid = sprite.solid_columns(part.y - corner.y..part.bottom() - corner.y);
                part.x.max(corner.x + solid.start)..part.right().min(corner.x + solid.end)
            }
            _ => 0..0,
        }
    }

    /// Draws at least what lies `within` a part of the patch, and less than a tile beyond.
    #[inline(always)]
    pub fn draw<D: Depth>(&self, depth: D, patch: &mut Patch<D::Pixel>, within: Rect) {
        let part = self.bounds.intersection(within);
        if part.is_empty() {
            return;
        }
        let clip = match self.source {
            Source::Fill(_) => patch.keep_overhang(part, Point::default()),
            Source::Sprite { corner, is_clipped: true, .. } => patch.keep_overhang(part, corner),
            _ => None,
        };
        match self.source {
            Source::Lacking => {}
            Source::Fill(colour) => patch.fill(depth, part, colour),
            Source::Sprite { ref sprite, corner, opacity: u8::MAX, .. } => {
                sprite.draw(depth, patch, part, corner);
            }
            Source::Sprite { ref sprite, corner, opacity, .. } => {
                sprite.draw_faded(depth, patch, (part, corner), opacity);
            }
        }
        if let Some(reach) = clip {
            patch.restore_overhang(part, reach);
        }
    }
}
