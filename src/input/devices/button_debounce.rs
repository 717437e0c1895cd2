//! Takes the bounce out of an encoder's buttons and stick, as out of those on the header.

use super::debounce::{Contact, Debouncer};
use super::keys::Meaning;
use crate::engine::Millis;
use crate::input::Input;

#[derive(Default)]
pub struct ButtonDebouncer(Vec<(Meaning, Debouncer)>);

impl ButtonDebouncer {
    pub fn edge(&mut self, at: Millis, meaning: Meaning, pressed: bool, inputs: &mut Vec<Input>) {
        let index = self.0.iter().position(|(known, _)| *known == meaning).unwrap_or_else(|| {
            // Even a coin: many encoders report only every 8 or 10 ms, which spreads a bounce out.
            self.0.push((meaning, Debouncer::new(Contact::Button, false)));
            self.0.len() - 1
        });
        self.0[index].1.edge(at, pressed, &mut |pressed| inputs.push(meaning.input(pressed)));
    }

    pub fn next_deadline(&self) -> Option<Millis> {
        self.0.iter().filter_map(|(_, debouncer)| debouncer.next_deadline()).min()
    }

    pub fn advance_to(&mut self, now: Millis, inputs: &mut Vec<Input>) {
        for (meaning, debouncer) in &mut self.0 {
            debouncer.advance_to(now, &mut |pressed| inputs.push(meaning.input(pressed)));
        }
    }

    pub fn release_all(&mut self, inputs: &mut Vec<Input>) {
        let held = self.0.drain(..).filter(|(_, debouncer)| debouncer.is_closed());
        inputs.extend(held.map(|(meaning, _)| meaning.input(false)));
    }
}
