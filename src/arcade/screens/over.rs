//! Game over: a last look at the board, and then the result.

use super::initials::Initials;
use super::placing::draw_placing;
use super::play::Play;
use crate::arcade::context::Context;
use crate::arcade::records::{Finish, Placing};
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::Rect;
use crate::engine::motion::{ease_out, progress};
use crate::engine::scene::{Align, Scene, Style};
use crate::engine::view::View;
use crate::engine::widgets::{Form, announce, panel, sparks};
use crate::games::{Ending, Round, Summary};
use crate::input::chooser::{Button, Chooser, Page};

/// The longest that the board stays up after the end.
const LAST_LOOK: Millis = 1100;

#[derive(Clone)]
pub struct Over {
    pub round: Box<dyn Round>,
    pub round_began: Millis,
    summary: Summary,
    placing: Option<Placing>,
    /// How long the board stays up. It is within the lockout, so it holds nobody back.
    pub last_look: Millis,
}

impl Over {
    pub fn new(context: &mut Context, mut play: Play, finish: Finish) -> Self {
        let placing = play.finish(context, finish);
        let ending = play.round.ended().map_or(Ending::Left, |(ending, _)| ending);
        context.sound(match ending {
            _ if placing.is_some_and(Placing::is_record) => "record",
            Ending::Won => "win",
            Ending::Lost | Ending::Left => "game-over",
        });
        let lockout = context.config.timings.game_over_lockout;
        let is_expected = ending == Ending::Left && finish != Finish::TimeUp;
        let last_look = if is_expected { 0 } else { lockout.min(LAST_LOOK) };
        let is_match = play.round.header().players > 1;
        let mut over = Self { round_began: play.began, placing, last_look, ..Self::of(play.round) };
        // A match's headline names its winner.
        if finish == Finish::TimeUp && !is_match {
            over.summary.headline = "over.time_up";
        }
        over
    }

    /// The result of a round, entered nowhere.
    pub fn of(round: Box<dyn Round>) -> Self {
        Self { summary: round.summary(), round, round_began: 0, placing: None, last_look: 0 }
    }

    pub fn into_initials(self, now: Millis) -> Option<Initials> {
        self.placing.map(|placing| Initials::new(placing, self.round.score(), now))
    }

    pub fn page(&self, view: &View) -> Page {
        let (back, forward) = Form::new(view).back_and_forward(view);
        let words = self.summary.again.map_or("over.again", |again| again.key(view.equipment));
        let words = if view.needs_coin { "cabinet.insert_coin" } else { words };
        let again = Button::new("again", forward).showing('↻', words, Colour::GREEN);
        Page {
            buttons: vec![Button::exit(back).on_key('e'), again.on_key('r')],
            forward: "again",
            tap_anywhere: self.summary.again.is_some(),
        }
    }

    pub fn draw_last_look(&self, scene: &mut Scene, context: &Context, age: Millis) {
        let view = context.view(self.round_began);
        self.round.draw(scene, &view);
        // Over the board, and clear of the gauges beside it.
        let (mut board, corner) = (view.screen(), self.round.corner(&view));
        board.cut_right(if view.size.is_portrait() { 0 } else { corner.width });
        let middle = board.cut_top(board.height * 2 / 3).inset(view.px(36));
        announce(scene, &view, middle, view.word(self.summary.headline), (age, Millis::MAX));
    }

    /// `view.now` counts from the end of the last look.
    pub fn draw(&self, scene: &mut Scene, view: &View, chooser: &Chooser) {
        let has_won = self.round.ended().is_some_and(|(ending, _)| ending == Ending::Won);
        if has_won || self.placing.is_some_and(Placing::is_record) {
            sparks::confetti(scene, view, view.now);
        }
        let form = Form::new(view);
        form.draw_heading(scene, view, view.word(self.summary.headline));
        let (picture, figures) =
            form.body.split(if view.size.is_portrait() { 56 } else { 48 }, view.px(Form::GAP));
        self.round.draw_result(scene, view, picture);
        self.draw_figures(scene, view, figures.at_most(view.px_size(440, 300)));
        chooser.draw(scene, view);
    }

    fn draw_figures(&self, scene: &mut Scene, view: &View, rect: Rect) {
        panel(scene, view, rect);
        let mut room = rect.inset(view.px(14));
        if let Some(placing) = self.placing {
            draw_placing(scene, view, room.cut_bottom(view.px(46)), placing);
            room.cut_bottom(view.px(4));
        }
        let Some((&(caption, value), others)) = self.summary.figures.split_first() else { return };
        let line = view.px(36).min(room.height / 5);
        let lines = room.cut_bottom(line * others.len() as i32).at_most(view.px_size(300, 480));
        for (index, &(caption, value)) in others.iter().enumerate() {
            let mut row = lines.cell(1, others.len(), 0, index);
            let number = Style::sticker(view.px(22), Colour::CREAM).aligned(Align::Right);
            scene.text(row.cut_right(row.width / 3), value, number);
            scene.text(
                row,
                view.word(caption),
                Style::plain(view.px(19), Colour::LILAC).aligned(Align::Left),
            );
        }

        let mut room = room.at_most(view.px_size(480, 124));
        scene.text(
            room.cut_top(view.px(26)),
            view.word(caption),
            Style::plain(view.px(20), Colour::LILAC),
        );
        let counted =
            (f64::from(value) * f64::from(ease_out(progress(view.now + 200, 700)))) as u32;
        let number = room.inset(view.px(6)).moved(0, -view.px(3));
        scene.text(number, counted, Style::sticker(view.px(74), Colour::YELLOW));
    }
}
