//! A round in a player's hands, and the ways of leaving it.

use crate::arcade::context::Context;
use crate::arcade::records::{Finish, Placing, TableKey};
use crate::engine::Millis;
use crate::engine::geometry::Rect;
use crate::engine::motion::progress;
use crate::engine::scene::Scene;
use crate::engine::view::View;
use crate::engine::widgets::{announce, hold_button};
use crate::games::{Quit, Round};
use crate::input::{Input, Phase};

/// Leaving takes a hold this long, so that a slip cannot end a good game.
const HOLD: Millis = 1000;
/// The last seconds of `timings.longest_game` are counted down on the screen.
const COUNTDOWN: Millis = 5000;

#[derive(Clone, Copy, PartialEq)]
enum Holder {
    Button,
    Finger(u8),
}

#[derive(Clone)]
pub struct Play {
    pub round: Box<dyn Round>,
    /// It is yet to be counted in the audits.
    needs_counting: bool,
    /// Fixed at the start, since the config may change meanwhile. A match or a replay has none.
    table: Option<TableKey>,
    pub began: Millis,
    /// When `timings.longest_game` ends it.
    time_up_at: Option<Millis>,
    /// When the game last had a use for an input. A key that does nothing is not a player.
    used_at: Millis,
    /// Who is holding the way out, and since when.
    holding: Option<(Holder, Millis)>,
    /// When anyone last began to.
    tried_at: Option<Millis>,
}

impl Play {
    /// A player's round.
    pub fn new(round: Box<dyn Round>, context: &Context) -> Self {
        let header = round.header();
        let table = context.books.in_force().key(header.game, header.mode, round.board());
        let time_up_at = context.config.timings.longest_game.map(|longest| context.now + longest);
        Self { needs_counting: true, table, time_up_at, ..Self::replay(round, context.now) }
    }

    /// A recorded round, which is entered nowhere.
    pub fn replay(round: Box<dyn Round>, began: Millis) -> Self {
        let (table, time_up_at, holding, tried_at) = Default::default();
        Self {
            round,
            needs_counting: false,
            table,
            began,
            time_up_at,
            used_at: began,
            holding,
            tried_at,
        }
    }

    /// When the cabinet ends the round unless it ends before, and why.
    pub fn times_out(&self, idle: Millis) -> (Millis, Finish) {
        let deserted = if self.round.plays_itself() { Millis::MAX } else { self.used_at + idle };
        match self.time_up_at {
            Some(at) if at < deserted => (at, Finish::TimeUp),
            _ => (deserted, Finish::Abandoned),
        }
    }

    /// Ends the round, and enters it in the books and its table.
    pub fn finish(&mut self, context: &mut Context, finish: Finish) -> Option<Placing> {
        self.round.leave();
        let (round, books) = (&self.round, &mut context.books);
        if std::mem::take(&mut self.needs_counting) {
            let length = round.ended().map_or(0, |(_, at)| at);
            books.count_play(round.header().game, length, round.score(), finish);
        }
        let table = self.table.take()?;
        // Attract mode would play a round that crashed, and crash in turn.
        let replay = (finish != Finish::Crashed).then(|| round.replay()).flatten();
        books.add_score(table, round.score(), replay)
    }

    pub fn exit_button(&self, view: &View) -> Option<Rect> {
        (view.equipment.touch && self.round.has_exit_button()).then(|| self.round.corner(view))
    }

    pub fn next_change(&self) -> Option<Millis> {
        let in_round = self.round.ended().map(|(_, at)| at).or(self.round.next_deadline());
        let held_out = self.holding.map(|(_, since)| since + HOLD);
        in_round.map(|time| time.saturating_add(self.began)).into_iter().chain(held_out).min()
    }

    pub fn catch_up(&mut self, context: &mut Context) {
        self.round.advance_to(context.now - self.began, &mut context.cues);
        if self.holding.is_some_and(|(_, since)| since + HOLD <= context.now) {
            self.round.leave();
        }
    }

    /// Returns whether the input did anything in the game.
    pub fn input(&mut self, context: &mut Context, input: Input) -> bool {
        let view = context.view(self.began);
        let is_on_exit = |at| self.exit_button(&view).is_some_and(|exit| exit.contains(at));
        let is_held_by = |holder| self.holding.is_some_and(|(by, _)| by == holder);
        match input {
            Input::Button { control, pressed, .. } if self.round.quit(control) != Quit::No => {
                match (self.round.quit(control), pressed) {
                    (Quit::AtOnce, true) => self.round.leave(),
                    (_, true) => {
                        self.holding = self.holding.or(Some((Holder::Button, context.now)))
                    }
                    (_, false) if is_held_by(Holder::Button) => self.holding = None,
                    (_, false) => {}
                }
            }
            Input::Touch { finger, phase: Phase::Down, at } if is_on_exit(at) => {
                self.holding = Some((Holder::Finger(finger), context.now));
            }
            Input::Touch { finger, phase, at } if is_held_by(Holder::Finger(finger)) => {
                if phase != Phase::Move || !is_on_exit(at) {
                    self.holding = None;
                }
            }
            _ => {
                let is_used = self.round.input(&view, input, &mut context.cues);
                self.used_at = if is_used { context.now } else { self.used_at };
                return is_used;
            }
        }
        self.tried_at = self.holding.map(|(_, since)| since).or(self.tried_at);
        false
    }

    pub fn draw(&self, scene: &mut Scene, context: &Context) {
        let view = context.view(self.began);
        self.round.draw(scene, &view);
        if self.round.has_exit_button() {
            let held = self.holding.map(|(_, since)| progress(context.now - since, HOLD));
            // After a mere tap, the button goes on saying that it must be held.
            let hint = self.tried_at.filter(|&at| context.now < at + 2 * HOLD).map(|_| 0.0);
            hold_button(scene, &view, self.round.corner(&view), held.or(hint));
        }
        let left = self.time_up_at.map(|at| at.saturating_sub(context.now));
        if let Some(left) = left.filter(|&left| left <= COUNTDOWN) {
            let (mut room, corner) = (view.screen(), self.round.corner(&view));
            // Below the gauges, where those lie along the top.
            room.cut_top(if corner.y < corner.height { corner.bottom() } else { 0 });
            let top = room.inset(view.px(24)).cut_top(view.px(64));
            announce(scene, &view, top, left.div_ceil(1000), ((COUNTDOWN - left) % 1000, 1000));
        }
    }
}
