//! A renderer with the two threads that paint for it, and the choice of when a frame is fit to show.

use std::io;

use super::painter::Painter;
use super::prefetch::Prefetcher;
use crate::engine::Millis;
use crate::engine::render::{Renderer, Surface};
use crate::engine::scene::Scene;

/// The last frame stays up this long for art that is on its way, so that a new digit or pose does
/// not blink. After that, what is ready is shown.
const LONGEST_HOLD: Millis = 50;

pub struct LiveRenderer {
    pub renderer: Renderer,
    pub prefetcher: Prefetcher,
    pub painter: Painter,
    /// Since when the scenes have lacked art.
    lacking_since: Option<Millis>,
}

impl LiveRenderer {
    /// `slowdown` is 1, but for a benchmark that imitates a slower board.
    pub fn start(surface: Surface, slowdown: u32) -> io::Result<Self> {
        let renderer = Renderer::new(surface);
        let (prefetcher, painter) = (
            Prefetcher::open(renderer.cache(), slowdown),
            Painter::start(renderer.cache(), slowdown)?,
        );
        Ok(Self { renderer, prefetcher, painter, lacking_since: None })
    }

    /// Takes the next scene, and has what it lacks painted. Returns whether to compose it now.
    pub fn update(&mut self, scene: &Scene, now: Millis) -> bool {
        match self.renderer.update(scene) {
            [] => self.lacking_since = None,
            lacking => {
                self.painter.request(lacking, scene.image_shown());
                self.lacking_since.get_or_insert(now);
            }
        }
        self.lacking_since.is_none_or(|since| now >= since + LONGEST_HOLD)
    }

    pub fn is_lacking(&self) -> bool {
        self.lacking_since.is_some()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;
    use crate::engine::colour::Colour;
    use crate::engine::geometry::{Point, Rect, Size};
    use crate::engine::paint::{Art, Canvas};
    use crate::engine::render::PixelFormat;

    #[test]
    fn however_slow_the_painter_a_frame_waits_briefly_and_then_shows_what_is_ready() {
        static MAY_PAINT: Barrier = Barrier::new(2);
        fn paint(canvas: &mut Canvas, _: [u32; 4]) {
            MAY_PAINT.wait();
            canvas.plot(|_| Colour::WHITE);
        }
        let surface = Surface::packed(Size::square(16), PixelFormat::XRGB8888);
        let (mut live, mut scene) = (LiveRenderer::start(surface, 1).unwrap(), Scene::default());
        scene.begin(surface.size);
        scene.fill(Rect::of(surface.size), Colour::rgb(0x40));
        scene.sprite(Art::new(paint, surface.size, []), Point::default());
        let mut pixels = vec![0; surface.length()];
        let mut blue_at = |now| {
            live.update(&scene, now).then(|| live.renderer.compose(&mut pixels, &[]));
            pixels[0]
        };
        assert_eq!([0, LONGEST_HOLD - 1, LONGEST_HOLD].map(&mut blue_at), [0, 0, 0x40]);
        MAY_PAINT.wait();
        while blue_at(LONGEST_HOLD) != 0xff {
            std::thread::yield_now();
        }
    }
}
