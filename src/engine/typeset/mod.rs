//! From text to a row of glyphs.
//!
//! Most text has one glyph for each character, from left to right, and needs only a look-up. The
//! rest is normalised and shaped once, and kept for the frames that follow.

mod font;
mod shaping;
#[cfg(test)]
pub mod test_font;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;

pub use self::font::OwnerFont;
use self::shaping::Shaped;
use super::paint::Glyph;

/// Several screens' worth of shaped texts. A phrase with a changing number in it keeps adding more.
const MOST_KEPT: usize = 96;

/// What is placed, coloured and moved as one: a letter with its marks, or a word whose letters join.
#[derive(Clone, Copy)]
pub struct Piece {
    pub glyph: Glyph,
    /// In bytes of the text.
    pub start: usize,
    /// A line may begin here, even with no space before it.
    pub may_begin_line: bool,
    /// Its bidirectional level, which is odd where text runs from right to left.
    level: u8,
}

#[derive(Default)]
pub struct Typesetter {
    font: Option<OwnerFont>,
    /// These hold the outlines that the frame's art names, so they are dropped only between frames.
    shaped: FxHashMap<String, Shaped>,
}

impl Typesetter {
    pub fn begin_frame(&mut self) {
        if self.shaped.len() > MOST_KEPT {
            self.shaped.clear();
        }
    }

    /// Must come before the frame's first text.
    pub fn set_font(&mut self, font: Option<&OwnerFont>) {
        if self.font.as_ref() != font {
            self.font = font.cloned();
            self.shaped.clear();
        }
    }

    /// Fills `pieces`, in reading order, from `text[start..]`, which it leaves normalised.
    pub fn set(&mut self, text: &mut String, start: usize, pieces: &mut Vec<Piece>) {
        if set_unshaped(&text[start..], pieces) {
            return;
        }
        if !self.shaped.contains_key(&text[start..]) {
            let shaped = Shaped::new(&text[start..], self.font.as_ref());
            self.shaped.insert(text[start..].into(), shaped);
        }
        let shaped = &self.shaped[&text[start..]];
        pieces.clone_from(&shaped.pieces);
        text.truncate(start);
        text.push_str(&shaped.text);
    }

    #[cfg(test)]
    pub fn texts_kept(&self) -> usize {
        self.shaped.len()
    }
}

/// Returns false if the text must be shaped.
fn set_unshaped(text: &str, pieces: &mut Vec<Piece>) -> bool {
    pieces.clear();
    text.char_indices().all(|(start, character)| {
        let piece = |glyph| Piece { glyph, start, may_begin_line: false, level: 0 };
        Glyph::of(character).map(|glyph| pieces.push(piece(glyph))).is_some()
    })
}

/// Puts one line from reading order into the order from left to right: rule L2 of Unicode's
/// bidirectional algorithm. `unicode-bidi` would allocate for it in every frame.
pub fn order_from_left(line: &mut [Piece]) {
    let deepest = line.iter().map(|piece| piece.level).max().unwrap_or(0);
    for level in (1..=deepest).rev() {
        line.split_mut(|piece| piece.level < level).for_each(<[Piece]>::reverse);
    }
}

/// The characters that no font has, each once.
pub fn undrawable(text: &str, font: Option<&OwnerFont>) -> Vec<char> {
    if set_unshaped(text, &mut Vec::new()) { Vec::new() } else { Shaped::new(text, font).missing }
}
