//! The service menu's page of what should be in the cash box.

use crate::arcade::context::Context;
use crate::engine::colour::Colour;
use crate::engine::geometry::Rect;
use crate::engine::scene::{Scene, Style};
use crate::engine::view::View;
use crate::engine::widgets::{coin, panel};

/// Once it `is_emptied` the figure stays up, for the owner to write down.
pub fn draw_cash_box(
    scene: &mut Scene,
    view: &View,
    body: Rect,
    context: &Context,
    is_emptied: bool,
) {
    let ledger = &context.books.saved().ledger;
    let mut collections = ledger.collections.iter().rev();
    let this = is_emptied.then(|| collections.next()).flatten();
    let coins = this.map_or(ledger.uncollected(), |this| this.figures).coins();

    let rect = body.at_most(view.px_size(700, 260));
    panel(scene, view, rect);
    let mut room = rect.inset(view.px(18));
    let heading = if is_emptied { "service.collected" } else { "service.in_the_box" };
    let (plain, small) =
        (Style::plain(view.px(26), Colour::CREAM), Style::plain(view.px(17), Colour::LILAC));
    scene.text(room.cut_top(view.px(40)), view.word(heading), plain);
    let question = room.cut_bottom(view.px(40));
    if !is_emptied {
        scene.text(question, view.word("service.collect_question"), plain);
    }
    let since = room.cut_bottom(view.px(30));
    if let Some(last) = collections.next() {
        scene.text(since, view.words.with("service.since", &last.at), small);
    }
    let digits = coins.checked_ilog10().unwrap_or(0) as i32 + 1;
    let mut figure = room.at_most(view.px_size(80 + 52 * digits, 90));
    scene.centred(coin(view.px(60)), figure.cut_left(view.px(70)).centre());
    scene.text(figure, coins, Style::sticker(view.px(60), Colour::YELLOW));
}
