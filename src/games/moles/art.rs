//! Whack-a-Mole's pictures.

use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::{ease_out, is_blinking, overshoot, progress, scaled, scatter};
use crate::engine::paint::{Art, Canvas, Frame, Sheet};
use crate::engine::scene::Scene;
use crate::engine::widgets::sparks;

#[derive(Clone, Copy, PartialEq)]
pub enum Face {
    Cheery,
    Blinking,
    Teasing,
    Dazed,
    /// Dazed, and flattened by the blow.
    Squashed,
}

/// How a mole looks at one moment.
#[derive(Clone, Copy)]
pub struct Mole {
    /// 0 is out of sight, and 1 is fully up.
    pub height: f32,
    pub face: Face,
}

impl Mole {
    pub fn rising(age: Millis, now: Millis) -> Self {
        // It can be hit from its first moment, so it is in sight from its first frame.
        let height = 0.25 + 0.75 * overshoot(progress(age, 170));
        Self { height, face: if is_blinking(now) { Face::Blinking } else { Face::Cheery } }
    }

    pub fn escaping(age: Millis) -> Option<Self> {
        (age < 160).then(|| Self { height: 0.9 * (1.0 - progress(age, 160)), face: Face::Teasing })
    }

    pub fn struck(age: Millis) -> Option<Self> {
        let face = if age < 110 { Face::Squashed } else { Face::Dazed };
        let sunk = progress(age.saturating_sub(400), 180);
        (sunk < 1.0).then_some(Self { height: 0.9 * (1.0 - sunk * sunk), face })
    }
}

static MOLE: Sheet = Sheet::new(include_str!("assets/mole.svg"));
const PARTS: [&[&str]; 8] = [
    &["body", "cheery"],
    &["body", "blinking"],
    &["body", "teasing"],
    &["body", "dazed"],
    &["body", "dazed"],
    &["hole"],
    &["rim"],
    &["paws"],
];
const HOLE: u32 = 5;
const RIM: u32 = 6;
const PAWS: u32 = 7;

fn paint_part(canvas: &mut Canvas, [part, ..]: [u32; 4]) {
    MOLE.fit(canvas);
    if part == Face::Squashed as u32 {
        let about_base = canvas.transform.pre_translate(120.0, 224.0);
        canvas.transform = about_base.pre_scale(1.2, 0.76).pre_translate(-120.0, -224.0);
    }
    MOLE.paint(canvas, PARTS[part as usize]);
}

/// A hole, with the mole that is in it, if any.
pub fn hole(scene: &mut Scene, centre: Point, radius: i32, mole: Option<Mole>, now: Millis) {
    // The drawing's units are hundredths of the radius.
    let units = |count: i32| count * radius / 100;
    let size = Size::new(units(240), units(260));
    let corner = centre - Point::new(units(120), units(150));
    let part = |part| Art::new(paint_part, size, [part]);
    scene.sprite(part(HOLE), corner);
    let Some(Mole { height, face }) = mole else { return };

    let sunk = scaled(units(200), 1.0 - height);
    let above_ground = Rect::at(corner, size).moved(0, units(224) - size.height);
    scene.clipped(above_ground, |scene| {
        scene.sprite(part(face as u32), corner + Point::new(0, sunk))
    });
    scene.sprite(part(RIM), corner);
    if height > 0.6 {
        scene.sprite(part(PAWS), corner);
    }
    if face == Face::Dazed && height > 0.6 {
        sparks::dizzy(scene, centre + Point::new(0, sunk - units(102)), units(56), now);
    }
}

/// A mole that pops up, looks about and ducks, over and over.
pub fn peeping(now: Millis, period: Millis, stay: Millis) -> Option<Mole> {
    match now % period {
        age if age < stay => Some(Mole::rising(age, now)),
        age => Mole::escaping(age - stay),
    }
}

/// Draws a hole and its mole as large as a square allows.
pub fn portrait(scene: &mut Scene, rect: Rect, mole: Option<Mole>, now: Millis) {
    let radius = rect.square().width * 100 / 232;
    hole(scene, rect.centre() + Point::new(0, radius / 6), radius, mole, now);
}

pub fn mascot(scene: &mut Scene, rect: Rect, now: Millis) {
    portrait(scene, rect, peeping(now + 400, 4300, 4000), now);
}

/// How long a blow takes, from landing to being raised again.
pub const SWING: Millis = 240;

/// The gloved hand with its mallet, `since_blow` after it landed on `target`.
pub fn mallet(scene: &mut Scene, target: Point, radius: i32, since_blow: Millis, opacity: u8) {
    static SHEET: Sheet = Sheet::new(include_str!("assets/mallet.svg"));
    fn paint(canvas: &mut Canvas, [raised, ..]: [u32; 4]) {
        // The blow comes from the side and above, so that it stays on screen over the top row.
        canvas.measure_as(300.0, 300.0);
        canvas.transform = canvas.transform.pre_translate(-6.0, -116.0);
        canvas.turn_about(62.0, 56.0, 236.0);
        canvas.turn_about(raised as f32 * 13.0, 196.0, 190.0);
        SHEET.paint(canvas, &["mallet", "glove"]);
    }
    let raised = (3.5 * ease_out(progress(since_blow.saturating_sub(70), SWING - 70))) as u32;
    let side = radius * 3;
    let corner = target + Point::new(radius / 3, -radius / 2) - Point::new(side / 6, side * 2 / 5);
    scene.faded(Art::new(paint, Size::square(side), [raised]), corner, opacity);
}

/// A mown meadow that fills the screen.
pub fn meadow(scene: &mut Scene, size: Size) {
    static SHEET: Sheet = Sheet::new(include_str!("assets/meadow.svg"));
    fn paint(canvas: &mut Canvas, _: [u32; 4]) {
        let frame = canvas.frame();
        let (centre, radius) =
            ((frame.width / 2.0, frame.height * 0.4), frame.width.max(frame.height) * 0.72);
        let (inner, outer) = (Colour::rgb(0x76d34f), Colour::rgb(0x2f9c45));
        canvas.flood(centre, radius, inner, outer);

        let patch = frame.width.min(frame.height) / 7.0;
        let patches =
            Size::new((frame.width / patch) as i32 + 1, (frame.height / patch) as i32 + 1);
        for row in (0..patches.height).step_by(2) {
            canvas.rect(
                Frame { y: row as f32 * patch, height: patch, ..frame },
                Colour::WHITE.with_alpha(13),
            );
        }
        for index in 0..patches.area() {
            let (cell, chance) = (patches.cell_at(index), |seed| scatter(seed, index as u64));
            let plants = ["tuft", "pale-tuft", "tuft", "daisy", "pale-tuft", "clover"];
            let Some(plant) = plants.get((chance(1) * 9.0) as usize) else { continue };
            let (x, y) = (cell.x as f32 + 0.6 * chance(2), cell.y as f32 + 0.6 * chance(3));
            canvas.measure_as(frame.width / patch, frame.height / patch);
            canvas.transform = canvas.transform.pre_translate(x, y).pre_scale(0.011, 0.011);
            SHEET.paint(canvas, &[plant]);
        }
    }
    scene.sprite(Art::new(paint, size, []), Point::default());
}
