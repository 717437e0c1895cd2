//! Attract mode's demos, and what it remembers from lap to lap.

use std::fmt::Display;

use super::invitation::invite;
use crate::arcade::context::Context;
use crate::config::{AttractSound, Config};
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::Rect;
use crate::engine::motion::{ease_out, progress, scaled};
use crate::engine::random::Random;
use crate::engine::scene::{Scene, Style};
use crate::engine::view::View;
use crate::engine::widgets::{panel, pill};
use crate::games::{CLASSIC, Choices, Game, Replay, Round, Skill};

/// With attract sound on "sometimes", one lap in this many is heard.
const SOMETIMES: u64 = 5;
/// How long a finished demo stays up before another starts.
const RESTART_AFTER: Millis = 1800;
/// How long each of the words over a demo stays.
const CAPTION: Millis = 3000;
/// Long enough for a round that is left alone to run into its end.
const AFTER_LAST_ACTION: Millis = 4000;

#[derive(Clone)]
pub struct Attract {
    /// The whole rounds of title, demos and scores shown so far.
    pub lap: u64,
    /// Apart from the players', so that a script's games do not depend on how long attract mode ran.
    seeds: Random,
    /// The games whose demos have panicked.
    pub broken: Vec<&'static str>,
    /// The game whose demo is being set up or advanced, which is to blame for a panic meanwhile.
    pub running: Option<&'static str>,
}

impl Attract {
    pub fn new(seed: u64) -> Self {
        Self { lap: 0, seeds: Random::new(seed), broken: Vec::new(), running: None }
    }

    pub fn is_heard(&self, config: &Config) -> bool {
        match config.sound.attract {
            AttractSound::Always => true,
            AttractSound::Sometimes => self.lap % SOMETIMES == 0,
            AttractSound::Never => false,
        }
    }

    /// Runs a demo's own code. `running` stays set if that panics.
    pub fn run<T>(&mut self, game: &Game, work: impl FnOnce(&mut Self) -> T) -> T {
        self.running = Some(game.name);
        let outcome = work(self);
        self.running = None;
        outcome
    }
}

#[derive(Clone)]
pub struct Demo {
    pub game: &'static Game,
    /// Its place in the list of games.
    pub index: usize,
    pub round: Box<dyn Round>,
    /// When the round began on the cabinet's clock, had it been shown from `skipped` on.
    pub began: Millis,
    skipped: Millis,
    /// The initials of the champion whose run this is.
    pub champion: Option<String>,
}

impl Demo {
    /// The champion's run if there is one that still replays, and otherwise a bot.
    pub fn new(
        context: &Context,
        attract: &mut Attract,
        game: &'static Game,
        index: usize,
    ) -> Self {
        let Some((initials, replay, mut round)) = champion(context, game, attract.lap) else {
            return Self::by_bot(context, attract, game, index);
        };
        show_scores_to_beat(context, &mut *round);
        // A long run is joined late, so that it is the finish that is seen.
        let skipped =
            (replay.length + RESTART_AFTER).saturating_sub(context.config.timings.attract_demo);
        round.advance_to(skipped, &mut Vec::new());
        Self { game, index, round, began: context.now, skipped, champion: Some(initials) }
    }

    fn by_bot(context: &Context, attract: &mut Attract, game: &'static Game, index: usize) -> Self {
        let seed = attract.seeds.seed();
        let (mode, _) = featured_mode(context, game, attract.lap);
        let (choices, view) = (Choices { mode, ..Choices::default() }, context.view(context.now));
        let new_round =
            || context.config.game(game).round(&choices, &view, seed, &[Skill::DEMO; 2]);
        let (mut round, mut skipped) = (new_round(), game.demo_from);
        round.advance_to(skipped, &mut Vec::new());
        if round.ended().is_some() {
            (round, skipped) = (new_round(), 0);
        }
        show_scores_to_beat(context, &mut *round);
        Self { game, index, round, began: context.now, skipped, champion: None }
    }

    pub fn view(&self, context: &Context) -> View {
        let view = context.view(self.began);
        View { now: view.now + self.skipped, ..view }
    }

    pub fn next_change(&self) -> Option<Millis> {
        let in_round =
            self.round.ended().map(|(_, at)| at + RESTART_AFTER).or(self.round.next_deadline());
        in_round.map(|time| time.saturating_add(self.began).saturating_sub(self.skipped))
    }

    pub fn catch_up(&mut self, context: &mut Context, attract: &mut Attract) {
        let (now, heard) = (self.view(context).now, context.cues.len());
        self.round.advance_to(now, &mut context.cues);
        if !attract.is_heard(&context.config) {
            context.cues.truncate(heard);
        }
        if self.round.ended().is_some_and(|(_, at)| at + RESTART_AFTER <= now) {
            *self = Self::by_bot(context, attract, self.game, self.index);
        }
    }

    /// `age` is how long the demo has been on.
    pub fn draw(&self, scene: &mut Scene, context: &Context, age: Millis) {
        let view = self.view(context);
        self.round.draw(scene, &view);
        let corner = self.round.corner(&view);
        panel(scene, &view, corner);
        let mut room = corner.inset(view.px(10));
        if let Some(initials) = &self.champion {
            let mut honours = room.cut_bottom(room.height * 62 / 100);
            let style = Style::sticker(view.px(20), Colour::YELLOW);
            scene.text(honours.cut_top(honours.height / 2), '♛', style.ornament(u8::MAX));
            scene.text(honours, initials, style);
        }
        scene.text(
            room,
            view.word("cabinet.demo"),
            Style::sticker(view.px(22), Colour::CORAL).dancing(view.now),
        );

        // The name and the invitation take turns, at whichever edge does not hold the score.
        let (mut screen, depth) = (view.screen(), view.px(62));
        let (strip, outward) = if corner.y < depth {
            (screen.cut_bottom(depth), 1)
        } else {
            (screen.cut_top(depth), -1)
        };
        let (turn, time) = (age / CAPTION, age % CAPTION);
        let shown =
            ease_out(progress(time, 250)) - progress(time.saturating_sub(CAPTION - 250), 250);
        let rect =
            strip.at_most(view.px_size(340, 50)).moved(0, scaled(outward * depth, 1.0 - shown));
        let offer = context.config.game(self.game).offer(view.equipment);
        match turn % 3 {
            1 if offer.modes().any(|mode| mode.players > 1) => {
                let words = view.word("match.two_can_play");
                draw_caption(scene, &view, rect, (format_args!("⚇ {words}"), Colour::VIOLET), shown)
            }
            0 | 1 => self.draw_name(scene, &view, rect, shown),
            _ => invite(scene, &view, rect, true),
        }
    }

    fn draw_name(&self, scene: &mut Scene, view: &View, rect: Rect, shown: f32) {
        let (name, colour) = (view.word(self.game.title), self.game.colour.darker(25));
        match self.game.mode(self.round.header().mode).ok().filter(|mode| mode.name != CLASSIC) {
            Some(mode) => {
                let mode = view.word(mode.title);
                draw_caption(scene, view, rect, (format_args!("{name} · {mode}"), colour), shown)
            }
            None => draw_caption(scene, view, rect, (name, colour), shown),
        }
    }
}

fn draw_caption(
    scene: &mut Scene,
    view: &View,
    rect: Rect,
    (words, colour): (impl Display, Colour),
    shown: f32,
) {
    pill(scene, view, rect, colour);
    let style = Style::sticker(view.px(25), Colour::CREAM);
    let style = if shown < 1.0 { style.ornament(u8::MAX) } else { style };
    scene.text(rect.inset_xy(view.px(22), 0).moved(0, -view.px(2)), words, style);
}

/// The modes on offer take turns. Also gives the number of turns that this one has had.
fn featured_mode(context: &Context, game: &Game, lap: u64) -> (&'static str, u64) {
    let modes: Vec<_> = context.config.game(game).offer(context.equipment).modes().collect();
    (modes[lap as usize % modes.len()].name, lap / modes.len() as u64)
}

fn show_scores_to_beat(context: &Context, round: &mut dyn Round) {
    let (header, books) = (round.header(), &context.books);
    let table = books.in_force().key(header.game, header.mode, round.board());
    round.set_scores_to_beat(books.scores_to_beat(table.as_ref()));
}

fn champion(context: &Context, game: &Game, lap: u64) -> Option<(String, Replay, Box<dyn Round>)> {
    let (mode, turn) = featured_mode(context, game, lap);
    let entry = context.books.featured_table(game.name, mode, turn)?.all_time.first()?;
    let script = context.books.saved().replays.get(entry.replay.as_ref()?)?;
    let replay = Replay::parse(script)
        .ok()
        .filter(|replay| replay.game == game.name && replay.gives(entry.score))?;
    // A champion who walked away is not watched standing still.
    let last_action = replay.actions.last().map_or(0, |(at, _)| *at);
    let replay = Replay { length: replay.length.min(last_action + AFTER_LAST_ACTION), ..replay };
    let (_, round) = replay.round().ok()?;
    Some((context.books.masked(entry).initials, replay, round))
}
