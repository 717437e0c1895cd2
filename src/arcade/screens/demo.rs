//! Attract mode's demos, and what it remembers from lap to lap.

use super::invitation::invite;
use crate::arcade::context::Context;
use crate::config::{AttractSound, Config};
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::motion::{ease_out, progress, scaled};
use crate::engine::random::Random;
use crate::engine::scene::{Scene, Style};
use crate::engine::view::View;
use crate::engine::widgets::panel;
use crate::games::{Choices, Game, Replay, Round, Skill};

/// With attract sound on "sometimes", one lap in this many is heard.
const SOMETIMES: u64 = 5;
/// How long a finished demo stays up before another starts.
const RESTART_AFTER: Millis = 1800;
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
        // A long run is joined late, so that it is the finish that is seen.
        let skipped =
            (replay.length + RESTART_AFTER).saturating_sub(context.config.timings.attract_demo);
        round.advance_to(skipped, &mut Vec::new());
        Self { game, index, round, began: context.now, skipped, champion: Some(initials) }
    }

    fn by_bot(context: &Context, attract: &mut Attract, game: &'static Game, index: usize) -> Self {
        let seed = attract.seeds.seed();
        // The modes for one player take turns.
        let modes: Vec<_> = game.modes.iter().filter(|mode| mode.players == 1).collect();
        let mode = modes[attract.lap as usize % modes.len()];
        let (choices, view) =
            (Choices { mode: mode.name, ..Choices::default() }, context.view(context.now));
        let new_round =
            || context.config.game(game).round(&choices, &view, seed, Some(Skill::DEMO));
        let (mut round, mut skipped) = (new_round(), game.demo_from);
        round.advance_to(skipped, &mut Vec::new());
        if round.ended().is_some() {
            (round, skipped) = (new_round(), 0);
        }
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

        // The invitation comes and goes, so that it never hides the game for long.
        let cycle = age % 6500;
        let shown = ease_out(progress(cycle.saturating_sub(3000), 300))
            - progress(cycle.saturating_sub(6200), 300);
        if shown > 0.0 {
            // It comes from whichever edge does not hold the score.
            let (mut screen, depth) = (view.screen(), view.px(70));
            let (strip, outward) = if corner.y < depth {
                (screen.cut_bottom(depth), 1)
            } else {
                (screen.cut_top(depth), -1)
            };
            let rect = strip.at_most(view.px_size(340, 54));
            invite(scene, &view, rect.moved(0, scaled(outward * depth, 1.0 - shown)), true);
        }
    }
}

fn champion(context: &Context, game: &Game, lap: u64) -> Option<(String, Replay, Box<dyn Round>)> {
    let entry = context.books.featured_table(game.name, lap)?.all_time.first()?;
    let script = context.books.saved().replays.get(entry.replay.as_ref()?)?;
    let replay = Replay::parse(script)
        .ok()
        .filter(|replay| replay.game == game.name && replay.gives(entry.score))?;
    // A champion who walked away is not watched standing still.
    let last_action = replay.actions.last().map_or(0, |(at, _)| *at);
    let replay = Replay { length: replay.length.min(last_action + AFTER_LAST_ACTION), ..replay };
    let (_, round) = replay.round().ok()?;
    Some((entry.initials.clone(), replay, round))
}
