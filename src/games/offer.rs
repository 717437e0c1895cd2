//! The modes on offer in a game's lobby, and their buttons.

use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::Rect;
use crate::engine::scene::{Scene, Style};
use crate::engine::view::{TARGET, View};
use crate::engine::widgets::{Form, disc, price_tag, slab};
use crate::input::chooser::{Button, Chooser};

/// The name of every game's first mode.
pub const CLASSIC: &str = "classic";
const MOST_MODES: usize = 3;

/// Draws in a square.
pub type Picture = fn(&mut Scene, Rect, Millis);

/// As much of a mode as a lobby needs.
#[derive(Clone, Copy)]
pub struct ModeLabel {
    pub name: &'static str,
    pub title: &'static str,
    pub players: usize,
    pub picture: Option<Picture>,
}

/// The game's `modes` key, for these modes' names. Classic's comes first.
macro_rules! modes_setting {
    ($($name:literal),*) => {
        $crate::schema::Setting {
            name: "modes",
            kind: $crate::schema::Kind::List {
                of: &$crate::schema::Kind::Word(&["classic", $($name),*]),
                longest: 3,
            },
            preset: $crate::schema::Preset::Always(
                concat!("[\"classic\"", $(", \"", $name, "\"",)* "]")
            ),
            help: "The modes on offer, in order. The main button starts the first. A mode for two \
                   is left out where two cannot play.",
        }
    };
}
pub(super) use modes_setting;

/// In the owner's order.
#[derive(Clone, Copy, Default)]
pub struct Offer([Option<ModeLabel>; MOST_MODES]);

impl FromIterator<ModeLabel> for Offer {
    fn from_iter<T: IntoIterator<Item = ModeLabel>>(modes: T) -> Self {
        let mut modes = modes.into_iter();
        Self(std::array::from_fn(|_| modes.next()))
    }
}

impl Offer {
    pub fn modes(self) -> impl Iterator<Item = ModeLabel> + Clone {
        self.0.into_iter().flatten()
    }

    pub fn find(self, name: &str) -> Option<ModeLabel> {
        self.modes().find(|mode| mode.name == name)
    }

    /// A place for each mode but the first, which has the lobby's forward button. A mode for two
    /// takes `middle` if there is one, and the rest take their room out of `body`.
    fn places(
        self,
        view: &View,
        body: &mut Rect,
        middle: Option<Rect>,
    ) -> impl Iterator<Item = (ModeLabel, Rect)> + use<> {
        let in_middle = middle.zip(self.modes().skip(1).find(|mode| mode.players > 1));
        let is_in_body =
            move |mode: &ModeLabel| in_middle.is_none_or(|(_, it)| it.name != mode.name);
        let in_body = self.modes().skip(1).filter(is_in_body);
        let (count, gap) = (in_body.clone().count(), view.px(Form::GAP));
        let (room, columns, rows);
        if count == 0 {
            (room, columns, rows) = (Rect::default(), 1, 1);
        } else if body.height >= view.px(380) {
            (room, columns, rows) = (body.cut_bottom(view.px(TARGET + 26)), count, 1);
            body.cut_bottom(gap);
        } else {
            let width = if count == 1 { 190 } else { 340 };
            let width = view.px(width).min(body.width * 44 / 100).max(view.px(TARGET));
            (room, columns, rows) = (body.cut_right(width), 1, count);
            body.cut_right(gap);
        }
        let place = move |(index, mode)| (mode, room.cell(columns, rows, gap, index));
        in_body.enumerate().map(place).chain(in_middle.map(|(rect, mode)| (mode, rect)))
    }

    /// Takes the buttons' room out of `body`. They go after the forward button on the page, so
    /// that one push of the stick reaches each.
    pub fn buttons(self, view: &View, body: &mut Rect, middle: Option<Rect>) -> Vec<Button> {
        self.places(view, body, middle).map(|(mode, rect)| Button::new(mode.name, rect)).collect()
    }

    /// What [`Self::buttons`] leaves of `body`.
    pub fn room_left(self, view: &View, mut body: Rect, middle: Option<Rect>) -> Rect {
        drop(self.places(view, &mut body, middle));
        body
    }

    pub(super) fn draw(self, mascot: Picture, scene: &mut Scene, view: &View, chooser: &Chooser) {
        for button in chooser.buttons() {
            if let Some(mode) = self.find(button.name) {
                draw_button(mascot, mode, scene, view, (chooser, button));
            }
        }
    }
}

fn draw_button(
    mascot: Picture,
    mode: ModeLabel,
    scene: &mut Scene,
    view: &View,
    (chooser, button): (&Chooser, &Button),
) {
    let look = chooser.look(button.name, view);
    let colour = if mode.players > 1 { Colour::VIOLET } else { Colour::TEAL };
    let mut room = slab(scene, view, button.rect, colour, look);
    let words_height = view.px(if look.buys { 66 } else { 36 });
    let is_wide = room.width >= room.height * 3 / 2 && room.width >= view.px(190);
    let picture = if is_wide {
        room.cut_left(room.height.min(room.width * 42 / 100))
    } else {
        room = room.at_most(view.px_size(400, 230));
        room.cut_top(room.height - words_height)
    };
    let picture = picture.square();
    if picture.width >= view.px(36) {
        scene.centred(disc(picture.width, Colour::WHITE.with_alpha(60)), picture.centre());
        mode.picture.unwrap_or(mascot)(scene, picture, view.now);
    }
    let mut words = room.at_most(view.px_size(400, 78));
    if look.buys {
        price_tag(scene, view, &mut words);
    } else if is_wide {
        let players = if mode.players > 1 { "match.two_players" } else { "match.one_player" };
        let line = words.cut_bottom(view.px(28)).inset(view.px(4));
        scene.text(line, view.word(players), Style::plain(view.px(16), Colour::CREAM));
    }
    let title = if mode.name == CLASSIC { "cabinet.classic" } else { mode.title };
    scene.text(
        words.inset(view.px(4)),
        view.word(title),
        Style::sticker(view.px(28), Colour::CREAM),
    );
}
