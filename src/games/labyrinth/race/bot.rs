//! One side of a race, played by a model who waits for the start.

use super::rules::{Phase, Race, Run};
use crate::engine::Millis;
use crate::games::labyrinth::wayfinder::Wayfinder;
use crate::games::round::{Bot, Plan, Rules};
use crate::input::Player;

#[derive(Clone)]
pub struct RaceBot(pub Player, pub Wayfinder);

impl Bot<Race> for RaceBot {
    fn plan(&mut self, race: &Race, now: Millis) -> Plan<Run> {
        let Self(player, wayfinder) = self;
        if race.phase() != Phase::Running {
            return (race.next_deadline().unwrap_or(Millis::MAX), None);
        }
        let (at, way) = wayfinder.plan((race.maze(), race.runner(*player)), now, None, false);
        (at, way.map(|way| Run(*player, way)))
    }
}
