//! Rush's rules.

use crate::engine::Millis;
use crate::engine::random::Random;
use crate::games::hud::HURRY;
use crate::games::moles::bot::MolesBot;
use crate::games::moles::kind::Kind;
use crate::games::moles::rules::Whack;
use crate::games::moles::settings::rush::{Options, SETTINGS, Settings};
use crate::games::options::require_all;
use crate::games::round::{Bot, Ending, Plan, Rules};

pub const HITS_PER_STEP: u32 = 5;
pub const MOST_MULTIPLIER: u32 = 4;
/// A blow this soon after a hole has emptied was meant for what was in it. The hole also stays
/// empty this long, if there is another to use.
const GRACE: Millis = 600;
/// From these times on, one more can be up at once.
const CROWDS: [Millis; 3] = [2000, 9000, 24_000];
/// The shortest and longest wait before a free place is filled.
const REFILL: (Millis, Millis) = (90, 230);
/// The first ones are plain, so that a game is learnt one thing at a time.
const PLAIN_AT_FIRST: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Visitor {
    pub kind: Kind,
    pub since: Millis,
    pub until: Millis,
    /// When its helmet was knocked off.
    pub bared_at: Option<Millis>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Rose,
    Hit {
        hole: usize,
        kind: Kind,
        points: u32,
    },
    /// A helmet has taken the first blow.
    Clanged(usize),
    Pricked(usize),
    Escaped(usize, Kind),
    Strayed(usize),
    /// A blow that counted for nothing: just too late, or with a stunned mallet.
    Whiffed(usize),
    Multiplied(u32),
    Extended,
    Ticked,
}

#[derive(Clone)]
pub struct Rush {
    settings: Settings,
    random: Random,
    holes: Vec<Option<Visitor>>,
    /// For each hole, when its grace ends.
    rests_until: Vec<Millis>,
    next_rise: Option<Millis>,
    risen: u32,
    ends_at: Millis,
    next_tick: Millis,
    pub hits: u32,
    pub misses: u32,
    pub streak: u32,
    pub best_streak: u32,
    pub stunned_until: Millis,
    score: u32,
    ending: Option<Ending>,
}

impl Rush {
    pub fn holes(&self) -> &[Option<Visitor>] {
        &self.holes
    }

    pub fn time_left(&self, now: Millis) -> Millis {
        self.ends_at.saturating_sub(now)
    }

    pub fn multiplier(&self) -> u32 {
        MOST_MULTIPLIER.min(1 + self.streak / HITS_PER_STEP)
    }

    pub fn up_time(&self, now: Millis) -> Millis {
        let Options { up_time, shortest_up_time, length, .. } = self.settings.options;
        up_time - up_time.saturating_sub(shortest_up_time) * now.min(length) / length
    }

    fn count(&self, is_counted: impl Fn(Kind) -> bool) -> usize {
        self.holes.iter().flatten().filter(|visitor| is_counted(visitor.kind)).count()
    }

    fn raise(&mut self, now: Millis, events: &mut Vec<Event>) {
        let is_rested = |&hole: &usize| self.rests_until[hole] <= now;
        let empty = || (0..self.holes.len()).filter(|&hole| self.holes[hole].is_none());
        let rested =
            empty().filter(is_rested).nth(self.random.index(empty().filter(is_rested).count()));
        let Some(hole) = rested.or(empty().min_by_key(|&hole| self.rests_until[hole])) else {
            return;
        };

        let hedgehogs = self.count(|kind| kind == Kind::Hedgehog);
        let has_room_for_hedgehog =
            self.count(|_| true) > hedgehogs && hedgehogs < self.holes.len() / 4;
        let kind = match self.random.below(100) {
            _ if self.risen < PLAIN_AT_FIRST => Kind::Plain,
            0..12 => Kind::Helmet,
            12..18 => Kind::Gold,
            18..30 if has_room_for_hedgehog => Kind::Hedgehog,
            _ => Kind::Plain,
        };
        let until = now + self.up_time(now) * kind.stay() / 100;
        self.holes[hole] = Some(Visitor { kind, since: now, until, bared_at: None });
        self.risen += 1;
        events.push(Event::Rose);
    }

    /// There is always something to hit. Further places are filled one at a time.
    fn refill(&mut self, now: Millis, events: &mut Vec<Event>) {
        if self.count(|kind| kind != Kind::Hedgehog) == 0 {
            self.raise(now, events);
        }
        let wanted = 1 + CROWDS.iter().filter(|&&from| from <= now).count();
        if self.count(|_| true) >= wanted.min(self.holes.len() - 2) {
            self.next_rise = None;
        } else if self.next_rise.is_none() {
            self.next_rise = Some(now + self.random.between(REFILL.0, REFILL.1));
        }
    }

    fn empty(&mut self, hole: usize, now: Millis, events: &mut Vec<Event>) {
        (self.holes[hole], self.rests_until[hole]) = (None, now + GRACE);
        self.refill(now, events);
    }

    fn set_clock(&mut self, now: Millis, ends_at: Millis) {
        // The next whole second of the last few, or the end.
        let left = ((ends_at - now).saturating_sub(1) / 1000 * 1000).min(HURRY);
        (self.ends_at, self.next_tick) = (ends_at, ends_at - left);
    }

    fn hit(&mut self, hole: usize, kind: Kind, now: Millis, events: &mut Vec<Event>) {
        let (multiplier, options) = (self.multiplier(), self.settings.options);
        let points = kind.points() * multiplier;
        (self.score, self.hits, self.streak) =
            (self.score + points, self.hits + 1, self.streak + 1);
        self.best_streak = self.best_streak.max(self.streak);
        events.push(Event::Hit { hole, kind, points });
        events
            .extend((self.multiplier() > multiplier).then(|| Event::Multiplied(self.multiplier())));
        if self.hits == options.bonus_hits && options.bonus_time > 0 {
            self.set_clock(now, self.ends_at + options.bonus_time);
            events.push(Event::Extended);
        }
        self.empty(hole, now, events);
    }
}

impl Rules for Rush {
    type Settings = Settings;
    type Action = Whack;
    type Event = Event;

    fn check(settings: &Settings) -> Result<(), String> {
        if ![4, 6, 9].contains(&settings.holes) {
            return Err("it must have 4, 6 or 9 holes".into());
        }
        require_all(SETTINGS, &settings.options)
    }

    fn new(settings: Settings, seed: u64) -> Self {
        let mut rush = Self {
            random: Random::new(seed),
            holes: vec![None; settings.holes],
            rests_until: vec![0; settings.holes],
            next_rise: None,
            risen: 0,
            ends_at: 0,
            next_tick: 0,
            hits: 0,
            misses: 0,
            streak: 0,
            best_streak: 0,
            stunned_until: 0,
            score: 0,
            ending: None,
            settings,
        };
        rush.set_clock(0, rush.settings.options.length);
        rush.refill(0, &mut Vec::new());
        rush
    }

    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn next_deadline(&self) -> Option<Millis> {
        let leaving = self.holes.iter().flatten().map(|visitor| visitor.until);
        leaving.chain(self.next_rise).chain([self.next_tick]).min()
    }

    fn expire(&mut self, now: Millis, events: &mut Vec<Event>) {
        let leaving = (0..)
            .zip(&self.holes)
            .find_map(|(hole, it)| Some((hole, it.filter(|it| it.until == now)?.kind)));
        if now == self.ends_at {
            self.ending = Some(Ending::Lost);
        } else if let Some((hole, kind)) = leaving {
            self.misses += u32::from(kind != Kind::Hedgehog);
            events.push(Event::Escaped(hole, kind));
            self.empty(hole, now, events);
        } else if self.next_rise.take_if(|at| *at == now).is_some() {
            self.raise(now, events);
            self.refill(now, events);
        } else {
            self.set_clock(now, self.ends_at);
            events.push(Event::Ticked);
        }
    }

    fn act(&mut self, now: Millis, Whack { player, hole }: Whack, events: &mut Vec<Event>) {
        let (Some(visitor), 0) = (self.holes.get_mut(hole), player) else { return };
        match visitor {
            Some(_) if now < self.stunned_until => events.push(Event::Whiffed(hole)),
            Some(Visitor { kind: Kind::Hedgehog, .. }) => {
                (self.streak, self.stunned_until) = (0, now + self.settings.options.hedgehog_stun);
                events.push(Event::Pricked(hole));
                self.empty(hole, now, events);
            }
            Some(Visitor { kind: Kind::Helmet, bared_at: bared_at @ None, until, .. }) => {
                // The first blow always leaves time for the second.
                (*bared_at, *until) =
                    (Some(now), (now + self.settings.options.shortest_up_time).max(*until));
                events.push(Event::Clanged(hole));
            }
            &mut Some(Visitor { kind, .. }) => self.hit(hole, kind, now, events),
            None if now < self.rests_until[hole] => events.push(Event::Whiffed(hole)),
            None => {
                self.streak = 0;
                self.stunned_until = self.stunned_until.max(now + self.settings.options.stun);
                events.push(Event::Strayed(hole));
            }
        }
    }

    fn score(&self) -> u32 {
        self.score
    }

    fn ending(&self) -> Option<Ending> {
        self.ending
    }

    fn levels_cleared(&self) -> u32 {
        0
    }
}

/// Classic's player, who leaves hedgehogs alone except by a slip.
impl Bot<Rush> for MolesBot {
    fn plan(&mut self, rush: &Rush, now: Millis) -> Plan<Whack> {
        let moles = (0..).zip(&rush.holes).filter_map(|(hole, visitor)| {
            visitor.filter(|it| it.kind != Kind::Hedgehog).map(|it| (hole, (it.since, it.until)))
        });
        let blow = self.plan_blow(rush.holes.len(), moles, (now, rush.stunned_until));
        blow.unwrap_or((rush.next_deadline().unwrap_or(Millis::MAX), None))
    }
}
