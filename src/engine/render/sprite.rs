//! Art as pixels: turned for the panel, trimmed, and with each row's solid part known.

use std::ops::Range;

use super::blend::{self, BLOCK};
use crate::engine::geometry::{Point, Rect, Rotation, Size};
use crate::engine::paint::Canvas;

/// Shorter solid stretches are quicker to blend along with their edges than to copy apart.
const SHORTEST_COPY: usize = 16;

/// Pixels before `start` and from `end` on are clear. Those from `solid_start` up to `solid_end`
/// are opaque.
#[derive(Clone, Copy, Default)]
struct Row {
    start: u16,
    solid_start: u16,
    solid_end: u16,
    end: u16,
}

impl Row {
    fn of(pixels: &[u32]) -> Self {
        let Some(mut start) = pixels.iter().position(|&pixel| pixel != 0) else {
            return Self::default();
        };
        let mut end = pixels.iter().rposition(|&pixel| pixel != 0).unwrap_or(start) + 1;
        let mut solid = longest_opaque_run(pixels);
        // Edges are blended in whole blocks, so they take what they need from the solid part.
        solid.start = start + solid.start.saturating_sub(start).next_multiple_of(BLOCK);
        solid.end = end.saturating_sub((end - solid.end).next_multiple_of(BLOCK));
        if solid.len() < SHORTEST_COPY {
            // A sliver is widened to one block, since clear pixels blend to nothing.
            end = end.max(start + BLOCK).min(pixels.len());
            start = start.min(end.saturating_sub(BLOCK));
            solid = end..end;
        }
        let [start, solid_start, solid_end, end] =
            [start, solid.start, solid.end, end].map(|x| x as u16);
        Self { start, solid_start, solid_end, end }
    }
}

fn longest_opaque_run(pixels: &[u32]) -> Range<usize> {
    // Scenery is opaque throughout, and this way of finding that out is vectorised.
    if pixels.iter().fold(u32::MAX, |all, pixel| all & pixel) >> 24 == 0xff {
        return 0..pixels.len();
    }
    let (mut longest, mut at) = (0..0, 0);
    for run in pixels.split(|pixel| pixel >> 24 != 0xff) {
        if run.len() > longest.len() {
            longest = at..at + run.len();
        }
        at += run.len() + 1;
    }
    longest
}

pub struct Sprite {
    /// Where the trimmed pixels lie within the turned art.
    area: Rect,
    pixels: Vec<u32>,
    rows: Vec<Row>,
}

impl Sprite {
    pub fn new(canvas: Canvas, rotation: Rotation) -> Self {
        let size = canvas.size();
        let painted = canvas.into_pixels();
        let inked = inked_area(&painted, size);
        let area = rotation.turn_rect(inked, size);
        let pixels = if rotation == Rotation::None && inked == Rect::of(size) {
            painted
        } else {
            let source = |x, y| {
                let at = rotation.inverse().turn_point(Point::new(x, y), rotation.turn_size(size));
                at.y * size.width + at.x
            };
            let (mut pixels, step) =
                (Vec::with_capacity(area.size().area()), source(1, 0) - source(0, 0));
            for first in (area.y..area.bottom()).map(|y| source(area.x, y)) {
                pixels.extend((0..area.width).map(|x| painted[(first + x * step) as usize]));
            }
            pixels
        };
        let rows = pixels.chunks_exact(area.width.max(1) as usize).map(Row::of).collect();
        Self { area, pixels, rows }
    }

    pub fn offset(&self) -> Point {
        self.area.corner()
    }

    pub fn size(&self) -> Size {
        self.area.size()
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.pixels[..]) + size_of_val(&self.rows[..])
    }

    /// Whether nothing shows through `rect`, which lies within the sprite.
    pub fn is_opaque_in(&self, rect: Rect) -> bool {
        self.rows[rect.y as usize..rect.bottom() as usize].iter().all(|row| {
            i32::from(row.solid_start) <= rect.x && i32::from(row.solid_end) >= rect.right()
        })
    }

    /// Draws `part` of the sprite over `target`, whose rows are `pitch` apart.
    #[inline(always)]
    pub fn draw(&self, part: Rect, opacity: u8, target: &mut [u32], pitch: usize) {
        let (left, width, own_pitch) =
            (part.x as usize, part.width as usize, self.area.width as usize);
        let pixels = &self.pixels[part.y as usize * own_pitch + left..];
        for (line, row) in self.rows[part.y as usize..part.bottom() as usize].iter().enumerate() {
            let (source, target) =
                (&pixels[line * own_pitch..][..width], &mut target[line * pitch..][..width]);
            let within = |x: u16| usize::from(x).saturating_sub(left).min(width);
            let (start, end) = (within(row.start), within(row.end));
            let solid = within(row.solid_start)..within(row.solid_end);
            if opacity < u8::MAX {
                blend::row_over(&mut target[start..end], &source[start..end], opacity);
            } else if solid.len() == width {
                target.copy_from_slice(source);
            } else if solid.is_empty() {
                blend::row_over(&mut target[start..end], &source[start..end], u8::MAX);
            } else {
                blend::row_over(
                    &mut target[start..solid.start],
                    &source[start..solid.start],
                    u8::MAX,
                );
                blend::row_over(&mut target[solid.end..end], &source[solid.end..end], u8::MAX);
                target[solid.clone()].copy_from_slice(&source[solid]);
            }
        }
    }
}

/// The smallest rectangle that holds every pixel that is not clear.
fn inked_area(pixels: &[u32], size: Size) -> Rect {
    let rows = (0..).zip(pixels.chunks_exact(size.width as usize));
    rows.filter_map(|(y, row)| {
        let start = row.iter().position(|&pixel| pixel != 0)?;
        let last = row.iter().rposition(|&pixel| pixel != 0)?;
        Some(Rect::new(start as i32, y, (last - start + 1) as i32, 1))
    })
    .reduce(Rect::union)
    .unwrap_or_default()
}
