//! The display list. A view describes its whole frame here, and the renderer finds what changed.

mod text;

use std::ops::Range;

pub use text::{Align, Style};

use super::colour::Colour;
use super::geometry::{Point, Rect, Size};
use super::paint::{Art, Image};
use super::typeset::{Piece, Typesetter};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Item {
    /// The part of the screen that the item may touch, after clipping.
    pub bounds: Rect,
    pub content: Content,
}

impl Item {
    pub fn art(&self) -> Option<Art> {
        match self.content {
            Content::Sprite { art, .. } => Some(art),
            Content::Fill(_) => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Content {
    Fill(Colour),
    Sprite { art: Art, corner: Point, opacity: u8 },
}

/// A line of words on the screen.
#[derive(Clone, Copy, Debug)]
pub struct Label<'a> {
    pub text: &'a str,
    /// As wide as the words and as tall as a capital.
    pub rect: Rect,
    pub colour: Colour,
}

/// Refilled for each frame. It keeps its memory, so a steady frame allocates nothing.
#[derive(Default)]
pub struct Scene {
    size: Size,
    /// Bottom first.
    items: Vec<Item>,
    clip: Rect,
    shift: Point,
    image: Option<Image>,
    words: String,
    typesetter: Typesetter,
    /// Those of the text that is being set.
    pieces: Vec<Piece>,
    labels: Vec<(Range<usize>, Rect, Colour)>,
}

impl Scene {
    pub fn begin(&mut self, size: Size) {
        (self.size, self.clip, self.shift) = (size, Rect::of(size), Point::default());
        self.items.clear();
        self.image = None;
        self.words.clear();
        self.typesetter.begin_frame();
        self.labels.clear();
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// The art of each sprite, as often as it is drawn.
    pub fn arts(&self) -> impl Iterator<Item = Art> {
        self.items.iter().filter_map(Item::art)
    }

    pub fn labels(&self) -> impl Iterator<Item = Label<'_>> {
        self.labels.iter().map(|(range, rect, colour)| Label {
            text: &self.words[range.clone()],
            rect: *rect,
            colour: *colour,
        })
    }

    pub fn fill(&mut self, rect: Rect, colour: Colour) {
        if colour != colour.with_alpha(0) {
            self.push(rect.moved(self.shift.x, self.shift.y), Content::Fill(colour));
        }
    }

    pub fn sprite(&mut self, art: Art, corner: Point) {
        self.faded(art, corner, u8::MAX);
    }

    pub fn centred(&mut self, art: Art, centre: Point) {
        self.faded_centred(art, centre, u8::MAX);
    }

    pub fn faded_centred(&mut self, art: Art, centre: Point, opacity: u8) {
        self.faded(art, Rect::around(centre, art.size).corner(), opacity);
    }

    pub fn faded(&mut self, art: Art, corner: Point, opacity: u8) {
        if opacity > 0 {
            let corner = corner + self.shift;
            self.push(Rect::at(corner, art.size), Content::Sprite { art, corner, opacity });
        }
    }

    /// Draws one of the owner's pictures. A scene has room for only one.
    pub fn image(&mut self, image: &Image, centre: Point) {
        self.image = Some(image.clone());
        self.centred(image.art(), centre);
    }

    pub fn image_shown(&self) -> Option<&Image> {
        self.image.as_ref()
    }

    /// Cuts off whatever `draw` puts outside `rect`.
    pub fn clipped(&mut self, rect: Rect, draw: impl FnOnce(&mut Self)) {
        let outer = self.clip;
        self.clip = outer.intersection(rect.moved(self.shift.x, self.shift.y));
        draw(self);
        self.clip = outer;
    }

    /// Moves whatever `draw` draws.
    pub fn shifted(&mut self, by: Point, draw: impl FnOnce(&mut Self)) {
        self.shift = self.shift + by;
        draw(self);
        self.shift = self.shift - by;
    }

    fn push(&mut self, rect: Rect, content: Content) {
        let bounds = rect.intersection(self.clip);
        if !bounds.is_empty() {
            self.items.push(Item { bounds, content });
        }
    }
}
