//! A player with one hand, who needs time to see a mole and time to reach it.

use super::field::shape;
use super::rules::{Moles, Whack};
use super::stick::Aiming;
use crate::engine::Millis;
use crate::engine::random::Random;
use crate::games::Skill;
use crate::games::round::{Bot, Plan, Rules};
use crate::input::Player;

#[derive(Clone)]
pub struct MolesBot {
    player: usize,
    pub skill: Skill,
    /// `Off` for a finger.
    aiming: Aiming,
    pub random: Random,
    last_blow: Millis,
    last_hole: usize,
}

impl MolesBot {
    /// `aiming` applies if the skill is one with a stick.
    pub fn new(player: Player, skill: Skill, aiming: Aiming, seed: u64) -> Self {
        let aiming = if skill.by_stick { aiming } else { Aiming::Off };
        let (player, random) = (player as usize, Random::new(!seed));
        Self { player, skill, aiming, random, last_blow: 0, last_hole: 0 }
    }

    /// The soonest that a mole which came up at `since` can be hit.
    fn soonest(&self, holes: usize, hole: usize, since: Millis) -> Millis {
        let (Skill { pace, reaction, .. }, (columns, _)) = (self.skill, shape(holes));
        let apart = [
            (hole % columns).abs_diff(self.last_hole % columns),
            (hole / columns).abs_diff(self.last_hole / columns),
        ];
        let pushes = match self.aiming {
            // Moving the hand to another hole takes half as long again as a press on the spot.
            Aiming::Off => return (since + reaction).max(self.last_blow + pace * 3 / 2),
            Aiming::Position => apart.map(|holes| holes.min(1) as Millis * pace / 2),
            Aiming::Steps => apart.map(|holes| holes as Millis * pace),
        };
        (since + reaction).max(self.last_blow + pace) + pushes[0] + pushes[1]
    }

    /// Goes for the oldest that is still in reach, of moles given as a hole and its time up.
    pub fn plan_blow(
        &mut self,
        holes: usize,
        moles: impl Iterator<Item = (usize, (Millis, Millis))>,
        (now, stunned_until): (Millis, Millis),
    ) -> Option<Plan<Whack>> {
        let (skill, player) = (self.skill, self.player);
        if skill.mashes {
            return Some((
                now + skill.pace,
                Some(Whack { player, hole: self.random.index(holes) }),
            ));
        }
        let reachable = moles.filter_map(|(hole, (since, until))| {
            let soonest = self.soonest(holes, hole, since).max(stunned_until);
            (soonest < until + skill.jitter).then_some((since, soonest, hole))
        });
        let (_, soonest, hole) = reachable.min()?;
        self.last_blow = skill.about(soonest, &mut self.random).max(now + 1);
        // A stick finds a diagonal less surely than a finger finds a hole.
        let slips = skill.slips * if self.aiming == Aiming::Position { 2 } else { 1 };
        self.last_hole = if self.random.chance(slips) { self.random.index(holes) } else { hole };
        Some((self.last_blow, Some(Whack { player, hole: self.last_hole })))
    }
}

impl Bot<Moles> for MolesBot {
    fn plan(&mut self, moles: &Moles, now: Millis) -> Plan<Whack> {
        let (player, holes) = (self.player, moles.settings().holes);
        let up = (0..holes).filter_map(|hole| Some((hole, moles.showing(Whack { player, hole })?)));
        let blow = self.plan_blow(holes, up, (now, moles.players()[player].stunned_until));
        // The other player's hit may wake a mole before the deadline that is known now.
        let patience =
            if moles.players().len() > 1 { now + self.skill.reaction } else { Millis::MAX };
        blow.unwrap_or((moles.next_deadline().unwrap_or(Millis::MAX).min(patience), None))
    }
}
