//! Laying out one card for each game.

use crate::engine::geometry::Rect;
use crate::engine::view::View;

/// More than this many side by side are too narrow to read.
const MOST_ACROSS: usize = 3;
/// In units. A stack of cards that would each get less is laid out in two columns.
const MIN_CARD_HEIGHT: i32 = 136;

/// The place of each of `count` cards. On a landscape screen, none is larger than `most` units.
pub fn cards(
    view: &View,
    room: Rect,
    count: usize,
    most: (i32, i32),
    gap: i32,
) -> impl Iterator<Item = Rect> + use<> {
    let is_too_flat =
        count > MOST_ACROSS && room.height / (count as i32) < view.px(MIN_CARD_HEIGHT);
    let (rows, (width, height)) = match count.div_ceil(MOST_ACROSS) {
        _ if view.size.is_portrait() && is_too_flat => (count.div_ceil(2), (480, 340)),
        _ if view.size.is_portrait() => (count, (480, 240)),
        1 => (1, most),
        rows => (rows, (480, 240)),
    };
    let columns = count.div_ceil(rows);
    let (room, gap) =
        (room.at_most(view.px_size(width * columns as i32, height * rows as i32)), view.px(gap));
    (0..count).map(move |index| room.cell(columns, rows, gap, index))
}
