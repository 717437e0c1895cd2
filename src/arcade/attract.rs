//! Attract mode's title and demos.

use super::board::featured_table;
use super::house::House;
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::Rect;
use crate::engine::motion::{arc, ease_out, overshoot, phase, progress, scaled};
use crate::engine::scene::{Scene, Style};
use crate::engine::view::{View, prompt};
use crate::engine::widgets::{panel, pill};
use crate::games::{Game, Replay, Round, Skill};

/// How long a finished demo stays up before another starts.
const ENCORE_AFTER: Millis = 1800;
/// Long enough for a snake to cross the board to its end.
const AFTER_LAST_ACTION: Millis = 4000;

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
    pub fn new(house: &mut House, game: &'static Game, index: usize) -> Self {
        let Some((initials, replay, mut round)) = champion(house, game) else {
            return Self::by_bot(house, game, index);
        };
        // A long run is joined late, so that it is the finish that is seen.
        let skipped =
            (replay.length + ENCORE_AFTER).saturating_sub(house.config.timings.attract_demo);
        round.advance_to(skipped, &mut Vec::new());
        Self { game, index, round, began: house.now, skipped, champion: Some(initials) }
    }

    fn by_bot(house: &mut House, game: &'static Game, index: usize) -> Self {
        let seed = house.demo_seeds.seed();
        let (lobby, view) = ((game.enter)(house.section(game)), house.view(house.now));
        let (mut round, mut skipped) =
            (lobby.round(&view, seed, Some(Skill::DEMO)), game.demo_from);
        round.advance_to(skipped, &mut Vec::new());
        if round.ended().is_some() {
            (round, skipped) = (lobby.round(&view, seed, Some(Skill::DEMO)), 0);
        }
        Self { game, index, round, began: house.now, skipped, champion: None }
    }

    pub fn view(&self, house: &House) -> View {
        let view = house.view(self.began);
        View { now: view.now + self.skipped, ..view }
    }

    pub fn next_change(&self) -> Option<Millis> {
        let in_round =
            self.round.ended().map(|(_, at)| at + ENCORE_AFTER).or(self.round.next_deadline());
        in_round.map(|time| time.saturating_add(self.began).saturating_sub(self.skipped))
    }

    pub fn catch_up(&mut self, house: &mut House) {
        let (now, heard) = (self.view(house).now, house.cues.len());
        self.round.advance_to(now, &mut house.cues);
        if !house.is_attract_heard() {
            house.cues.truncate(heard);
        }
        if self.round.ended().is_some_and(|(_, at)| at + ENCORE_AFTER <= now) {
            *self = Self::by_bot(house, self.game, self.index);
        }
    }

    /// `age` is how long the demo has been on.
    pub fn draw(&self, scene: &mut Scene, house: &House, age: Millis) {
        let view = self.view(house);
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

fn champion(house: &House, game: &Game) -> Option<(String, Replay, Box<dyn Round>)> {
    let entry = featured_table(house, game)?.all_time.first()?;
    let script = house.saved.replays.get(entry.replay.as_ref()?)?;
    let replay = Replay::parse(script)
        .ok()
        .filter(|replay| replay.game == game.name && replay.gives(entry.score))?;
    // A champion who walked away is not watched standing still.
    let last_action = replay.actions.last().map_or(0, |(at, _)| *at);
    let replay = Replay { length: replay.length.min(last_action + AFTER_LAST_ACTION), ..replay };
    let (_, round) = replay.round().ok()?;
    Some((entry.initials.clone(), replay, round))
}

/// Where the title and the scores put their invitation.
pub fn invitation_place(view: &View) -> Rect {
    let mut room = view.screen().at_most(view.px_size(900, 900)).inset(view.px(14));
    room.cut_bottom(view.px(60)).at_most(view.px_size(400, 60))
}

/// Says how to start. `is_passing` is for when it slides over other words.
pub fn invite(scene: &mut Scene, view: &View, rect: Rect, is_passing: bool) {
    let rect = rect.moved(0, -scaled(view.px(4), arc(phase(view.now, 900))));
    pill(scene, view, rect, Colour::CORAL);
    let style = Style::sticker(view.px(27), Colour::CREAM);
    let words = view.start_words(prompt!("invite").key(view.equipment));
    let room = rect.inset_xy(view.px(24), 0).moved(0, -view.px(2));
    scene.text(room, words, if is_passing { style.ornament(u8::MAX) } else { style });
}

pub fn draw_title(scene: &mut Scene, view: &View, house: &House) {
    let invitation = invitation_place(view);
    let mut room = view.screen().at_most(view.px_size(900, 900)).inset(view.px(22));
    room.height = invitation.y - view.px(12) - room.y;
    room.cut_top(view.px(34));
    let name = room.cut_top(room.height * 38 / 100);
    let drop = scaled(view.px(30), overshoot(progress(view.now, 500)) - 1.0);
    let style = Style::sticker(view.px(112), Colour::YELLOW).candy().dancing(view.now);
    match &house.config.owner_files.logo {
        Some(logo) => scene.logo(logo, name.moved(0, drop)),
        None => scene.paragraph(name.moved(0, drop), &house.config.cabinet.name, style),
    }

    room.cut_top(view.px(14));
    let count = house.games().count();
    for (index, game) in house.games().enumerate() {
        let place = if room.height < room.width * 3 / 4 {
            room.at_most(view.px_size(250 * count as i32, 240)).cell(count, 1, view.px(8), index)
        } else if index == 0 && count % 2 == 1 {
            // On a tall screen they stand in a heap: the odd one on top, the rest beneath.
            room.cell(1, 2.min(count), 0, 0)
        } else {
            room.cell(1, 1 + count % 2, 0, count % 2).cell(
                count - count % 2,
                1,
                view.px(8),
                index - count % 2,
            )
        };
        (game.mascot)(scene, place, view.now + 900 * index as Millis);
    }
    invite(scene, view, invitation, false);
}
