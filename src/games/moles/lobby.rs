//! Whack-a-Mole's start screen, which previews the board.

use super::art;
use super::field::{Field, shape};
use super::settings::Options;
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Rect, Size};
use crate::engine::motion::{scaled, wave};
use crate::engine::scene::{Scene, Style};
use crate::engine::view::{TARGET, View, prompt};
use crate::engine::widgets::{Form, disc, slab};
use crate::games::{CLASSIC, Choices, Lobby, Next};
use crate::input::chooser::{Button, Chooser, Page};

pub const DUEL: &str = "duel";
/// The boards that a cabinet without switches offers on the screen.
const BOARDS: [(&str, usize); 3] = [("holes-4", 4), ("holes-6", 6), ("holes-9", 9)];

/// Takes the room for the three board buttons out of the body.
fn cut_board_buttons(view: &View, form: &mut Form) -> [Rect; 3] {
    let (side, gap) = (view.px(TARGET), view.px(8));
    let length = 3 * side + 2 * gap;
    if view.size.width >= view.px(620) && !view.size.is_portrait() {
        // A column of three is taller than the body, and reaches up beside the heading.
        let column = form.body.cut_right(side + gap).cut_right(side);
        let column = Rect { y: column.bottom() + gap / 2 - length, height: length, ..column };
        form.heading = form.heading.inset_xy(gap * 4, 0);
        [0, 1, 2].map(|index| column.cell(1, 3, gap, index))
    } else {
        let row =
            form.body.cut_bottom(side + gap).cut_bottom(side).at_most(Size::new(length, side));
        [0, 1, 2].map(|index| row.cell(3, 1, gap, index))
    }
}

fn draw_board_button(
    scene: &mut Scene,
    view: &View,
    chooser: &Chooser,
    button: &Button,
    holes: usize,
    is_chosen: bool,
) {
    let colour = if is_chosen { Colour::YELLOW } else { Colour::GREEN.darker(25) };
    let face = slab(scene, view, button.rect, colour, chooser.look(button.name, view));
    let ((columns, rows), pitch) = (shape(holes), view.px(23));
    let dots = Rect::around(face.centre(), Size::new(pitch * columns as i32, pitch * rows as i32));
    for hole in 0..holes {
        scene.centred(disc(view.px(18), Colour::INK), dots.cell(columns, rows, 0, hole).centre());
    }
}

impl Lobby for Options {
    fn page(&self, _: &Choices, view: &View) -> Page {
        let mut form = Form::new(view);
        let (back, middle, forward) = form.three_buttons(view);
        let mut buttons = vec![
            Button::exit(back),
            Button::new(DUEL, middle).showing('⚇', "moles.duel", Colour::VIOLET),
            Button::new("start", forward).showing('▶', "cabinet.play", Colour::ORANGE),
        ];
        if !view.equipment.switches {
            let rects = cut_board_buttons(view, &mut form);
            buttons.extend(
                BOARDS.into_iter().zip(rects).map(|((name, _), rect)| Button::new(name, rect)),
            );
        }
        Page { buttons, forward: "start", tap_anywhere: true }
    }

    fn choose(&self, choices: &mut Choices, choice: &'static str) -> Next {
        if let Some((_, holes)) = BOARDS.into_iter().find(|(name, _)| *name == choice) {
            choices.board = Some(holes as u8);
            return Next::Lobby;
        }
        choices.mode = if choice == DUEL { DUEL } else { CLASSIC };
        if choice == Button::BACK { Next::Menu } else { Next::Play }
    }

    fn draw(&self, choices: &Choices, scene: &mut Scene, view: &View, chooser: &Chooser) {
        let mut form = Form::new(view);
        art::meadow(scene, view.size);
        if !view.equipment.switches {
            cut_board_buttons(view, &mut form);
        }
        let title = Style::sticker(view.px(52), Colour::YELLOW).candy().dancing(view.now);
        scene.text(form.heading, view.word("moles.title"), title);

        let words = form.body.cut_bottom(view.px(44)).inset(view.px(4));
        let bob = scaled(view.px(2), wave(view.now, 1000));
        let invitation = view.start_words(prompt!("moles.start").key(view.equipment));
        scene.text(words.moved(0, bob), invitation, Style::sticker(view.px(28), Colour::CREAM));

        let field = Field::new(form.body.inset_xy(0, view.px(5)), self.holes(choices, view));
        for hole in 0..field.holes() {
            // Stepping by five visits every hole of every board in a jumbled order.
            let turn = (hole * 5 + 1) % field.holes();
            let period = 700 * field.holes() as Millis;
            let mole = art::peeping(view.now + 700 * turn as Millis, period, period / 3);
            art::hole(scene, field.centre(hole), field.radius, mole, view.now);
        }
        field.draw_keys(scene, view);
        for button in chooser.buttons() {
            if let Some((_, holes)) = BOARDS.into_iter().find(|(name, _)| *name == button.name) {
                draw_board_button(scene, view, chooser, button, holes, holes == field.holes());
            }
        }
    }
}
