//! Where an input goes: to the cabinet itself, nowhere, or to the screen.

use super::Arcade;
use super::records::LedgerEdit;
use super::screens::Screen;
use super::screens::initials::Verdict;
use super::screens::over::SIGN;
use crate::engine::equipment::Device;
use crate::engine::geometry::{Point, Size};
use crate::input::chooser::{Button, Response};
use crate::input::{Control, Input, Key, Phase, Player};

impl Arcade {
    /// Takes an input from the cabinet's own devices, decoded under `Outputs::correction`.
    pub fn device_input(&mut self, mut input: Input) {
        if let (Input::Touch { at, .. }, false) = (&mut input, self.is_calibrating()) {
            // It may have been decoded before the crosses went.
            let Size { width, height } = self.context.size;
            *at = Point::new(at.x.clamp(0, width - 1), at.y.clamp(0, height - 1));
        }
        self.input(input);
    }

    /// Takes an input from a script's panel, whose touches nothing has corrected.
    pub fn panel_input(&mut self, mut input: Input) {
        if let Input::Touch { at, .. } = &mut input {
            if !self.is_calibrating() {
                let context = &self.context;
                *at = context.books.adjustments().corrected(*at, context.size, &context.config);
            }
        }
        self.input(input);
    }

    /// Takes an input from the simulator's visitor, whose control the prompts then name.
    pub fn visitor_input(&mut self, input: Input) {
        if let Some(device) = input.device().filter(|&device| Some(device) != self.context.in_use) {
            self.context.in_use = Some(device);
            self.refresh();
        }
        self.slips.note_viewer();
        self.input(input);
    }

    /// Takes an input from the owner's viewer. Its touches say nothing of the panel, so they
    /// calibrate nothing. Its coins are no cash, and its keys are never locked.
    pub fn remote_input(&mut self, input: Input) {
        self.slips.note_viewer();
        match self.with_keys_as_controls(input) {
            Input::Touch { .. } if self.is_calibrating() => {}
            Input::Button { control: Control::Coin, pressed, .. } => {
                self.last_active = self.context.now;
                if pressed && self.context.is_paid_play() {
                    self.edit_ledger(LedgerEdit::AddCredits(1));
                } else {
                    self.give_to_screen(Input::button(Control::Coin, pressed), None);
                }
            }
            service @ Input::Button { control: Control::Service, .. } => self.input(service),
            _ => self.input(input),
        }
    }

    pub(super) fn is_calibrating(&self) -> bool {
        matches!(&self.screen, Screen::Service(service) if service.is_calibrating())
    }

    pub fn input(&mut self, input: Input) {
        match input {
            Input::Switches(switches) => {
                self.context.switches = switches;
                self.refresh();
            }
            Input::Pointer(at) => self.pointer = Some((at, self.context.now)),
            Input::Key { key, .. } if self.is_locked(key) => self.route(input, input.device()),
            _ => self.route(self.with_keys_as_controls(input), input.device()),
        }
        // Whatever the input made due at once, such as the end of a round, happens now.
        self.advance_to(self.context.now);
    }

    /// A locked key is a key like any other.
    fn is_locked(&self, key: Key) -> bool {
        match key.control() {
            Some(Control::Coin) => !self.context.config.credits.keyboard_coins,
            Some(Control::Service) => !self.context.config.service.keyboard,
            _ => false,
        }
    }

    /// A key works its usual control, unless the screen has its own use for it.
    fn with_keys_as_controls(&self, input: Input) -> Input {
        let Input::Key { key, pressed } = input else { return input };
        let is_used = match self.screen {
            // A digit that is typed as an initial is no coin, and no `start`.
            Screen::Initials(..) => key.label().is_some(),
            _ => self.chooser.choice_for(key).is_some(),
        };
        let player = match &self.screen {
            Screen::Play(_, play) if play.round.header().players > 1 => Player::of_key(key),
            _ => Player::One,
        };
        let control = key.control().filter(|_| !is_used);
        control.map_or(input, |control| Input::Button { player, control, pressed })
    }

    fn route(&mut self, input: Input, device: Option<Device>) {
        if input.is_press() {
            self.context.books.count_press(input);
            self.last_active = self.context.now;
        }
        if let Screen::Service(service) = &mut self.screen {
            service.notice(&self.context, input);
        }
        let is_taken = match input {
            Input::Button { control: Control::Coin, pressed: true, .. } => self.take_coin_pulse(),
            Input::Button { control: Control::Service, pressed: true, .. } => self.offer_service(),
            _ => false,
        };
        if !is_taken && !self.is_slip(input) {
            let before = (self.screen.name(), self.entered);
            self.give_to_screen(input, device);
            if before != (self.screen.name(), self.entered) {
                self.slips.note_opening(input, self.context.now);
            }
        }
    }

    fn give_to_screen(&mut self, input: Input, device: Option<Device>) {
        let context = &mut self.context;
        match &mut self.screen {
            Screen::Title | Screen::Demo(_) | Screen::Slide(_) | Screen::HighScores(_)
                if input.is_press() =>
            {
                context.sound("select");
                self.open_menu(None);
            }
            Screen::Sleep if input.is_press() => self.enter(Screen::Title),
            Screen::Title
            | Screen::Demo(_)
            | Screen::Slide(_)
            | Screen::HighScores(_)
            | Screen::Sleep => {}
            Screen::Service(service) => {
                let step = service.input(context, &mut self.chooser, input);
                self.take_service_step(step);
            }
            Screen::Play(_, play) => {
                if play.input(context, input) {
                    self.last_active = context.now;
                }
            }
            Screen::Initials(_, initials, choice) => {
                match initials.input(context, &mut self.chooser, input) {
                    Verdict::Undecided => {}
                    Verdict::Finished => self.leave_initials(true),
                    Verdict::Declined => {
                        *choice = if *choice == SIGN { SIGN } else { Button::BACK };
                        self.leave_initials(true);
                    }
                }
            }
            Screen::Menu(_) | Screen::Lobby(_) | Screen::Over(..) => {
                context.chose_with = device.or(context.chose_with);
                match self.chooser.input(input) {
                    Response::Nothing => {}
                    Response::Moved => context.sound("move"),
                    Response::Chosen(choice) => {
                        context.sound(if choice == Button::BACK { "back" } else { "select" });
                        self.choose(choice);
                    }
                    Response::Swiped(from) => self.start_by_swipe(from, input),
                }
            }
        }
    }

    /// The swipe that started a game is its first move.
    fn start_by_swipe(&mut self, from: Point, input: Input) {
        self.choose(self.chooser.forward());
        if let (Screen::Play(_, play), Input::Touch { finger, .. }) = (&mut self.screen, input) {
            play.input(&mut self.context, Input::Touch { finger, phase: Phase::Down, at: from });
            play.input(&mut self.context, input);
        }
    }
}
