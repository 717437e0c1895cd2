//! Setting words in a box. Text shrinks to fit, so no name, score or translation is ever clipped.

use std::fmt::{Display, Write};
use std::ops::Range;

use super::Scene;
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::Rect;
use crate::engine::motion::{scaled, wave};
use crate::engine::paint::{Finish, Glyph};
use crate::engine::typeset::{OwnerFont, Piece, order_from_left};

/// From one line of a paragraph to the next, in heights of a capital.
const LEADING: f32 = 1.55;
const CANDY: [Colour; 5] =
    [Colour::YELLOW, Colour::CORAL, Colour::TEAL, Colour::ORANGE, Colour::SKY];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Align {
    Left,
    Centre,
    Right,
}

#[derive(Clone, Copy)]
pub struct Style {
    finish: Finish,
    /// Of a capital, in pixels, if there is room.
    height: i32,
    colour: Colour,
    align: Align,
    candy: bool,
    dance: Option<Millis>,
    /// Set for ornaments, which are not listed among the screen's words.
    ornament: Option<u8>,
}

impl Style {
    pub fn plain(height: i32, colour: Colour) -> Self {
        let (finish, align) = (Finish::Plain, Align::Centre);
        Self { finish, height, colour, align, candy: false, dance: None, ornament: None }
    }

    pub fn sticker(height: i32, colour: Colour) -> Self {
        Self { finish: Finish::Sticker, ..Self::plain(height, colour) }
    }

    pub fn aligned(self, align: Align) -> Self {
        Self { align, ..self }
    }

    /// Gives each letter its own colour.
    pub fn candy(self) -> Self {
        Self { candy: true, ..self }
    }

    /// Sends a wave through the letters.
    pub fn dancing(self, now: Millis) -> Self {
        Self { dance: Some(now), ..self }
    }

    /// Marks an icon or a pop-up, which may fade and pass over other words.
    pub fn ornament(self, opacity: u8) -> Self {
        Self { ornament: Some(opacity), ..self }
    }

    /// The width of a line, in heights of a capital.
    fn measure(self, line: &[Piece]) -> f32 {
        let border = if self.finish == Finish::Sticker { 0.1 } else { 0.0 };
        let last = place(line, self.finish).last();
        last.map_or(0.0, |(x, glyph)| x + glyph.advance(self.finish) + border)
    }

    /// The end of the first line: after the last word that fits, or else the first. With it comes
    /// the start of the next line, if there is one.
    fn line_end(self, pieces: &[Piece], width: i32) -> (usize, Option<usize>) {
        let is = |index: usize, character| pieces[index].glyph.character() == Some(character);
        let newline = (0..pieces.len()).find(|&index| is(index, '\n'));
        let last = (newline.unwrap_or(pieces.len()), newline.map(|index| index + 1));
        let breaks = (0..last.0).filter_map(|index| {
            let is_unspaced = index > 0 && pieces[index].may_begin_line && !is(index - 1, ' ');
            (is(index, ' ').then_some(index + 1).or(is_unspaced.then_some(index)))
                .map(|next| (index, Some(next)))
        });
        let mut ends = breaks.chain([last]);
        let first = ends.next().unwrap_or(last);
        ends.take_while(|&(end, _)| {
            self.measure(&pieces[..end]) * self.height as f32 <= width as f32
        })
        .last()
        .unwrap_or(first)
    }

    fn count_lines(self, mut pieces: &[Piece], width: i32) -> i32 {
        let mut lines = 1;
        while let (_, Some(next)) = self.line_end(pieces, width) {
            (pieces, lines) = (&pieces[next..], lines + 1);
        }
        lines
    }

    fn block_height(self, lines: i32) -> i32 {
        self.height + (lines - 1) * scaled(self.height, LEADING)
    }
}

/// Each glyph with its distance from the start of the line.
fn place(line: &[Piece], finish: Finish) -> impl Iterator<Item = (f32, Glyph)> {
    line.iter().scan((0.0, Glyph::space()), move |(pen, previous), &Piece { glyph, .. }| {
        let x = *pen - glyph.kerning(*previous);
        (*pen, *previous) = (x + glyph.advance(finish), glyph);
        Some((x, glyph))
    })
}

impl Scene {
    /// Takes the font for what the built-in ones lack. It must come before the frame's first text.
    pub fn set_font(&mut self, font: Option<&OwnerFont>) {
        self.typesetter.set_font(font);
    }

    /// Sets one line, centred on the height of `rect`. Returns the room that it took.
    pub fn text(&mut self, rect: Rect, text: impl Display, style: Style) -> Rect {
        let start = self.typeset(text);
        self.line(rect, start, 0..self.pieces.len(), style)
    }

    /// Sets words on as many lines as they need, centred on the height of `rect`.
    pub fn paragraph(&mut self, rect: Rect, text: impl Display, mut style: Style) {
        let start = self.typeset(text);
        let mut lines = style.count_lines(&self.pieces, rect.width);
        while style.height > 1 && style.block_height(lines) > rect.height {
            style.height -= 1 + style.height / 16;
            lines = style.count_lines(&self.pieces, rect.width);
        }
        let (top, mut first) = (rect.y + (rect.height - style.block_height(lines)) / 2, 0);
        for line in 0..lines {
            let (length, next) = style.line_end(&self.pieces[first..], rect.width);
            let y = top + line * scaled(style.height, LEADING);
            self.line(
                Rect { y, height: style.height, ..rect },
                start,
                first..first + length,
                style,
            );
            first += next.unwrap_or(length);
        }
    }

    /// The width that one line would take, given room.
    pub fn width_of(&mut self, text: impl Display, style: Style) -> i32 {
        self.typeset(text);
        scaled(style.height, style.measure(&self.pieces))
    }

    /// Adds the text to `words` and fills `pieces`. Returns where in `words` it starts.
    fn typeset(&mut self, text: impl Display) -> usize {
        let start = self.words.len();
        // Writing to a string cannot fail.
        let _ = write!(self.words, "{text}");
        self.typesetter.set(&mut self.words, start, &mut self.pieces);
        start
    }

    /// Draws some pieces of the text that was last typeset, which is at `start` in `words`.
    fn line(&mut self, rect: Rect, start: usize, range: Range<usize>, style: Style) -> Rect {
        let mut pieces = std::mem::take(&mut self.pieces);
        let byte =
            |index| pieces.get(index).map_or(self.words.len(), |it: &Piece| start + it.start);
        let bytes = byte(range.start)..byte(range.end);
        let line = &mut pieces[range];
        order_from_left(line);
        let measure = style.measure(line);
        let widest = (rect.width as f32 / measure.max(0.1)) as i32;
        let height = style.height.min(rect.height).min(widest).max(1);
        let width = scaled(height, measure);
        let left = match style.align {
            Align::Left => rect.x,
            Align::Centre => rect.x + (rect.width - width) / 2,
            Align::Right => rect.right() - width,
        };
        let taken = Rect::new(left, rect.y + (rect.height - height) / 2, width, height);

        let indent = if style.finish == Finish::Sticker { 0.05 } else { 0.0 };
        for &layer in style.finish.layers() {
            for (index, (x, glyph)) in place(line, style.finish).enumerate() {
                let colour = if style.candy { CANDY[index % CANDY.len()] } else { style.colour };
                let lift = style.dance.map_or(0, |now| {
                    scaled(height, 0.06 * wave(now + 1700 * 100 - 140 * (index as u64 % 100), 1700))
                });
                let at = (left as f32 + (x + indent) * height as f32, taken.y - lift);
                if let Some((art, corner)) = glyph.art(layer, colour, height, at) {
                    self.faded(art, corner, style.ornament.unwrap_or(u8::MAX));
                }
            }
        }
        if style.ornament.is_none() && !line.is_empty() {
            self.labels.push((bytes, taken.moved(self.shift.x, self.shift.y), style.colour));
        }
        self.pieces = pieces;
        taken
    }
}
