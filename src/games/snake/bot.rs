//! A player who hunts the food, looks a little way ahead for traps, and sometimes turns late.

use super::rules::{Snake, Turn};
use crate::engine::Millis;
use crate::engine::direction::Direction;
use crate::engine::geometry::Point;
use crate::engine::random::Random;
use crate::games::Skill;
use crate::games::round::{Bot, Plan};

#[derive(Clone)]
pub struct SnakeBot {
    skill: Skill,
    random: Random,
    /// Where the food is, and when the player will have noticed it.
    noticed: Option<(Point, Millis)>,
    last_press: Millis,
    /// Working memory for `room_from`.
    reached: Vec<Point>,
    is_reached: Vec<bool>,
}

impl SnakeBot {
    pub fn new(skill: Skill, seed: u64) -> Self {
        Self {
            skill,
            random: Random::new(!seed),
            noticed: None,
            last_press: 0,
            reached: Vec::new(),
            is_reached: Vec::new(),
        }
    }

    /// The free cells that can be reached from `start`, counted no further than `enough`.
    fn room_from(&mut self, snake: &Snake, start: Point, enough: usize) -> usize {
        self.reached.clear();
        self.reached.reserve(snake.board().area());
        self.is_reached.clear();
        self.is_reached.resize(snake.board().area(), false);
        self.reach(snake, start);
        let mut next = 0;
        while next < self.reached.len() && self.reached.len() < enough {
            for direction in Direction::ALL {
                self.reach(snake, self.reached[next] + direction.step());
            }
            next += 1;
        }
        self.reached.len().min(enough)
    }

    fn reach(&mut self, snake: &Snake, cell: Point) {
        let index = snake.board().index_of(cell).filter(|_| snake.is_free(cell));
        if index.is_some_and(|index| !std::mem::replace(&mut self.is_reached[index], true)) {
            self.reached.push(cell);
        }
    }

    /// The way with room enough, then nearest the food, then straight on.
    fn best_way(&mut self, snake: &Snake, target: Option<Point>) -> Direction {
        let heading = snake.heading();
        let enough = snake.body().len().min(8 * self.skill.lookahead + 4);
        let ways = Direction::ALL.into_iter().filter(|&way| way != heading.opposite());
        let best = ways.min_by_key(|&way| {
            let cell = snake.head() + way.step();
            let room = self.room_from(snake, cell, enough);
            (enough - room, target.map(|target| target.distance(cell)), way != heading)
        });
        best.unwrap_or(heading)
    }
}

impl Bot<Snake> for SnakeBot {
    fn plan(&mut self, snake: &Snake, now: Millis) -> Plan<Turn> {
        if self.skill.mashes {
            return (now + self.skill.pace, Some(Turn(Direction::ALL[self.random.index(4)])));
        }
        let food = snake.food().map(|(_, cell)| cell);
        if food != self.noticed.map(|(cell, _)| cell) {
            self.noticed = food.map(|cell| (cell, now + self.skill.reaction));
        }
        let target = self.noticed.filter(|(_, at)| *at <= snake.next_step()).map(|(cell, _)| cell);
        let way = self.best_way(snake, target);

        if !snake.has_set_off() {
            return ((now + 2 * self.skill.reaction).max(now + 1), Some(Turn(way)));
        }
        if way == snake.heading() || snake.next_heading() != snake.heading() {
            return (snake.next_step(), None);
        }
        // A late turn is worse than an early one, so the player aims at the first half of the step.
        // Rolling from one button to the next is quicker than pressing one twice.
        let aim = self.skill.about(snake.next_step() - snake.step() * 2 / 3, &mut self.random);
        self.last_press = aim.max(self.last_press + self.skill.pace / 2).max(now + 1);
        let way = if self.random.chance(self.skill.slips / 4) { way.opposite() } else { way };
        (self.last_press, Some(Turn(way)))
    }
}
