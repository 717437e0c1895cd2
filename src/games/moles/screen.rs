//! Whack-a-Mole's play screen.

use serde::Serialize;

use super::art::{self, Face, Mole, SWING};
use super::bot::MolesBot;
use super::field::Field;
use super::rules::{Event, Moles, Whack};
use super::settings::{Options, Settings};
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::equipment::HoleLamps;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::{arc, between, ease_out, fade_after, progress, scaled, wave};
use crate::engine::scene::{Scene, Style};
use crate::engine::view::{TARGET, View, prompt};
use crate::engine::widgets::{announce, panel, pill, sparks};
use crate::games::Skill;
use crate::games::round::{
    Bot, MatchWords, Plan, PlayScreen, Quit, RoundStatus, Rules, Start, Summary,
};
use crate::input::{Control, Input, Key, Phase, Player};

/// A button pressed this early is still the one that started the game.
const QUIT_GUARD: Millis = 500;
const PLAYER_COLOURS: [Colour; 2] = [Colour::YELLOW, Colour::SKY];
const DUEL_WORDS: MatchWords = MatchWords {
    players: ["moles.first", "moles.second"],
    wins: ["moles.first_wins", "moles.second_wins"],
    draw: "moles.draw",
    unit: "moles.hits",
};

/// The latest of each thing that happened to one player.
#[derive(Clone, Default)]
struct Marks {
    /// For each hole, the hit or the escape that last emptied it.
    holes: Vec<Option<(Event, Millis)>>,
    blow: Option<(Event, usize, Millis)>,
    hit_at: Option<Millis>,
    missed_at: Option<Millis>,
}

#[derive(Clone)]
pub struct MolesScreen {
    quit_buttons: Vec<Control>,
    marks: Vec<Marks>,
    levelled_at: Option<Millis>,
}

#[derive(Serialize)]
pub struct State {
    hits: u32,
    misses: u32,
    level: u32,
    active: usize,
    up_ms: Millis,
    stunned: bool,
    holes: Vec<HoleState>,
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
}

/// One player's share of the screen.
struct Side {
    field: Field,
    bar: Rect,
}

fn exit_corner(moles: &Moles, view: &View) -> Rect {
    let mut strip = view.screen().inset(view.px(6)).cut_bottom(view.px(TARGET));
    let is_between_bars = moles.players().len() > 1 && !view.size.is_portrait();
    if is_between_bars { strip.square() } else { strip.cut_right(view.px(TARGET)) }
}

/// The room that a duel's two fields share.
fn above_bars(view: &View) -> Rect {
    let bars = view.screen().inset(view.px(6)).cut_bottom(view.px(TARGET));
    Rect::new(0, 0, view.size.width, bars.y).inset(view.px(6))
}

fn side(moles: &Moles, view: &View, player: usize) -> Side {
    let (gap, corner, players) = (view.px(6), exit_corner(moles, view), moles.players().len());
    let mut room = view.screen().inset(gap);
    // One player's holes can come lower than the exit, where there is room for them beside it.
    let is_exit_aside = players == 1 && view.size.width >= view.px(700);
    let mut bar = room.cut_bottom(view.px(if is_exit_aside { 58 } else { TARGET }));
    if is_exit_aside {
        room = room.inset_xy(view.px(TARGET), 0);
    }
    // The bars lie as the fields do: side by side, or one above the other.
    let bar = match player {
        _ if view.size.is_portrait() => {
            bar.cut_left(corner.x - bar.x - gap).cell(1, players, gap / 2, player)
        }
        0 => bar.cut_left(corner.x - bar.x - gap),
        _ => bar.cut_right(bar.right() - corner.right() - gap),
    };
    let (columns, rows) = if view.size.is_portrait() { (1, players) } else { (players, 1) };
    Side {
        field: Field::new(room.cell(columns, rows, 2 * gap, player), moles.settings().holes),
        bar,
    }
}

fn age(now: Millis, moment: Option<Millis>) -> Millis {
    moment.map_or(Millis::MAX, |at| now - at)
}

impl MolesScreen {
    fn draw_holes(
        &self,
        moles: &Moles,
        scene: &mut Scene,
        view: &View,
        player: usize,
        is_over: bool,
    ) {
        let (field, now) = (side(moles, view, player).field, view.now);
        for (hole, mark) in self.marks[player].holes.iter().enumerate() {
            let mole = match (moles.showing(Whack { player, hole }), *mark) {
                (Some((since, until)), _) => {
                    let mole = Mole::rising(now - since, now + 700 * hole as Millis);
                    // Its last moments are a taunt, which warns that it is about to go.
                    let is_leaving = is_over || now + (until - since) / 5 >= until;
                    Some(if is_leaving { Mole { face: Face::Teasing, ..mole } } else { mole })
                }
                (None, Some((Event::Hit(_), at))) => Mole::struck(now - at),
                (None, Some((_, at))) => Mole::escaping(now - at),
                (None, None) => None,
            };
            if let Some((Event::Hit(_), at)) = *mark {
                // From behind the mole, so that its face is not lost among them.
                let head = field.centre(hole) - Point::new(0, field.radius / 3);
                sparks::burst(scene, head, field.radius * 7 / 4, now - at + 40, at);
            }
            art::hole(scene, field.centre(hole), field.radius, mole, now);
        }
        field.draw_keys(scene, view);
    }

    fn draw_blows(
        &self,
        moles: &Moles,
        scene: &mut Scene,
        view: &View,
        player: usize,
        plan: Option<Plan<Whack>>,
    ) {
        let (field, marks, now) = (side(moles, view, player).field, &self.marks[player], view.now);
        let since_blow = age(now, marks.blow.map(|(.., at)| at));
        let struck = field.centre(marks.blow.map_or(field.holes() / 2, |(_, hole, _)| hole));
        match plan {
            // A demo's hand stays in sight, and travels to the next hole in time for its blow.
            Some((at, next)) => {
                let next = next.filter(|whack| whack.hole < field.holes());
                let travel = since_blow.saturating_add(at.saturating_sub(now)).clamp(1, 260);
                let arrived = ease_out(1.0 - progress(at.saturating_sub(now), travel));
                let hand =
                    between(struck, next.map_or(struck, |whack| field.centre(whack.hole)), arrived);
                art::mallet(scene, hand, field.radius, since_blow, u8::MAX);
            }
            None if since_blow < SWING => {
                art::mallet(
                    scene,
                    struck,
                    field.radius,
                    since_blow,
                    fade_after(0.6, progress(since_blow, SWING)),
                );
            }
            None => {}
        }
        if let Some((Event::Strayed(_), ..)) = marks.blow.filter(|_| since_blow < 300) {
            let style = Style::sticker(field.radius * 2 / 3, Colour::CORAL);
            let rect = Rect::around(
                struck + Point::new(0, field.radius / 5),
                Size::square(2 * field.radius),
            );
            scene.text(rect, '✕', style.ornament(fade_after(0.7, progress(since_blow, 300))));
        }
        if now < moles.players()[player].stunned_until {
            sparks::dizzy(scene, struck - Point::new(0, field.radius), field.radius * 2 / 3, now);
        }
        for (hole, mark) in marks.holes.iter().enumerate() {
            if let Some((Event::Hit(_), at)) = *mark {
                let beside =
                    field.centre(hole) - Point::new(field.radius * 11 / 10, field.radius / 4);
                sparks::pop_up(scene, view, beside, "+1", now - at);
            }
        }
    }

    fn draw_bar(
        &self,
        moles: &Moles,
        scene: &mut Scene,
        view: &View,
        player: usize,
        clock: Millis,
    ) {
        let (bar, marks, tally) =
            (side(moles, view, player).bar, &self.marks[player], &moles.players()[player]);
        panel(scene, view, bar);
        let mut room = bar.inset_xy(view.px(14), view.px(7));

        // The game ends when this strip has drained, by misses or by time.
        let settings = moles.settings();
        let by_time = settings.time_limit.map_or(0.0, |limit| progress(clock, limit));
        let spent = progress(tally.misses.into(), settings.max_misses.into()).max(by_time);
        let mut strip = room.cut_bottom(view.px(6)).moved(0, -view.px(1)).inset_xy(view.px(4), 0);
        scene.fill(strip, Colour::INK);
        let left = strip.cut_left(scaled(strip.width, 1.0 - spent));
        scene.fill(left, if spent < 0.75 { Colour::TEAL } else { Colour::CORAL });

        let readings = [
            ("moles.hits", tally.hits, PLAYER_COLOURS[player], marks.hit_at),
            ("moles.misses", tally.misses, Colour::CORAL, marks.missed_at),
            ("cabinet.level", moles.level(), Colour::TEAL, self.levelled_at),
        ];
        for (index, (caption, value, colour, changed_at)) in readings.into_iter().enumerate() {
            let mut cell = room.cell(3, 1, view.px(4), index);
            let words = if cell.height > view.px(60) {
                cell.cut_top(view.px(30))
            } else {
                cell = cell.at_most(view.px_size(170, 60));
                cell.cut_left(cell.width * 58 / 100)
            };
            scene.text(words, view.word(caption), Style::plain(view.px(20), Colour::LILAC));
            let hop = scaled(view.px(4), arc(progress(age(view.now, changed_at), 200)));
            scene.text(cell.moved(0, -hop), value, Style::sticker(view.px(26), colour));
        }
    }
}

impl PlayScreen for MolesScreen {
    type Rules = Moles;
    type Options = Options;
    type State = State;

    fn settings(options: &Options, start: &Start) -> Settings {
        options.settings(options.holes(start.choices, start.view), start.header.players)
    }

    fn configure(&mut self, options: &Options) {
        self.quit_buttons.clone_from(&options.quit_buttons);
    }

    fn side_at(view: &View, at: Point) -> Player {
        let fence = above_bars(view).centre();
        let is_second = if view.size.is_portrait() { at.y >= fence.y } else { at.x >= fence.x };
        if is_second { Player::Two } else { Player::One }
    }

    fn new(moles: &Moles, _look: u8) -> Self {
        let marks = Marks { holes: vec![None; moles.settings().holes], ..Marks::default() };
        Self {
            quit_buttons: Vec::new(),
            marks: vec![marks; moles.players().len()],
            levelled_at: None,
        }
    }

    fn bot(skill: Skill, seed: u64) -> Box<dyn Bot<Moles>> {
        Box::new(MolesBot::new(skill, seed))
    }

    fn input(
        &mut self,
        moles: &Moles,
        view: &View,
        player: Player,
        input: Input,
        whacks: &mut Vec<Whack>,
    ) {
        let player = player as usize;
        let field = side(moles, view, player).field;
        let hole = match input {
            Input::Touch { phase: Phase::Down, at, .. } => field.hole_at(at),
            Input::Key { key: Key::Keypad(digit), pressed: true } => field.hole_for_keypad(digit),
            Input::Hole(hole) => Some(hole.into()).filter(|&hole| hole < field.holes()),
            _ => None,
        };
        whacks.extend(hole.map(|hole| Whack { player, hole }));
    }

    fn react(&mut self, now: Millis, event: Event) -> Option<&'static str> {
        if let Event::Hit(whack) | Event::Strayed(whack) | Event::Whiffed(whack) = event {
            self.marks[whack.player].blow = Some((event, whack.hole, now));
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

    fn quit(&self, control: Control, now: Millis) -> Quit {
        if now >= QUIT_GUARD && self.quit_buttons.contains(&control) {
            Quit::AtOnce
        } else {
            Quit::No
        }
    }

    fn has_exit_button(&self) -> bool {
        self.quit_buttons.contains(&Control::Back)
    }

    fn corner(&self, moles: &Moles, view: &View) -> Rect {
        exit_corner(moles, view)
    }

    fn draw(&self, moles: &Moles, scene: &mut Scene, view: &View, status: RoundStatus<Whack>) {
        let players = moles.players().len();
        art::meadow(scene, view.size);
        if players > 1 {
            let fence = if view.size.is_portrait() {
                view.px_size(2000, 10)
            } else {
                view.px_size(10, 2000)
            };
            pill(scene, view, above_bars(view).at_most(fence), Colour::CREAM);
        }
        for player in 0..players {
            self.draw_bar(moles, scene, view, player, status.ended.map_or(view.now, |(_, at)| at));
            self.draw_holes(moles, scene, view, player, status.ended.is_some());
        }
        for player in 0..players {
            self.draw_blows(moles, scene, view, player, status.plan);
            if players > 1 {
                let words = view.word(DUEL_WORDS.players[player]);
                announce(
                    scene,
                    view,
                    side(moles, view, player).field.rect.inset(view.px(40)),
                    words,
                    (view.now, 1200),
                );
            }
        }
        // Along the very top, where it hides the least of the moles.
        let top = view.screen().inset(view.px(12)).cut_top(view.px(44));
        let words = view.words.with("moles.level_up", moles.level());
        announce(scene, view, top, words, (age(view.now, self.levelled_at), 1100));
    }

    fn draw_result(&self, moles: &Moles, scene: &mut Scene, view: &View, rect: Rect) {
        let tally = &moles.players()[0];
        let face = if tally.hits > tally.misses { Face::Dazed } else { Face::Teasing };
        let height = 0.97 + 0.03 * wave(view.now, 800);
        art::portrait(scene, rect, Some(Mole { height, face }), view.now);
    }

    fn summary(&self, moles: &Moles) -> Summary {
        match moles.players() {
            [first, second] => Summary::of_match(&DUEL_WORDS, [first.hits, second.hits]),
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
        let of_player = |player: usize| {
            let (field, tally) = (side(moles, view, player).field, &moles.players()[player]);
            let holes = (0..field.holes()).map(|hole| {
                let (centre, up) =
                    (field.centre(hole), moles.would_hit(Whack { player, hole }, view.now));
                HoleState { x: centre.x, y: centre.y, radius: field.radius, up }
            });
            State {
                hits: tally.hits,
                misses: tally.misses,
                level: moles.level(),
                active: moles.active(),
                up_ms: moles.up_time(),
                stunned: view.now < tally.stunned_until,
                holes: holes.collect(),
                rival: None,
            }
        };
        State { rival: (moles.players().len() > 1).then(|| of_player(1).into()), ..of_player(0) }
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
