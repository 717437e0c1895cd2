//! The cabinet's own lettering, read from `assets/lettering.txt`, with DejaVu behind it.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use svgtypes::{SimplePathSegment, SimplifyingPathParser};
use ttf_parser::{Face, OutlineBuilder};

use super::{Art, Brush, Canvas, Path, PathBuilder, Transform};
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

/// One character in one finish. Its measures are in heights of a capital.
#[derive(Clone, Copy)]
pub struct Glyph {
    character: char,
    finish: Finish,
    width: f32,
}

impl Glyph {
    pub fn new(character: char, finish: Finish) -> Self {
        let width = match FONT.shapes.get(&character) {
            Some(shape) => shape.width,
            None if character.is_whitespace() => WORD_GAP,
            None => Fallback::of(character).width(),
        };
        Self { character, finish, width }
    }

    pub fn exists(character: char) -> bool {
        FONT.shapes.contains_key(&character) || DEJAVU.glyph_index(character).is_some()
    }

    pub fn advance(self) -> f32 {
        (self.width + self.finish.spacing()) / CAPITAL
    }

    /// How much closer this glyph sits when it follows `previous`.
    pub fn kerning(self, previous: char) -> f32 {
        FONT.kerning.get(&(previous, self.character)).map_or(0.0, |units| units / CAPITAL)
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
        if self.character.is_whitespace() {
            return None;
        }
        let quarters = if height < SMALL_TEXT { (x * 4.0) as i32 } else { (x + 0.5) as i32 * 4 };
        let margin = margin(height);
        let size = Size::new(
            (self.advance() * height as f32) as i32 + 2 * margin.x + 2,
            height + 2 * margin.y,
        );
        let colour = if layer == Layer::Border { Colour::INK } else { colour };
        let variant = layer as u32 | ((quarters.rem_euclid(4) as u32) << 8);
        let art = Art::new(paint, size, [self.character.into(), height as u32, variant, colour.0]);
        Some((art, Point::new(quarters.div_euclid(4), top) - margin))
    }
}

/// Room around the advance for borders, accents and descenders.
fn margin(height: i32) -> Point {
    Point::new(height / 8 + 1, height / 2 + 1)
}

fn paint(canvas: &mut Canvas, [character, height, variant, colour]: [u32; 4]) {
    let character = char::from_u32(character).unwrap_or('?');
    let layer = [Layer::Flat, Layer::Border, Layer::Face][variant as usize & 0xff];
    let finish = if layer == Layer::Flat { Finish::Plain } else { Finish::Sticker };
    let own = FONT.shapes.get(&character).cloned();
    let Some(shape) = own.or_else(|| Fallback::of(character).shape()) else {
        return;
    };

    let (margin, scale) = (margin(height as i32), height as f32 / CAPITAL);
    let origin =
        Transform::from_translate(margin.x as f32 + (variant >> 8) as f32 / 4.0, margin.y as f32)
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

#[derive(Clone)]
struct Shape {
    path: Path,
    width: f32,
    solid: bool,
    /// How thick the path's strokes are before any pen goes over them.
    own_weight: f32,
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

static DEJAVU: LazyLock<Face> = LazyLock::new(|| {
    Face::parse(dejavu::sans::bold(), 0).expect("the DejaVu crate holds a valid font")
});

/// A character of DejaVu Sans Bold, narrowed and rounded off to sit beside our own.
struct Fallback(ttf_parser::GlyphId);

impl Fallback {
    /// From DejaVu's units, in which a capital is 1493 tall, to ours.
    const SCALE: (f32, f32) = (0.066, 118.0 / 1493.0);
    /// DejaVu's advance includes the space around the glyph, and our widths do not.
    const BEARINGS: f32 = 30.0;

    fn of(character: char) -> Self {
        Self(DEJAVU.glyph_index(character).unwrap_or_default())
    }

    fn width(&self) -> f32 {
        f32::from(DEJAVU.glyph_hor_advance(self.0).unwrap_or(0)) * Self::SCALE.0 - Self::BEARINGS
    }

    fn shape(&self) -> Option<Shape> {
        let mut outline = Outline(PathBuilder::new());
        DEJAVU.outline_glyph(self.0, &mut outline)?;
        let place = Transform::from_translate(-Self::BEARINGS / 2.0, 109.0)
            .pre_scale(Self::SCALE.0, -Self::SCALE.1);
        let path = outline.0.finish()?.transform(place)?;
        Some(Shape { path, width: self.width(), solid: true, own_weight: 21.0 })
    }
}

struct Outline(PathBuilder);

impl OutlineBuilder for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
