//! The explorer and the treasure.

use std::sync::LazyLock;

use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::{arc, is_blinking, phase, scaled};
use crate::engine::paint::{Art, Canvas, Sheet};
use crate::engine::scene::Scene;
use crate::engine::view::View;
use crate::engine::widgets::{shadow, sparks};
use crate::games::hud::Grid;
use crate::input::Player;

#[derive(Clone, Copy, PartialEq)]
pub enum Pose {
    Standing,
    Blinking,
    LeftStride,
    RightStride,
    Bumped,
    Cheering,
}

impl Pose {
    pub fn idle(now: Millis) -> Self {
        if is_blinking(now) { Self::Blinking } else { Self::Standing }
    }

    pub fn stride(count: u64) -> Self {
        if count % 2 == 0 { Self::LeftStride } else { Self::RightStride }
    }
}

/// In a race the two differ in the shape of their hats, as well as in colour.
#[derive(Clone, Copy)]
pub enum Outfit {
    Explorer,
    First,
    Second,
}

impl Outfit {
    pub fn of(player: Player) -> Self {
        [Self::First, Self::Second][player as usize]
    }
}

pub fn explorer(side: i32, pose: Pose, faces_left: bool) -> Art {
    dressed(Outfit::Explorer, side, pose, faces_left)
}

pub fn dressed(outfit: Outfit, side: i32, pose: Pose, faces_left: bool) -> Art {
    const SOURCE: &str = include_str!("assets/explorer.svg");
    static SHEETS: LazyLock<[Sheet; 3]> = LazyLock::new(|| {
        let coated = |coat: Colour| {
            let shades =
                [("#ff8e8e", coat.lighter(35)), ("#ff5d73", coat), ("#d63d68", coat.darker(20))];
            Sheet::recoloured(SOURCE, &[&shades[..], &[("#2ec4b6", coat.lighter(40))]].concat())
        };
        [Sheet::new(SOURCE), coated(Colour::rgb(0xffb020)), coated(Colour::rgb(0x2f8cf0))]
    });
    /// The legs, the arms and the face.
    const POSES: [[&str; 3]; 6] = [
        ["standing", "arm", "cheery"],
        ["standing", "arm", "blinking"],
        ["left-stride", "arm", "cheery"],
        ["right-stride", "arm", "cheery"],
        ["standing", "raised-arms", "bumped"],
        ["left-stride", "raised-arms", "delighted"],
    ];
    fn paint(canvas: &mut Canvas, [pose, faces_left, outfit, _]: [u32; 4]) {
        let (sheet, [legs, arms, face]) = (&SHEETS[outfit as usize], POSES[pose as usize]);
        sheet.fit(canvas);
        if faces_left == 1 {
            canvas.transform = canvas.transform.pre_translate(200.0, 0.0).pre_scale(-1.0, 1.0);
        }
        let hat = if outfit == Outfit::Second as u32 { "pointed-hat" } else { "helmet" };
        sheet.paint(canvas, &[legs, "body", hat, arms, face]);
    }
    Art::new(paint, Size::square(side), [pose as u32, faces_left.into(), outfit as u32])
}

/// The chest at the exit, with a glint that hops about on it.
pub fn treasure(scene: &mut Scene, centre: Point, side: i32, is_open: bool, now: Millis) {
    static SHEET: Sheet = Sheet::new(include_str!("assets/treasure.svg"));
    fn paint(canvas: &mut Canvas, [is_open, ..]: [u32; 4]) {
        SHEET.fit(canvas);
        let parts = if is_open == 1 {
            ["glow", "open-lid", "box", "lock"]
        } else {
            ["glow", "box", "lid", "lock"]
        };
        SHEET.paint(canvas, &parts);
    }
    // The chest stands on the middle of its cell, clear of the wall in front.
    let centre = centre - Point::new(0, side / 8);
    scene.centred(Art::new(paint, Size::square(side), [is_open.into()]), centre);
    let (x, y) = [(-28, -24), (30, 4), (-22, 22), (20, -28)][(now / 480 % 4) as usize];
    let glint = sparks::twinkle(side * [36, 22][(now / 240 % 2) as usize] / 100, Colour::WHITE);
    scene.centred(glint, centre + Point::new(side * x / 100, side * y / 100));
}

/// In a fine maze the explorer and the chest overhang the walls rather than shrink out of sight.
pub fn figure_side(view: &View, grid: Grid) -> i32 {
    (grid.cell * 92 / 100).max(view.px(34).max(20).min(grid.cell * 2))
}

/// The light of the explorer's lamp on the floor, which picks them out from among fine walls.
/// It is faint, because the nearest walls matter most.
pub fn lamplight(side: i32, colour: Colour) -> Art {
    fn paint(canvas: &mut Canvas, [colour, ..]: [u32; 4]) {
        let frame = canvas.frame();
        for (inset, alpha) in [(0.0, 50), (0.07, 50), (0.14, 60)] {
            canvas.oval(frame.inset(frame.width * inset), Colour(colour).with_alpha(alpha));
        }
    }
    Art::new(paint, Size::square(side), [colour.0])
}

/// The explorer, marching on the spot beside the treasure.
pub fn mascot(scene: &mut Scene, rect: Rect, now: Millis) {
    let rect = rect.square();
    let at = |x, y| rect.corner() + Point::new(rect.width * x / 100, rect.width * y / 100);
    scene.centred(shadow(rect.width), at(50, 93));
    treasure(scene, at(77, 81), rect.width * 52 / 100, true, now);
    let hop = Point::new(0, scaled(rect.width, 0.035 * arc(phase(now, 340))));
    scene
        .centred(explorer(rect.width * 86 / 100, Pose::stride(now / 340), false), at(36, 55) - hop);
}
