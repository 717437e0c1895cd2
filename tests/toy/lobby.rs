use super::screen::draw_star;
use super::settings::Options;
use crate::engine::scene::Scene;
use crate::engine::view::View;
use crate::engine::widgets::Form;
use crate::games::{Choices, Lobby, Next};
use crate::input::chooser::{Button, Chooser, Page};

impl Lobby for Options {
    fn page(&self, choices: &Choices, view: &View) -> Page {
        let mut form = Form::new(view);
        let (back, forward) = form.back_and_forward(view);
        let mut buttons =
            vec![Button::exit(back), Button::forward("start", forward, "cabinet.play")];
        buttons.extend(choices.offer.buttons(view, &mut form.body, None));
        Page::new(buttons, choices.mode_button_or("start"))
    }

    fn choose(&self, choices: &mut Choices, choice: &'static str) -> Next {
        choices.take_mode(choice);
        if choice == Button::BACK { Next::Menu } else { Next::Play }
    }

    fn draw(&self, choices: &Choices, scene: &mut Scene, view: &View, _: &Chooser) {
        let form = Form::new(view);
        form.draw_heading(scene, view, view.word("toy.name"));
        draw_star(scene, choices.offer.room_left(view, form.body, None));
    }
}
