//! Which of one device's keys, buttons and axes are down, and the presses that this makes.

use super::button_debounce::ButtonDebouncer;
use super::codes::{BTN_LEFT, BTN_TOOL_PEN, Event};
use super::description::Description;
use super::keys::{Keymap, Meaning, Seat};
use super::settings::Settings;
use crate::engine::Millis;
use crate::input::{Input, Source};

pub struct Buttons {
    pub seat: Seat,
    pub last_pressed: Option<Source>,
    keymap: Keymap,
    held: Vec<Held>,
    debouncer: Option<ButtonDebouncer>,
}

struct Held {
    /// The type and code of its events.
    event: (u16, u16),
    source: Source,
    /// As it was when it went down.
    meaning: Option<Meaning>,
}

impl Buttons {
    pub fn of(device: &Description) -> Self {
        Self {
            seat: Seat::default(),
            last_pressed: None,
            keymap: Keymap::of(device),
            held: Vec::new(),
            // A keyboard debounces for itself, but cheap encoders pass on what their switches do.
            debouncer: (!device.is_keyboard()).then(ButtonDebouncer::default),
        }
    }

    pub fn key(&mut self, event: Event, settings: &Settings, inputs: &mut Vec<Input>) {
        self.set(event, (event.value != 0).then_some(Source::Key(event.code)), settings, inputs);
    }

    /// `down` is what the key or axis of `event` now holds down.
    pub fn set(
        &mut self,
        Event { at, kind, code, .. }: Event,
        down: Option<Source>,
        settings: &Settings,
        inputs: &mut Vec<Input>,
    ) {
        if let Some(index) = self.held.iter().position(|held| held.event == (kind, code)) {
            if Some(self.held[index].source) == down {
                return;
            }
            let released = self.held.remove(index);
            self.change(at, released.meaning, false, inputs);
        }
        if let Some(source) = down {
            let meaning = self.keymap.meaning(source, self.seat, settings);
            self.change(at, meaning, true, inputs);
            self.held.push(Held { event: (kind, code), source, meaning });
            // A finger or a click works the screen that asks for the controls.
            if !matches!(source, Source::Key(BTN_LEFT | BTN_TOOL_PEN..0x150)) {
                self.last_pressed = Some(source);
            }
        }
    }

    pub fn next_deadline(&self) -> Option<Millis> {
        self.debouncer.as_ref()?.next_deadline()
    }

    pub fn advance_to(&mut self, now: Millis, inputs: &mut Vec<Input>) {
        self.debouncer.iter_mut().for_each(|debouncer| debouncer.advance_to(now, inputs));
    }

    pub fn release_all(&mut self, inputs: &mut Vec<Input>) {
        if let Some(debouncer) = &mut self.debouncer {
            self.held.clear();
            debouncer.release_all(inputs);
        }
        while !self.held.is_empty() {
            let released = self.held.remove(0);
            self.change(0, released.meaning, false, inputs);
        }
    }

    /// A stick and a hat that push the same way make one press.
    fn change(
        &mut self,
        at: Millis,
        meaning: Option<Meaning>,
        pressed: bool,
        inputs: &mut Vec<Input>,
    ) {
        let is_held_elsewhere = self.held.iter().any(|held| held.meaning == meaning);
        match (meaning.filter(|_| !is_held_elsewhere), &mut self.debouncer) {
            (Some(meaning), Some(debouncer)) => debouncer.edge(at, meaning, pressed, inputs),
            (Some(meaning), None) => inputs.push(meaning.input(pressed)),
            (None, _) => {}
        }
    }
}
