//! The screen before play: the real board, and how to steer on it with this cabinet's controls.

use super::art::{self, Skin};
use super::duel::draw_line_up;
use super::figure::draw_resting;
use super::lawn;
use super::screen::grid;
use super::settings::{Options, Walls, duel, feast, upright};
use crate::engine::colour::Colour;
use crate::engine::direction::Direction;
use crate::engine::equipment::Device;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::scene::{Scene, Style};
use crate::engine::view::{View, prompt};
use crate::engine::widgets::{Form, Keys, SWIPE, panel, steering};
use crate::games::hud::{Grid, Hud};
use crate::games::versus;
use crate::input::Player;

fn lean(view: &View) -> Point {
    Direction::ALL[(view.now / SWIPE % 4) as usize].step()
}

/// Cards beside the head, with the controls at work. A stick gets one as well as a touchscreen.
pub fn draw_steering(scene: &mut Scene, view: &View, head: Point) {
    let also = [Device::Buttons, Device::Keyboard].into_iter().find(|&it| view.equipment.has(it));
    let also = also.filter(|_| view.in_use.is_none() && view.device() == Device::Touch);
    for (device, side) in [Some(view.device()), also].into_iter().flatten().zip([1, -1]) {
        let beside = view.px(190).min(view.size.width / 2 - view.px(80));
        let offset = if view.size.height >= view.px(760) {
            Point::new(side * view.px(90), view.px(170))
        } else {
            Point::new(side * beside, 0)
        };
        let card = Rect::around(head + offset, view.px_size(138, 150));
        panel(scene, view, card);
        let mut room = card.inset(view.px(12));
        let words = view.word(prompt!("snake.steer").key(device));
        scene.paragraph(
            room.cut_bottom(view.px(40)).inset_xy(0, view.px(2)),
            words,
            Style::plain(view.px(14), Colour::YELLOW),
        );
        steering(scene, view, room.square(), (Keys::Arrows, lean(view)), device);
    }
}

pub fn draw(options: &Options, (mode, skin): (&str, Skin), scene: &mut Scene, view: &View) {
    let form = Form::new(view);
    if mode == duel::NAME {
        return draw_duel(options, scene, view, form);
    }
    let classic = options.cells(Hud::new(view).field.size());
    let (columns, rows) = upright(view, options.feast.columns, options.feast.rows);
    let (board, walls) = if mode == feast::NAME {
        (Size::new(columns, rows), Walls::Solid)
    } else {
        (classic, options.walls)
    };
    // In the middle of the screen, since there are no gauges yet.
    let mut grid = grid(board, view);
    grid.rect = Rect::around(view.screen().centre(), grid.rect.size());
    lawn::draw(scene, grid, walls);
    let centre = Point::new(board.width / 2, board.height / 2);
    let head = draw_resting(scene, grid, skin, (centre, Direction::Right, 1), view.now);
    art::arrows(scene, head, view.px(28), Direction::ALL.into_iter(), view.now);
    draw_steering(
        scene,
        view,
        Point::new(view.screen().centre().x, view.screen().centre().y + view.px(14)),
    );

    // On the lawn, unless the owner's board is a narrow one.
    let lawn = grid.rect.union(view.screen().at_most(view.px_size(440, 420)));
    let mut words = lawn.inset(view.px(14)).cut_top(view.px(100));
    let form = Form { heading: words.cut_top(view.px(56)), ..form };
    form.draw_heading(scene, view, view.word("snake.begin"));
    let prompt = prompt!("snake.start");
    let room = words.inset(view.px(4));
    let style = Style::sticker(view.px(26), Colour::CREAM);
    match view.in_use {
        _ if mode == feast::NAME && view.coins_short == 0 => {
            scene.text(room, view.word("snake.feast_goal"), style)
        }
        None if view.equipment.keyboard => {
            scene.text(room, view.or_insert_coins(prompt.keyboard), style)
        }
        _ => scene.text(room, view.start_words(prompt), style),
    };
}

fn draw_duel(options: &Options, scene: &mut Scene, view: &View, form: Form) {
    form.draw_heading(scene, view, view.or_insert_coins("snake.duel_goal"));
    let (board, mut room) = (options.duel.on(view).board(), form.body);
    let sides = if view.size.is_portrait() {
        [room.cut_bottom(view.px(96)), room.cut_top(view.px(96))]
    } else {
        let width = (room.width * 26 / 100).max(view.px(150));
        [room.cut_left(width), room.cut_right(width)]
    };
    let grid = Grid::new(view, room.inset(view.px(14)), board);
    lawn::draw(scene, grid, Walls::Solid);
    draw_line_up(scene, view, grid, board);
    for ((mut side, player), keys) in
        sides.into_iter().zip(Player::BOTH).zip([Keys::Letters, Keys::Arrows])
    {
        let picture = if view.size.is_portrait() {
            side.cut_right(side.width * 36 / 100)
        } else {
            side.cut_bottom(side.height * 56 / 100)
        };
        versus::draw_introduction(scene, view, side, player);
        steering(
            scene,
            view,
            picture.inset(view.px(4)).square(),
            (keys, lean(view)),
            versus::device_of(view, player),
        );
    }
}
