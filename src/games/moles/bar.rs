//! The bar of readings along the bottom, and the rope that shows who leads a duel.

use std::fmt::Display;

use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::{arc, progress, scaled};
use crate::engine::paint::{Art, Canvas, Frame};
use crate::engine::scene::{Align, Scene, Style};
use crate::engine::view::View;
use crate::engine::widgets::{coloured_panel, disc, meter, panel, pill};
use crate::games::hud::HURRY;
use crate::games::{ScoresToBeat, versus};
use crate::input::Player;

pub struct Bar {
    room: Rect,
    cells: usize,
}

impl Bar {
    /// Draws the plate, and a strip that is `left` full. The game ends when that has drained.
    pub fn draw(scene: &mut Scene, view: &View, rect: Rect, cells: usize, left: f32) -> Self {
        panel(scene, view, rect);
        let mut room = rect.inset_xy(view.px(10), view.px(6));
        let strip = room.cut_bottom(view.px(6)).moved(0, -view.px(1)).inset_xy(view.px(8), 0);
        meter(scene, strip, left, if left > 0.25 { Colour::TEAL } else { Colour::CORAL });
        Self { room, cells }
    }

    pub fn cell(&self, view: &View, index: usize) -> Rect {
        self.room.cell(self.cells, 1, view.px(4), index)
    }

    /// Sets a cell off from the others.
    pub fn highlight(&self, scene: &mut Scene, view: &View, index: usize, colour: Colour) {
        coloured_panel(scene, view, self.cell(view, index).inset(-view.px(2)), colour);
    }

    /// Returns the room that is left for the value, and how to align it.
    fn caption(
        &self,
        scene: &mut Scene,
        view: &View,
        index: usize,
        (key, colour): (&'static str, Colour),
    ) -> (Rect, Align) {
        let mut cell = self.cell(view, index).inset_xy(view.px(4), 0);
        let style = Style::plain(view.px(17), colour);
        if cell.height > view.px(60) {
            scene.text(cell.cut_top(view.px(32)), view.word(key), style);
            return (cell, Align::Centre);
        }
        // Side by side, the two keep close to each other, and so apart from their neighbours.
        let words =
            cell.cut_left(cell.width * if cell.width < view.px(130) { 58 } else { 47 } / 100);
        scene.text(words, view.word(key), style.aligned(Align::Right));
        cell.cut_left(view.px(6));
        (cell, Align::Left)
    }

    /// The value hops for a moment after it has changed.
    pub fn reading(
        &self,
        scene: &mut Scene,
        view: &View,
        (index, caption): (usize, &'static str),
        (value, colour, age): (impl Display, Colour, Millis),
    ) {
        let (room, align) = self.caption(scene, view, index, (caption, Colour::LILAC.lighter(30)));
        let hop = scaled(view.px(4), arc(progress(age, 200)));
        scene.text(room.moved(0, -hop), value, Style::sticker(view.px(25), colour).aligned(align));
    }

    pub fn best(&self, scene: &mut Scene, view: &View, index: usize, to_beat: ScoresToBeat) {
        if to_beat.is_celebrated(view.now) {
            self.highlight(scene, view, index, Colour::CORAL);
        }
        let (room, align) = self.caption(scene, view, index, to_beat.caption(view.now));
        to_beat.draw_score(scene, view, room, (24, align));
    }
}

/// A lead of this many hits pulls the knot all the way over.
const LONGEST_LEAD: f32 = 10.0;

/// A tug of war, whose knot shows the seconds left. `lead` is the second player's, in hits.
pub fn draw_rope(scene: &mut Scene, view: &View, mut rect: Rect, lead: f32, left: Millis) {
    fn paint(canvas: &mut Canvas, _: [u32; 4]) {
        let frame = canvas.frame();
        let side = frame.height;
        canvas.rect(frame, Colour::INK);
        for twist in 0..(frame.width / side * 1.25) as u16 + 2 {
            let x = f32::from(twist) * side * 0.8;
            let upright = canvas.transform;
            canvas.turn_about(38.0, x, side / 2.0);
            let strand = Frame::new(x - side * 0.27, 0.0, side * 0.54, side);
            canvas.oval(strand, strand.gradient(Colour::rgb(0xffe0a0), Colour::rgb(0xc98a45)));
            canvas.transform = upright;
        }
    }
    let ends = [rect.cut_left(rect.height), rect.cut_right(rect.height)];
    let rope = rect.inset_xy(-view.px(10), 0).at_most(Size::new(i32::MAX, view.px(15)));
    scene.sprite(Art::new(paint, rope.size(), []), rope.corner());
    pill(scene, view, rect.at_most(view.px_size(9, 34)), Colour::CREAM);
    for (player, end) in Player::BOTH.into_iter().zip(ends) {
        scene.centred(versus::emblem(end.height, player, true), end.centre());
    }

    let is_climax = (1..=HURRY).contains(&left);
    let reach = (rect.width - rect.height) / 2;
    let knot = rect.centre() + Point::new(scaled(reach, (lead / LONGEST_LEAD).clamp(-1.0, 1.0)), 0);
    let colour = match versus::leader([0, (lead * 2.0) as i32]) {
        Some(player) => versus::COLOURS[player as usize],
        None => Colour::CREAM,
    };
    let beat =
        if is_climax { scaled(view.px(5), arc(progress((HURRY - left) % 1000, 300))) } else { 0 };
    let side = rect.height + view.px(if is_climax { 8 } else { 0 }) + beat / 2 * 2;
    for (inset, colour) in
        [(0, Colour::INK), (5, colour), (14, if is_climax { Colour::CORAL } else { Colour::NIGHT })]
    {
        scene.centred(disc(side - view.px(inset), colour), knot);
    }
    let style = Style::sticker(view.px(if is_climax { 22 } else { 16 }), Colour::CREAM);
    let face = Rect::around(knot, Size::square(side - view.px(16)));
    scene.text(face, left.div_ceil(1000), style.ornament(u8::MAX));
}
