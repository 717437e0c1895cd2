//! The high scores in attract mode.

use super::cards::cards;
use crate::arcade::context::Context;
use crate::arcade::records::Entry;
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Rect};
use crate::engine::motion::{ease_out, progress, scaled};
use crate::engine::scene::{Align, Scene, Style};
use crate::engine::view::View;
use crate::engine::widgets::{Form, panel};
use crate::games::Game;

/// As many as can be read in passing.
const ROWS: usize = 5;

#[derive(Clone)]
pub struct HighScores(Vec<Column>);

#[derive(Clone)]
struct Column {
    game: &'static Game,
    /// The key of its mode's name, unless that is the classic one.
    mode: Option<&'static str>,
    board: Option<u8>,
    all_time: Vec<Entry>,
    today: Vec<Entry>,
}

impl HighScores {
    pub fn new(context: &Context, lap: u64) -> Self {
        let top = |entries: &mut dyn Iterator<Item = &Entry>| {
            entries.take(ROWS.min(context.config.scores.keep)).cloned().collect()
        };
        let column = |game: &'static Game| {
            let table = context.books.featured_table(game.name, lap);
            Column {
                game,
                mode: table
                    .and_then(|table| game.modes[1..].iter().find(|it| it.name == table.key.mode))
                    .map(|it| it.title),
                board: table.and_then(|table| table.key.board),
                all_time: table.map_or_else(Vec::new, |table| top(&mut table.all_time.iter())),
                today: table
                    .map_or_else(Vec::new, |table| top(&mut table.on(context.books.today()))),
            }
        };
        Self(context.config.menu().map(column).collect())
    }

    /// Today's tables, if anyone has played today, take the second half of `length`.
    pub fn draw(&self, scene: &mut Scene, view: &View, length: Millis, invitation: Rect) {
        let form = Form::new(view);
        let is_today =
            view.now >= length / 2 && self.0.iter().any(|column| !column.today.is_empty());
        form.draw_heading(
            scene,
            view,
            view.word(if is_today { "scores.today" } else { "scores.heading" }),
        );
        let age = if is_today { view.now - length / 2 } else { view.now };

        let bottom = invitation.y.min(form.buttons.bottom()) - view.px(10);
        let room = Rect { height: bottom - form.body.y, ..form.body };
        for (column, rect) in self.0.iter().zip(cards(view, room, self.0.len(), (300, 400), 10)) {
            let entries = if is_today { &column.today } else { &column.all_time };
            column.draw(scene, view, rect, entries, age);
        }
    }
}

impl Column {
    fn draw(&self, scene: &mut Scene, view: &View, rect: Rect, entries: &[Entry], age: Millis) {
        panel(scene, view, rect);
        let mut room = rect.inset(view.px(12));
        let (picture, mut name);
        if room.width > room.height * 3 / 2 {
            let mut side = room.cut_left(room.width * 42 / 100);
            room.cut_left(view.px(10));
            name = side.cut_bottom(view.px(46));
            picture = side;
        } else {
            let mut top = room.cut_top(room.height * 40 / 100);
            name = top.cut_bottom(view.px(46));
            picture = top;
        }
        (self.game.mascot)(scene, picture, view.now);
        let style = Style::sticker(view.px(22), self.game.colour.lighter(45));
        scene.text(name.cut_top(view.px(30)), view.word(self.game.title), style);
        let style = Style::plain(view.px(13), Colour::LILAC);
        let board = self.game.boards.as_ref().zip(self.board);
        let board = board.map(|(boards, number)| view.words.with(boards.words, number));
        match (self.mode.map(|title| view.word(title)), board) {
            (Some(mode), Some(board)) => {
                _ = scene.text(name, format_args!("{mode} · {board}"), style)
            }
            (Some(mode), None) => _ = scene.text(name, mode, style),
            (None, Some(board)) => _ = scene.text(name, board, style),
            (None, None) => {}
        }

        for index in 0..ROWS {
            let entry = entries.get(index);
            let arrived = ease_out(progress(age.saturating_sub(50 * index as Millis), 260));
            let slide = Point::new(scaled(view.px(8), 1.0 - arrived), 0);
            scene.shifted(slide, |scene| {
                draw_entry(scene, view, room.cell(1, ROWS, 0, index), index + 1, entry)
            });
        }
    }
}

fn draw_entry(scene: &mut Scene, view: &View, mut row: Rect, rank: usize, entry: Option<&Entry>) {
    if rank % 2 == 1 {
        scene.fill(row, Colour::LILAC.with_alpha(22));
    }
    row = row.inset_xy(view.px(6), view.px(2));
    let colour = if rank == 1 { Colour::YELLOW } else { Colour::CREAM };
    let (place, style) = (row.cut_left(row.width / 7), Style::plain(view.px(20), colour));
    if rank == 1 {
        scene.text(place, '♛', Style::plain(view.px(16), colour));
    } else {
        scene.text(place, rank, Style::plain(view.px(16), Colour::LILAC));
    }
    row.cut_left(view.px(8));
    let Some(entry) = entry else {
        let (words, colour) = if rank == 1 {
            (view.word("scores.empty"), colour)
        } else {
            ("· · ·", Colour::VIOLET)
        };
        scene.text(row, words, Style::plain(view.px(18), colour).aligned(Align::Left));
        return;
    };
    scene.text(row.cut_left(row.width * 46 / 100), &entry.initials, style.aligned(Align::Left));
    scene.text(row, entry.score, style.aligned(Align::Right));
}
