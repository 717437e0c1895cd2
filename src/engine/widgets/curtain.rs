//! The curtain that parts on a new screen.
//!
//! Its pleats stand still and go one by one, so each frame draws only the strips that it uncovers.
//! A fade would draw the whole screen in every frame.

use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::cosine;
use crate::engine::paint::{Art, Canvas};
use crate::engine::scene::Scene;

/// In pixels. The renderer skips what lies behind a pleat most easily if it is whole tiles wide.
const NARROWEST_PLEAT: i32 = 32;
const MOST_PLEATS: i32 = 25;
/// So that the first frame already shows something of the screen.
const OPEN_AT_FIRST: f32 = 0.16;

/// `opened` runs from 0 to 1.
pub fn curtain(scene: &mut Scene, colour: Colour, opened: f32) {
    let Size { width, height } = scene.size();
    let pleat = Size::new(NARROWEST_PLEAT.max(width / MOST_PLEATS / 8 * 8), height);
    let count = (width + pleat.width - 1) / pleat.width;
    let a_side = libm::ceilf((count / 2) as f32 * (1.0 - OPEN_AT_FIRST) * (1.0 - opened)) as i32;
    for index in (0..a_side).chain(count - a_side..count) {
        scene.sprite(Art::new(paint_pleat, pleat, [colour.0]), Point::new(index * pleat.width, 0));
    }
    if a_side > 0 {
        let hem = pleat.width / 8;
        for x in [a_side * pleat.width - hem, (count - a_side) * pleat.width] {
            scene.fill(Rect::new(x, 0, hem, height), Colour::YELLOW);
        }
    }
}

fn paint_pleat(canvas: &mut Canvas, [colour, ..]: [u32; 4]) {
    let width = canvas.size().width;
    let shade = |x| Colour(colour).darker((27.0 + 21.0 * cosine(x as f32 / width as f32)) as _);
    let shades: Vec<_> = (0..width).map(shade).collect();
    canvas.plot(|at| shades[at.x as usize]);
}
