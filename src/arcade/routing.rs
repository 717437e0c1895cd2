//! Where an input goes: to the cabinet itself, nowhere, or to the screen.

use super::Arcade;
use super::screens::Screen;
use super::screens::initials::Verdict;
use super::screens::service::Step;
use crate::engine::Millis;
use crate::input::chooser::{Button, Response};
use crate::input::devices::is_mouse;
use crate::input::{Control, Input, Key, Phase};

/// The fingers of one hand all land within this time.
const HAND_LANDS_WITHIN: Millis = 250;

impl Arcade {
    /// Takes an input from the cabinet's own panel, whose touches the calibration corrects.
    pub fn panel_input(&mut self, mut input: Input) {
        if let Input::Touch { at, finger, .. } = &mut input {
            if !self.is_calibrating() && !is_mouse(*finger) {
                let context = &self.context;
                *at = context.books.adjustments().corrected(*at, context.size, &context.config);
            }
        }
        self.input(input);
    }

    /// Takes an input from a viewer. Its touches say nothing of the panel, so they calibrate nothing.
    pub fn remote_input(&mut self, input: Input) {
        if !(matches!(input, Input::Touch { .. }) && self.is_calibrating()) {
            self.input(input);
        }
    }

    fn is_calibrating(&self) -> bool {
        matches!(&self.screen, Screen::Service(service) if service.is_calibrating())
    }

    pub fn input(&mut self, input: Input) {
        match input {
            Input::Switches(switches) => self.context.switches = switches,
            Input::Pointer(at) => self.pointer = Some((at, self.context.now)),
            _ => self.route(self.with_keys_as_controls(input)),
        }
        // Whatever the input made due at once, such as the end of a round, happens now.
        self.advance_to(self.context.now);
    }

    /// A key works its usual control, unless the screen has its own use for it.
    fn with_keys_as_controls(&self, input: Input) -> Input {
        let Input::Key { key, pressed } = input else { return input };
        let is_used = match self.screen {
            Screen::Initials(..) => matches!(key, Key::Character('a'..='z')),
            _ => self.chooser.choice_for(key).is_some(),
        };
        key.control().filter(|_| !is_used).map_or(input, |control| Input::button(control, pressed))
    }

    fn route(&mut self, input: Input) {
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
        if !is_taken && !self.is_rest_of_waking_hand(input) && !self.is_locked_out() {
            self.give_to_screen(input);
        }
    }

    fn give_to_screen(&mut self, input: Input) {
        let context = &mut self.context;
        match &mut self.screen {
            Screen::Title | Screen::Demo(_) | Screen::HighScores(_) if input.is_press() => {
                context.sound("select");
                self.open_menu(None);
            }
            Screen::Sleep if input.is_press() => self.enter(Screen::Title),
            Screen::Title | Screen::Demo(_) | Screen::HighScores(_) | Screen::Sleep => {}
            Screen::Service(service) => match service.input(context, &mut self.chooser, input) {
                Step::Stay => {}
                Step::NewScreen(request) => {
                    self.requests.extend(request);
                    let screen = self.leave();
                    self.enter(screen);
                }
                Step::Leave => self.enter(Screen::Title),
            },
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
                        *choice = Button::BACK;
                        self.leave_initials(true);
                    }
                }
            }
            Screen::Menu(_) | Screen::Lobby(_) | Screen::Over(..) => {
                match self.chooser.input(input) {
                    Response::Nothing => {}
                    Response::Moved => context.sound("move"),
                    Response::Chosen(choice) => {
                        context.sound(if choice == Button::BACK { "back" } else { "select" });
                        self.choose(choice);
                    }
                }
            }
        }
    }

    /// A palm lands as several fingers. The first opens the menu, and the others must not choose on it.
    fn is_rest_of_waking_hand(&mut self, input: Input) -> bool {
        let Input::Touch { finger, phase, .. } = input else { return false };
        let now = self.context.now;
        self.waking_finger.take_if(|&mut (waking, landed)| {
            (waking, phase) == (finger, Phase::Up) || now >= landed + HAND_LANDS_WITHIN
        });
        let is_rest = phase == Phase::Down && self.waking_finger.is_some();
        if phase == Phase::Down && (self.screen.is_attract() || self.screen.is_asleep()) {
            self.waking_finger.get_or_insert((finger, now));
        }
        is_rest
    }

    /// For a moment after a game, presses were still meant for the game, and do nothing.
    pub(super) fn is_locked_out(&self) -> bool {
        let ends = self.entered + self.context.config.timings.game_over_lockout;
        matches!(self.screen, Screen::Over(..)) && self.context.now < ends
    }
}
