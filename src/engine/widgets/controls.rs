//! Pictures of the controls at work, for screens that teach by showing.

use super::{disc, key, pill, pointing_hand};
use crate::engine::colour::Colour;
use crate::engine::direction::Direction;
use crate::engine::equipment::Device;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::{ease_out, phase, scaled};
use crate::engine::paint::{Art, Canvas, Frame, PathBuilder};
use crate::engine::scene::{Scene, Style};
use crate::engine::view::View;

/// How long [`steering`] takes over one swipe.
pub const SWIPE: u64 = 800;

/// Which four keys of a keyboard steer.
#[derive(Clone, Copy)]
pub enum Keys {
    Arrows,
    Letters,
}

/// A finger that swipes, a stick that leans or keys that are down, toward `lean`, in a square.
pub fn steering(
    scene: &mut Scene,
    view: &View,
    rect: Rect,
    (keys, lean): (Keys, Point),
    device: Device,
) {
    match device {
        Device::Touch => {
            let (reach, swept) = (rect.width / 4, ease_out(phase(view.now, SWIPE)));
            let arrow = ['↑', '→', '↓', '←'][Direction::nearest(lean) as usize];
            let style = Style::sticker(rect.width / 2, Colour::YELLOW).ornament(u8::MAX);
            scene.text(rect, arrow, style);
            let tip = rect.centre() + lean.times(scaled(2 * reach, swept) - reach);
            pointing_hand(scene, tip, rect.width * 6 / 10, u8::MAX);
        }
        Device::Buttons => {
            let arguments = [(lean.x + 1) as u32, (lean.y + 1) as u32];
            scene.sprite(Art::new(paint_stick, rect.size(), arguments), rect.corner());
        }
        Device::Keyboard => {
            let legends = match keys {
                Keys::Arrows => ['▲', '▶', '▼', '◀'],
                Keys::Letters => {
                    let [up, left, down, right] = view.equipment.key_layout.steering_keys();
                    [up, right, down, left]
                }
            };
            let rows = rect.at_most(Size::new(rect.width, rect.width * 2 / 3));
            for ((way, legend), place) in Direction::ALL.into_iter().zip(legends).zip([1, 5, 4, 3])
            {
                let is_down = way.step().x * lean.x + way.step().y * lean.y > 0;
                let colour = if is_down { Colour::YELLOW } else { Colour::CREAM };
                key(scene, rows.cell(3, 2, 0, place), legend, colour);
            }
        }
    }
}

fn paint_stick(canvas: &mut Canvas, [x, y, ..]: [u32; 4]) {
    canvas.measure_as(100.0, 100.0);
    let base = Frame::new(8.0, 42.0, 84.0, 52.0);
    canvas.oval(base, Colour::INK);
    canvas.oval(base.inset(4.0), Colour::VIOLET.darker(30));
    canvas.oval(base.inset(4.0).shortened(7.0), Colour::VIOLET.lighter(20));
    canvas.oval(Frame::new(36.0, 57.0, 28.0, 16.0), Colour::INK);
    let (x, y) = (50.0 + 27.0 * (x as f32 - 1.0), 34.0 + [-14.0, 0.0, 45.0][y as usize]);
    let mut shaft = PathBuilder::new();
    shaft.move_to(50.0, 64.0);
    shaft.line_to(x, y);
    if let Some(shaft) = shaft.finish() {
        canvas.stroke(&shaft, 15.0, Colour::INK);
        canvas.stroke(&shaft, 8.0, Colour::LILAC.lighter(40));
    }
    let ball = Frame::new(x - 20.0, y - 20.0, 40.0, 40.0);
    canvas.oval(ball, Colour::INK);
    canvas
        .oval(ball.inset(3.5), ball.gradient(Colour::CORAL.lighter(25), Colour::CORAL.darker(20)));
    canvas.oval(Frame::new(x - 10.0, y - 12.0, 11.0, 8.0), Colour::WHITE.with_alpha(190));
}

/// The `start` button, or the key that stands for it.
pub fn start_button(scene: &mut Scene, view: &View, rect: Rect, is_down: bool) {
    let colour = if is_down { Colour::YELLOW } else { Colour::CREAM };
    let rect = rect.at_most(view.px_size(110, 44));
    if view.device() == Device::Keyboard {
        return key(scene, rect, view.word("keys.enter"), colour);
    }
    pill(scene, view, rect, Colour::NIGHT);
    let mut words = rect;
    let button = words.cut_left(rect.height).centre();
    scene.centred(
        disc(
            rect.height * if is_down { 60 } else { 72 } / 100,
            if is_down { colour } else { Colour::CORAL },
        ),
        button,
    );
    words.cut_right(view.px(8));
    scene.text(
        words,
        view.word("controls.start"),
        Style::plain(view.px(16), colour).ornament(u8::MAX),
    );
}
