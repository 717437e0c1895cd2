//! The badge that says where a new score stands.

use crate::arcade::records::Placing;
use crate::engine::colour::Colour;
use crate::engine::geometry::Rect;
use crate::engine::motion::{arc, phase, scaled};
use crate::engine::scene::{Scene, Style};
use crate::engine::view::View;
use crate::engine::widgets::pill;

pub fn draw_placing(scene: &mut Scene, view: &View, rect: Rect, placing: Placing) {
    let hop = scaled(view.px(3), arc(phase(view.now, 700)));
    pill(scene, view, rect, if placing.is_record() { Colour::CORAL } else { Colour::VIOLET });
    let (room, style) =
        (rect.inset_xy(view.px(20), 0).moved(0, -hop), Style::sticker(view.px(21), Colour::CREAM));
    match (placing.all_time, placing.today) {
        (Some(1), _) => scene.text(room, view.word("over.record"), style),
        (Some(rank), _) => scene.text(room, view.words.with("over.rank", rank), style),
        (None, rank) => {
            scene.text(room, view.words.with("over.rank_today", rank.unwrap_or(1)), style)
        }
    };
}
