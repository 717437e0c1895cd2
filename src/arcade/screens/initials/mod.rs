//! Three wheels of letters, for signing a score.

mod picture;

use super::letters::Letters;
use super::over::Over;
use crate::arcade::context::Context;
use crate::arcade::records::Placing;
use crate::engine::Millis;
use crate::engine::geometry::Point;
use crate::input::chooser::{Chooser, Response};
use crate::input::{Control, Input, Key, Phase};

const WHEELS: usize = 3;
/// Each wheel's targets: the next letter, the wheel itself, and the letter before.
const TARGETS: [[&str; 3]; WHEELS] = [
    ["up-1", "letter-1", "down-1"],
    ["up-2", "letter-2", "down-2"],
    ["up-3", "letter-3", "down-3"],
];
const DONE: &str = "done";
const LAST: &str = "last";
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
    /// The screen that the player came from.
    pub over: Over,
    placing: Placing,
    letters: [u8; WHEELS],
    /// The wheels that the player has set. Only whole initials are stored.
    is_set: [bool; WHEELS],
    /// Those of the player's last score, which one button signs with again.
    last: Option<Letters>,
    is_on_last: bool,
    /// The wheel that the buttons work.
    cursor: usize,
    /// The last wheel's letter has been typed, so Backspace takes back that one.
    is_last_typed: bool,
    opened_at: Millis,
    hand: Option<Hand>,
    /// The latest turn of a wheel: which, which way, and when.
    turned: Option<(usize, i8, Millis)>,
    refused_at: Option<Millis>,
}

impl Initials {
    pub fn new(over: Over, placing: Placing, last: Option<Letters>, opened_at: Millis) -> Self {
        Self {
            over,
            placing,
            letters: [b'A'; WHEELS],
            is_set: [false; WHEELS],
            last,
            is_on_last: false,
            cursor: 0,
            is_last_typed: false,
            opened_at,
            hand: None,
            turned: None,
            refused_at: None,
        }
    }

    pub fn letters(&self) -> &str {
        std::str::from_utf8(&self.letters).unwrap_or_default()
    }

    /// Whether this button ends the screen.
    pub fn finishes(choice: &str) -> bool {
        [DONE, LAST].contains(&choice)
    }

    fn is_blocked(&self, context: &Context) -> bool {
        context.config.scores.blocked().any(|word| word == self.letters())
    }

    /// Puts the letters to the score and returns them, if they are whole and not blocked.
    pub fn sign(&self, context: &mut Context) -> Option<Letters> {
        (self.is_set == [true; WHEELS] && !self.is_blocked(context)).then(|| {
            context.books.sign(self.placing, self.letters());
            Letters(self.letters)
        })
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
        (self.is_set[self.cursor], self.is_on_last, self.refused_at) = (true, false, None);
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
        (self.is_on_last, self.is_last_typed) = (false, false);
        context.sound("move");
    }

    fn finish(&mut self, context: &mut Context) -> Verdict {
        if self.is_blocked(context) {
            (self.cursor, self.is_on_last, self.refused_at) = (0, false, Some(context.now));
            (self.is_set, self.is_last_typed) = ([false; WHEELS], false);
            context.sound("denied");
            return Verdict::Undecided;
        }
        self.is_set = [true; WHEELS];
        context.sound("select");
        Verdict::Finished
    }

    fn finish_with_last(&mut self, context: &mut Context) -> Verdict {
        self.letters = self.last.map_or(self.letters, |last| last.0);
        self.finish(context)
    }

    fn take_back(&mut self, context: &mut Context) {
        let wheel = if self.is_last_typed { self.cursor } else { self.cursor.saturating_sub(1) };
        self.move_to(context, wheel);
        (self.letters[wheel], self.is_set[wheel]) = (b'A', false);
    }

    fn press(&mut self, context: &mut Context, control: Control) -> Verdict {
        let is_at_edge = self.cursor == 0 || self.cursor == WHEELS - 1;
        match control {
            Control::Coin | Control::Service => {}
            Control::Start if self.is_on_last => return self.finish_with_last(context),
            _ if self.is_on_last => self.move_to(context, self.cursor),
            Control::Up => self.hold(context, 1),
            Control::Down => self.hold(context, -1),
            Control::Start if self.cursor == WHEELS - 1 => return self.finish(context),
            Control::Back if self.cursor == 0 => {
                self.is_set = [false; WHEELS];
                return Verdict::Declined;
            }
            // Past either end of the wheels lies the button with the last initials.
            Control::Left | Control::Right
                if self.last.is_some()
                    && is_at_edge
                    && (control == Control::Left) == (self.cursor == 0) =>
            {
                self.move_to(context, self.cursor);
                self.is_on_last = true;
            }
            Control::Start => {
                self.is_set[self.cursor] = true;
                self.move_to(context, self.cursor + 1)
            }
            Control::Right => self.move_to(context, self.cursor + 1),
            Control::Back | Control::Left => self.move_to(context, self.cursor.saturating_sub(1)),
        }
        Verdict::Undecided
    }

    pub fn input(&mut self, context: &mut Context, chooser: &mut Chooser, input: Input) -> Verdict {
        match input {
            Input::Key {
                key:
                    Key::Character(letter @ 'a'..='z')
                    | Key::Relabelled { label: letter @ 'a'..='z', .. },
                pressed: true,
            } => {
                self.set(context, letter.to_ascii_uppercase() as u8, 1);
                self.is_last_typed = self.cursor == WHEELS - 1;
                self.cursor = (self.cursor + 1).min(WHEELS - 1);
            }
            Input::Key { key, pressed: true } if key.label().is_some() => context.sound("denied"),
            Input::Key { key: Key::Backspace, pressed: true } => self.take_back(context),
            Input::Button { control, pressed: true, .. } => return self.press(context, control),
            Input::Button { control: Control::Up | Control::Down, .. } => self.hand = None,
            Input::Touch { finger, phase, at } => {
                self.touch(context, chooser, finger, phase, at);
                let is_stray =
                    !self.is_set.contains(&true) && context.now < self.opened_at + DOUBLE_TAP;
                match chooser.input(input) {
                    Response::Chosen(DONE) if !is_stray => return self.finish(context),
                    Response::Chosen(LAST) => return self.finish_with_last(context),
                    _ => {}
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
                (self.cursor, self.is_last_typed) = (target / 3, false);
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
}
