//! Three wheels of letters, for signing a score.

use super::placing::draw_placing;
use crate::arcade::context::Context;
use crate::arcade::records::Placing;
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Rect};
use crate::engine::motion::{ease_out, progress, scaled, wave};
use crate::engine::scene::{Scene, Style};
use crate::engine::view::{TARGET, View};
use crate::engine::widgets::{Face, Form, Look, panel, pill, slab};
use crate::input::chooser::{Button, Chooser, Page, Response};
use crate::input::{Control, Input, Key, Phase};

const WHEELS: usize = 3;
/// Each wheel's targets: the next letter, the wheel itself, and the letter before.
const TARGETS: [[&str; 3]; WHEELS] = [
    ["up-1", "letter-1", "down-1"],
    ["up-2", "letter-2", "down-2"],
    ["up-3", "letter-3", "down-3"],
];
const DONE: &str = "done";
/// A held arrow repeats after the first time, and then at the second.
const REPEAT: (Millis, Millis) = (380, 120);
/// "Done" lies where "Play Again" was, so a double tap would sign the score unseen.
const DOUBLE_TAP: Millis = 500;
/// The drag, in units, that turns a wheel by one letter.
const NOTCH: i32 = 26;

#[derive(PartialEq)]
pub enum Verdict {
    Undecided,
    Finished,
    /// The player wants neither to sign nor to go on.
    Declined,
}

#[derive(Clone, Copy)]
enum Hand {
    /// An arrow is held. It lets go by itself after one lap, in case it is stuck.
    Holding {
        turn: i8,
        next: Millis,
        repeats_left: u8,
    },
    Dragging {
        finger: u8,
        anchor: i32,
    },
}

#[derive(Clone)]
pub struct Initials {
    placing: Placing,
    pub score: u32,
    letters: [u8; WHEELS],
    /// The wheel that the buttons work.
    cursor: usize,
    opened_at: Millis,
    has_begun: bool,
    hand: Option<Hand>,
    /// The latest turn of a wheel: which, which way, and when.
    turned: Option<(usize, i8, Millis)>,
    refused_at: Option<Millis>,
}

impl Initials {
    pub fn new(placing: Placing, score: u32, opened_at: Millis) -> Self {
        let letters = [b'A'; WHEELS];
        Self {
            placing,
            score,
            letters,
            cursor: 0,
            opened_at,
            has_begun: false,
            hand: None,
            turned: None,
            refused_at: None,
        }
    }

    pub fn letters(&self) -> &str {
        std::str::from_utf8(&self.letters).unwrap_or_default()
    }

    fn is_blocked(&self, context: &Context) -> bool {
        context.config.scores.blocked_words.iter().any(|word| word == self.letters())
    }

    /// Puts the letters to the score, unless the player never touched them or they are blocked.
    pub fn sign(&self, context: &mut Context) {
        if self.has_begun && !self.is_blocked(context) {
            context.books.sign(self.placing, self.letters());
        }
    }

    pub fn next_repeat(&self) -> Option<Millis> {
        match self.hand {
            Some(Hand::Holding { next, .. }) => Some(next),
            _ => None,
        }
    }

    pub fn catch_up(&mut self, context: &mut Context) {
        if let Some(Hand::Holding { turn, next, repeats_left }) = self.hand {
            if next <= context.now {
                self.turn(context, turn);
                let next = context.now + REPEAT.1;
                self.hand = repeats_left.checked_sub(1).map(|repeats_left| Hand::Holding {
                    turn,
                    next,
                    repeats_left,
                });
            }
        }
    }

    fn set(&mut self, context: &mut Context, letter: u8, turn: i8) {
        self.letters[self.cursor] = letter;
        (self.has_begun, self.refused_at) = (true, None);
        self.turned = Some((self.cursor, turn, context.now));
        context.sound("letter");
    }

    fn turn(&mut self, context: &mut Context, turn: i8) {
        let place = (self.letters[self.cursor] - b'A') as i8 + turn;
        self.set(context, b'A' + place.rem_euclid(26) as u8, turn);
    }

    fn hold(&mut self, context: &mut Context, turn: i8) {
        self.turn(context, turn);
        self.hand = Some(Hand::Holding { turn, next: context.now + REPEAT.0, repeats_left: 24 });
    }

    fn move_to(&mut self, context: &mut Context, wheel: usize) {
        (self.cursor, self.hand) = (wheel.min(WHEELS - 1), None);
        context.sound("move");
    }

    fn finish(&mut self, context: &mut Context) -> Verdict {
        self.has_begun = true;
        if self.is_blocked(context) {
            (self.cursor, self.refused_at) = (0, Some(context.now));
            context.sound("denied");
            return Verdict::Undecided;
        }
        context.sound("select");
        Verdict::Finished
    }

    pub fn input(&mut self, context: &mut Context, chooser: &mut Chooser, input: Input) -> Verdict {
        match input {
            Input::Key { key: Key::Character(letter @ 'a'..='z'), pressed: true } => {
                self.set(context, letter.to_ascii_uppercase() as u8, 1);
                self.cursor = (self.cursor + 1).min(WHEELS - 1);
            }
            Input::Key { key: Key::Backspace, pressed: true } => {
                self.move_to(context, self.cursor.saturating_sub(1))
            }
            Input::Button { control, pressed: true, .. } => match control {
                Control::Up => self.hold(context, 1),
                Control::Down => self.hold(context, -1),
                Control::Start if self.cursor == WHEELS - 1 => return self.finish(context),
                Control::Back if self.cursor == 0 => {
                    self.has_begun = false;
                    return Verdict::Declined;
                }
                Control::Start | Control::Right => self.move_to(context, self.cursor + 1),
                Control::Back | Control::Left => {
                    self.move_to(context, self.cursor.saturating_sub(1))
                }
                Control::Coin | Control::Service => {}
            },
            Input::Button { control: Control::Up | Control::Down, .. } => self.hand = None,
            Input::Touch { finger, phase, at } => {
                self.touch(context, chooser, finger, phase, at);
                let is_stray = !self.has_begun && context.now < self.opened_at + DOUBLE_TAP;
                if chooser.input(input) == Response::Chosen(DONE) && !is_stray {
                    return self.finish(context);
                }
            }
            _ => {}
        }
        Verdict::Undecided
    }

    fn touch(
        &mut self,
        context: &mut Context,
        chooser: &Chooser,
        finger: u8,
        phase: Phase,
        at: Point,
    ) {
        match (phase, self.hand) {
            (Phase::Down, _) => {
                let target = chooser.buttons().iter().position(|button| button.rect.contains(at));
                let Some(target) = target.filter(|&target| target < 3 * WHEELS) else { return };
                self.cursor = target / 3;
                match target % 3 {
                    1 => self.hand = Some(Hand::Dragging { finger, anchor: at.y }),
                    part => self.hold(context, 1 - part as i8),
                }
            }
            (Phase::Move, Some(Hand::Dragging { finger: owner, anchor })) if owner == finger => {
                let notch = context.view(0).px(NOTCH);
                let notches = (anchor - at.y) / notch;
                if notches != 0 {
                    self.turn(context, (notches % 26) as i8);
                    self.hand = Some(Hand::Dragging { finger, anchor: anchor - notches * notch });
                }
            }
            (Phase::Move, _) => {}
            (Phase::Up, _) => self.hand = None,
        }
    }

    /// The wheels, the score, and the button that finishes.
    fn plan(view: &View) -> (Rect, Rect, Rect) {
        let (form, gap) = (Form::new(view), view.px(Form::GAP));
        let wheels = view.px_size(3 * 124 + 16, 3 * 116 + 12);
        if view.size.height >= view.px(740) {
            let mut body = form.body;
            let score = body.cut_top((body.height - wheels.height - gap).min(view.px(190)));
            (body.at_most(wheels), score, form.buttons.at_most(view.px_size(340, TARGET)))
        } else {
            let mut body = form.body.union(form.buttons).at_most(view.px_size(720, 380));
            let mut side =
                body.cut_right((body.width - wheels.width - 2 * gap).max(view.px(TARGET + 8)));
            body.cut_right(gap / 2);
            side = side.at_most(view.px_size(340, 360));
            let done = side.cut_bottom(view.px(TARGET));
            side.cut_bottom(gap);
            (body.at_most(wheels), side, done)
        }
    }

    pub fn page(view: &View) -> Page {
        let (wheels, _, done) = Self::plan(view);
        let mut buttons = Vec::new();
        for (wheel, names) in TARGETS.into_iter().enumerate() {
            let part = |(row, name)| {
                Button::new(name, wheels.cell(WHEELS, 3, view.px(7), row * WHEELS + wheel))
            };
            buttons.extend(names.into_iter().enumerate().map(part));
        }
        buttons.push(Button::new(DONE, done));
        Page { buttons, forward: DONE, tap_anywhere: false }
    }

    /// `now` is the cabinet's clock.
    pub fn draw(&self, scene: &mut Scene, view: &View, chooser: &Chooser, now: Millis) {
        let heading =
            if self.refused_at.is_some() { "initials.blocked" } else { "initials.heading" };
        Form::new(view).draw_heading(scene, view, view.word(heading));
        let (_, score, done) = Self::plan(view);
        self.draw_score(scene, view, score);
        let is_last = self.cursor == WHEELS - 1;
        let look = chooser.look(DONE, view);
        let face = Face { icon: '✓', words: "initials.done", colour: Colour::GREEN };
        face.draw(scene, view, done, Look { focused: look.can_focus && is_last, ..look });

        let shake = self.refused_at.map_or(0, |at| {
            scaled(view.px(10), wave(now - at, 130) * (1.0 - progress(now - at, 420)))
        });
        for (wheel, parts) in chooser.buttons().chunks_exact(3).enumerate() {
            let is_current = wheel == self.cursor;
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
        let is_current = wheel == self.cursor;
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
        if room.width >= view.px(180) {
            draw_placing(scene, view, room.cut_bottom(view.px(46)), self.placing);
        }
        let mut room = room.at_most(view.px_size(480, 110));
        scene.text(
            room.cut_top(view.px(24)),
            view.word("cabinet.score"),
            Style::plain(view.px(20), Colour::LILAC),
        );
        scene.text(room.inset(view.px(6)), self.score, Style::sticker(view.px(62), Colour::YELLOW));
    }
}
