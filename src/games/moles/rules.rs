//! Whack-a-Mole's rules.
//!
//! The players of a duel each have a field, but there is only one set of moles: each comes up in
//! both fields at once, and is gone when both have hit it or its time is up. Two separate games
//! with one seed would drift apart at the first hit, and then luck would decide.

use std::fmt;
use std::str::FromStr;

use super::settings::{SETTINGS, Settings};
use crate::engine::Millis;
use crate::engine::random::Random;
use crate::games::options::require;
use crate::games::round::{Ending, Rules};
use crate::games::{Standing, versus};
use crate::input;

/// Each level keeps this percentage of the last one's time up.
const QUICKENING: Millis = 96;
/// A tap this soon after a mole has gone was meant for it, and is no stray.
const GRACE: Millis = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Whack {
    pub player: usize,
    /// Counted from 0 in reading order.
    pub hole: usize,
}

impl fmt::Display for Whack {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "whack {}", self.hole)?;
        if self.player > 0 { write!(f, " {}", self.player) } else { Ok(()) }
    }
}

impl FromStr for Whack {
    type Err = String;

    fn from_str(action: &str) -> Result<Self, String> {
        let (hole, player) = match action.split_whitespace().collect::<Vec<_>>()[..] {
            ["whack", hole] => (hole, "0"),
            ["whack", hole, player] => (hole, player),
            _ => ("", ""),
        };
        let whack = hole.parse().ok().zip(player.parse().ok());
        whack.map(|(hole, player)| Self { player, hole }).ok_or_else(|| {
            format!("{action:?} is not an action; write `whack` and a hole's number")
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Rose {
        hole: usize,
    },
    Hit(Whack),
    /// A mole went back without this player having hit it.
    Escaped(Whack),
    /// A blow fell on an empty hole.
    Strayed(Whack),
    /// A blow that counted for nothing: just too late, or with a stunned mallet.
    Whiffed(Whack),
    LevelUp,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Hole {
    Empty,
    /// An active mole, in its hidden wait.
    Hiding {
        until: Millis,
    },
    Up {
        since: Millis,
        until: Millis,
    },
}

#[derive(Clone, Debug)]
pub struct Player {
    pub hits: u32,
    pub misses: u32,
    pub stunned_until: Millis,
    /// For each hole, whether a mole is up in this player's field.
    showing: Vec<bool>,
    /// For each hole, until when a tap is still forgiven.
    grace: Vec<Millis>,
}

#[derive(Clone)]
pub struct Moles {
    settings: Settings,
    random: Random,
    holes: Vec<Hole>,
    players: Vec<Player>,
    level: u32,
    up_time: Millis,
    ending: Option<Ending>,
}

impl Moles {
    pub fn players(&self) -> &[Player] {
        &self.players
    }

    pub fn level(&self) -> u32 {
        self.level
    }

    /// The moles that are up or in their hidden wait.
    pub fn active(&self) -> usize {
        self.holes.iter().filter(|&&hole| hole != Hole::Empty).count()
    }

    pub fn up_time(&self) -> Millis {
        self.up_time
    }

    /// When the mole that this player can see here came up, and when it will go.
    pub fn showing(&self, Whack { player, hole }: Whack) -> Option<(Millis, Millis)> {
        match self.holes[hole] {
            Hole::Up { since, until } if self.players[player].showing[hole] => Some((since, until)),
            _ => None,
        }
    }

    pub fn would_hit(&self, whack: Whack, now: Millis) -> bool {
        self.showing(whack).is_some() && now >= self.players[whack.player].stunned_until
    }

    /// Wakes moles until the level has its number. None takes the hole just left if it can help it.
    fn wake(&mut self, now: Millis, just_left: Option<usize>) {
        let wanted = (self.level as usize).min(self.settings.most_active).min(self.holes.len());
        while self.active() < wanted {
            let is_free =
                |&hole: &usize| self.holes[hole] == Hole::Empty && Some(hole) != just_left;
            let free = || (0..self.holes.len()).filter(is_free);
            let Some(hole) = free().nth(self.random.index(free().count())).or(just_left) else {
                break;
            };
            let [shortest, longest] = self.settings.hidden_time;
            self.holes[hole] = Hole::Hiding { until: now + self.random.between(shortest, longest) };
        }
    }

    fn retire(&mut self, hole: usize, now: Millis) {
        self.holes[hole] = Hole::Empty;
        self.wake(now, Some(hole));
    }

    fn miss(&mut self, player: usize) {
        self.players[player].misses += 1;
        if self.players[player].misses >= self.settings.max_misses {
            self.ending = Some(Ending::Lost);
        }
    }

    fn hit(&mut self, whack: Whack, now: Millis, events: &mut Vec<Event>) {
        let player = &mut self.players[whack.player];
        (player.showing[whack.hole], player.grace[whack.hole]) = (false, now + GRACE);
        player.hits += 1;
        events.push(Event::Hit(whack));
        if player.hits >= self.level * self.settings.hits_per_level {
            self.level += 1;
            self.up_time = (self.up_time * QUICKENING / 100).max(self.settings.shortest_up_time);
            events.push(Event::LevelUp);
            self.wake(now, None);
        }
        if self.players.iter().all(|player| !player.showing[whack.hole]) {
            self.retire(whack.hole, now);
        }
    }
}

impl Rules for Moles {
    type Settings = Settings;
    type Action = Whack;
    type Event = Event;

    fn check(settings: &Settings) -> Result<(), String> {
        if ![4, 6, 9].contains(&settings.holes) || !(1..=2).contains(&settings.players) {
            return Err("it must have 4, 6 or 9 holes, and one or two players".into());
        }
        require(SETTINGS, "up_time", settings.up_time)?;
        require(SETTINGS, "shortest_up_time", settings.shortest_up_time)?;
        require(SETTINGS, "hits_per_level", settings.hits_per_level)?;
        require(SETTINGS, "max_misses", settings.max_misses)?;
        require(SETTINGS, "stun", settings.stun)?;
        settings.time_limit.map_or(Ok(()), |limit| require(SETTINGS, "time_limit", limit))?;
        settings.hidden_time.iter().try_for_each(|&wait| require(SETTINGS, "hidden_time", wait))
    }

    fn new(settings: Settings, seed: u64) -> Self {
        let (showing, grace) = (vec![false; settings.holes], vec![0; settings.holes]);
        let player = Player { hits: 0, misses: 0, stunned_until: 0, showing, grace };
        let mut moles = Self {
            random: Random::new(seed),
            holes: vec![Hole::Empty; settings.holes],
            players: vec![player; settings.players],
            level: 1,
            up_time: settings.up_time,
            ending: None,
            settings,
        };
        moles.wake(0, None);
        moles
    }

    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn next_deadline(&self) -> Option<Millis> {
        let changes = self.holes.iter().filter_map(|hole| match hole {
            Hole::Empty => None,
            Hole::Hiding { until } | Hole::Up { until, .. } => Some(*until),
        });
        changes.chain(self.settings.time_limit).min()
    }

    fn expire(&mut self, now: Millis, events: &mut Vec<Event>) {
        if self.settings.time_limit == Some(now) {
            self.ending = Some(if self.players.len() > 1 { Ending::Won } else { Ending::Lost });
        }
        for hole in 0..self.holes.len() {
            match self.holes[hole] {
                _ if self.ending.is_some() => return,
                Hole::Hiding { until } if until == now => {
                    self.holes[hole] = Hole::Up { since: now, until: now + self.up_time };
                    self.players.iter_mut().for_each(|player| player.showing[hole] = true);
                    events.push(Event::Rose { hole });
                }
                Hole::Up { until, .. } if until == now => {
                    for player in 0..self.players.len() {
                        if std::mem::take(&mut self.players[player].showing[hole]) {
                            self.players[player].grace[hole] = now + GRACE;
                            events.push(Event::Escaped(Whack { player, hole }));
                            self.miss(player);
                        }
                    }
                    self.retire(hole, now);
                }
                _ => {}
            }
        }
    }

    fn act(&mut self, now: Millis, whack: Whack, events: &mut Vec<Event>) {
        if whack.player >= self.players.len() || whack.hole >= self.holes.len() {
            return;
        }
        if self.would_hit(whack, now) {
            return self.hit(whack, now, events);
        }
        let player = &mut self.players[whack.player];
        if player.showing[whack.hole] || now < player.grace[whack.hole] {
            return events.push(Event::Whiffed(whack));
        }
        player.stunned_until = now + self.settings.stun;
        events.push(Event::Strayed(whack));
        if self.settings.stray_tap_is_miss {
            self.miss(whack.player);
        }
    }

    fn score(&self) -> u32 {
        self.players.iter().map(|player| player.hits).max().unwrap_or(0)
    }

    fn ending(&self) -> Option<Ending> {
        self.ending
    }

    fn standing(&self) -> Option<Standing> {
        let winner = self.leader().filter(|_| self.ending.is_some());
        let wins = input::Player::BOTH.map(|player| u32::from(winner == Some(player)));
        (self.players.len() > 1).then_some(Standing { wins, winner })
    }

    fn leader(&self) -> Option<input::Player> {
        versus::leader([self.players[0].hits, self.players.get(1)?.hits])
    }

    fn levels_cleared(&self) -> u32 {
        self.level - 1
    }
}
