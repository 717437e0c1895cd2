use serde::Serialize;

use super::rules::{Catch, Catcher, Caught, Settings, Stars};
use super::settings::{Options, SPRINT};
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::direction::Direction;
use crate::engine::geometry::{Rect, Size};
use crate::engine::random::Random;
use crate::engine::scene::Scene;
use crate::engine::view::View;
use crate::engine::widgets::{panel, sparks};
use crate::games::Skill;
use crate::games::hud::Hud;
use crate::games::round::{Bot, Outcome, PlayScreen, RoundStatus, Rules, Start, Summary};
use crate::input::{Input, Phase, Player};

pub fn draw_star(scene: &mut Scene, rect: Rect) {
    scene.centred(sparks::star(rect.size().short_side(), Colour::YELLOW), rect.centre());
}

#[derive(Clone)]
pub struct ToyScreen;

#[derive(Serialize)]
pub struct State {
    side: Direction,
}

impl PlayScreen for ToyScreen {
    type Rules = Stars;
    type Options = Options;
    type State = State;

    fn settings(options: &Options, start: &Start) -> Settings {
        match start.header.mode {
            SPRINT => Settings { stars: u64::MAX, length: options.sprint_length },
            _ => Settings { stars: options.stars, length: Millis::MAX },
        }
    }

    fn new(_: &Stars, _look: u8) -> Self {
        Self
    }

    fn bot(&self, _: Player, skill: Skill, seed: u64) -> Box<dyn Bot<Stars>> {
        Box::new(Catcher(skill, Random::new(seed)))
    }

    fn input(&mut self, _: &Stars, view: &View, _: Player, input: Input, out: &mut Vec<Catch>) {
        let side = match input {
            Input::Button { control, pressed: true, .. } => control.direction(),
            Input::Touch { phase: Phase::Down, at, .. } => {
                Some(Direction::nearest(at - Hud::new(view).field.centre()))
            }
            _ => None,
        };
        out.extend(side.map(Catch));
    }

    fn react(&mut self, _: Millis, _: Caught) -> Option<&'static str> {
        Some("toy-catch")
    }

    fn corner(&self, _: &Stars, view: &View) -> Rect {
        Hud::new(view).corner
    }

    fn draw(&self, stars: &Stars, scene: &mut Scene, view: &View, status: RoundStatus<Catch>) {
        let hud = Hud::new(view);
        let score = (stars.score(), Colour::YELLOW, Millis::MAX);
        hud.gauge(scene, view, (0, 2), "cabinet.score", score);
        hud.best(scene, view, (1, 2), status.to_beat);
        panel(scene, view, hud.field);
        let side = hud.field.size().short_side() / 3;
        let centre = hud.field.centre() + stars.side.step().times(side);
        draw_star(scene, Rect::around(centre, Size::square(side)));
    }

    fn draw_result(&self, _: &Stars, scene: &mut Scene, _: &View, rect: Rect, _: Outcome) {
        draw_star(scene, rect);
    }

    fn summary(&self, stars: &Stars) -> Summary {
        let figures = vec![("cabinet.score", stars.score())];
        Summary { headline: "over.game_over", figures, again: None }
    }

    fn state(&self, stars: &Stars, _: &View) -> State {
        State { side: stars.side }
    }
}
