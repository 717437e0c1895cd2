//! Game over: a last look at the board, and then the result.

use std::cmp::Ordering;

use super::letters::Letters;
use super::placing::draw_placing;
use super::play::Play;
use crate::arcade::context::Context;
use crate::arcade::records::{Finish, Placing};
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Rect};
use crate::engine::motion::{ease_out, progress};
use crate::engine::scene::{Align, Scene, Style};
use crate::engine::view::View;
use crate::engine::widgets::{Form, announce, meter, panel, sparks};
use crate::games::{Best, Ending, Round, Summary, versus};
use crate::input::Player;
use crate::input::chooser::{Button, Chooser, Page};

pub const AGAIN: &str = "again";
pub const SIGN: &str = "sign";
/// The longest that the board stays up after the end.
const LAST_LOOK: Millis = 1100;

#[derive(Clone)]
pub struct Over {
    pub round: Box<dyn Round>,
    pub round_began: Millis,
    summary: Summary,
    placing: Option<Placing>,
    /// The player who forfeited.
    absent: Option<Player>,
    may_sign: bool,
    signature: Option<Letters>,
    /// The game has only just ended, and the player has not been to the initials and back.
    pub is_new: bool,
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
        let (round_began, may_sign) = (play.began, placing.is_some());
        let mut over = Self { round_began, placing, may_sign, last_look, ..Self::of(play.round) };
        over.absent = play.absent;
        // A match's headline names its winner.
        if finish == Finish::TimeUp && !is_match {
            over.summary.headline = "over.time_up";
        }
        over
    }

    /// The result of a round, entered nowhere.
    pub fn of(round: Box<dyn Round>) -> Self {
        let (round_began, placing, absent, may_sign, signature, last_look) = Default::default();
        let summary = round.summary();
        Self {
            summary,
            round,
            round_began,
            placing,
            absent,
            may_sign,
            signature,
            is_new: true,
            last_look,
        }
    }

    /// The score, if it has placed and its player may still sign it.
    pub fn unsigned(&self) -> Option<Placing> {
        self.placing.filter(|_| self.may_sign)
    }

    /// Returns whether there was an offer to sign.
    pub fn withdraw_offer(&mut self) -> bool {
        std::mem::take(&mut self.may_sign)
    }

    pub fn after_initials(self, signature: Option<Letters>) -> Self {
        Self { signature, may_sign: false, is_new: false, last_look: 0, ..self }
    }

    fn is_record(&self) -> bool {
        self.placing.is_some_and(Placing::is_record)
    }

    pub fn page(&self, view: &View) -> Page {
        let form = Form::new(view);
        let (back, sign, mut forward) = form.three_buttons(view);
        if self.placing.is_none() {
            (_, forward) = form.back_and_forward(view);
        }
        let words = match self.summary.again {
            _ if self.round.standing().is_some() => "match.rematch",
            Some(again) if view.price == 0 => view.prompt(again),
            _ => "over.again",
        };
        let again = Button::new(AGAIN, forward).showing('↻', words, Colour::GREEN);
        let sign = Button::new(SIGN, sign).showing('♛', "over.sign", Colour::ORANGE);
        let mut buttons = vec![Button::exit(back).on_key('e'), again.on_key('r')];
        buttons.extend(self.unsigned().map(|_| sign));
        Page { tap_anywhere: self.summary.again.is_some(), ..Page::new(buttons, AGAIN) }
    }

    pub fn draw_last_look(&self, scene: &mut Scene, context: &Context, age: Millis) {
        let view = context.view(self.round_began);
        self.round.draw(scene, &view);
        // Over the board, and clear of the gauges beside it.
        let (mut board, corner) = (view.screen(), self.round.corner(&view));
        board.cut_right(if view.size.is_portrait() { 0 } else { corner.width });
        board.cut_top(if corner.y < corner.height { corner.bottom() } else { 0 });
        let is_upper = |at: Point| at.y < board.centre().y;
        let half = usize::from(self.round.point_of_interest(&view).is_some_and(is_upper));
        let room = board.cell(1, 2, 0, half).inset(view.px(36));
        announce(scene, &view, room, view.word(self.summary.headline), (age, Millis::MAX));
    }

    /// `view.now` counts from the end of the last look.
    pub fn draw(&self, scene: &mut Scene, view: &View) {
        let has_won = self.round.ended().is_some_and(|(ending, _)| ending == Ending::Won);
        if has_won || self.is_record() {
            sparks::confetti(scene, view, view.now);
        }
        let form = Form::new(view);
        form.draw_heading(scene, view, view.word(self.summary.headline));
        let (picture, figures) =
            form.body.split(if view.size.is_portrait() { 46 } else { 44 }, view.px(Form::GAP));
        self.round.draw_result(scene, view, picture, self.is_record());
        self.draw_figures(scene, view, figures.at_most(view.px_size(440, 300)));
    }

    /// `offer_left` is the share that remains of the time to sign.
    pub fn draw_buttons(&self, scene: &mut Scene, view: &View, chooser: &Chooser, offer_left: f32) {
        chooser.draw(scene, view);
        if let Some(sign) = chooser.buttons().iter().find(|button| button.name == SIGN) {
            let mut face = sign.rect.inset_xy(view.px(26), view.px(6));
            meter(scene, face.cut_bottom(view.px(4)), offer_left, Colour::CREAM);
            let corner = sign.rect.corner() + Point::new(view.px(12), view.px(8));
            sparks::burst(scene, corner, view.px(40), view.now % 1400, view.now / 1400);
        }
    }

    fn draw_figures(&self, scene: &mut Scene, view: &View, rect: Rect) {
        panel(scene, view, rect);
        let mut room = rect.inset(view.px(14));
        if let Some(standing) = self.round.standing() {
            if let Some(absent) = self.absent {
                let words = view.word(["match.first_left", "match.second_left"][absent as usize]);
                scene.text(
                    room.cut_bottom(view.px(34)),
                    words,
                    Style::plain(view.px(20), Colour::LILAC),
                );
            }
            return self.draw_match(scene, view, room, standing.winner);
        }
        if let Some(placing) = self.placing {
            draw_placing(scene, view, room.cut_bottom(view.px(44)), placing);
            room.cut_bottom(view.px(4));
        }
        self.draw_margin(scene, view, &mut room);
        let Some((&(caption, value), others)) = self.summary.figures.split_first() else { return };
        let line = view.px(34).min(room.height / 6);
        let lines = room.cut_bottom(line * others.len() as i32).at_most(view.px_size(300, 480));
        for (index, &(caption, value)) in others.iter().enumerate() {
            let mut row = lines.cell(1, others.len(), 0, index).inset_xy(0, line / 7);
            let number = Style::sticker(view.px(22), Colour::CREAM).aligned(Align::Right);
            scene.text(row.cut_right(row.width / 3), value, number);
            let style = Style::plain(view.px(19).min(line * 2 / 3), Colour::LILAC);
            scene.text(row, view.word(caption), style.aligned(Align::Left));
        }

        let mut room = room.at_most(view.px_size(480, 124));
        let (line, style) = (room.cut_top(view.px(26)), Style::plain(view.px(20), Colour::LILAC));
        match self.signature {
            Some(letters) => scene.text(line, letters, Style::sticker(view.px(21), Colour::CREAM)),
            None => scene.text(line, view.word(caption), style),
        };
        let counted =
            (f64::from(value) * f64::from(ease_out(progress(view.now + 200, 700)))) as u32;
        let number = room.inset_xy(view.px(6), room.height / 8).moved(0, -room.height / 24);
        let shown = if self.is_new { counted } else { value };
        scene.text(number, shown, Style::sticker(view.px(74), Colour::YELLOW));
    }

    fn draw_match(&self, scene: &mut Scene, view: &View, room: Rect, winner: Option<Player>) {
        for (player, &(name, count)) in Player::BOTH.into_iter().zip(&self.summary.figures) {
            let (index, has_lost) = (player as usize, winner == Some(player.other()));
            let mut side = room.at_most(view.px_size(440, 200)).cell(2, 1, view.px(16), index);
            let sign = side.cut_top(side.height * 28 / 100);
            scene.centred(versus::emblem(sign.height, player, !has_lost), sign.centre());
            let style = Style::sticker(view.px(22), versus::COLOURS[index]);
            scene.text(side.cut_top(view.px(44)), view.word(name), style);
            let style = Style::sticker(view.px(if has_lost { 48 } else { 74 }), Colour::CREAM);
            scene.text(side.inset(view.px(6)), count, style);
        }
    }

    /// Says how near the score came to the one to beat, in a line cut off `room`.
    fn draw_margin(&self, scene: &mut Scene, view: &View, room: &mut Rect) {
        let Some(best) = self.round.scores_to_beat().next() else { return };
        let score = self.round.score();
        let words = match (best, score.cmp(&best.score())) {
            (_, Ordering::Greater) => "best.beaten_by",
            (Best::Today(_), Ordering::Equal) => "best.level_with_today",
            (Best::Record(_), Ordering::Equal) => "best.level_with_record",
            (Best::Today(_), Ordering::Less) => "best.short_of_today",
            (Best::Record(_), Ordering::Less) => "best.short_of_record",
        };
        let words = view.words.with(words, score.abs_diff(best.score()));
        let style = Style::plain(view.px(18), Colour::TEAL.lighter(40));
        scene.text(room.cut_bottom(view.px(30)), words, style);
    }
}
