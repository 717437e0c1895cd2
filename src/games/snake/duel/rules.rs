//! The duel's rules.
//!
//! Neither side has the better of it. The starts and each pair of foods mirror each other through
//! the centre, and both snakes move at once.

use std::collections::VecDeque;
use std::fmt;
use std::str::FromStr;

use crate::engine::Millis;
use crate::engine::direction::Direction;
use crate::engine::geometry::{Point, Rect, Size};
use crate::engine::random::Random;
use crate::games::options::require_all;
use crate::games::round::{Ending, Rules};
use crate::games::snake::settings::duel::{SETTINGS, Settings};
use crate::games::snake::turns::Turns;
use crate::games::{Standing, versus};
use crate::input::Player;

/// The count before a round. The players can already steer.
pub const COUNTDOWN: Millis = 1500;
/// How long a round's result is seen.
const RESULT: Millis = 1000;
/// How long the walls show where they will be next.
pub const WARNING: Millis = 2000;
const START_LENGTH: i32 = 4;
/// Two snakes that nobody steers draw for ever, so a match ends after this many draws.
const MOST_DRAWS: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Steer(pub Player, pub Direction);

impl fmt::Display for Steer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", ["turn", "p2 turn"][self.0 as usize], self.1.name())
    }
}

impl FromStr for Steer {
    type Err = String;

    fn from_str(action: &str) -> Result<Self, String> {
        match action.strip_prefix("p2 ") {
            Some(action) => Ok(Self(Player::Two, Direction::after("turn", action)?)),
            None => Ok(Self(Player::One, Direction::after("turn", action)?)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    NewRound,
    SetOff,
    Steered,
    Moved {
        player: Player,
        heading: Direction,
        has_grown: bool,
    },
    /// With the meals that this snake has had in the round.
    Ate(Player, u32),
    Warned,
    Closed,
    Crashed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Countdown,
    Running,
    /// The round is over, and these have crashed.
    Result([bool; 2]),
}

#[derive(Clone)]
pub struct Rival {
    /// Head first.
    pub body: VecDeque<Point>,
    pub turns: Turns,
    pub growing: u32,
    meals: u32,
}

#[derive(Clone)]
pub struct Duel {
    settings: Settings,
    random: Random,
    rivals: [Rival; 2],
    /// Whether a snake is on each cell.
    taken: Vec<bool>,
    foods: Vec<Point>,
    foods_since: Millis,
    /// The cells by which the walls have come in.
    closed: i32,
    phase: Phase,
    phase_began: Millis,
    next_step: Millis,
    wins: [u32; 2],
    draws: u32,
    ending: Option<Ending>,
}

fn mirrored(board: Size, cell: Point) -> Point {
    Point::new(board.width - 1, board.height - 1) - cell
}

/// A player's cells and heading as a round begins, at their own end of the board.
pub fn start(board: Size, player: Player) -> (impl Iterator<Item = Point>, Direction) {
    let (head, heading) = if board.is_portrait() {
        (Point::new(board.width / 4, board.height - 1 - START_LENGTH), Direction::Up)
    } else {
        (Point::new(START_LENGTH, board.height / 4), Direction::Right)
    };
    let (head, heading) = match player {
        Player::One => (head, heading),
        Player::Two => (mirrored(board, head), heading.opposite()),
    };
    ((0..START_LENGTH).map(move |behind| head - heading.step().times(behind)), heading)
}

impl Duel {
    pub fn rival(&self, player: Player) -> &Rival {
        &self.rivals[player as usize]
    }

    pub fn foods(&self) -> &[Point] {
        &self.foods
    }

    pub fn foods_since(&self) -> Millis {
        self.foods_since
    }

    pub fn closed(&self) -> i32 {
        self.closed
    }

    pub fn phase(&self) -> (Phase, Millis) {
        (self.phase, self.phase_began)
    }

    pub fn next_step(&self) -> Millis {
        self.next_step
    }

    pub fn round(&self) -> u32 {
        self.wins[0]
            + self.wins[1]
            + self.draws
            + u32::from(!matches!(self.phase, Phase::Result(_)))
    }

    /// The first step at which the walls will have come in further.
    pub fn closes_at(&self) -> Option<Millis> {
        let after = self.settings.close_after + self.closed as Millis * self.settings.close_every;
        (self.phase == Phase::Running)
            .then(|| self.phase_began + after.next_multiple_of(self.settings.step))
    }

    pub fn is_warning(&self, now: Millis) -> bool {
        self.closes_at().is_some_and(|at| now + WARNING >= at)
    }

    /// The cells within the walls.
    pub fn arena(&self) -> Rect {
        Rect::of(self.settings.board()).inset(self.closed)
    }

    /// Whether a head could enter this cell on the next step.
    pub fn is_free(&self, cell: Point) -> bool {
        let is_being_left = |rival: &Rival| rival.growing == 0 && rival.body.back() == Some(&cell);
        let index = self.settings.board().index_of(cell).filter(|_| self.arena().contains(cell));
        index.is_some_and(|index| !self.taken[index] || self.rivals.iter().any(is_being_left))
    }

    fn begin_round(&mut self, now: Millis) {
        for (rival, player) in self.rivals.iter_mut().zip(Player::BOTH) {
            let (cells, heading) = start(self.settings.board(), player);
            rival.body.clear();
            rival.body.extend(cells);
            rival.turns.reset(heading);
            (rival.growing, rival.meals) = (0, 0);
        }
        (self.phase, self.phase_began, self.next_step, self.closed) =
            (Phase::Countdown, now, now + COUNTDOWN, 0);
        self.foods.clear();
        self.mark_bodies();
        self.put_out_foods(now);
    }

    fn mark_bodies(&mut self) {
        self.taken.fill(false);
        let cells = self.rivals.iter().flat_map(|rival| &rival.body);
        cells
            .filter_map(|&cell| self.settings.board().index_of(cell))
            .for_each(|index| self.taken[index] = true);
    }

    /// A new pair comes once both of the last are gone.
    fn put_out_foods(&mut self, now: Millis) {
        let (board, arena, taken) = (self.settings.board(), self.arena(), &self.taken);
        self.foods.retain(|&cell| arena.contains(cell));
        if !self.foods.is_empty() {
            return;
        }
        // Beside a wall, a food would lure both into it.
        let is_clear = |&index: &usize| {
            arena.inset(1).contains(board.cell_at(index))
                && !taken[index]
                && !taken[taken.len() - 1 - index]
        };
        let clear = || (0..board.area() / 2).filter(is_clear);
        if let Some(index) = clear().nth(self.random.index(clear().count())) {
            self.foods.extend([board.cell_at(index), mirrored(board, board.cell_at(index))]);
            self.foods_since = now;
        }
    }

    fn crashes(&self, heads: [Point; 2]) -> [bool; 2] {
        let [first, second] = &self.rivals;
        let is_head_on = heads[0] == heads[1] || heads == [second.body[0], first.body[0]];
        // Two heads may also meet on a wall, or on a body, and then length saves neither.
        if is_head_on && (heads[0] != heads[1] || self.is_free(heads[0])) {
            let longer = versus::leader([first.body.len(), second.body.len()]);
            return Player::BOTH.map(|player| longer != Some(player));
        }
        heads.map(|head| !self.is_free(head))
    }

    fn take_step(&mut self, now: Millis, events: &mut Vec<Event>) {
        if self.closes_at().is_some_and(|at| at <= now) {
            self.closed += 1;
            events.push(Event::Closed);
        } else if self.is_warning(now) && !self.is_warning(now.saturating_sub(self.settings.step)) {
            events.push(Event::Warned);
        }
        let heads =
            self.rivals.each_mut().map(|rival| rival.body[0] + rival.turns.advance().step());
        let crashed = self.crashes(heads);
        if crashed.contains(&true) {
            return self.end_round(now, crashed, events);
        }
        for ((rival, head), player) in self.rivals.iter_mut().zip(heads).zip(Player::BOTH) {
            let has_grown = rival.growing > 0;
            rival.body.truncate(rival.body.len() - usize::from(!has_grown));
            rival.body.push_front(head);
            rival.growing -= u32::from(has_grown);
            events.push(Event::Moved { player, heading: rival.turns.heading(), has_grown });
            if self.foods.contains(&head) {
                self.foods.retain(|&cell| cell != head);
                (rival.growing, rival.meals) =
                    (rival.growing + self.settings.growth, rival.meals + 1);
                events.push(Event::Ate(player, rival.meals));
            }
        }
        self.mark_bodies();
        self.put_out_foods(now);
        self.next_step = now + self.settings.step;
    }

    fn end_round(&mut self, now: Millis, crashed: [bool; 2], events: &mut Vec<Event>) {
        match versus::leader(crashed) {
            Some(loser) => self.wins[loser.other() as usize] += 1,
            None => self.draws += 1,
        }
        (self.phase, self.phase_began, self.next_step) =
            (Phase::Result(crashed), now, now + RESULT);
        events.push(Event::Crashed);
        if self.wins.contains(&self.settings.wins) || self.draws == MOST_DRAWS {
            self.ending = Some(Ending::Won);
        }
    }
}

impl Rules for Duel {
    type Settings = Settings;
    type Action = Steer;
    type Event = Event;

    fn check(settings: &Settings) -> Result<(), String> {
        require_all(SETTINGS, settings)
    }

    fn new(settings: Settings, seed: u64) -> Self {
        let cells = settings.board().area();
        let rival = |_| Rival {
            body: VecDeque::with_capacity(cells),
            turns: Turns::new(Direction::Up),
            growing: 0,
            meals: 0,
        };
        let mut duel = Self {
            settings,
            random: Random::new(seed),
            rivals: Player::BOTH.map(rival),
            taken: vec![false; cells],
            foods: Vec::with_capacity(2),
            foods_since: 0,
            closed: 0,
            phase: Phase::Countdown,
            phase_began: 0,
            next_step: 0,
            wins: [0; 2],
            draws: 0,
            ending: None,
        };
        duel.begin_round(0);
        duel
    }

    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn next_deadline(&self) -> Option<Millis> {
        Some(self.next_step)
    }

    fn expire(&mut self, now: Millis, events: &mut Vec<Event>) {
        match self.phase {
            Phase::Countdown => {
                (self.phase, self.phase_began) = (Phase::Running, now);
                events.push(Event::SetOff);
                self.take_step(now, events);
            }
            Phase::Running => self.take_step(now, events),
            Phase::Result(_) => {
                self.begin_round(now);
                events.push(Event::NewRound);
            }
        }
    }

    fn act(&mut self, _: Millis, Steer(player, way): Steer, events: &mut Vec<Event>) {
        let turns = &mut self.rivals[player as usize].turns;
        // During the count a player tries the controls, so only the last press holds.
        if self.phase == Phase::Countdown {
            turns.reset(turns.heading());
        }
        if !matches!(self.phase, Phase::Result(_)) && turns.queue(way) {
            events.push(Event::Steered);
        }
    }

    fn score(&self) -> u32 {
        self.wins[0].max(self.wins[1])
    }

    fn ending(&self) -> Option<Ending> {
        self.ending
    }

    fn levels_cleared(&self) -> u32 {
        0
    }

    fn standing(&self) -> Option<Standing> {
        Some(Standing { wins: self.wins, winner: self.ending.and(versus::leader(self.wins)) })
    }
}
