//! A player who heads for the exit, sees short dead ends, and walks down the long ones.

use super::maze::Maze;
use super::rules::{Labyrinth, Phase, Step};
use crate::engine::Millis;
use crate::engine::direction::Direction;
use crate::engine::geometry::Point;
use crate::engine::random::Random;
use crate::games::Skill;
use crate::games::round::{Bot, Plan, Rules};

#[derive(Clone)]
pub struct LabyrinthBot {
    skill: Skill,
    random: Random,
    last_way: Option<Direction>,
}

impl LabyrinthBot {
    pub fn new(skill: Skill, seed: u64) -> Self {
        Self { skill, random: Random::new(!seed), last_way: None }
    }
}

/// Whether the corridors beyond `cell`, entered by `way`, all end within `sight` cells.
pub fn is_dead_end(maze: &Maze, cell: Point, way: Direction, sight: usize) -> bool {
    sight > 0
        && cell != maze.exit()
        && maze.ways(cell).all(|(onward, next)| {
            onward == way.opposite() || is_dead_end(maze, next, onward, sight - 1)
        })
}

impl Bot<Labyrinth> for LabyrinthBot {
    fn plan(&mut self, labyrinth: &Labyrinth, now: Millis) -> Plan<Step> {
        let (maze, here, skill) = (labyrinth.maze(), labyrinth.player(), self.skill);
        if labyrinth.phase() == Phase::Solved {
            return (labyrinth.next_deadline().unwrap_or(Millis::MAX), None);
        }
        if skill.mashes {
            return (now + skill.pace, Some(Step(Direction::ALL[self.random.index(4)])));
        }

        let promising = || {
            maze.ways(here).filter(|&(way, next)| {
                !labyrinth.has_visited(next) && !is_dead_end(maze, next, way, skill.lookahead)
            })
        };
        let is_junction = promising().count() > 1;
        let onward = if is_junction && self.random.chance(4 * skill.slips) {
            promising().last()
        } else {
            promising().min_by_key(|(_, next)| next.distance(maze.exit()))
        };
        // With nowhere new to go, the trail says which way the player first came.
        let back = labyrinth.trail().iter().rev().find(|(cell, _)| *cell == here);
        let way = onward.map(|(way, _)| way).or(back.map(|(_, way)| way.opposite()));
        let way = way.unwrap_or(Direction::Right);

        let pause = match self.last_way.replace(way) {
            _ if labyrinth.phase() == Phase::Opening => 3 * skill.reaction,
            Some(last) if last == way.opposite() => skill.pace + skill.reaction,
            _ if is_junction => skill.pace + 2 * skill.reaction,
            // Even a side passage that is plainly a dead end takes a glance.
            _ if maze.ways(here).count() > 2 => skill.pace + skill.reaction / 2,
            Some(last) if last == way => skill.pace * 3 / 4,
            _ => skill.pace * 5 / 4,
        };
        (skill.about(now + pause, &mut self.random).max(now + 1), Some(Step(way)))
    }
}
