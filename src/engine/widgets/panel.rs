//! Panels, banners and the plan that menu-like screens share.

use std::fmt::Display;

use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::{cosine, fade_after, overshoot, progress, scaled, sine};
use crate::engine::paint::{Art, Brush, Canvas, PathBuilder, Sheet};
use crate::engine::scene::{Scene, Style};
use crate::engine::view::{TARGET, View};

/// A heading along the top, a row of buttons along the bottom, and a body between.
pub struct Form {
    pub heading: Rect,
    pub body: Rect,
    pub buttons: Rect,
}

impl Form {
    pub const GAP: i32 = 12;

    pub fn new(view: &View) -> Self {
        let gap = view.px(Self::GAP);
        // Very long screens keep their content together in the middle.
        let mut body = view.screen().at_most(view.px_size(900, 900)).inset(gap);
        let mut heading = body.cut_top(view.px(62));
        if view.size.height > view.px(700) {
            heading = body.cut_top(view.px(62));
        } else {
            // The corner is kept for the count of coins.
            heading = heading.inset_xy(view.px(96), 0);
        }
        let buttons = body.cut_bottom(view.px(TARGET));
        Self { heading, body: body.inset_xy(0, gap), buttons }
    }

    /// The place of a square way back on the left, and of a wide way forward on the right.
    pub fn back_and_forward(&self, view: &View) -> (Rect, Rect) {
        let mut row = self.buttons;
        let back = row.cut_left(view.px(TARGET + 16));
        (back, row.cut_right(view.px(340).min(row.width - view.px(Self::GAP))))
    }

    /// The same two places, with one more between them.
    pub fn three_buttons(&self, view: &View) -> (Rect, Rect, Rect) {
        let (gap, mut row) = (view.px(Self::GAP), self.buttons);
        let back = row.cut_left(view.px(TARGET + 16));
        row.cut_left(gap);
        let forward = row.cut_right(view.px(340).min(row.width * 56 / 100));
        row.cut_right(gap);
        (back, row.cut_right(row.width.min(view.px(290))), forward)
    }

    pub fn draw_heading(&self, scene: &mut Scene, view: &View, text: impl Display) {
        scene.text(
            self.heading,
            text,
            Style::sticker(view.px(42), Colour::YELLOW).dancing(view.now),
        );
    }
}

/// A dark, inked plate to set words and pictures on.
pub fn panel(scene: &mut Scene, view: &View, rect: Rect) {
    coloured_panel(scene, view, rect, Colour::NIGHT);
}

pub fn coloured_panel(scene: &mut Scene, view: &View, rect: Rect, colour: Colour) {
    plate(scene, view, rect, view.px(20), colour);
}

/// A panel with round ends.
pub fn pill(scene: &mut Scene, view: &View, rect: Rect, colour: Colour) {
    plate(scene, view, rect, rect.size().short_side() / 2, colour);
}

/// Words on a pill in the middle of `room`.
pub fn banner(scene: &mut Scene, view: &View, room: Rect, text: impl Display, colour: Colour) {
    let rect = room.at_most(view.px_size(400, 54));
    pill(scene, view, rect, colour);
    let style = Style::sticker(view.px(25), Colour::CREAM);
    scene.text(rect.inset_xy(view.px(22), 0).moved(0, -view.px(2)), text, style);
}

fn plate(scene: &mut Scene, view: &View, rect: Rect, radius: i32, colour: Colour) {
    fn paint(canvas: &mut Canvas, [radius, line, colour, _]: [u32; 4]) {
        let (radius, line, colour) = (radius as f32, line as f32, Colour(colour));
        canvas.stretched(radius.max(2.0 * line), |canvas| {
            let frame = canvas.frame();
            canvas.round_rect(frame, radius, Colour::INK);
            let rim = frame.inset(line);
            canvas.round_rect(
                rim,
                radius - line,
                rim.gradient(colour.lighter(32), colour.lighter(8)),
            );
            let face = rim.inset(line * 0.6);
            canvas.round_rect(face, radius - line * 1.6, face.gradient(colour, colour.darker(35)));
        });
    }
    let arguments = [radius as u32, view.px(3) as u32, colour.0];
    scene.sprite(Art::new(paint, rect.size(), arguments), rect.corner());
}

pub fn disc(diameter: i32, colour: Colour) -> Art {
    fn paint(canvas: &mut Canvas, [colour, ..]: [u32; 4]) {
        canvas.oval(canvas.frame(), Colour(colour));
    }
    Art::new(paint, Size::square(diameter), [colour.0])
}

/// A soft patch of shade, to stand a character on.
pub fn shadow(width: i32) -> Art {
    fn paint(canvas: &mut Canvas, _: [u32; 4]) {
        let (inner, outer) = (Colour::INK.with_alpha(170), Colour::INK.with_alpha(0));
        let frame = Rect::new(0, 0, 2, 2).into();
        canvas.measure_as(2.0, 2.0);
        canvas.oval(frame, Brush::Glow { centre: (1.0, 1.0), radius: 1.0, inner, outer });
    }
    Art::new(paint, Size::new(width, width / 4 + 1), [])
}

/// A gloved hand whose fingertip is at `tip`.
pub fn pointing_hand(scene: &mut Scene, tip: Point, side: i32, opacity: u8) {
    static HAND: Sheet = Sheet::new(include_str!("../../../assets/art/hand.svg"));
    fn paint(canvas: &mut Canvas, _: [u32; 4]) {
        HAND.fit(canvas);
        HAND.paint_whole(canvas);
    }
    let corner = tip - Point::new(side * 30 / 100, side * 8 / 100);
    scene.faded(Art::new(paint, Size::square(side), []), corner, opacity);
}

/// Words that drop into `rect`, stay a moment and are gone after `length`.
pub fn announce(
    scene: &mut Scene,
    view: &View,
    rect: Rect,
    text: impl Display,
    (age, length): (Millis, Millis),
) {
    if age < length {
        let drop = scaled(view.px(40), overshoot(progress(age, 280)) - 1.0);
        let style = Style::sticker(view.px(54), Colour::YELLOW).dancing(view.now);
        let opacity = fade_after(0.8, progress(age, length));
        scene.text(rect.moved(0, drop), text, style.ornament(opacity));
    }
}

/// A thin bar that is `share` full.
pub fn meter(scene: &mut Scene, mut rect: Rect, share: f32, colour: Colour) {
    scene.fill(rect, Colour::INK);
    scene.fill(rect.cut_left(scaled(rect.width, share.clamp(0.0, 1.0))), colour);
}

/// A ring that is `share` whole, clockwise from the top.
pub fn ring(side: i32, share: f32, colour: Colour) -> Art {
    const PARTS: u32 = 16;
    fn paint(canvas: &mut Canvas, [parts, colour, ..]: [u32; 4]) {
        canvas.measure_as(100.0, 100.0);
        let mut path = PathBuilder::new();
        path.move_to(50.0, 7.0);
        for turns in (1..=3 * parts).map(|point| point as f32 / (3 * PARTS) as f32) {
            path.line_to(50.0 + 43.0 * sine(turns), 50.0 - 43.0 * cosine(turns));
        }
        if let Some(path) = path.finish() {
            canvas.stroke(&path, 13.0, Colour::INK);
            canvas.stroke(&path, 7.5, Colour(colour));
        }
    }
    Art::new(paint, Size::square(side), [libm::ceilf(share * PARTS as f32) as u32, colour.0])
}
