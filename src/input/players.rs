//! Whose input it is.

use serde::{Deserialize, Serialize};

use super::{Input, Key, Phase};
use crate::engine::equipment::Equipment;
use crate::engine::geometry::Point;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Player {
    One,
    Two,
}

impl Player {
    pub const BOTH: [Self; 2] = [Self::One, Self::Two];

    pub const fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    /// Whose a key is on a keyboard that two share.
    pub const fn of_key(key: Key) -> Self {
        if matches!(key, Key::Arrow(_) | Key::Enter) { Self::Two } else { Self::One }
    }
}

/// Shares a round's inputs out. Alone, a player has them all.
#[derive(Clone, Copy)]
pub struct Players {
    count: usize,
    /// A bit for each finger, set if it last landed on the second player's side.
    second_fingers: [u64; 4],
}

impl Players {
    pub const fn new(count: usize) -> Self {
        Self { count, second_fingers: [0; 4] }
    }

    /// A button is its device's player's. A finger stays with the player on whose side it landed,
    /// and a screen that follows only one finger is all the second player's.
    pub fn owner_of(
        &mut self,
        input: Input,
        equipment: Equipment,
        side_at: impl FnOnce(Point) -> Player,
    ) -> Player {
        match input {
            _ if self.count == 1 => Player::One,
            Input::Button { player, .. } => player,
            Input::Touch { .. } if !equipment.multitouch => Player::Two,
            Input::Touch { finger, phase, at } => {
                let (word, bit) =
                    (&mut self.second_fingers[usize::from(finger / 64)], 1 << (finger % 64));
                if phase == Phase::Down {
                    *word = if side_at(at) == Player::Two { *word | bit } else { *word & !bit };
                }
                if *word & bit == 0 { Player::One } else { Player::Two }
            }
            Input::Key { .. } | Input::Hole(_) | Input::Pointer(_) | Input::Switches(_) => {
                Player::One
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Player::{One, Two};
    use super::*;
    use crate::input::Control;

    #[test]
    fn a_finger_stays_with_its_side_and_a_lone_player_has_every_input() {
        let touch = |finger, phase, x| Input::Touch { finger, phase, at: Point::new(x, 0) };
        let inputs = [
            touch(200, Phase::Down, 9),
            touch(3, Phase::Down, 1),
            touch(200, Phase::Move, 1),
            touch(3, Phase::Up, 9),
            touch(200, Phase::Down, 1),
            Input::Button { player: Two, control: Control::Up, pressed: true },
        ];
        for (count, owners) in [(2, [Two, One, Two, One, One, Two]), (1, [One; 6])] {
            let mut players = Players::new(count);
            let side_at = |at: Point| if at.x < 5 { One } else { Two };
            assert_eq!(
                inputs.map(|input| players.owner_of(input, Equipment::EVERYTHING, side_at)),
                owners
            );
        }
    }
}
