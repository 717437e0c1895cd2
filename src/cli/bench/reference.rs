//! A scene that any renderer can draw, so that costs can be compared. `docs/performance.md`
//! describes it.

use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::paint::{Art, Canvas};
use crate::engine::scene::Scene;

pub const FRAMES: i32 = 600;

fn paint_background(canvas: &mut Canvas, _: [u32; 4]) {
    let Size { width, height } = canvas.size();
    canvas.plot(|Point { x, y }| {
        let grain = (x ^ y) % 32;
        let rgb = [20 + 120 * x / width, 30 + 120 * y / height, 90 + 40 * ((x / 16 + y / 16) % 2)];
        colour(rgb.map(|channel| channel + grain), 255)
    });
}

fn paint_disc(canvas: &mut Canvas, [red, green, blue, peak]: [u32; 4]) {
    let (side, peak) = (canvas.size().width, peak as i32);
    let whole = side * side;
    canvas.plot(|Point { x, y }| {
        let out = ((2 * x + 1 - side).pow(2) + (2 * y + 1 - side).pow(2)).min(whole);
        let shaded =
            [red, green, blue].map(|channel| channel as i32 * (255 - 96 * out / whole) / 255);
        colour(shaded, peak.min(4 * peak * (whole - out) / whole))
    });
}

/// Each octal digit of `rows` is three cells, top row first.
fn paint_glyph(canvas: &mut Canvas, [rows, ..]: [u32; 4]) {
    let cell = canvas.size().width / 3;
    canvas.plot(|Point { x, y }| {
        let is_set = (rows >> (14 - 3 * (y / cell) - x / cell)) & 1 == 1;
        if is_set { Colour::WHITE } else { Colour(0) }
    });
}

fn colour([red, green, blue]: [i32; 3], alpha: i32) -> Colour {
    Colour(u32::from_be_bytes([alpha, red, green, blue].map(|channel| channel as u8)))
}

pub fn draw(scene: &mut Scene, size: Size, frame: i32) {
    const SCORE: [u32; 5] = [0o34216, 0o34443, 0o25552, 0o65655, 0o74647];
    const DIGITS: [u32; 10] =
        [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];
    let Size { width, height } = size;
    let (sprite, particle, cell, step) = (height / 5, height / 40, height / 80, height / 240);
    let triangle = |time: i32, reach: i32| (time % (4 * reach) - 2 * reach).abs() - reach;

    scene.begin(size);
    scene.sprite(Art::new(paint_background, size, []), Point::default());
    for index in 0..9 {
        let arguments =
            [255 - 20 * index, 60 + 83 * index % 196, 40 + 25 * index, 255].map(|n| n as u32);
        let centre = Point::new(width * (index % 3 + 1) / 4, height * (index / 3 + 1) / 4);
        let swing = Point::new(triangle(frame + 10 * index, 20), triangle(frame + 3 * index, 10));
        let corner = Rect::around(centre, Size::square(sprite)).corner();
        let moved = swing.times(if index % 4 == 0 { step } else { 0 });
        scene.sprite(Art::new(paint_disc, Size::square(sprite), arguments), corner + moved);
    }
    for index in 0..40 {
        let corner = Point::new(
            (width * index / 40 + step * frame * (1 + index % 3)) % (width - particle),
            (height * (17 * index % 40) / 40 + step * frame * (1 + index % 4))
                % (height - particle),
        );
        scene.sprite(Art::new(paint_disc, Size::square(particle), [255, 230, 120, 160]), corner);
    }
    let score = 1370 * (frame / 30);
    let digits = (0..6).rev().map(|place| DIGITS[(score / 10_i32.pow(place) % 10) as usize]);
    for (place, rows) in (0..).zip(SCORE).chain((6..).zip(digits)) {
        let corner = Point::new(2 * cell + 4 * cell * place, 2 * cell);
        scene.sprite(Art::new(paint_glyph, Size::new(3 * cell, 5 * cell), [rows]), corner);
    }
}
