//! Classic's modelled player at the controls of a runner, who needs steering only at junctions.

use super::bot::is_dead_end;
use super::maze::Maze;
use super::runner::Runner;
use crate::engine::Millis;
use crate::engine::direction::Direction;
use crate::engine::geometry::Point;
use crate::engine::random::Random;
use crate::games::Skill;
use crate::games::round::Plan;

#[derive(Clone)]
pub struct Wayfinder {
    pub skill: Skill,
    random: Random,
}

impl Wayfinder {
    pub fn new(skill: Skill, seed: u64) -> Self {
        Self { skill, random: Random::new(!seed) }
    }

    /// `detour` is a way worth taking although it leads nowhere. `is_new` says that the player has
    /// had no time to look at the maze.
    pub fn plan(
        &mut self,
        (maze, runner): (&Maze, &Runner),
        now: Millis,
        detour: Option<Direction>,
        is_new: bool,
    ) -> Plan<Direction> {
        let (skill, here) = (self.skill, runner.at());
        if skill.mashes {
            return (now + skill.pace, Some(Direction::ALL[self.random.index(4)]));
        }
        if let Some(arrives) = runner.arrives() {
            return (arrives, None);
        }

        // Equal ways are taken in no fixed order, which would favour one corner of a race.
        let mut ways = Direction::ALL;
        self.random.shuffle(&mut ways);
        let promising = || {
            ways.into_iter().filter(|&way| {
                let next = here + way.step();
                maze.is_open(here, way)
                    && !runner.has_visited(next)
                    && !is_dead_end(maze, next, way, skill.lookahead)
            })
        };
        let is_junction = promising().count() > 1;
        let onward = if is_junction && self.random.chance(4 * skill.slips) {
            promising().next()
        } else {
            promising().min_by_key(|way| Point::distance(here + way.step(), maze.exit()))
        };
        let back = runner.way_into(here).map(Direction::opposite);
        let way = detour.or(onward).or(back).unwrap_or(ways[0]);

        let pause = match runner.way_back() {
            None if is_new => 3 * skill.reaction,
            None => skill.reaction,
            Some(back) if back == way => skill.pace + skill.reaction,
            _ if is_junction => skill.pace + 2 * skill.reaction,
            _ => skill.pace + skill.reaction / 2,
        };
        (skill.about(now + pause, &mut self.random).max(now + 1), Some(way))
    }
}
