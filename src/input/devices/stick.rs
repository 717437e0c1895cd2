//! A gamepad's axes, each as two buttons.

use super::codes::*;
use super::description::{Axis, Description};
use crate::input::{Control, FIRST_TOUCH_AXIS, HalfAxis, Player};

/// Shares of the way from the middle to an end. Sticks rest well outside the dead zone that they
/// declare, and the gap between the two keeps one that is held near the edge from chattering.
const ENGAGE: f64 = 0.5;
const DISENGAGE: f64 = 0.35;

pub struct StickAxis {
    pub code: u16,
    axis: Axis,
    /// It rests at its lower end, so only the other can be pushed.
    is_trigger: bool,
    value: Option<i32>,
    pushed: Option<HalfAxis>,
}

/// What an axis means with no config. Triggers, a right stick and motion sensors mean nothing.
pub fn steering(half: HalfAxis, has_second_stick: bool) -> Option<(Player, Control)> {
    let (across, along) = ([Control::Left, Control::Right], [Control::Up, Control::Down]);
    let (player, ends) = match half.code {
        ABS_X | ABS_HAT0X => (Player::One, across),
        ABS_Y | ABS_HAT0Y => (Player::One, along),
        ABS_Z if has_second_stick => (Player::Two, across),
        ABS_RX if has_second_stick => (Player::Two, along),
        _ => return None,
    };
    Some((player, ends[usize::from(half.is_positive)]))
}

impl StickAxis {
    pub fn all_of(device: &Description) -> Vec<Self> {
        let new = |(&code, &axis)| Self {
            code,
            axis,
            is_trigger: device.is_trigger(code),
            value: None,
            pushed: None,
        };
        device.axes.range(..FIRST_TOUCH_AXIS).map(new).collect()
    }

    /// Notes a value without acting on it. Until its first report, an axis reads 0, which on
    /// many encoders is hard left.
    pub fn start_at(&mut self, value: i32) {
        self.value = Some(value);
    }

    pub fn pushed(&self) -> Option<HalfAxis> {
        self.pushed
    }

    pub fn move_to(&mut self, value: i32) {
        if self.value.replace(value) != Some(value) {
            let lean = 2.0 * self.axis.share(value) - 1.0;
            let end = HalfAxis { code: self.code, is_positive: lean > 0.0 };
            let threshold = if self.pushed == Some(end) { DISENGAGE } else { ENGAGE };
            let can_push = end.is_positive || !self.is_trigger;
            self.pushed = (can_push && lean.abs() > threshold).then_some(end);
        }
    }
}
