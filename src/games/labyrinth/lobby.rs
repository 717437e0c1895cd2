//! Labyrinth's start screen, on which the explorer shows how it is done.

use std::sync::LazyLock;

use super::art::{self, Pose};
use super::dungeon::{self, Stone};
use super::maze::Maze;
use super::settings::Options;
use super::tracks;
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::direction::Direction;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::{between, progress};
use crate::engine::random::Random;
use crate::engine::scene::{Scene, Style};
use crate::engine::view::{View, prompt};
use crate::engine::widgets::{Form, direction_pad, pointing_hand, sparks};
use crate::games::hud::Grid;
use crate::games::{Choices, Lobby, Next};
use crate::input::chooser::{Button, Chooser, Page};

struct Example {
    maze: Maze,
    solution: Vec<Point>,
    steps: Vec<(Point, Direction)>,
}

static EXAMPLE: LazyLock<Example> = LazyLock::new(|| {
    let maze = Maze::generate(Size::new(6, 4), &mut Random::new(7));
    let solution: Vec<_> = maze.way_out(Maze::START).collect();
    let steps = solution.windows(2).map(|pair| (pair[1], Direction::nearest(pair[1] - pair[0])));
    Example { steps: steps.collect(), solution, maze }
});

impl Example {
    /// Draws the walk, and returns the way that the explorer is going.
    fn draw(&self, scene: &mut Scene, view: &View, rect: Rect) -> Option<Direction> {
        const STEP: Millis = 300;
        const REST: Millis = 1400;
        let grid = Grid::new(view, rect.inset(view.px(10)), self.maze.size());
        let last = self.solution.len() - 1;
        let time = view.now % (last as Millis * STEP + REST);
        let steps = ((time / STEP) as usize).min(last);
        let (from, to) = (self.solution[steps], self.solution[last.min(steps + 1)]);
        let way = (steps < last).then(|| Direction::nearest(to - from));

        dungeon::draw(scene, grid, &self.maze, Stone::Amethyst, view.now);
        tracks::footprints(scene, grid, &self.steps[..steps], tracks::mud(grid));
        art::treasure(scene, grid.centre_of(self.maze.exit()), grid.cell, way.is_none(), view.now);
        let at = between(grid.centre_of(from), grid.centre_of(to), progress(time % STEP, STEP));
        if way.is_some() {
            let pose = Pose::stride(time / (STEP / 2));
            scene
                .centred(art::explorer(grid.cell * 9 / 10, pose, way == Some(Direction::Left)), at);
            if view.equipment.touch {
                pointing_hand(
                    scene,
                    at + Point::new(grid.cell / 6, grid.cell / 5),
                    grid.cell,
                    u8::MAX,
                );
            }
        } else {
            let cheering = art::explorer(grid.cell * 9 / 10, Pose::Cheering, false);
            scene.centred(cheering, at - Point::new(0, grid.cell / 2));
            sparks::burst(scene, at, grid.cell * 3 / 2, time - last as Millis * STEP, 0);
        }
        way
    }
}

impl Lobby for Options {
    fn page(&self, choices: &Choices, view: &View) -> Page {
        let mut form = Form::new(view);
        let (back, middle, forward) = form.three_buttons(view);
        let mut buttons =
            vec![Button::exit(back), Button::forward("start", forward, "cabinet.play")];
        buttons.extend(choices.offer.buttons(view, &mut form.body, Some(middle)));
        Page::new(buttons, choices.mode_button_or("start")).with_tap_anywhere()
    }

    fn choose(&self, choices: &mut Choices, choice: &'static str) -> Next {
        choices.take_mode(choice);
        if choice == Button::BACK { Next::Menu } else { Next::Play }
    }

    fn draw(&self, choices: &Choices, scene: &mut Scene, view: &View, _: &Chooser) {
        let form = Form::new(view);
        form.draw_heading(scene, view, view.word("labyrinth.name"));
        let (_, middle, _) = form.three_buttons(view);
        let mut example = choices.offer.room_left(view, form.body, Some(middle));
        let (gap, pad_side) =
            (view.px(Form::GAP), view.px(if view.equipment.touch { 0 } else { 100 }));
        let (mut words, pad);
        if view.size.is_portrait() || example.width < view.px(360) {
            words = example.cut_bottom(view.px(100));
            pad = words.cut_right(pad_side.min(words.width / 4));
        } else {
            words = example.cut_right(example.width * 40 / 100);
            words = words.at_most(Size::new(view.px(420), view.px(160) + pad_side));
            pad = words.cut_bottom(pad_side);
            example.cut_right(gap);
        }
        let way = EXAMPLE.draw(scene, view, example);

        let goal = words.cut_top(words.height * 62 / 100).inset(view.px(6));
        scene.paragraph(
            goal,
            view.word("labyrinth.goal"),
            Style::sticker(view.px(36), Colour::CREAM),
        );
        let how = view.or_insert_coins(view.prompt(prompt!("labyrinth.steer")));
        scene.paragraph(
            words.inset(view.px(5)),
            how,
            Style::sticker(view.px(24), Colour::TEAL.lighter(30)),
        );
        if !view.equipment.touch {
            direction_pad(scene, view, pad.square(), way);
        }
    }
}
