//! The menu's button that steps through the languages on offer.

use crate::arcade::context::Context;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::paint::{Art, Canvas, Sheet};
use crate::engine::scene::{Scene, Style};
use crate::engine::view::View;
use crate::engine::widgets::{disc, slab};
use crate::engine::words::Words;
use crate::input::chooser::{Button, Chooser};

pub const LANGUAGE: &str = "language";
/// The key of each language's name for itself.
const NAME: &str = "menu.language";

#[derive(Clone)]
pub struct LanguageSwitch {
    /// Those of the language that a press brings.
    next: Words,
    /// The present language's place among those on offer.
    index: usize,
    count: usize,
}

impl LanguageSwitch {
    /// `None` if there is nothing to choose between.
    pub fn new(context: &Context) -> Option<Self> {
        let (text, code) = (&context.config.owner_files.text, context.language().code);
        let index = text.languages().iter().position(|language| language.code == code)?;
        let count = text.languages().len();
        (count > 1).then(|| Self { next: text.after(code).words.clone(), index, count })
    }

    pub fn button(rect: Rect) -> Button {
        Button::new(LANGUAGE, rect).on_key('l')
    }

    /// A globe, the present language, the next, and a dot for each.
    pub fn draw(&self, scene: &mut Scene, view: &View, rect: Rect, chooser: &Chooser) {
        let colour = Colour::NIGHT.lighter(18);
        let mut room =
            slab(scene, view, rect, colour, chooser.look(LANGUAGE, view)).inset(view.px(3));
        let is_wide = room.width > view.px(160);
        if is_wide {
            let place = room.cut_left(view.px(60));
            scene.centred(globe(view.px(54)), place.centre());
        }
        let mut present = room.cut_top(view.px(36));
        if !is_wide {
            scene.centred(globe(view.px(32)), present.cut_left(view.px(34)).centre());
        }
        let sticker = Style::sticker(view.px(21), Colour::CREAM);
        scene.text(present.inset_xy(view.px(2), 0), view.word(NAME), sticker);
        let next = room.cut_top(view.px(24)).inset_xy(view.px(2), 0);
        let plain = Style::plain(view.px(15), Colour::YELLOW);
        scene.text(next, format_args!("→ {}", self.next.get(NAME)), plain);

        let step = view.px(12);
        for index in 0..self.count {
            let x = (2 * index as i32 + 1 - self.count as i32) * step / 2;
            let colour = if index == self.index { Colour::CREAM } else { Colour::INK };
            scene.centred(disc(view.px(8), colour), room.centre() + Point::new(x, view.px(1)));
        }
        chooser.draw(scene, view);
    }
}

fn globe(side: i32) -> Art {
    static GLOBE: Sheet = Sheet::new(include_str!("../../../assets/art/globe.svg"));
    fn paint(canvas: &mut Canvas, _: [u32; 4]) {
        GLOBE.fit(canvas);
        GLOBE.paint_whole(canvas);
    }
    Art::new(paint, Size::square(side), [])
}
