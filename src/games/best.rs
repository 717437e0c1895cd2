//! The score to beat: today's best, and once that is passed the record.

use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::Rect;
use crate::engine::motion::{arc, phase, scaled};
use crate::engine::scene::{Align, Scene, Style};
use crate::engine::view::View;
use crate::engine::widgets::sparks;

/// How long passing a score is celebrated.
const CELEBRATION: Millis = 2000;

#[derive(Clone, Copy, Default)]
pub struct ScoresToBeat {
    /// As the table stood when the round began. Today's is left out if it is the record.
    today: Option<u32>,
    record: Option<u32>,
    score: u32,
    /// When the latest of the two was passed.
    passed_at: Option<Millis>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Best {
    Today(u32),
    Record(u32),
}

impl ScoresToBeat {
    pub fn new(today: Option<u32>, record: Option<u32>) -> Self {
        Self { today: today.filter(|&today| Some(today) < record), record, ..Self::default() }
    }

    pub fn at(self, score: u32) -> Self {
        Self { score, ..self }
    }

    /// The record stays, even once it has been passed.
    pub fn next(self) -> Option<Best> {
        let today = self.today.filter(|&today| self.score <= today);
        today.map(Best::Today).or(self.record.map(Best::Record))
    }

    pub fn is_record_broken(self) -> bool {
        self.record.is_some_and(|record| self.score > record)
    }

    /// Returns whether the new score passes one of the two.
    pub fn follow(&mut self, score: u32, now: Millis) -> bool {
        let before = std::mem::replace(&mut self.score, score);
        let mut bests = [self.today, self.record].into_iter().flatten();
        let passes = bests.any(|best| (before..score).contains(&best));
        self.passed_at = if passes { Some(now) } else { self.passed_at };
        passes
    }

    fn since_passed(self, now: Millis) -> Option<Millis> {
        self.passed_at.map(|at| now - at).filter(|&age| age < CELEBRATION)
    }

    pub fn is_celebrated(self, now: Millis) -> bool {
        self.since_passed(now).is_some() || self.is_record_broken()
    }

    /// The key of the words over the score, and their colour.
    pub fn caption(self, now: Millis) -> (&'static str, Colour) {
        match self.next() {
            _ if self.is_record_broken() => ("best.record", Colour::CREAM),
            _ if self.is_celebrated(now) => ("best.today", Colour::CREAM),
            Some(Best::Today(_)) => ("best.today", Colour::LILAC),
            _ => ("best.record", Colour::LILAC),
        }
    }

    /// The score to beat, `height` units high. Once it is passed, it is the player's own.
    pub fn draw_score(
        self,
        scene: &mut Scene,
        view: &View,
        room: Rect,
        (height, align): (i32, Align),
    ) {
        let style = |colour| Style::sticker(view.px(height), colour).aligned(align);
        let age = self.since_passed(view.now);
        let hop = age.map_or(0, |age| scaled(view.px(4), arc(phase(age, 400))));
        match self.next() {
            _ if self.is_celebrated(view.now) => {
                scene.text(room.moved(0, -hop), self.score, style(Colour::YELLOW))
            }
            Some(best) => scene.text(room, best.score(), style(Colour::CREAM)),
            None => scene.text(room, '–', style(Colour::LILAC)),
        };
        if let Some(age) = age {
            sparks::burst(scene, room.centre(), view.px(84), age % 700, age / 700);
        }
    }
}

impl Best {
    pub fn score(self) -> u32 {
        let (Self::Today(score) | Self::Record(score)) = self;
        score
    }
}
