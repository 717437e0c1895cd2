//! Card and barcode readers pose as keyboards, and what they type has coins and starts in it.
//!
//! A person who presses two keys in quick succession still holds the first. A reader has let go.

use super::codes::Event;
use crate::engine::Millis;

/// The longest from one of a reader's characters to the next: 200 words a minute.
const GAP: Millis = 60;
/// Some readers pause before their closing Enter.
const AFTERMATH: Millis = 300;
/// So many quick presses are a reader's, unless they are all of one key: a switch may bounce.
const SHORTEST_BURST: usize = 4;
const LONGEST_BOUNCE: usize = 8;

#[derive(Default)]
pub struct BurstFilter {
    /// The presses of the present run, each soon after the one before.
    run: Vec<u16>,
    last_press: Millis,
    is_last_down: bool,
    /// Key events that wait until the run has ended or has become a burst.
    held_back: Vec<Event>,
    is_in_burst: bool,
    /// Once it has typed a burst, even the first key of a run waits.
    is_reader: bool,
}

/// Digits, letters, punctuation, Tab, Enter, Space and the keypad; not Shift, Ctrl or Alt.
fn is_typed(code: u16) -> bool {
    matches!(code, 2..=28 | 30..=41 | 43..=53 | 57 | 71..=83 | 96)
}

/// A digit may be a coin or a start, and never steers, so a short wait costs a player nothing.
fn is_digit(code: u16) -> bool {
    matches!(code, 2..=11)
}

impl BurstFilter {
    /// Takes a key's press or release, and gives `pass` those that are a person's.
    pub fn feed(&mut self, event: Event, pass: &mut impl FnMut(Event)) {
        if !is_typed(event.code) {
            return pass(event);
        }
        self.advance_to(event.at, pass);
        if event.value == 0 {
            self.is_last_down &= self.run.last() != Some(&event.code);
            let follows_its_press = self.held_back.iter().any(|held| held.code == event.code);
            return if follows_its_press { self.held_back.push(event) } else { pass(event) };
        }
        if self.is_last_down && !self.is_in_burst {
            self.end_run(pass);
        }
        (self.last_press, self.is_last_down) = (event.at, true);
        if self.is_in_burst {
            return;
        }
        self.run.push(event.code);
        let is_one_key = self.run.iter().all(|&code| code == event.code);
        if self.run.len() >= if is_one_key { LONGEST_BOUNCE } else { SHORTEST_BURST } {
            (self.is_in_burst, self.is_reader) = (true, true);
            self.held_back.clear();
        } else if self.run.len() > 1 || self.is_reader || is_digit(event.code) {
            self.held_back.push(event);
        } else {
            pass(event);
        }
    }

    pub fn next_deadline(&self) -> Option<Millis> {
        (!self.held_back.is_empty()).then_some(self.last_press + GAP)
    }

    pub fn advance_to(&mut self, now: Millis, pass: &mut impl FnMut(Event)) {
        if now >= self.last_press + if self.is_in_burst { AFTERMATH } else { GAP } {
            self.end_run(pass);
        }
    }

    pub fn clear(&mut self) {
        self.end_run(&mut drop);
    }

    fn end_run(&mut self, pass: &mut impl FnMut(Event)) {
        self.held_back.drain(..).for_each(pass);
        self.run.clear();
        (self.is_in_burst, self.is_last_down) = (false, false);
    }
}
