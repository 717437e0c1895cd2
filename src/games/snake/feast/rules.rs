//! Feast's rules: Classic's snake with lives without end, under a clock and a multiplier.

use crate::engine::Millis;
use crate::games::hud::HURRY;
use crate::games::options::require_all;
use crate::games::round::{Bot, Ending, Plan, Rules};
use crate::games::snake::bot::SnakeBot;
use crate::games::snake::food::{Food, FoodKind};
use crate::games::snake::rules::{self as classic, Meal, Snake, Turn, Variant};
use crate::games::snake::settings::feast::{Options, SETTINGS, Settings};
use crate::games::snake::settings::{Settings as SnakeSettings, Walls};

pub const MOST_MULTIPLIER: u32 = 5;
/// This much of the wait for the first move counts as part of the game.
const FIRST_LOOK: Millis = 2000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// A meal's points are those that it gave.
    Snake(classic::Event),
    /// The multiplier has been raised to this, or kept at the top.
    Streak(u32),
    StreakLost,
    /// The clock has been put on or back by this much.
    Clock(i64),
    Ticked,
}

#[derive(Clone)]
pub struct Feast {
    settings: Settings,
    snake: Snake,
    /// The clock has yet to start while this is `None`.
    ends_at: Option<Millis>,
    /// No time that is earned goes past this.
    last_moment: Millis,
    next_tick: Millis,
    /// The meals that have come in quick succession.
    streak: u32,
    /// A meal before this time raises the multiplier.
    streak_until: Option<Millis>,
    score: u32,
    meals: u32,
    ending: Option<Ending>,
    /// Working memory.
    events: Vec<classic::Event>,
}

impl Feast {
    pub fn snake(&self) -> &Snake {
        &self.snake
    }

    pub fn options(&self) -> &Options {
        &self.settings.options
    }

    pub fn multiplier(&self) -> u32 {
        self.streak.clamp(1, MOST_MULTIPLIER)
    }

    /// How long the present multiplier waits for the next meal.
    pub fn streak_time(&self) -> Millis {
        let tightened = self.options().streak_tightens * Millis::from(self.multiplier() - 1);
        self.options().streak_time.saturating_sub(tightened)
    }

    pub fn streak_until(&self) -> Option<Millis> {
        self.streak_until
    }

    pub fn meals(&self) -> u32 {
        self.meals
    }

    pub fn has_begun(&self) -> bool {
        self.ends_at.is_some()
    }

    pub fn time_left(&self, now: Millis) -> Millis {
        let whole = self.options().length.min(self.options().longest);
        self.ends_at.map_or(whole, |at| at.min(self.last_moment).saturating_sub(now))
    }

    pub fn leaves_at(&self, meal: &Meal) -> Option<Millis> {
        (meal.food.kind == FoodKind::Peacock).then(|| meal.since + self.options().peacock_stay)
    }

    fn set_clock(&mut self, now: Millis, left: Millis) {
        self.ends_at = Some(now + left);
        // The next whole second of the last few, or the end.
        let left = self.time_left(now);
        self.next_tick = now + left - (left.saturating_sub(1) / 1000 * 1000).min(HURRY);
    }

    fn add_time(&mut self, now: Millis, time: i64, events: &mut Vec<Event>) {
        let before = self.time_left(now);
        self.set_clock(now, before.saturating_add_signed(time));
        let change = self.time_left(now) as i64 - before as i64;
        events.extend((change != 0).then_some(Event::Clock(change)));
    }

    fn extend_streak(&mut self, now: Millis, events: &mut Vec<Event>) {
        self.streak += 1;
        self.streak_until = Some(now + self.streak_time());
        events.extend((self.streak > 1).then(|| Event::Streak(self.multiplier())));
        let peacock = self.settings.foods.iter().find(|food| food.kind == FoodKind::Peacock);
        if let Some(&peacock) = peacock.filter(|_| self.streak >= self.options().peacock_streak) {
            self.snake.change_newest_meal(peacock, now);
        }
    }

    /// Scores what the snake has just done.
    fn follow(&mut self, now: Millis, events: &mut Vec<Event>) {
        let mut happened = std::mem::take(&mut self.events);
        for event in happened.drain(..) {
            match event {
                classic::Event::Ate(food, cell) => {
                    self.extend_streak(now, events);
                    let points = food.points * self.multiplier();
                    (self.score, self.meals) = (self.score + points, self.meals + 1);
                    events.push(Event::Snake(classic::Event::Ate(Food { points, ..food }, cell)));
                    if food.kind == FoodKind::Peacock {
                        self.add_time(now, self.options().peacock_time as i64, events);
                    }
                }
                classic::Event::Crashed => {
                    (self.streak, self.streak_until) = (0, None);
                    events.push(Event::Snake(event));
                    self.add_time(now, -(self.options().crash_time as i64), events);
                }
                _ => events.push(Event::Snake(event)),
            }
        }
        self.events = happened;
        self.ending = self.ending.or(self.snake.ending());
    }
}

impl Rules for Feast {
    type Settings = Settings;
    type Action = Turn;
    type Event = Event;

    fn check(settings: &Settings) -> Result<(), String> {
        require_all(SETTINGS, &settings.options)?;
        classic::check_foods(&settings.foods)
    }

    fn new(settings: Settings, seed: u64) -> Self {
        let Options { columns, rows, step, speed_up, fastest_step, grace, .. } = settings.options;
        let (foods, fastest_step) = (settings.foods.clone(), fastest_step.min(step));
        let (walls, lives) = (Walls::Solid, u32::MAX);
        let classic = SnakeSettings {
            columns,
            rows,
            step,
            speed_up,
            fastest_step,
            foods,
            walls,
            lives,
            grace,
        };
        Self {
            snake: Snake::with(
                classic,
                Variant { meals: 3, opening: None, head_start: 2, slows_down: true },
                seed,
            ),
            settings,
            ends_at: None,
            last_moment: Millis::MAX,
            next_tick: Millis::MAX,
            streak: 0,
            streak_until: None,
            score: 0,
            meals: 0,
            ending: None,
            events: Vec::with_capacity(4),
        }
    }

    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn next_deadline(&self) -> Option<Millis> {
        let leaving = self.snake.meals().iter().filter_map(|meal| self.leaves_at(meal));
        leaving.chain(self.streak_until).chain([self.snake.next_step(), self.next_tick]).min()
    }

    fn expire(&mut self, now: Millis, events: &mut Vec<Event>) {
        let leaving = self.snake.meals().iter().find(|meal| self.leaves_at(meal) == Some(now));
        if self.time_left(now) == 0 {
            self.ending = Some(Ending::Lost);
        } else if self.snake.next_step() == now {
            self.snake.expire(now, &mut self.events);
            self.follow(now, events);
        } else if let Some(&Meal { cell, .. }) = leaving {
            self.snake.replace_meal(cell, now);
        } else if self.streak_until == Some(now) {
            events.extend((self.streak > 1).then_some(Event::StreakLost));
            (self.streak, self.streak_until) = (0, None);
        } else {
            self.set_clock(now, self.time_left(now));
            events.push(Event::Ticked);
        }
    }

    fn act(&mut self, now: Millis, turn: Turn, events: &mut Vec<Event>) {
        if self.ends_at.is_none() {
            self.last_moment = now.saturating_sub(FIRST_LOOK) + self.options().longest;
            self.set_clock(now, self.options().length);
        }
        self.snake.act(now, turn, &mut self.events);
        self.follow(now, events);
    }

    fn score(&self) -> u32 {
        self.score
    }

    fn ending(&self) -> Option<Ending> {
        self.ending
    }

    fn levels_cleared(&self) -> u32 {
        0
    }
}

impl Bot<Feast> for SnakeBot {
    fn plan(&mut self, feast: &Feast, now: Millis) -> Plan<Turn> {
        Bot::<Snake>::plan(self, &feast.snake, now)
    }
}
