//! Labyrinth's play screen.

use serde::Serialize;

use super::art::{self, Pose};
use super::bot::LabyrinthBot;
use super::dragging::{Dragging, Ground};
use super::dungeon::{self, Stone};
use super::maze::Maze;
use super::rules::{COUNTDOWN, Event, HINT_LENGTH, Labyrinth, OPENING, Phase, Step};
use super::settings::{Options, Settings, landscape};
use super::state::MazeState;
use super::tracks;
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::direction::Direction;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::motion::{arc, ease_out, phase, progress, scaled, wave};
use crate::engine::scene::Scene;
use crate::engine::view::View;
use crate::engine::widgets::{announce, disc, shadow, sparks};
use crate::games::Skill;
use crate::games::hud::{Grid, Hud};
use crate::games::round::{Bot, Ending, Outcome, PlayScreen, RoundStatus, Rules, Start, Summary};
use crate::input::{Input, Player};

/// A held direction repeats after the first time, and then at the second.
const REPEAT: (Millis, Millis) = (230, 105);
const STRIDE: Millis = 110;
const BUMP: Millis = 220;

#[derive(Clone, Default)]
pub struct LabyrinthScreen {
    dragging: Dragging,
    /// The directions being held, the latest last.
    held: Vec<Direction>,
    next_repeat: Millis,
    /// The latest step or bump.
    motion: Option<(Event, Millis)>,
    strides: u64,
    faces_left: bool,
    /// The points for the latest maze, and when they were won.
    prize: Option<(u32, Millis)>,
}

#[derive(Serialize)]
pub struct State {
    level: usize,
    #[serde(flatten)]
    maze: MazeState,
    time_left_ms: Option<Millis>,
    hint: bool,
}

fn grid(labyrinth: &Labyrinth, view: &View) -> Grid {
    Grid::new(view, Hud::new(view).field, labyrinth.maze().size())
}

impl LabyrinthScreen {
    fn draw_gauges(&self, labyrinth: &Labyrinth, scene: &mut Scene, view: &View, clock: Millis) {
        let hud = Hud::new(view);
        let since_prize = self.prize.map_or(Millis::MAX, |(_, at)| view.now - at);
        hud.gauge(
            scene,
            view,
            (0, 4),
            "cabinet.score",
            (labyrinth.score(), Colour::YELLOW, since_prize),
        );
        let (level, levels) = (labyrinth.level(), labyrinth.settings().mazes.len());
        hud.gauge(
            scene,
            view,
            (2, 4),
            "labyrinth.maze",
            (format_args!("{level}/{levels}"), Colour::CREAM, Millis::MAX),
        );
        let mut time = |reading: (&dyn std::fmt::Display, Colour, Millis)| {
            hud.gauge(scene, view, (3, 4), "labyrinth.time", reading);
        };
        match labyrinth.time_left(clock) {
            None => time((&'∞', Colour::TEAL, Millis::MAX)),
            Some(left) if left > COUNTDOWN => {
                time((&left.div_ceil(1000), Colour::TEAL, Millis::MAX))
            }
            Some(left) => time((&left.div_ceil(1000), Colour::CORAL, (COUNTDOWN - left) % 1000)),
        }
    }

    fn draw_explorer(&self, labyrinth: &Labyrinth, scene: &mut Scene, view: &View, grid: Grid) {
        let (now, cell) = (view.now, grid.cell);
        let mut feet = grid.centre_of(labyrinth.player());
        let (pose, hop) = match self.motion.map(|(event, at)| (event, now - at)) {
            Some((Event::Stepped(way), age)) if age < STRIDE => {
                // The first frame is already part of the way there, so the press is seen at once.
                let done = ease_out(progress(age + 16, STRIDE + 16));
                feet = feet - way.step().times(scaled(cell, 1.0 - done));
                (Pose::stride(self.strides), 0.1 * arc(done))
            }
            Some((Event::Bumped(way), age)) if age < BUMP => {
                feet = feet
                    + way.step().times(scaled(cell, 0.24 * (1.0 - ease_out(progress(age, BUMP)))));
                let wall = grid.centre_of(labyrinth.player()) + way.step().times(cell / 2);
                scene.centred(sparks::star(cell * 2 / 3, Colour::YELLOW), wall);
                (Pose::Bumped, 0.0)
            }
            _ if labyrinth.phase() == Phase::Solved => {
                (Pose::Cheering, 0.3 + 0.3 * arc(phase(now, 400)))
            }
            _ if labyrinth.ending().is_some() => (Pose::Bumped, 0.0),
            _ => (Pose::idle(now), 0.03 * (now / 480 % 2) as f32),
        };
        if labyrinth.phase() == Phase::Opening {
            let halo = cell.max(view.px(48)) * 5 / 4;
            scene.faded_centred(
                disc(halo, Colour::YELLOW),
                feet,
                (150.0 + 60.0 * wave(now, 750)) as u8,
            );
        }
        let side = art::figure_side(view, grid);
        if side > cell {
            scene.centred(art::lamplight(side * 3 / 2, Colour::YELLOW.lighter(40)), feet);
        }
        scene.centred(shadow(side), feet + Point::new(0, side * 38 / 100));
        let body = feet - Point::new(0, side / 14 + scaled(cell, hop));
        scene.centred(art::explorer(side, pose, self.faces_left), body);
    }

    /// The maze, where the player has been, and `guide` cells of the way out.
    fn draw_maze(labyrinth: &Labyrinth, scene: &mut Scene, view: &View, grid: Grid, guide: usize) {
        let maze = labyrinth.maze();
        dungeon::draw(scene, grid, maze, Stone::of_level(labyrinth.level()), view.now);
        tracks::footprints(scene, grid, labyrinth.trail(), tracks::mud(grid));
        tracks::guide(scene, grid, maze, (labyrinth.player(), guide), view.now);
        let side = art::figure_side(view, grid);
        art::treasure(
            scene,
            grid.centre_of(maze.exit()),
            side,
            labyrinth.phase() == Phase::Solved,
            view.now,
        );
    }
}

impl PlayScreen for LabyrinthScreen {
    type Rules = Labyrinth;
    type Options = Options;
    type State = State;

    fn settings(options: &Options, start: &Start) -> Settings {
        options.settings(start.view)
    }

    /// A screen limits the last maze first, so that one stands for all. Turning it changes nothing.
    fn board_size(options: &Options, view: &View) -> Option<Size> {
        let [columns, rows] = *options.settings(view).mazes.last()?;
        Some(landscape(Size::new(columns, rows), view))
    }

    fn new(_: &Labyrinth, _look: u8) -> Self {
        Self::default()
    }

    fn bot(&self, _: Player, skill: Skill, seed: u64) -> Box<dyn Bot<Labyrinth>> {
        Box::new(LabyrinthBot::new(skill, seed))
    }

    fn input(
        &mut self,
        labyrinth: &Labyrinth,
        view: &View,
        _: Player,
        input: Input,
        steps: &mut Vec<Step>,
    ) {
        match input {
            Input::Button { control, pressed, .. } => {
                let Some(way) = control.direction() else { return };
                self.held.retain(|&held| held != way);
                if pressed {
                    self.held.push(way);
                    self.next_repeat = view.now + REPEAT.0;
                    steps.push(Step(way));
                }
            }
            Input::Touch { finger, phase, at } if labyrinth.phase() != Phase::Solved => {
                let (maze, player) = (labyrinth.maze(), labyrinth.player());
                let ground = Ground { maze, grid: grid(labyrinth, view), player };
                self.dragging.touch((finger, phase, at), view, ground, steps);
            }
            _ => {}
        }
    }

    fn next_repeat(&self) -> Option<Millis> {
        (!self.held.is_empty()).then_some(self.next_repeat)
    }

    /// Holding two directions takes whichever is open, so a stick held on the diagonal corners.
    fn repeat(
        &mut self,
        labyrinth: &Labyrinth,
        now: Millis,
        steps: &mut Vec<Step>,
    ) -> Option<&'static str> {
        self.next_repeat = now + REPEAT.1;
        let is_open = |&way: &Direction| labyrinth.maze().is_open(labyrinth.player(), way);
        let is_opposed = |way: &Direction| self.held.contains(&way.opposite());
        let way = self.held.iter().rev().copied().find(|way| is_open(way) && !is_opposed(way));
        steps.extend(way.filter(|_| labyrinth.phase() == Phase::Walking).map(Step));
        None
    }

    fn react(&mut self, now: Millis, event: Event) -> Option<&'static str> {
        if let Event::Stepped(way) | Event::Bumped(way) = event {
            self.motion = Some((event, now));
            self.strides += 1;
            self.faces_left =
                if way.is_horizontal() { way == Direction::Left } else { self.faces_left };
        }
        Some(match event {
            Event::NewMaze => {
                self.dragging.let_go();
                self.faces_left = false;
                "level-up"
            }
            Event::Stepped(_) => "maze-step",
            Event::Bumped(_) => "maze-bump",
            Event::Hinted => "maze-hint",
            Event::Ticked => "maze-tick",
            Event::Solved { points } => {
                self.prize = Some((points, now));
                "maze-exit"
            }
        })
    }

    fn corner(&self, _: &Labyrinth, view: &View) -> Rect {
        Hud::new(view).corner
    }

    fn draw(
        &self,
        labyrinth: &Labyrinth,
        scene: &mut Scene,
        view: &View,
        status: RoundStatus<Step>,
    ) {
        let (grid, now) = (grid(labyrinth, view), view.now);
        let ended_at = status.ended.map(|(_, at)| at);
        self.draw_gauges(labyrinth, scene, view, ended_at.unwrap_or(now));
        Hud::new(view).best(scene, view, (1, 4), status.to_beat);
        let guide = match ended_at {
            Some(at) => {
                let length = labyrinth.maze().distance_to_exit(labyrinth.player());
                scaled(length.into(), progress(now - at, 600)) as usize
            }
            None if labyrinth.is_hinting() => HINT_LENGTH.into(),
            None => 0,
        };
        Self::draw_maze(labyrinth, scene, view, grid, guide);
        self.draw_explorer(labyrinth, scene, view, grid);

        match (labyrinth.phase(), self.prize) {
            (Phase::Solved, Some((points, at))) => {
                let exit = grid.centre_of(labyrinth.player());
                sparks::burst(scene, exit, view.px(110), now - at, at);
                let above = exit - Point::new(view.px(30), grid.cell.max(view.px(40)));
                sparks::pop_up(scene, view, above, format_args!("+{points}"), now - at);
            }
            (Phase::Opening, _) if ended_at.is_none() => {
                let words = view.words.with("labyrinth.maze_number", labyrinth.level());
                announce(
                    scene,
                    view,
                    grid.rect,
                    words,
                    (now - labyrinth.phase_began(), OPENING * 2 / 3),
                );
            }
            _ => {}
        }
    }

    fn draw_result(
        &self,
        labyrinth: &Labyrinth,
        scene: &mut Scene,
        view: &View,
        rect: Rect,
        outcome: Outcome,
    ) {
        if labyrinth.ending() == Some(Ending::Won) || outcome.is_record {
            return art::mascot(scene, rect, view.now);
        }
        let grid = Grid::new(view, rect.inset(view.px(9)), labyrinth.maze().size());
        Self::draw_maze(labyrinth, scene, view, grid, usize::MAX);
        let side = grid.cell.max(view.px(26));
        scene.centred(
            art::explorer(side, Pose::idle(view.now), false),
            grid.centre_of(labyrinth.player()),
        );
    }

    fn summary(&self, labyrinth: &Labyrinth) -> Summary {
        Summary {
            headline: match labyrinth.ending() {
                Some(Ending::Won) => "over.won",
                Some(_) => "labyrinth.out_of_time",
                None => "over.game_over",
            },
            figures: vec![
                ("cabinet.score", labyrinth.score()),
                ("labyrinth.solved", labyrinth.levels_cleared()),
            ],
            again: None,
        }
    }

    fn state(&self, labyrinth: &Labyrinth, view: &View) -> State {
        let (maze, grid) = (labyrinth.maze(), grid(labyrinth, view));
        State {
            level: labyrinth.level(),
            maze: MazeState::new(maze, grid, Maze::START, labyrinth.player()),
            time_left_ms: labyrinth.time_left(view.now),
            hint: labyrinth.is_hinting(),
        }
    }
}
