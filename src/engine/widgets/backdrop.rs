//! The sunburst behind every screen, and the stars that drift over it.

use super::sparks;
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Rect};
use crate::engine::motion::{cosine, phase, scaled, scatter, sine, wave};
use crate::engine::paint::{Art, Canvas, PathBuilder};
use crate::engine::scene::Scene;
use crate::engine::view::View;

/// One translucent picture serves every tint, since a screenful is a lot to paint and to keep.
pub fn backdrop(scene: &mut Scene, tint: Colour) {
    scene.fill(Rect::of(scene.size()), tint);
    scene.sprite(Art::new(paint, scene.size(), []), Point::default());
}

fn paint(canvas: &mut Canvas, _: [u32; 4]) {
    const RAYS: u8 = 14;
    let frame = canvas.frame();
    let centre = (frame.width / 2.0, frame.height * 0.46);
    let radius = libm::hypotf(frame.width, frame.height) * 0.56;
    canvas.flood(centre, radius, Colour::INK.with_alpha(0), Colour::INK);

    let mut rays = PathBuilder::new();
    for ray in 0..RAYS {
        rays.move_to(centre.0, centre.1);
        for edge in [0.25, 0.75] {
            let turns = (f32::from(ray) + edge) / f32::from(RAYS);
            rays.line_to(
                centre.0 + 2.0 * radius * sine(turns),
                centre.1 + 2.0 * radius * cosine(turns),
            );
        }
        rays.close();
    }
    if let Some(rays) = rays.finish() {
        canvas.fill(&rays, Colour::LILAC.with_alpha(14));
    }
}

/// `now` is the cabinet's clock, so that the stars carry on from one screen to the next.
pub fn drifting_stars(scene: &mut Scene, view: &View, now: Millis) {
    const STARS: u64 = 14;
    for index in 0..STARS {
        let side = view.px(10 + 5 * (index % 3) as i32);
        let period = 26_000 - 5000 * (index % 3) + 370 * index;
        let height = 1.0 - phase(now + (scatter(1, index) * period as f32) as Millis, period);
        let across = (index as f32 + scatter(2, index)) / STARS as f32;
        let at = Point::new(
            scaled(view.size.width, across) + scaled(view.px(8), wave(now + 900 * index, 5200)),
            scaled(view.size.height + 2 * side, height) - side,
        );
        scene.faded_centred(sparks::twinkle(side, Colour::CREAM), at, 70 + 30 * (index % 3) as u8);
    }
}
