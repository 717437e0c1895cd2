//! Whack-a-Mole's start screen, which previews the board.

use super::art::{self, Mole};
use super::field::{Field, shape};
use super::settings::Options;
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::{fade_after, progress, scaled, wave};
use crate::engine::scene::{Scene, Style};
use crate::engine::view::{TARGET, View, prompt};
use crate::engine::widgets::{Form, Keys, disc, pointing_hand, slab, start_button, steering};
use crate::games::options::Options as _;
use crate::games::{Choices, Lobby, Next};
use crate::input::chooser::{Button, Chooser, Page};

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

/// One mole after another comes up and is whacked, by a finger or by a stick and its button.
fn draw_preview(scene: &mut Scene, view: &View, mut room: Rect, holes: usize, is_by_stick: bool) {
    const TURN: Millis = 1300;
    const BLOW_AT: Millis = 700;
    let controls = is_by_stick.then(|| room.cut_left((room.width / 4).min(view.px(130))));
    let field = Field::crowded(room, holes);
    // Stepping by five visits every hole of every board in a jumbled order.
    let hole_at = |turn: Millis| (turn as usize * 5 + 1) % holes;
    let (target, next, age) =
        (hole_at(view.now / TURN), hole_at(view.now / TURN + 1), view.now % TURN);
    let (is_aimed, since_blow) = (age >= BLOW_AT / 3, age.checked_sub(BLOW_AT));
    if is_by_stick && is_aimed {
        art::spotlight(scene, field.centre(target), field.radius, Colour::YELLOW);
    }
    for hole in 0..holes {
        let mole = match since_blow {
            Some(age) if hole == target => Mole::struck(age),
            None if hole == target => Some(Mole::rising(TURN, view.now)),
            _ if hole == next => Some(Mole::rising(age, view.now)),
            // The front row stays clear, so that the blow is not hidden.
            _ if hole < shape(holes).0 => {
                art::peeping(view.now + 900 * hole as Millis, 3 * TURN, 2 * TURN)
            }
            _ => None,
        };
        art::hole(scene, field.centre(hole), field.radius, mole, view.now);
    }
    let Some(controls) = controls else {
        if view.equipment.touch {
            let lift = since_blow
                .map_or(1.0 - progress(age, BLOW_AT), |age| progress(age, TURN - BLOW_AT));
            let tip = field.centre(target) + Point::new(1, 1).times(scaled(field.radius, lift));
            pointing_hand(scene, tip, field.radius * 3 / 2, fade_after(0.7, lift));
        }
        return;
    };
    let aim = if is_aimed { field.centre(target) } else { field.rect.centre() };
    art::mallet(scene, aim, field.radius, since_blow.unwrap_or(Millis::MAX), u8::MAX);
    let ((columns, rows), mut controls) = (shape(holes), controls.at_most(view.px_size(130, 200)));
    let lean =
        |at: usize, count: usize| (2 * at as i32 + 1 - count as i32).signum() * i32::from(is_aimed);
    let lean = Point::new(lean(target % columns, columns), lean(target / columns, rows));
    let is_down = since_blow.is_some_and(|age| age < 250);
    start_button(scene, view, controls.cut_bottom(view.px(56)), is_down);
    steering(scene, view, controls.square(), (Keys::Arrows, lean), view.device());
}

impl Lobby for Options {
    fn page(&self, choices: &Choices, view: &View) -> Page {
        let mut form = Form::new(view);
        let boards = (!view.equipment.switches).then(|| cut_board_buttons(view, &mut form));
        let (back, middle, forward) = form.three_buttons(view);
        let modes = choices.offer.buttons(view, &mut form.body, Some(middle));
        let start = Button::new("start", forward).showing('▶', "cabinet.play", Colour::ORANGE);
        let boards = BOARDS.into_iter().zip(boards.into_iter().flatten());
        let boards = boards.map(|((name, _), rect)| Button::new(name, rect));
        let buttons = [Button::exit(back), start].into_iter().chain(modes).chain(boards);
        Page::new(buttons.collect(), choices.mode_button_or("start")).with_tap_anywhere()
    }

    fn choose(&self, choices: &mut Choices, choice: &'static str) -> Next {
        if let Some((_, holes)) = BOARDS.into_iter().find(|(name, _)| *name == choice) {
            choices.board = Some(holes as u8);
            return Next::Lobby;
        }
        choices.take_mode(choice);
        if choice == Button::BACK { Next::Menu } else { Next::Play }
    }

    fn board(&self, choices: &Choices, view: &View) -> Option<u8> {
        Some(self.holes(choices, view) as u8)
    }

    fn draw(&self, choices: &Choices, scene: &mut Scene, view: &View, chooser: &Chooser) {
        let mut form = Form::new(view);
        art::meadow(scene, view, None);
        if !view.equipment.switches {
            cut_board_buttons(view, &mut form);
        }
        let title = Style::sticker(view.px(52), Colour::YELLOW).candy().dancing(view.now);
        scene.text(form.heading, view.word("moles.title"), title);

        let (_, middle, _) = form.three_buttons(view);
        let mut body = choices.offer.room_left(view, form.body, Some(middle));
        let (holes, is_by_stick) =
            (self.holes(choices, view), self.is_aimed_by_stick(view.equipment));
        let words = body.cut_bottom(view.px(32)).moved(0, scaled(view.px(2), wave(view.now, 1000)));
        draw_preview(scene, view, body, holes, is_by_stick);
        let style = Style::sticker(view.px(26), Colour::CREAM);
        if is_by_stick && !view.equipment.touch && view.coins_short == 0 {
            scene.text(words, view.word(view.prompt(prompt!("moles.aim"))), style);
        } else {
            scene.text(words, view.start_words(prompt!("moles.start")), style);
        }
        for button in chooser.buttons() {
            if let Some((_, count)) = BOARDS.into_iter().find(|(name, _)| *name == button.name) {
                draw_board_button(scene, view, chooser, button, count, count == holes);
            }
        }
    }
}
