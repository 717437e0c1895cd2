//! The lawn, its wall, and the food that waits on it.

use super::art;
use super::food::{Class, FoodKind};
use super::settings::Walls;
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::{arc, overshoot, phase, progress, scaled, scatter, wave};
use crate::engine::paint::{Art, Canvas, Frame, PathBuilder};
use crate::engine::scene::{Scene, Style};
use crate::engine::view::View;
use crate::engine::widgets::sparks;
use crate::games::hud::{Grid, paint_frame};

const GRASS: [Colour; 2] = [Colour::rgb(0xb9e56a), Colour::rgb(0xaddd5f)];
/// Opaque, so that shadows which overlap grow no darker.
pub const SHADOW: Colour = Colour::rgb(0x82b94f);
const BRICK: Colour = Colour::rgb(0xe2703f);

pub fn draw(scene: &mut Scene, grid: Grid, walls: Walls) {
    let arguments = [grid.rect.width as u32, grid.cell as u32, walls as u32];
    scene.sprite(Art::new(paint, grid.framed().size(), arguments), grid.framed().corner());
}

fn paint(canvas: &mut Canvas, [width, cell, walls, _]: [u32; 4]) {
    let (is_walled, side) = (walls == Walls::Solid as u32, cell as f32);
    let field = paint_frame(canvas, width, if is_walled { BRICK } else { Colour::SKY });
    let cells = Size::new((field.width / side) as i32, (field.height / side) as i32);
    canvas.rect(field, GRASS[0]);
    let (mut blades, mut joints) = (PathBuilder::new(), PathBuilder::new());
    for index in 0..cells.area() {
        let (cell, chance) = (cells.cell_at(index), |seed| scatter(seed, index as u64));
        let tile = Frame { width: side, height: side, ..field }
            .moved(cell.x as f32 * side, cell.y as f32 * side);
        if (cell.x + cell.y) % 2 == 0 {
            canvas.rect(tile, GRASS[1]);
        }
        // Too faint to be taken for food.
        if chance(6) < 0.13 {
            let (x, y) =
                (tile.x + side * (0.3 + 0.4 * chance(7)), tile.y + side * (0.5 + 0.35 * chance(8)));
            for (lean, height) in [(-1.0, 0.2), (0.0, 0.3), (1.0, 0.22)] {
                blades.move_to(x + lean * side * 0.08, y);
                blades.line_to(x + lean * side * 0.17, y - height * side);
            }
        }
    }
    if let Some(blades) = blades.finish() {
        canvas.stroke(&blades, (side * 0.06).max(1.0), Colour::rgb(0x93cb50));
    }
    if is_walled {
        canvas.rect(Frame { height: side * 0.2, ..field }, SHADOW);
        canvas.rect(Frame { width: side * 0.1, ..field }, SHADOW);
    }

    // Joints between the bricks of a wall, or the gaps in a border that is open.
    let (rim, pitch) = (field.x, side.max(field.x * 2.5));
    for (is_across, length, breadth) in
        [(true, field.width, field.height), (false, field.height, field.width)]
    {
        let count = (length / pitch).max(1.0) as u16;
        for (joint, edge) in
            (0..=count).flat_map(|joint| [(joint, 0.3 * rim), (joint, breadth + 1.3 * rim)])
        {
            let along = rim + length * f32::from(joint) / f32::from(count);
            let [from, to] = [edge, edge + 0.4 * rim]
                .map(|it| if is_across { (along, it) } else { (it, along) });
            joints.move_to(from.0, from.1);
            joints.line_to(to.0, to.1);
        }
    }
    if let Some(joints) = joints.finish() {
        let (width, colour) =
            if is_walled { (0.22, BRICK.darker(60)) } else { (0.3, Colour::WHITE) };
        canvas.stroke(&joints, rim * width, colour);
    }
}

/// Bricks on every cell within `depth` of the edge, or hazard stripes where they are about to be.
pub fn draw_closing_wall(scene: &mut Scene, grid: Grid, depth: i32, warning: Option<u8>) {
    fn paint(canvas: &mut Canvas, [is_warning, ..]: [u32; 4]) {
        canvas.measure_as(10.0, 10.0);
        if is_warning == 1 {
            canvas.rect(Frame::new(0.0, 0.0, 10.0, 10.0), Colour::CORAL);
            canvas.turn_about(45.0, 5.0, 5.0);
            for x in [-3.85, 3.23, 10.3] {
                canvas.rect(Frame::new(x, -5.0, 3.54, 20.0), Colour::CREAM);
            }
            return;
        }
        canvas.rect(Frame::new(0.0, 0.0, 10.0, 10.0), BRICK.darker(60));
        for (x, y) in [(0.0, 0.0), (-5.0, 5.0), (5.0, 5.0)] {
            let brick = Frame::new(x, y, 10.0, 5.0).inset(0.35);
            canvas.round_rect(brick, 0.8, brick.gradient(BRICK.lighter(25), BRICK.darker(10)));
        }
    }
    let cells = Size::new(grid.rect.width / grid.cell, grid.rect.height / grid.cell);
    let (inside, next) = (Rect::of(cells).inset(depth), Rect::of(cells).inset(depth + 1));
    for cell in
        (0..cells.area()).map(|index| cells.cell_at(index)).filter(|&cell| !next.contains(cell))
    {
        let is_warning = inside.contains(cell);
        let opacity = if is_warning { warning.unwrap_or(0) } else { u8::MAX };
        let art = Art::new(paint, Size::square(grid.cell), [is_warning.into()]);
        scene.faded(art, grid.rect.corner() + cell.times(grid.cell), opacity);
    }
}

/// A food overhangs its cell, and on a fine board by more, so that it reads from afar.
pub fn food_side(view: &View, grid: Grid) -> i32 {
    (grid.cell * 17 / 10).max(view.px(50).min(grid.cell * 5 / 2))
}

/// It hops on a ring that marks its cell, watches the snake, and panics when that is near.
pub fn draw_food(
    scene: &mut Scene,
    view: &View,
    grid: Grid,
    (kind, cell, since): (FoodKind, Point, Millis),
    head: Point,
) {
    let (centre, side, age) = (grid.centre_of(cell), food_side(view, grid), view.now - since);
    let colour = match kind.class() {
        Class::Normal => Colour::CORAL,
        Class::Exotic => Colour::SKY,
        Class::UltraExotic => Colour::VIOLET,
    };
    scene.centred(art::plate(side * 11 / 10, colour), centre);
    // Whole quarters keep the sizes few, since each is painted once and cached.
    let grown = (overshoot(progress(age, 240)) * 4.0 + 0.5) as i32;
    let is_scared = head.distance(cell) <= 3;
    let hop = if is_scared { arc(phase(age, 230)) * 0.5 } else { arc(progress(age % 900, 380)) };
    let art = art::food(kind, side * grown.max(1) / 4, head.x > cell.x);
    scene.centred(art, centre - Point::new(0, side / 12 + scaled(side, 0.16 * hop)));
    if is_scared {
        let mark = Rect::around(centre + Point::new(side / 2, -side / 2), Size::square(side / 2));
        scene.text(mark, '!', Style::sticker(side * 4 / 10, Colour::CORAL).ornament(u8::MAX));
    }
    for glint in 0..kind.class() as i32 {
        let time = age + 750 * glint as Millis;
        let orbit = Point::new(
            scaled(side, 0.55 * wave(time, 1500)),
            scaled(side, 0.55 * wave(time + 375, 1500)),
        );
        scene.centred(sparks::star(side / 3, Colour::YELLOW), centre + orbit);
    }
}
