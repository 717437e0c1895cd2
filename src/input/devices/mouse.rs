//! A plain mouse, whose left button is a finger.

use super::codes::*;
use super::touch::FINGERS;
use crate::engine::geometry::{Point, Size};
use crate::input::{Input, Phase};

/// The last block of finger numbers is the mice's, one each.
const FIRST_MOUSE: u8 = u8::MAX - FINGERS + 1;

#[derive(Default)]
pub struct Mouse {
    finger: u8,
    /// From the middle of the picture, so that it starts there and survives a change of size.
    offset: Point,
    has_moved: bool,
    button: bool,
    told: Option<Point>,
    has_clicked: bool,
}

impl Mouse {
    pub fn new(first_finger: u8) -> Self {
        Self { finger: FIRST_MOUSE + first_finger / FINGERS, ..Self::default() }
    }

    /// Many keyboards and receivers declare a mouse that is not there.
    pub fn has_clicked(&self) -> bool {
        self.has_clicked
    }

    pub fn feed(&mut self, Event { kind, code, value, .. }: Event) {
        self.has_moved |= matches!((kind, code), (EV_REL, REL_X | REL_Y));
        match (kind, code) {
            (EV_REL, REL_X) => self.offset.x = self.offset.x.saturating_add(value),
            (EV_REL, REL_Y) => self.offset.y = self.offset.y.saturating_add(value),
            (EV_KEY, BTN_LEFT) => self.button = value != 0,
            _ => {}
        }
    }

    pub fn end_frame(&mut self, picture: Size, inputs: &mut Vec<Input>) {
        let middle = Point::new(picture.width / 2, picture.height / 2);
        self.offset.x = self.offset.x.clamp(-middle.x, picture.width - 1 - middle.x);
        self.offset.y = self.offset.y.clamp(-middle.y, picture.height - 1 - middle.y);
        let at = middle + self.offset;
        let has_moved = std::mem::take(&mut self.has_moved);
        let phase = match (self.told, self.button) {
            (None, false) if has_moved => return inputs.push(Input::Pointer(at)),
            (None, true) => Phase::Down,
            (Some(before), true) if before != at => Phase::Move,
            (Some(_), false) => Phase::Up,
            _ => return,
        };
        self.told = self.button.then_some(at);
        self.has_clicked = true;
        inputs.push(Input::Touch { finger: self.finger, phase, at });
    }

    pub fn release(&mut self, inputs: &mut Vec<Input>) {
        self.button = false;
        let lift = |at| Input::Touch { finger: self.finger, phase: Phase::Up, at };
        inputs.extend(self.told.take().map(lift));
    }
}
