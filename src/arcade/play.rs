//! A round in a player's hands, and the ways of leaving it.

use super::house::House;
use super::scores::TableKey;
use crate::engine::Millis;
use crate::engine::geometry::Rect;
use crate::engine::input::{Input, Phase};
use crate::engine::motion::progress;
use crate::engine::scene::Scene;
use crate::engine::view::View;
use crate::engine::widgets::hold_button;
use crate::games::{Quit, Round};

/// Leaving takes a hold this long, so that a slip cannot end a good game.
const HOLD: Millis = 1000;

#[derive(Clone, Copy, PartialEq)]
enum Holder {
    Button,
    Finger(u8),
}

#[derive(Clone)]
pub struct Play {
    pub round: Box<dyn Round>,
    /// Fixed at the start, since the config may change meanwhile. A replay has none.
    pub table: Option<TableKey>,
    pub began: Millis,
    /// Who is holding the way out, and since when.
    holding: Option<(Holder, Millis)>,
    /// When anyone last began to.
    tried_at: Option<Millis>,
}

impl Play {
    pub fn new(round: Box<dyn Round>, table: Option<TableKey>, began: Millis) -> Self {
        Self { round, table, began, holding: None, tried_at: None }
    }

    pub fn exit_button(&self, view: &View) -> Option<Rect> {
        (view.equipment.touch && self.round.has_exit_button()).then(|| self.round.corner(view))
    }

    pub fn next_change(&self) -> Option<Millis> {
        let in_round = self.round.ended().map(|(_, at)| at).or(self.round.next_deadline());
        let held_out = self.holding.map(|(_, since)| since + HOLD);
        in_round.map(|time| time.saturating_add(self.began)).into_iter().chain(held_out).min()
    }

    pub fn catch_up(&mut self, house: &mut House) {
        self.round.advance_to(house.now - self.began, &mut house.cues);
        if self.holding.is_some_and(|(_, since)| since + HOLD <= house.now) {
            self.round.leave();
        }
    }

    /// Returns whether the input did anything in the game.
    pub fn input(&mut self, house: &mut House, input: Input) -> bool {
        let view = house.view(self.began);
        let is_on_exit = |at| self.exit_button(&view).is_some_and(|exit| exit.contains(at));
        let is_held_by = |holder| self.holding.is_some_and(|(by, _)| by == holder);
        match input {
            Input::Button { control, pressed } if self.round.quit(control) != Quit::No => {
                match (self.round.quit(control), pressed) {
                    (Quit::AtOnce, true) => self.round.leave(),
                    (_, true) => self.holding = self.holding.or(Some((Holder::Button, house.now))),
                    (_, false) if is_held_by(Holder::Button) => self.holding = None,
                    (_, false) => {}
                }
            }
            Input::Touch { finger, phase: Phase::Down, at } if is_on_exit(at) => {
                self.holding = Some((Holder::Finger(finger), house.now));
            }
            Input::Touch { finger, phase, at } if is_held_by(Holder::Finger(finger)) => {
                if phase != Phase::Move || !is_on_exit(at) {
                    self.holding = None;
                }
            }
            _ => return self.round.input(&view, input, &mut house.cues),
        }
        self.tried_at = self.holding.map(|(_, since)| since).or(self.tried_at);
        false
    }

    pub fn draw(&self, scene: &mut Scene, house: &House) {
        let view = house.view(self.began);
        self.round.draw(scene, &view);
        if self.round.has_exit_button() {
            let held = self.holding.map(|(_, since)| progress(house.now - since, HOLD));
            // After a mere tap, the button goes on saying that it must be held.
            let hint = self.tried_at.filter(|&at| house.now < at + 2 * HOLD).map(|_| 0.0);
            hold_button(scene, &view, self.round.corner(&view), held.or(hint));
        }
    }
}
