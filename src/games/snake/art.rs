//! Snake's pictures.

use std::sync::LazyLock;

use twemoji_assets::svg::codes as emoji;

use super::food::FoodKind;
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::direction::Direction;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::{arc, cosine, is_blinking, progress, scaled, sine, wave};
use crate::engine::paint::{Art, Canvas, Frame, PathBuilder, Sheet};
use crate::engine::scene::{Scene, Style};
use crate::engine::widgets::{ring, shadow, sparks};

/// One of the six colours, which are from Okabe and Ito's palette for colour-blind readers.
#[derive(Clone, Copy, PartialEq)]
pub struct Skin(u8);

impl Skin {
    pub const GREEN: Self = Self(0);
    /// Those nearest to the two players' colours.
    pub const RIVALS: [Self; 2] = [Self(2), Self(1)];
    pub const NAMES: [&str; 6] = ["green", "blue", "yellow", "orange", "red", "pink"];
    const COLOURS: [u32; 6] = [0x009e73, 0x56b4e9, 0xf0e442, 0xe69f00, 0xd55e00, 0xcc79a7];

    pub fn new(index: u8) -> Self {
        Self(index % 6)
    }

    pub fn index(self) -> u8 {
        self.0
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[usize::from(self.0)]
    }

    pub fn colour(self) -> Colour {
        Colour::rgb(Self::COLOURS[usize::from(self.0)])
    }

    pub fn shade(self) -> Colour {
        self.colour().darker(30)
    }

    pub fn shine(self) -> Colour {
        self.colour().lighter(42)
    }
}

/// One drawing in each skin. A sheet is not parsed until it is painted.
fn in_every_skin(source: &str) -> [Sheet; 6] {
    std::array::from_fn(|index| {
        let skin = Skin::new(index as u8);
        let colours =
            [("#19b584", skin.colour()), ("#0b7d5e", skin.shade()), ("#7fe3b8", skin.shine())];
        Sheet::recoloured(source, &colours)
    })
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mood {
    Happy,
    Asleep,
    Dazed,
}

/// A coiled snake that sways, blinks and flicks its tongue.
pub fn portrait(scene: &mut Scene, rect: Rect, skin: Skin, mood: Mood, now: Millis) {
    static SHEETS: LazyLock<[Sheet; 6]> =
        LazyLock::new(|| in_every_skin(include_str!("assets/snake.svg")));
    const POSES: [&[&str]; 5] = [
        &["coils"],
        &["head", "smile", "eyes"],
        &["head", "smile", "shut-eyes"],
        &["head", "smile", "tongue", "eyes"],
        &["head", "dazed"],
    ];
    fn paint(canvas: &mut Canvas, [skin, pose, ..]: [u32; 4]) {
        let sheet = &SHEETS[skin as usize];
        sheet.fit(canvas);
        sheet.paint(canvas, POSES[pose as usize]);
    }

    let rect = rect.square();
    let (side, art) = (rect.width, |pose| Art::new(paint, rect.size(), [skin.0.into(), pose]));
    let pose = match mood {
        Mood::Dazed => 4,
        _ if mood == Mood::Asleep || is_blinking(now) => 2,
        _ if now % 1900 < 420 => 3,
        _ => 1,
    };
    let sway = match mood {
        Mood::Asleep => Point::new(0, side / 30),
        _ => {
            Point::new(scaled(side, 0.025 * wave(now, 2200)), scaled(side, 0.012 * wave(now, 1100)))
        }
    };
    scene.centred(shadow(side), Point::new(rect.centre().x, rect.y + side * 93 / 100));
    scene.sprite(art(0), rect.corner());
    scene.sprite(art(pose), rect.corner() + sway);
    if mood == Mood::Dazed {
        sparks::dizzy(scene, Point::new(rect.centre().x, rect.y + side / 40), side / 5, now);
    }
}

#[derive(Clone, Copy)]
pub enum Face {
    Open,
    Blinking,
    Tasting,
    Gaping,
    Dazed,
}

/// The head has this many angles, so that it swings round a corner.
pub const HEAD_ANGLES: i32 = 16;

/// The head from above. `angle` counts clockwise from heading right.
pub fn head(cell: i32, skin: Skin, face: Face, angle: i32) -> Art {
    static SHEETS: LazyLock<[Sheet; 6]> =
        LazyLock::new(|| in_every_skin(include_str!("assets/snake-head.svg")));
    const FACES: [&[&str]; 5] = [
        &["head", "eyes"],
        &["head", "shut-eyes"],
        &["tongue", "head", "eyes"],
        &["head", "jaws", "eyes"],
        &["tongue", "head", "dazed"],
    ];
    fn paint(canvas: &mut Canvas, [skin, face, angle, _]: [u32; 4]) {
        let sheet = &SHEETS[skin as usize];
        sheet.fit(canvas);
        let degrees = angle as f32 * 360.0 / HEAD_ANGLES as f32;
        canvas.turn_about(degrees, 120.0, 120.0);
        sheet.paint(canvas, FACES[face as usize]);
    }
    let arguments = [skin.0.into(), face as u32, angle.rem_euclid(HEAD_ANGLES) as u32];
    Art::new(paint, Size::square(cell * 16 / 10 * 2), arguments)
}

pub fn food(kind: FoodKind, side: i32, faces_right: bool) -> Art {
    static SHEETS: [Sheet; 6] = [
        Sheet::new(emoji::U_1F407.data.0), // rabbit
        Sheet::new(emoji::U_1FABF.data.0), // goose
        Sheet::new(emoji::U_1F95A.data.0), // egg
        Sheet::new(emoji::U_1F9A2.data.0), // swan
        Sheet::new(emoji::U_1F9A9.data.0), // flamingo
        Sheet::new(emoji::U_1F99A.data.0), // peacock
    ];
    fn paint(canvas: &mut Canvas, [kind, faces_right, ..]: [u32; 4]) {
        let sheet = &SHEETS[kind as usize];
        sheet.fit(canvas);
        if faces_right == 1 {
            canvas.transform = canvas.transform.pre_translate(36.0, 0.0).pre_scale(-1.0, 1.0);
        }
        canvas.transform = canvas.transform.pre_translate(2.5, 2.5).pre_scale(0.86, 0.86);
        sheet.paint_whole(canvas);
        canvas.ink_around(canvas.frame().width * 0.055);
    }
    Art::new(paint, Size::square(side), [kind as u32, faces_right.into()])
}

/// The bright ring that a food stands on.
pub fn plate(side: i32, colour: Colour) -> Art {
    fn paint(canvas: &mut Canvas, [colour, ..]: [u32; 4]) {
        let (frame, colour) = (canvas.frame(), Colour(colour));
        canvas.oval(frame, Colour::WHITE);
        canvas.oval(frame.inset(frame.width * 0.06), colour);
    }
    Art::new(paint, Size::square(side), [colour.0])
}

/// One cell of the body's pattern. `run` says whether a straight body lies across the screen, and
/// adds the bands on its flanks. Neighbouring skins differ in shape, which tells a duel's two apart.
pub fn marking(side: i32, skin: Skin, run: Option<bool>) -> Art {
    fn paint(canvas: &mut Canvas, [skin, run, ..]: [u32; 4]) {
        let skin = Skin::new(skin as u8);
        canvas.measure_as(20.0, 20.0);
        canvas.turn_about(if run == 1 { 90.0 } else { 0.0 }, 10.0, 10.0);
        if run > 0 {
            for (x, y) in [(-2.0, 3.4), (18.0, 3.4), (-2.0, 13.0), (18.0, 13.0)] {
                canvas.oval(Frame::new(x, y, 4.0, 3.6), skin.shade());
            }
        }
        let is_spotted = skin.0 % 2 == 0;
        canvas.turn_about(if is_spotted { 0.0 } else { 45.0 }, 10.0, 10.0);
        let (inset, radius) = if is_spotted { (4.2, 6.0) } else { (5.2, 1.2) };
        let mark = Frame::new(0.0, 0.0, 20.0, 20.0).inset(inset);
        canvas.round_rect(mark, radius, skin.colour().darker(45));
        canvas.round_rect(mark.inset(1.7), radius, skin.shine().lighter(45));
    }
    Art::new(
        paint,
        Size::square(side),
        [skin.0.into(), run.map_or(0, |is_across| 1 + u32::from(is_across))],
    )
}

/// The stretched skin over a swallowed meal.
pub fn swelling(side: i32, skin: Skin) -> Art {
    fn paint(canvas: &mut Canvas, [skin, ..]: [u32; 4]) {
        let (frame, shine) = (canvas.frame(), Skin::new(skin as u8).shine());
        canvas.oval(frame, frame.gradient(shine.lighter(55), shine.with_alpha(150)));
    }
    Art::new(paint, Size::square(side), [skin.0.into()])
}

/// A bang between the head and whatever lies that way, and a ring round that.
pub fn impact(scene: &mut Scene, head: Point, (cell, way): (i32, Direction), age: Millis) {
    fn paint(canvas: &mut Canvas, _: [u32; 4]) {
        canvas.measure_as(100.0, 100.0);
        for (reach, colour) in [(1.0, Colour::INK), (0.86, Colour::CORAL), (0.58, Colour::YELLOW)] {
            let mut path = PathBuilder::new();
            path.move_to(50.0, 50.0 + 50.0 * reach);
            for point in 1..18_u8 {
                let (turns, radius) =
                    (f32::from(point) / 18.0, reach * [50.0, 29.0][usize::from(point % 2)]);
                path.line_to(50.0 + radius * sine(turns), 50.0 + radius * cosine(turns));
            }
            if let Some(path) = path.finish() {
                canvas.fill(&path, colour);
            }
        }
    }
    let hit = head + way.step().times(cell);
    let beat = (arc(progress(age % 500, 500)) * 2.9) as i32;
    scene.centred(ring(cell * (7 + beat) / 4, 1.0, Colour::CORAL), hit);
    scene.centred(Art::new(paint, Size::square(cell * 5 / 4), []), hit);
    sparks::burst(scene, hit, cell * 3, age, 0);
}

/// Arrows round a waiting head, which say that it can be sent any of these ways.
pub fn arrows(
    scene: &mut Scene,
    head: Point,
    cell: i32,
    ways: impl Iterator<Item = Direction>,
    now: Millis,
) {
    for way in ways {
        let at = head + way.step().times(cell * 5 / 2 + scaled(cell, 0.16 * wave(now, 500)));
        let style = Style::sticker(cell, Colour::CORAL).ornament(u8::MAX);
        scene.text(
            Rect::around(at, Size::square(2 * cell)),
            ['▲', '▶', '▼', '◀'][way as usize],
            style,
        );
    }
}

/// A snake among its dinner.
pub fn feasting(scene: &mut Scene, rect: Rect, now: Millis) {
    let side = rect.width * 42 / 100;
    portrait(scene, rect.inset(rect.width / 10), Skin::new(3), Mood::Happy, now);
    for (index, kind) in [FoodKind::Flamingo, FoodKind::Peacock].into_iter().enumerate() {
        let hop = scaled(side / 4, arc(progress((now + 350 * index as Millis) % 700, 500)));
        let x = [rect.x + side / 3, rect.right() - side / 3][index];
        scene.centred(
            food(kind, side, index == 0),
            Point::new(x, rect.bottom() - side * 6 / 10 - hop),
        );
    }
}

/// The two snakes of a duel, side by side.
pub fn rivals(scene: &mut Scene, rect: Rect, now: Millis) {
    for (index, skin) in Skin::RIVALS.into_iter().enumerate() {
        let place = rect.inset(rect.width / 7).moved((2 * index as i32 - 1) * rect.width / 4, 0);
        portrait(scene, place, skin, Mood::Happy, now + 1100 * index as Millis);
    }
}
