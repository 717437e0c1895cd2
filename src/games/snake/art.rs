//! Snake's pictures.

use std::sync::LazyLock;

use twemoji_assets::svg::codes as emoji;

use super::food::FoodKind;
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::{is_blinking, scaled, scatter, wave};
use crate::engine::paint::{Art, Canvas, Frame, Sheet};
use crate::engine::scene::Scene;
use crate::engine::widgets::{shadow, sparks};
use crate::games::hud::{Grid, paint_frame};

/// One of the six colours, which are from Okabe and Ito's palette for colour-blind readers.
#[derive(Clone, Copy, PartialEq)]
pub struct Skin(u8);

impl Skin {
    pub const GREEN: Self = Self(0);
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
    Art::new(paint, Size::square(cell * 3 / 2 * 2), arguments)
}

pub fn food(kind: FoodKind, side: i32) -> Art {
    static SHEETS: [Sheet; 6] = [
        Sheet::new(emoji::U_1F407.data.0), // rabbit
        Sheet::new(emoji::U_1FABF.data.0), // goose
        Sheet::new(emoji::U_1F95A.data.0), // egg
        Sheet::new(emoji::U_1F9A2.data.0), // swan
        Sheet::new(emoji::U_1F9A9.data.0), // flamingo
        Sheet::new(emoji::U_1F99A.data.0), // peacock
    ];
    fn paint(canvas: &mut Canvas, [kind, ..]: [u32; 4]) {
        let sheet = &SHEETS[kind as usize];
        sheet.fit(canvas);
        canvas.transform = canvas.transform.pre_translate(2.5, 2.5).pre_scale(0.86, 0.86);
        sheet.paint_whole(canvas);
        canvas.ink_around(canvas.frame().width * 0.055);
    }
    Art::new(paint, Size::square(side), [kind as u32])
}

/// A chequered pond in a frame.
pub fn board(scene: &mut Scene, grid: Grid) {
    fn paint(canvas: &mut Canvas, [width, cell, ..]: [u32; 4]) {
        let field = paint_frame(canvas, width, Colour::ORANGE);
        canvas.rect(field, Colour::rgb(0x172f5c));
        let side = cell as f32;
        let (columns, rows) = ((field.width / side) as u16, (field.height / side) as u16);
        for (x, y) in (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y))) {
            if (x + y) % 2 == 0 {
                let tile = Frame { width: side, height: side, ..field };
                canvas.rect(
                    tile.moved(f32::from(x) * side, f32::from(y) * side),
                    Colour::rgb(0x1c3a6b),
                );
            }
        }
        // Glints on the water, too faint to be taken for food.
        for index in 0..u64::from(columns) * u64::from(rows) / 14 {
            let (x, y) = (
                scatter(6, index) * (field.width - side),
                scatter(7, index) * (field.height - side),
            );
            let ripple =
                Frame { width: side * 0.6, height: side * 0.1, ..field }.moved(x, y + side / 2.0);
            for ripple in [ripple, ripple.moved(side * 0.3, side * 0.22)] {
                canvas.round_rect(ripple, side, Colour::SKY.with_alpha(34));
            }
        }
        let shade = Frame { height: side * 0.6, ..field };
        canvas.rect(shade, shade.gradient(Colour::INK.with_alpha(120), Colour::INK.with_alpha(0)));
    }
    let arguments = [grid.rect.width as u32, grid.cell as u32];
    scene.sprite(Art::new(paint, grid.framed().size(), arguments), grid.framed().corner());
}
