//! Gold Rush's play screen.

use serde::Serialize;

use super::art::{fuse, gem, picture};
use super::rules::{Event, GEM_POINTS, GoldRush};
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Rect};
use crate::engine::motion::{between, ease_out, fade_after, progress, scaled};
use crate::engine::scene::{Scene, Style};
use crate::engine::view::View;
use crate::engine::widgets::{Keys, sparks};
use crate::games::hud::{Grid, Hud};
use crate::games::labyrinth::art::{self, Outfit};
use crate::games::labyrinth::clock::LAST_SECONDS;
use crate::games::labyrinth::dungeon::{self, Stone};
use crate::games::labyrinth::figure::{self, Figure, Mood};
use crate::games::labyrinth::mode_settings::GoldRushSettings;
use crate::games::labyrinth::rules::Step;
use crate::games::labyrinth::settings::Options;
use crate::games::labyrinth::state::{MazeState, pair};
use crate::games::labyrinth::steering::Steering;
use crate::games::labyrinth::tracks;
use crate::games::labyrinth::wayfinder::Wayfinder;
use crate::games::round::{Bot, Outcome, PlayScreen, RoundStatus, Rules, Start, Summary};
use crate::games::{Skill, sounds};
use crate::input::{Input, Player};

/// In the first maze, a player who stands this long is shown the next move,
const PUZZLED: Millis = 4000;
/// and one who has been in it this long is shown the road ahead.
const LOST: Millis = 25_000;
/// The time that won seconds take to fly to the clock.
const FLIGHT: Millis = 900;
const GAUGES: usize = 4;

#[derive(Clone, Copy)]
struct Prize {
    cell: Point,
    points: u32,
    time: Millis,
    won_at: Millis,
}

#[derive(Clone, Default)]
pub struct GoldRushScreen {
    steering: Steering,
    figure: Figure,
    maze_began: Millis,
    /// The latest of each.
    gem: Option<Prize>,
    chest: Option<Prize>,
}

#[derive(Serialize)]
pub struct State {
    level: u32,
    #[serde(flatten)]
    maze: MazeState,
    time_left_ms: Option<Millis>,
    hint: bool,
    running: bool,
    gems: Vec<[i32; 2]>,
    gems_taken: u32,
}

fn grid(rush: &GoldRush, view: &View) -> Grid {
    Grid::new(view, Hud::new(view).field, rush.maze().size())
}

fn is_hinting(rush: &GoldRush, now: Millis) -> bool {
    !rush.is_timed() && now >= LOST
}

fn draw_maze(rush: &GoldRush, scene: &mut Scene, view: &View, grid: Grid, guide: usize) {
    let (maze, now) = (rush.maze(), view.now);
    dungeon::draw(scene, grid, maze, Stone::of_mine(rush.level()), now);
    figure::draw_trail(scene, grid, rush.runner(), tracks::mud(grid));
    tracks::guide(scene, grid, maze, (rush.runner().at(), guide), now);
    let side = art::figure_side(view, grid);
    for (index, cell) in rush.gems().into_iter().enumerate() {
        let lift = Point::new(0, side / 14 * i32::from(now / 240 % 3 == index as Millis));
        if let Some(cell) = cell {
            scene.centred(gem(side * 8 / 10, index), grid.centre_of(cell) - lift);
        }
    }
    art::treasure(scene, grid.centre_of(maze.exit()), side, rush.is_open(), now);
}

impl Prize {
    /// Its points jump up, and its seconds fly to the end of the fuse.
    fn draw(self, scene: &mut Scene, view: &View, (from, to): (Point, Point), size: i32) {
        let age = view.now - self.won_at;
        sparks::burst(scene, from, view.px(2 * size), age, self.won_at);
        // The two part at once, the points toward the middle of the screen.
        let aside = if from.x < view.size.width / 2 { 2 } else { -2 };
        let above = from + Point::new(aside * view.px(size), -view.px(size / 2));
        sparks::pop_up(scene, view, above, format_args!("+{}", self.points), age);
        if self.time >= 1000 && age < FLIGHT {
            let done = progress(age, FLIGHT);
            let room = view.px_size(4 * size, size);
            let mut rect = Rect::around(between(from, to, 0.15 + 0.85 * done), room);
            rect.x = rect.x.min(view.size.width - room.width).max(0);
            rect.y = rect.y.max(view.px(6));
            let style = Style::sticker(room.height, Colour::TEAL.lighter(30));
            let words = view.words.with("labyrinth.seconds_won", self.time / 1000);
            scene.text(rect, words, style.ornament(fade_after(0.85, done)));
        }
    }
}

impl GoldRushScreen {
    fn draw_gauges(
        &self,
        rush: &GoldRush,
        scene: &mut Scene,
        view: &View,
        status: RoundStatus<Step>,
    ) {
        let (hud, now) = (Hud::new(view), view.now);
        let won_at = [self.gem, self.chest].into_iter().flatten().map(|prize| prize.won_at).max();
        let score = (rush.score(), Colour::YELLOW, won_at.map_or(Millis::MAX, |at| now - at));
        hud.gauge(scene, view, (0, GAUGES), "cabinet.score", score);
        hud.best(scene, view, (1, GAUGES), status.to_beat);
        let depth = (rush.level(), Colour::CREAM, now - self.maze_began);
        hud.gauge(scene, view, (2, GAUGES), "labyrinth.depth", depth);
        let left = rush.time_left(status.ended.map_or(now, |(_, at)| at));
        if rush.is_timed() {
            hud.clock(scene, view, (3, GAUGES), left);
        } else {
            let waiting = (left.div_ceil(1000), Colour::LILAC, Millis::MAX);
            hud.gauge(scene, view, (3, GAUGES), "cabinet.time", waiting);
        }
    }
}

impl PlayScreen for GoldRushScreen {
    type Rules = GoldRush;
    type Options = Options;
    type State = State;

    fn settings(options: &Options, start: &Start) -> GoldRushSettings {
        GoldRushSettings { turned: start.view.size.is_portrait(), ..options.gold_rush }
    }

    fn new(_: &GoldRush, _look: u8) -> Self {
        Self::default()
    }

    fn bot(&self, _: Player, skill: Skill, seed: u64) -> Box<dyn Bot<GoldRush>> {
        Box::new(Wayfinder::new(skill, seed))
    }

    fn input(
        &mut self,
        rush: &GoldRush,
        view: &View,
        _: Player,
        input: Input,
        steps: &mut Vec<Step>,
    ) {
        let ground = (rush.maze(), rush.runner());
        steps.extend(self.steering.input(ground, (view, grid(rush, view)), input).map(Step));
    }

    fn next_repeat(&self) -> Option<Millis> {
        self.steering.next_poll()
    }

    fn repeat(
        &mut self,
        rush: &GoldRush,
        now: Millis,
        steps: &mut Vec<Step>,
    ) -> Option<&'static str> {
        let way = self.steering.poll((rush.maze(), rush.runner()), now);
        steps.extend(way.filter(|_| !rush.is_open()).map(Step));
        None
    }

    fn react(&mut self, now: Millis, event: Event) -> Option<&'static str> {
        Some(match event {
            Event::NewMaze => {
                self.steering.let_go();
                (self.figure, self.maze_began, self.gem) = (Figure::default(), now, None);
                "maze-deeper"
            }
            Event::Moved(moved) => self.figure.react(now, moved),
            Event::Gem { at, streak, time } => {
                self.gem = Some(Prize { cell: at, points: GEM_POINTS, time, won_at: now });
                self.figure.hop(now);
                sounds::streak(streak)
            }
            Event::Chest { at, points, time } => {
                self.chest = Some(Prize { cell: at, points, time, won_at: now });
                "maze-exit"
            }
            Event::Ticked => "maze-tick",
        })
    }

    fn music(&self, rush: &GoldRush, now: Millis) -> Option<&'static str> {
        rush.is_timed().then(|| match rush.time_left(now) {
            0..=LAST_SECONDS => "labyrinth-hurry",
            _ => "labyrinth-gold-rush",
        })
    }

    fn corner(&self, _: &GoldRush, view: &View) -> Rect {
        Hud::new(view).corner
    }

    fn draw(&self, rush: &GoldRush, scene: &mut Scene, view: &View, status: RoundStatus<Step>) {
        let (grid, now, runner) = (grid(rush, view), view.now, rush.runner());
        let (stage, ground) = ((view, grid), (rush.maze(), runner));
        let ended_at = status.ended.map(|(_, at)| at);
        self.draw_gauges(rush, scene, view, status);
        let guide = match ended_at {
            Some(at) => {
                let length = rush.maze().distance_to_exit(runner.at());
                scaled(length.into(), progress(now - at, 600)) as usize
            }
            None if is_hinting(rush, now) => 6,
            None => 0,
        };
        draw_maze(rush, scene, view, grid, guide);
        let GoldRushSettings { time, chest_time, .. } = *rush.settings();
        let clock = (rush.time_left(ended_at.unwrap_or(now)), time + chest_time);
        let tip = if rush.is_timed() {
            fuse(scene, view, grid, clock)
        } else {
            Hud::new(view).place(view, (3, GAUGES)).centre()
        };

        let mood = match ended_at {
            Some(_) => Mood::Beaten,
            None if rush.is_open() => Mood::Glad,
            None => Mood::Keen,
        };
        // The eye is still on the last chest, and must be called back to the start.
        let calling = 1.0 - ease_out(progress(now - self.maze_began, 900));
        let halo = art::lamplight(grid.cell * 5 / 2, Colour::YELLOW);
        scene.faded_centred(halo, grid.centre_of(runner.start()), (255.0 * calling.sqrt()) as u8);
        if mood == Mood::Keen {
            figure::draw_choices(scene, stage, ground, Colour::CREAM);
        }
        self.figure.draw(scene, stage, runner, (Outfit::Explorer, mood));
        let is_puzzled = runner.standing_since().is_some_and(|since| now >= since + PUZZLED);
        let is_learning = runner.trail().is_empty() || is_puzzled;
        if mood == Mood::Keen && !rush.is_timed() && is_learning {
            figure::draw_lesson(scene, stage, ground, (view.device(), Keys::Arrows));
        }
        for (prize, size) in [(self.gem, 24), (self.chest, 44)] {
            if let Some(prize) = prize {
                prize.draw(scene, view, (grid.centre_of(prize.cell), tip), size);
            }
        }
    }

    fn point_of_interest(&self, rush: &GoldRush, view: &View) -> Option<Point> {
        Some(grid(rush, view).centre_of(rush.runner().at()))
    }

    fn draw_result(
        &self,
        rush: &GoldRush,
        scene: &mut Scene,
        view: &View,
        rect: Rect,
        outcome: Outcome,
    ) {
        if outcome.is_record {
            return picture(scene, rect, view.now);
        }
        let grid = Grid::new(view, rect.inset(view.px(9)), rush.maze().size());
        draw_maze(rush, scene, view, grid, usize::MAX);
        let explorer = art::explorer(grid.cell.max(view.px(26)), art::Pose::idle(view.now), false);
        scene.centred(explorer, grid.centre_of(rush.runner().at()));
    }

    fn summary(&self, rush: &GoldRush) -> Summary {
        Summary {
            headline: rush.ending().map_or("over.game_over", |_| "labyrinth.out_of_time"),
            figures: vec![
                ("cabinet.score", rush.score()),
                ("labyrinth.chests", rush.levels_cleared()),
                ("labyrinth.gems", rush.gems_taken()),
            ],
            again: None,
        }
    }

    fn state(&self, rush: &GoldRush, view: &View) -> State {
        let runner = rush.runner();
        State {
            level: rush.level(),
            maze: MazeState::new(rush.maze(), grid(rush, view), runner.start(), runner.at()),
            time_left_ms: rush.is_timed().then(|| rush.time_left(view.now)),
            hint: is_hinting(rush, view.now),
            running: runner.arrives().is_some(),
            gems: rush.gems().into_iter().flatten().map(pair).collect(),
            gems_taken: rush.gems_taken(),
        }
    }
}
