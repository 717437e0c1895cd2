//! The play screen of a game on a grid: a framed board, with gauges and the exit beside it.

use std::fmt::Display;

use super::{ScoresToBeat, versus};
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::{arc, progress, scaled};
use crate::engine::paint::{Canvas, Frame};
use crate::engine::scene::{Align, Scene, Style};
use crate::engine::view::{TARGET, View};
use crate::engine::widgets::{coloured_panel, panel};
use crate::input::Player;

/// The width of the frame around a board, in units.
const RIM: i32 = 9;
/// A clock with no more than this left is running out.
pub const HURRY: Millis = 10_000;

pub struct Hud {
    /// The room for the board's cells, inside its frame.
    pub field: Rect,
    gauges: Rect,
    pub corner: Rect,
}

impl Hud {
    pub fn new(view: &View) -> Self {
        let (gap, side) = (view.px(7), view.px(TARGET));
        let mut field = view.screen().inset(gap);
        let (gauges, corner);
        if view.size.is_portrait() {
            let mut strip = field.cut_top(side);
            field.cut_top(gap);
            corner = strip.cut_right(side);
            gauges = Rect { width: strip.width - gap, ..strip };
        } else {
            let mut strip = field.cut_right(side);
            field.cut_right(gap);
            corner = strip.cut_bottom(side);
            gauges = Rect { height: strip.height - gap, ..strip };
        }
        Self { field: field.inset(view.px(RIM)), gauges, corner }
    }

    /// The place of gauge number `index` of `count`.
    pub fn place(&self, view: &View, (index, count): (usize, usize)) -> Rect {
        let (columns, rows) = if view.size.is_portrait() { (count, 1) } else { (1, count) };
        self.gauges.cell(columns, rows, view.px(5), index)
    }

    /// Its value hops for a moment after it has changed.
    pub fn gauge(
        &self,
        scene: &mut Scene,
        view: &View,
        place: (usize, usize),
        caption: &'static str,
        (value, colour, age): (impl Display, Colour, Millis),
    ) {
        let rect = self.place(view, place);
        panel(scene, view, rect);
        let hop = scaled(view.px(5), arc(progress(age, 220)));
        let room = draw_caption(scene, view, rect, (caption, Colour::LILAC));
        scene.text(room.moved(0, -hop), value, Style::sticker(view.px(32), colour));
    }

    pub fn best(
        &self,
        scene: &mut Scene,
        view: &View,
        place: (usize, usize),
        to_beat: ScoresToBeat,
    ) {
        let rect = self.place(view, place);
        if to_beat.is_celebrated(view.now) {
            coloured_panel(scene, view, rect, Colour::CORAL);
        } else {
            panel(scene, view, rect);
        }
        let room = draw_caption(scene, view, rect, to_beat.caption(view.now));
        to_beat.draw_score(scene, view, room, (26, Align::Centre));
    }

    /// The seconds that are left. The last ones are red, and beat.
    pub fn clock(&self, scene: &mut Scene, view: &View, place: (usize, usize), left: Millis) {
        let (colour, age) = match left {
            1..=HURRY => (Colour::CORAL, (HURRY - left) % 1000),
            _ => (Colour::TEAL, Millis::MAX),
        };
        self.gauge(scene, view, place, "cabinet.time", (left.div_ceil(1000), colour, age));
    }

    /// A player's gauge in a match, with the rounds that they have won and must win.
    pub fn wins(
        &self,
        scene: &mut Scene,
        view: &View,
        place: (usize, usize),
        player: Player,
        wins: (u32, u32),
    ) {
        let (rect, index) = (self.place(view, place), player as usize);
        panel(scene, view, rect);
        let caption = (versus::WORDS.players[index], versus::COLOURS[index]);
        let room = draw_caption(scene, view, rect, caption);
        versus::draw_wins(scene, room, player, wins);
    }
}

/// Returns the room that is left for the reading.
fn draw_caption(
    scene: &mut Scene,
    view: &View,
    gauge: Rect,
    (key, colour): (&'static str, Colour),
) -> Rect {
    let mut room = gauge.inset_xy(view.px(7), view.px(9)).at_most(view.px_size(400, 68));
    scene.text(room.cut_top(view.px(20)), view.word(key), Style::plain(view.px(15), colour));
    room
}

/// Square cells, as large as will fit, in the middle of a field.
#[derive(Clone, Copy)]
pub struct Grid {
    pub rect: Rect,
    pub cell: i32,
    rim: i32,
}

impl Grid {
    pub fn new(view: &View, field: Rect, cells: Size) -> Self {
        let cell = (field.width / cells.width).min(field.height / cells.height).max(1);
        let rect = Rect::around(field.centre(), Size::new(cells.width * cell, cells.height * cell));
        Self { rect, cell, rim: view.px(RIM) }
    }

    /// The board with its frame.
    pub fn framed(self) -> Rect {
        self.rect.inset(-self.rim)
    }

    pub fn centre_of(self, cell: Point) -> Point {
        let centre = |index| index * self.cell + self.cell / 2;
        self.rect.corner() + Point::new(centre(cell.x), centre(cell.y))
    }
}

/// Paints a frame around a canvas of [`Grid::framed`]'s size, and returns the room for the cells.
pub fn paint_frame(canvas: &mut Canvas, cells_width: u32, colour: Colour) -> Frame {
    let frame = canvas.frame();
    let rim = (frame.width - cells_width as f32) / 2.0;
    canvas.round_rect(frame, rim * 1.7, Colour::INK);
    let band = frame.inset(rim * 0.25);
    canvas.round_rect(band, rim * 1.45, band.gradient(colour.lighter(30), colour.darker(12)));
    canvas.round_rect(frame.inset(rim * 0.8), rim * 0.6, Colour::INK);
    frame.inset(rim)
}
