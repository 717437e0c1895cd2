//! A runner on the screen, with the signs that show how to steer them.

use super::art::{self, Outfit, Pose};
use super::maze::Maze;
use super::runner::{Move, Runner};
use super::tracks;
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::direction::Direction;
use crate::engine::equipment::Device;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::{arc, ease_out, fade_after, phase, progress, scaled};
use crate::engine::paint::{Art, Canvas, PathBuilder};
use crate::engine::scene::Scene;
use crate::engine::view::View;
use crate::engine::widgets::{Keys, panel, pointing_hand, shadow, sparks, steering};
use crate::games::hud::Grid;

const BUMP: Millis = 220;
const HOP: Millis = 260;

#[derive(Clone, Copy, PartialEq)]
pub enum Mood {
    Keen,
    Glad,
    Beaten,
}

#[derive(Clone, Default)]
pub struct Figure {
    bump: Option<(Direction, Millis)>,
    hopped_at: Option<Millis>,
    strides: u64,
    faces_left: bool,
}

impl Figure {
    /// Starts a move's animation, and names its sound.
    pub fn react(&mut self, now: Millis, moved: Move) -> &'static str {
        let (Move::Stepped(way) | Move::Bumped(way)) = moved;
        self.faces_left =
            if way.is_horizontal() { way == Direction::Left } else { self.faces_left };
        self.strides += 1;
        self.bump = (moved == Move::Bumped(way)).then_some((way, now));
        if self.bump.is_some() { "maze-bump" } else { "maze-step" }
    }

    pub fn hop(&mut self, now: Millis) {
        self.hopped_at = Some(now);
    }

    pub fn draw(
        &self,
        scene: &mut Scene,
        (view, grid): (&View, Grid),
        runner: &Runner,
        (outfit, mood): (Outfit, Mood),
    ) {
        let (now, cell) = (view.now, grid.cell);
        let mut feet = grid.centre_of(runner.at());
        let bump = self.bump.filter(|&(_, at)| now < at + BUMP);
        let (pose, hop) = match (mood, runner.stride().zip(runner.way_back()), bump) {
            (Mood::Glad, ..) => (Pose::Cheering, 0.4 + 0.3 * arc(phase(now, 400))),
            (Mood::Beaten, ..) => (Pose::Bumped, 0.0),
            (_, Some(((began, length), back)), _) => {
                // The first frame is already part of the way there, so the press is seen at once.
                let done = progress(now - began + 16, length);
                feet = feet + back.step().times(scaled(cell, 1.0 - done));
                (Pose::stride(self.strides), 0.07 * arc(done))
            }
            (_, _, Some((way, at))) => {
                scene.centred(
                    sparks::star(cell * 2 / 3, Colour::YELLOW),
                    feet + way.step().times(cell / 2),
                );
                let push = 0.24 * (1.0 - ease_out(progress(now - at, BUMP)));
                feet = feet + way.step().times(scaled(cell, push));
                (Pose::Bumped, 0.0)
            }
            _ => {
                let hop = self.hopped_at.map_or(0.0, |at| arc(progress(now - at + 16, HOP)));
                (Pose::idle(now), 0.2 * hop + 0.03 * (now / 480 % 2) as f32)
            }
        };
        // One who has not moved yet looks into the maze.
        let faces_left =
            if runner.trail().is_empty() { runner.at().x > 0 } else { self.faces_left };
        let side = art::figure_side(view, grid).max(cell);
        scene.centred(shadow(side), feet + Point::new(0, side * 38 / 100));
        let body = feet - Point::new(0, side / 14 + scaled(cell, hop));
        scene.centred(art::dressed(outfit, side, pose, faces_left), body);
    }
}

/// The prints of a step appear once it has been taken.
pub fn draw_trail(scene: &mut Scene, grid: Grid, runner: &Runner, colour: Colour) {
    let steps = match runner.trail() {
        [taken @ .., (cell, way)]
            if *cell == runner.at()
                && runner.stride().is_some()
                && runner.way_back() == Some(way.opposite()) =>
        {
            taken
        }
        all => all,
    };
    tracks::footprints(scene, grid, steps, colour);
}

fn arrow(side: i32, way: Direction, colour: Colour) -> Art {
    fn paint(canvas: &mut Canvas, [way, colour, ..]: [u32; 4]) {
        canvas.measure_as(100.0, 100.0);
        canvas.turn_about(way as f32 * 90.0, 50.0, 50.0);
        let mut path = PathBuilder::new();
        path.move_to(50.0, 26.0);
        path.line_to(80.0, 68.0);
        path.line_to(20.0, 68.0);
        path.close();
        if let Some(path) = path.finish() {
            canvas.stroke(&path, 30.0, Colour::INK);
            canvas.stroke(&path, 10.0, Colour(colour));
            canvas.fill(&path, Colour(colour));
        }
    }
    Art::new(paint, Size::square(side), [way as u32, colour.0])
}

/// An arrow down each open way says that a runner who has stopped is waiting to be told.
pub fn draw_choices(
    scene: &mut Scene,
    (view, grid): (&View, Grid),
    (maze, runner): (&Maze, &Runner),
    colour: Colour,
) {
    let Some(since) = runner.standing_since() else { return };
    let reach = grid.cell * [76, 84][((view.now - since) / 360 % 2) as usize] / 100;
    let is_dead_end = maze.ways(runner.at()).count() == 1;
    for (way, _) in
        maze.ways(runner.at()).filter(|&(way, _)| is_dead_end || Some(way) != runner.way_back())
    {
        let arrow = arrow(grid.cell * 44 / 100, way, colour);
        scene.centred(arrow, grid.centre_of(runner.at()) + way.step().times(reach));
    }
}

/// Shows the swipe or the press that sets a runner off toward the chest, a little way from them.
pub fn draw_lesson(
    scene: &mut Scene,
    (view, grid): (&View, Grid),
    (maze, runner): (&Maze, &Runner),
    (device, keys): (Device, Keys),
) {
    const PERIOD: Millis = 1100;
    let Some(next) = maze.way_out(runner.at()).nth(1) else { return };
    let (way, from) = (Direction::nearest(next - runner.at()), grid.centre_of(runner.at()));
    let inward = grid.rect.centre() - from;
    let aside = |inward: i32| if inward < 0 { -view.px(92) } else { view.px(92) };
    let centre = from + Point::new(aside(inward.x), aside(inward.y));
    let done = phase(view.now, PERIOD);
    if device == Device::Touch {
        let (start, length) = (centre - way.step().times(view.px(40)), view.px(80));
        let tip = start + way.step().times(scaled(length, ease_out((done * 1.6).min(1.0))));
        let opacity = fade_after(0.75, done);
        for mark in
            (0..3).map(|index| index * length / 3).filter(|&mark| mark < start.distance(tip))
        {
            let at = start + way.step().times(mark);
            scene.faded_centred(arrow(view.px(28), way, Colour::YELLOW), at, opacity);
        }
        pointing_hand(scene, tip, view.px(68), opacity);
    } else {
        let card = Rect::around(centre, view.px_size(96, 84));
        let lean = way.step().times((done < 0.6).into());
        panel(scene, view, card);
        steering(scene, view, card.at_most(view.px_size(76, 76)), (keys, lean), device);
    }
}
