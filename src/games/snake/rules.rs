//! Snake's rules.

use std::collections::VecDeque;
use std::fmt;
use std::str::FromStr;

use super::food::Food;
use super::settings::{FOOD_KEYS, SETTINGS, Settings, Walls};
use super::turns::Turns;
use crate::engine::Millis;
use crate::engine::direction::Direction;
use crate::engine::geometry::{Point, Size};
use crate::engine::random::Random;
use crate::games::options::require;
use crate::games::round::{Ending, Rules};

/// The pause before the snake sets off by itself.
pub const OPENING: Millis = 1500;
/// How long a crash is seen before the next life begins.
const DAZE: Millis = 800;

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
    Moved {
        heading: Direction,
        has_grown: bool,
    },
    Ate(Food, Point),
    Crashed,
    /// A new life has begun in this cell.
    Revived(Point),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    /// In the pause before it sets off, since this time.
    Waiting(Millis),
    Moving,
    /// Its next step, this way, would be a crash. A turn during the grace still saves it.
    Blocked(Direction),
    Crashed(Millis),
}

/// A food on the board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Meal {
    pub food: Food,
    pub cell: Point,
    pub since: Millis,
}

/// Where a mode that is built on these rules departs from Classic.
#[derive(Clone, Copy)]
pub struct Variant {
    pub meals: usize,
    /// Without one, it waits for a direction.
    pub opening: Option<Millis>,
    /// The cells that it grows by as each life begins.
    pub head_start: u32,
    /// Each life begins at the first speed.
    pub slows_down: bool,
}

#[derive(Clone)]
pub struct Snake {
    settings: Settings,
    variant: Variant,
    random: Random,
    /// Head first.
    body: VecDeque<Point>,
    /// Whether the body is on each cell.
    taken: Vec<bool>,
    turns: Turns,
    growing: u32,
    meals: Vec<Meal>,
    score: u32,
    lives: u32,
    step: Millis,
    next_step: Millis,
    phase: Phase,
    ending: Option<Ending>,
}

impl Snake {
    pub fn with(settings: Settings, variant: Variant, seed: u64) -> Self {
        let cells = Size::new(settings.columns, settings.rows).area();
        let mut snake = Self {
            variant,
            random: Random::new(seed),
            body: VecDeque::with_capacity(cells),
            taken: vec![false; cells],
            turns: Turns::new(Direction::Right),
            growing: 0,
            meals: Vec::with_capacity(variant.meals),
            score: 0,
            lives: settings.lives,
            step: settings.step,
            next_step: 0,
            phase: Phase::Moving,
            ending: None,
            settings,
        };
        snake.begin_life(0);
        snake
    }

    pub fn board(&self) -> Size {
        Size::new(self.settings.columns, self.settings.rows)
    }

    pub fn body(&self) -> &VecDeque<Point> {
        &self.body
    }

    pub fn head(&self) -> Point {
        self.body[0]
    }

    pub fn turns(&self) -> &Turns {
        &self.turns
    }

    pub fn growing(&self) -> u32 {
        self.growing
    }

    /// The oldest first.
    pub fn meals(&self) -> &[Meal] {
        &self.meals
    }

    /// The one in use is among them.
    pub fn lives(&self) -> u32 {
        self.lives
    }

    pub fn step(&self) -> Millis {
        self.step
    }

    pub fn next_step(&self) -> Millis {
        self.next_step
    }

    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// The cell that lies that way, which is off the board if a wall is in between.
    pub fn neighbour(&self, cell: Point, way: Direction) -> Point {
        let (next, board) = (cell + way.step(), self.board());
        match self.settings.walls {
            Walls::Solid => next,
            Walls::Wrap => {
                Point::new(next.x.rem_euclid(board.width), next.y.rem_euclid(board.height))
            }
        }
    }

    /// Whether the head could enter this cell on the next step.
    pub fn is_free(&self, cell: Point) -> bool {
        let is_being_left = self.growing == 0 && self.body.back() == Some(&cell);
        self.board().index_of(cell).is_some_and(|index| !self.taken[index] || is_being_left)
    }

    /// Takes a food away, and puts out another.
    pub fn replace_meal(&mut self, cell: Point, now: Millis) {
        self.meals.retain(|meal| meal.cell != cell);
        while self.meals.len() < self.variant.meals && self.place_meal(now) {}
        if self.meals.is_empty() {
            self.ending = Some(Ending::Won);
        }
    }

    /// Has the food that was put out just now, if there was room for one, be this one.
    pub fn change_newest_meal(&mut self, food: Food, now: Millis) {
        self.meals
            .last_mut()
            .into_iter()
            .filter(|meal| meal.since == now)
            .for_each(|meal| meal.food = food);
    }

    fn begin_life(&mut self, now: Millis) {
        let centre = Point::new(self.settings.columns / 2, self.settings.rows / 2);
        self.taken.fill(false);
        self.body.clear();
        self.body.push_back(centre);
        self.mark(centre, true);
        self.turns.reset(Direction::Right);
        (self.growing, self.phase) = (self.variant.head_start, Phase::Waiting(now));
        self.step = if self.variant.slows_down { self.settings.step } else { self.step };
        self.next_step = self.variant.opening.map_or(Millis::MAX, |pause| now + pause);
        self.replace_meal(centre, now);
    }

    fn mark(&mut self, cell: Point, is_taken: bool) {
        if let Some(index) = self.board().index_of(cell) {
            self.taken[index] = is_taken;
        }
    }

    /// Returns whether there was room for one.
    fn place_meal(&mut self, since: Millis) -> bool {
        let free_cells = self.taken.len() - self.body.len() - self.meals.len();
        if free_cells == 0 {
            return false;
        }
        let foods = &self.settings.foods;
        let mut draw = self.random.below(foods.iter().map(|food| u64::from(food.chance)).sum());
        let food = foods.iter().find(|food| {
            let is_drawn = draw < food.chance.into();
            draw = draw.saturating_sub(food.chance.into());
            is_drawn
        });
        let cells = (0..self.taken.len()).filter(|&index| !self.taken[index]);
        let cells =
            cells.map(|index| Size::new(self.settings.columns, self.settings.rows).cell_at(index));
        let mut free = cells.filter(|&cell| self.meals.iter().all(|meal| meal.cell != cell));
        let cell = free.nth(self.random.index(free_cells));
        let meal = food.zip(cell).map(|(&food, cell)| Meal { food, cell, since });
        self.meals.extend(meal);
        meal.is_some()
    }

    fn crash(&mut self, now: Millis, heading: Direction, events: &mut Vec<Event>) {
        self.turns.reset(heading);
        (self.lives, self.phase, self.next_step) =
            (self.lives - 1, Phase::Crashed(now), now + DAZE);
        self.ending = (self.lives == 0).then_some(Ending::Lost);
        events.push(Event::Crashed);
    }

    fn take_step(&mut self, now: Millis, events: &mut Vec<Event>) {
        let (was, heading) = (self.turns.heading(), self.turns.advance());
        let head = self.neighbour(self.head(), heading);
        if !self.is_free(head) && self.settings.grace == 0 {
            return self.crash(now, heading, events);
        } else if !self.is_free(head) {
            self.turns.reset(was);
            (self.phase, self.next_step) = (Phase::Blocked(heading), now + self.settings.grace);
            return;
        }

        let vacated = if self.growing == 0 { self.body.pop_back() } else { None };
        self.growing = self.growing.saturating_sub(1);
        if let Some(cell) = vacated {
            self.mark(cell, false);
        }
        self.body.push_front(head);
        self.mark(head, true);
        events.push(Event::Moved { heading, has_grown: vacated.is_none() });

        if let Some(&Meal { food, .. }) = self.meals.iter().find(|meal| meal.cell == head) {
            self.score += food.points;
            self.growing += food.growth;
            self.step =
                self.step.saturating_sub(self.settings.speed_up).max(self.settings.fastest_step);
            events.push(Event::Ate(food, head));
            self.replace_meal(head, now);
        }
        (self.phase, self.next_step) = (Phase::Moving, now + self.step);
    }
}

#[cfg(test)]
impl Snake {
    /// A snake already on the move, with its food where the test wants it.
    pub fn posed(settings: Settings, body: &[(i32, i32)], (food, cell): (Food, Point)) -> Self {
        let mut snake = Self::new(settings, 0);
        snake.taken.fill(false);
        snake.body = body.iter().map(|&(x, y)| Point::new(x, y)).collect();
        snake.body.clone().into_iter().for_each(|cell| snake.mark(cell, true));
        (snake.meals, snake.phase) = (vec![Meal { food, cell, since: 0 }], Phase::Moving);
        snake
    }
}

pub fn check_foods(foods: &[Food]) -> Result<(), String> {
    if !(1..=6).contains(&foods.len()) {
        return Err("it must have from one to six foods".into());
    }
    foods.iter().try_for_each(|food| {
        require(FOOD_KEYS, "points", food.points)?;
        require(FOOD_KEYS, "growth", food.growth)
    })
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
        require(SETTINGS, "lives", settings.lives)?;
        require(SETTINGS, "grace", settings.grace)?;
        check_foods(&settings.foods)
    }

    fn new(settings: Settings, seed: u64) -> Self {
        Self::with(
            settings,
            Variant { meals: 1, opening: Some(OPENING), head_start: 0, slows_down: false },
            seed,
        )
    }

    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn next_deadline(&self) -> Option<Millis> {
        Some(self.next_step)
    }

    fn expire(&mut self, now: Millis, events: &mut Vec<Event>) {
        match self.phase {
            Phase::Waiting(_) | Phase::Moving => self.take_step(now, events),
            Phase::Blocked(heading) => self.crash(now, heading, events),
            Phase::Crashed(_) => {
                self.begin_life(now);
                events.push(Event::Revived(self.head()));
            }
        }
    }

    fn act(&mut self, now: Millis, Turn(way): Turn, events: &mut Vec<Event>) {
        match self.phase {
            // There is no neck yet, so any direction will do.
            Phase::Waiting(_) => {
                self.turns.reset(way);
                self.next_step = now;
            }
            Phase::Moving => events.extend(self.turns.queue(way).then_some(Event::Steered)),
            Phase::Blocked(_) => {
                let is_back = way == self.turns.heading().opposite();
                if !is_back && self.is_free(self.neighbour(self.head(), way)) {
                    self.turns.queue(way);
                    (self.phase, self.next_step) = (Phase::Moving, now);
                    events.push(Event::Steered);
                }
            }
            Phase::Crashed(_) => {}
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
