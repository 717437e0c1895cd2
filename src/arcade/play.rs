//! A round in a player's hands, and the ways of leaving it.

use super::house::House;
use super::records::{Finish, Placing, TableKey};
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
    /// Fixed at the start, since the config may change meanwhile. A replay has none.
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
    pub fn new(round: Box<dyn Round>, table: Option<TableKey>, house: &House) -> Self {
        let began = house.now;
        let longest = house.config.timings.longest_game.filter(|_| table.is_some());
        let time_up_at = longest.map(|longest| began + longest);
        Self { round, table, began, time_up_at, used_at: began, holding: None, tried_at: None }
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
    pub fn finish(&mut self, house: &mut House, finish: Finish) -> Option<Placing> {
        self.round.leave();
        let (table, round) = (self.table.take()?, &self.round);
        let (length, score) = (round.ended().map_or(0, |(_, at)| at), round.score());
        let refund = house.books().count_play(&table.game, Some((length, score)), finish);
        house.notices.extend(refund.map(|paid| paid.refund_notice()));
        if !round.is_ranked() {
            return None;
        }
        // Attract mode would play a round that crashed, and crash in turn.
        let replay = (finish != Finish::Crashed).then(|| round.replay()).flatten();
        let House { saved, today, in_force, notices, .. } = house;
        saved.add_score(table, (score, replay), today, in_force, notices)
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
            Input::Button { control, pressed, .. } if self.round.quit(control) != Quit::No => {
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
            _ => {
                let is_used = self.round.input(&view, input, &mut house.cues);
                self.used_at = if is_used { house.now } else { self.used_at };
                return is_used;
            }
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
        let left = self.time_up_at.map(|at| at.saturating_sub(house.now));
        if let Some(left) = left.filter(|&left| left <= COUNTDOWN) {
            let (mut room, corner) = (view.screen(), self.round.corner(&view));
            // Below the gauges, where those lie along the top.
            room.cut_top(if corner.y < corner.height { corner.bottom() } else { 0 });
            let top = room.inset(view.px(24)).cut_top(view.px(64));
            announce(scene, &view, top, left.div_ceil(1000), ((COUNTDOWN - left) % 1000, 1000));
        }
    }
}
