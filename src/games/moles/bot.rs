//! A player with one hand, who needs time to see a mole and time to reach it.

use super::rules::{Moles, Whack};
use crate::engine::Millis;
use crate::engine::random::Random;
use crate::games::Skill;
use crate::games::round::{Bot, Plan, Rules};

#[derive(Clone)]
pub struct MolesBot {
    skill: Skill,
    random: Random,
    last_blow: Millis,
}

impl MolesBot {
    pub fn new(skill: Skill, seed: u64) -> Self {
        Self { skill, random: Random::new(!seed), last_blow: 0 }
    }
}

impl Bot<Moles> for MolesBot {
    fn plan(&mut self, moles: &Moles, now: Millis) -> Plan<Whack> {
        let (skill, holes) = (self.skill, moles.settings().holes);
        let whack = |hole| Whack { player: 0, hole };
        if skill.mashes {
            return (now + skill.pace, Some(whack(self.random.index(holes))));
        }

        // Moving the hand to another hole takes half as long again as a press on the spot.
        let ready = (self.last_blow + skill.pace * 3 / 2).max(moles.players()[0].stunned_until);
        let reachable = (0..holes).filter_map(|hole| {
            let (since, until) = moles.showing(whack(hole))?;
            let soonest = (since + skill.reaction).max(ready);
            (soonest < until + skill.jitter).then_some((since, soonest, hole))
        });
        let Some((_, soonest, hole)) = reachable.min() else {
            return (moles.next_deadline().unwrap_or(Millis::MAX), None);
        };
        self.last_blow = skill.about(soonest, &mut self.random).max(now + 1);
        let hole = if self.random.chance(skill.slips) { self.random.index(holes) } else { hole };
        (self.last_blow, Some(whack(hole)))
    }
}
