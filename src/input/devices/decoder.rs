//! One input device's events in, a player's inputs out.

use super::burst::BurstFilter;
use super::buttons::Buttons;
use super::codes::*;
use super::description::Description;
use super::keys::Seat;
use super::mouse::Mouse;
use super::settings::Settings;
use super::stick::StickAxis;
use super::touch::Touchscreen;
use crate::engine::Millis;
use crate::engine::equipment::Equipment;
use crate::input::mapper::Press;
use crate::input::{Input, Source};

const AUTO_REPEAT: i32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Stream {
    Whole,
    /// The kernel's queue overflowed. Feed the device's present state, or release everything.
    Broken,
}

pub struct Decoder {
    equipment: Equipment,
    touchscreen: Option<Touchscreen>,
    mouse: Option<Mouse>,
    axes: Vec<StickAxis>,
    bursts: Option<BurstFilter>,
    buttons: Buttons,
    in_torn_frame: bool,
}

impl Decoder {
    /// Its touches are numbered from `first_finger`, so that two devices' do not mingle.
    pub fn new(device: &Description, first_finger: u8) -> Self {
        let touch = device.is_touchscreen();
        let steers = device.is_gamepad() && !touch;
        Self {
            equipment: Equipment {
                touch,
                multitouch: touch && device.is_multitouch(),
                resistive: touch && device.is_resistive(),
                keyboard: device.is_keyboard(),
                buttons: device.has_players_buttons(),
                second_stick: device.sticks() == 2,
                mappable: device.is_keyboard() || device.is_gamepad() || device.is_encoder(),
                ..Equipment::default()
            },
            touchscreen: touch.then(|| Touchscreen::new(device, first_finger)),
            mouse: (device.is_mouse() && !touch).then(|| Mouse::new(first_finger)),
            axes: if steers { StickAxis::all_of(device) } else { Vec::new() },
            bursts: (device.is_keyboard() || device.is_keypad()).then(BurstFilter::default),
            buttons: Buttons::of(device),
            in_torn_frame: false,
        }
    }

    pub fn equipment(&self) -> Equipment {
        let clicks = self.mouse.as_ref().is_some_and(Mouse::has_clicked);
        Equipment { touch: self.equipment.touch || clicks, ..self.equipment }
    }

    pub fn seat(&self) -> Seat {
        self.buttons.seat
    }

    /// What is held when this changes is released as the player's who pressed it.
    pub fn set_seat(&mut self, seat: Seat) {
        self.buttons.seat = seat;
    }

    /// The last source that went down since this was called, whatever it means.
    pub fn take_press(&mut self) -> Option<Press> {
        Some(Press { source: self.buttons.last_pressed.take()?, seat: self.seat().player() })
    }

    /// Learns where the axes stand, since the kernel will send only changes. Whatever is already
    /// down when a device is opened is no player's doing, and is left out.
    pub fn start_from(&mut self, state: &[Event]) {
        for &event in state.iter().filter(|event| event.kind == EV_ABS) {
            self.touchscreen.iter_mut().for_each(|touchscreen| touchscreen.feed(event));
            let axes = self.axes.iter_mut().filter(|axis| axis.code == event.code);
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
        if kind == EV_KEY && value != AUTO_REPEAT {
            let mut pass = |event| self.buttons.key(event, settings, inputs);
            match &mut self.bursts {
                Some(bursts) => bursts.feed(event, &mut pass),
                None => pass(event),
            }
        }
        for axis in self.axes.iter_mut().filter(|axis| (EV_ABS, axis.code) == (kind, code)) {
            axis.move_to(value);
            self.buttons.set(event, axis.pushed().map(Source::Axis), settings, inputs);
        }
        Stream::Whole
    }

    /// When `advance_to` must be called even if the device stays silent.
    pub fn next_deadline(&self) -> Option<Millis> {
        let touch = self.touchscreen.as_ref().and_then(Touchscreen::next_deadline);
        let burst = self.bursts.as_ref().and_then(BurstFilter::next_deadline);
        [touch, burst, self.buttons.next_deadline()].into_iter().flatten().min()
    }

    pub fn advance_to(&mut self, now: Millis, settings: &Settings, inputs: &mut Vec<Input>) {
        if let Some(touchscreen) = &mut self.touchscreen {
            touchscreen.advance_to(now, settings, inputs);
        }
        if let Some(bursts) = &mut self.bursts {
            bursts.advance_to(now, &mut |event| self.buttons.key(event, settings, inputs));
        }
        self.buttons.advance_to(now, inputs);
    }

    /// Lets go of every finger, key and direction.
    pub fn release_all(&mut self, inputs: &mut Vec<Input>) {
        self.touchscreen.iter_mut().for_each(|touchscreen| touchscreen.release_all(inputs));
        self.mouse.iter_mut().for_each(|mouse| mouse.release(inputs));
        self.bursts.iter_mut().for_each(BurstFilter::clear);
        self.buttons.release_all(inputs);
    }
}
