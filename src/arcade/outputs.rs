//! What the cabinet wants of its hardware, beyond a picture and sounds.

use super::Arcade;
use super::screens::Screen;
use crate::engine::Millis;
use crate::engine::equipment::{HOLES, HoleLamps};
use crate::input::Correction;

/// The start lamp is on for this long, and then off for as long.
const BLINK: Millis = 500;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outputs {
    /// While it is not, the backlight should be off.
    pub is_awake: bool,
    pub start_lamp: bool,
    pub hole_lamps: HoleLamps,
    pub volume: u8,
    pub correction: Correction,
}

impl Arcade {
    pub fn outputs(&self) -> Outputs {
        let context = &self.context;
        let takes_start = match &self.screen {
            Screen::Sleep | Screen::Play(..) | Screen::Service(_) => false,
            _ if self.is_locked_out() => false,
            Screen::Initials(..) => true,
            _ => !context.needs_coin(),
        };
        let blink = (context.now / BLINK) % 2 == 0;
        let is_lamp_test =
            matches!(&self.screen, Screen::Service(service) if service.is_testing_inputs());
        let hole_lamps = match &self.screen {
            Screen::Play(_, play) => play.round.lamps(),
            Screen::Demo(demo) => demo.round.lamps(),
            _ => [is_lamp_test; HOLES],
        };
        Outputs {
            is_awake: !self.screen.is_asleep(),
            start_lamp: (takes_start && blink) || is_lamp_test,
            hole_lamps,
            volume: context.books.adjustments().volume(&context.config),
            correction: match context.books.adjustments().calibration(&context.config) {
                _ if self.is_calibrating() => Correction::Measuring,
                calibration => calibration.map_or(Correction::None, Correction::Calibrated),
            },
        }
    }
}
