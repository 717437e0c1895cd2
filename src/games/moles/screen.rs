//! The play screen of Classic and the duel.

use serde::Serialize;

use super::art::{self, DAZED, Face, Mole};
use super::bar::{Bar, draw_rope};
use super::bot::MolesBot;
use super::kind::Kind;
use super::layout::Layout;
use super::mallets::Mallets;
use super::rules::{Event, Moles, Whack};
use super::settings::{Options, Settings};
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::equipment::HoleLamps;
use crate::engine::geometry::{Point, Rect};
use crate::engine::motion::{ease_out, progress, wave};
use crate::engine::scene::Scene;
use crate::engine::view::{View, prompt};
use crate::engine::widgets::{pill, sparks};
use crate::games::Skill;
use crate::games::hud::HURRY;
use crate::games::round::{Bot, Outcome, PlayScreen, Quit, RoundStatus, Rules, Start, Summary};
use crate::games::versus::{self, MatchWords};
use crate::input::{Control, Input, Player};

/// How long each bar of a duel says whose it is, and how they play.
const INTRODUCTION: Millis = 2500;
const LEVEL_CHEER: Millis = 1200;

/// The latest of each thing that happened to one player.
#[derive(Clone, Default)]
struct Marks {
    /// For each hole, the hit or the escape that last emptied it.
    holes: Vec<Option<(Event, Millis)>>,
    hit_at: Option<Millis>,
    missed_at: Option<Millis>,
}

#[derive(Clone)]
pub struct MolesScreen {
    layout: Layout,
    mallets: Mallets,
    marks: Vec<Marks>,
    levelled_at: Option<Millis>,
    /// The next of a duel's last seconds to be heard, and its end.
    ticks: Option<(Millis, Millis)>,
}

#[derive(Serialize)]
pub struct State {
    hits: u32,
    misses: u32,
    level: u32,
    active: usize,
    up_ms: Millis,
    stunned: bool,
    time_left_ms: Option<Millis>,
    holes: Vec<HoleState>,
    /// The hole that the stick aims at.
    aim: Option<usize>,
    /// The second player's.
    #[serde(skip_serializing_if = "Option::is_none")]
    rival: Option<Box<State>>,
}

#[derive(Serialize)]
struct HoleState {
    x: i32,
    y: i32,
    radius: i32,
    /// A tap now would hit.
    up: bool,
    kind: Option<Kind>,
}

fn age(now: Millis, moment: Option<Millis>) -> Millis {
    moment.map_or(Millis::MAX, |at| now - at)
}

fn time_left(moles: &Moles, now: Millis) -> Option<Millis> {
    moles.settings().time_limit.map(|limit| limit.saturating_sub(now))
}

impl MolesScreen {
    fn players(&self) -> impl Iterator<Item = Player> + use<> {
        Player::BOTH.into_iter().take(self.layout.players)
    }

    fn draw_holes(
        &self,
        moles: &Moles,
        scene: &mut Scene,
        view: &View,
        player: Player,
        is_over: bool,
    ) {
        let (field, now) = (self.layout.field(view, player), view.now);
        for (hole, mark) in self.marks[player as usize].holes.iter().enumerate() {
            let mole = match (moles.showing(Whack { player: player as usize, hole }), *mark) {
                (Some(stay), _) => Some(Mole::up(stay, now, hole, is_over)),
                (None, Some((Event::Hit(_), at))) => Mole::struck(now - at),
                (None, Some((_, at))) => Mole::escaping(now - at),
                (None, None) => None,
            };
            if let Some((Event::Hit(_), at)) = *mark {
                art::stars(scene, field.centre(hole), field.radius, (now - at, at));
            }
            art::hole(scene, field.centre(hole), field.radius, mole, now);
        }
        field.draw_keys(scene, view, player);
    }

    fn draw_bar(
        &self,
        moles: &Moles,
        scene: &mut Scene,
        view: &View,
        player: Player,
        status: RoundStatus<Whack>,
    ) {
        let (marks, tally) = (&self.marks[player as usize], &moles.players()[player as usize]);
        let (settings, clock) = (moles.settings(), status.ended.map_or(view.now, |(_, at)| at));
        let (rect, is_duel) = (self.layout.bar(view, player), self.layout.players > 1);
        if is_duel && clock < INTRODUCTION {
            return versus::draw_introduction(scene, view, rect, player);
        }
        let by_time = settings.time_limit.map_or(0.0, |limit| progress(clock, limit));
        let by_misses = progress(tally.misses.into(), settings.max_misses.into());
        let bar =
            Bar::draw(scene, view, rect, if is_duel { 3 } else { 4 }, 1.0 - by_misses.max(by_time));

        let hits = (tally.hits, versus::COLOURS[player as usize], age(view.now, marks.hit_at));
        bar.reading(scene, view, (0, "moles.hits"), hits);
        let is_near_end = by_misses >= 0.8;
        if is_near_end {
            bar.highlight(scene, view, 1, Colour::CORAL);
        }
        let (colour, since_miss) = (
            if is_near_end { Colour::CREAM } else { Colour::CORAL },
            age(view.now, marks.missed_at),
        );
        let (misses, most) = (tally.misses, settings.max_misses);
        bar.reading(
            scene,
            view,
            (1, "moles.misses"),
            (format_args!("{misses}/{most}"), colour, since_miss),
        );

        // A new level is cheered here, where that hides no hole.
        let since_level = age(view.now, self.levelled_at);
        if since_level < LEVEL_CHEER {
            bar.highlight(scene, view, 2, Colour::TEAL);
            sparks::burst(scene, bar.cell(view, 2).centre(), view.px(80), since_level, 0);
        }
        let colour = if since_level < LEVEL_CHEER { Colour::YELLOW } else { Colour::TEAL };
        let hop = if since_level < LEVEL_CHEER { since_level % 400 } else { since_level };
        bar.reading(scene, view, (2, "cabinet.level"), (moles.level(), colour, hop));
        if is_duel {
            let sign = rect.corner() + Point::new(view.px(9), view.px(6));
            scene.centred(versus::emblem(view.px(28), player, true), sign);
        } else {
            bar.best(scene, view, 3, status.to_beat);
        }
    }

    fn draw_duel(&self, moles: &Moles, scene: &mut Scene, view: &View, clock: Millis) {
        let (rope, fields, _) = self.layout.bands(view);
        let fence =
            if view.size.is_portrait() { view.px_size(2000, 10) } else { view.px_size(10, 2000) };
        pill(scene, view, fields.inset(view.px(4)).at_most(fence), Colour::CREAM);
        // The latest hit of each is still pulling the knot over.
        let [first, second] = [0, 1].map(|player| {
            let pulled = ease_out(progress(age(view.now, self.marks[player].hit_at), 200));
            moles.players()[player].hits as f32 - 1.0 + pulled
        });
        draw_rope(scene, view, rope, second - first, time_left(moles, clock).unwrap_or(0));
    }
}

impl PlayScreen for MolesScreen {
    type Rules = Moles;
    type Options = Options;
    type State = State;

    const MATCH_WORDS: &MatchWords = &MatchWords {
        players: ["moles.first", "moles.second"],
        wins: ["moles.first_wins", "moles.second_wins"],
        draw: "moles.draw",
    };

    fn settings(options: &Options, start: &Start) -> Settings {
        options.settings(options.holes(start.choices, start.view), start.header.players)
    }

    fn configure(&mut self, options: &Options) {
        self.mallets.configure(options);
    }

    fn side_at(view: &View, at: Point) -> Player {
        let (_, fields, _) = Layout::new(9, 2).bands(view);
        versus::side_of(view, fields.centre(), at)
    }

    fn new(moles: &Moles, _look: u8) -> Self {
        let Settings { holes, players, time_limit, .. } = *moles.settings();
        let end = time_limit.filter(|_| players > 1);
        Self {
            layout: Layout::new(holes, players),
            mallets: Mallets::new(holes, players),
            marks: vec![Marks { holes: vec![None; holes], ..Marks::default() }; players],
            levelled_at: None,
            ticks: end.map(|end| (end.saturating_sub(HURRY), end)),
        }
    }

    fn bot(&self, player: Player, skill: Skill, seed: u64) -> Box<dyn Bot<Moles>> {
        Box::new(MolesBot::new(player, skill, self.mallets.bots_aiming(), seed))
    }

    fn input(
        &mut self,
        moles: &Moles,
        view: &View,
        player: Player,
        input: Input,
        whacks: &mut Vec<Whack>,
    ) {
        let hole = self.mallets.input(view, self.layout.field(view, player), player, input);
        let whack = hole.map(|hole| Whack { player: player as usize, hole });
        // To the rules its hole is already empty, but the player can still see the mole.
        let is_on_dazed = |whack: &Whack| {
            let mark = self.marks[whack.player].holes[whack.hole];
            matches!(mark, Some((Event::Hit(_), at)) if view.now < at + DAZED)
                && moles.showing(*whack).is_none()
        };
        whacks.extend(whack.filter(|whack| !is_on_dazed(whack)));
    }

    fn next_repeat(&self) -> Option<Millis> {
        self.ticks.map(|(next, _)| next)
    }

    fn repeat(&mut self, _: &Moles, now: Millis, _: &mut Vec<Whack>) -> Option<&'static str> {
        self.ticks = self.ticks.map(|(_, end)| (now + 1000, end)).filter(|(next, end)| next < end);
        Some("tick")
    }

    fn react(&mut self, now: Millis, event: Event) -> Option<&'static str> {
        if let Event::Hit(whack) | Event::Strayed(whack) | Event::Whiffed(whack) = event {
            self.mallets.note_blow(whack, now, matches!(event, Event::Strayed(_)));
        }
        Some(match event {
            Event::Rose { .. } => "mole-up",
            Event::Hit(Whack { player, hole }) => {
                let marks = &mut self.marks[player];
                (marks.holes[hole], marks.hit_at) = (Some((event, now)), Some(now));
                "mole-hit"
            }
            Event::Escaped(Whack { player, hole }) => {
                let marks = &mut self.marks[player];
                (marks.holes[hole], marks.missed_at) = (Some((event, now)), Some(now));
                "mole-miss"
            }
            Event::Strayed(_) | Event::Whiffed(_) => "mole-stray",
            Event::LevelUp => {
                self.levelled_at = Some(now);
                "level-up"
            }
        })
    }

    fn music(&self, moles: &Moles, now: Millis) -> Option<&'static str> {
        let is_climax = time_left(moles, now).is_some_and(|left| left <= HURRY);
        (self.layout.players > 1 && is_climax).then_some("moles-hurry")
    }

    fn quit(&self, control: Control, view: &View) -> Quit {
        self.mallets.quit(control, view)
    }

    fn has_exit_button(&self, view: &View) -> bool {
        self.mallets.has_exit_button(view)
    }

    fn corner(&self, _: &Moles, view: &View) -> Rect {
        self.layout.exit(view)
    }

    fn draw(&self, moles: &Moles, scene: &mut Scene, view: &View, status: RoundStatus<Whack>) {
        art::meadow(scene, view, Some(self.layout));
        if self.layout.players > 1 {
            self.draw_duel(moles, scene, view, status.ended.map_or(view.now, |(_, at)| at));
        }
        for player in self.players() {
            if status.plans[player as usize].is_none() {
                self.mallets.draw_aim(scene, view, self.layout.field(view, player), player);
            }
            self.draw_holes(moles, scene, view, player, status.ended.is_some());
            self.draw_bar(moles, scene, view, player, status);
        }
        for player in self.players() {
            let (field, index) = (self.layout.field(view, player), player as usize);
            let is_stunned = view.now < moles.players()[index].stunned_until;
            self.mallets.draw(scene, view, (field, player), status.plans[index], is_stunned);
            for (hole, mark) in self.marks[index].holes.iter().enumerate() {
                if let Some((Event::Hit(_), at)) = *mark {
                    sparks::pop_up(scene, view, field.beside(hole), "+1", view.now - at);
                }
            }
        }
    }

    fn draw_result(&self, _: &Moles, scene: &mut Scene, view: &View, rect: Rect, outcome: Outcome) {
        let face = if outcome.is_record || outcome.winner.is_some() {
            Face::Cheery
        } else {
            Face::Teasing
        };
        let mole = Mole { height: 0.97 + 0.03 * wave(view.now, 800), ..Mole::showing(face) };
        art::portrait(scene, rect, Some(mole), view.now);
        versus::draw_trophy(scene, view, rect, outcome);
    }

    fn summary(&self, moles: &Moles) -> Summary {
        match moles.players() {
            [first, second] => Summary::of_match(Self::MATCH_WORDS, [first.hits, second.hits]),
            players => Summary {
                headline: "over.game_over",
                figures: vec![
                    ("moles.hits", players[0].hits),
                    ("moles.misses", players[0].misses),
                    ("moles.final_level", moles.level()),
                ],
                again: Some(prompt!("moles.again")),
            },
        }
    }

    fn state(&self, moles: &Moles, view: &View) -> State {
        let of_player = |player: Player| {
            let (field, tally) =
                (self.layout.field(view, player), &moles.players()[player as usize]);
            let holes = (0..field.holes()).map(|hole| {
                let (centre, whack) = (field.centre(hole), Whack { player: player as usize, hole });
                HoleState {
                    x: centre.x,
                    y: centre.y,
                    radius: field.radius,
                    up: moles.would_hit(whack, view.now),
                    kind: moles.showing(whack).map(|_| Kind::Plain),
                }
            });
            State {
                hits: tally.hits,
                misses: tally.misses,
                level: moles.level(),
                active: moles.active(),
                up_ms: moles.up_time(),
                stunned: view.now < tally.stunned_until,
                time_left_ms: time_left(moles, view.now),
                holes: holes.collect(),
                aim: self.mallets.aim(view, player),
                rival: None,
            }
        };
        let rival = (self.layout.players > 1).then(|| of_player(Player::Two).into());
        State { rival, ..of_player(Player::One) }
    }

    fn board(&self, moles: &Moles) -> Option<u8> {
        Some(moles.settings().holes as u8)
    }

    fn lamps(&self, moles: &Moles) -> HoleLamps {
        std::array::from_fn(|hole| {
            hole < moles.settings().holes && moles.showing(Whack { player: 0, hole }).is_some()
        })
    }
}
