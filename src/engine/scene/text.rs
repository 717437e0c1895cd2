//! Setting words in a box. Text shrinks to fit, so no name, score or translation is ever clipped.

use std::fmt::{Display, Write};
use std::ops::Range;

use super::Scene;
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::Rect;
use crate::engine::motion::{scaled, wave};
use crate::engine::paint::{Finish, Glyph};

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
    fn measure(self, text: &str) -> f32 {
        let border = if self.finish == Finish::Sticker { 0.1 } else { 0.0 };
        set(text, self.finish).last().map_or(0.0, |(x, glyph)| x + glyph.advance() + border)
    }

    pub fn width_of(self, text: &str) -> i32 {
        scaled(self.height, self.measure(text))
    }

    /// The end of the first line of `text`: after the last word that fits, or else the first.
    fn line_end(self, text: &str, width: i32) -> usize {
        let text = text.split('\n').next().unwrap_or_default();
        let mut ends = text.match_indices(' ').map(|(at, _)| at).chain([text.len()]);
        let first = ends.next().unwrap_or_default();
        ends.take_while(|&end| self.measure(&text[..end]) * self.height as f32 <= width as f32)
            .last()
            .unwrap_or(first)
    }

    fn count_lines(self, mut text: &str, width: i32) -> i32 {
        let mut lines = 1;
        while let Some(rest) = text.get(self.line_end(text, width) + 1..) {
            (text, lines) = (rest, lines + 1);
        }
        lines
    }

    fn block_height(self, lines: i32) -> i32 {
        self.height + (lines - 1) * scaled(self.height, LEADING)
    }
}

/// Each glyph with its distance from the start of the line.
fn set(text: &str, finish: Finish) -> impl Iterator<Item = (f32, Glyph)> {
    text.chars().scan((0.0, ' '), move |(pen, previous), character| {
        let glyph = Glyph::new(character, finish);
        let x = *pen - glyph.kerning(*previous);
        (*pen, *previous) = (x + glyph.advance(), character);
        Some((x, glyph))
    })
}

impl Scene {
    /// Sets one line, centred on the height of `rect`. Returns the room that it took.
    pub fn text(&mut self, rect: Rect, text: impl Display, style: Style) -> Rect {
        let range = self.keep_words(text);
        self.line(rect, range, style)
    }

    /// Sets words on as many lines as they need, centred on the height of `rect`.
    pub fn paragraph(&mut self, rect: Rect, text: impl Display, mut style: Style) {
        let Range { mut start, end } = self.keep_words(text);
        let mut lines = style.count_lines(&self.words[start..end], rect.width);
        while style.height > 1 && style.block_height(lines) > rect.height {
            style.height -= 1 + style.height / 16;
            lines = style.count_lines(&self.words[start..end], rect.width);
        }
        let top = rect.y + (rect.height - style.block_height(lines)) / 2;
        for line in 0..lines {
            let length = style.line_end(&self.words[start..end], rect.width);
            let y = top + line * scaled(style.height, LEADING);
            self.line(Rect { y, height: style.height, ..rect }, start..start + length, style);
            start += length + 1;
        }
    }

    fn keep_words(&mut self, text: impl Display) -> Range<usize> {
        let start = self.words.len();
        // Writing to a string cannot fail.
        let _ = write!(self.words, "{text}");
        start..self.words.len()
    }

    fn line(&mut self, rect: Rect, range: Range<usize>, style: Style) -> Rect {
        let words = std::mem::take(&mut self.words);
        let text = &words[range.clone()];
        let measure = style.measure(text);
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
            for (index, (x, glyph)) in set(text, style.finish).enumerate() {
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
        if style.ornament.is_none() && !text.is_empty() {
            self.labels.push((range, taken.moved(self.shift.x, self.shift.y), style.colour));
        }
        self.words = words;
        taken
    }
}
