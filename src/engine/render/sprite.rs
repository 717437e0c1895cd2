//! Art as pixels: turned for the panel, trimmed, and with each row's solid part known.

use super::blend;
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
        let Some(start) = pixels.iter().position(|&pixel| pixel != 0) else {
            return Self::default();
        };
        let end = pixels.iter().rposition(|&pixel| pixel != 0).unwrap_or(start) + 1;
        let (mut solid, mut at) = (end..end, 0);
        for run in pixels.split(|pixel| pixel >> 24 != 0xff) {
            if run.len() > solid.len() && run.len() >= SHORTEST_COPY {
                solid = at..at + run.len();
            }
            at += run.len() + 1;
        }
        let [start, solid_start, solid_end, end] =
            [start, solid.start, solid.end, end].map(|x| x as u16);
        Self { start, solid_start, solid_end, end }
    }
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
            let (back, turned) = (rotation.inverse(), rotation.turn_size(size));
            let mut pixels = Vec::with_capacity(area.size().area());
            for y in area.y..area.bottom() {
                pixels.extend((area.x..area.right()).map(|x| {
                    let source = back.turn_point(Point::new(x, y), turned);
                    painted[(source.y * size.width + source.x) as usize]
                }));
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

    /// Draws the pixels that start at `from` over `target`.
    #[inline]
    pub fn draw_row(&self, from: Point, target: &mut [u32], opacity: u8) {
        let (left, length) = (from.x as usize, target.len());
        let source = &self.pixels[from.y as usize * self.area.width as usize + left..][..length];
        let row = self.rows[from.y as usize];
        let [start, solid_start, solid_end, end] =
            [row.start, row.solid_start, row.solid_end, row.end]
                .map(|x| usize::from(x).saturating_sub(left).min(length));
        if opacity == u8::MAX {
            blend::row_over(&mut target[start..solid_start], &source[start..solid_start]);
            target[solid_start..solid_end].copy_from_slice(&source[solid_start..solid_end]);
            blend::row_over(&mut target[solid_end..end], &source[solid_end..end]);
        } else {
            blend::faded_row_over(&mut target[start..end], &source[start..end], opacity);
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
