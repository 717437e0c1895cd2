//! The play screen of Classic, on which Feast's is built.

use serde::Serialize;

use super::art::{self, Mood, Skin};
use super::bot::SnakeBot;
use super::figure::{Figure, Pose};
use super::food::{Class, Food, FoodKind};
use super::lawn;
use super::rules::{Event, Meal, OPENING, Phase, Snake, Turn};
use super::settings::{Options, Settings, Walls};
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::direction::Direction;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::scene::Scene;
use crate::engine::view::View;
use crate::engine::widgets::{announce, sparks};
use crate::games::hud::{Grid, Hud};
use crate::games::round::{Bot, Ending, Outcome, PlayScreen, RoundStatus, Rules, Start, Summary};
use crate::games::{Skill, versus};
use crate::input::gestures::{Gesture, Gestures, swipe_reach};
use crate::input::{Input, Player};

#[derive(Clone)]
pub struct SnakeScreen {
    figure: Figure,
    cells: usize,
    gestures: Gestures,
    /// The latest, with the points that it gave.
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
    /// Null where only the clock ends the game.
    pub lives: Option<u32>,
    colour: &'static str,
    step_ms: Millis,
    /// The first of the foods.
    food: Option<FoodState>,
    foods: Vec<FoodState>,
    /// In pixels.
    board: Rect,
}

#[derive(Serialize)]
pub struct FoodState {
    pub kind: FoodKind,
    pub at: [i32; 2],
}

pub fn grid(board: Size, view: &View) -> Grid {
    Grid::new(view, Hud::new(view).field, board)
}

/// Counts three, two, one over a wait of `length`, in `room`.
pub fn draw_countdown(scene: &mut Scene, view: &View, room: Rect, (age, length): (Millis, Millis)) {
    let each = length / 3;
    announce(scene, view, room, 3 - (age / each).min(2), (age % each, each));
}

/// A tap turns toward its side of the head. One in line with the snake asks for nothing.
fn turn_toward(snake: &Snake, view: &View, tap: Point) -> Option<Direction> {
    let grid = grid(snake.board(), view);
    let offset = tap - grid.centre_of(snake.head());
    let (along, aside) = match snake.turns().last().is_horizontal() {
        _ if matches!(snake.phase(), Phase::Waiting(_)) => return Some(Direction::nearest(offset)),
        true => (offset.x, Point::new(0, offset.y)),
        false => (offset.y, Point::new(offset.x, 0)),
    };
    // The further off a finger lands, the less exactly it is aimed.
    let slack = grid.cell.min(view.px(30)) * 3 / 4 + along.abs() / 12;
    (aside.distance(Point::default()) > slack).then(|| Direction::nearest(aside))
}

impl SnakeScreen {
    pub fn since_meal(&self, now: Millis) -> Millis {
        self.meal.map_or(Millis::MAX, |(.., at)| now - at)
    }

    /// Draws all that is on the board, and returns where the head is.
    pub fn draw_board(
        &self,
        snake: &Snake,
        scene: &mut Scene,
        view: &View,
        status: RoundStatus<Turn>,
    ) -> Point {
        let (grid, now) = (grid(snake.board(), view), view.now);
        let (walls, since_meal) = (snake.settings().walls, self.since_meal(now));
        lawn::draw(scene, grid, walls);
        // The head has yet to get there.
        if let Some((food, cell, _)) = self.meal.filter(|_| since_meal < snake.step() * 2 / 3) {
            scene.centred(
                art::food(food.kind, lawn::food_side(view, grid), false),
                grid.centre_of(cell),
            );
        }
        let pose = Pose {
            step: snake.step(),
            facing: if let Phase::Blocked(way) = snake.phase() {
                way
            } else {
                snake.turns().next()
            },
            is_near_food: snake.meals().iter().any(|meal| meal.cell.distance(snake.head()) <= 1),
            crashed_at: if let Phase::Crashed(at) = snake.phase() { Some(at) } else { None },
            frozen_at: status.ended.filter(|_| snake.phase() == Phase::Moving).map(|(_, at)| at),
            wraps: walls == Walls::Wrap,
        };
        for &Meal { food, cell, since } in snake.meals() {
            lawn::draw_food(scene, view, grid, (food.kind, cell, since), snake.head());
        }
        let head = self.figure.draw(scene, grid, now, pose);
        if let Some((food, cell, at)) = self.meal {
            let centre = grid.centre_of(cell);
            sparks::burst(
                scene,
                centre,
                grid.cell * (3 + food.kind.class() as i32) / 2,
                since_meal,
                at,
            );
            let above = centre - Point::new(0, grid.cell);
            sparks::pop_up(scene, view, above, format_args!("+{}", food.points), since_meal);
        }
        if matches!(snake.phase(), Phase::Waiting(_)) && status.ended.is_none() {
            art::arrows(
                scene,
                head,
                view.px(28).max(grid.cell * 9 / 10),
                Direction::ALL.into_iter(),
                now,
            );
        }
        head
    }

    pub fn draw_portrait(
        &self,
        scene: &mut Scene,
        view: &View,
        rect: Rect,
        (is_dazed, outcome): (bool, Outcome),
    ) {
        let mood = if is_dazed && !outcome.is_record { Mood::Dazed } else { Mood::Happy };
        art::portrait(scene, rect.inset(view.px(8)), self.figure.skin, mood, view.now);
        versus::draw_trophy(scene, view, rect, outcome);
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
        Some(options.cells(Hud::new(view).field.size()))
    }

    fn new(snake: &Snake, look: u8) -> Self {
        let cells = snake.board().area();
        let figure = Figure::new(Skin::new(look), [snake.head()], Direction::Right, cells);
        Self { figure, cells, gestures: Gestures::default(), meal: None }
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
        let direction = match input {
            Input::Button { control, pressed: true, .. } => control.direction(),
            Input::Touch { finger, phase, at } => {
                match self.gestures.touch(finger, phase, at, swipe_reach(view)) {
                    Some(Gesture::Swipe(direction)) => Some(direction),
                    Some(Gesture::Tap(at)) => turn_toward(snake, view, at),
                    None => None,
                }
            }
            _ => None,
        };
        turns.extend(direction.map(Turn));
    }

    fn react(&mut self, now: Millis, event: Event) -> Option<&'static str> {
        match event {
            Event::Steered => Some("snake-turn"),
            Event::Moved { heading, has_grown } => {
                self.figure.take_step(now, heading, has_grown);
                None
            }
            Event::Ate(food, cell) => {
                self.meal = Some((food, cell, now));
                self.figure.swallow(now);
                Some(match food.kind.class() {
                    Class::Normal => "snake-eat",
                    Class::Exotic => "snake-eat-exotic",
                    Class::UltraExotic => "snake-eat-ultra",
                })
            }
            Event::Crashed => Some("snake-crash"),
            Event::Revived(cell) => {
                self.figure = Figure::new(self.figure.skin, [cell], Direction::Right, self.cells);
                Some("go")
            }
        }
    }

    fn corner(&self, _: &Snake, view: &View) -> Rect {
        Hud::new(view).corner
    }

    fn point_of_interest(&self, snake: &Snake, view: &View) -> Option<Point> {
        Some(grid(snake.board(), view).centre_of(snake.head()))
    }

    fn draw(&self, snake: &Snake, scene: &mut Scene, view: &View, status: RoundStatus<Turn>) {
        let (hud, has_lives) = (Hud::new(view), snake.settings().lives > 1);
        let count = 3 + usize::from(has_lives);
        let score = (snake.score(), Colour::YELLOW, self.since_meal(view.now));
        hud.gauge(scene, view, (0, count), "cabinet.score", score);
        hud.gauge(
            scene,
            view,
            (2, count),
            "snake.length",
            (snake.body().len(), Colour::CREAM, Millis::MAX),
        );
        if has_lives {
            let age =
                if let Phase::Crashed(at) = snake.phase() { view.now - at } else { Millis::MAX };
            hud.gauge(scene, view, (3, count), "snake.lives", (snake.lives(), Colour::CORAL, age));
        }
        let head = self.draw_board(snake, scene, view, status);
        hud.best(scene, view, (1, count), status.to_beat);
        if let (Phase::Waiting(since), None) = (snake.phase(), status.ended) {
            let room = Rect::around(head - Point::new(0, view.px(130)), view.px_size(200, 60));
            draw_countdown(scene, view, room, (view.now - since, OPENING));
        }
    }

    fn draw_result(
        &self,
        snake: &Snake,
        scene: &mut Scene,
        view: &View,
        rect: Rect,
        outcome: Outcome,
    ) {
        self.draw_portrait(scene, view, rect, (snake.ending() == Some(Ending::Lost), outcome));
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
        let foods = || {
            snake
                .meals()
                .iter()
                .map(|it| FoodState { kind: it.food.kind, at: [it.cell.x, it.cell.y] })
        };
        State {
            columns: snake.board().width,
            rows: snake.board().height,
            body: snake.body().iter().map(|cell| [cell.x, cell.y]).collect(),
            direction: snake.turns().heading(),
            growing: snake.growing(),
            lives: Some(snake.lives()),
            colour: self.figure.skin.name(),
            step_ms: snake.step(),
            food: foods().next(),
            foods: foods().collect(),
            board: grid(snake.board(), view).rect,
        }
    }
}
