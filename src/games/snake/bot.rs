//! A player who hunts the food, looks a little way ahead for traps, and sometimes turns late.

use super::rules::{Phase, Snake, Turn};
use super::turns::Turns;
use crate::engine::Millis;
use crate::engine::direction::Direction;
use crate::engine::geometry::{Point, Size};
use crate::engine::random::Random;
use crate::games::Skill;
use crate::games::round::{Bot, Plan};

/// What a player can see of their snake and the board.
pub trait Sight {
    fn board(&self) -> Size;
    fn head(&self) -> Point;
    fn length(&self) -> usize;
    fn turns(&self) -> &Turns;
    fn foods(&self) -> impl Iterator<Item = Point>;
    fn neighbour(&self, cell: Point, way: Direction) -> Point;
    fn is_free(&self, cell: Point) -> bool;
    /// The time of the next step, and from one to the next.
    fn pace(&self) -> (Millis, Millis);

    /// Whether a cell that is free now may not be by the time that the head is there.
    fn is_risky(&self, _cell: Point) -> bool {
        false
    }
}

impl Sight for Snake {
    fn board(&self) -> Size {
        self.board()
    }

    fn head(&self) -> Point {
        self.head()
    }

    fn length(&self) -> usize {
        self.body().len()
    }

    fn turns(&self) -> &Turns {
        self.turns()
    }

    fn foods(&self) -> impl Iterator<Item = Point> {
        self.meals().iter().map(|meal| meal.cell)
    }

    fn neighbour(&self, cell: Point, way: Direction) -> Point {
        self.neighbour(cell, way)
    }

    fn is_free(&self, cell: Point) -> bool {
        self.is_free(cell)
    }

    fn pace(&self) -> (Millis, Millis) {
        (self.next_step(), self.step())
    }
}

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
    fn room_from(&mut self, sight: &impl Sight, start: Point, enough: usize) -> usize {
        self.reached.clear();
        self.reached.reserve(sight.board().area());
        self.is_reached.clear();
        self.is_reached.resize(sight.board().area(), false);
        self.reach(sight, start);
        let mut next = 0;
        while next < self.reached.len() && self.reached.len() < enough {
            for way in Direction::ALL {
                self.reach(sight, sight.neighbour(self.reached[next], way));
            }
            next += 1;
        }
        self.reached.len().min(enough)
    }

    fn reach(&mut self, sight: &impl Sight, cell: Point) {
        let index = sight.board().index_of(cell).filter(|_| sight.is_free(cell));
        if index.is_some_and(|index| !std::mem::replace(&mut self.is_reached[index], true)) {
            self.reached.push(cell);
        }
    }

    /// The way with room enough, then the safest, then nearest the food, then straight on.
    fn best_way(&mut self, sight: &impl Sight, now: Millis) -> Direction {
        if self.noticed.is_none_or(|(noticed, _)| sight.foods().all(|cell| cell != noticed)) {
            let nearest = sight.foods().min_by_key(|cell| cell.distance(sight.head()));
            self.noticed = nearest.map(|cell| (cell, now + self.skill.reaction));
        }
        let target = self.noticed.filter(|(_, at)| *at <= sight.pace().0).map(|(cell, _)| cell);
        let heading = sight.turns().heading();
        let enough = sight.length().min(8 * self.skill.lookahead + 4);
        let mut ways = Direction::ALL.map(|way| (way, sight.neighbour(sight.head(), way)));
        ways.sort_by_key(|&(way, cell)| {
            let is_risky = self.skill.lookahead > 1 && sight.is_risky(cell);
            (is_risky, target.map(|target| target.distance(cell)), way != heading)
        });
        // Counting the room is the costly part, and the first way usually has enough.
        let mut best = None;
        for (way, cell) in ways.into_iter().filter(|&(way, _)| way != heading.opposite()) {
            let room = self.room_from(sight, cell, enough);
            best = best.filter(|&(_, most)| most >= room).or(Some((way, room)));
            if room == enough {
                break;
            }
        }
        best.map_or(heading, |(way, _)| way)
    }

    /// The next press of a player whose snake is on the move.
    pub fn steer(&mut self, sight: &impl Sight, now: Millis) -> Plan<Direction> {
        if self.skill.mashes {
            return (now + self.skill.pace, Some(Direction::ALL[self.random.index(4)]));
        }
        let (way, turns, (next_step, step)) =
            (self.best_way(sight, now), sight.turns(), sight.pace());
        if way == turns.heading() || turns.next() != turns.heading() {
            return (next_step, None);
        }
        // A late turn is worse than an early one, so the player aims at the first half of the step.
        // Rolling from one button to the next is quicker than pressing one twice.
        let aim = self.skill.about(next_step.saturating_sub(step * 2 / 3), &mut self.random);
        self.last_press = aim.max(self.last_press + self.skill.pace / 2).max(now + 1);
        let way = if self.random.chance(self.skill.slips / 4) { way.opposite() } else { way };
        (self.last_press, Some(way))
    }
}

impl Bot<Snake> for SnakeBot {
    fn plan(&mut self, snake: &Snake, now: Millis) -> Plan<Turn> {
        let (at, way) = match snake.phase() {
            Phase::Waiting(_) if !self.skill.mashes => {
                (now + (2 * self.skill.reaction).max(1), Some(self.best_way(snake, now)))
            }
            Phase::Crashed(_) => (snake.next_step(), None),
            _ => self.steer(snake, now),
        };
        (at, way.map(Turn))
    }
}
