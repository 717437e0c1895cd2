//! Rush's play screen.

use serde::Serialize;

use super::rules::{Event, HITS_PER_STEP, MOST_MULTIPLIER, Rush, Visitor};
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::equipment::HoleLamps;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::{progress, wave};
use crate::engine::scene::{Scene, Style};
use crate::engine::view::View;
use crate::engine::widgets::{disc, pointing_hand, ring, sparks};
use crate::games::hud::HURRY;
use crate::games::moles::art::{self, Face, Mole};
use crate::games::moles::bar::Bar;
use crate::games::moles::bot::MolesBot;
use crate::games::moles::field::Field;
use crate::games::moles::kind::Kind;
use crate::games::moles::layout::Layout;
use crate::games::moles::mallets::Mallets;
use crate::games::moles::rules::Whack;
use crate::games::moles::settings::Options;
use crate::games::moles::settings::rush::Settings;
use crate::games::round::{Bot, Outcome, PlayScreen, Quit, RoundStatus, Rules, Start, Summary};
use crate::games::{Skill, sounds, versus};
use crate::input::{Control, Input, Player};

/// For this long each special kind comes with a badge that says what to do about it.
const TEACHING: Millis = 15_000;
const STREAK_COLOURS: [Colour; MOST_MULTIPLIER as usize] =
    [Colour::CREAM, Colour::YELLOW, Colour::ORANGE, Colour::CORAL];

#[derive(Clone)]
pub struct RushScreen {
    layout: Layout,
    mallets: Mallets,
    /// For each hole, what last emptied it.
    marks: Vec<Option<(Event, Millis)>>,
    hit_at: Option<Millis>,
    multiplied_at: Option<Millis>,
    extended_at: Option<Millis>,
}

#[derive(Serialize)]
pub struct State {
    hits: u32,
    misses: u32,
    streak: u32,
    multiplier: u32,
    time_left_ms: Millis,
    active: usize,
    up_ms: Millis,
    stunned: bool,
    holes: Vec<HoleState>,
    aim: Option<usize>,
}

#[derive(Serialize)]
struct HoleState {
    x: i32,
    y: i32,
    radius: i32,
    /// A tap now would land on what is there.
    up: bool,
    kind: Option<Kind>,
}

fn age(now: Millis, moment: Option<Millis>) -> Millis {
    moment.map_or(Millis::MAX, |at| now - at)
}

fn draw_badge(scene: &mut Scene, field: Field, hole: usize, visitor: Visitor) {
    let (words, colour) = match visitor.kind {
        Kind::Helmet if visitor.bared_at.is_none() => ("×2", Colour::VIOLET),
        Kind::Gold => ("+5", Colour::TEAL),
        Kind::Hedgehog => ("✕", Colour::CORAL),
        Kind::Plain | Kind::Helmet => return,
    };
    let (at, side) =
        (field.centre(hole) + Point::new(field.radius, -field.radius / 2), field.radius * 8 / 10);
    scene.centred(disc(side, Colour::INK), at);
    scene.centred(disc(side * 88 / 100, colour), at);
    let style = Style::sticker(side * 4 / 10, Colour::CREAM).ornament(u8::MAX);
    scene.text(Rect::around(at, Size::square(side * 7 / 10)), words, style);
}

impl RushScreen {
    fn draw_hole(
        &self,
        rush: &Rush,
        scene: &mut Scene,
        field: Field,
        hole: usize,
        (now, is_over): (Millis, bool),
    ) {
        let (centre, mark) =
            (field.centre(hole), self.marks[hole].map(|(event, at)| (event, now - at)));
        let of_kind = |mole: Option<Mole>, kind| mole.map(|mole| Mole { kind, ..mole });
        let mole = match (rush.holes()[hole], mark) {
            (Some(Visitor { bared_at: Some(at), .. }), _) if now < at + 110 => {
                Mole::struck(now - at)
            }
            (Some(Visitor { kind, since, until, bared_at }), _) => {
                let kind = if bared_at.is_some() { Kind::Plain } else { kind };
                of_kind(Some(Mole::up((since, until), now, hole, is_over)), kind)
            }
            (None, Some((Event::Hit { kind: Kind::Gold, .. }, age))) => {
                of_kind(Mole::struck(age), Kind::Gold)
            }
            (None, Some((Event::Hit { .. }, age))) => Mole::struck(age),
            (None, Some((Event::Pricked(_), age))) => of_kind(Mole::struck(age), Kind::Hedgehog),
            (None, Some((Event::Escaped(_, kind), age))) => of_kind(Mole::escaping(age), kind),
            (None, _) => None,
        };
        if let Some((Event::Hit { .. }, age)) = mark {
            art::stars(scene, centre, field.radius, (age, now - age));
        }
        art::hole(scene, centre, field.radius, mole, now);
        if let Some(visitor) = rush.holes()[hole] {
            if let Some(at) = visitor.bared_at {
                art::flying_helmet(scene, centre, field.radius, now - at);
            }
            if visitor.since < TEACHING {
                draw_badge(scene, field, hole, visitor);
            }
        }
    }

    fn draw_bar(&self, rush: &Rush, scene: &mut Scene, view: &View, status: RoundStatus<Whack>) {
        let (now, left) = (view.now, rush.time_left(status.ended.map_or(view.now, |(_, at)| at)));
        let share = progress(left, rush.settings().options.length);
        let bar = Bar::draw(scene, view, self.layout.bar(view, Player::One), 4, share);
        bar.reading(
            scene,
            view,
            (0, "cabinet.score"),
            (rush.score(), Colour::YELLOW, age(now, self.hit_at)),
        );

        let (multiplier, since_raised) = (rush.multiplier(), age(now, self.multiplied_at));
        let colour = STREAK_COLOURS[multiplier as usize - 1];
        bar.reading(
            scene,
            view,
            (1, "cabinet.streak"),
            (format_args!("×{multiplier}"), colour, since_raised),
        );
        sparks::burst(scene, bar.cell(view, 1).centre(), view.px(80), since_raised, 0);

        let since_extended = age(now, self.extended_at);
        let (colour, beat) = match left {
            1..=HURRY => (Colour::CORAL, (HURRY - left) % 1000),
            _ => (Colour::TEAL, since_extended),
        };
        bar.reading(scene, view, (2, "cabinet.time"), (left.div_ceil(1000), colour, beat));
        let (clock, seconds) =
            (bar.cell(view, 2).centre(), rush.settings().options.bonus_time.div_ceil(1000));
        sparks::burst(scene, clock, view.px(110), since_extended, 1);
        let words = view.words.with("cabinet.seconds", Signed(seconds));
        sparks::pop_up(scene, view, clock - Point::new(0, view.px(24)), words, since_extended / 2);
        bar.best(scene, view, 3, status.to_beat);
    }

    /// Beside the holes, where there is room: a ring that fills toward the next multiplier.
    fn draw_streak(&self, rush: &Rush, scene: &mut Scene, view: &View, field: Field) {
        let (side, multiplier) = (view.px(88), rush.multiplier());
        if field.rect.x < side + view.px(8) || rush.streak == 0 {
            return;
        }
        let (at, colour) = (
            Point::new(field.rect.x / 2, field.rect.centre().y),
            STREAK_COLOURS[multiplier as usize - 1],
        );
        let steps =
            if multiplier == MOST_MULTIPLIER { HITS_PER_STEP } else { rush.streak % HITS_PER_STEP };
        scene.centred(disc(side - view.px(4), Colour::NIGHT), at);
        scene.centred(ring(side, progress(steps.into(), HITS_PER_STEP.into()), colour), at);
        let style = Style::sticker(view.px(28), colour).ornament(u8::MAX);
        scene.text(Rect::around(at, Size::square(side)), format_args!("×{multiplier}"), style);
    }
}

struct Signed(Millis);

impl std::fmt::Display for Signed {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "+{}", self.0)
    }
}

impl PlayScreen for RushScreen {
    type Rules = Rush;
    type Options = Options;
    type State = State;

    fn settings(options: &Options, start: &Start) -> Settings {
        Settings { holes: options.holes(start.choices, start.view), options: options.rush }
    }

    fn configure(&mut self, options: &Options) {
        self.mallets.configure(options);
    }

    fn new(rush: &Rush, _look: u8) -> Self {
        let holes = rush.settings().holes;
        Self {
            layout: Layout { headroom: 18, ..Layout::new(holes, 1) },
            mallets: Mallets::new(holes, 1),
            marks: vec![None; holes],
            hit_at: None,
            multiplied_at: None,
            extended_at: None,
        }
    }

    fn bot(&self, player: Player, skill: Skill, seed: u64) -> Box<dyn Bot<Rush>> {
        Box::new(MolesBot::new(player, skill, self.mallets.bots_aiming(), seed))
    }

    fn input(
        &mut self,
        _: &Rush,
        view: &View,
        player: Player,
        input: Input,
        whacks: &mut Vec<Whack>,
    ) {
        let hole = self.mallets.input(view, self.layout.field(view, player), player, input);
        whacks.extend(hole.map(|hole| Whack { player: 0, hole }));
    }

    fn react(&mut self, now: Millis, event: Event) -> Option<&'static str> {
        use Event::*;
        if let Hit { hole, .. } | Clanged(hole) | Pricked(hole) | Strayed(hole) | Whiffed(hole) =
            event
        {
            self.mallets.note_blow(
                Whack { player: 0, hole },
                now,
                matches!(event, Strayed(_) | Pricked(_)),
            );
        }
        if let Hit { hole, .. } | Pricked(hole) | Escaped(hole, _) = event {
            self.marks[hole] = Some((event, now));
        }
        match event {
            Hit { .. } => self.hit_at = Some(now),
            Multiplied(_) => self.multiplied_at = Some(now),
            Extended => self.extended_at = Some(now),
            _ => {}
        }
        Some(match event {
            Rose => "mole-up",
            Hit { kind: Kind::Gold, .. } => "mole-gold",
            Hit { .. } => "mole-hit",
            Clanged(_) => "mole-helmet",
            Pricked(_) => "mole-prick",
            // So many get away that their jeers would drown the rest.
            Escaped(..) => return None,
            Strayed(_) | Whiffed(_) => "mole-stray",
            Multiplied(multiplier) => sounds::streak(multiplier + 1),
            Extended => "level-up",
            Ticked => "tick",
        })
    }

    fn music(&self, rush: &Rush, now: Millis) -> Option<&'static str> {
        Some(if rush.time_left(now) <= HURRY { "moles-hurry" } else { "moles-rush" })
    }

    fn quit(&self, control: Control, view: &View) -> Quit {
        self.mallets.quit(control, view)
    }

    fn has_exit_button(&self, view: &View) -> bool {
        self.mallets.has_exit_button(view)
    }

    fn corner(&self, _: &Rush, view: &View) -> Rect {
        self.layout.exit(view)
    }

    fn draw(&self, rush: &Rush, scene: &mut Scene, view: &View, status: RoundStatus<Whack>) {
        let (field, now, [plan, _]) =
            (self.layout.field(view, Player::One), view.now, status.plans);
        art::meadow(scene, view, Some(self.layout));
        self.draw_streak(rush, scene, view, field);
        if plan.is_none() {
            self.mallets.draw_aim(scene, view, field, Player::One);
        }
        (0..field.holes()).for_each(|hole| {
            self.draw_hole(rush, scene, field, hole, (now, status.ended.is_some()))
        });
        field.draw_keys(scene, view, Player::One);
        self.draw_bar(rush, scene, view, status);
        self.mallets.draw(scene, view, (field, Player::One), plan, now < rush.stunned_until);
        for (hole, mark) in self.marks.iter().enumerate() {
            if let Some((Event::Hit { points, .. }, at)) = *mark {
                sparks::pop_up(scene, view, field.beside(hole), Signed(points.into()), now - at);
            }
        }
        let is_lost =
            rush.hits == 0 && plan.is_none() && status.ended.is_none() && view.equipment.touch;
        let first =
            rush.holes().iter().position(|it| it.is_some_and(|it| it.kind != Kind::Hedgehog));
        if let Some(hole) = first.filter(|_| is_lost) {
            let lift = (field.radius as f32 * (0.2 + 0.15 * wave(now, 500))) as i32;
            pointing_hand(
                scene,
                field.centre(hole) + Point::new(lift, lift),
                field.radius * 5 / 4,
                u8::MAX,
            );
        }
    }

    fn draw_result(&self, _: &Rush, scene: &mut Scene, view: &View, rect: Rect, outcome: Outcome) {
        let kind = if outcome.is_record { Kind::Gold } else { Kind::Helmet };
        let mole = Mole { height: 0.97 + 0.03 * wave(view.now, 800), kind, face: Face::Cheery };
        art::portrait(scene, rect, Some(mole), view.now);
        versus::draw_trophy(scene, view, rect, outcome);
    }

    fn summary(&self, rush: &Rush) -> Summary {
        Summary {
            headline: if rush.ending().is_some() { "over.time_up" } else { "over.game_over" },
            figures: vec![
                ("cabinet.score", rush.score()),
                ("moles.hits", rush.hits),
                ("moles.best_streak", rush.best_streak),
            ],
            again: None,
        }
    }

    fn state(&self, rush: &Rush, view: &View) -> State {
        let (field, stunned) =
            (self.layout.field(view, Player::One), view.now < rush.stunned_until);
        let holes = rush.holes().iter().enumerate().map(|(hole, visitor)| {
            let (Point { x, y }, kind) = (field.centre(hole), visitor.map(|visitor| visitor.kind));
            HoleState { x, y, radius: field.radius, up: kind.is_some() && !stunned, kind }
        });
        State {
            hits: rush.hits,
            misses: rush.misses,
            streak: rush.streak,
            multiplier: rush.multiplier(),
            time_left_ms: rush.time_left(view.now),
            active: rush.holes().iter().flatten().count(),
            up_ms: rush.up_time(view.now),
            stunned,
            holes: holes.collect(),
            aim: self.mallets.aim(view, Player::One),
        }
    }

    fn board(&self, rush: &Rush) -> Option<u8> {
        Some(rush.settings().holes as u8)
    }

    /// A hedgehog's hole stays dark, since a lamp asks to be pressed.
    fn lamps(&self, rush: &Rush) -> HoleLamps {
        let is_lit = |visitor: &Visitor| visitor.kind != Kind::Hedgehog;
        std::array::from_fn(|hole| {
            rush.holes().get(hole).is_some_and(|it| it.as_ref().is_some_and(is_lit))
        })
    }
}
