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
    /// A whole row or column of cells.
    fn paint(canvas: &mut Canvas, [is_warning, ..]: [u32; 4]) {
        let frame = canvas.frame();
        let (side, length) = (frame.width.min(frame.height), frame.width.max(frame.height));
        canvas.rect(frame, if is_warning == 1 { Colour::CORAL } else { BRICK.darker(60) });
        for along in (-1..=(length / side) as i32).map(|cell| cell as f32 * side) {
            let (x, y) = if frame.width > frame.height { (along, 0.0) } else { (0.0, along) };
            if is_warning == 1 {
                let mut stripe = PathBuilder::new();
                stripe.move_to(x - side, y + 2.0 * side);
                stripe.line_to(x + 2.0 * side, y - side);
                stripe.finish().inspect(|stripe| canvas.stroke(stripe, side * 0.35, Colour::CREAM));
                continue;
            }
            for (across, down) in [(0.0, 0.0), (-0.5, 0.5), (0.5, 0.5)] {
                let brick = Frame::new(x + across * side, y + down * side, side, side / 2.0)
                    .inset(side * 0.035);
                canvas.round_rect(
                    brick,
                    side * 0.08,
                    brick.gradient(BRICK.lighter(25), BRICK.darker(10)),
                );
            }
        }
    }
    for ring in 0..=depth {
        let opacity = if ring < depth { u8::MAX } else { warning.unwrap_or(0) };
        let mut rest = grid.rect.inset(ring * grid.cell);
        let strips = [
            rest.cut_top(grid.cell),
            rest.cut_bottom(grid.cell),
            rest.cut_left(grid.cell),
            rest.cut_right(grid.cell),
        ];
        let (row, column) =
            (Size::new(grid.rect.width, grid.cell), Size::new(grid.cell, grid.rect.height));
        for (strip, size) in strips.into_iter().zip([row, row, column, column]) {
            let art = Art::new(paint, size, [(ring == depth).into()]);
            scene.clipped(strip, |scene| scene.faded(art, strip.corner(), opacity));
        }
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
