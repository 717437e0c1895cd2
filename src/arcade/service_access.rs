//! The ways into the service menu.

use super::Arcade;
use super::screens::Screen;
use super::screens::service::{Service, Step};
use crate::config::ServiceAccess;
use crate::input::mapper::Press;

impl Arcade {
    /// Opens the service menu for the owner, with everything on offer.
    pub fn open_service(&mut self) {
        self.interrupt();
        self.enter(Screen::Service(Service::menu(true)));
    }

    pub fn open_calibration(&mut self) {
        self.interrupt();
        self.enter(Screen::Service(Service::crosses()));
    }

    /// Asks for each control, for a client that reads the answers from the state.
    pub fn open_map(&mut self) {
        self.interrupt();
        self.enter(Screen::Service(Service::map(self.context.now)));
    }

    pub fn map_press(&mut self, press: Press) {
        if let Screen::Service(service) = &mut self.screen {
            let step = service.map_press(&mut self.context, press);
            self.take_service_step(step);
        }
    }

    pub fn set_keys_saved(&mut self, is_saved: bool) {
        if let Screen::Service(service) = &mut self.screen {
            service.set_keys_saved(is_saved);
        }
    }

    pub(super) fn take_service_step(&mut self, step: Step) {
        match step {
            Step::Stay => {}
            Step::NewScreen(request) => {
                self.requests.extend(request);
                let screen = self.leave();
                self.enter(screen);
            }
            Step::Leave => self.enter(Screen::Title),
        }
    }

    /// Takes the machine's network addresses, one a line, in answer to `Request::FindAddress`.
    pub fn set_address(&mut self, address: String) {
        if let Screen::Service(service) = &mut self.screen {
            service.set_address(&address);
        }
    }

    /// Answers the `service` control. Returns whether it opened the menu.
    pub(super) fn offer_service(&mut self) -> bool {
        let access = self.context.config.service.access;
        let is_busy =
            matches!(self.screen, Screen::Play(..) | Screen::Initials(..) | Screen::Service(_));
        let opens = access != ServiceAccess::Locked && !is_busy;
        if opens {
            self.enter(Screen::Service(Service::menu(access == ServiceAccess::Full)));
        }
        opens
    }

    /// Shows the crosses once for a resistive panel that has never been calibrated.
    pub(super) fn offer_calibration(&mut self) {
        let context = &self.context;
        let is_needed = context.equipment.resistive
            && context.books.adjustments().calibration(&context.config).is_none();
        if is_needed
            && self.screen.is_attract()
            && !std::mem::replace(&mut self.has_offered_calibration, true)
        {
            self.open_calibration();
        }
    }
}
