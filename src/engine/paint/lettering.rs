//! The cabinet's own lettering, read from `assets/lettering.txt`, with DejaVu behind it.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use svgtypes::{SimplePathSegment, SimplifyingPathParser};
use ttf_parser::{Face, GlyphId};

use super::outline::{FontFit, Outline, Shape, font_path};
use super::{Art, Brush, Canvas, Painter, Path, PathBuilder, Transform};
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Size};

/// Units from the top of a capital's ink to its bottom, which is what a text's height measures.
const CAPITAL: f32 = 124.0;
/// Units from the top of that ink to the pen's path.
const PEN_REACH: f32 = 12.0;
const WORD_GAP: f32 = 14.0;
/// The border around a sticker's letters, and the depth of the slab beneath them.
const BORDER: f32 = 11.0;
const DEPTH: f32 = 13.0;
/// Below this height, whole-pixel placing spoils the spacing, so glyphs also move by quarters.
const SMALL_TEXT: i32 = 22;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finish {
    /// Flat and lighter, for reading.
    Plain,
    /// Fat and glossy with an inked border, for titles and numbers.
    Sticker,
}

impl Finish {
    /// What to draw, bottom first. All borders go down before any face, so they merge.
    pub fn layers(self) -> &'static [Layer] {
        match self {
            Self::Plain => &[Layer::Flat],
            Self::Sticker => &[Layer::Border, Layer::Face],
        }
    }

    fn pen(self) -> f32 {
        match self {
            Self::Plain => 21.0,
            Self::Sticker => 26.0,
        }
    }

    /// From one glyph's path to the next one's.
    fn spacing(self) -> f32 {
        self.pen() + 12.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    Flat,
    Border,
    Face,
}

impl Layer {
    fn finish(self) -> Finish {
        if self == Self::Flat { Finish::Plain } else { Finish::Sticker }
    }
}

/// One character, or a shaped letter or word. Its measures are in heights of a capital.
#[derive(Clone, Copy)]
pub struct Glyph {
    source: Source,
    width: f32,
}

#[derive(Clone, Copy)]
enum Source {
    Character(char),
    Outline { hash: u64, overhang: (f32, f32) },
}

impl Glyph {
    /// `None` if the built-in fonts lack the character, or if it must be shaped with its neighbours.
    pub fn of(character: char) -> Option<Self> {
        let width = match FONT.shapes.get(&character) {
            Some(shape) => shape.width,
            None if character.is_whitespace() => WORD_GAP,
            None => Fallback::of(character)?.width(),
        };
        Some(Self { source: Source::Character(character), width })
    }

    pub fn space() -> Self {
        Self { source: Source::Character('\u{a0}'), width: WORD_GAP }
    }

    /// It can be painted only while the outline is kept.
    pub fn of_outline(Outline { hash, shape }: &Outline) -> Self {
        Self {
            source: Source::Outline { hash: *hash, overhang: overhang(shape) },
            width: shape.width,
        }
    }

    #[cfg(test)]
    pub fn is_own(character: char) -> bool {
        FONT.shapes.contains_key(&character)
    }

    pub fn character(self) -> Option<char> {
        match self.source {
            Source::Character(character) => Some(character),
            Source::Outline { .. } => None,
        }
    }

    pub fn advance(self, finish: Finish) -> f32 {
        (self.width + finish.spacing()) / CAPITAL
    }

    /// How much closer this glyph sits when it follows `previous`.
    pub fn kerning(self, previous: Self) -> f32 {
        let pair = previous.character().zip(self.character());
        pair.and_then(|pair| FONT.kerning.get(&pair)).map_or(0.0, |units| units / CAPITAL)
    }

    /// One layer's art and its corner, for a glyph whose advance starts at `x` and whose capitals
    /// start at `top`. Spaces have none.
    pub fn art(
        self,
        layer: Layer,
        colour: Colour,
        height: i32,
        (x, top): (f32, i32),
    ) -> Option<(Art, Point)> {
        let (painter, name, overhang): (Painter, _, _) = match self.source {
            Source::Character(character) if character.is_whitespace() => return None,
            Source::Character(character) => (paint_character, [character.into(), 0], (0.0, 0.0)),
            Source::Outline { hash, overhang } => {
                (paint_outline, [hash as u32, (hash >> 32) as u32], overhang)
            }
        };
        let quarters = if height < SMALL_TEXT { (x * 4.0) as i32 } else { (x + 0.5) as i32 * 4 };
        let margin = margin(height, overhang);
        let size = Size::new(
            (self.advance(layer.finish()) * height as f32) as i32 + 2 * margin.x + 2,
            height + 2 * margin.y,
        );
        let colour = if layer == Layer::Border { Colour::INK } else { colour };
        let variant =
            layer as u32 | ((quarters.rem_euclid(4) as u32) << 8) | ((height as u32) << 16);
        let art = Art::new(painter, size, [name[0], name[1], variant, colour.0]);
        Some((art, Point::new(quarters.div_euclid(4), top) - margin))
    }
}

/// Room around the advance for borders, accents and descenders.
fn margin(height: i32, overhang: (f32, f32)) -> Point {
    let pixels = |units: f32| (units * height as f32 / CAPITAL) as i32;
    Point::new(height / 8 + 1 + pixels(overhang.0), height / 2 + 1 + pixels(overhang.1))
}

/// The units by which swashes and stacked marks reach beyond the lettering's own margin.
fn overhang(shape: &Shape) -> (f32, f32) {
    let ink = shape.path.bounds();
    let sideways = (-ink.left()).max(ink.right() - shape.width) - 14.0;
    let upright = (-ink.top() - 54.0).max(ink.bottom() - 140.0);
    (sideways.clamp(0.0, 2.0 * CAPITAL), upright.clamp(0.0, CAPITAL))
}

fn paint_character(canvas: &mut Canvas, [character, _, variant, colour]: [u32; 4]) {
    let character = char::from_u32(character).unwrap_or('?');
    let own = FONT.shapes.get(&character).cloned();
    if let Some(shape) = own.or_else(|| Fallback::of(character)?.shape()) {
        paint(canvas, &shape, (0.0, 0.0), variant, colour);
    }
}

fn paint_outline(canvas: &mut Canvas, [low, high, variant, colour]: [u32; 4]) {
    if let Some(outline) = Outline::find(u64::from(low) | (u64::from(high) << 32)) {
        paint(canvas, &outline.shape, overhang(&outline.shape), variant, colour);
    }
}

fn paint(canvas: &mut Canvas, shape: &Shape, overhang: (f32, f32), variant: u32, colour: u32) {
    let layer = [Layer::Flat, Layer::Border, Layer::Face][variant as usize & 0xff];
    let (finish, quarters, height) = (layer.finish(), (variant >> 8) & 0xff, variant >> 16);
    let (margin, scale) = (margin(height as i32, overhang), height as f32 / CAPITAL);
    let origin =
        Transform::from_translate(margin.x as f32 + quarters as f32 / 4.0, margin.y as f32)
            .pre_scale(scale, scale)
            .pre_translate(finish.spacing() / 2.0, PEN_REACH);
    let mut trace = |lowered: f32, pen: f32, brush: Brush| {
        canvas.transform = origin.pre_translate(0.0, lowered);
        if shape.solid {
            canvas.fill(&shape.path, brush);
        }
        if pen > shape.own_weight {
            canvas.stroke(&shape.path, pen - shape.own_weight, brush);
        }
    };

    let (colour, pen) = (Colour(colour), finish.pen());
    match layer {
        Layer::Flat => trace(0.0, pen, colour.into()),
        Layer::Border => {
            for lowered in [0.0, DEPTH / 2.0, DEPTH] {
                trace(lowered, pen + 2.0 * BORDER, colour.into());
            }
        }
        Layer::Face => {
            trace(5.0, pen, colour.darker(38).into());
            trace(-1.0, pen, colour.lighter(70).into());
            trace(1.5, pen - 2.0, Brush::Vertical((0.0, colour.lighter(40)), (75.0, colour)));
        }
    }
}

#[derive(Default)]
pub struct Font {
    shapes: FxHashMap<char, Shape>,
    kerning: FxHashMap<(char, char), f32>,
}

static FONT: LazyLock<Font> = LazyLock::new(|| {
    let mut font = Font::default();
    let lines = include_str!("../../../assets/lettering.txt").lines();
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        font.read(line).unwrap_or_else(|| panic!("the lettering has a bad line: {line}"));
    }
    font
});

impl Font {
    pub fn read(&mut self, line: &str) -> Option<()> {
        match line.splitn(4, ' ').collect::<Vec<_>>()[..] {
            [kind @ ("pen" | "solid"), character, width, path] => {
                let (path, width) = (parse_path(path)?, width.parse().ok()?);
                let shape = Shape { path, width, solid: kind == "solid", own_weight: 0.0 };
                self.shapes.insert(character.parse().ok()?, shape);
            }
            ["kern", lefts, rights, amount] => {
                for pair in lefts.chars().flat_map(|left| rights.chars().map(move |r| (left, r))) {
                    *self.kerning.entry(pair).or_default() += amount.parse::<f32>().ok()?;
                }
            }
            _ => {
                let (mark, pairs) = line.strip_prefix("mark ")?.split_once(" : ")?;
                for mut pair in pairs.split(' ').map(str::chars) {
                    self.add_accented(pair.next()?, pair.next()?, parse_path(mark)?)?;
                }
            }
        }
        Some(())
    }

    fn add_accented(&mut self, base: char, accented: char, mark: Path) -> Option<()> {
        let mut shape = self.shapes.get(&base)?.clone();
        let lift = if base.is_uppercase() { -30.0 } else { 0.0 };
        let mut path = PathBuilder::new();
        path.push_path(&shape.path);
        path.push_path(&mark.transform(Transform::from_translate(shape.width / 2.0, lift))?);
        shape.path = path.finish()?;
        self.shapes.insert(accented, shape);
        Some(())
    }
}

fn parse_path(data: &str) -> Option<Path> {
    // A glyph is about 100 units tall. A vast arc would be cut into curves without end.
    let mut numbers = data.split(|c: char| !c.is_ascii_digit());
    if data.contains(['e', 'E']) || numbers.any(|digits| digits.len() > 4) {
        return None;
    }
    let mut path = PathBuilder::new();
    for segment in SimplifyingPathParser::from(data) {
        match segment.ok()? {
            SimplePathSegment::MoveTo { x, y } => path.move_to(x as f32, y as f32),
            SimplePathSegment::LineTo { x, y } => path.line_to(x as f32, y as f32),
            SimplePathSegment::Quadratic { x1, y1, x, y } => {
                path.quad_to(x1 as f32, y1 as f32, x as f32, y as f32);
            }
            SimplePathSegment::CurveTo { x1, y1, x2, y2, x, y } => {
                path.cubic_to(x1 as f32, y1 as f32, x2 as f32, y2 as f32, x as f32, y as f32);
            }
            SimplePathSegment::ClosePath => path.close(),
        }
    }
    path.finish()
}

/// The file of DejaVu Sans Bold. Each inlined call could put another 0.7 MB in the binary.
#[inline(never)]
pub fn dejavu_bold() -> &'static [u8] {
    dejavu::sans::bold()
}

static DEJAVU: LazyLock<Face> =
    LazyLock::new(|| Face::parse(dejavu_bold(), 0).expect("the DejaVu crate holds a valid font"));

/// A character of DejaVu Sans Bold, narrowed and rounded off to sit beside our own.
struct Fallback(GlyphId);

impl Fallback {
    /// Only the letters of Latin, Greek and Cyrillic, punctuation and symbols stand alone.
    fn of(character: char) -> Option<Self> {
        let stands_alone = matches!(character, ' '..='¬' | '®'..='\u{2ff}' | '\u{370}'..='\u{482}'
            | '\u{48a}'..='\u{52f}' | '\u{1e00}'..='\u{1fff}' | '‐'..='‧' | '‰'..='⁞' | '₠'..='₿'
            | '←'..='\u{2bff}');
        stands_alone.then(|| DEJAVU.glyph_index(character)).flatten().map(Self)
    }

    fn advance(&self) -> f32 {
        DEJAVU.glyph_hor_advance(self.0).unwrap_or(0).into()
    }

    fn width(&self) -> f32 {
        FontFit::DEJAVU.width(self.advance())
    }

    fn shape(&self) -> Option<Shape> {
        FontFit::DEJAVU.shape(font_path(&DEJAVU, self.0)?, self.advance())
    }
}
