//! One round of any game: keeping time, recording, and playing by hand, by bot or from a replay.

use std::fmt::Display;
use std::str::FromStr;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Replay;
use crate::engine::Millis;
use crate::engine::geometry::Rect;
use crate::engine::input::{Control, Input};
use crate::engine::scene::Scene;
use crate::engine::sound::Cue;
use crate::engine::view::{Prompt, View};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Lost,
    Won,
    /// The player quit or walked away.
    Left,
}

/// A game without its screen. Time runs from 0, and passes only from deadline to deadline.
pub trait Rules: Sized + 'static {
    type Settings: Serialize + DeserializeOwned;
    /// Its text is what a replay keeps.
    type Action: Copy + Display + FromStr<Err = String>;
    type Event;
    const NAME: &str;

    /// Refuses settings that could not be played, which only an edited replay has.
    fn check(settings: &Self::Settings) -> Result<(), String>;
    fn new(settings: Self::Settings, seed: u64) -> Self;
    fn settings(&self) -> &Self::Settings;
    fn next_deadline(&self) -> Option<Millis>;
    /// Does what is due at `now`, which is the next deadline.
    fn expire(&mut self, now: Millis, events: &mut Vec<Self::Event>);
    fn act(&mut self, now: Millis, action: Self::Action, events: &mut Vec<Self::Event>);
    fn score(&self) -> u32;
    fn ending(&self) -> Option<Ending>;
    /// The levels that the player has got past.
    fn levels_cleared(&self) -> u32;
}

/// What is done next, and when. With no action, the player just looks again then.
pub type Plan<A> = (Millis, Option<A>);

/// A player that sees the rules alone. Once made, a plan is carried out whatever happens
/// meanwhile, which is what a reaction time is.
pub trait Bot<R: Rules> {
    fn plan(&mut self, rules: &R, now: Millis) -> Plan<R::Action>;
}

/// How a round is going, beyond what the rules know.
#[derive(Clone, Copy)]
pub struct Situation<A> {
    /// How and when it ended.
    pub ended: Option<(Ending, Millis)>,
    /// The plan of the bot or the replay, unless a person is playing.
    pub plan: Option<Plan<A>>,
}

/// Whether a control ends the round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quit {
    No,
    AtOnce,
    IfHeld,
}

/// What the game-over screen says. The strings are keys of the words.
pub struct Summary {
    pub headline: &'static str,
    /// The first is the one that matters most.
    pub figures: Vec<(&'static str, u32)>,
    /// What to call playing again, where the game has its own words for it.
    pub again: Option<Prompt>,
}

pub type Actions<S> = Vec<<<S as Stage>::Rules as Rules>::Action>;

/// A game's play screen.
pub trait Stage: Sized + 'static {
    type Rules: Rules;

    fn new(rules: &Self::Rules, look: u8) -> Self;

    fn input(
        &mut self,
        rules: &Self::Rules,
        view: &View,
        input: Input,
        actions: &mut Actions<Self>,
    );

    /// When a held control next repeats.
    fn next_repeat(&self) -> Option<Millis> {
        None
    }

    fn repeat(&mut self, _rules: &Self::Rules, _now: Millis, _actions: &mut Actions<Self>) {}

    /// Starts an event's animation, and names its sound.
    fn react(&mut self, now: Millis, event: <Self::Rules as Rules>::Event) -> Option<&'static str>;

    fn quit(&self, control: Control, _now: Millis) -> Quit {
        if control == Control::Back { Quit::IfHeld } else { Quit::No }
    }

    fn has_exit_button(&self) -> bool {
        true
    }

    /// A square outside the board, for the exit button or a demo's badge.
    fn corner(&self, rules: &Self::Rules, view: &View) -> Rect;

    fn draw(
        &self,
        rules: &Self::Rules,
        scene: &mut Scene,
        view: &View,
        situation: Situation<<Self::Rules as Rules>::Action>,
    );

    /// Draws the picture beside the final score.
    fn draw_keepsake(&self, rules: &Self::Rules, scene: &mut Scene, view: &View, rect: Rect);

    fn summary(&self, rules: &Self::Rules) -> Summary;

    /// The game's part of the cabinet's state.
    fn state(&self, rules: &Self::Rules, view: &View) -> Value;

    /// Which of the game's boards this is, if each has its own table of scores.
    fn board(&self, _rules: &Self::Rules) -> Option<u8> {
        None
    }

    /// Which of the lamps in the holes' buttons are lit.
    fn lamps(&self, _rules: &Self::Rules) -> [bool; 9] {
        [false; 9]
    }

    fn is_ranked(&self, _rules: &Self::Rules) -> bool {
        true
    }
}

/// A round as the cabinet sees it. Times are the round's own, and so is `view.now`.
pub trait Round {
    fn next_deadline(&self) -> Option<Millis>;
    fn advance_to(&mut self, now: Millis, cues: &mut Vec<Cue>);
    /// Returns whether the input did anything.
    fn input(&mut self, view: &View, input: Input, cues: &mut Vec<Cue>) -> bool;
    fn quit(&self, control: Control) -> Quit;
    fn leave(&mut self);
    fn ended(&self) -> Option<(Ending, Millis)>;
    fn score(&self) -> u32;
    fn levels_cleared(&self) -> u32;
    fn board(&self) -> Option<u8>;
    fn is_ranked(&self) -> bool;
    fn plays_itself(&self) -> bool;
    fn lamps(&self) -> [bool; 9];
    fn has_exit_button(&self) -> bool;
    fn corner(&self, view: &View) -> Rect;
    fn draw(&self, scene: &mut Scene, view: &View);
    fn draw_keepsake(&self, scene: &mut Scene, view: &View, rect: Rect);
    fn summary(&self) -> Summary;
    fn state(&self, view: &View) -> Value;
    /// The finished round written down, unless it was too long to keep.
    fn replay(&self) -> Option<Replay>;
}

type ActionOf<S> = <<S as Stage>::Rules as Rules>::Action;
type Autopilot<S> = (Box<dyn Bot<<S as Stage>::Rules>>, Plan<ActionOf<S>>);

/// The one implementation of [`Round`].
pub struct Playing<S: Stage> {
    rules: S::Rules,
    stage: S,
    seed: u64,
    look: u8,
    now: Millis,
    autopilot: Option<Autopilot<S>>,
    /// When the player of a replay left.
    leaves_at: Option<Millis>,
    ended: Option<(Ending, Millis)>,
    recording: Vec<(Millis, ActionOf<S>)>,
    /// Working memory, kept so that a steady frame allocates nothing.
    actions: Actions<S>,
    events: Vec<<S::Rules as Rules>::Event>,
}

impl<S: Stage> Playing<S> {
    pub fn new(settings: <S::Rules as Rules>::Settings, seed: u64, look: u8) -> Self {
        let rules = S::Rules::new(settings, seed);
        Self {
            stage: S::new(&rules, look),
            rules,
            seed,
            look,
            now: 0,
            autopilot: None,
            leaves_at: None,
            ended: None,
            recording: Vec::with_capacity(1024),
            actions: Vec::new(),
            events: Vec::new(),
        }
    }

    pub fn staged(mut self, change: impl FnOnce(&mut S)) -> Self {
        change(&mut self.stage);
        self
    }

    /// Hands the round to a bot, if there is one.
    pub fn played_by(mut self, bot: Option<impl Bot<S::Rules> + 'static>) -> Box<dyn Round> {
        if let Some(mut bot) = bot {
            let plan = bot.plan(&self.rules, 0);
            self.autopilot = Some((Box::new(bot), plan));
        }
        Box::new(self)
    }

    pub fn from_replay(replay: &Replay) -> Result<Box<dyn Round>, String> {
        let settings = serde_json::from_value(Value::Object(replay.settings.clone()))
            .map_err(|error| format!("its `rule` lines are wrong: {error}"))?;
        S::Rules::check(&settings)?;
        let plans = replay.actions.iter().map(|(at, action)| {
            let action =
                action.parse().map_err(|error| format!("in the line `at {at}`, {error}"))?;
            Ok((*at, Some(action)))
        });
        let plans = plans.collect::<Result<Vec<_>, String>>()?;
        let mut round = Self::new(settings, replay.seed, replay.look);
        round.leaves_at = Some(replay.length);
        Ok(round.played_by(Some(plans.into_iter())))
    }

    /// Does the one thing that is due now. The rules go first, as they do before a person's input.
    fn expire(&mut self) {
        let now = self.now;
        if self.rules.next_deadline() == Some(now) {
            self.rules.expire(now, &mut self.events);
        } else if self.stage.next_repeat() == Some(now) {
            self.stage.repeat(&self.rules, now, &mut self.actions);
        } else if let Some((bot, plan)) = self.autopilot.as_mut().filter(|(_, plan)| plan.0 == now)
        {
            match plan.1.take() {
                // The plan is left without its action, so the bot looks again once that is done.
                Some(action) => self.actions.push(action),
                None => *plan = bot.plan(&self.rules, now),
            }
        } else {
            self.leave();
        }
    }

    /// Carries out the waiting actions, and shows what came of them.
    fn settle(&mut self, cues: &mut Vec<Cue>) {
        let now = self.now;
        for action in self.actions.drain(..) {
            while self.rules.ending().is_none() && self.rules.next_deadline() == Some(now) {
                self.rules.expire(now, &mut self.events);
            }
            if self.rules.ending().is_none() {
                // Recorded first, so that an action which panics is in the bug report.
                if self.recording.len() <= Replay::MOST_ACTIONS {
                    self.recording.push((now, action));
                }
                self.rules.act(now, action, &mut self.events);
            }
        }
        let sounds = self.events.drain(..).filter_map(|event| self.stage.react(now, event));
        cues.extend(sounds.map(Cue::Effect));
        self.ended = self.ended.or(self.rules.ending().map(|ending| (ending, now)));
    }
}

/// A replay is a bot that has made all its plans.
impl<R: Rules> Bot<R> for std::vec::IntoIter<Plan<R::Action>> {
    fn plan(&mut self, _: &R, _: Millis) -> Plan<R::Action> {
        self.next().unwrap_or((Millis::MAX, None))
    }
}

impl<S: Stage> Round for Playing<S> {
    fn next_deadline(&self) -> Option<Millis> {
        let plan = self.autopilot.as_ref().map(|(_, (at, _))| *at);
        let deadlines =
            [self.rules.next_deadline(), self.stage.next_repeat(), plan, self.leaves_at];
        deadlines.into_iter().flatten().min().filter(|_| self.ended.is_none())
    }

    fn advance_to(&mut self, now: Millis, cues: &mut Vec<Cue>) {
        while let Some(deadline) = self.next_deadline().filter(|&deadline| deadline <= now) {
            debug_assert!(deadline >= self.now, "a deadline lies in the past");
            self.now = deadline;
            self.expire();
            self.settle(cues);
        }
        self.now = self.now.max(now);
    }

    fn input(&mut self, view: &View, input: Input, cues: &mut Vec<Cue>) -> bool {
        if self.ended.is_some() || self.autopilot.is_some() {
            return false;
        }
        self.stage.input(&self.rules, view, input, &mut self.actions);
        let has_acted = !self.actions.is_empty();
        self.settle(cues);
        self.advance_to(self.now, cues);
        has_acted
    }

    fn quit(&self, control: Control) -> Quit {
        self.stage.quit(control, self.now)
    }

    fn leave(&mut self) {
        self.ended.get_or_insert((Ending::Left, self.now));
    }

    fn ended(&self) -> Option<(Ending, Millis)> {
        self.ended
    }

    fn score(&self) -> u32 {
        self.rules.score()
    }

    fn levels_cleared(&self) -> u32 {
        self.rules.levels_cleared()
    }

    fn board(&self) -> Option<u8> {
        self.stage.board(&self.rules)
    }

    fn is_ranked(&self) -> bool {
        self.stage.is_ranked(&self.rules)
    }

    fn lamps(&self) -> [bool; 9] {
        self.stage.lamps(&self.rules).map(|is_lit| is_lit && self.ended.is_none())
    }

    fn plays_itself(&self) -> bool {
        self.autopilot.is_some()
    }

    fn has_exit_button(&self) -> bool {
        self.stage.has_exit_button()
    }

    fn corner(&self, view: &View) -> Rect {
        self.stage.corner(&self.rules, view)
    }

    fn draw(&self, scene: &mut Scene, view: &View) {
        let plan = self.autopilot.as_ref().map(|(_, plan)| *plan);
        self.stage.draw(&self.rules, scene, view, Situation { ended: self.ended, plan });
    }

    fn draw_keepsake(&self, scene: &mut Scene, view: &View, rect: Rect) {
        self.stage.draw_keepsake(&self.rules, scene, view, rect);
    }

    fn summary(&self) -> Summary {
        self.stage.summary(&self.rules)
    }

    fn state(&self, view: &View) -> Value {
        // The state of a finished round stands still.
        let now = self.ended.map_or(self.now, |(_, at)| at);
        self.stage.state(&self.rules, &View { now, ..view.clone() })
    }

    fn replay(&self) -> Option<Replay> {
        let (_, length) = self.ended?;
        let Ok(Value::Object(settings)) = serde_json::to_value(self.rules.settings()) else {
            return None;
        };
        (self.recording.len() <= Replay::MOST_ACTIONS && length <= Replay::LONGEST).then(|| {
            Replay {
                game: S::Rules::NAME.into(),
                seed: self.seed,
                settings,
                look: self.look,
                actions: self
                    .recording
                    .iter()
                    .map(|(at, action)| (*at, action.to_string()))
                    .collect(),
                length,
                score: self.score(),
            }
        })
    }
}
