//! The layout and look of the initials.

use super::{DONE, Hand, Initials, LAST, Letters, TARGETS, WHEELS};
use crate::arcade::screens::placing::draw_placing;
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::Rect;
use crate::engine::motion::{ease_out, progress, scaled, wave};
use crate::engine::scene::{Scene, Style};
use crate::engine::view::{TARGET, View};
use crate::engine::widgets::{Face, Form, Look, meter, panel, pill, price_tag, slab};
use crate::input::chooser::{Button, Chooser, Page};

struct Plan {
    wheels: Rect,
    score: Rect,
    done: Rect,
    last: Option<Rect>,
}

impl Initials {
    fn plan(&self, view: &View) -> Plan {
        let (form, gap) = (Form::new(view), view.px(Form::GAP));
        let wheels = view.px_size(3 * 124 + 16, 3 * 116 + 12);
        if view.size.height >= view.px(740) {
            let (mut body, mut row) = (form.body, form.buttons);
            let score = body.cut_top((body.height - wheels.height - gap).min(view.px(190)));
            let last = self.last.map(|_| row.cut_left(row.width / 2).inset_xy(gap / 2, 0));
            let done = row.at_most(view.px_size(340, TARGET));
            Plan { wheels: body.at_most(wheels), score, done, last }
        } else {
            let mut body = form.body.union(form.buttons).at_most(view.px_size(720, 380));
            let mut side =
                body.cut_right((body.width - wheels.width - 2 * gap).max(view.px(TARGET + 8)));
            body.cut_right(gap / 2);
            side = side.at_most(view.px_size(340, 360));
            let mut cut_button =
                || side.cut_bottom(view.px(TARGET) + gap).cut_bottom(view.px(TARGET));
            let (done, last) = (cut_button(), self.last.map(|_| cut_button()));
            Plan { wheels: body.at_most(wheels), score: side, done, last }
        }
    }

    pub fn page(&self, view: &View) -> Page {
        let Plan { wheels, done, last, .. } = self.plan(view);
        let mut buttons = Vec::new();
        for (wheel, names) in TARGETS.into_iter().enumerate() {
            let part = |(row, name)| {
                Button::new(name, wheels.cell(WHEELS, 3, view.px(7), row * WHEELS + wheel))
            };
            buttons.extend(names.into_iter().enumerate().map(part));
        }
        buttons.push(Button::new(DONE, done));
        buttons.extend(last.map(|rect| Button::new(LAST, rect)));
        Page::new(buttons, DONE)
    }

    /// `now` is the cabinet's clock, and `time_left` the share that remains before the screen goes.
    pub fn draw(
        &self,
        scene: &mut Scene,
        view: &View,
        chooser: &Chooser,
        (now, time_left): (Millis, f32),
    ) {
        let heading =
            if self.refused_at.is_some() { "initials.blocked" } else { "initials.heading" };
        let form = Form::new(view);
        form.draw_heading(scene, view, view.word(heading));
        if time_left < 0.5 {
            let bar = { form.heading }.cut_bottom(view.px(5)).moved(0, view.px(6));
            meter(scene, bar.at_most(view.px_size(300, 5)), 2.0 * time_left, Colour::CORAL);
        }
        let plan = self.plan(view);
        self.draw_score(scene, view, plan.score);
        let focus = |name, is_focused: bool| {
            let look = chooser.look(name, view);
            Look { focused: look.can_focus && is_focused, ..look }
        };
        let words =
            if chooser.look(DONE, view).buys { "initials.done_and_play" } else { "initials.done" };
        let face = Face { icon: '✓', words, colour: Colour::GREEN };
        face.draw(
            scene,
            view,
            plan.done,
            focus(DONE, self.cursor == WHEELS - 1 && !self.is_on_last),
        );
        if let Some((rect, letters)) = plan.last.zip(self.last) {
            draw_last(scene, view, rect, letters, focus(LAST, self.is_on_last));
        }

        let shake = self.refused_at.map_or(0, |at| {
            scaled(view.px(10), wave(now - at, 130) * (1.0 - progress(now - at, 420)))
        });
        for (wheel, parts) in chooser.buttons().chunks_exact(3).enumerate() {
            let is_current = wheel == self.cursor && !self.is_on_last;
            for (button, turn, arrow) in [(&parts[0], 1, '▲'), (&parts[2], -1, '▼')] {
                let pressed = is_current
                    && matches!(self.hand, Some(Hand::Holding { turn: held, .. }) if held == turn);
                let colour =
                    if is_current || view.equipment.touch { Colour::VIOLET } else { Colour::NIGHT };
                let face =
                    slab(scene, view, button.rect, colour, Look { pressed, ..Look::default() });
                scene.text(
                    face,
                    arrow,
                    Style::sticker(view.px(38), Colour::CREAM).ornament(u8::MAX),
                );
            }
            self.draw_wheel(scene, view, wheel, parts[1].rect.moved(shake, 0), now);
        }
    }

    fn draw_wheel(&self, scene: &mut Scene, view: &View, wheel: usize, rect: Rect, now: Millis) {
        let is_current = wheel == self.cursor && !self.is_on_last;
        panel(scene, view, rect);
        if is_current {
            let line = { rect }.inset(view.px(10)).cut_bottom(view.px(10)).inset_xy(view.px(12), 0);
            pill(
                scene,
                view,
                line.inset_xy(scaled(view.px(4), wave(view.now, 900)) / 2 * 2, -view.px(1)),
                Colour::YELLOW,
            );
        }
        let roll =
            self.turned.filter(|(turned, ..)| *turned == wheel).map_or(0, |(_, turn, at)| {
                scaled(
                    view.px(16) * i32::from(turn.signum()),
                    1.0 - ease_out(progress(now - at, 130)),
                )
            });
        let style =
            Style::sticker(view.px(60), if is_current { Colour::YELLOW } else { Colour::CREAM });
        scene.text(rect.moved(0, roll - view.px(8)), char::from(self.letters[wheel]), style);
    }

    fn draw_score(&self, scene: &mut Scene, view: &View, rect: Rect) {
        panel(scene, view, rect);
        let mut room = rect.inset(view.px(14));
        if room.width >= view.px(180) && room.height >= view.px(130) {
            draw_placing(scene, view, room.cut_bottom(view.px(46)), self.placing);
        }
        let mut room = room.at_most(view.px_size(480, 110));
        scene.text(
            room.cut_top(view.px(24)),
            view.word("cabinet.score"),
            Style::plain(view.px(20), Colour::LILAC),
        );
        scene.text(
            room.inset(view.px(6)),
            self.over.round.score(),
            Style::sticker(view.px(62), Colour::YELLOW),
        );
    }
}

fn draw_last(scene: &mut Scene, view: &View, rect: Rect, letters: Letters, look: Look) {
    let mut room = slab(scene, view, rect, Colour::ORANGE, look);
    if look.buys {
        price_tag(scene, view, &mut room);
    }
    let words = view.words.with("initials.again", letters);
    scene.text(room.inset(view.px(7)), words, Style::sticker(view.px(28), Colour::CREAM));
}
