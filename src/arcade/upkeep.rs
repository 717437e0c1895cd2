//! The cabinet as a machine: lamps, sleep, and the ways into the service menu.

use jiff::civil::DateTime;

use super::Arcade;
use super::flow::Place;
use super::service::Service;
use crate::config::ServiceAccess;
use crate::engine::Millis;
use crate::engine::equipment::HoleLamps;
use crate::input::Input;
use crate::input::devices::is_mouse;

/// Outside opening hours, a cabinet that has been woken stays up this long.
const AFTER_HOURS: Millis = 60_000;
/// The start lamp is on for this long, and then off for as long.
const BLINK: Millis = 500;

/// What the cabinet wants of its hardware, beyond a picture and sounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outputs {
    /// While it is not, the backlight should be off.
    pub is_awake: bool,
    pub start_lamp: bool,
    /// In reading order.
    pub hole_lamps: HoleLamps,
    pub volume: u8,
}

impl Arcade {
    pub fn outputs(&self) -> Outputs {
        let house = &self.house;
        let takes_start = match &self.place {
            Place::Sleep | Place::Play(..) | Place::Service(_) => false,
            _ if self.is_locked_out() => false,
            Place::Initials(..) => true,
            _ => !house.needs_coin(),
        };
        let blink = (house.now / BLINK) % 2 == 0;
        let is_lamp_test =
            matches!(&self.place, Place::Service(service) if service.is_testing_inputs());
        let hole_lamps = match &self.place {
            Place::Play(_, play) => play.round.lamps(),
            Place::Demo(demo) => demo.round.lamps(),
            _ => [is_lamp_test; 9],
        };
        Outputs {
            is_awake: !matches!(self.place, Place::Sleep),
            start_lamp: (takes_start && blink) || is_lamp_test,
            hole_lamps,
            volume: house.saved.adjustments.volume(&house.config),
        }
    }

    /// Takes an input from the cabinet's own panel, whose touches the calibration corrects.
    pub fn panel_input(&mut self, mut input: Input) {
        if let Input::Touch { at, finger, .. } = &mut input {
            let is_calibrating = matches!(&self.place, Place::Service(it) if it.is_calibrating());
            if !is_calibrating && !is_mouse(*finger) {
                *at = self.house.saved.adjustments.corrected(
                    *at,
                    self.house.size,
                    &self.house.config,
                );
            }
        }
        self.input(input);
    }

    /// Takes an input from afar. Its touches say nothing of the panel, so they miss the crosses.
    pub fn remote_input(&mut self, input: Input) {
        if !matches!(input, Input::Touch { .. }) || self.place.screen() != "service.calibrate" {
            self.input(input);
        }
    }

    /// Opens the service menu for the owner, with everything on offer.
    pub fn open_service(&mut self) {
        self.interrupt();
        self.enter(Place::Service(Service::menu(true)));
    }

    pub fn open_calibration(&mut self) {
        self.interrupt();
        self.enter(Place::Service(Service::crosses()));
    }

    /// Takes the machine's network addresses, one a line, in answer to `Effect::FindAddress`.
    pub fn set_address(&mut self, address: String) {
        self.house.address = Some(address.trim().into());
    }

    /// Answers the `service` control. Returns whether it opened the menu.
    pub(super) fn offer_service(&mut self) -> bool {
        let access = self.house.config.service.access;
        let is_busy =
            matches!(self.place, Place::Play(..) | Place::Initials(..) | Place::Service(_));
        let opens = access != ServiceAccess::Locked && !is_busy;
        if opens {
            self.enter(Place::Service(Service::menu(access == ServiceAccess::Full)));
        }
        opens
    }

    /// Shows the crosses once for a resistive panel that has never been calibrated.
    pub(super) fn offer_calibration(&mut self) {
        let house = &mut self.house;
        let is_needed =
            house.equipment.resistive && !house.saved.adjustments.is_calibrated(&house.config);
        if is_needed
            && self.place.is_attract()
            && !std::mem::replace(&mut house.has_offered_calibration, true)
        {
            self.open_calibration();
        }
    }

    /// Takes the local time of day, for the records and the opening hours.
    pub fn set_date(&mut self, date: DateTime) {
        (self.house.date, self.house.today) = (date, date.date().to_string());
        self.mind_opening_hours();
    }

    /// Opening hours apply only while the time of day can be trusted.
    pub fn set_clock_trusted(&mut self, is_trusted: bool) {
        self.house.is_clock_trusted = is_trusted;
        self.mind_opening_hours();
    }

    pub(super) fn mind_opening_hours(&mut self) {
        let house = &mut self.house;
        let hours = &house.config.sleep.opening_hours;
        let is_closed = house.is_clock_trusted
            && !hours.is_empty()
            && !hours.iter().any(|hours| hours.includes(house.date));
        let has_opened = std::mem::replace(&mut house.is_closed, is_closed) && !is_closed;
        if has_opened && (self.place.is_attract() || matches!(self.place, Place::Sleep)) {
            self.last_active = house.now;
        }
        if matches!(self.place, Place::Sleep) && self.falls_asleep() > self.house.now {
            self.enter(Place::Title);
        }
    }

    /// When attract mode gives way to sleep.
    pub(super) fn falls_asleep(&self) -> Millis {
        let after = self
            .house
            .config
            .sleep
            .after
            .into_iter()
            .chain(self.house.is_closed.then_some(AFTER_HOURS));
        after.min().map_or(Millis::MAX, |after| self.last_active + after)
    }
}
