//! Nothing flashes more than three times a second, by the general threshold of WCAG 2.3.1.

use std::collections::VecDeque;

use super::Harness;
use crate::arcade::Setup;
use crate::engine::Millis;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::render::{PixelFormat, Renderer, Surface};
use crate::engine::scene::Scene;
use crate::games;

pub const SCREEN: Size = Size::new(200, 120);
const FRAME: Millis = 33;

/// One pixel's luminance at its latest peak or trough, and when it has swung lately.
#[derive(Clone, Default)]
struct Pixel {
    extreme: f32,
    is_rising: bool,
    swings: VecDeque<Millis>,
}

struct Meter {
    pixels: Vec<Pixel>,
    /// The largest share of any ninth of the screen that has flashed too fast at once.
    worst: f32,
    flashing: Vec<(Point, Millis)>,
}

impl Meter {
    fn new() -> Self {
        Self { pixels: vec![Pixel::default(); SCREEN.area()], worst: 0.0, flashing: Vec::new() }
    }

    fn see(&mut self, now: Millis, changed: &[Rect], bgrx: &[u8]) {
        for at in changed.iter().flat_map(|rect| {
            (0..rect.size().area()).map(|i| rect.corner() + rect.size().cell_at(i))
        }) {
            let index = SCREEN.index_of(at).unwrap();
            let linear = |channel: usize| (f32::from(bgrx[4 * index + channel]) / 255.0).powf(2.2);
            let luminance = 0.0722 * linear(0) + 0.7152 * linear(1) + 0.2126 * linear(2);
            let pixel = &mut self.pixels[index];
            if (luminance > pixel.extreme) == pixel.is_rising {
                pixel.extreme = luminance;
            } else if (luminance - pixel.extreme).abs() >= 0.1 {
                (pixel.extreme, pixel.is_rising) = (luminance, !pixel.is_rising);
                pixel.swings.retain(|&then| then + 1000 > now);
                pixel.swings.push_back(now);
                // A flash is a swing there and back.
                if pixel.swings.len() > 6 {
                    self.flashing.push((at, now));
                }
            }
        }
        self.flashing.retain(|&(_, then)| then + 100 > now);
        let window = Size::new(SCREEN.width / 3, SCREEN.height / 3);
        for corner in (0..25).map(|index| Size::square(5).cell_at(index)) {
            let window = Rect::at(
                Point::new(corner.x * window.width / 2, corner.y * window.height / 2),
                window,
            );
            let mut within: Vec<_> = self
                .flashing
                .iter()
                .filter(|(at, _)| window.contains(*at))
                .map(|(at, _)| (at.x, at.y))
                .collect();
            within.sort_unstable();
            within.dedup();
            self.worst = self.worst.max(within.len() as f32 / window.size().area() as f32);
        }
    }
}

pub fn assert_calm(cabinet: &mut Harness, length: Millis) {
    let surface = Surface::packed(SCREEN, PixelFormat::XRGB8888);
    let (mut renderer, mut scene, mut pixels) =
        (Renderer::new(surface), Scene::default(), vec![0; surface.length()]);
    let mut meter = Meter::new();
    for frame in 0..length / FRAME {
        cabinet.play(&format!("wait {FRAME}ms")).script.arcade().draw(&mut scene);
        let changed = renderer.draw(&scene, &mut pixels).to_vec();
        meter.see(frame * FRAME, &changed, &pixels);
        assert!(
            meter.worst < 0.25,
            "{} flashes at {} ms",
            cabinet.state()["screen"],
            frame * FRAME
        );
    }
}

#[test]
fn the_meter_passes_three_flashes_a_second_and_catches_four() {
    for (period, is_caught) in [(340, false), (250, true)] {
        let mut meter = Meter::new();
        for now in (0..2000).step_by(FRAME as usize) {
            let shade = if now % period < period / 2 { 40 } else { 160 };
            meter.see(now, &[Rect::new(10, 10, 50, 30)], &vec![shade; 4 * SCREEN.area()]);
        }
        assert_eq!(meter.worst >= 0.25, is_caught);
    }
}

#[test]
fn attract_mode_does_not_flash() {
    assert_calm(&mut Harness::from(Setup::on_screen(SCREEN)), 74_000);
}

#[test]
fn every_mode_is_free_of_flashes_from_its_start_to_its_result() {
    for (game, mode) in games::modes() {
        let begin = || {
            let mut cabinet = Harness::from(Setup::on_screen(SCREEN));
            cabinet
                .play("set cabinet.difficulty hard; set labyrinth.levels 2; bot casual")
                .start_mode(game.name, mode.name);
            cabinet
        };
        let length = begin().play(&format!("until {}", game.over_screen)).script.arcade().now();
        assert_calm(&mut begin(), length + 5000);
    }
}
