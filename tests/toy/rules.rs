use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::engine::Millis;
use crate::engine::direction::Direction;
use crate::engine::random::Random;
use crate::games::Skill;
use crate::games::round::{Bot, Ending, Plan, Rules};

/// A star that is not caught moves on after this long.
const STAY: Millis = 1500;

/// The round ends with whichever limit it reaches first.
#[derive(Clone, Serialize, Deserialize)]
pub struct Settings {
    pub stars: u64,
    pub length: Millis,
}

#[derive(Clone, Copy)]
pub struct Catch(pub Direction);

impl fmt::Display for Catch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "catch {}", self.0.name())
    }
}

impl FromStr for Catch {
    type Err = String;

    fn from_str(action: &str) -> Result<Self, String> {
        Direction::after("catch", action).map(Self)
    }
}

#[derive(Clone, Copy)]
pub struct Caught;

#[derive(Clone)]
pub struct Stars {
    settings: Settings,
    random: Random,
    pub side: Direction,
    appeared_at: Millis,
    gone: u64,
    score: u32,
}

impl Stars {
    fn next_star(&mut self, now: Millis) {
        self.side = Direction::ALL[self.random.index(4)];
        (self.appeared_at, self.gone) = (now, self.gone + 1);
    }
}

impl Rules for Stars {
    type Settings = Settings;
    type Action = Catch;
    type Event = Caught;

    fn check(_: &Settings) -> Result<(), String> {
        Ok(())
    }

    fn new(settings: Settings, seed: u64) -> Self {
        let random = Random::new(seed);
        Self { settings, random, side: Direction::Up, appeared_at: 0, gone: 0, score: 0 }
    }

    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn next_deadline(&self) -> Option<Millis> {
        Some(self.settings.length.min(self.appeared_at + STAY))
    }

    fn expire(&mut self, now: Millis, _: &mut Vec<Caught>) {
        self.next_star(now);
    }

    fn act(&mut self, now: Millis, Catch(side): Catch, events: &mut Vec<Caught>) {
        if side == self.side {
            self.score += 1;
            events.push(Caught);
        }
        self.next_star(now);
    }

    fn score(&self) -> u32 {
        self.score
    }

    fn ending(&self) -> Option<Ending> {
        let Settings { stars, length } = self.settings;
        (self.gone >= stars || self.appeared_at >= length).then_some(Ending::Won)
    }

    fn levels_cleared(&self) -> u32 {
        0
    }
}

#[derive(Clone)]
pub struct Catcher(pub Skill, pub Random);

impl Bot<Stars> for Catcher {
    fn plan(&mut self, stars: &Stars, now: Millis) -> Plan<Catch> {
        let Self(skill, random) = self;
        (now + skill.about(skill.reaction, random).max(1), Some(Catch(stars.side)))
    }
}
