//! Touchscreens, keyboards, encoders, gamepads and mice, as they come and go.

use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;
use std::{fs, io};

use evdev::raw_stream::RawDevice;
use rustix::fs::{Mode, OFlags};

use super::nodes::{INPUTS, one_line};
use super::{grabs, ioctl};
use crate::control::finding::{Finding, Part};
use crate::engine::Millis;
use crate::engine::equipment::Equipment;
use crate::input::devices::codes::*;
use crate::input::devices::{
    Axis, Decoder, Description, Event, FINGERS, Port, Seat, Seats, Settings, Stream,
};
use crate::input::mapper::Press;
use crate::input::{Input, Player, Remap};

/// A device that never pauses gets this many reads a turn, and then the loop goes on.
const MOST_READS: usize = 64;

#[derive(Default)]
pub struct Inputs {
    settings: Settings,
    devices: Vec<Device>,
    seats: Seats,
    /// Nodes that the cabinet has no use for, with their inodes, since the kernel reuses names.
    ignored: Vec<(PathBuf, u64)>,
    unopened: Vec<Finding>,
}

struct Device {
    path: PathBuf,
    number: u32,
    raw: RawDevice,
    description: Description,
    decoder: Decoder,
    first_finger: u8,
    /// Another program has grabbed it, so its events do not reach us. Assumed until tried.
    is_busy: bool,
}

impl Inputs {
    pub fn configure(&mut self, settings: Settings) {
        if settings.remapped != self.settings.remapped {
            self.ignored.clear();
        }
        self.settings = settings;
    }

    /// Opens what is new. `grab` keeps its events from the console and every other program.
    pub fn scan(&mut self, now: Millis, grab: bool) {
        self.seats.advance_to(now);
        let with_inode = |path: PathBuf| fs::metadata(&path).ok().map(|node| (path, node.ino()));
        let nodes: Vec<_> = INPUTS.nodes().into_iter().filter_map(with_inode).collect();
        self.ignored.retain(|ignored| nodes.contains(ignored));
        self.unopened.clear();
        for node in nodes {
            if self.ignored.contains(&node) || self.devices.iter().any(|open| open.path == node.0) {
                continue;
            }
            match Device::open(&node.0, self.free_fingers()) {
                Ok(device) if self.has_use_for(&device.description) => {
                    if device.description.sticks() == 1 {
                        self.seats.arrive(device.number, device.port());
                    }
                    self.devices.push(device);
                }
                Ok(_) => {
                    grabs::release_inherited(&node.0);
                    self.ignored.push(node);
                }
                Err(error) => self.unopened.push(INPUTS.cannot_open(&node.0, &error)),
            }
        }
        let has_second_pad =
            self.devices.iter().any(|it| self.seats.player_of(it.number) == Player::Two);
        for device in &mut self.devices {
            let is_own = has_second_pad && device.description.sticks() == 1;
            let own = Seat::Own(self.seats.player_of(device.number));
            device.decoder.set_seat(if is_own { own } else { Seat::Shared });
        }
        let is_due = |device: &&mut Device| device.is_busy || (grab && !device.raw.is_grabbed());
        for device in self.devices.iter_mut().filter(is_due) {
            device.try_grab(grab);
        }
    }

    pub fn watch<'a>(&'a self, watch: &mut dyn FnMut(BorrowedFd<'a>)) {
        self.devices.iter().for_each(|device| watch(device.raw.as_fd()));
    }

    pub fn next_deadline(&self) -> Option<Millis> {
        self.devices.iter().filter_map(|device| device.decoder.next_deadline()).min()
    }

    pub fn read(&mut self, now: Millis, inputs: &mut Vec<Input>) {
        self.devices.retain_mut(|device| {
            let is_there = device.read(now, &self.settings, inputs).is_ok();
            if !is_there {
                device.decoder.release_all(inputs);
                self.seats.leave(device.number, now);
                // If it is still plugged in, the grab on systemd's copy of the descriptor would
                // block a new one.
                let _ = device.raw.ungrab();
            }
            is_there
        });
    }

    pub fn take_press(&mut self) -> Option<Press> {
        self.devices.iter_mut().fold(None, |last, device| device.decoder.take_press().or(last))
    }

    pub fn equipment(&self) -> Equipment {
        let any = |has: fn(Equipment) -> bool| {
            self.devices.iter().any(|device| !device.is_busy && has(device.decoder.equipment()))
        };
        Equipment {
            touch: any(|device| device.touch),
            multitouch: any(|device| device.multitouch),
            resistive: any(|device| device.resistive),
            keyboard: any(|device| device.keyboard),
            buttons: any(|device| device.buttons),
            second_stick: any(|device| device.second_stick)
                || self.has_pad_for_each_player()
                || self.has_keys_for_second_stick(),
            mappable: any(|device| device.mappable),
            key_layout: self.settings.key_layout,
            ..Equipment::default()
        }
    }

    pub fn findings(&self, cure_for_no_touchscreen: Option<String>) -> Vec<Finding> {
        let has_two = self.equipment().second_stick
            || self.devices.iter().any(|device| device.player() == Player::Two);
        let finding = |device: &Device| device.finding(self.players_on(device).filter(|_| has_two));
        let mut findings: Vec<_> = self.devices.iter().filter_map(finding).collect();
        findings.extend_from_slice(&self.unopened);
        let has = |is: fn(&Description) -> bool| self.devices.iter().any(|d| is(&d.description));
        if !has(Description::is_touchscreen) {
            let cure = cure_for_no_touchscreen;
            findings.push(Finding { cure, ..Finding::fine(Part::Inputs, "no touchscreen") });
        }
        if !has(Description::is_keyboard) {
            findings.push(Finding::fine(Part::Inputs, "no keyboard"));
        }
        findings
    }

    fn has_pad_for_each_player(&self) -> bool {
        let pads = || self.devices.iter().filter(|d| !d.is_busy && d.description.sticks() == 1);
        [Player::One, Player::Two].iter().all(|&one| pads().any(|pad| pad.player() == one))
    }

    fn has_keys_for_second_stick(&self) -> bool {
        self.devices.iter().any(|device| !device.is_busy && self.steers_second_by_keys(device))
    }

    fn steers_second_by_keys(&self, device: &Device) -> bool {
        // What the first player has too was meant for a second pad.
        let (remapped, description) = (&self.settings.remapped, &device.description);
        let is_firsts =
            |source| remapped.iter().any(|it| (it.player, it.source) == (Player::One, source));
        device.decoder.seat() == Seat::Shared
            && remapped.iter().any(|&Remap { source, control, .. }| {
                control.direction().is_some() && description.has(source) && !is_firsts(source)
            })
    }

    /// Who steers with it, in the owner's words.
    fn players_on(&self, device: &Device) -> Option<&'static str> {
        match (device.description.sticks(), self.steers_second_by_keys(device)) {
            _ if device.player() == Player::Two => Some("player 2"),
            (0, false) => None,
            (1, false) => Some("player 1"),
            _ => Some("players 1 and 2"),
        }
    }

    fn has_use_for(&self, device: &Description) -> bool {
        !device.roles().is_empty()
            || device.has_external_keys()
            || self.settings.remapped.iter().any(|remap| device.has(remap.source))
    }

    fn free_fingers(&self) -> u8 {
        let points =
            |open: &&Device| open.description.is_touchscreen() || open.description.is_mouse();
        let is_free =
            |&first: &u8| self.devices.iter().filter(points).all(|open| open.first_finger != first);
        (0..=u8::MAX).step_by(FINGERS.into()).find(is_free).unwrap_or(0)
    }
}

impl Device {
    fn open(path: &Path, first_finger: u8) -> io::Result<Self> {
        let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let raw = RawDevice::from_fd(rustix::fs::open(path, flags, Mode::empty())?)?;
        ioctl::use_monotonic_clock(&raw)?;
        let description = describe(&raw)?;
        let decoder = Decoder::new(&description, first_finger);
        let number = INPUTS.number(path).unwrap_or_default();
        let mut device = Self {
            path: path.into(),
            number,
            raw,
            description,
            decoder,
            first_finger,
            is_busy: true,
        };
        let state = device.state(0)?;
        device.decoder.start_from(&state);
        Ok(device)
    }

    fn player(&self) -> Player {
        self.decoder.seat().player()
    }

    fn port(&self) -> Port {
        let (path, address) = (self.raw.physical_path(), self.raw.unique_name());
        Port::new(self.description.bus, path.unwrap_or_default(), address.unwrap_or_default())
    }

    /// Trying is the only way to learn that another program has it.
    fn try_grab(&mut self, keep: bool) {
        grabs::release_inherited(&self.path);
        let outcome = self.raw.grab().and_then(|()| if keep { Ok(()) } else { self.raw.ungrab() });
        if self.raw.is_grabbed() {
            grabs::store_fd(&self.path, &self.raw);
        }
        self.is_busy = outcome.is_err_and(|error| error.kind() == io::ErrorKind::ResourceBusy);
    }

    /// Fails once the device has gone.
    fn read(
        &mut self,
        now: Millis,
        settings: &Settings,
        inputs: &mut Vec<Input>,
    ) -> io::Result<()> {
        let mut stream = Stream::Whole;
        for _ in 0..MOST_READS {
            let events = match self.raw.fetch_events() {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
                events => events?,
            };
            // What follows a gap is older than the state that will be read, so it is dropped.
            for event in events {
                if stream == Stream::Whole {
                    stream = self.decoder.feed(to_event(event), settings, inputs);
                }
            }
        }
        if stream == Stream::Broken {
            for event in self.state(now)? {
                let _ = self.decoder.feed(event, settings, inputs);
            }
        }
        self.decoder.advance_to(now, settings, inputs);
        Ok(())
    }

    /// One frame of events that would bring a decoder up to date.
    fn state(&self, at: Millis) -> io::Result<Vec<Event>> {
        let event = |kind, code, value| Event { at, kind, code, value };
        let mut state = Vec::new();
        if let Some(slots) = self.description.axes.get(&ABS_MT_SLOT) {
            for code in [ABS_MT_TRACKING_ID, ABS_MT_POSITION_X, ABS_MT_POSITION_Y] {
                let values = ioctl::slot_values(&self.raw, code).into_iter().flatten();
                for (slot, value) in (0..=slots.most).zip(values) {
                    state.extend([event(EV_ABS, ABS_MT_SLOT, slot), event(EV_ABS, code, value)]);
                }
            }
        }
        // These include the current slot, but not the axes that each slot has for itself.
        let axes = self.raw.get_absinfo()?.filter(|(axis, _)| axis.0 <= ABS_MT_SLOT);
        state.extend(axes.map(|(axis, info)| event(EV_ABS, axis.0, info.value())));
        let down = self.raw.get_key_state()?;
        let key = |&code: &u16| event(EV_KEY, code, down.contains(evdev::KeyCode(code)).into());
        state.extend(self.description.keys.iter().map(key));
        state.push(event(EV_SYN, SYN_REPORT, 0));
        Ok(state)
    }

    fn finding(&self, players: Option<&str>) -> Option<Finding> {
        let (path, roles) = (self.path.display(), self.description.roles().join(" and "));
        let whose = players.map(|players| format!(" for {players}")).unwrap_or_default();
        let summary = format!("{roles} \"{}\" at {path}{whose}", one_line(&self.description.name));
        match (roles.is_empty(), self.is_busy) {
            (true, _) => None,
            (_, false) => Some(Finding::fine(Part::Inputs, summary)),
            (_, true) => Some(Finding::fault(
                Part::Inputs,
                format!("{summary} is busy: another program has grabbed it"),
                format!("stop that program, which this will name: sudo fuser -v {path}"),
            )),
        }
    }
}

fn describe(raw: &RawDevice) -> io::Result<Description> {
    let range = |info: evdev::AbsInfo| Axis { least: info.minimum(), most: info.maximum() };
    let relative_axes = raw.supported_relative_axes().into_iter().flat_map(|axes| axes.iter());
    Ok(Description {
        name: raw.name().unwrap_or_default().to_owned(),
        bus: raw.input_id().bus_type().0,
        vendor: raw.input_id().vendor(),
        properties: raw.properties().iter().map(|property| property.0).collect(),
        keys: raw.supported_keys().into_iter().flat_map(|keys| keys.iter()).map(|k| k.0).collect(),
        relative_axes: relative_axes.map(|axis| axis.0).collect(),
        axes: raw.get_absinfo()?.map(|(axis, info)| (axis.0, range(info))).collect(),
    })
}

fn to_event(event: evdev::InputEvent) -> Event {
    // The crate takes every stamp for wall time, but ours count from the boot.
    let at = event.timestamp().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as Millis;
    Event { at, kind: event.event_type().0, code: event.code(), value: event.value() }
}
