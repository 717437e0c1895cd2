//! What the modes for two players share: who is who, and how a match stands.

use std::cmp::Ordering;

use serde::{Serialize, Serializer};

use crate::engine::colour::Colour;
use crate::engine::equipment::{Device, Equipment};
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::{arc, phase, scaled};
use crate::engine::paint::{Art, Canvas, Frame, PathBuilder, Sheet};
use crate::engine::scene::{Scene, Style};
use crate::engine::view::View;
use crate::engine::widgets::{panel, sparks};
use crate::input::Player;

/// They differ in lightness and along the blue-yellow axis, which nearly everyone can see.
pub const COLOURS: [Colour; 2] = [Colour::YELLOW, Colour::SKY];

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Standing {
    /// The rounds that each player has won.
    pub wins: [u32; 2],
    #[serde(serialize_with = "by_number")]
    pub winner: Option<Player>,
}

fn by_number<S: Serializer>(player: &Option<Player>, serializer: S) -> Result<S::Ok, S::Error> {
    player.map(|player| player as u8 + 1).serialize(serializer)
}

/// What the picture on the game-over screen should celebrate.
#[derive(Clone, Copy)]
pub struct Outcome {
    pub is_record: bool,
    pub winner: Option<Player>,
}

/// The player who has more.
pub fn leader<T: Ord>([first, second]: [T; 2]) -> Option<Player> {
    match first.cmp(&second) {
        Ordering::Greater => Some(Player::One),
        Ordering::Less => Some(Player::Two),
        Ordering::Equal => None,
    }
}

/// The keys of the words for a match. Each pair is in the order of the players.
pub struct MatchWords {
    pub players: [&'static str; 2],
    pub wins: [&'static str; 2],
    pub draw: &'static str,
}

pub const WORDS: MatchWords = MatchWords {
    players: ["match.first", "match.second"],
    wins: ["match.first_wins", "match.second_wins"],
    draw: "match.draw",
};

/// A player's half of `rect`: the first has the left, or on a portrait screen the lower.
pub fn half(view: &View, rect: Rect, gap: i32, player: Player) -> Rect {
    if view.size.is_portrait() {
        rect.cell(1, 2, gap, player.other() as usize)
    } else {
        rect.cell(2, 1, gap, player as usize)
    }
}

/// Whose side a point is on, where the sides meet at `middle`.
pub fn side_of(view: &View, middle: Point, at: Point) -> Player {
    let is_second = if view.size.is_portrait() { at.y < middle.y } else { at.x >= middle.x };
    Player::BOTH[usize::from(is_second)]
}

/// The control that a player is told to use.
pub fn device_of(view: &View, player: Player) -> Device {
    let Equipment { touch, multitouch, keyboard, buttons, second_stick, .. } = view.equipment;
    match view.in_use {
        Some(device) if device != Device::Buttons && view.equipment.has(device) => device,
        _ if second_stick => Device::Buttons,
        _ if keyboard && view.chose_with == Some(Device::Keyboard) => Device::Keyboard,
        _ if multitouch && view.chose_with != Some(Device::Buttons) => Device::Touch,
        _ if touch && buttons => [Device::Buttons, Device::Touch][player as usize],
        _ if multitouch => Device::Touch,
        _ if keyboard => Device::Keyboard,
        _ => Device::Buttons,
    }
}

/// The words that name a player's controls.
pub fn controls_of(view: &View, player: Player) -> impl std::fmt::Display {
    let pair = match device_of(view, player) {
        Device::Touch if !view.equipment.multitouch => ["match.screen"; 2],
        Device::Touch if view.size.is_portrait() => ["match.lower_half", "match.upper_half"],
        Device::Touch => ["match.left_half", "match.right_half"],
        Device::Buttons if view.equipment.second_stick => {
            ["match.first_stick", "match.second_stick"]
        }
        Device::Buttons => ["match.stick"; 2],
        Device::Keyboard => ["match.first_keys", "match.second_keys"],
    };
    let [up, left, down, right] = view.equipment.key_layout.steering_keys();
    let keys = [("up", up), ("left", left), ("down", down), ("right", right)];
    view.words.with_named(pair[player as usize], keys)
}

/// A player's sign: a disc for the first and a diamond for the second. It is hollow unless `is_lit`.
pub fn emblem(side: i32, player: Player, is_lit: bool) -> Art {
    fn paint(canvas: &mut Canvas, [player, is_lit, ..]: [u32; 4]) {
        canvas.measure_as(100.0, 100.0);
        let colour = COLOURS[player as usize];
        let middle = if is_lit == 1 { colour.lighter(35) } else { Colour::NIGHT };
        for (reach, colour) in [(48.0, Colour::INK), (38.0, colour), (25.0, middle)] {
            if player == 0 {
                canvas.oval(Frame::new(0.0, 0.0, 100.0, 100.0).inset(53.0 - reach), colour);
                continue;
            }
            let (mut path, reach) = (PathBuilder::new(), reach * 1.15 - 12.0);
            path.move_to(50.0, 50.0 - reach);
            [(reach, 0.0), (0.0, reach), (-reach, 0.0)]
                .into_iter()
                .for_each(|(x, y)| path.line_to(50.0 + x, 50.0 + y));
            path.close();
            if let Some(path) = path.finish() {
                canvas.stroke(&path, 12.0, colour);
                canvas.fill(&path, colour);
            }
        }
    }
    Art::new(paint, Size::square(side), [player as u32, is_lit.into()])
}

/// A card in the middle of `room` that gives a player's sign, colour and controls.
pub fn draw_introduction(scene: &mut Scene, view: &View, room: Rect, player: Player) {
    let card = room.at_most(view.px_size(270, 86));
    panel(scene, view, card);
    let mut room = card.inset_xy(view.px(11), card.height / 8);
    let sign = room.cut_left(room.height.min(room.width / 4));
    scene.centred(emblem(sign.width * 9 / 10, player, true), sign.centre());
    let style = Style::sticker(view.px(24), COLOURS[player as usize]);
    let name = room.cut_top(room.height * 58 / 100).inset(view.px(2));
    scene.text(name, view.word(WORDS.players[player as usize]), style);
    let style = Style::plain(view.px(16), Colour::CREAM);
    scene.text(room.inset(view.px(2)), controls_of(view, player), style);
}

/// A sign for each round that wins the match, lit for those that the player has won.
pub fn draw_wins(scene: &mut Scene, rect: Rect, player: Player, (wins, needed): (u32, u32)) {
    let side = rect.height.min(rect.width / needed as i32);
    let row = rect.at_most(Size::new(side * needed as i32, side));
    for round in 0..needed {
        let place = row.cell(needed as usize, 1, 0, round as usize);
        scene.centred(emblem(side, player, round < wins), place.centre());
    }
}

/// Beside a picture in `rect`: a cup for a record, or with the sign of a match's winner.
pub fn draw_trophy(scene: &mut Scene, view: &View, rect: Rect, outcome: Outcome) {
    static CUP: Sheet = Sheet::new(include_str!("../../assets/art/cup.svg"));
    fn paint(canvas: &mut Canvas, _: [u32; 4]) {
        CUP.fit(canvas);
        CUP.paint_whole(canvas);
    }
    if !outcome.is_record && outcome.winner.is_none() {
        return;
    }
    let (rect, hop) = (rect.square(), arc(phase(view.now, 900)));
    let side = rect.width * 46 / 100;
    let centre =
        Point::new(rect.right() - side / 3, rect.bottom() - side / 2 - scaled(side / 12, hop));
    scene.centred(Art::new(paint, Size::square(side), []), centre);
    let sign = match outcome.winner {
        Some(player) => emblem(side * 36 / 100, player, true),
        None => sparks::star(side * 36 / 100, Colour::CREAM),
    };
    scene.centred(sign, centre - Point::new(0, side * 18 / 100));
}
