//! The menu: a card for each game, and the switch between languages.

use super::cards::cards;
use super::language_switch::LanguageSwitch;
use crate::arcade::context::Context;
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::Rect;
use crate::engine::motion::{scaled, wave};
use crate::engine::scene::{Scene, Style};
use crate::engine::view::{TARGET, View};
use crate::engine::widgets::{Form, disc, pill, slab};
use crate::games::Game;
use crate::input::chooser::{Button, Chooser, Page};

#[derive(Clone)]
pub struct Menu {
    cards: Vec<Card>,
    selected: &'static str,
    switch: Option<LanguageSwitch>,
}

#[derive(Clone)]
struct Card {
    game: &'static Game,
    /// The initials and the score to beat.
    best: Option<(String, u32)>,
}

struct Layout {
    form: Form,
    /// For the cards.
    room: Rect,
    switch: Option<Rect>,
}

impl Menu {
    pub fn new(context: &Context, last_played: Option<&'static Game>) -> Self {
        let card = |game: &'static Game| {
            // The table of the game that the main button would start.
            let (configured, view) = (context.config.game(game), context.view(context.now));
            let choices = configured.first_choices(view.equipment);
            let board = configured.options.board(&choices, &view);
            let table = context.books.table(game.name, choices.mode, board);
            let best = table.and_then(|table| table.all_time.first());
            Card {
                game,
                best: best.map(|entry| (context.books.masked(entry).initials, entry.score)),
            }
        };
        let cards: Vec<_> = context.config.menu().map(card).collect();
        let last_played =
            cards.iter().find(|card| last_played.is_some_and(|last| last.name == card.game.name));
        let selected = last_played.or(cards.first()).map_or("", |card| card.game.name);
        Self { cards, selected, switch: LanguageSwitch::new(context) }
    }

    pub fn page(&self, view: &View) -> Page {
        let Layout { room, switch, .. } = self.layout(view);
        let places = self.cards.iter().zip(cards(view, room, self.cards.len(), (290, 340), 16));
        let buttons = places.map(|(card, rect)| Button::new(card.game.name, rect));
        Page::new(buttons.chain(switch.map(LanguageSwitch::button)).collect(), self.selected)
    }

    /// The switch goes beneath the cards on a tall screen, and beside the heading on any other.
    fn layout(&self, view: &View) -> Layout {
        let mut form = Form::new(view);
        let mut room = form.body.union(form.buttons).inset(view.px(8));
        let gap = view.px(16);
        let switch = self.switch.as_ref().map(|_| {
            if view.size.height > view.px(700) {
                let row = room.cut_bottom(view.px(TARGET));
                room.cut_bottom(gap);
                return row.at_most(view.px_size(280, TARGET));
            }
            let mut row = Rect { y: form.heading.y, height: view.px(TARGET), ..room };
            let switch = row.cut_right((room.width * 27 / 100).clamp(view.px(136), view.px(216)));
            room.cut_top(row.bottom() + gap - room.y);
            form.heading =
                Rect { x: form.heading.x, width: switch.x - gap - form.heading.x, ..row };
            switch
        });
        Layout { form, room, switch }
    }

    pub fn draw(&self, scene: &mut Scene, view: &View, chooser: &Chooser) {
        let layout = self.layout(view);
        layout.form.draw_heading(scene, view, view.word("menu.heading"));
        if let Some((switch, rect)) = self.switch.as_ref().zip(layout.switch) {
            switch.draw(scene, view, rect, chooser);
        }
        for (index, (card, button)) in self.cards.iter().zip(chooser.buttons()).enumerate() {
            let look = chooser.look(button.name, view);
            let float =
                if look.focused { scaled(view.px(3), wave(view.now, 1400) - 1.5) } else { 0 };
            let face = slab(scene, view, button.rect.moved(0, float), card.game.colour, look);
            card.draw(scene, view, face.inset(view.px(6)), view.now + 900 * index as Millis);
        }
    }
}

impl Card {
    fn draw(&self, scene: &mut Scene, view: &View, mut room: Rect, now: Millis) {
        let is_wide = room.width > room.height * 3 / 2;
        let picture = if is_wide {
            room.cut_left(room.height.min(room.width * 45 / 100))
        } else {
            room.cut_top(room.height - view.px(94))
        };
        let picture = picture.square();
        scene.centred(
            disc(picture.width * 96 / 100, Colour::WHITE.with_alpha(60)),
            picture.centre(),
        );
        (self.game.mascot)(scene, picture.inset(picture.width / 24), now);

        let mut words = room.at_most(view.px_size(400, 94));
        let name = words.cut_top(view.px(52));
        scene.text(name, view.word(self.game.title), Style::sticker(view.px(30), Colour::CREAM));
        let badge = words.at_most(view.px_size(190, 38));
        let (colour, letters) = match view.accent {
            None => (Colour::NIGHT, Colour::YELLOW),
            Some(accent) if accent.is_light() => (accent.button(), Colour::INK),
            Some(accent) => (accent.button(), Colour::WHITE),
        };
        pill(scene, view, badge, colour);
        let (line, style) = (badge.inset_xy(view.px(14), 0), Style::plain(view.px(16), letters));
        match &self.best {
            Some((initials, score)) => {
                scene.text(line, format_args!("♛ {initials}  {score}"), style)
            }
            None => scene.text(line, format_args!("▶ {}", view.word("cabinet.play")), style),
        };
    }
}
