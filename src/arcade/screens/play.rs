//! A round in a player's hands, and the ways of leaving it.

use crate::arcade::context::Context;
use crate::arcade::records::{Finish, Placing, TableKey};
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::Rect;
use crate::engine::motion::{arc, progress, scaled};
use crate::engine::scene::Scene;
use crate::engine::sound::Cue;
use crate::engine::view::View;
use crate::engine::widgets::{announce, banner, hold_button};
use crate::games::{Quit, Round};
use crate::input::{Input, Phase, Player};

/// Leaving takes a hold this long, so that a slip cannot end a good game.
const HOLD: Millis = 1000;
/// A round that is about to end because nobody is playing says so for this long.
const IDLE_WARNING: Millis = 8000;
/// A player who stops for this long, while the other plays on, forfeits the match.
const FORFEIT: Millis = 20_000;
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
    /// The round's zero, which a jump of the clock moves on, and the true time at which it began.
    pub began: Millis,
    opened_at: Millis,
    /// When `timings.longest_game` ends it.
    time_up_at: Option<Millis>,
    /// When the game last had a use for each player's input. A key that does nothing is no player.
    used_at: [Option<Millis>; 2],
    /// The earliest that a warning of a forfeit can have begun.
    warned_at: Millis,
    /// The player who forfeited.
    pub absent: Option<Player>,
    music: &'static str,
    /// Who is holding the way out, and since when.
    holding: Option<(Holder, Millis)>,
    /// When anyone last began to.
    tried_at: Option<Millis>,
}

impl Play {
    /// A player's round.
    pub fn new(mut round: Box<dyn Round>, context: &Context) -> Self {
        let header = round.header();
        let table = context.books.in_force().key(header.game, header.mode, round.board());
        round.set_scores_to_beat(context.books.scores_to_beat(table.as_ref()));
        let time_up_at = context.config.timings.longest_game.map(|longest| context.now + longest);
        Self { needs_counting: true, table, time_up_at, ..Self::replay(round, context.now) }
    }

    /// A recorded round, which is entered nowhere.
    pub fn replay(round: Box<dyn Round>, began: Millis) -> Self {
        let (table, time_up_at, holding, tried_at) = Default::default();
        Self {
            music: round.music(),
            round,
            needs_counting: false,
            table,
            began,
            opened_at: began,
            time_up_at,
            used_at: [None; 2],
            warned_at: began,
            absent: None,
            holding,
            tried_at,
        }
    }

    /// When the cabinet ends the round unless it ends before, and why.
    pub fn times_out(&self, idle: Millis) -> (Millis, Finish) {
        let (deserted, absent) = self.desertion(idle);
        match self.time_up_at {
            Some(at) if at < deserted => (at, Finish::TimeUp),
            _ if absent.is_some() => (deserted, Finish::Played),
            _ => (deserted, Finish::Abandoned),
        }
    }

    /// When the round counts as walked away from, and by whom if the other player is still there.
    fn desertion(&self, idle: Millis) -> (Millis, Option<Player>) {
        if self.round.plays_itself() {
            return (Millis::MAX, None);
        }
        let used_at = self.used_at.map(|at| at.unwrap_or(self.opened_at));
        let forfeit = Player::BOTH.into_iter().filter_map(|player| {
            // One who has yet to begin may still be finding the controls.
            let patience = self.used_at[player as usize].map_or(idle, |_| FORFEIT.min(idle));
            let due = used_at[player as usize] + patience;
            let other = self.used_at[player.other() as usize];
            let is_other_there = other.is_some_and(|at| at > due - patience / 2);
            (self.round.header().players > 1 && is_other_there).then_some((due, Some(player)))
        });
        // However late the other player comes back, the absent one gets a warning.
        let forfeit = forfeit
            .map(|(due, player)| (due.max(self.warned_at + IDLE_WARNING.min(idle / 2)), player));
        forfeit.min_by_key(|(due, _)| *due).unwrap_or((used_at[0].max(used_at[1]) + idle, None))
    }

    /// Ends the round, and enters it in the books and its table.
    pub fn finish(&mut self, context: &mut Context, finish: Finish) -> Option<Placing> {
        let standing = self.round.standing();
        match (finish, self.desertion(context.config.timings.game_idle)) {
            (Finish::TimeUp, _) if standing.is_some() => self.round.award(self.round.leader()),
            (Finish::Played, (due, Some(absent))) if due <= context.now => {
                self.absent = Some(absent).filter(|_| self.round.ended().is_none());
                self.round.award(Some(absent.other()))
            }
            _ => {}
        }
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
        (view.equipment.touch && self.round.has_exit_button(view)).then(|| self.round.corner(view))
    }

    pub fn next_change(&self) -> Option<Millis> {
        let in_round = self.round.ended().map(|(_, at)| at).or(self.round.next_deadline());
        let held_out = self.holding.map(|(_, since)| since + HOLD);
        in_round.map(|time| time.saturating_add(self.began)).into_iter().chain(held_out).min()
    }

    pub fn catch_up(&mut self, context: &mut Context) {
        self.round.advance_to(context.now - self.began, &mut context.cues);
        if std::mem::replace(&mut self.music, self.round.music()) != self.music {
            context.cues.push(Cue::Music(self.music));
        }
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
            Input::Button { control, pressed, .. }
                if self.round.quit(control, &view) != Quit::No =>
            {
                match (self.round.quit(control, &view), pressed) {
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
                let Some(player) = self.round.input(&view, input, &mut context.cues) else {
                    return false;
                };
                let idle = context.config.timings.game_idle;
                if self.desertion(idle).1.is_none() {
                    self.warned_at = context.now;
                }
                self.used_at[player as usize] = Some(context.now);
                return true;
            }
        }
        self.tried_at = self.holding.map(|(_, since)| since).or(self.tried_at);
        false
    }

    pub fn draw(&self, scene: &mut Scene, context: &Context) {
        let view = context.view(self.began);
        self.round.draw(scene, &view);
        if self.round.has_exit_button(&view) {
            let held = self.holding.map(|(_, since)| progress(context.now - since, HOLD));
            // After a mere tap, the button goes on saying that it must be held.
            let hint = self.tried_at.filter(|&at| context.now < at + 2 * HOLD).map(|_| 0.0);
            hold_button(scene, &view, self.round.corner(&view), held.or(hint));
        }
        self.draw_warning(scene, &view, context);
    }

    /// Counts down to an end that the cabinet is about to bring.
    fn draw_warning(&self, scene: &mut Scene, view: &View, context: &Context) {
        let idle = context.config.timings.game_idle;
        let (ends_at, finish) = self.times_out(idle);
        let left = ends_at.saturating_sub(context.now);
        let (mut room, corner) = (view.screen(), self.round.corner(view));
        // Below the gauges, where those lie along the top.
        room.cut_top(if corner.y < corner.height { corner.bottom() } else { 0 });
        let (top, seconds) = (room.inset(view.px(24)).cut_top(view.px(64)), left.div_ceil(1000));
        if finish == Finish::TimeUp && left <= COUNTDOWN {
            announce(scene, view, top, seconds, ((COUNTDOWN - left) % 1000, 1000));
        } else if finish != Finish::TimeUp && left <= IDLE_WARNING.min(idle / 2) {
            let words = match self.desertion(idle).1 {
                None => "cabinet.still_there",
                Some(Player::One) => "match.first_still_there",
                Some(Player::Two) => "match.second_still_there",
            };
            let top = top.moved(0, -scaled(view.px(5), arc(progress(999 - left % 1000, 300))));
            banner(scene, view, top, view.words.with(words, seconds), Colour::CORAL);
        }
    }
}
