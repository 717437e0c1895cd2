//! Race's play screen.

use serde::Serialize;

use super::bot::RaceBot;
use super::rules::{Event, Phase, RESULT, Race, Run};
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Rect};
use crate::engine::motion::{arc, phase, scaled};
use crate::engine::scene::{Scene, Style};
use crate::engine::view::View;
use crate::engine::widgets::{Keys, announce, pill, shadow, sparks};
use crate::games::hud::{Grid, Hud};
use crate::games::labyrinth::art::{self, Outfit, Pose};
use crate::games::labyrinth::clock::LAST_SECONDS;
use crate::games::labyrinth::dungeon::{self, Stone};
use crate::games::labyrinth::figure::{self, Figure, Mood};
use crate::games::labyrinth::mode_settings::RaceSettings;
use crate::games::labyrinth::settings::Options;
use crate::games::labyrinth::state::MazeState;
use crate::games::labyrinth::steering::Steering;
use crate::games::labyrinth::wayfinder::Wayfinder;
use crate::games::round::{Bot, Outcome, PlayScreen, RoundStatus, Rules, Start, Summary};
use crate::games::versus::{self, COLOURS, WORDS};
use crate::games::{Skill, sounds};
use crate::input::{Input, Player};

/// The players' colours, dark enough to show on the floor.
const PRINTS: [Colour; 2] = [Colour::rgb(0xd9650a), Colour::rgb(0x1668d6)];
/// The cards that say who is who, and how to steer, keep off the maze for this long on each side of
/// the first start.
const CLEAR_VIEW: Millis = 1000;

#[derive(Clone, Default)]
pub struct RaceScreen {
    steerings: [Steering; 2],
    figures: [Figure; 2],
    has_moved: [bool; 2],
}

/// One player's view of the race.
#[derive(Serialize)]
struct Side {
    level: u32,
    #[serde(flatten)]
    maze: MazeState,
    time_left_ms: Millis,
    running: bool,
    steps_to_go: u16,
}

#[derive(Serialize)]
pub struct State {
    #[serde(flatten)]
    first: Side,
    rival: Side,
    starts_in_ms: Option<Millis>,
}

fn grid(race: &Race, view: &View) -> Grid {
    Grid::new(view, Hud::new(view).field, race.maze().size())
}

fn is_introducing(race: &Race, now: Millis) -> bool {
    race.round() == 1 && race.starts_in(now).is_some_and(|left| left > CLEAR_VIEW)
}

/// The two explorers, who run at a chest from either side.
pub fn picture(scene: &mut Scene, rect: Rect, now: Millis) {
    let rect = rect.square();
    let at = |x, y| rect.corner() + Point::new(rect.width * x / 100, rect.width * y / 100);
    art::treasure(scene, at(50, 33), rect.width * 50 / 100, false, now);
    for (player, x) in Player::BOTH.into_iter().zip([23, 77]) {
        let now = now + 170 * player as Millis;
        let hop = Point::new(0, scaled(rect.width, 0.03 * arc(phase(now, 340))));
        let (side, pose) = (rect.width * 56 / 100, Pose::stride(now / 340));
        let runner = art::dressed(Outfit::of(player), side, pose, player == Player::Two);
        scene.centred(runner, at(x, 68) - hop);
    }
}

fn draw_gauges(race: &Race, scene: &mut Scene, view: &View, clock: Millis) {
    let hud = Hud::new(view);
    for (player, place) in Player::BOTH.into_iter().zip([0, 2]) {
        let wins = (race.wins()[player as usize], race.settings().wins);
        hud.wins(scene, view, (place, 3), player, wins);
    }
    hud.clock(scene, view, (1, 3), race.time_left(clock));
}

/// The count to the start and each round's result, clear of the chest.
fn draw_calls(race: &Race, scene: &mut Scene, view: &View, grid: Grid) {
    let (age, board) = (view.now - race.phase_began(), grid.rect);
    let above = Point::new(0, grid.cell / 2 + view.px(54));
    let room = Rect::around(board.centre() - above, view.px_size(420, 60));
    match (race.phase(), race.starts_in(view.now)) {
        (_, Some(left)) => {
            let second = left.div_ceil(1000);
            announce(scene, view, room, second, (second * 1000 - left, 800));
        }
        (Phase::Decided(winner), _) => {
            let (words, colour) = winner.map_or((WORDS.draw, Colour::CREAM), |player| {
                (WORDS.players[player as usize], COLOURS[player as usize])
            });
            sparks::burst(scene, board.centre(), view.px(130), age, race.phase_began());
            let plate = room.at_most(view.px_size(250, 56)).moved(0, -grid.cell / 4);
            if age < RESULT && race.ending().is_none() {
                pill(scene, view, plate, Colour::NIGHT);
                let style = Style::sticker(view.px(32), colour).dancing(view.now);
                let mut plate = plate.inset_xy(view.px(16), view.px(8));
                if let Some(player) = winner {
                    let sign = plate.cut_right(plate.height);
                    scene.centred(versus::emblem(sign.height, player, true), sign.centre());
                }
                scene.text(plate, view.word(words), style);
            }
        }
        _ => announce(scene, view, room, view.word("cabinet.go"), (age, 600)),
    }
}

impl RaceScreen {
    fn draw_player(
        &self,
        race: &Race,
        scene: &mut Scene,
        (view, grid): (&View, Grid),
        player: Player,
    ) {
        let (runner, index) = (race.runner(player), player as usize);
        let mood = match race.phase() {
            Phase::Decided(Some(winner)) if winner == player => Mood::Glad,
            Phase::Decided(_) => Mood::Beaten,
            _ => Mood::Keen,
        };
        if race.phase() == Phase::Looking {
            let halo = art::lamplight(grid.cell * 2, COLOURS[index]);
            scene.centred(halo, grid.centre_of(runner.at()));
        }
        if mood == Mood::Keen {
            figure::draw_choices(scene, (view, grid), (race.maze(), runner), COLOURS[index]);
        }
        self.figures[index].draw(scene, (view, grid), runner, (Outfit::of(player), mood));
        let is_late = race.phase() == Phase::Running && view.now >= race.phase_began() + CLEAR_VIEW;
        if is_introducing(race, view.now) || (is_late && !self.has_moved[index]) {
            let controls = (versus::device_of(view, player), [Keys::Letters, Keys::Arrows][index]);
            figure::draw_lesson(scene, (view, grid), (race.maze(), runner), controls);
        }
    }
}

impl PlayScreen for RaceScreen {
    type Rules = Race;
    type Options = Options;
    type State = State;

    fn settings(options: &Options, start: &Start) -> RaceSettings {
        RaceSettings { turned: start.view.size.is_portrait(), ..options.race }
    }

    fn new(_: &Race, _look: u8) -> Self {
        Self::default()
    }

    /// The halves meet at the chest, not in the middle of the screen.
    fn side_at(view: &View, at: Point) -> Player {
        versus::side_of(view, Hud::new(view).field.centre(), at)
    }

    fn bot(&self, player: Player, skill: Skill, seed: u64) -> Box<dyn Bot<Race>> {
        Box::new(RaceBot(player, Wayfinder::new(skill, seed)))
    }

    fn input(
        &mut self,
        race: &Race,
        view: &View,
        player: Player,
        input: Input,
        runs: &mut Vec<Run>,
    ) {
        let ground = (race.maze(), race.runner(player));
        let way = self.steerings[player as usize].input(ground, (view, grid(race, view)), input);
        runs.extend(way.map(|way| Run(player, way)));
    }

    fn next_repeat(&self) -> Option<Millis> {
        self.steerings.iter().filter_map(Steering::next_poll).min()
    }

    fn repeat(&mut self, race: &Race, now: Millis, runs: &mut Vec<Run>) -> Option<&'static str> {
        for (player, steering) in Player::BOTH.into_iter().zip(&mut self.steerings) {
            let way = steering.poll((race.maze(), race.runner(player)), now);
            runs.extend(way.filter(|_| race.phase() == Phase::Running).map(|way| Run(player, way)));
        }
        None
    }

    fn react(&mut self, now: Millis, event: Event) -> Option<&'static str> {
        match event {
            Event::NewMaze => {
                self.steerings.iter_mut().for_each(Steering::let_go);
                self.figures = Default::default();
                Some("tick")
            }
            Event::Ticked => Some("tick"),
            Event::Started => Some("maze-go"),
            Event::Fidgeted(player) => {
                self.figures[player as usize].hop(now);
                None
            }
            Event::Moved(player, moved) => {
                self.has_moved[player as usize] = true;
                Some(self.figures[player as usize].react(now, moved))
            }
            Event::Decided(Some((_, wins))) => Some(sounds::streak(2 * wins - 1)),
            Event::Decided(None) => Some("maze-bump"),
        }
    }

    /// It also tightens for a round that decides the match either way.
    fn music(&self, race: &Race, now: Millis) -> Option<&'static str> {
        let is_decider = race.wins() == [race.settings().wins - 1; 2] && race.round() > 1;
        let is_tense = is_decider || race.time_left(now) <= LAST_SECONDS;
        Some(if is_tense { "labyrinth-hurry" } else { "labyrinth-race" })
    }

    fn corner(&self, _: &Race, view: &View) -> Rect {
        Hud::new(view).corner
    }

    fn draw(&self, race: &Race, scene: &mut Scene, view: &View, status: RoundStatus<Run>) {
        let (grid, maze, now) = (grid(race, view), race.maze(), view.now);
        draw_gauges(race, scene, view, status.ended.map_or(now, |(_, at)| at));
        dungeon::draw(scene, grid, maze, Stone::of_race(race.round()), now);
        for player in Player::BOTH {
            figure::draw_trail(scene, grid, race.runner(player), PRINTS[player as usize]);
        }
        let is_open = matches!(race.phase(), Phase::Decided(Some(_)));
        let side = art::figure_side(view, grid) * 6 / 5;
        art::treasure(scene, grid.centre_of(maze.exit()), side, is_open, now);
        for player in Player::BOTH {
            self.draw_player(race, scene, (view, grid), player);
        }
        if is_introducing(race, now) {
            // Each card takes the corner of its player's half that they do not start in.
            let (mut board, card) = (grid.rect.inset(view.px(6)), view.px_size(250, 80));
            let first = board.cut_bottom(card.height).cut_left(card.width);
            let second = board.cut_top(card.height).cut_right(card.width);
            versus::draw_introduction(scene, view, first, Player::One);
            versus::draw_introduction(scene, view, second, Player::Two);
        }
        if status.ended.is_none() || race.ending().is_some() {
            draw_calls(race, scene, view, grid);
        }
    }

    fn point_of_interest(&self, race: &Race, view: &View) -> Option<Point> {
        Some(grid(race, view).rect.centre())
    }

    fn draw_result(&self, _: &Race, scene: &mut Scene, view: &View, rect: Rect, outcome: Outcome) {
        let Some(winner) = outcome.winner else { return picture(scene, rect, view.now) };
        let rect = rect.square();
        let at = |x, y| rect.corner() + Point::new(rect.width * x / 100, rect.width * y / 100);
        scene.centred(shadow(rect.width), at(50, 92));
        let loser =
            art::dressed(Outfit::of(winner.other()), rect.width * 36 / 100, Pose::Bumped, false);
        scene.centred(loser, at(13, 75));
        art::treasure(scene, at(82, 80), rect.width * 44 / 100, true, view.now);
        let hop = Point::new(0, scaled(rect.width, 0.08 * arc(phase(view.now, 480))));
        let winner = art::dressed(Outfit::of(winner), rect.width * 70 / 100, Pose::Cheering, false);
        scene.centred(winner, at(50, 56) - hop);
    }

    fn summary(&self, race: &Race) -> Summary {
        Summary::of_match(&WORDS, race.wins())
    }

    fn state(&self, race: &Race, view: &View) -> State {
        let [first, rival] = Player::BOTH.map(|player| {
            let runner = race.runner(player);
            Side {
                level: race.round(),
                maze: MazeState::new(race.maze(), grid(race, view), runner.start(), runner.at()),
                time_left_ms: race.time_left(view.now),
                running: runner.arrives().is_some(),
                steps_to_go: race.steps_to_go(player),
            }
        });
        State { first, rival, starts_in_ms: race.starts_in(view.now) }
    }
}
