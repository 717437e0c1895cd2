//! Aiming at a hole with four directions.

use serde::Deserialize;

use crate::engine::direction::Direction;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Aiming {
    /// The mallet is where the stick leans.
    Position,
    /// Each press moves it one hole, which suits a stick that has no diagonals.
    Steps,
    Off,
}

#[derive(Clone)]
pub struct Stick {
    /// Each is across, then down.
    shape: [usize; 2],
    at: [usize; 2],
    held: [bool; 4],
}

impl Stick {
    pub fn new((columns, rows): (usize, usize)) -> Self {
        let shape = [columns, rows];
        Self { shape, at: shape.map(|count| (count - 1) / 2), held: [false; 4] }
    }

    pub fn hole(&self) -> usize {
        self.at[1] * self.shape[0] + self.at[0]
    }

    pub fn push(&mut self, aiming: Aiming, way: Direction, pressed: bool) {
        self.held[way as usize] = pressed;
        let axis = usize::from(!way.is_horizontal());
        let (at, last) = (&mut self.at[axis], self.shape[axis] - 1);
        let is_onward = |way| matches!(way, Direction::Right | Direction::Down);
        // A keyboard can hold both ends of an axis. The later press counts, then the one still held.
        let lean = [way, way.opposite()].into_iter().find(|&way| self.held[way as usize]);
        *at = match (aiming, lean) {
            (Aiming::Steps, _) if !pressed => *at,
            (Aiming::Steps, _) if is_onward(way) => last.min(*at + 1),
            (Aiming::Steps, _) => at.saturating_sub(1),
            (_, Some(way)) => last * usize::from(is_onward(way)),
            // An axis of two holes has no middle to go back to.
            (_, None) if last == 1 => *at,
            (_, None) => 1,
        };
    }
}
