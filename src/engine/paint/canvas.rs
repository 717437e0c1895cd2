//! The few drawing operations that painters need, over `tiny-skia`.

use std::sync::Arc;

use resvg::tiny_skia::{self as skia, FillRule, GradientStop, LineCap, LineJoin, SpreadMode};
pub use resvg::tiny_skia::{Path, PathBuilder, Transform};

use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::{cosine, sine};

#[derive(Clone, Copy)]
pub enum Brush {
    Solid(Colour),
    /// From one colour at one height to another at another.
    Vertical((f32, Colour), (f32, Colour)),
    /// From `inner` at the centre to `outer` at the radius.
    Glow {
        centre: (f32, f32),
        radius: f32,
        inner: Colour,
        outer: Colour,
    },
}

impl From<Colour> for Brush {
    fn from(colour: Colour) -> Self {
        Self::Solid(colour)
    }
}

impl Brush {
    fn paint(self) -> skia::Paint<'static> {
        let convert = |colour: Colour| {
            let [red, green, blue, alpha] = colour.channels();
            skia::Color::from_rgba8(red, green, blue, alpha)
        };
        let stops = |from, to| {
            vec![GradientStop::new(0.0, convert(from)), GradientStop::new(1.0, convert(to))]
        };
        let (pad, unmoved) = (SpreadMode::Pad, Transform::identity());
        let shader = match self {
            Self::Solid(colour) => Some(skia::Shader::SolidColor(convert(colour))),
            Self::Vertical((top, from), (bottom, to)) => {
                let (start, end) = ((0.0, top).into(), (0.0, bottom).into());
                skia::LinearGradient::new(start, end, stops(from, to), pad, unmoved)
            }
            Self::Glow { centre, radius, inner, outer } => {
                let centre = centre.into();
                skia::RadialGradient::new(centre, centre, radius, stops(inner, outer), pad, unmoved)
            }
        };
        let shader = shader.unwrap_or(skia::Shader::SolidColor(skia::Color::TRANSPARENT));
        skia::Paint { shader, ..skia::Paint::default() }
    }
}

/// A rectangle on a canvas, in fractions of a pixel.
#[derive(Clone, Copy)]
pub struct Frame {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl From<Rect> for Frame {
    fn from(rect: Rect) -> Self {
        Self::new(rect.x as f32, rect.y as f32, rect.width as f32, rect.height as f32)
    }
}

impl Frame {
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { x, y, width, height }
    }

    pub fn inset(self, by: f32) -> Self {
        Self::new(self.x + by, self.y + by, self.width - 2.0 * by, self.height - 2.0 * by)
    }

    pub fn moved(self, x: f32, y: f32) -> Self {
        Self { x: self.x + x, y: self.y + y, ..self }
    }

    pub fn shortened(self, by: f32) -> Self {
        Self { height: self.height - by, ..self }
    }

    /// A brush that runs from the top of this frame to its bottom.
    pub fn gradient(self, top: Colour, bottom: Colour) -> Brush {
        Brush::Vertical((self.y, top), (self.y + self.height, bottom))
    }

    /// The outline with rounded corners, unless the frame is empty.
    pub fn rounded(self, radius: f32) -> Option<Path> {
        if self.width <= 0.0 || self.height <= 0.0 {
            return None;
        }
        let r = radius.min(self.width / 2.0).min(self.height / 2.0).max(0.0);
        // A cubic with its handles this far from the corner is very nearly a quarter circle.
        let k = r * 0.4477;
        let (left, top, right, bottom) =
            (self.x, self.y, self.x + self.width, self.y + self.height);
        let mut path = PathBuilder::new();
        path.move_to(left + r, top);
        path.line_to(right - r, top);
        path.cubic_to(right - k, top, right, top + k, right, top + r);
        path.line_to(right, bottom - r);
        path.cubic_to(right, bottom - k, right - k, bottom, right - r, bottom);
        path.line_to(left + r, bottom);
        path.cubic_to(left + k, bottom, left, bottom - k, left, bottom - r);
        path.line_to(left, top + r);
        path.cubic_to(left, top + k, left + k, top, left + r, top);
        path.close();
        path.finish()
    }
}

pub struct Canvas {
    /// Only its window.
    pub(super) pixmap: skia::Pixmap,
    size: Size,
    corner: Point,
    /// The one picture that is not built in, for the one painter that draws it.
    pub(super) image: Option<Arc<skia::Pixmap>>,
    /// Applies to everything drawn from now on.
    pub transform: Transform,
}

impl Canvas {
    pub(super) fn new(size: Size, window: Rect, image: Option<Arc<skia::Pixmap>>) -> Self {
        let pixmap = skia::Pixmap::new(window.width.max(1) as u32, window.height.max(1) as u32)
            .expect("art is never larger than a few screens");
        let size = Size::new(size.width.max(1), size.height.max(1));
        Self { pixmap, size, corner: window.corner(), image, transform: Transform::identity() }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// The part that has pixels. What is drawn elsewhere is lost.
    pub fn window(&self) -> Rect {
        Rect::at(self.corner, Size::new(self.pixmap.width() as i32, self.pixmap.height() as i32))
    }

    pub(super) fn onto_window(&self) -> Transform {
        self.transform.post_translate(-self.corner.x as f32, -self.corner.y as f32)
    }

    /// Each row of the window, after its `y` and the `x` of its first pixel.
    pub(super) fn rows(
        &mut self,
    ) -> impl Iterator<Item = (usize, usize, &mut [skia::PremultipliedColorU8])> {
        let Rect { x, y, width, .. } = self.window();
        let rows = self.pixmap.pixels_mut().chunks_exact_mut(width as usize);
        (y as usize..).zip(rows).map(move |(y, row)| (y, x as usize, row))
    }

    pub fn frame(&self) -> Frame {
        Rect::of(self.size()).into()
    }

    /// Makes the canvas `width` by `height` units from now on, whatever its size in pixels.
    pub fn measure_as(&mut self, width: f32, height: f32) {
        let frame = self.frame();
        self.transform = Transform::from_scale(frame.width / width, frame.height / height);
    }

    /// Turns everything drawn from now on clockwise about a point.
    pub fn turn_about(&mut self, degrees: f32, x: f32, y: f32) {
        let (sin, cos) = (sine(degrees / 360.0), cosine(degrees / 360.0));
        let turn = Transform::from_row(cos, sin, -sin, cos, 0.0, 0.0);
        self.transform = self.transform.pre_translate(x, y).pre_concat(turn).pre_translate(-x, -y);
    }

    /// Puts an inked outline, `width` pixels wide, behind what has been painted. It is for art
    /// that is too small to be painted in bands.
    pub fn ink_around(&mut self, width: f32) {
        const STAMPS: u8 = 12;
        let mut silhouette = self.pixmap.clone();
        let ink = Colour::INK.channels().map(u32::from);
        for pixel in silhouette.data_mut().chunks_exact_mut(4) {
            let alpha = u32::from(pixel[3]);
            pixel.copy_from_slice(&ink.map(|channel| (channel * alpha / 255) as u8));
        }
        let paint = skia::PixmapPaint {
            blend_mode: skia::BlendMode::DestinationOver,
            quality: skia::FilterQuality::Bilinear,
            opacity: 1.0,
        };
        for turns in (0..STAMPS).map(|stamp| f32::from(stamp) / f32::from(STAMPS)) {
            let moved = Transform::from_translate(width * sine(turns), width * cosine(turns));
            self.pixmap.draw_pixmap(0, 0, silhouette.as_ref(), &paint, moved, None);
        }
    }

    pub fn fill(&mut self, path: &Path, brush: impl Into<Brush>) {
        self.pixmap.fill_path(
            path,
            &brush.into().paint(),
            FillRule::Winding,
            self.onto_window(),
            None,
        );
    }

    /// Strokes with round ends and corners.
    pub fn stroke(&mut self, path: &Path, width: f32, brush: impl Into<Brush>) {
        let stroke = skia::Stroke {
            width,
            line_cap: LineCap::Round,
            line_join: LineJoin::Round,
            ..skia::Stroke::default()
        };
        self.pixmap.stroke_path(path, &brush.into().paint(), &stroke, self.onto_window(), None);
    }

    pub fn rect(&mut self, frame: Frame, brush: impl Into<Brush>) {
        if let Some(rect) = skia::Rect::from_xywh(frame.x, frame.y, frame.width, frame.height) {
            self.fill(&PathBuilder::from_rect(rect), brush);
        }
    }

    pub fn round_rect(&mut self, frame: Frame, radius: f32, brush: impl Into<Brush>) {
        if let Some(path) = frame.rounded(radius) {
            self.fill(&path, brush);
        }
    }

    pub fn oval(&mut self, frame: Frame, brush: impl Into<Brush>) {
        let rect = skia::Rect::from_xywh(frame.x, frame.y, frame.width, frame.height);
        if let Some(path) = rect.and_then(PathBuilder::from_oval) {
            self.fill(&path, brush);
        }
    }

    /// Covers the canvas with a glow between two colours. A table of shades by squared
    /// distance does this several times faster than a gradient brush. The shade changes only from
    /// one small square to the next, which no eye can tell, so that most of the tiles repeat.
    pub fn flood(&mut self, centre: (f32, f32), radius: f32, inner: Colour, outer: Colour) {
        const SHADES: usize = 8192;
        const SQUARE: usize = 4;
        let (inner, outer) = (inner.channels().map(f32::from), outer.channels().map(f32::from));
        let shades: [_; SHADES] = std::array::from_fn(|index| {
            let out = (index as f32 / (SHADES - 1) as f32).sqrt();
            let [red, green, blue, alpha] = std::array::from_fn(|channel| {
                (inner[channel] + (outer[channel] - inner[channel]) * out + 0.5) as u8
            });
            skia::ColorU8::from_rgba(red, green, blue, alpha).premultiply()
        });
        let share = |at: usize, centre: f32| {
            let out = ((at - at % SQUARE + SQUARE / 2) as f32 - centre) / radius;
            (out * out * SHADES as f32) as usize
        };
        let across: Vec<_> = (0..self.size.width as usize).map(|x| share(x, centre.0)).collect();
        for (y, left, row) in self.rows() {
            let down = share(y, centre.1);
            for (pixel, across) in row.iter_mut().zip(&across[left..]) {
                *pixel = shades[(across + down).min(SHADES - 1)];
            }
        }
    }

    /// For art whose columns are all alike except within `edge` pixels of each side: paints just
    /// the two ends, and repeats the column between them.
    pub fn stretched(&mut self, edge: f32, paint: impl FnOnce(&mut Self)) {
        let (edge, Size { width, height }) = (edge as i32 + 2, self.size());
        if width <= 2 * edge + 1 {
            return paint(self);
        }
        let size = Size::new(2 * edge + 1, height);
        let mut narrow = Self::new(size, Rect { x: 0, width: size.width, ..self.window() }, None);
        paint(&mut narrow);
        let (edge, width) = (edge as usize, width as usize);
        for ((_, left, row), (.., ends)) in self.rows().zip(narrow.rows()) {
            for (x, pixel) in (left..).zip(row) {
                *pixel = ends[x.min(edge) + (x + edge + 1).saturating_sub(width)];
            }
        }
    }

    /// Sets every pixel to the colour that `shade` gives for it.
    pub fn plot(&mut self, shade: impl Fn(Point) -> Colour) {
        for (y, left, row) in self.rows() {
            for (x, pixel) in (left as i32..).zip(row) {
                let [red, green, blue, alpha] = shade(Point::new(x, y as i32)).channels();
                *pixel = skia::ColorU8::from_rgba(red, green, blue, alpha).premultiply();
            }
        }
    }

    /// The smallest rectangle that holds every pixel of the window that is not clear.
    pub fn inked_area(&self) -> Rect {
        let is_inked = |pixel: &skia::PremultipliedColorU8| pixel.alpha() != 0;
        let rows = (0..).zip(self.pixmap.pixels().chunks_exact(self.pixmap.width() as usize));
        let inked = rows.filter_map(|(y, row)| {
            let (first, last) = (row.iter().position(is_inked)?, row.iter().rposition(is_inked)?);
            Some(Rect::new(first as i32, y, (last - first + 1) as i32, 1))
        });
        inked.reduce(Rect::union).unwrap_or_default()
    }

    /// Gives a pixel of the window, counted in reading order, as premultiplied `0xAARRGGBB`.
    pub fn reader(&self) -> impl Fn(usize) -> u32 {
        let pixels: &[[u8; 4]] = bytemuck::cast_slice(self.pixmap.data());
        |index| u32::from_be_bytes(pixels[index]).rotate_right(8)
    }
}
