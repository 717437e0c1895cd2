//! Fingers into swipes and taps.

use crate::engine::direction::Direction;
use crate::engine::geometry::Point;
use crate::engine::view::View;
use crate::input::Phase;

/// Fingers followed at once. A lift that never came cannot use them up: the oldest gives way.
const MOST_FINGERS: usize = 4;

/// How far a finger must travel to have swiped.
pub fn swipe_reach(view: &View) -> i32 {
    view.px(22)
}

#[derive(Debug, PartialEq)]
pub enum Gesture {
    Swipe(Direction),
    Tap(Point),
}

#[derive(Clone)]
struct Finger {
    id: u8,
    /// Where the stroke now being drawn began.
    anchor: Point,
    last_swipe: Option<Direction>,
}

#[derive(Clone, Default)]
pub struct Gestures(Vec<Finger>);

impl Gestures {
    pub fn touch(&mut self, id: u8, phase: Phase, at: Point, reach: i32) -> Option<Gesture> {
        if phase == Phase::Down {
            self.0.retain(|finger| finger.id != id);
            self.0.truncate(MOST_FINGERS - 1);
            self.0.insert(0, Finger { id, anchor: at, last_swipe: None });
            return None;
        }
        let index = self.0.iter().position(|finger| finger.id == id)?;
        let swipe = self.0[index].follow(at, reach).map(Gesture::Swipe);
        if phase == Phase::Move {
            return swipe;
        }
        let finger = self.0.remove(index);
        swipe.or(finger.last_swipe.is_none().then_some(Gesture::Tap(finger.anchor)))
    }
}

impl Finger {
    fn follow(&mut self, at: Point, reach: i32) -> Option<Direction> {
        let offset = at - self.anchor;
        let (along, across) =
            (offset.x.abs().max(offset.y.abs()), offset.x.abs().min(offset.y.abs()));
        // A stroke near the diagonal has to go on for longer before it shows what it means.
        if along < reach || (2 * along < 3 * across && along < 2 * reach) {
            return None;
        }
        self.anchor = at;
        let direction = Direction::nearest(offset);
        (self.last_swipe.replace(direction) != Some(direction)).then_some(direction)
    }
}

#[cfg(test)]
mod tests {
    use super::Direction::{Left, Up};
    use super::*;

    #[test]
    fn one_finger_chains_swipes_before_it_lifts_and_a_still_one_taps() {
        let mut gestures = Gestures::default();
        let mut touch = |phase, x, y| gestures.touch(1, phase, Point::new(x, y), 20);
        assert_eq!(touch(Phase::Down, 100, 100), None);
        assert_eq!(touch(Phase::Move, 102, 90), None);
        assert_eq!(touch(Phase::Move, 103, 78), Some(Gesture::Swipe(Up)));
        assert_eq!(touch(Phase::Move, 103, 40), None);
        assert_eq!(touch(Phase::Move, 78, 42), Some(Gesture::Swipe(Left)));
        assert_eq!(touch(Phase::Up, 78, 42), None);

        touch(Phase::Down, 10, 10);
        assert_eq!(touch(Phase::Up, 14, 12), Some(Gesture::Tap(Point::new(10, 10))));
    }
}
