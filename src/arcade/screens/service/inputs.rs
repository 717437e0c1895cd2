//! The input test: a lamp for each control, switch and hole, and a ring under each finger.

use std::fmt::Display;

use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::equipment::HOLES;
use crate::engine::geometry::{Point, Rect};
use crate::engine::scene::{Scene, Style};
use crate::engine::view::View;
use crate::engine::widgets::{disc, panel, pill};
use crate::input::{Input, Phase};

/// In the order of `Control::ALL`.
pub const CONTROLS: [&str; 8] = [
    "controls.up",
    "controls.down",
    "controls.left",
    "controls.right",
    "controls.start",
    "controls.back",
    "controls.coin",
    "controls.service",
];
/// A lamp stays lit this long, so that even a coin's pulse can be seen.
const AFTERGLOW: Millis = 350;
const MOST_FINGERS: usize = 10;

#[derive(Clone, Default)]
pub struct InputTest {
    /// Until when each lamp is lit.
    controls: [Millis; 8],
    holes: [Millis; HOLES],
    fingers: Vec<(u8, Point)>,
}

impl InputTest {
    pub fn see(&mut self, now: Millis, input: Input) {
        match input {
            Input::Button { control, pressed: true, .. } => {
                self.controls[control as usize] = Millis::MAX
            }
            Input::Button { control, .. } => {
                self.controls[control as usize] =
                    self.controls[control as usize].min(now + AFTERGLOW);
            }
            Input::Hole(hole) => self.holes[usize::from(hole) % HOLES] = now + AFTERGLOW,
            Input::Touch { finger, phase, at } => {
                self.fingers.retain(|(other, _)| *other != finger);
                self.fingers.truncate(MOST_FINGERS);
                self.fingers.extend((phase != Phase::Up).then_some((finger, at)));
            }
            _ => {}
        }
    }

    pub fn draw(&self, scene: &mut Scene, view: &View, body: Rect, now: Millis) {
        let rect = body.at_most(view.px_size(760, 330));
        panel(scene, view, rect);
        let (room, gap) = (rect.inset(view.px(14)), view.px(6));
        for (index, (words, until)) in CONTROLS.into_iter().zip(self.controls).enumerate() {
            lamp(scene, view, room.cell(4, 4, gap, index), view.word(words), now < until);
        }
        let mut row = |index, words| {
            let mut row = room.cell(1, 4, gap, index);
            scene.text(
                row.cut_left(row.width / 4).inset(gap),
                view.word(words),
                Style::plain(view.px(20), Colour::LILAC),
            );
            row
        };
        let (switches, holes) = (row(2, "service.switches"), row(3, "service.holes"));
        for (index, is_on) in view.switches.0.into_iter().enumerate() {
            lamp(scene, view, switches.cell(4, 1, gap, index), u8::from(is_on), is_on);
        }
        for (index, until) in self.holes.into_iter().enumerate() {
            lamp(scene, view, holes.cell(HOLES, 1, gap / 2, index), index + 1, now < until);
        }
        for &(_, at) in &self.fingers {
            scene.faded_centred(disc(view.px(96), Colour::TEAL), at, 150);
            scene.centred(disc(view.px(8), Colour::WHITE), at);
        }
    }
}

pub fn lamp(scene: &mut Scene, view: &View, rect: Rect, label: impl Display, is_lit: bool) {
    let (colour, ink) = if is_lit {
        (Colour::YELLOW, Colour::INK)
    } else {
        (Colour::NIGHT.lighter(10), Colour::CREAM)
    };
    pill(scene, view, rect, colour);
    scene.text(rect.inset(view.px(8)), label, Style::plain(view.px(20), ink));
}
