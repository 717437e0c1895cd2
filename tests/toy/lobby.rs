use super::screen::draw_star;
use super::settings::{Options, SPRINT};
use crate::engine::colour::Colour;
use crate::engine::scene::Scene;
use crate::engine::view::View;
use crate::engine::widgets::Form;
use crate::games::{CLASSIC, Choices, Lobby, Next};
use crate::input::chooser::{Button, Chooser, Page};

impl Lobby for Options {
    fn page(&self, _: &Choices, view: &View) -> Page {
        let (back, middle, forward) = Form::new(view).three_buttons(view);
        let buttons = vec![
            Button::exit(back),
            Button::new(SPRINT, middle).showing('▶', "toy.sprint", Colour::VIOLET),
            Button::forward("start", forward, "cabinet.play"),
        ];
        Page { buttons, forward: "start", tap_anywhere: false }
    }

    fn choose(&self, choices: &mut Choices, choice: &'static str) -> Next {
        choices.mode = if choice == SPRINT { SPRINT } else { CLASSIC };
        if choice == Button::BACK { Next::Menu } else { Next::Play }
    }

    fn draw(&self, _: &Choices, scene: &mut Scene, view: &View, _: &Chooser) {
        let form = Form::new(view);
        form.draw_heading(scene, view, view.word("toy.name"));
        draw_star(scene, form.body);
    }
}
