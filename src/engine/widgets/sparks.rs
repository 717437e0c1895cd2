//! Particles and pop-ups. None keeps any state: each is drawn from its age and a seed.

use std::fmt::Display;

use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::{
    cosine, ease_out, fade_after, phase, progress, scaled, scatter, sine, wave,
};
use crate::engine::paint::{Art, Canvas, Frame, PathBuilder};
use crate::engine::scene::{Scene, Style};
use crate::engine::view::View;

const PARTY: [Colour; 5] =
    [Colour::YELLOW, Colour::CORAL, Colour::TEAL, Colour::CREAM, Colour::SKY];

/// A five-pointed star with an inked edge.
pub fn star(side: i32, colour: Colour) -> Art {
    fn paint(canvas: &mut Canvas, [colour, ..]: [u32; 4]) {
        canvas.measure_as(100.0, 100.0);
        let mut path = PathBuilder::new();
        path.move_to(50.0, 14.0);
        for point in 1..10_u8 {
            let (turns, radius) = (f32::from(point) / 10.0, [39.0, 19.0][usize::from(point % 2)]);
            path.line_to(50.0 + radius * sine(turns), 53.0 - radius * cosine(turns));
        }
        path.close();
        if let Some(path) = path.finish() {
            canvas.stroke(&path, 22.0, Colour::INK);
            canvas.stroke(&path, 8.0, Colour(colour));
            canvas.fill(&path, Colour(colour));
        }
    }
    Art::new(paint, Size::square(side), [colour.0])
}

/// A four-pointed glint.
pub fn twinkle(side: i32, colour: Colour) -> Art {
    fn paint(canvas: &mut Canvas, [colour, ..]: [u32; 4]) {
        canvas.measure_as(2.0, 2.0);
        let mut path = PathBuilder::new();
        path.move_to(1.0, 0.0);
        for (x, y) in [(2.0, 1.0), (1.0, 2.0), (0.0, 1.0), (1.0, 0.0)] {
            path.quad_to(1.0, 1.0, x, y);
        }
        if let Some(path) = path.finish() {
            canvas.fill(&path, Colour(colour));
        }
    }
    Art::new(paint, Size::square(side), [colour.0])
}

/// Stars that fly out to `reach` pixels from `centre`, and fall as they fade.
pub fn burst(scene: &mut Scene, centre: Point, reach: i32, age: Millis, seed: u64) {
    const LENGTH: Millis = 520;
    const STARS: u64 = 8;
    if age >= LENGTH {
        return;
    }
    let done = progress(age, LENGTH);
    for index in 0..STARS {
        let turns = (index as f32 + scatter(seed, index)) / STARS as f32;
        let out = (0.3 + 0.7 * ease_out(done)) * (0.7 + 0.3 * scatter(!seed, index));
        let offset = Point::new(
            scaled(reach, out * sine(turns)),
            scaled(reach, out * cosine(turns) + 0.3 * done * done),
        );
        let art = star(reach * (4 + index as i32 % 2 * 2) / 16, PARTY[index as usize % 4]);
        scene.faded_centred(art, centre + offset, fade_after(0.55, done));
    }
}

/// Stars that circle a dazed head.
pub fn dizzy(scene: &mut Scene, centre: Point, radius: i32, now: Millis) {
    for index in 0..3_u8 {
        let turns = phase(now, 900) + f32::from(index) / 3.0;
        let offset = Point::new(scaled(radius, sine(turns)), scaled(radius, 0.3 * cosine(turns)));
        scene.centred(star(radius * 2 / 3, Colour::YELLOW), centre + offset);
    }
}

/// Words that jump up from `from` and fade, kept on the screen.
pub fn pop_up(scene: &mut Scene, view: &View, from: Point, text: impl Display, age: Millis) {
    const LENGTH: Millis = 750;
    if age < LENGTH {
        let done = progress(age, LENGTH);
        let size = view.px_size(120, 28);
        let mut rect = Rect::around(from, size).moved(0, -scaled(view.px(44), ease_out(done)));
        rect.x = rect.x.min(view.size.width - size.width).max(0);
        rect.y = rect.y.max(view.px(6));
        let style = Style::sticker(size.height, Colour::YELLOW).ornament(fade_after(0.65, done));
        scene.text(rect, text, style);
    }
}

/// One shower of paper over the whole screen.
pub fn confetti(scene: &mut Scene, view: &View, age: Millis) {
    fn paint(canvas: &mut Canvas, [colour, tilt, ..]: [u32; 4]) {
        canvas.measure_as(20.0, 20.0);
        canvas.turn_about(tilt as f32 * 30.0, 10.0, 10.0);
        canvas.round_rect(Frame::new(2.0, 6.0, 16.0, 8.0), 2.0, Colour(colour));
    }
    const PIECES: u64 = 70;
    let side = view.px(20);
    for index in 0..PIECES {
        let (delay, fall) = (scatter(3, index) * 1500.0, 1700.0 + scatter(4, index) * 1200.0);
        let fallen = (age.min(60_000) as f32 - delay) / fall;
        if (0.0..1.0).contains(&fallen) {
            let sway = scaled(side, wave(age + 130 * index, 1100));
            let at = Point::new(
                scaled(view.size.width, scatter(5, index)) + sway,
                scaled(view.size.height + 2 * side, fallen) - side,
            );
            let arguments =
                [PARTY[index as usize % PARTY.len()].0, ((age / 80 + index) % 6) as u32];
            scene.centred(Art::new(paint, Size::square(side), arguments), at);
        }
    }
}
