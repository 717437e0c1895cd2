//! A snake's heading, and the turns that wait for its next steps.

use std::collections::VecDeque;

use crate::engine::direction::Direction;

#[derive(Clone)]
pub struct Turns {
    heading: Direction,
    /// At most two.
    queued: VecDeque<Direction>,
}

impl Turns {
    pub fn new(heading: Direction) -> Self {
        Self { heading, queued: VecDeque::with_capacity(2) }
    }

    pub fn heading(&self) -> Direction {
        self.heading
    }

    /// The heading of the next step.
    pub fn next(&self) -> Direction {
        self.queued.front().copied().unwrap_or(self.heading)
    }

    /// The heading once the queued turns are taken.
    pub fn last(&self) -> Direction {
        self.queued.back().copied().unwrap_or(self.heading)
    }

    /// Returns whether that is a turn. A third replaces the second, so it has to suit the first.
    pub fn queue(&mut self, way: Direction) -> bool {
        let is_turn = way.is_horizontal() != self.next().is_horizontal() && way != self.last();
        if is_turn {
            self.queued.truncate(1);
            self.queued.push_back(way);
        }
        is_turn
    }

    /// Takes the next step's turn, if it has one.
    pub fn advance(&mut self) -> Direction {
        self.heading = self.queued.pop_front().unwrap_or(self.heading);
        self.heading
    }

    pub fn reset(&mut self, heading: Direction) {
        self.heading = heading;
        self.queued.clear();
    }
}
