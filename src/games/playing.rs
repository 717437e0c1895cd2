//! Keeping a round's time, recording it, and playing it by hand, by bot or from a replay.

use serde_json::Value;

use super::round::{
    Actions, Bot, Ending, GameState, Header, Outcome, Plan, PlayScreen, Quit, Round, RoundStatus,
    Rules, Start, Summary,
};
use super::{Replay, ScoresToBeat, Skill, Standing};
use crate::engine::Millis;
use crate::engine::equipment::HoleLamps;
use crate::engine::geometry::{Point, Rect};
use crate::engine::scene::Scene;
use crate::engine::sound::Cue;
use crate::engine::view::View;
use crate::input::{Control, Input, Player, Players};

type ActionOf<S> = <<S as PlayScreen>::Rules as Rules>::Action;
type Autopilot<S> = (Box<dyn Bot<<S as PlayScreen>::Rules>>, Plan<ActionOf<S>>);

/// The one implementation of [`Round`].
#[derive(Clone)]
pub struct Playing<S: PlayScreen> {
    header: Header,
    players: Players,
    rules: S::Rules,
    screen: S,
    seed: u64,
    look: u8,
    now: Millis,
    /// For each player.
    autopilots: [Option<Autopilot<S>>; 2],
    to_beat: ScoresToBeat,
    /// The winner of a match that the cabinet ended.
    awarded: Option<Player>,
    /// When the player of a replay left.
    leaves_at: Option<Millis>,
    ended: Option<(Ending, Millis)>,
    recording: Vec<(Millis, ActionOf<S>)>,
    /// Working memory, kept so that a steady frame allocates nothing.
    actions: Actions<S>,
    events: Vec<<S::Rules as Rules>::Event>,
}

impl<S: PlayScreen> Playing<S> {
    pub fn start(options: &S::Options, start: &Start) -> Box<dyn Round> {
        let mut round =
            Self::new(start.header, S::settings(options, start), start.seed, S::look(start));
        round.screen.configure(options);
        Box::new(round)
    }

    fn new(header: Header, settings: <S::Rules as Rules>::Settings, seed: u64, look: u8) -> Self {
        let rules = S::Rules::new(settings, seed);
        Self {
            screen: S::new(&rules, look),
            header,
            players: Players::new(header.players),
            rules,
            seed,
            look,
            now: 0,
            autopilots: [None, None],
            to_beat: ScoresToBeat::default(),
            awarded: None,
            leaves_at: None,
            ended: None,
            recording: Vec::with_capacity(1024),
            actions: Vec::new(),
            events: Vec::new(),
        }
    }

    fn engage(&mut self, player: Player, mut bot: Box<dyn Bot<S::Rules>>) {
        let plan = bot.plan(&self.rules, self.now);
        self.autopilots[player as usize] = Some((bot, plan));
    }

    pub fn from_replay(header: Header, replay: &Replay) -> Result<Box<dyn Round>, String> {
        let settings = serde_json::from_value(Value::Object(replay.settings.clone()))
            .map_err(|error| format!("its `rule` lines are wrong: {error}"))?;
        S::Rules::check(&settings)?;
        let plans = replay.actions.iter().map(|(at, action)| {
            let action =
                action.parse().map_err(|error| format!("in the line `at {at}`, {error}"))?;
            Ok((*at, Some(action)))
        });
        let plans = plans.collect::<Result<Vec<_>, String>>()?;
        let mut round = Self::new(header, settings, replay.seed, replay.look);
        round.leaves_at = Some(replay.length);
        round.engage(Player::One, Box::new(plans.into_iter()));
        Ok(Box::new(round))
    }

    /// Does the one thing that is due now. The rules go first, as they do before a person's input.
    fn expire(&mut self, cues: &mut Vec<Cue>) {
        let now = self.now;
        if self.rules.next_deadline() == Some(now) {
            self.rules.expire(now, &mut self.events);
        } else if self.screen.next_repeat() == Some(now) {
            cues.extend(self.screen.repeat(&self.rules, now, &mut self.actions).map(Cue::Effect));
        } else if let Some((bot, plan)) =
            self.autopilots.iter_mut().flatten().find(|(_, plan)| plan.0 == now)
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
        let sounds = self.events.drain(..).filter_map(|event| self.screen.react(now, event));
        cues.extend(sounds.map(Cue::Effect));
        if self.to_beat.follow(self.rules.score(), now) {
            cues.push(Cue::Effect("best-passed"));
        }
        self.ended = self.ended.or(self.rules.ending().map(|ending| (ending, now)));
    }
}

/// A replay is a bot that has made all its plans.
impl<R: Rules> Bot<R> for std::vec::IntoIter<Plan<R::Action>> {
    fn plan(&mut self, _: &R, _: Millis) -> Plan<R::Action> {
        self.next().unwrap_or((Millis::MAX, None))
    }
}

impl<S: PlayScreen> Round for Playing<S> {
    fn header(&self) -> Header {
        self.header
    }

    fn next_deadline(&self) -> Option<Millis> {
        let plan = self.autopilots.iter().flatten().map(|(_, (at, _))| *at).min();
        let deadlines =
            [self.rules.next_deadline(), self.screen.next_repeat(), plan, self.leaves_at];
        deadlines.into_iter().flatten().min().filter(|_| self.ended.is_none())
    }

    fn advance_to(&mut self, now: Millis, cues: &mut Vec<Cue>) {
        while let Some(deadline) = self.next_deadline().filter(|&deadline| deadline <= now) {
            debug_assert!(deadline >= self.now, "a deadline lies in the past");
            self.now = deadline;
            self.expire(cues);
            self.settle(cues);
        }
        self.now = self.now.max(now);
    }

    fn input(&mut self, view: &View, input: Input, cues: &mut Vec<Cue>) -> Option<Player> {
        let player = self.players.owner_of(input, view.equipment, |at| S::side_at(view, at));
        let is_replay = self.leaves_at.is_some();
        if self.ended.is_some() || is_replay || self.autopilots[player as usize].is_some() {
            return None;
        }
        self.screen.input(&self.rules, view, player, input, &mut self.actions);
        let has_acted = !self.actions.is_empty();
        self.settle(cues);
        self.advance_to(self.now, cues);
        has_acted.then_some(player)
    }

    fn quit(&self, control: Control, view: &View) -> Quit {
        self.screen.quit(control, view)
    }

    fn hand_over(&mut self, player: Player, skill: Skill) {
        // Two bots of one skill must not make the same slips.
        let seed = self.seed.rotate_left(17 * player as u32) ^ player as u64;
        self.engage(player, self.screen.bot(player, skill, seed));
    }

    fn set_scores_to_beat(&mut self, scores: ScoresToBeat) {
        self.to_beat = scores.at(self.rules.score());
    }

    fn scores_to_beat(&self) -> ScoresToBeat {
        self.to_beat
    }

    fn award(&mut self, winner: Option<Player>) {
        if self.ended.is_none() {
            (self.ended, self.awarded) = (Some((Ending::Won, self.now)), winner);
        }
    }

    fn standing(&self) -> Option<Standing> {
        let standing = self.rules.standing()?;
        Some(Standing { winner: standing.winner.or(self.awarded), ..standing })
    }

    fn leader(&self) -> Option<Player> {
        self.rules.leader()
    }

    fn music(&self) -> &'static str {
        self.screen.music(&self.rules, self.now).unwrap_or(self.header.game)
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

    fn stage(&self) -> u32 {
        self.rules.stage()
    }

    fn board(&self) -> Option<u8> {
        self.screen.board(&self.rules)
    }

    fn lamps(&self) -> HoleLamps {
        self.screen.lamps(&self.rules).map(|is_lit| is_lit && self.ended.is_none())
    }

    fn plays_itself(&self) -> bool {
        self.autopilots.iter().any(Option::is_some)
    }

    fn has_exit_button(&self, view: &View) -> bool {
        self.screen.has_exit_button(view)
    }

    fn point_of_interest(&self, view: &View) -> Option<Point> {
        self.screen.point_of_interest(&self.rules, view)
    }

    fn corner(&self, view: &View) -> Rect {
        self.screen.corner(&self.rules, view)
    }

    fn draw(&self, scene: &mut Scene, view: &View) {
        let plans = self.autopilots.each_ref().map(|it| it.as_ref().map(|(_, plan)| *plan));
        let status = RoundStatus { ended: self.ended, plans, to_beat: self.to_beat };
        self.screen.draw(&self.rules, scene, view, status);
    }

    fn draw_result(&self, scene: &mut Scene, view: &View, rect: Rect, is_record: bool) {
        let winner = self.standing().and_then(|standing| standing.winner);
        self.screen.draw_result(&self.rules, scene, view, rect, Outcome { is_record, winner });
    }

    fn summary(&self) -> Summary {
        let summary = self.screen.summary(&self.rules);
        let headline = match (self.standing(), self.ended) {
            (None, _) => summary.headline,
            (_, Some((Ending::Left, _))) => "match.called_off",
            (Some(Standing { winner: Some(player), .. }), _) => {
                S::MATCH_WORDS.wins[player as usize]
            }
            (Some(_), _) => S::MATCH_WORDS.draw,
        };
        Summary { headline, ..summary }
    }

    fn state(&self, view: &View) -> GameState {
        // The state of a finished round stands still.
        let now = self.ended.map_or(self.now, |(_, at)| at);
        GameState::of(self.screen.state(&self.rules, &View { now, ..view.clone() }))
    }

    fn replay(&self) -> Option<Replay> {
        let (_, length) = self.ended?;
        let Ok(Value::Object(settings)) = serde_json::to_value(self.rules.settings()) else {
            return None;
        };
        (self.recording.len() <= Replay::MOST_ACTIONS && length <= Replay::LONGEST).then(|| {
            Replay {
                game: self.header.game.into(),
                mode: self.header.mode.into(),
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
