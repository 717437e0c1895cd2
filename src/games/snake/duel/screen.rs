//! The duel's play screen.

use serde::Serialize;

use super::bot::DuelBot;
use super::rules::{self, COUNTDOWN, Duel, Event, Phase, Steer};
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::direction::Direction;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::wave;
use crate::engine::scene::Scene;
use crate::engine::view::View;
use crate::engine::widgets::announce;
use crate::games::hud::{Grid, Hud};
use crate::games::round::{Bot, Outcome, PlayScreen, RoundStatus, Rules, Start, Summary};
use crate::games::snake::art::{self, Mood, Skin};
use crate::games::snake::bot::SnakeBot;
use crate::games::snake::figure::{Figure, Pose, draw_resting};
use crate::games::snake::food::FoodKind;
use crate::games::snake::lawn;
use crate::games::snake::screen::{FoodState, draw_countdown, grid};
use crate::games::snake::settings::duel::Settings;
use crate::games::snake::settings::{Options, Walls};
use crate::games::versus::{self, WORDS};
use crate::games::{Skill, sounds};
use crate::input::gestures::{Gesture, Gestures, swipe_reach};
use crate::input::{Input, Player};

const FOOD: FoodKind = FoodKind::Rabbit;

#[derive(Clone)]
pub struct DuelScreen {
    board: Size,
    figures: [Figure; 2],
    gestures: Gestures,
}

#[derive(Serialize)]
pub struct State {
    columns: i32,
    rows: i32,
    #[serde(flatten)]
    first: SnakeState,
    rival: SnakeState,
    step_ms: Millis,
    food: Option<FoodState>,
    foods: Vec<FoodState>,
    round: u32,
    /// The cells by which the walls have come in.
    closed: i32,
    /// In pixels.
    board: Rect,
}

#[derive(Serialize)]
struct SnakeState {
    body: Vec<[i32; 2]>,
    direction: Direction,
    growing: u32,
    colour: &'static str,
}

fn figure(board: Size, player: Player) -> Figure {
    let (cells, heading) = rules::start(board, player);
    Figure::new(Skin::RIVALS[player as usize], cells, heading, board.area())
}

/// Both snakes at their starts, for the screen before the match.
pub fn draw_line_up(scene: &mut Scene, view: &View, grid: Grid, board: Size) {
    for player in Player::BOTH {
        let (mut cells, heading) = rules::start(board, player);
        let (skin, head) = (Skin::RIVALS[player as usize], cells.next().unwrap_or_default());
        let head = draw_resting(scene, grid, skin, (head, heading, 1 + cells.count()), view.now);
        draw_sign(scene, grid, head, player, view.now);
    }
}

fn draw_sign(scene: &mut Scene, grid: Grid, head: Point, player: Player, now: Millis) {
    let above = Point::new(0, grid.cell * 3 / 2 + (3.0 * wave(now, 600)) as i32);
    scene.centred(versus::emblem(grid.cell * 5 / 4, player, true), head - above);
}

impl PlayScreen for DuelScreen {
    type Rules = Duel;
    type Options = Options;
    type State = State;

    fn settings(options: &Options, start: &Start) -> Settings {
        options.duel.on(start.view)
    }

    fn new(duel: &Duel, _look: u8) -> Self {
        let board = duel.settings().board();
        Self {
            board,
            figures: Player::BOTH.map(|player| figure(board, player)),
            gestures: Gestures::default(),
        }
    }

    fn bot(&self, player: Player, skill: Skill, seed: u64) -> Box<dyn Bot<Duel>> {
        Box::new(DuelBot(player, SnakeBot::new(skill, seed)))
    }

    /// Taps do not steer: a finger has to stay on its own half, wherever its snake is.
    fn input(
        &mut self,
        _: &Duel,
        view: &View,
        player: Player,
        input: Input,
        turns: &mut Vec<Steer>,
    ) {
        let way = match input {
            Input::Button { control, pressed: true, .. } => control.direction(),
            Input::Touch { finger, phase, at } => {
                match self.gestures.touch(finger, phase, at, swipe_reach(view)) {
                    Some(Gesture::Swipe(way)) => Some(way),
                    Some(Gesture::Tap(_)) | None => None,
                }
            }
            _ => None,
        };
        turns.extend(way.map(|way| Steer(player, way)));
    }

    fn react(&mut self, now: Millis, event: Event) -> Option<&'static str> {
        match event {
            Event::NewRound => self.figures = Player::BOTH.map(|player| figure(self.board, player)),
            Event::Moved { player, heading, has_grown } => {
                self.figures[player as usize].take_step(now, heading, has_grown)
            }
            Event::Ate(player, _) => self.figures[player as usize].swallow(now),
            _ => {}
        }
        Some(match event {
            Event::Moved { .. } => return None,
            Event::NewRound => "tick",
            Event::SetOff => "go",
            Event::Steered => "snake-turn",
            Event::Ate(_, meals) => sounds::streak(meals),
            Event::Warned => "snake-warning",
            Event::Closed => "snake-wall",
            Event::Crashed => "snake-crash",
        })
    }

    fn music(&self, duel: &Duel, now: Millis) -> Option<&'static str> {
        Some(if duel.closed() > 0 || duel.is_warning(now) { "snake-hurry" } else { "snake-duel" })
    }

    fn corner(&self, _: &Duel, view: &View) -> Rect {
        Hud::new(view).corner
    }

    fn point_of_interest(&self, duel: &Duel, view: &View) -> Option<Point> {
        let Phase::Result(crashed) = duel.phase().0 else { return None };
        let loser = versus::leader(crashed).unwrap_or(Player::One);
        Some(grid(self.board, view).centre_of(duel.rival(loser).body[0]))
    }

    fn draw(&self, duel: &Duel, scene: &mut Scene, view: &View, status: RoundStatus<Steer>) {
        let (hud, grid, now) = (Hud::new(view), grid(self.board, view), view.now);
        let ((phase, since), wins) = (duel.phase(), duel.standing().unwrap_or_default().wins);
        for player in Player::BOTH {
            let index = player as usize;
            hud.wins(scene, view, (2 * index, 3), player, (wins[index], duel.settings().wins));
        }
        hud.gauge(scene, view, (1, 3), "snake.round", (duel.round(), Colour::CREAM, Millis::MAX));
        lawn::draw(scene, grid, Walls::Solid);
        let warning = (duel.is_warning(now) && status.ended.is_none())
            .then_some(if now % 800 < 400 { 210 } else { 140 });
        lawn::draw_closing_wall(scene, grid, duel.closed(), warning);
        for &cell in duel.foods() {
            let heads = Player::BOTH.map(|player| duel.rival(player).body[0]);
            let nearest = if heads[0].distance(cell) <= heads[1].distance(cell) {
                heads[0]
            } else {
                heads[1]
            };
            lawn::draw_food(scene, view, grid, (FOOD, cell, duel.foods_since()), nearest);
        }

        let crashed = if let Phase::Result(crashed) = phase { crashed } else { [false; 2] };
        // The one that crashed goes on top, with its bang.
        let last = versus::leader(crashed).unwrap_or(Player::Two);
        for player in [last.other(), last] {
            let rival = duel.rival(player);
            let is_over = matches!(phase, Phase::Result(_));
            let pose = Pose {
                step: duel.settings().step,
                is_near_food: duel.foods().iter().any(|cell| cell.distance(rival.body[0]) <= 1),
                crashed_at: crashed[player as usize].then_some(since),
                frozen_at: status.ended.map(|(_, at)| at),
                ..Pose::still(if is_over { rival.turns.heading() } else { rival.turns.next() })
            };
            let head = self.figures[player as usize].draw(scene, grid, now, pose);
            if phase == Phase::Countdown {
                draw_sign(scene, grid, head, player, now);
            }
        }
        match phase {
            _ if status.ended.is_some() => {}
            Phase::Countdown => draw_countdown(scene, view, grid.rect, (now - since, COUNTDOWN)),
            Phase::Result(crashed) => {
                let words = versus::leader(crashed)
                    .map_or(WORDS.draw, |it| WORDS.wins[it.other() as usize]);
                let is_upper = self
                    .point_of_interest(duel, view)
                    .is_some_and(|at| at.y < grid.rect.centre().y);
                let room = grid.rect.cell(1, 2, 0, is_upper.into()).inset(view.px(30));
                announce(scene, view, room, view.word(words), (now - since, Millis::MAX));
            }
            Phase::Running => {}
        }
    }

    fn draw_result(&self, _: &Duel, scene: &mut Scene, view: &View, rect: Rect, outcome: Outcome) {
        match outcome.winner {
            Some(player) => {
                let skin = Skin::RIVALS[player as usize];
                art::portrait(scene, rect.inset(view.px(8)), skin, Mood::Happy, view.now);
            }
            None => art::rivals(scene, rect.square(), view.now),
        }
        versus::draw_trophy(scene, view, rect, outcome);
    }

    fn summary(&self, duel: &Duel) -> Summary {
        Summary::of_match(&WORDS, duel.standing().unwrap_or_default().wins)
    }

    fn state(&self, duel: &Duel, view: &View) -> State {
        let [first, rival] = Player::BOTH.map(|player| SnakeState {
            body: duel.rival(player).body.iter().map(|cell| [cell.x, cell.y]).collect(),
            direction: duel.rival(player).turns.heading(),
            growing: duel.rival(player).growing,
            colour: Skin::RIVALS[player as usize].name(),
        });
        let foods =
            || duel.foods().iter().map(|cell| FoodState { kind: FOOD, at: [cell.x, cell.y] });
        State {
            columns: self.board.width,
            rows: self.board.height,
            first,
            rival,
            step_ms: duel.settings().step,
            food: foods().next(),
            foods: foods().collect(),
            round: duel.round(),
            closed: duel.closed(),
            board: grid(self.board, view).rect,
        }
    }
}
