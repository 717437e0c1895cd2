//! Gems, the fuse that shows the clock, and the mode's picture.

use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::{arc, phase, scaled};
use crate::engine::paint::{Art, Canvas, Sheet};
use crate::engine::scene::Scene;
use crate::engine::view::View;
use crate::engine::widgets::sparks;
use crate::games::hud::Grid;
use crate::games::labyrinth::art::treasure;
use crate::games::labyrinth::clock::LAST_SECONDS;

/// Each of a maze's three has its own cut and colour.
pub fn gem(side: i32, index: usize) -> Art {
    static SHEET: Sheet = Sheet::new(include_str!("../assets/gems.svg"));
    fn paint(canvas: &mut Canvas, [index, ..]: [u32; 4]) {
        SHEET.fit(canvas);
        SHEET.paint(canvas, &["glow", ["emerald", "ruby", "diamond"][index as usize]]);
    }
    Art::new(paint, Size::square(side), [index as u32])
}

/// The clock as a fuse along the top wall, where it can be seen without looking away. Returns its tip.
pub fn fuse(scene: &mut Scene, view: &View, grid: Grid, (left, full): (Millis, Millis)) -> Point {
    const NOTCH: Millis = 240;
    let room = Rect { y: grid.framed().y + view.px(1), height: view.px(12), ..grid.rect };
    if left <= LAST_SECONDS {
        // The outer wall glows, for a player who has eyes only for the corridors.
        let (mut wall, width) = (grid.framed(), view.px(6));
        for side in [Rect::cut_top, Rect::cut_bottom, Rect::cut_left, Rect::cut_right] {
            scene.fill(side(&mut wall, width), Colour::CORAL);
        }
    }
    scene.fill(room, Colour::INK);
    let mut burning = room.inset(view.px(2));
    scene.fill(burning, Colour::NIGHT.lighter(25));
    burning.width = (burning.width as Millis * (left / NOTCH * NOTCH).min(full) / full) as i32;
    let colour = if left <= LAST_SECONDS { Colour::CORAL } else { Colour::YELLOW };
    scene.fill(burning, colour);
    scene.fill(Rect { height: burning.height / 3, ..burning }, colour.lighter(50));
    let tip = Point::new(burning.right(), burning.centre().y);
    scene.centred(
        sparks::star(view.px(24), [Colour::CREAM, Colour::ORANGE][(left / NOTCH % 2) as usize]),
        tip,
    );
    tip
}

/// Gems that leap from an open chest.
pub fn picture(scene: &mut Scene, rect: Rect, now: Millis) {
    let rect = rect.square();
    let at = |x, y| rect.corner() + Point::new(rect.width * x / 100, rect.width * y / 100);
    treasure(scene, at(50, 76), rect.width * 76 / 100, true, now);
    for (index, (x, y)) in [(18, 36), (50, 21), (82, 36)].into_iter().enumerate() {
        let hop = scaled(rect.width, 0.06 * arc(phase(now + 300 * index as Millis, 900)));
        scene.centred(gem(rect.width * 38 / 100, index), at(x, y) - Point::new(0, hop));
    }
}
