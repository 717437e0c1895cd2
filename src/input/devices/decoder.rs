//! One input device's events in, a player's inputs out.

use super::button_debounce::ButtonDebouncer;
use super::codes::*;
use super::description::Description;
use super::keys::{Held, Keymap, Meaning};
use super::mouse::Mouse;
use super::settings::Settings;
use super::stick::StickAxis;
use super::touch::Touchscreen;
use crate::engine::Millis;
use crate::engine::equipment::Equipment;
use crate::input::{Input, Player};

const AUTO_REPEAT: i32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Stream {
    Whole,
    /// The kernel's queue overflowed. Feed the device's present state, or release everything.
    Broken,
}

pub struct Decoder {
    /// Whose device it is. What is held when this changes is released as the player's who pressed it.
    pub player: Player,
    equipment: Equipment,
    touchscreen: Option<Touchscreen>,
    mouse: Option<Mouse>,
    stick: Vec<StickAxis>,
    keymap: Keymap,
    held: Held,
    debouncer: Option<ButtonDebouncer>,
    in_torn_frame: bool,
}

impl Decoder {
    /// Its touches are numbered from `first_finger`, so that two devices' do not mingle.
    pub fn new(device: &Description, first_finger: u8) -> Self {
        let touch = device.is_touchscreen();
        let steers = device.is_gamepad() && !touch;
        Self {
            player: Player::One,
            equipment: Equipment {
                touch,
                multitouch: touch && device.is_multitouch(),
                resistive: touch && device.is_resistive(),
                keyboard: device.is_keyboard(),
                buttons: device.is_gamepad() || device.is_encoder(),
                second_stick: device.sticks() == 2,
                ..Equipment::default()
            },
            touchscreen: touch.then(|| Touchscreen::new(device, first_finger)),
            mouse: (device.is_mouse() && !touch).then(|| Mouse::new(first_finger)),
            stick: if steers { StickAxis::all_of(device) } else { Vec::new() },
            keymap: Keymap::of(device),
            held: Held::default(),
            // A keyboard debounces for itself, but cheap encoders pass on what their switches do.
            debouncer: (!device.is_keyboard()).then(ButtonDebouncer::default),
            in_torn_frame: false,
        }
    }

    pub fn equipment(&self) -> Equipment {
        let clicks = self.mouse.as_ref().is_some_and(Mouse::has_clicked);
        Equipment { touch: self.equipment.touch || clicks, ..self.equipment }
    }

    /// Learns where the axes stand, since the kernel will send only changes. Whatever is already
    /// down when a device is opened is no player's doing, and is left out.
    pub fn start_from(&mut self, state: &[Event]) {
        for &event in state.iter().filter(|event| event.kind == EV_ABS) {
            self.touchscreen.iter_mut().for_each(|touchscreen| touchscreen.feed(event));
            let axes = self.stick.iter_mut().filter(|axis| axis.code == event.code);
            axes.for_each(|axis| axis.start_at(event.value));
        }
        self.release_all(&mut Vec::new());
    }

    pub fn feed(&mut self, event: Event, settings: &Settings, inputs: &mut Vec<Input>) -> Stream {
        let Event { at, kind, code, value } = event;
        let ends_frame = (kind, code) == (EV_SYN, SYN_REPORT);
        if self.in_torn_frame || (kind, code) == (EV_SYN, SYN_DROPPED) {
            self.in_torn_frame = !ends_frame;
            return if ends_frame { Stream::Broken } else { Stream::Whole };
        }
        match &mut self.touchscreen {
            Some(touchscreen) if ends_frame => touchscreen.end_frame(at, settings, inputs),
            Some(touchscreen) => touchscreen.feed(event),
            None => {}
        }
        match &mut self.mouse {
            Some(mouse) if ends_frame => mouse.end_frame(settings.picture, inputs),
            Some(mouse) => mouse.feed(event),
            None => {}
        }
        let mut change = |meaning: Meaning, pressed| match &mut self.debouncer {
            Some(debouncer) => debouncer.edge(at, meaning, pressed, inputs),
            None => inputs.push(meaning.input(pressed)),
        };
        if kind == EV_KEY && value != AUTO_REPEAT {
            let meaning = self.keymap.meaning(code, &settings.remapped).filter(|_| value != 0);
            let meaning = meaning.map(|meaning| meaning.on_device_of(self.player));
            self.held.set((kind, code), meaning, &mut change);
        }
        for axis in self.stick.iter_mut().filter(|axis| (EV_ABS, axis.code) == (kind, code)) {
            let meaning = axis.moved_to(value).map(|way| Meaning::Control(axis.player, way));
            let meaning = meaning.map(|meaning| meaning.on_device_of(self.player));
            self.held.set((kind, code), meaning, &mut change);
        }
        Stream::Whole
    }

    /// When `advance_to` must be called even if the device stays silent.
    pub fn next_deadline(&self) -> Option<Millis> {
        let touch = self.touchscreen.as_ref().and_then(Touchscreen::next_deadline);
        touch
            .into_iter()
            .chain(self.debouncer.as_ref().and_then(ButtonDebouncer::next_deadline))
            .min()
    }

    pub fn advance_to(&mut self, now: Millis, settings: &Settings, inputs: &mut Vec<Input>) {
        if let Some(touchscreen) = &mut self.touchscreen {
            touchscreen.advance_to(now, settings, inputs);
        }
        self.debouncer.iter_mut().for_each(|debouncer| debouncer.advance_to(now, inputs));
    }

    /// Lets go of every finger, key and direction.
    pub fn release_all(&mut self, inputs: &mut Vec<Input>) {
        self.touchscreen.iter_mut().for_each(|touchscreen| touchscreen.release_all(inputs));
        self.mouse.iter_mut().for_each(|mouse| mouse.release(inputs));
        match &mut self.debouncer {
            Some(debouncer) => {
                self.held = Held::default();
                debouncer.release_all(inputs);
            }
            None => self.held.release_all(&mut |meaning, down| inputs.push(meaning.input(down))),
        }
    }
}
