//! The coin, and the price on a button that buys.

use super::pill;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Rect, Size};
use crate::engine::paint::{Art, Canvas, Sheet};
use crate::engine::scene::{Scene, Style};
use crate::engine::view::View;

pub fn coin(side: i32) -> Art {
    static SHEET: Sheet = Sheet::new(include_str!("../../../assets/art/coin.svg"));
    fn paint(canvas: &mut Canvas, _: [u32; 4]) {
        SHEET.fit(canvas);
        SHEET.paint_whole(canvas);
    }
    Art::new(paint, Size::square(side), [])
}

/// Cuts a strip off the bottom of `room`, and shows the price of a game there.
pub fn price_tag(scene: &mut Scene, view: &View, room: &mut Rect) {
    let mut tag = room.cut_bottom(view.px(30)).at_most(view.px_size(146, 30));
    pill(scene, view, tag, Colour::NIGHT);
    scene.centred(coin(view.px(26)), tag.cut_left(tag.height).centre());
    tag.cut_right(view.px(9));
    let style = Style::plain(view.px(15), Colour::YELLOW);
    match view.price {
        price if tag.width < view.px(70) => scene.text(tag, format_args!("× {price}"), style),
        1 => scene.text(tag, view.word("cabinet.one_coin"), style),
        price => scene.text(tag, view.words.with("cabinet.coins", price), style),
    };
}
