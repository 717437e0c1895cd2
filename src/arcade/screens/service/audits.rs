//! The service menu's page of plays and coins.

use crate::arcade::context::Context;
use crate::engine::colour::Colour;
use crate::engine::geometry::Rect;
use crate::engine::scene::{Align, Scene, Style};
use crate::engine::view::View;
use crate::engine::widgets::panel;

pub fn draw_audits(scene: &mut Scene, view: &View, body: Rect, context: &Context) {
    let rect = body.at_most(view.px_size(760, 300));
    panel(scene, view, rect);
    let (room, total) = (rect.inset(view.px(16)), &context.books.saved().ledger.total);
    let rows = context.config.menu().count() + 2;
    let (label, figure) =
        (Style::plain(view.px(17), Colour::LILAC), Style::plain(view.px(22), Colour::CREAM));
    let row = |index| {
        let mut row = room.cell(1, rows, 0, index);
        (
            row.cut_left(row.width * 28 / 100),
            [0, 1, 2, 3].map(|column| row.cell(4, 1, view.px(6), column)),
        )
    };
    for (cell, words) in row(0).1.into_iter().zip([
        "service.plays",
        "service.abandoned",
        "service.mean_length",
        "cabinet.score",
    ]) {
        scene.text(cell, view.word(words), label);
    }
    for (index, game) in context.config.menu().enumerate() {
        let ((name, cells), tally) =
            (row(index + 1), total.games.get(game.name).copied().unwrap_or_default());
        scene.text(name, view.word(game.title), figure.aligned(Align::Left));
        for (cell, value) in cells.into_iter().zip([
            tally.plays,
            tally.abandoned,
            tally.mean_seconds(),
            tally.mean_score(),
        ]) {
            scene.text(cell, value, figure);
        }
    }
    scene.text(
        room.cell(1, rows, 0, rows - 1),
        view.words.with("service.coins", total.coins),
        Style::plain(view.px(22), Colour::YELLOW),
    );
}
