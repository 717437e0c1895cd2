//! The high scores in attract mode.

use std::ops::Range;

use super::cards::cards;
use crate::arcade::context::Context;
use crate::arcade::records::{Entry, Table};
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Rect};
use crate::engine::motion::{ease_out, progress, scaled, scatter};
use crate::engine::scene::{Align, Scene, Style};
use crate::engine::view::View;
use crate::engine::widgets::{Form, panel};
use crate::games::{CLASSIC, Game};

/// The ranks on one page. Half as many are shown, larger, while no table has more.
const ROWS: usize = 10;

#[derive(Clone)]
pub struct HighScores {
    columns: Vec<Column>,
    /// They share the screen's time. Each is whether it is today's, and the ranks above it.
    pages: Vec<(bool, usize)>,
    event: Option<String>,
}

#[derive(Clone)]
struct Column {
    game: &'static Game,
    /// The key of its mode's name, unless that is the classic one.
    mode: Option<&'static str>,
    board: Option<u8>,
    /// Of all time, and of today.
    entries: [Vec<Entry>; 2],
}

impl HighScores {
    pub fn new(context: &Context, lap: u64) -> Self {
        let (books, keep) = (&context.books, context.config.scores.keep);
        let column = |game: &'static Game| {
            // A game's modes and boards take turns.
            let offer = context.config.game(game).offer(context.equipment);
            let is_offered = |table: &&Table| offer.find(&table.key.mode).is_some();
            let tables: Vec<_> = books.tables_of(game.name).filter(is_offered).collect();
            let Some(table) = tables.get(lap as usize % tables.len().max(1)) else {
                return Column { game, mode: None, board: None, entries: Default::default() };
            };
            let mode = offer.find(&table.key.mode).filter(|mode| mode.name != CLASSIC);
            let all_time =
                table.all_time.iter().take(keep).map(|entry| books.masked(entry)).collect();
            let today =
                table.on(books.today()).take(keep).map(|entry| books.masked(entry)).collect();
            let (mode, board) = (mode.map(|mode| mode.title), table.key.board);
            Column { game, mode, board, entries: [all_time, today] }
        };
        let columns = context.config.menu().map(column).collect();
        let event = context.config.scores.event.clone();
        let mut scores = Self { columns, pages: vec![(false, 0)], event };
        // Ranks below the first page get one page a lap between them.
        let lower = [false, true].into_iter().flat_map(|is_today| {
            (ROWS..scores.longest(is_today)).step_by(ROWS).map(move |above| (is_today, above))
        });
        let lower: Vec<_> = lower.collect();
        scores.pages.extend(lower.get((scatter(0, lap) * lower.len() as f32) as usize));
        // The tables of an event that lasts one day would be shown twice.
        let is_one_day = scores.columns.iter().all(|it| it.entries[0] == it.entries[1]);
        let is_repeat = scores.event.is_some() && is_one_day;
        scores.pages.extend((scores.longest(true) > 0 && !is_repeat).then_some((true, 0)));
        scores
    }

    fn longest(&self, is_today: bool) -> usize {
        let lengths = self.columns.iter().map(|column| column.entries[usize::from(is_today)].len());
        lengths.max().unwrap_or(0)
    }

    pub fn draw(&self, scene: &mut Scene, view: &View, length: Millis, invitation: Rect) {
        let (form, each) = (Form::new(view), (length / self.pages.len() as Millis).max(1));
        let page = ((view.now / each) as usize).min(self.pages.len() - 1);
        let ((is_today, above), age) = (self.pages[page], view.now - page as Millis * each);
        let heading = if is_today { "scores.today" } else { "scores.heading" };
        let event = self.event.as_deref().filter(|_| !is_today);
        form.draw_heading(scene, view, event.unwrap_or(view.word(heading)));

        let ranks = above..above + if self.longest(is_today) > ROWS / 2 { ROWS } else { ROWS / 2 };
        let bottom = invitation.y.min(form.buttons.bottom()) - view.px(10);
        let room = Rect { height: bottom - form.body.y, ..form.body };
        let places = cards(view, room, self.columns.len(), (300, 400), 10);
        for (column, rect) in self.columns.iter().zip(places) {
            let room = column.draw_heading(scene, view, rect, ranks.len() == ROWS);
            draw_entries(
                scene,
                view,
                room,
                (&column.entries[usize::from(is_today)], ranks.clone()),
                age,
            );
        }
    }
}

impl Column {
    /// Returns the room for the entries, which need more of it if the table `is_long`.
    fn draw_heading(&self, scene: &mut Scene, view: &View, rect: Rect, is_long: bool) -> Rect {
        panel(scene, view, rect);
        let mut room = rect.inset(view.px(12));
        let (picture, mut name);
        if is_long {
            name = room.cut_top(view.px(48));
            picture = name.cut_left(name.height);
        } else if room.width > room.height * 3 / 2 {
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
        room
    }
}

fn draw_entries(
    scene: &mut Scene,
    view: &View,
    room: Rect,
    (entries, ranks): (&[Entry], Range<usize>),
    age: Millis,
) {
    let columns = if ranks.len() == ROWS && room.width > room.height * 3 / 2 { 2 } else { 1 };
    let rows = ranks.len() / columns;
    for (place, index) in ranks.enumerate() {
        let row = room.cell(columns, 1, view.px(12), place / rows).cell(1, rows, 0, place % rows);
        let arrived = ease_out(progress(age.saturating_sub(40 * place as Millis), 260));
        let slide = Point::new(scaled(view.px(8), 1.0 - arrived), 0);
        scene.shifted(slide, |scene| draw_entry(scene, view, row, index + 1, entries.get(index)));
    }
}

fn draw_entry(scene: &mut Scene, view: &View, mut row: Rect, rank: usize, entry: Option<&Entry>) {
    if rank % 2 == 1 {
        scene.fill(row, Colour::LILAC.with_alpha(22));
    }
    row = row.inset_xy(view.px(6), row.height / 7);
    let colour = if rank == 1 { Colour::YELLOW } else { Colour::CREAM };
    let (place, style) = (row.cut_left(row.width / 7), Style::plain(view.px(20), colour));
    if rank == 1 {
        scene.text(place, '♛', Style::plain(view.px(16), colour));
    } else {
        scene.text(place, rank, Style::plain(view.px(16), Colour::LILAC));
    }
    // In a narrow table a long score needs the room more than the initials do.
    let (gap, share) = if row.width < view.px(130) { (2, 38) } else { (8, 46) };
    row.cut_left(view.px(gap));
    let Some(entry) = entry else {
        let (words, colour) = if rank == 1 {
            (view.word("scores.empty"), colour)
        } else {
            ("· · ·", Colour::VIOLET)
        };
        scene.text(row, words, Style::plain(view.px(18), colour).aligned(Align::Left));
        return;
    };
    scene.text(row.cut_left(row.width * share / 100), &entry.initials, style.aligned(Align::Left));
    scene.text(row, entry.score, style.aligned(Align::Right));
}
