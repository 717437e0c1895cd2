//! A gamepad's stick and hat, as four direction buttons.

use super::codes::*;
use super::description::{Axis, Description};
use crate::input::{Control, Player};

/// Shares of the way from the middle to an end. Sticks rest well outside the dead zone that they
/// declare, and the gap between the two keeps one that is held near the edge from chattering.
const ENGAGE: f64 = 0.5;
const DISENGAGE: f64 = 0.35;

pub struct StickAxis {
    pub code: u16,
    pub player: Player,
    axis: Axis,
    ends: [Control; 2],
    value: Option<i32>,
    pushed: Option<Control>,
}

impl StickAxis {
    /// The axes that steer. A gamepad's triggers, right stick and motion sensors are left out.
    pub fn all_of(device: &Description) -> Vec<Self> {
        let (across, along) = ([Control::Left, Control::Right], [Control::Up, Control::Down]);
        let mut pairs = vec![(Player::One, ABS_X, ABS_Y), (Player::One, ABS_HAT0X, ABS_HAT0Y)];
        if device.has_second_stick_on_axes() {
            pairs.push((Player::Two, ABS_Z, ABS_RX));
        }
        pairs
            .into_iter()
            .flat_map(|(player, x, y)| [(player, x, across), (player, y, along)])
            .filter_map(|(player, code, ends)| {
                let axis = *device.axes.get(&code)?;
                Some(Self { code, player, axis, ends, value: None, pushed: None })
            })
            .collect()
    }

    /// Notes a value without acting on it. Until its first report, an axis reads 0, which on
    /// many encoders is hard left.
    pub fn start_at(&mut self, value: i32) {
        self.value = Some(value);
    }

    /// The way that it is pushed now.
    pub fn moved_to(&mut self, value: i32) -> Option<Control> {
        if self.value.replace(value) != Some(value) {
            let lean = 2.0 * self.axis.share(value) - 1.0;
            let end = self.ends[usize::from(lean > 0.0)];
            let threshold = if self.pushed == Some(end) { DISENGAGE } else { ENGAGE };
            self.pushed = (lean.abs() > threshold).then_some(end);
        }
        self.pushed
    }
}
