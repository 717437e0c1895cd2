//! Snake's rules.

use std::collections::VecDeque;
use std::fmt;
use std::str::FromStr;

use super::food::Food;
use super::settings::{FOOD_KEYS, SETTINGS, Settings};
use crate::engine::Millis;
use crate::engine::direction::Direction;
use crate::engine::geometry::{Point, Size};
use crate::engine::random::Random;
use crate::games::options::require;
use crate::games::round::{Ending, Rules};

/// The pause before the snake sets off by itself.
pub const OPENING: Millis = 1500;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turn(pub Direction);

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "turn {}", self.0.name())
    }
}

impl FromStr for Turn {
    type Err = String;

    fn from_str(action: &str) -> Result<Self, String> {
        Direction::after("turn", action).map(Self)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// A turn has been queued.
    Steered,
    /// `vacated` is the cell that the tail left, unless the snake grew.
    Moved {
        heading_was: Direction,
        vacated: Option<Point>,
    },
    Ate(Food, Point),
    Crashed,
}

#[derive(Clone)]
pub struct Snake {
    settings: Settings,
    random: Random,
    /// Head first.
    body: VecDeque<Point>,
    /// Whether the body is on each cell.
    taken: Vec<bool>,
    heading: Direction,
    /// At most two, for the next two steps.
    turns: VecDeque<Direction>,
    growing: u32,
    food: Option<(Food, Point)>,
    score: u32,
    step: Millis,
    next_step: Millis,
    has_set_off: bool,
    ending: Option<Ending>,
}

impl Snake {
    pub fn board(&self) -> Size {
        Size::new(self.settings.columns, self.settings.rows)
    }

    pub fn body(&self) -> &VecDeque<Point> {
        &self.body
    }

    pub fn head(&self) -> Point {
        self.body[0]
    }

    pub fn heading(&self) -> Direction {
        self.heading
    }

    /// The heading once the queued turns are taken.
    pub fn final_heading(&self) -> Direction {
        self.turns.back().copied().unwrap_or(self.heading)
    }

    /// The heading of the next step.
    pub fn next_heading(&self) -> Direction {
        self.turns.front().copied().unwrap_or(self.heading)
    }

    pub fn growing(&self) -> u32 {
        self.growing
    }

    pub fn food(&self) -> Option<(Food, Point)> {
        self.food
    }

    pub fn step(&self) -> Millis {
        self.step
    }

    pub fn next_step(&self) -> Millis {
        self.next_step
    }

    pub fn has_set_off(&self) -> bool {
        self.has_set_off
    }

    /// Whether the head could enter this cell on the next step.
    pub fn is_free(&self, cell: Point) -> bool {
        let is_being_left = self.growing == 0 && self.body.back() == Some(&cell);
        self.board().index_of(cell).is_some_and(|index| !self.taken[index] || is_being_left)
    }

    fn mark(&mut self, cell: Point, is_taken: bool) {
        if let Some(index) = self.board().index_of(cell) {
            self.taken[index] = is_taken;
        }
    }

    pub(super) fn place_food(&mut self) {
        let free_cells = self.taken.len() - self.body.len();
        if free_cells == 0 {
            (self.food, self.ending) = (None, Some(Ending::Won));
            return;
        }
        let foods = &self.settings.foods;
        let mut draw = self.random.below(foods.iter().map(|food| u64::from(food.chance)).sum());
        let food = foods.iter().find(|food| {
            let is_drawn = draw < food.chance.into();
            draw = draw.saturating_sub(food.chance.into());
            is_drawn
        });
        let mut free = (0..self.taken.len()).filter(|&index| !self.taken[index]);
        let cell = free.nth(self.random.index(free_cells)).map(|index| self.board().cell_at(index));
        self.food = food.copied().zip(cell);
    }
}

#[cfg(test)]
impl Snake {
    /// A snake already on the move, with its food where the test wants it.
    pub fn posed(settings: Settings, body: &[(i32, i32)], food: (Food, Point)) -> Self {
        let mut snake = Self::new(settings, 0);
        snake.taken.fill(false);
        snake.body = body.iter().map(|&(x, y)| Point::new(x, y)).collect();
        snake.body.clone().into_iter().for_each(|cell| snake.mark(cell, true));
        (snake.food, snake.has_set_off) = (Some(food), true);
        snake
    }
}

impl Rules for Snake {
    type Settings = Settings;
    type Action = Turn;
    type Event = Event;

    fn check(settings: &Settings) -> Result<(), String> {
        require(SETTINGS, "columns", settings.columns)?;
        require(SETTINGS, "rows", settings.rows)?;
        require(SETTINGS, "step", settings.step)?;
        require(SETTINGS, "fastest_step", settings.fastest_step)?;
        if !(1..=6).contains(&settings.foods.len()) {
            return Err("it must have from one to six foods".into());
        }
        settings.foods.iter().try_for_each(|food| {
            require(FOOD_KEYS, "points", food.points)?;
            require(FOOD_KEYS, "growth", food.growth)
        })
    }

    fn new(settings: Settings, seed: u64) -> Self {
        let centre = Point::new(settings.columns / 2, settings.rows / 2);
        let cells = Size::new(settings.columns, settings.rows).area();
        let mut body = VecDeque::with_capacity(cells);
        body.push_back(centre);
        let mut snake = Self {
            random: Random::new(seed),
            body,
            taken: vec![false; cells],
            heading: Direction::Right,
            turns: VecDeque::new(),
            growing: 0,
            food: None,
            score: 0,
            step: settings.step,
            next_step: OPENING,
            has_set_off: false,
            ending: None,
            settings,
        };
        snake.mark(centre, true);
        snake.place_food();
        snake
    }

    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn next_deadline(&self) -> Option<Millis> {
        Some(self.next_step)
    }

    fn expire(&mut self, now: Millis, events: &mut Vec<Event>) {
        self.has_set_off = true;
        let heading_was = self.heading;
        self.heading = self.turns.pop_front().unwrap_or(self.heading);
        let head = self.head() + self.heading.step();
        if !self.is_free(head) {
            self.ending = Some(Ending::Lost);
            events.push(Event::Crashed);
            return;
        }

        let vacated = if self.growing == 0 { self.body.pop_back() } else { None };
        self.growing = self.growing.saturating_sub(1);
        if let Some(cell) = vacated {
            self.mark(cell, false);
        }
        self.body.push_front(head);
        self.mark(head, true);
        events.push(Event::Moved { heading_was, vacated });

        if let Some((food, _)) = self.food.filter(|(_, cell)| *cell == head) {
            self.score += food.points;
            self.growing += food.growth;
            self.step =
                self.step.saturating_sub(self.settings.speed_up).max(self.settings.fastest_step);
            events.push(Event::Ate(food, head));
            self.place_food();
        }
        self.next_step = now + self.step;
    }

    fn act(&mut self, now: Millis, Turn(direction): Turn, events: &mut Vec<Event>) {
        if !self.has_set_off {
            // There is no neck yet, so any direction will do.
            (self.heading, self.next_step) = (direction, now);
            return;
        }
        // A third turn replaces the second, so it has to suit the first.
        let before = self.next_heading();
        if direction.is_horizontal() != before.is_horizontal() && direction != self.final_heading()
        {
            self.turns.truncate(1);
            self.turns.push_back(direction);
            events.push(Event::Steered);
        }
    }

    fn score(&self) -> u32 {
        self.score
    }

    fn ending(&self) -> Option<Ending> {
        self.ending
    }

    fn levels_cleared(&self) -> u32 {
        (self.ending == Some(Ending::Won)).into()
    }
}
