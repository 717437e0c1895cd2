//! Mazes that have exactly one solution, and not an obvious one.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use crate::engine::direction::Direction;
use crate::engine::geometry::{Point, Size};
use crate::engine::random::Random;

/// About one try in five passes at the worst square size, so this many never all fail in practice.
const MOST_TRIES: usize = 2000;

/// A search's size, its first seed, and whether it is for a twin maze.
type Search = (Size, u64, bool);

/// How many tries failed in the latest searches. A search can take milliseconds, and the look-ahead
/// makes the same one before the game does. This changes no result.
static SEARCHES: Mutex<VecDeque<(Search, usize)>> = Mutex::new(VecDeque::new());

/// The first of `random`'s next seeds that `is_good`, or else the last that may be tried.
fn search(
    (size, is_twin): (Size, bool),
    random: &mut Random,
    is_good: impl Fn(u64) -> bool,
) -> u64 {
    // Of twin mazes, about one in a hundred passes.
    let most_tries = if is_twin { 10 * MOST_TRIES } else { MOST_TRIES };
    let (mut seed, mut failures) = (random.seed(), 0);
    let key = (size, seed, is_twin);
    let searches = || SEARCHES.lock().unwrap_or_else(PoisonError::into_inner);
    let known = searches().iter().find(|it| it.0 == key).map(|it| it.1);
    while failures < known.unwrap_or(most_tries - 1) && (known.is_some() || !is_good(seed)) {
        (seed, failures) = (random.seed(), failures + 1);
    }
    if known.is_none() {
        let mut searches = searches();
        searches.truncate(31);
        searches.push_front((key, failures));
    }
    seed
}

#[derive(Clone)]
pub struct Maze {
    size: Size,
    /// Together with the size, all that is needed to make this maze again.
    seed: u64,
    exit: Point,
    /// A flag for each open side of each cell: 1 up, 2 right, 4 down, 8 left.
    cells: Vec<u8>,
    /// Each cell's moves from the exit.
    distances: Vec<u16>,
}

impl Maze {
    pub const START: Point = Point::new(0, 0);

    /// Carves mazes until one hides its solution.
    pub fn generate(size: Size, random: &mut Random) -> Self {
        let is_good = |seed| !Self::carve(size, seed).is_obvious();
        Self::carve(size, search((size, false), random, is_good))
    }

    /// Kruskal's method: open the walls in a random order, except any that would make a loop.
    /// Every cell ends up joined to every other, so there is always a way out.
    pub fn carve(size: Size, seed: u64) -> Self {
        fn root(groups: &mut [usize], mut cell: usize) -> usize {
            while groups[cell] != cell {
                groups[cell] = groups[groups[cell]];
                cell = groups[cell];
            }
            cell
        }

        let mut walls = Vec::with_capacity(2 * size.area());
        for (cell, way) in
            (0..size.area()).flat_map(|i| [(i, Direction::Right), (i, Direction::Down)])
        {
            walls.extend(
                size.index_of(size.cell_at(cell) + way.step()).map(|other| (cell, way, other)),
            );
        }
        Random::new(seed).shuffle(&mut walls);

        let mut cells = vec![0; size.area()];
        let mut groups: Vec<usize> = (0..size.area()).collect();
        for (cell, way, other) in walls {
            let (group, other_group) = (root(&mut groups, cell), root(&mut groups, other));
            if group != other_group {
                groups[group] = other_group;
                cells[cell] |= 1 << way as u8;
                cells[other] |= 1 << way.opposite() as u8;
            }
        }
        let exit = Point::new(size.width - 1, size.height - 1);
        let mut maze = Self { size, seed, exit, cells, distances: Vec::new() };
        maze.distances = maze.distances_from([exit]);
        maze
    }

    /// Carves twin mazes until one has a long way in that is hidden from both corners.
    pub fn generate_twin(size: Size, random: &mut Random) -> Self {
        let is_good = |maze: &Self| {
            let choices = maze.way_out(Self::START).filter(|&cell| maze.ways(cell).count() > 2);
            usize::from(maze.distance_to_exit(Self::START)) >= size.area() / 5
                && choices.count() >= size.area() / 16
                && !maze.is_obvious()
                && !maze.is_obvious_from(maze.opposite(Self::START))
        };
        let seed = search((size, true), random, |seed| is_good(&Self::carve_twin(size, seed)));
        Self::carve_twin(size, seed)
    }

    /// A maze of odd sides that is the same upside down, with its exit in the middle. Passages grow
    /// from there in pairs, always near their newest end, which makes them wind.
    pub fn carve_twin(size: Size, seed: u64) -> Self {
        let (exit, cells) = (Point::new(size.width / 2, size.height / 2), vec![0; size.area()]);
        let mut maze = Self { size, seed, exit, cells, distances: Vec::new() };
        let (mut random, mut ends) = (Random::new(seed), vec![exit]);
        while let Some(newest) = ends.len().checked_sub(1) {
            let back = if random.chance(650) { random.index(ends.len().min(4)) } else { 0 };
            let (cell, mut solid, mut count) = (ends[newest - back], Direction::ALL, 0);
            for way in Direction::ALL {
                if size.index_of(cell + way.step()).is_some_and(|next| maze.cells[next] == 0) {
                    solid[count] = way;
                    count += 1;
                }
            }
            if count == 0 {
                ends.remove(newest - back);
            } else {
                let way = solid[random.index(count)];
                maze.open_twice(cell, way);
                ends.push(cell + way.step());
            }
        }
        maze.distances = maze.distances_from([exit]);
        maze
    }

    /// Opens a wall and the one opposite.
    fn open_twice(&mut self, cell: Point, way: Direction) {
        for (from, way) in [(cell, way), (self.opposite(cell), way.opposite())] {
            let (from, to) = (self.index(from), self.index(from + way.step()));
            self.cells[from] |= 1 << way as u8;
            self.cells[to] |= 1 << way.opposite() as u8;
        }
    }

    pub fn is_twin(&self) -> bool {
        self.exit == self.opposite(self.exit)
    }

    /// Where a cell would be if the maze were upside down.
    pub fn opposite(&self, cell: Point) -> Point {
        Point::new(self.size.width - 1, self.size.height - 1) - cell
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn exit(&self) -> Point {
        self.exit
    }

    pub fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.cells.chunks(self.size.width as usize)
    }

    /// Every cell, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = Point> + use<> {
        let size = self.size;
        (0..size.area()).map(move |index| size.cell_at(index))
    }

    /// The place in reading order of a cell of this maze.
    pub fn index(&self, cell: Point) -> usize {
        (cell.y * self.size.width + cell.x) as usize
    }

    pub fn is_open(&self, cell: Point, way: Direction) -> bool {
        self.cells[self.index(cell)] & (1 << way as u8) != 0
    }

    /// The open ways from a cell, clockwise from up, with the cell that each leads to.
    pub fn ways(&self, cell: Point) -> impl Iterator<Item = (Direction, Point)> {
        let open = Direction::ALL.into_iter().filter(move |&way| self.is_open(cell, way));
        open.map(move |way| (way, cell + way.step()))
    }

    pub fn distance_to_exit(&self, cell: Point) -> u16 {
        self.distances[self.index(cell)]
    }

    /// The cells from `cell` to the exit, both included.
    pub fn way_out(&self, cell: Point) -> impl Iterator<Item = Point> {
        std::iter::successors(Some(cell), |&cell| {
            let is_nearer =
                |next: &Point| self.distance_to_exit(*next) < self.distance_to_exit(cell);
            self.ways(cell).map(|(_, next)| next).find(is_nearer)
        })
    }

    /// The first step from one cell to another that is at most `steps` away.
    pub fn route(&self, from: Point, to: Point, steps: usize) -> Option<Direction> {
        self.route_onward(from, None, to, steps)
    }

    fn route_onward(
        &self,
        from: Point,
        back: Option<Direction>,
        to: Point,
        steps: usize,
    ) -> Option<Direction> {
        let leads_there = |&(way, next): &(Direction, Point)| {
            Some(way) != back
                && (next.distance(to) as usize) < steps
                && (next == to
                    || self.route_onward(next, Some(way.opposite()), to, steps - 1).is_some())
        };
        self.ways(from).find(leads_there).map(|(way, _)| way)
    }

    /// Each cell's moves from the nearest source, in reading order.
    pub fn distances_from(&self, sources: impl IntoIterator<Item = Point>) -> Vec<u16> {
        let mut distances = vec![u16::MAX; self.cells.len()];
        let mut queue: VecDeque<_> = sources.into_iter().map(|cell| (cell, 0)).collect();
        while let Some((cell, distance)) = queue.pop_front() {
            if distances[self.index(cell)] == u16::MAX {
                distances[self.index(cell)] = distance;
                queue.extend(self.ways(cell).map(|(_, next)| (next, distance + 1)));
            }
        }
        distances
    }

    /// A maze hides its solution if that takes a detour, if a walker who always heads for the
    /// exit goes wrong often and far, and if some dead end is deep.
    pub fn is_obvious(&self) -> bool {
        self.is_obvious_from(Self::START)
    }

    pub fn is_obvious_from(&self, start: Point) -> bool {
        let direct = start.distance(self.exit());
        let solution = i32::from(self.distance_to_exit(start));
        if solution < direct + 2 * (direct / 8) {
            return true;
        }
        let off_solution = self.distances_from(self.way_out(start));
        let deepest_branch = off_solution.iter().copied().max().map_or(0, i32::from);
        let (wrong_turns, moves) = self.walk_greedily(start, &off_solution);
        wrong_turns < (direct / 6).max(2)
            || moves - solution < self.cells.len() as i32 / 3
            || deepest_branch < self.size.short_side() - 1
    }

    /// The wrong turns and the moves, backtracking included, of that walker.
    fn walk_greedily(&self, start: Point, off_solution: &[u16]) -> (i32, i32) {
        let is_on_solution = |cell| off_solution[self.index(cell)] == 0;
        let mut seen = vec![false; self.cells.len()];
        let (mut trail, mut wrong_turns, mut moves) = (vec![start], 0, 0);
        while let Some(&cell) = trail.last().filter(|&&cell| cell != self.exit()) {
            seen[self.index(cell)] = true;
            moves += 1;
            let unseen =
                self.ways(cell).map(|(_, next)| next).filter(|&next| !seen[self.index(next)]);
            match unseen.min_by_key(|next| next.distance(self.exit())) {
                Some(next) => {
                    wrong_turns += i32::from(is_on_solution(cell) && !is_on_solution(next));
                    trail.push(next);
                }
                None => drop(trail.pop()),
            }
        }
        (wrong_turns, moves)
    }
}
