//! Glyphs from font files, brought into the lettering's units.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use ttf_parser::{Face, GlyphId, OutlineBuilder};

use super::canvas::{Path, PathBuilder, Transform};

/// No real glyph has this many segments, and stroking more would hold up a frame.
const MOST_SEGMENTS: usize = 4000;
/// Wider than the longest phrase. A damaged font must not size a canvas.
const WIDEST: f32 = 40_000.0;

/// A glyph in the units of `assets/lettering.txt`.
#[derive(Clone)]
pub struct Shape {
    pub path: Path,
    pub width: f32,
    pub solid: bool,
    /// How thick the path's strokes are before any pen goes over them.
    pub own_weight: f32,
}

/// How a font is sized and placed to sit beside the lettering.
#[derive(Clone, Copy)]
pub struct FontFit {
    scale: (f32, f32),
    baseline: f32,
    own_weight: f32,
}

impl FontFit {
    /// DejaVu Sans Bold, whose capitals are 1493 tall, is also narrowed.
    pub const DEJAVU: Self =
        Self { scale: (0.066, 118.0 / 1493.0), baseline: 109.0, own_weight: 21.0 };
    /// A font's advance includes the space around the glyph, and our widths do not.
    const BEARINGS: f32 = 30.0;

    pub fn alphabet(units_per_em: f32, is_bold: bool) -> Self {
        let (scale, own_weight) = (160.0 / units_per_em, if is_bold { 21.0 } else { 17.0 });
        Self { scale: (scale, scale), baseline: 109.0, own_weight }
    }

    /// An ideograph stands as tall as its em, and too much added weight would fill it in.
    pub fn full_width(units_per_em: f32, is_bold: bool) -> Self {
        let (scale, own_weight) = (144.0 / units_per_em, if is_bold { 24.0 } else { 19.0 });
        Self { scale: (scale, scale), baseline: 104.0, own_weight }
    }

    pub fn width(self, advance: f32) -> f32 {
        (advance * self.scale.0).clamp(0.0, WIDEST) - Self::BEARINGS
    }

    /// The path and the advance are in the font's units.
    pub fn shape(self, path: Path, advance: f32) -> Option<Shape> {
        let place = Transform::from_translate(-Self::BEARINGS / 2.0, self.baseline)
            .pre_scale(self.scale.0, -self.scale.1);
        let (path, width) = (path.transform(place)?, self.width(advance));
        Some(Shape { path, width, solid: true, own_weight: self.own_weight })
    }
}

/// A shaped letter or word. It is too large for a painter's arguments, so they hold its hash, by
/// which it can be found for as long as a scene keeps it. Another font gives another hash, and so
/// other art.
pub struct Outline {
    pub(super) hash: u64,
    pub(super) shape: Shape,
}

impl Outline {
    pub fn share(shape: Shape) -> Arc<Self> {
        let mut hasher = DefaultHasher::new();
        let points = shape.path.points().iter().flat_map(|point| [point.x, point.y]);
        points.chain([shape.width, shape.own_weight]).for_each(|it| it.to_bits().hash(&mut hasher));
        shape.path.verbs().iter().for_each(|&verb| hasher.write_u8(verb as u8));
        let (hash, mut in_use) = (hasher.finish(), in_use());
        in_use.get(&hash).and_then(Weak::upgrade).unwrap_or_else(|| {
            let outline = Arc::new(Self { hash, shape });
            in_use.retain(|_, outline| outline.strong_count() > 0);
            in_use.insert(hash, Arc::downgrade(&outline));
            outline
        })
    }

    pub(super) fn find(hash: u64) -> Option<Arc<Self>> {
        in_use().get(&hash)?.upgrade()
    }
}

fn in_use() -> MutexGuard<'static, BTreeMap<u64, Weak<Outline>>> {
    static IN_USE: Mutex<BTreeMap<u64, Weak<Outline>>> = Mutex::new(BTreeMap::new());
    IN_USE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// In the font's units. `None` if the glyph has no ink, or is damaged.
pub fn font_path(face: &Face, glyph: GlyphId) -> Option<Path> {
    let mut tracer = Tracer(PathBuilder::new());
    face.outline_glyph(glyph, &mut tracer)?;
    tracer.with_room()?;
    tracer.0.finish()
}

struct Tracer(PathBuilder);

impl Tracer {
    fn with_room(&mut self) -> Option<&mut PathBuilder> {
        (self.0.len() < MOST_SEGMENTS).then_some(&mut self.0)
    }
}

impl OutlineBuilder for Tracer {
    fn move_to(&mut self, x: f32, y: f32) {
        self.with_room().into_iter().for_each(|path| path.move_to(x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.with_room().into_iter().for_each(|path| path.line_to(x, y));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.with_room().into_iter().for_each(|path| path.quad_to(x1, y1, x, y));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.with_room().into_iter().for_each(|path| path.cubic_to(x1, y1, x2, y2, x, y));
    }

    fn close(&mut self) {
        self.0.close();
    }
}
