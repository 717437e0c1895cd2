//! Feast's play screen.

use serde::Serialize;

use super::rules::{Event, Feast, MOST_MULTIPLIER};
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::progress;
use crate::engine::scene::{Scene, Style};
use crate::engine::view::View;
use crate::engine::widgets::{ring, sparks};
use crate::games::hud::{HURRY, Hud};
use crate::games::round::{Bot, Outcome, PlayScreen, RoundStatus, Rules, Start, Summary};
use crate::games::snake::bot::SnakeBot;
use crate::games::snake::rules::Turn;
use crate::games::snake::screen::{self as classic, SnakeScreen, grid};
use crate::games::snake::settings::feast::Settings;
use crate::games::snake::settings::{Options, upright};
use crate::games::snake::{lawn, ready};
use crate::games::{Skill, sounds};
use crate::input::{Input, Player};

const STREAK_COLOURS: [Colour; MOST_MULTIPLIER as usize] =
    [Colour::CREAM, Colour::SKY, Colour::YELLOW, Colour::ORANGE, Colour::CORAL];

#[derive(Clone)]
pub struct FeastScreen {
    snake: SnakeScreen,
    raised_at: Option<Millis>,
    /// The latest change to the clock, and when.
    clock_change: Option<(i64, Millis)>,
}

#[derive(Serialize)]
pub struct State {
    #[serde(flatten)]
    snake: classic::State,
    time_left_ms: Millis,
    multiplier: u32,
}

impl FeastScreen {
    /// The time to keep the streak drains round the head, where the player is looking.
    fn draw_streak(feast: &Feast, scene: &mut Scene, view: &View, head: Point) {
        let Some(until) = feast.streak_until().filter(|&until| until > view.now) else { return };
        let colour = STREAK_COLOURS[feast.multiplier() as usize - 1];
        let side = grid(feast.snake().board(), view).cell * 5 / 2;
        scene.centred(ring(side, progress(until - view.now, feast.streak_time()), colour), head);
        if feast.multiplier() > 1 {
            let place = Rect::around(head + Point::new(side / 2, -side / 2), Size::square(side));
            let style = Style::sticker(view.px(20), colour).ornament(u8::MAX);
            scene.text(place, format_args!("×{}", feast.multiplier()), style);
        }
    }
}

impl PlayScreen for FeastScreen {
    type Rules = Feast;
    type Options = Options;
    type State = State;

    fn settings(all: &Options, start: &Start) -> Settings {
        let mut options = all.feast.clone();
        (options.columns, options.rows) = upright(start.view, options.columns, options.rows);
        Settings { options, foods: all.foods().collect() }
    }

    fn look(start: &Start) -> u8 {
        SnakeScreen::look(start)
    }

    fn new(feast: &Feast, look: u8) -> Self {
        Self { snake: SnakeScreen::new(feast.snake(), look), raised_at: None, clock_change: None }
    }

    fn bot(&self, _: Player, skill: Skill, seed: u64) -> Box<dyn Bot<Feast>> {
        Box::new(SnakeBot::new(skill, seed))
    }

    fn input(
        &mut self,
        feast: &Feast,
        view: &View,
        player: Player,
        input: Input,
        turns: &mut Vec<Turn>,
    ) {
        self.snake.input(feast.snake(), view, player, input, turns);
    }

    fn react(&mut self, now: Millis, event: Event) -> Option<&'static str> {
        match event {
            Event::Snake(event) => self.snake.react(now, event),
            Event::Streak(multiplier) => {
                self.raised_at = Some(now);
                Some(sounds::streak(multiplier))
            }
            Event::StreakLost => Some("back"),
            Event::Clock(change) => {
                self.clock_change = Some((change, now));
                None
            }
            Event::Ticked => Some("tick"),
        }
    }

    fn music(&self, feast: &Feast, now: Millis) -> Option<&'static str> {
        Some(if feast.time_left(now) <= HURRY { "snake-hurry" } else { "snake-feast" })
    }

    fn corner(&self, _: &Feast, view: &View) -> Rect {
        Hud::new(view).corner
    }

    fn draw(&self, feast: &Feast, scene: &mut Scene, view: &View, status: RoundStatus<Turn>) {
        let (hud, grid, now) = (Hud::new(view), grid(feast.snake().board(), view), view.now);
        let score = (feast.score(), Colour::YELLOW, self.snake.since_meal(now));
        hud.gauge(scene, view, (0, 4), "cabinet.score", score);
        hud.clock(scene, view, (2, 4), feast.time_left(status.ended.map_or(now, |(_, at)| at)));
        let (multiplier, age) =
            (feast.multiplier(), self.raised_at.map_or(Millis::MAX, |at| now - at));
        let colour = STREAK_COLOURS[multiplier as usize - 1];
        hud.gauge(
            scene,
            view,
            (3, 4),
            "cabinet.streak",
            (format_args!("×{multiplier}"), colour, age),
        );

        let head = self.snake.draw_board(feast.snake(), scene, view, status);
        hud.best(scene, view, (1, 4), status.to_beat);
        if status.ended.is_some() {
            return;
        }
        for meal in feast.snake().meals() {
            if let Some(at) = feast.leaves_at(meal) {
                let share = progress(at.saturating_sub(now), feast.options().peacock_stay);
                let ring = ring(lawn::food_side(view, grid) * 14 / 10, share, Colour::YELLOW);
                scene.centred(ring, grid.centre_of(meal.cell));
            }
        }
        Self::draw_streak(feast, scene, view, head);
        if let Some((change, at)) = self.clock_change {
            let (seconds, below) =
                ((change + change.signum() * 500) / 1000, head + Point::new(0, view.px(70)));
            sparks::pop_up(
                scene,
                view,
                below,
                view.words.with("cabinet.seconds", format_args!("{seconds:+}")),
                now - at,
            );
        }
        if !feast.has_begun() && status.plans[0].is_none() {
            ready::draw_steering(scene, view, head);
        }
    }

    fn draw_result(&self, _: &Feast, scene: &mut Scene, view: &View, rect: Rect, outcome: Outcome) {
        self.snake.draw_portrait(scene, view, rect, (false, outcome));
    }

    fn summary(&self, feast: &Feast) -> Summary {
        Summary {
            headline: if feast.ending().is_some() { "over.time_up" } else { "over.game_over" },
            figures: vec![("snake.final_score", feast.score()), ("snake.meals", feast.meals())],
            again: None,
        }
    }

    fn state(&self, feast: &Feast, view: &View) -> State {
        let mut snake = self.snake.state(feast.snake(), view);
        snake.lives = None;
        State { snake, time_left_ms: feast.time_left(view.now), multiplier: feast.multiplier() }
    }
}
