//! Snake's screens before play: title, menu, tutorial, colour and ready.

use serde_json::Value;

use super::art::{self, Mood, Skin};
use super::screen::SnakeScreen;
use super::settings::Options;
use super::tutorial;
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::{arc, overshoot, progress, scaled};
use crate::engine::scene::{Scene, Style};
use crate::engine::view::{TARGET, View, prompt};
use crate::engine::widgets::{Form, slab};
use crate::games::hud::Hud;
use crate::games::playing::Playing;
use crate::games::{Lobby, Next, Round, Skill, options};
use crate::input::chooser::{Button, Chooser, Page};

#[derive(Clone, Copy, PartialEq)]
enum Screen {
    Title,
    Menu,
    Tutorial,
    Colour,
    Ready,
}

#[derive(Clone)]
pub struct SnakeLobby {
    options: Options,
    screen: Screen,
    skin: Skin,
}

impl SnakeLobby {
    pub fn new(section: &Value) -> Self {
        Self { options: options(section), screen: Screen::Title, skin: Skin::GREEN }
    }

    /// The snake, with the foods hopping on either side of it.
    fn draw_feast(&self, scene: &mut Scene, view: &View, mut rect: Rect) {
        let foods = self.options.foods().count();
        let side = view.px(72).min(rect.width / 7);
        let is_wide = rect.width >= rect.height + 6 * side;
        let row = if is_wide { rect } else { rect.cut_bottom(side + view.px(14)) };
        let snake = rect.square().at_most(view.px_size(340, 340));
        art::portrait(scene, snake, self.skin, Mood::Happy, view.now);
        for (index, food) in self.options.foods().enumerate() {
            let place = 2 * index as i32 + 1 - foods as i32;
            let aside = if is_wide { (place | 1).signum() * snake.width / 2 } else { 0 };
            let hop = arc(progress((view.now + 1400 - 130 * index as Millis) % 1400, 520));
            let ground = if is_wide { snake.bottom() } else { row.bottom() };
            let at = Point::new(
                row.centre().x + aside + place * side / 2,
                ground - side / 2 - scaled(side / 3, hop),
            );
            scene.centred(art::food(food.kind, side), at);
        }
    }

    fn draw_title(&self, scene: &mut Scene, view: &View) {
        let mut rect = view.screen().at_most(view.px_size(900, 680)).inset(view.px(24));
        rect.cut_top(view.px(26));
        let words = rect.cut_top(rect.height * 36 / 100);
        let drop = scaled(view.px(50), overshoot(progress(view.now, 420)) - 1.0);
        let style = Style::sticker(view.px(88), Colour::YELLOW).candy().dancing(view.now);
        scene.paragraph(words.moved(0, drop), view.word("snake.title"), style);
        rect.cut_top(view.px(10));
        self.draw_feast(scene, view, rect);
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

    fn draw_ready(&self, scene: &mut Scene, view: &View, form: &Form) {
        let mut body = form.body;
        let prompt = prompt!("snake.start");
        let key =
            if view.equipment.keyboard { prompt.keyboard } else { prompt.key(view.equipment) };
        let words = body.cut_bottom(view.px(if view.size.is_portrait() { 96 } else { 52 }));
        let style = Style::sticker(view.px(30), Colour::CREAM);
        scene.paragraph(words.inset(view.px(6)), view.start_words(key), style);
        art::portrait(
            scene,
            body.at_most(view.px_size(340, 340)),
            self.skin,
            Mood::Happy,
            view.now,
        );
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

impl Lobby for SnakeLobby {
    fn configure(&mut self, section: &Value) {
        self.options = options(section);
    }

    fn screen(&self) -> &'static str {
        ["snake.title", "snake.menu", "snake.tutorial", "snake.colour", "snake.ready"]
            [self.screen as usize]
    }

    fn page(&self, view: &View) -> Page {
        let form = Form::new(view);
        let (back, forward) = form.back_and_forward(view);
        let onward = |rect| Button::forward("continue", rect, "snake.continue").on_key('c');
        match self.screen {
            Screen::Title => Page { buttons: Vec::new(), forward: "continue", tap_anywhere: true },
            Screen::Menu => {
                let (back, middle, forward) = form.three_buttons(view);
                let tutorial =
                    Button::new("tutorial", middle).showing('?', "snake.tutorial", Colour::VIOLET);
                let buttons = vec![Button::exit(back), tutorial.on_key('t'), onward(forward)];
                Page { buttons, forward: "continue", tap_anywhere: false }
            }
            Screen::Tutorial => {
                let back =
                    Button::new(Button::BACK, back).showing('←', "cabinet.back", Colour::VIOLET);
                Page {
                    buttons: vec![back, onward(forward)],
                    forward: "continue",
                    tap_anywhere: false,
                }
            }
            Screen::Colour => Page {
                buttons: colour_buttons(view, &form),
                forward: self.skin.name(),
                tap_anywhere: false,
            },
            Screen::Ready => {
                let buttons =
                    vec![Button::exit(back), Button::forward("start", forward, "cabinet.play")];
                Page { buttons, forward: "start", tap_anywhere: true }
            }
        }
    }

    fn is_splash(&self) -> bool {
        self.screen == Screen::Title
    }

    fn choose(&mut self, choice: &str) -> Next {
        self.screen = match (self.screen, choice) {
            (Screen::Tutorial, Button::BACK) => Screen::Menu,
            (_, Button::BACK) => return Next::Menu,
            (Screen::Title, _) => Screen::Menu,
            (Screen::Menu, "tutorial") => Screen::Tutorial,
            (Screen::Menu | Screen::Tutorial, _) => Screen::Colour,
            (Screen::Colour, name) => {
                let index = Skin::NAMES.iter().position(|&skin| skin == name);
                self.skin = index.map_or(self.skin, |index| Skin::new(index as u8));
                Screen::Ready
            }
            (Screen::Ready, _) => return Next::Play,
        };
        Next::Lobby
    }

    fn again(&mut self) -> Next {
        self.screen = Screen::Ready;
        Next::Lobby
    }

    fn draw(&self, scene: &mut Scene, view: &View, chooser: &Chooser) {
        let form = Form::new(view);
        let heading = match self.screen {
            Screen::Title => return self.draw_title(scene, view),
            Screen::Menu => {
                self.draw_feast(scene, view, form.body.at_most(view.px_size(900, 440)));
                "snake.title"
            }
            Screen::Tutorial => {
                tutorial::draw(scene, view, form.body, &self.options);
                "snake.how_to_play"
            }
            Screen::Colour => {
                Self::draw_colours(scene, view, chooser);
                "snake.colour"
            }
            Screen::Ready => {
                self.draw_ready(scene, view, &form);
                "snake.begin"
            }
        };
        form.draw_heading(scene, view, view.word(heading));
    }

    fn round(&self, view: &View, seed: u64, bot: Option<Skill>) -> Box<dyn Round> {
        let settings = self.options.settings(Hud::new(view).field.size());
        // A demo has made no choices, and shows off the colours.
        let skin = if self.screen == Screen::Title { Skin::new(seed as u8) } else { self.skin };
        Playing::<SnakeScreen>::new(settings, seed, skin.index()).played_by(bot)
    }
}
