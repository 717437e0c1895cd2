//! The screen that asks for each control in turn.

use super::inputs::{CONTROLS, lamp};
use crate::arcade::context::Context;
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::direction::Direction;
use crate::engine::equipment::Device;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::{phase, progress};
use crate::engine::scene::{Scene, Style};
use crate::engine::view::View;
use crate::engine::widgets::{Keys, coin, disc, meter, panel, steering};
use crate::input::mapper::{Mapper, Question, TIME_TO_ANSWER};
use crate::input::{Control, Player};

/// What came of the answers.
#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Asking,
    Saving,
    Saved,
    NotSaved,
    /// There were none, or it is `cabinet map` that saves them.
    Finished,
}

#[derive(Clone)]
pub struct MapScreen {
    pub mapper: Mapper,
    pub outcome: Outcome,
    is_owner: bool,
}

impl MapScreen {
    pub fn new(now: Millis, is_owner: bool) -> Self {
        Self { mapper: Mapper::new(now, is_owner), outcome: Outcome::Asking, is_owner }
    }

    pub fn draw(&self, scene: &mut Scene, view: &View, body: Rect, context: &Context) {
        let rect = body.at_most(view.px_size(700, 300));
        panel(scene, view, rect);
        let mut room = rect.inset(view.px(16));
        let Some(Question { player, control }) = self.mapper.asking() else {
            let words = view.word(match self.outcome {
                Outcome::Saving => "service.map_saving",
                Outcome::Saved => "service.map_saved",
                Outcome::NotSaved => "service.map_not_saved",
                Outcome::Asking | Outcome::Finished => "service.map_finished",
            });
            return scene.paragraph(room, words, Style::plain(view.px(32), Colour::CREAM));
        };

        let count = if self.is_owner && player == Player::One { 8 } else { 6 };
        let lamps = room.cut_bottom(view.px(80));
        for (index, control) in Control::ALL.into_iter().enumerate().take(count) {
            let is_lit = self.mapper.is_answered(Question { player, control });
            let place = lamps.cell(count / 2, 2, view.px(6), index);
            lamp(scene, view, place, view.word(CONTROLS[index]), is_lit);
        }
        let time_left = 1.0 - progress(context.now - self.mapper.asked_at(), TIME_TO_ANSWER);
        meter(scene, room.cut_bottom(view.px(22)).inset_xy(0, view.px(8)), time_left, Colour::TEAL);

        let mut room = room.at_most(view.px_size(520, 150));
        let side = room.height.min(view.px(120));
        draw_control(scene, view, room.cut_left(side).at_most(Size::square(side)), control);
        let whose = view.word(["match.first", "match.second"][player as usize]);
        let (small, mut room) = (view.px(18), room.inset_xy(view.px(8), 0));
        scene.text(room.cut_top(2 * small), whose, Style::plain(small, Colour::LILAC));
        let hint = room.cut_bottom(2 * small);
        scene.text(hint, view.word("service.map_hint"), Style::plain(small, Colour::CREAM));
        let name = view.word(CONTROLS[control as usize]);
        scene.text(room, name, Style::sticker(view.px(42), Colour::YELLOW));
    }
}

/// A stick that leans, a button that goes down, or a coin.
fn draw_control(scene: &mut Scene, view: &View, rect: Rect, control: Control) {
    let is_pushed = phase(view.now, 1000) < 0.65;
    match control.direction().map(Direction::step) {
        Some(way) => {
            let lean = if is_pushed { way } else { Point::default() };
            steering(scene, view, rect, (Keys::Arrows, lean), Device::Buttons);
        }
        None if control == Control::Coin => scene.centred(coin(rect.width * 3 / 4), rect.centre()),
        None => {
            scene.centred(disc(rect.width * 8 / 10, Colour::INK), rect.centre());
            let diameter = rect.width * if is_pushed { 60 } else { 68 } / 100;
            scene.centred(disc(diameter, Colour::CORAL), rect.centre());
        }
    }
}
