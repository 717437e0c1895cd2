//! Text that needs more than a glyph for each character: it is normalised, cut into runs of one
//! direction, script and font, and each run is shaped.

use std::ops::Range;
use std::sync::Arc;

use unicode_bidi::BidiInfo;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_script::{Script, UnicodeScript};

use super::font::{Font, OwnerFont, Placed};
use super::{Piece, set_unshaped};
use crate::engine::paint::{FontFit, Glyph, Outline, Path, PathBuilder, Transform};

pub struct Shaped {
    /// Normalised.
    pub text: String,
    /// In reading order.
    pub pieces: Vec<Piece>,
    pub missing: Vec<char>,
    /// Those that the pieces name.
    outlines: Vec<Arc<Outline>>,
}

/// Characters next to each other that the lettering cannot draw one by one. A space ends it.
struct Run {
    bytes: Range<usize>,
    level: u8,
    script: Script,
}

impl Shaped {
    pub fn new(text: &str, font: Option<&OwnerFont>) -> Self {
        let text: String = text.nfc().collect();
        let (pieces, missing, outlines) = Default::default();
        let mut shaped = Self { text: text.clone(), pieces, missing, outlines };
        if set_unshaped(&text, &mut shaped.pieces) {
            return shaped;
        }
        shaped.pieces.clear();
        let fonts: Vec<_> =
            font.map(OwnerFont::font).into_iter().chain([Font::built_in()]).collect();
        let breaks: Vec<_> = unicode_linebreak::linebreaks(&text).map(|(at, _)| at).collect();
        let levels = BidiInfo::new(&text, None).levels;

        let mut open: Option<Run> = None;
        for (start, character) in text.char_indices() {
            let (end, level) = (start + character.len_utf8(), levels[start]);
            if is_invisible(character) {
                // Joiners steer the shaping of the run that they follow.
                open.iter_mut().for_each(|run| run.bytes.end = end);
                continue;
            }
            let has_mark = text[end..].starts_with(|it| is_combining_mark(it) && !is_invisible(it));
            let mirrored =
                unicode_bidi_mirroring::get_mirrored(character).filter(|_| level.is_rtl());
            let glyph = Glyph::of(mirrored.unwrap_or(character)).filter(|_| !has_mark);
            let next =
                Run { bytes: start..end, level: level.number(), script: script_of(character) };
            if let Some(run) = open.take_if(|run| glyph.is_some() || !run.goes_on_with(&next)) {
                shaped.add_run(&run, &fonts, &breaks);
            }
            match (glyph, &mut open) {
                (Some(glyph), _) => shaped.add_piece(glyph, start, next.level, &breaks),
                (None, Some(run)) => run.extend(&next),
                (None, None) => open = Some(next),
            }
        }
        open.iter().for_each(|run| shaped.add_run(run, &fonts, &breaks));
        shaped
    }

    fn add_piece(&mut self, glyph: Glyph, start: usize, level: u8, breaks: &[usize]) {
        self.pieces.push(Piece { glyph, start, level, may_begin_line: breaks.contains(&start) });
    }

    /// Letters join only within one font, so a font that has the whole run comes first.
    fn add_run(&mut self, run: &Run, fonts: &[Font], breaks: &[usize]) {
        let text = &self.text[run.bytes.clone()];
        let visible = || text.char_indices().filter(|&(_, it)| !is_invisible(it));
        let whole = fonts.iter().position(|font| visible().all(|(_, it)| font.has(it)));
        let mut parts: Vec<(usize, usize)> = Vec::new();
        for (at, character) in visible().filter(|&(at, it)| at == 0 || !is_combining_mark(it)) {
            let font = whole.or_else(|| fonts.iter().position(|font| font.has(character)));
            parts.push((run.bytes.start + at, font.unwrap_or(fonts.len() - 1)));
        }
        parts.dedup_by_key(|&mut (_, font)| font);
        for (index, &(start, font)) in parts.iter().enumerate() {
            let end = parts.get(index + 1).map_or(run.bytes.end, |&(next, _)| next);
            let part = Run { bytes: start..end, ..*run };
            fonts[font..].iter().find_map(|&font| self.add_in_font(&part, font, breaks));
        }
    }

    fn add_in_font(&mut self, run: &Run, font: Font, breaks: &[usize]) -> Option<()> {
        let (text, is_right_to_left) = (&self.text[run.bytes.clone()], run.level % 2 == 1);
        let glyphs = font.shape(text, is_right_to_left)?;
        let fit = match text.starts_with(is_full_width) {
            _ if font.is_built_in => FontFit::DEJAVU,
            true => FontFit::full_width(font.units_per_em(), font.is_bold()),
            false => FontFit::alphabet(font.units_per_em(), font.is_bold()),
        };
        for character in lacking(text, &glyphs, font) {
            if !self.missing.contains(&character) {
                self.missing.push(character);
            }
        }

        let stay_together = |a: &Placed, b: &Placed| {
            let between = run.bytes.start + a.cluster.max(b.cluster);
            a.cluster == b.cluster || (may_join(run.script) && !breaks.contains(&between))
        };
        let mut groups: Vec<_> = glyphs.chunk_by(stay_together).collect();
        if is_right_to_left {
            groups.reverse();
        }
        for group in groups {
            let first = group.iter().map(|glyph| glyph.cluster).min().unwrap_or(0);
            let outline = outline_of(group, fit);
            let glyph = outline.as_deref().map_or_else(Glyph::space, Glyph::of_outline);
            self.add_piece(glyph, run.bytes.start + first, run.level, breaks);
            self.outlines.extend(outline);
        }
        Some(())
    }
}

impl Run {
    fn goes_on_with(&self, next: &Self) -> bool {
        let is_shared = [self.script, next.script].contains(&Script::Common);
        self.level == next.level && (is_shared || self.script == next.script)
    }

    fn extend(&mut self, next: &Self) {
        self.bytes.end = next.bytes.end;
        if self.script == Script::Common {
            self.script = next.script;
        }
    }
}

/// The characters of each letter that came out as a box, or with no ink at all.
fn lacking(text: &str, glyphs: &[Placed], font: Font) -> Vec<char> {
    let mut letters: Vec<_> = glyphs.chunk_by(|a, b| a.cluster == b.cluster).collect();
    letters.sort_by_key(|letter| letter[0].cluster);
    let mut lacking = Vec::new();
    for (index, letter) in letters.iter().enumerate() {
        let end = letters.get(index + 1).map_or(text.len(), |next| next[0].cluster);
        let characters = text[letter[0].cluster..end].chars().filter(|&it| !is_invisible(it));
        if letter.iter().any(|glyph| glyph.is_missing) {
            lacking.extend(characters.filter(|&it| !font.has(it)));
        } else if letter.iter().all(|glyph| glyph.path.is_none() && glyph.advance > 0.0) {
            lacking.extend(characters);
        }
    }
    lacking
}

/// One path for them all, so that no border or shading shows where they meet.
fn outline_of(glyphs: &[Placed], fit: FontFit) -> Option<Arc<Outline>> {
    let (mut path, mut pen) = (PathBuilder::new(), 0.0);
    for Placed { advance, offset: (x, y), path: own, .. } in glyphs {
        let moved = |own: Path| own.transform(Transform::from_translate(pen + x, *y));
        own.clone().and_then(moved).iter().for_each(|own| path.push_path(own));
        pen += advance;
    }
    Some(Outline::share(fit.shape(path.finish()?, pen)?))
}

/// Marks and punctuation are `Common`: they belong to whatever they stand beside.
fn script_of(character: char) -> Script {
    match character.script() {
        _ if is_combining_mark(character) => Script::Common,
        Script::Inherited | Script::Unknown => Script::Common,
        script => script,
    }
}

/// A script that is not known to keep its letters apart is safe only in whole words.
fn may_join(script: Script) -> bool {
    use Script::*;
    let apart = [Common, Latin, Greek, Cyrillic, Armenian, Georgian, Hebrew];
    !apart.contains(&script) && ![Han, Hiragana, Katakana, Bopomofo, Hangul].contains(&script)
}

/// Chinese, Japanese and Korean, whose characters each fill a square.
fn is_full_width(character: char) -> bool {
    matches!(character, '\u{2e80}'..='\u{9fff}' | '\u{ac00}'..='\u{d7ff}' | '\u{f900}'..='\u{faff}'
        | '\u{ff00}'..='\u{ffef}' | '\u{20000}'..='\u{3ffff}')
}

/// Soft hyphens, joiners, marks of direction and variation selectors, which no font need have.
fn is_invisible(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180b}'..='\u{180e}'
        | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}'
        | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0000}'..='\u{e0fff}')
}
