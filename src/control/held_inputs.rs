//! Checks a viewer's inputs, and tracks what it holds down so that leaving releases all of it.

use crate::engine::geometry::{Point, Size};
use crate::input::{Input, Phase};

const FINGERS: u8 = 10;
/// A viewer's fingers are numbered from here, clear of those on the real screen.
const FIRST_FINGER: u8 = 128;
const HOLES: u8 = 9;

#[derive(Default)]
pub struct HeldInputs {
    releases: Vec<Input>,
}

impl HeldInputs {
    pub fn into_releases(self) -> impl Iterator<Item = Input> {
        self.releases.into_iter()
    }

    /// The input as the cabinet should get it, unless no real device could have made it.
    pub fn accept(&mut self, input: Input) -> Option<Input> {
        let (input, release, was_held) = match input {
            Input::Button { player, control, pressed } => {
                (input, Input::Button { player, control, pressed: false }, !pressed)
            }
            Input::Key { key, pressed } => (input, Input::Key { key, pressed: false }, !pressed),
            Input::Touch { finger: finger @ ..FINGERS, phase, at } => {
                let clamp = |n: i32| n.clamp(0, *Size::SCREEN_SIDES.end() - 1);
                let (finger, at) = (FIRST_FINGER + finger, Point::new(clamp(at.x), clamp(at.y)));
                let touch = |phase| Input::Touch { finger, phase, at };
                (touch(phase), touch(Phase::Up), phase != Phase::Down)
            }
            Input::Hole(..HOLES) | Input::Switches(_) => return Some(input),
            Input::Touch { .. } | Input::Pointer(_) | Input::Hole(_) => return None,
        };
        let held = self.releases.iter().position(|&other| match (other, release) {
            (Input::Touch { finger: one, .. }, Input::Touch { finger: another, .. }) => {
                one == another
            }
            _ => other == release,
        });
        if held.is_some() != was_held {
            return None;
        }
        if let Some(index) = held {
            self.releases.swap_remove(index);
        }
        self.releases.extend((input != release).then_some(release));
        Some(input)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::{Control, Player};

    fn touch(finger: u8, phase: Phase, x: i32) -> Input {
        Input::Touch { finger, phase, at: Point::new(x, 0) }
    }

    fn button(control: Control, pressed: bool) -> Input {
        Input::button(control, pressed)
    }

    #[test]
    fn what_a_viewer_holds_is_released_where_it_last_was() {
        let mut held = HeldInputs::default();
        for input in [
            button(Control::Up, true),
            button(Control::Up, false),
            button(Control::Left, true),
            touch(1, Phase::Down, 5),
            touch(1, Phase::Move, 9),
        ] {
            assert!(held.accept(input).is_some());
        }
        assert_eq!(held.releases, [button(Control::Left, false), touch(129, Phase::Up, 9)]);
    }

    #[test]
    fn each_player_holds_a_control_for_themselves() {
        let second = |pressed| Input::Button { player: Player::Two, control: Control::Up, pressed };
        let mut held = HeldInputs::default();
        for input in [button(Control::Up, true), second(true), button(Control::Up, false)] {
            assert_eq!(held.accept(input), Some(input));
        }
        assert_eq!(held.releases, [second(false)]);
    }

    #[test]
    fn inputs_that_no_device_could_make_are_dropped_or_clamped() {
        let mut held = HeldInputs::default();
        for input in [
            button(Control::Up, false),
            touch(0, Phase::Move, 1),
            touch(255, Phase::Down, 1),
            Input::Hole(9),
        ] {
            assert_eq!(held.accept(input), None);
        }
        let far = touch(0, Phase::Down, i32::MAX);
        assert_eq!(held.accept(far), Some(touch(128, Phase::Down, 4095)));
        assert_eq!(held.accept(far), None);
    }
}
