//! Scales a picture whose rows come one at a time and in any order, so that it is never held whole.
//! The libraries that scale pictures all want the whole, which at 50 megapixels is 200 MB.

use resvg::tiny_skia::{FilterQuality, Pixmap, PixmapPaint, Transform};

use super::size::{blank, size_of};
use crate::engine::geometry::Size;

/// Premultiplied red, green, blue and alpha.
type Sum = [f32; 4];
/// For each place in the source, the places in the result that it adds to, and by what weight.
type Weights = Vec<Vec<(usize, f32)>>;

/// A Catmull-Rom filter, widened to cover every pixel when it scales down.
pub struct Resampler {
    size: Size,
    across: Weights,
    down: Weights,
    row: Vec<Sum>,
    sums: Vec<Sum>,
}

impl Resampler {
    pub fn new(from: Size, to: Size) -> Self {
        Self {
            size: to,
            across: weights(from.width, to.width),
            down: weights(from.height, to.height),
            row: vec![[0.0; 4]; to.width as usize],
            sums: vec![[0.0; 4]; to.area()],
        }
    }

    /// Takes premultiplied pixels of row `y`: that at `first`, and then one in every `step`.
    pub fn add(
        &mut self,
        y: usize,
        (first, step): (usize, usize),
        pixels: impl Iterator<Item = [u8; 4]>,
    ) {
        let (row, across, mut x) = (&mut self.row[..], &self.across[..], first);
        row.fill([0.0; 4]);
        for [red, green, blue, alpha] in pixels {
            let pixel = [red as f32, green as f32, blue as f32, alpha as f32];
            for &(to, weight) in &across[x] {
                add_weighted(&mut row[to], &pixel, weight);
            }
            x += step;
        }
        for &(to, weight) in &self.down[y] {
            for (sum, pixel) in self.sums[to * row.len()..].iter_mut().zip(&*row) {
                add_weighted(sum, pixel, weight);
            }
        }
    }

    pub fn finish(self) -> Pixmap {
        let mut pixmap = blank(self.size);
        for (pixel, sum) in pixmap.data_mut().chunks_exact_mut(4).zip(self.sums) {
            // The filter overshoots at edges, and a premultiplied colour cannot exceed its alpha.
            let alpha = (sum[3] + 0.5) as u8;
            pixel.copy_from_slice(&sum.map(|value| ((value + 0.5) as u8).min(alpha)));
        }
        pixmap
    }
}

#[inline(always)]
fn add_weighted(sum: &mut Sum, pixel: &Sum, weight: f32) {
    sum[0] += pixel[0] * weight;
    sum[1] += pixel[1] * weight;
    sum[2] += pixel[2] * weight;
    sum[3] += pixel[3] * weight;
}

fn weights(from: i32, to: i32) -> Weights {
    let ratio = f64::from(from) / f64::from(to);
    let (spread, mut weights) = (ratio.max(1.0), vec![Vec::new(); from as usize]);
    for target in 0..to as usize {
        let centre = (target as f64 + 0.5) * ratio;
        let end = ((centre + 2.0 * spread) as usize + 1).min(from as usize);
        let taps = ((centre - 2.0 * spread) as usize..end)
            .map(|source| (source, catmull_rom((source as f64 + 0.5 - centre) / spread)))
            .filter(|&(_, weight)| weight != 0.0);
        let total: f64 = taps.clone().map(|(_, weight)| weight).sum();
        taps.for_each(|(source, weight)| weights[source].push((target, (weight / total) as f32)));
    }
    weights
}

fn catmull_rom(distance: f64) -> f64 {
    match distance.abs() {
        x if x < 1.0 => (1.5 * x - 2.5) * x * x + 1.0,
        x if x < 2.0 => ((2.5 - 0.5 * x) * x - 4.0) * x + 2.0,
        _ => 0.0,
    }
}

/// Bilinear, halving step by step to keep thin lines. Small PNG logos have been shown this way
/// since the first release, and keep their very pixels.
pub fn by_halves(mut source: Pixmap, size: Size) -> Pixmap {
    while size_of(&source).width > 2 * size.width {
        let Size { width, height } = size_of(&source);
        source = stretched(&source, Size::new((width + 1) / 2, (height + 1) / 2));
    }
    stretched(&source, size)
}

fn stretched(source: &Pixmap, size: Size) -> Pixmap {
    let scale = |to: i32, from: u32| to as f32 / from as f32;
    let fit = Transform::from_scale(
        scale(size.width, source.width()),
        scale(size.height, source.height()),
    );
    let paint = PixmapPaint { quality: FilterQuality::Bilinear, ..PixmapPaint::default() };
    let mut target = blank(size);
    target.draw_pixmap(0, 0, source.as_ref(), &paint, fit, None);
    target
}
