//! Whack-a-Mole's pictures.

use std::sync::LazyLock;

use super::kind::Kind;
use super::layout::Layout;
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::{
    arc, ease_out, fade_after, is_blinking, overshoot, progress, scaled, scatter,
};
use crate::engine::paint::{Art, Canvas, Sheet, Transform};
use crate::engine::scene::Scene;
use crate::engine::view::View;
use crate::engine::widgets::sparks;
use crate::games::versus;
use crate::input::Player;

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
    pub kind: Kind,
}

/// How long a mole that has been hit stays in sight.
pub const DAZED: Millis = 580;

impl Mole {
    pub const fn showing(face: Face) -> Self {
        Self { height: 1.0, face, kind: Kind::Plain }
    }

    pub fn rising(age: Millis, now: Millis) -> Self {
        // It can be hit from its first moment, so it is in sight from its first frame.
        let height = 0.25 + 0.75 * overshoot(progress(age, 170));
        Self {
            height,
            ..Self::showing(if is_blinking(now) { Face::Blinking } else { Face::Cheery })
        }
    }

    /// Its last moments are a taunt, which warns that it is about to go.
    pub fn up((since, until): (Millis, Millis), now: Millis, hole: usize, is_over: bool) -> Self {
        let mole = Self::rising(now - since, now + 700 * hole as Millis);
        let is_leaving = is_over || now + (until - since) / 5 >= until;
        if is_leaving { Self { face: Face::Teasing, ..mole } } else { mole }
    }

    pub fn escaping(age: Millis) -> Option<Self> {
        let height = 0.9 * (1.0 - progress(age, 160));
        (age < 160).then_some(Self { height, ..Self::showing(Face::Teasing) })
    }

    pub fn struck(age: Millis) -> Option<Self> {
        let face = if age < 110 { Face::Squashed } else { Face::Dazed };
        let sunk = progress(age.saturating_sub(400), DAZED - 400);
        (sunk < 1.0).then_some(Self { height: 0.9 * (1.0 - sunk * sunk), ..Self::showing(face) })
    }
}

static MOLE: Sheet = Sheet::new(include_str!("assets/mole.svg"));
const PARTS: [&[&str]; 9] = [
    &["body", "cheery"],
    &["body", "blinking"],
    &["body", "teasing"],
    &["body", "dazed"],
    &["body", "dazed"],
    &["hole"],
    &["rim"],
    &["paws"],
    &["helmet"],
];
const HOLE: u32 = 5;
const RIM: u32 = 6;
const PAWS: u32 = 7;
const HELMET: u32 = 8;

fn paint_part(canvas: &mut Canvas, [part, kind, ..]: [u32; 4]) {
    static GOLDEN: LazyLock<Sheet> = LazyLock::new(|| {
        let furs = [
            ("#c98a55", 0xfff3a8),
            ("#a3643a", 0xffd23f),
            ("#74412c", 0xf09a1c),
            ("#8a5233", 0xf5ae28),
            ("#e8b981", 0xfffbe0),
        ];
        Sheet::recoloured(
            include_str!("assets/mole.svg"),
            &furs.map(|(old, new)| (old, Colour::rgb(new))),
        )
    });
    MOLE.fit(canvas);
    if kind == Kind::Hedgehog as u32 {
        let is_cross = part == Face::Dazed as u32 || part == Face::Squashed as u32;
        return MOLE.paint(canvas, &["hedgehog", if is_cross { "furious" } else { "wary" }]);
    }
    if part == Face::Squashed as u32 {
        let about_base = canvas.transform.pre_translate(120.0, 224.0);
        canvas.transform = about_base.pre_scale(1.2, 0.76).pre_translate(-120.0, -224.0);
    }
    if kind == Kind::Gold as u32 {
        GOLDEN.paint(canvas, PARTS[part as usize]);
        return MOLE.paint(canvas, &["crown"]);
    }
    MOLE.paint(canvas, PARTS[part as usize]);
    if kind == Kind::Helmet as u32 {
        MOLE.paint(canvas, PARTS[HELMET as usize]);
    }
}

/// A hole, with the mole that is in it, if any.
pub fn hole(scene: &mut Scene, centre: Point, radius: i32, mole: Option<Mole>, now: Millis) {
    // The drawing's units are hundredths of the radius.
    let units = |count: i32| count * radius / 100;
    let size = Size::new(units(240), units(260));
    let corner = centre - Point::new(units(120), units(150));
    let part = |part| Art::new(paint_part, size, [part]);
    scene.sprite(part(HOLE), corner);
    let Some(Mole { height, face, kind }) = mole else { return };

    let sunk = scaled(units(200), 1.0 - height);
    let above_ground = Rect::at(corner, size).moved(0, units(224) - size.height);
    scene.clipped(above_ground, |scene| {
        scene.sprite(
            Art::new(paint_part, size, [face as u32, kind as u32]),
            corner + Point::new(0, sunk),
        )
    });
    scene.sprite(part(RIM), corner);
    if height > 0.6 {
        scene.sprite(part(PAWS), corner);
    }
    if face == Face::Dazed && height > 0.6 && kind != Kind::Hedgehog {
        sparks::dizzy(scene, centre + Point::new(0, sunk - units(102)), units(56), now);
    }
}

/// A helmet on its way off the head of the mole in this hole.
pub fn flying_helmet(scene: &mut Scene, hole: Point, radius: i32, age: Millis) {
    let flown = progress(age, 420);
    let art = Art::new(paint_part, Size::new(radius * 240 / 100, radius * 260 / 100), [HELMET]);
    let offset =
        Point::new(scaled(-radius, 1.4 * flown), scaled(radius, flown - 0.6 * arc(flown) - 0.2));
    scene.faded_centred(art, hole + offset, fade_after(0.7, flown));
}

/// Rush's three special kinds, one after another.
pub fn parade(scene: &mut Scene, rect: Rect, now: Millis) {
    let kind = [Kind::Gold, Kind::Helmet, Kind::Hedgehog][(now / 1600 % 3) as usize];
    portrait(scene, rect, peeping(now, 1600, 1440).map(|mole| Mole { kind, ..mole }), now);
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

/// Two moles that come up in turn, under the players' signs.
pub fn rivals(scene: &mut Scene, rect: Rect, now: Millis) {
    for player in Player::BOTH {
        let (half, index) =
            (rect.inset(-rect.width / 12).cell(2, 1, 0, player as usize), player as Millis);
        portrait(scene, half.moved(0, half.width / 4), peeping(now + 900 * index, 1800, 1500), now);
        let above = half.centre() - Point::new(0, half.width * 6 / 10);
        scene.centred(versus::emblem(half.width / 2, player, true), above);
    }
}

/// How long a blow takes, from landing to being raised again.
pub const SWING: Millis = 240;

/// The gloved hand with its mallet, `since_blow` after it landed on `target`.
pub fn mallet(scene: &mut Scene, target: Point, radius: i32, since_blow: Millis, opacity: u8) {
    static SHEET: Sheet = Sheet::new(include_str!("assets/mallet.svg"));
    fn paint(canvas: &mut Canvas, [raised, is_left_handed, ..]: [u32; 4]) {
        // The blow comes from the side and above, so that it stays on screen over the top row.
        canvas.measure_as(300.0, 300.0);
        if is_left_handed == 1 {
            canvas.transform = canvas.transform.pre_translate(300.0, 0.0).pre_scale(-1.0, 1.0);
        }
        canvas.transform = canvas.transform.pre_translate(-6.0, -116.0);
        canvas.turn_about(62.0, 56.0, 236.0);
        canvas.turn_about(raised as f32 * 13.0, 196.0, 190.0);
        SHEET.paint(canvas, &["mallet", "glove"]);
    }
    let raised = (3.5 * ease_out(progress(since_blow.saturating_sub(70), SWING - 70))) as u32;
    let side = radius * 3;
    // At the right edge of the screen it comes from the left.
    let is_left_handed = target.x + 2 * radius > scene.size().width;
    let reach = radius / 3 - side / 6;
    let corner = target
        + Point::new(
            if is_left_handed { -reach - side } else { reach },
            -radius / 2 - side * 2 / 5,
        );
    scene.faded(
        Art::new(paint, Size::square(side), [raised, is_left_handed.into()]),
        corner,
        opacity,
    );
}

/// The stars of a hit. They go behind the mole, so that its face is not lost among them.
pub fn stars(scene: &mut Scene, hole: Point, radius: i32, (age, seed): (Millis, u64)) {
    sparks::burst(scene, hole - Point::new(0, radius / 3), radius * 7 / 4, age + 40, seed);
}

/// A bright ring on the grass round the hole that a stick aims at.
pub fn spotlight(scene: &mut Scene, hole: Point, radius: i32, colour: Colour) {
    fn paint(canvas: &mut Canvas, [colour, ..]: [u32; 4]) {
        let (frame, colour) = (canvas.frame(), Colour(colour));
        for (inset, colour) in [(0.0, Colour::INK), (0.025, Colour::WHITE), (0.055, colour)] {
            canvas.oval(frame.inset(frame.height * inset), colour);
        }
    }
    let size = Size::new(radius * 276 / 100, radius * 168 / 100);
    scene.centred(Art::new(paint, size, [colour.0]), hole + Point::new(0, radius * 30 / 100));
}

/// A mown meadow that fills the screen. No plant is cut by its edge, nor by anything in `layout`.
pub fn meadow(scene: &mut Scene, view: &View, layout: Option<Layout>) {
    static SHEET: Sheet = Sheet::new(include_str!("assets/meadow.svg"));
    fn paint(canvas: &mut Canvas, [holes, players, headroom, _]: [u32; 4]) {
        let (frame, view) = (canvas.frame(), View::unattended(canvas.size()));
        let (centre, radius) =
            ((frame.width / 2.0, frame.height * 0.4), frame.width.max(frame.height) * 0.72);
        canvas.flood(centre, radius, Colour::rgb(0x76d34f), Colour::rgb(0x2f9c45));
        let (patch, side) = (view.px(54), view.px(30));
        for top in (0..view.size.height).step_by(2 * view.px(68) as usize) {
            let stripe = Rect::new(0, top, view.size.width, view.px(68));
            canvas.rect(stripe.into(), Colour::WHITE.with_alpha(13));
        }
        if players == 0 {
            return;
        }

        let layout =
            Layout { holes: holes as usize, players: players as usize, headroom: headroom as i32 };
        let (rope, _, bars) = layout.bands(&view);
        let fields = Player::BOTH[..layout.players].iter().map(|&it| layout.field(&view, it));
        let mounds = fields.flat_map(|field| (0..field.holes()).map(move |hole| field.mound(hole)));
        let taken: Vec<_> = mounds.chain([rope, bars, layout.exit(&view)]).collect();
        let patches = Size::new(view.size.width / patch + 1, view.size.height / patch + 1);
        for index in 0..patches.area() {
            let chance = |seed| scatter(seed, index as u64);
            let plants = ["tuft", "pale-tuft", "tuft", "daisy", "pale-tuft", "clover"];
            let Some(plant) = plants.get((chance(1) * 8.0) as usize) else { continue };
            let offset =
                Point::new(scaled(patch - side, chance(2)), scaled(patch - side, chance(3)));
            let place = Rect::at(patches.cell_at(index).times(patch) + offset, Size::square(side));
            if view.screen().covers(place) && !taken.iter().any(|rect| rect.overlaps(place)) {
                let scale = side as f32 / 40.0;
                canvas.transform =
                    Transform::from_row(scale, 0.0, 0.0, scale, place.x as f32, place.y as f32);
                SHEET.paint(canvas, &[plant]);
            }
        }
    }
    let arguments =
        layout.map_or([0; 3], |it| [it.holes as u32, it.players as u32, it.headroom as u32]);
    scene.sprite(Art::new(paint, view.size, arguments), Point::default());
}
