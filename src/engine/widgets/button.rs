//! How buttons look: fat slabs that sink when pressed.

use super::{disc, price_tag};
use crate::engine::accent::Accent;
use crate::engine::colour::Colour;
use crate::engine::direction::Direction;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::wave;
use crate::engine::paint::{Art, Canvas};
use crate::engine::scene::{Scene, Style};
use crate::engine::view::View;

/// How far a slab's face stands above its base, in units.
const TRAVEL: i32 = 7;

/// What a standard button shows.
#[derive(Clone, Copy)]
pub struct Face {
    pub icon: char,
    /// A key of the words.
    pub words: &'static str,
    pub colour: Colour,
}

#[derive(Clone, Copy, Default)]
pub struct Look {
    /// The cabinet has controls that move a selection.
    pub can_focus: bool,
    pub focused: bool,
    pub pressed: bool,
    /// Choosing it spends coins, so it shows the price.
    pub buys: bool,
}

/// Draws a button with nothing on it, and returns the room on its face.
pub fn slab(scene: &mut Scene, view: &View, rect: Rect, colour: Colour, look: Look) -> Rect {
    let (unit, travel) = (view.px(4), view.px(TRAVEL));
    if look.focused {
        let glow = (215.0 + 40.0 * wave(view.now, 1300)) as u8 | 0x0f;
        let ring = rect.inset(-unit);
        let (art, mut rest) = (Art::new(paint_ring, ring.size(), [unit as u32]), ring);
        // The button hides the middle, which so need not be drawn again as the glow changes.
        let corner = (7 * unit + travel).min(ring.height / 2);
        let edges = [
            rest.cut_top(corner),
            rest.cut_bottom(corner),
            rest.cut_left(2 * unit),
            rest.cut_right(2 * unit),
        ];
        for edge in edges {
            scene.clipped(edge, |scene| scene.faded(art, ring.corner(), glow));
        }
    }
    let sunk = if look.pressed { travel - view.px(2) } else { 0 };
    let colour = if look.pressed { colour.lighter(22) } else { colour };
    let arguments = [colour.0, unit as u32, travel as u32, sunk as u32];
    scene.sprite(Art::new(paint_slab, rect.size(), arguments), rect.corner());
    Rect { height: rect.height - travel, ..rect }.moved(0, sunk).inset(2 * unit)
}

fn paint_ring(canvas: &mut Canvas, [unit, ..]: [u32; 4]) {
    let radius = unit as f32 * 7.0;
    canvas.stretched(radius, |canvas| canvas.round_rect(canvas.frame(), radius, Colour::WHITE));
}

fn paint_slab(canvas: &mut Canvas, [colour, unit, travel, sunk]: [u32; 4]) {
    let (colour, unit, sunk) = (Colour(colour), unit as f32, sunk as f32);
    canvas.stretched(unit * 6.2, |canvas| {
        let outline = canvas.frame().shortened(sunk).moved(0.0, sunk);
        canvas.round_rect(outline, unit * 6.0, Colour::INK);
        let base = outline.inset(unit);
        canvas.round_rect(base, unit * 5.0, colour.darker(42));
        let edge = base.shortened(travel as f32 - sunk);
        canvas.round_rect(edge, unit * 5.0, edge.gradient(colour.lighter(62), colour));
        let face = edge.inset(unit * 0.6);
        canvas.round_rect(face, unit * 4.4, face.gradient(colour.lighter(16), colour.darker(10)));
        let mut gloss = face.inset(unit * 0.9);
        gloss.height = gloss.height.min(unit * 20.0) * 0.5;
        let (bright, clear) = (Colour::WHITE.with_alpha(64), Colour::WHITE.with_alpha(0));
        canvas.round_rect(gloss, unit * 3.6, gloss.gradient(bright, clear));
    });
}

/// The style of words on a button or a pill, which may be in the owner's colour.
pub fn lettering_on(accent: Option<Accent>, height: i32) -> Style {
    if accent.is_some_and(Accent::is_light) {
        Style::plain(height, Colour::INK)
    } else {
        Style::sticker(height, Colour::CREAM)
    }
}

impl Face {
    pub fn draw(self, scene: &mut Scene, view: &View, rect: Rect, look: Look) {
        // The way forward takes the owner's colour. Coral might then be too like it.
        let (colour, accent) = match (self.colour, view.accent) {
            (Colour::GREEN | Colour::ORANGE, Some(accent)) => (accent.button(), Some(accent)),
            (Colour::CORAL, Some(_)) => (Colour::NIGHT.lighter(18), None),
            (colour, _) => (colour, None),
        };
        let mut room = slab(scene, view, rect, colour, look);
        let style = |height| lettering_on(accent, view.px(height));
        let words = view.word(self.words);
        if look.buys {
            price_tag(scene, view, &mut room);
            scene.text(room.inset(view.px(6)), words, style(26));
        } else if room.width < view.px(224) {
            // The words go beneath the icon by the button's width alone, so that neighbours agree.
            let mut room = room.at_most(view.px_size(400, 78)).inset_xy(view.px(2), view.px(4));
            let caption = room.cut_bottom(view.px(24));
            scene.text(room.moved(0, -view.px(3)), self.icon, style(32).ornament(u8::MAX));
            scene.text(caption, words, style(20));
        } else {
            let nudge = if look.focused { view.px(3) as f32 * wave(view.now, 900) } else { 0.0 };
            // The icon keeps close to the words, however wide the button is.
            room = room
                .at_most(Size::new(scene.width_of(words, style(28)) + view.px(86), room.height));
            let icon = room.cut_left(view.px(58)).moved(view.px(4) + nudge as i32, -view.px(2));
            scene.text(icon, self.icon, style(36).ornament(u8::MAX));
            scene.paragraph(room.inset(view.px(8)).moved(0, -view.px(2)), words, style(28));
        }
    }
}

/// Shows which key works a button, as a small keycap on its top corner.
pub fn keycap(
    scene: &mut Scene,
    view: &View,
    button: Rect,
    key: impl std::fmt::Display,
    wide: bool,
) {
    let size = view.px_size(if wide { 54 } else { 30 }, 29);
    let corner = Point::new(button.right() - size.width + view.px(3), button.y - view.px(7));
    self::key(scene, Rect::at(corner, size), "", Colour::CREAM);
    let room = Rect::at(corner, size).inset(view.px(5)).moved(0, -view.px(1));
    scene.text(room, key, Style::plain(view.px(14), Colour::INK));
}

/// One key of a keyboard.
pub fn key(scene: &mut Scene, rect: Rect, legend: impl std::fmt::Display, colour: Colour) {
    fn paint(canvas: &mut Canvas, [colour, ..]: [u32; 4]) {
        let frame = canvas.frame();
        let unit = frame.height / 12.0;
        canvas.round_rect(frame, unit * 3.6, Colour::INK);
        canvas.round_rect(frame.inset(unit), unit * 2.6, Colour::LILAC);
        canvas.round_rect(frame.inset(unit).shortened(unit * 1.2), unit * 2.6, Colour(colour));
    }
    scene.sprite(Art::new(paint, rect.size(), [colour.0]), rect.corner());
    let room = rect.inset(rect.height / 6).moved(0, -rect.height / 24);
    scene.text(room, legend, Style::plain((rect.height / 2).max(5), Colour::INK).ornament(u8::MAX));
}

/// A picture of the four direction buttons, with one of them pressed.
pub fn direction_pad(scene: &mut Scene, view: &View, rect: Rect, pressed: Option<Direction>) {
    let side = rect.width / 3;
    for (direction, arrow) in Direction::ALL.into_iter().zip(['▲', '▶', '▼', '◀']) {
        let centre = rect.centre() + direction.step().times(side * 9 / 10);
        let colour = if pressed == Some(direction) { Colour::YELLOW } else { Colour::LILAC };
        scene.centred(disc(side + view.px(5), Colour::INK), centre);
        scene.centred(disc(side, colour), centre);
        let style = Style::plain(side * 45 / 100, Colour::INK).ornament(u8::MAX);
        scene.text(Rect::around(centre, Size::square(side)), arrow, style);
    }
}

/// The way out of a game, which must be held. `held` runs from 0 to 1.
pub fn hold_button(scene: &mut Scene, view: &View, rect: Rect, held: Option<f32>) {
    let look = Look { pressed: held.is_some(), ..Look::default() };
    let Some(held) = held else {
        let face = Face { icon: '✕', words: "cabinet.exit", colour: Colour::NIGHT.lighter(18) };
        return face.draw(scene, view, rect, look);
    };
    let mut room = slab(scene, view, rect, Colour::NIGHT, look);
    let filled = { rect }.cut_bottom((rect.height as f32 * held) as i32);
    scene.clipped(filled, |scene| room = slab(scene, view, rect, Colour::CORAL, look));
    scene.text(
        room.inset(view.px(4)),
        view.word("cabinet.hold"),
        Style::sticker(view.px(24), Colour::CREAM),
    );
}
