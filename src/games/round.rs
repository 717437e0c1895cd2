//! What a game provides for one round, and what the cabinet sees of it.

use std::fmt::Display;
use std::str::FromStr;

use dyn_clone::{DynClone, clone_trait_object};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use super::versus::Outcome;
use super::versus::{self, MatchWords, Standing};
use super::{Choices, Replay, ScoresToBeat, Skill};
use crate::engine::Millis;
use crate::engine::equipment::HoleLamps;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::scene::Scene;
use crate::engine::sound::Cue;
use crate::engine::view::{Prompt, View};
use crate::input::{Control, Input, Player};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Lost,
    Won,
    /// The player quit or walked away.
    Left,
}

/// What kind of round it is.
#[derive(Clone, Copy)]
pub struct Header {
    pub game: &'static str,
    pub mode: &'static str,
    pub players: usize,
}

/// All that a new round depends on, besides its game's options.
pub struct Start<'a> {
    pub header: Header,
    pub choices: &'a Choices,
    pub view: &'a View,
    pub seed: u64,
}

/// A mode without its screen. Time runs from 0, and passes only from deadline to deadline.
pub trait Rules: Clone + Send + 'static {
    type Settings: Serialize + DeserializeOwned;
    /// Its text is what a replay keeps.
    type Action: Copy + Send + Display + FromStr<Err = String>;
    type Event: Copy + Send;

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

    /// Changes whenever a new board comes up, so that the next can be painted ahead. 0 if there is only one.
    fn stage(&self) -> u32 {
        0
    }

    /// For a match, which has a winner only once the rules have ended it.
    fn standing(&self) -> Option<Standing> {
        None
    }

    /// Who wins a match that the cabinet's clock cuts short.
    fn leader(&self) -> Option<Player> {
        versus::leader(self.standing()?.wins)
    }
}

/// What is done next, and when. With no action, the player just looks again then.
pub type Plan<A> = (Millis, Option<A>);

/// A player that sees the rules alone. Once made, a plan is carried out whatever happens
/// meanwhile, which is what a reaction time is.
pub trait Bot<R: Rules>: DynClone + Send {
    fn plan(&mut self, rules: &R, now: Millis) -> Plan<R::Action>;
}

clone_trait_object!(<R> Bot<R> where R: Rules);

/// How a round is going, beyond what the rules know.
#[derive(Clone, Copy)]
pub struct RoundStatus<A> {
    /// How and when it ended.
    pub ended: Option<(Ending, Millis)>,
    /// For each player, the plan of their bot, unless they are a person. A replay is the first's.
    pub plans: [Option<Plan<A>>; 2],
    pub to_beat: ScoresToBeat,
}

/// Whether a control ends the round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quit {
    No,
    AtOnce,
    IfHeld,
}

/// What the game-over screen says. The strings are keys of the words.
#[derive(Clone)]
pub struct Summary {
    pub headline: &'static str,
    /// The first is the one that matters most.
    pub figures: Vec<(&'static str, u32)>,
    /// What to call playing again, where the game has its own words for it.
    pub again: Option<Prompt>,
}

impl Summary {
    /// Each player's count, in the order of the players.
    pub fn of_match(words: &MatchWords, counts: [u32; 2]) -> Self {
        Self {
            headline: words.draw,
            figures: words.players.into_iter().zip(counts).collect(),
            again: None,
        }
    }
}

/// A game's part of the cabinet's state. Outside the game it can only be written out.
#[derive(Serialize)]
#[serde(transparent)]
pub struct GameState(Value);

impl GameState {
    pub fn of(state: impl Serialize) -> Self {
        Self(serde_json::to_value(state).expect("a state has only text for keys"))
    }
}

pub type Actions<S> = Vec<<<S as PlayScreen>::Rules as Rules>::Action>;

/// A mode's screen.
pub trait PlayScreen: Clone + Send + 'static {
    type Rules: Rules;
    /// Its game's section of the config.
    type Options: 'static;
    /// Its part of the cabinet's state.
    type State: Serialize;

    const MATCH_WORDS: &MatchWords = &versus::WORDS;

    fn settings(options: &Self::Options, start: &Start) -> <Self::Rules as Rules>::Settings;

    /// The appearance that the round is to have.
    fn look(start: &Start) -> u8 {
        start.choices.look.unwrap_or(0)
    }

    /// Its cells, if they depend on the screen. Each size has its own table of scores.
    fn board_size(_options: &Self::Options, _view: &View) -> Option<Size> {
        None
    }

    fn new(rules: &Self::Rules, look: u8) -> Self;

    /// Takes the options that are no part of the rules. A replay has none.
    fn configure(&mut self, _options: &Self::Options) {}

    /// Whose side of the screen a point is on, in a mode for two.
    fn side_at(view: &View, at: Point) -> Player {
        versus::side_of(view, view.screen().centre(), at)
    }

    fn bot(&self, player: Player, skill: Skill, seed: u64) -> Box<dyn Bot<Self::Rules>>;

    fn input(
        &mut self,
        rules: &Self::Rules,
        view: &View,
        player: Player,
        input: Input,
        actions: &mut Actions<Self>,
    );

    /// When a held control next repeats, or the screen has something else of its own to do.
    fn next_repeat(&self) -> Option<Millis> {
        None
    }

    /// May name a sound.
    fn repeat(
        &mut self,
        _rules: &Self::Rules,
        _now: Millis,
        _actions: &mut Actions<Self>,
    ) -> Option<&'static str> {
        None
    }

    /// Starts an event's animation, and names its sound.
    fn react(&mut self, now: Millis, event: <Self::Rules as Rules>::Event) -> Option<&'static str>;

    /// Its own music, in place of the game's. This is asked after each event.
    fn music(&self, _rules: &Self::Rules, _now: Millis) -> Option<&'static str> {
        None
    }

    fn quit(&self, control: Control, _view: &View) -> Quit {
        if control == Control::Back { Quit::IfHeld } else { Quit::No }
    }

    fn has_exit_button(&self, _view: &View) -> bool {
        true
    }

    /// A square outside the board, for the exit button or a demo's badge.
    fn corner(&self, rules: &Self::Rules, view: &View) -> Rect;

    fn draw(
        &self,
        rules: &Self::Rules,
        scene: &mut Scene,
        view: &View,
        status: RoundStatus<<Self::Rules as Rules>::Action>,
    );

    /// What ended the round, which the words "Game Over" must not hide.
    fn point_of_interest(&self, _rules: &Self::Rules, _view: &View) -> Option<Point> {
        None
    }

    /// Draws the picture beside the final score.
    fn draw_result(
        &self,
        rules: &Self::Rules,
        scene: &mut Scene,
        view: &View,
        rect: Rect,
        outcome: Outcome,
    );

    /// A match's headline is replaced by one that names its winner.
    fn summary(&self, rules: &Self::Rules) -> Summary;

    fn state(&self, rules: &Self::Rules, view: &View) -> Self::State;

    /// Which of the game's boards this is, if each has its own table of scores.
    fn board(&self, _rules: &Self::Rules) -> Option<u8> {
        None
    }

    /// Which of the lamps in the holes' buttons are lit.
    fn lamps(&self, _rules: &Self::Rules) -> HoleLamps {
        [false; 9]
    }
}

/// A round as the cabinet sees it. Times are the round's own, and so is `view.now`.
pub trait Round: DynClone + Send {
    fn header(&self) -> Header;
    fn next_deadline(&self) -> Option<Millis>;
    fn advance_to(&mut self, now: Millis, cues: &mut Vec<Cue>);
    /// Returns whose input it was, if it did anything.
    fn input(&mut self, view: &View, input: Input, cues: &mut Vec<Cue>) -> Option<Player>;
    fn quit(&self, control: Control, view: &View) -> Quit;
    /// Lets a bot take a player's place from here on.
    fn hand_over(&mut self, player: Player, skill: Skill);
    fn set_scores_to_beat(&mut self, scores: ScoresToBeat);
    fn scores_to_beat(&self) -> ScoresToBeat;
    fn leave(&mut self);
    /// Ends a match in this player's favour, or as a draw.
    fn award(&mut self, winner: Option<Player>);
    fn standing(&self) -> Option<Standing>;
    fn leader(&self) -> Option<Player>;
    fn music(&self) -> &'static str;
    fn ended(&self) -> Option<(Ending, Millis)>;
    fn score(&self) -> u32;
    fn levels_cleared(&self) -> u32;
    fn stage(&self) -> u32;
    fn board(&self) -> Option<u8>;
    fn plays_itself(&self) -> bool;
    fn lamps(&self) -> HoleLamps;
    fn has_exit_button(&self, view: &View) -> bool;
    fn corner(&self, view: &View) -> Rect;
    fn point_of_interest(&self, view: &View) -> Option<Point>;
    fn draw(&self, scene: &mut Scene, view: &View);
    fn draw_result(&self, scene: &mut Scene, view: &View, rect: Rect, is_record: bool);
    fn summary(&self) -> Summary;
    fn state(&self, view: &View) -> GameState;
    /// The finished round written down, unless it was too long to keep.
    fn replay(&self) -> Option<Replay>;
}

clone_trait_object!(Round);
