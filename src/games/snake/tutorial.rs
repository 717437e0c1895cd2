//! The tutorial: the rules, a snake being steered round a loop, and the table of foods.

use super::art::{self, Face, HEAD_ANGLES, Skin};
use super::food::Class;
use super::lawn;
use super::settings::{Options, Walls};
use super::tube::Tube;
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::direction::Direction;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::{between, progress};
use crate::engine::scene::{Align, Scene, Style};
use crate::engine::view::{View, prompt};
use crate::engine::widgets::{Form, Keys, SWIPE, panel, steering};
use crate::games::hud::Grid;

pub fn draw(scene: &mut Scene, view: &View, body: Rect, options: &Options) {
    let (steering, foods) = body.split(50, view.px(Form::GAP));
    draw_steering(scene, view, steering);
    draw_foods(scene, view, foods, options);
}

/// The cells of a loop round a board of 7 by 5, clockwise, with the heading into each.
fn lap(step: usize) -> (Point, Direction) {
    match step as i32 % 12 {
        step @ 0..4 => (Point::new(2 + step, 1), Direction::Right),
        step @ 4..6 => (Point::new(5, step - 2), Direction::Down),
        step @ 6..10 => (Point::new(10 - step, 3), Direction::Left),
        step => (Point::new(1, 12 - step), Direction::Up),
    }
}

fn draw_steering(scene: &mut Scene, view: &View, rect: Rect) {
    const STEP: Millis = 330;
    const LENGTH: usize = 5;
    panel(scene, view, rect);
    let mut room = rect.inset(view.px(14));
    let rules = room.cut_top(view.px(52));
    scene.paragraph(rules, view.word("snake.rules"), Style::plain(view.px(17), Colour::CREAM));
    let how = view.word(view.prompt(prompt!("snake.steer")));
    scene.text(room.cut_bottom(view.px(26)), how, Style::plain(view.px(17), Colour::YELLOW));

    let control = room.cut_right(room.width * 36 / 100).square();
    let grid = Grid::new(view, room.inset(view.px(15)), Size::new(7, 5));
    lawn::draw(scene, grid, Walls::Solid);
    let (step, glide) = ((view.now / STEP % 12) as usize + 12, progress(view.now % STEP, STEP));
    let centre = |behind: usize| grid.centre_of(lap(step - behind).0);
    let spine = |index| match index {
        0 => between(centre(1), centre(0), glide),
        LENGTH => between(centre(LENGTH), centre(LENGTH - 1), glide),
        _ => centre(index),
    };
    let (head, heading) = (spine(0), lap(step).1);
    Tube {
        spine,
        points: LENGTH + 1,
        cell: grid.cell,
        skin: Skin::GREEN,
        meals: [None; 2],
        wrap: None,
    }
    .draw(scene);
    let angle = (heading as i32 - 1) * HEAD_ANGLES / 4;
    scene.centred(art::head(grid.cell, Skin::GREEN, Face::Open, angle), head);

    // A swipe begins with each turn, and the hand then rests.
    let straight = (1..4).take_while(|behind| lap(step - behind).1 == heading).count();
    let swipe =
        View { now: (straight as Millis * STEP + view.now % STEP).min(SWIPE - 1), ..view.clone() };
    steering(scene, &swipe, control, (Keys::Arrows, heading.step()), view.device());
}

fn draw_foods(scene: &mut Scene, view: &View, rect: Rect, options: &Options) {
    const CLASSES: [(Class, &str, Colour); 3] = [
        (Class::Normal, "snake.normal", Colour::CREAM),
        (Class::Exotic, "snake.exotic", Colour::SKY),
        (Class::UltraExotic, "snake.ultra_exotic", Colour::CORAL),
    ];
    panel(scene, view, rect);
    let room = rect.inset_xy(view.px(16), view.px(10));
    let classes = || {
        CLASSES
            .into_iter()
            .filter(|(class, ..)| options.foods().any(|food| food.kind.class() == *class))
    };
    for (index, (class, name, colour)) in classes().enumerate() {
        let mut row = room.cell(1, classes().count(), 0, index).at_most(view.px_size(900, 110));
        if index > 0 {
            scene.fill(Rect { height: view.px(1), ..row }, Colour::LILAC.with_alpha(50));
        }
        let foods = || options.foods().filter(|food| food.kind.class() == class);
        let Some(first) = foods().next() else { continue };
        let mut words = row.cut_left(row.width * 42 / 100).at_most(view.px_size(900, 48));
        let style = Style::sticker(view.px(19), colour.lighter(20)).aligned(Align::Left);
        scene.text(words.cut_top(view.px(26)), view.word(name), style);
        if foods().all(|food| food.growth == first.growth) {
            let style = Style::plain(view.px(14), Colour::LILAC).aligned(Align::Left);
            scene.text(words, view.words.with("snake.growth", first.growth), style);
        }
        for (place, food) in foods().enumerate() {
            let mut cell = row.cell(foods().count().max(3), 1, 0, place).inset(view.px(3));
            let points = cell.cut_bottom(view.px(18));
            scene.centred(art::food(food.kind, cell.square().width, false), cell.centre());
            let style = Style::plain(view.px(15), Colour::YELLOW);
            scene.text(points, format_args!("+{}", food.points), style);
        }
    }
}
