//! Snake's play screen.

use serde::Serialize;

use super::art::{self, Face, HEAD_ANGLES, Mood, Skin};
use super::body::Body;
use super::bot::SnakeBot;
use super::food::{Class, Food, FoodKind};
use super::rules::{Event, OPENING, Snake, Turn};
use super::settings::{Options, Settings};
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::direction::Direction;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::{arc, between, is_blinking, overshoot, progress, scaled, wave};
use crate::engine::scene::Scene;
use crate::engine::view::View;
use crate::engine::widgets::{announce, shadow, sparks};
use crate::games::Skill;
use crate::games::hud::{Grid, Hud};
use crate::games::round::{Bot, Ending, Outcome, PlayScreen, RoundStatus, Rules, Start, Summary};
use crate::input::gestures::{Gesture, Gestures};
use crate::input::{Input, Player};

#[derive(Clone)]
pub struct SnakeScreen {
    skin: Skin,
    steering: Gestures,
    /// The latest step: when, the heading before it, and the cell that the tail left.
    moved_at: Millis,
    heading_was: Direction,
    vacated: Option<Point>,
    meal: Option<(Food, Point, Millis)>,
}

#[derive(Serialize)]
pub struct State {
    columns: i32,
    rows: i32,
    /// Head first.
    body: Vec<[i32; 2]>,
    direction: Direction,
    growing: u32,
    colour: &'static str,
    step_ms: Millis,
    food: Option<FoodState>,
    /// In pixels.
    board: Rect,
}

#[derive(Serialize)]
struct FoodState {
    kind: FoodKind,
    at: [i32; 2],
}

fn grid(snake: &Snake, view: &View) -> Grid {
    Grid::new(view, Hud::new(view).field, snake.board())
}

/// Clockwise from heading right, in the head's steps.
fn angle(direction: Direction) -> i32 {
    (direction as i32 - 1) * HEAD_ANGLES / 4
}

/// The angle `share` of the way round from one heading to another.
fn swung(from: Direction, to: Direction, share: f32) -> i32 {
    let turn =
        (angle(to) - angle(from) + HEAD_ANGLES / 2).rem_euclid(HEAD_ANGLES) - HEAD_ANGLES / 2;
    angle(from) + scaled(turn, share)
}

impl SnakeScreen {
    fn since_meal(&self, now: Millis) -> Millis {
        self.meal.map_or(Millis::MAX, |(.., at)| now - at)
    }

    fn draw_food(&self, snake: &Snake, scene: &mut Scene, grid: Grid, now: Millis) {
        let Some((food, cell)) = snake.food() else { return };
        let (centre, side) = (grid.centre_of(cell), grid.cell * 3 / 2);
        // Whole quarters keep the sizes few, since each is painted once and cached.
        let grown = (overshoot(progress(self.since_meal(now).min(now), 240)) * 4.0 + 0.5) as i32;
        let hop = scaled(grid.cell, 0.14 * arc(progress(now % 700, 700)));
        scene.centred(shadow(side), centre + Point::new(0, grid.cell / 2));
        scene.centred(art::food(food.kind, side * grown.max(1) / 4), centre - Point::new(0, hop));
        for glint in 0..food.kind.class() as i32 * 2 {
            let time = now + 375 * glint as Millis;
            let orbit = Point::new(
                scaled(side, 0.6 * wave(time, 1500)),
                scaled(side, 0.6 * wave(time + 375, 1500)),
            );
            scene.centred(sparks::twinkle(side / 3, Colour::YELLOW), centre + orbit);
        }
    }

    fn draw_snake(
        &self,
        snake: &Snake,
        scene: &mut Scene,
        grid: Grid,
        now: Millis,
        ended: Option<(Ending, Millis)>,
    ) {
        // The picture trails the rules by one step, so the head reaches a cell's centre just as
        // the next step decides where it goes from there.
        let moving_until =
            ended.filter(|(ending, _)| *ending == Ending::Left).map_or(now, |(_, at)| at);
        let glide = if snake.has_set_off() {
            progress(moving_until - self.moved_at, snake.step())
        } else {
            1.0
        };
        let body = snake.body();
        let behind = Point::new(-1, 0);
        let trail = self.vacated.or((!snake.has_set_off()).then(|| body[0] + behind));
        let cells = body.len() + usize::from(trail.is_some());
        let centre =
            |index: usize| grid.centre_of(body.get(index).copied().or(trail).unwrap_or(body[0]));
        let head = between(centre(1.min(cells - 1)), centre(0), glide);
        let spine = |index: usize| match index {
            0 => head,
            // A snake of one cell still gets a tail, which reaches into the cell that it has left.
            _ if body.len() == 1 => head - snake.heading().step().times(grid.cell * 9 / 10),
            _ if index + 1 == cells && self.vacated.is_some() => {
                between(centre(index), centre(index - 1), glide)
            }
            _ => centre(index),
        };
        let swallowed =
            self.since_meal(moving_until).checked_sub(snake.step()).filter(|&age| age < 2000);
        let bulge = swallowed.map(|age| age as i32 * grid.cell / 110);
        Body { spine, points: cells, cell: grid.cell, skin: self.skin, bulge }.draw(scene);

        let is_near_food = snake.food().is_some_and(|(_, cell)| cell.distance(body[0]) <= 1);
        let crashed_at = ended.filter(|(ending, _)| *ending == Ending::Lost).map(|(_, at)| at);
        let face = match crashed_at {
            Some(_) => Face::Dazed,
            None if is_near_food || self.since_meal(now) < snake.step() => Face::Gaping,
            None if is_blinking(now) => Face::Blinking,
            None if now % 1700 < 300 => Face::Tasting,
            None => Face::Open,
        };
        // The head leans into a queued turn at once, which answers the player before the step does.
        let angle = match snake.next_heading() {
            _ if crashed_at.is_some() => angle(snake.heading()),
            next if next != snake.heading() => swung(snake.heading(), next, 0.25),
            heading => swung(self.heading_was, heading, (0.5 + glide).min(1.0)),
        };
        let knock =
            crashed_at.map_or(0, |at| scaled(grid.cell, 0.4 * arc(progress(now - at, 200))));
        scene.centred(
            art::head(grid.cell, self.skin, face, angle),
            head + snake.heading().step().times(knock),
        );
        if let Some(at) = crashed_at {
            sparks::burst(scene, head, grid.cell * 3, now - at, 0);
            sparks::dizzy(scene, head - Point::new(0, grid.cell * 2 / 3), grid.cell * 3 / 4, now);
        }
    }
}

impl PlayScreen for SnakeScreen {
    type Rules = Snake;
    type Options = Options;
    type State = State;

    fn settings(options: &Options, start: &Start) -> Settings {
        options.settings(Hud::new(start.view).field.size())
    }

    /// A demo has chosen no colour, and shows them all off.
    fn look(start: &Start) -> u8 {
        start.choices.look.unwrap_or(Skin::new(start.seed as u8).index())
    }

    fn board_size(options: &Options, view: &View) -> Option<Size> {
        let settings = options.settings(Hud::new(view).field.size());
        Some(Size::new(settings.columns, settings.rows))
    }

    fn new(snake: &Snake, look: u8) -> Self {
        Self {
            skin: Skin::new(look),
            steering: Gestures::default(),
            moved_at: 0,
            heading_was: snake.heading(),
            vacated: None,
            meal: None,
        }
    }

    fn bot(&self, _: Player, skill: Skill, seed: u64) -> Box<dyn Bot<Snake>> {
        Box::new(SnakeBot::new(skill, seed))
    }

    fn input(
        &mut self,
        snake: &Snake,
        view: &View,
        _: Player,
        input: Input,
        turns: &mut Vec<Turn>,
    ) {
        let toward = |tap: Point| {
            let offset = tap - grid(snake, view).centre_of(snake.head());
            Direction::nearest(match snake.final_heading().is_horizontal() {
                _ if !snake.has_set_off() => offset,
                true => Point::new(0, offset.y | 1),
                false => Point::new(offset.x, 0),
            })
        };
        let direction = match input {
            Input::Button { control, pressed: true, .. } => control.direction(),
            Input::Touch { finger, phase, at } => {
                self.steering.touch(finger, phase, at, view.px(22)).map(|gesture| match gesture {
                    Gesture::Swipe(direction) => direction,
                    Gesture::Tap(at) => toward(at),
                })
            }
            _ => None,
        };
        turns.extend(direction.map(Turn));
    }

    fn react(&mut self, now: Millis, event: Event) -> Option<&'static str> {
        match event {
            Event::Steered => Some("snake-turn"),
            Event::Moved { heading_was, vacated } => {
                (self.moved_at, self.heading_was, self.vacated) = (now, heading_was, vacated);
                None
            }
            Event::Ate(food, cell) => {
                self.meal = Some((food, cell, now));
                Some(match food.kind.class() {
                    Class::Normal => "snake-eat",
                    Class::Exotic => "snake-eat-exotic",
                    Class::UltraExotic => "snake-eat-ultra",
                })
            }
            Event::Crashed => Some("snake-crash"),
        }
    }

    fn corner(&self, _: &Snake, view: &View) -> Rect {
        Hud::new(view).corner
    }

    fn draw(&self, snake: &Snake, scene: &mut Scene, view: &View, status: RoundStatus<Turn>) {
        let (hud, grid, now) = (Hud::new(view), grid(snake, view), view.now);
        let since_meal = self.since_meal(now);
        hud.gauge(
            scene,
            view,
            (0, 2),
            "cabinet.score",
            (snake.score(), Colour::YELLOW, since_meal),
        );
        hud.gauge(
            scene,
            view,
            (1, 2),
            "snake.length",
            (snake.body().len(), Colour::CREAM, Millis::MAX),
        );
        art::board(scene, grid);

        if let Some((food, cell, _)) = self.meal.filter(|_| since_meal < snake.step() * 2 / 3) {
            scene.centred(art::food(food.kind, grid.cell * 3 / 2), grid.centre_of(cell));
        }
        self.draw_snake(snake, scene, grid, now, status.ended);
        self.draw_food(snake, scene, grid, now);
        if let Some((food, cell, at)) = self.meal {
            let centre = grid.centre_of(cell);
            let reach = grid.cell * (3 + food.kind.class() as i32) / 2;
            sparks::burst(scene, centre, reach, since_meal, at);
            let above = centre - Point::new(0, grid.cell);
            sparks::pop_up(scene, view, above, format_args!("+{}", food.points), since_meal);
        }
        if !snake.has_set_off() && status.plans[0].is_none() && status.ended.is_none() {
            let above = { grid.rect }.cut_top(grid.rect.height / 2).inset(view.px(12));
            announce(scene, view, above, view.word("cabinet.get_ready"), (now, OPENING));
        }
    }

    fn draw_result(&self, snake: &Snake, scene: &mut Scene, view: &View, rect: Rect, _: Outcome) {
        let mood = if snake.ending() == Some(Ending::Lost) { Mood::Dazed } else { Mood::Happy };
        art::portrait(scene, rect.inset(view.px(8)), self.skin, mood, view.now);
    }

    fn summary(&self, snake: &Snake) -> Summary {
        let has_won = snake.ending() == Some(Ending::Won);
        Summary {
            headline: if has_won { "over.won" } else { "over.game_over" },
            figures: vec![
                ("snake.final_score", snake.score()),
                ("snake.length", snake.body().len() as u32),
            ],
            again: None,
        }
    }

    fn state(&self, snake: &Snake, view: &View) -> State {
        State {
            columns: snake.board().width,
            rows: snake.board().height,
            body: snake.body().iter().map(|cell| [cell.x, cell.y]).collect(),
            direction: snake.heading(),
            growing: snake.growing(),
            colour: self.skin.name(),
            step_ms: snake.step(),
            food: snake.food().map(|(food, at)| FoodState { kind: food.kind, at: [at.x, at.y] }),
            board: grid(snake, view).rect,
        }
    }
}
