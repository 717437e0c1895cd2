//! Snake's screens before play: title, menu, tutorial, colour and ready.

use super::art::{self, Mood, Skin};
use super::settings::{Options, duel};
use super::{ready, tutorial};
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::{arc, overshoot, progress, scaled};
use crate::engine::scene::{Scene, Style};
use crate::engine::view::{TARGET, View};
use crate::engine::widgets::{Form, slab};
use crate::games::{CLASSIC, Choices, Lobby, Next};
use crate::input::chooser::{Button, Chooser, Page};
use crate::input::gestures::swipe_reach;

/// In the order of [`SCREENS`].
#[derive(Clone, Copy, PartialEq)]
enum Screen {
    Title,
    Menu,
    Tutorial,
    Colour,
    Ready,
}

pub const SCREENS: [&str; 5] =
    ["snake.title", "snake.menu", "snake.tutorial", "snake.colour", "snake.ready"];

impl Screen {
    fn of(choices: &Choices) -> Self {
        [Self::Title, Self::Menu, Self::Tutorial, Self::Colour, Self::Ready][choices.screen]
    }
}

fn skin(choices: &Choices) -> Skin {
    choices.look.map_or(Skin::GREEN, Skin::new)
}

impl Options {
    /// The snake, with the foods hopping on either side of it.
    fn draw_foods(&self, skin: Skin, scene: &mut Scene, view: &View, mut rect: Rect) {
        let foods = self.foods().count();
        let side = view.px(72).min(rect.width / 7);
        let is_wide = rect.width >= rect.height + 6 * side;
        let row = if is_wide { rect } else { rect.cut_bottom(side + view.px(14)) };
        let snake = rect.square().at_most(view.px_size(340, 340));
        art::portrait(scene, snake, skin, Mood::Happy, view.now);
        for (index, food) in self.foods().enumerate() {
            let place = 2 * index as i32 + 1 - foods as i32;
            let aside = if is_wide { (place | 1).signum() * snake.width / 2 } else { 0 };
            let hop = arc(progress((view.now + 1400 - 130 * index as Millis) % 1400, 520));
            let ground = if is_wide { snake.bottom() } else { row.bottom() };
            let at = Point::new(
                row.centre().x + aside + place * side / 2,
                ground - side / 2 - scaled(side / 3, hop),
            );
            scene.centred(art::food(food.kind, side, place < 0), at);
        }
    }

    fn draw_title(&self, skin: Skin, scene: &mut Scene, view: &View) {
        let mut rect = view.screen().at_most(view.px_size(900, 680)).inset(view.px(24));
        rect.cut_top(view.px(26));
        let words = rect.cut_top(rect.height * 36 / 100);
        let drop = scaled(view.px(50), overshoot(progress(view.now, 420)) - 1.0);
        let style = Style::sticker(view.px(88), Colour::YELLOW).candy().dancing(view.now);
        scene.paragraph(words.moved(0, drop), view.word("snake.title"), style);
        rect.cut_top(view.px(10));
        self.draw_foods(skin, scene, view, rect);
    }

    fn draw_colours(scene: &mut Scene, view: &View, chooser: &Chooser) {
        for (index, button) in chooser.buttons().iter().take(Skin::NAMES.len()).enumerate() {
            let (skin, look) = (Skin::new(index as u8), chooser.look(button.name, view));
            let face = slab(scene, view, button.rect, Colour::VIOLET.darker(35), look);
            let mood = if chooser.focus() == button.name || !look.can_focus {
                Mood::Happy
            } else {
                Mood::Asleep
            };
            art::portrait(
                scene,
                face.inset(view.px(2)),
                skin,
                mood,
                view.now + 470 * index as Millis,
            );
        }
    }
}

/// The six colours, and then the way out.
fn colour_buttons(view: &View, form: &Form) -> Vec<Button> {
    let (gap, side) = (view.px(16), view.px(TARGET));
    let mut room = form.body.union(form.buttons);
    let (columns, exit);
    if view.size.height > view.px(620) {
        (columns, exit) = (2, form.back_and_forward(view).0);
        room = form.body;
    } else {
        (columns, exit) = (3, Rect::at(form.buttons.corner(), Size::square(side)));
        room.cut_left(side + gap / 2);
    }
    let gap = gap.min((room.width - columns as i32 * side) / 2);
    let colours = Skin::NAMES.into_iter().zip('1'..).enumerate().map(|(index, (name, key))| {
        Button::new(name, room.cell(columns, 6 / columns, gap, index)).on_key(key)
    });
    colours.chain([Button::exit(exit)]).collect()
}

impl Lobby for Options {
    fn page(&self, choices: &Choices, view: &View) -> Page {
        let form = Form::new(view);
        let (back, forward) = form.back_and_forward(view);
        let onward = |rect| Button::forward("continue", rect, "snake.continue").on_key('c');
        match Screen::of(choices) {
            Screen::Title => Page::new(Vec::new(), "continue").with_tap_anywhere(),
            Screen::Menu => {
                let (back, middle, forward) = form.three_buttons(view);
                let tutorial =
                    Button::new("tutorial", middle).showing('?', "snake.tutorial", Colour::VIOLET);
                let mut buttons = vec![Button::exit(back), tutorial.on_key('t'), onward(forward)];
                buttons.extend(choices.offer.buttons(view, &mut { form.body }, None));
                Page::new(buttons, "continue")
            }
            Screen::Tutorial => {
                let back =
                    Button::new(Button::BACK, back).showing('←', "cabinet.back", Colour::VIOLET);
                Page::new(vec![back, onward(forward)], "continue")
            }
            Screen::Colour => Page::new(colour_buttons(view, &form), skin(choices).name()),
            Screen::Ready => {
                let buttons =
                    vec![Button::exit(back), Button::forward("start", forward, "cabinet.play")];
                let swipe_reach = (choices.mode != duel::NAME).then(|| swipe_reach(view));
                Page { swipe_reach, ..Page::new(buttons, "start").with_tap_anywhere() }
            }
        }
    }

    fn is_splash(&self, choices: &Choices) -> bool {
        Screen::of(choices) == Screen::Title
    }

    fn choose(&self, choices: &mut Choices, choice: &'static str) -> Next {
        let screen = match (Screen::of(choices), choice) {
            (Screen::Tutorial, Button::BACK) => Screen::Menu,
            (_, Button::BACK) => return Next::Menu,
            (Screen::Title, _) => Screen::Menu,
            (Screen::Menu, "tutorial") => Screen::Tutorial,
            (Screen::Menu | Screen::Tutorial, _) => {
                choices.take_mode(choice);
                // A duel's colours are its players'.
                if choices.mode == duel::NAME { Screen::Ready } else { Screen::Colour }
            }
            (Screen::Colour, name) => {
                let index = Skin::NAMES.iter().position(|&skin| skin == name);
                choices.look = Some(index.map_or(skin(choices).index(), |index| index as u8));
                Screen::Ready
            }
            (Screen::Ready, _) => return Next::Play,
        };
        choices.screen = screen as usize;
        Next::Lobby
    }

    fn again(&self, choices: &mut Choices) -> Next {
        choices.screen = Screen::Ready as usize;
        choices.look = Some(skin(choices).index());
        if choices.mode == CLASSIC { Next::Lobby } else { Next::Play }
    }

    fn draw(&self, choices: &Choices, scene: &mut Scene, view: &View, chooser: &Chooser) {
        let (form, skin) = (Form::new(view), skin(choices));
        let heading = match Screen::of(choices) {
            Screen::Title => return self.draw_title(skin, scene, view),
            Screen::Menu => {
                let room = choices.offer.room_left(view, form.body, None);
                self.draw_foods(skin, scene, view, room.at_most(view.px_size(900, 440)));
                "snake.title"
            }
            Screen::Tutorial => {
                tutorial::draw(scene, view, form.body, self);
                "snake.how_to_play"
            }
            Screen::Colour => {
                Self::draw_colours(scene, view, chooser);
                "snake.colour"
            }
            Screen::Ready => return ready::draw(self, (choices.mode, skin), scene, view),
        };
        form.draw_heading(scene, view, view.word(heading));
    }
}
