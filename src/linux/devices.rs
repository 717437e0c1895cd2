//! The real cabinet's screen, input devices and pins, as one backend.
//!
//! A periodic scan compares what is open with what the config asks for and the kernel offers, and
//! opens or closes the difference. Starting, reloading, plugging and unplugging all use it.

use std::collections::VecDeque;
use std::os::fd::{AsFd, BorrowedFd};

use log::{Level, log};

use super::backlight::Backlights;
use super::change_log::ChangeLog;
use super::console::Console;
use super::evdev::Inputs;
use super::framebuffer::{self, Screen};
use super::gpio::Pins;
use super::helper_unit::HelperUnit;
use super::hotplug::Hotplug;
use crate::arcade::Outputs;
use crate::config::Config;
use crate::control::finding::{Finding, Part};
use crate::control::status::DeviceStatus;
use crate::daemon::backend::{Backend, BackendEvent};
use crate::engine::Millis;
use crate::engine::equipment::Equipment;
use crate::engine::geometry::{Rect, Size};
use crate::games::Game;
use crate::input::devices::{Remap, Settings};
use crate::input::{Input, Player};

/// For changes that cause no inotify event in /dev: a new video mode, a freed pin, an ended grab.
const SCAN_EVERY: Millis = 1000;
const SCAN_ASLEEP_EVERY: Millis = 5000;
/// As many as the service menu has room for. IPv4 addresses come first.
const MOST_ADDRESSES: usize = 4;

/// Which devices are taken from other programs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RunMode {
    /// Under systemd: the console and the keyboards, from the start.
    Service,
    /// Started from a shell, which keeps its keyboard until there is a picture to play on.
    Manual,
    /// Only looking: `doctor` and `inputs`. Nothing is kept from other programs, or logged.
    Inspect,
}

pub struct Devices {
    run_mode: RunMode,
    config: Config,
    board: Finding,
    hotplug: Option<Hotplug>,
    screen: Result<Screen, Finding>,
    /// `None` until the run mode allows the console to be taken.
    console: Option<Result<Console, Finding>>,
    backlights: Backlights,
    is_awake: bool,
    inputs: Inputs,
    pins: Pins,
    address: HelperUnit,
    power_off: HelperUnit,
    picture: Size,
    equipment: Option<Equipment>,
    decoded: Vec<Input>,
    change_log: ChangeLog,
    next_scan: Millis,
}

impl Devices {
    /// Touches nothing until it is first serviced.
    pub fn new(run_mode: RunMode) -> Self {
        let board = rppal::system::DeviceInfo::new().map(|board| board.model().to_string());
        Self {
            run_mode,
            config: Config::default(),
            board: Finding::fine(Part::Board, board.unwrap_or("not a known Raspberry Pi".into())),
            hotplug: Hotplug::start(),
            screen: Err(Finding::fine(Part::Screen, "not looked for yet")),
            console: None,
            backlights: Backlights::default(),
            is_awake: true,
            inputs: Inputs::default(),
            pins: Pins::default(),
            address: HelperUnit::new("cabinet-address"),
            power_off: HelperUnit::new("cabinet-poweroff"),
            picture: Size::DEFAULT_SCREEN,
            equipment: None,
            decoded: Vec::new(),
            change_log: ChangeLog::default(),
            next_scan: 0,
        }
    }

    /// A game that is aimed cannot be played with no touchscreen, no hole buttons and no stick.
    fn cure_for_no_touchscreen(&self) -> Option<String> {
        let is_unplayable = |game: &&Game| {
            game.needs_aim
                && !self.config.game(game).options.is_aimed_by_stick(Equipment::default())
        };
        let aimed: Vec<_> = self.config.menu().filter(is_unplayable).collect();
        let game = aimed.first().filter(|_| self.config.gpio.holes.iter().all(Option::is_none))?;
        Some(format!(
            "connect one for {}, wire gpio.holes, or run: sudo cabinet config unset {}.stick",
            game.english_title(),
            game.name
        ))
    }

    pub fn findings(&self) -> Vec<Finding> {
        let screen = self.screen.as_ref().map_or_else(Finding::clone, Screen::finding);
        let console = self.console.iter().filter_map(|console| console.as_ref().err()).cloned();
        let controls = self
            .inputs
            .findings(self.cure_for_no_touchscreen())
            .into_iter()
            .chain(self.pins.findings());
        let faults = console.chain(self.backlights.fault());
        [self.board.clone(), screen].into_iter().chain(faults).chain(controls).collect()
    }

    fn scan(&mut self, now: Millis, events: &mut VecDeque<BackendEvent>) {
        let is_new = self.find_screen();
        let was_in_text_mode = self.hold_console();
        if let (Ok(screen), true) = (&self.screen, is_new || was_in_text_mode) {
            if self.run_mode != RunMode::Inspect {
                screen.light();
                self.backlights.set(self.is_awake);
            }
            self.picture = screen.surface().upright_size();
            events.push_back(BackendEvent::Screen(screen.surface()));
        }
        // udev sets a new backlight's permissions only some time after its panel has appeared.
        if self.backlights.fault().is_some() {
            self.backlights.set(self.is_awake);
        }
        self.inputs.configure(input_settings(&self.config, self.picture));
        self.inputs.scan(now, self.console.is_some());
        self.pins.scan(&self.config, now, &mut self.decoded);
    }

    /// Returns whether the screen has changed.
    fn find_screen(&mut self) -> bool {
        let rotation = self.config.display.rotation;
        let chosen = framebuffer::choose(self.config.display.device.as_deref());
        if let (Ok(open), Ok(path)) = (&self.screen, &chosen) {
            if open.path == *path && open.surface().rotation == rotation && open.is_unchanged() {
                return false;
            }
        }
        // The old one must let go of its lock first.
        self.screen = Err(Finding::fine(Part::Screen, "changing"));
        self.screen = chosen.and_then(|path| Screen::open(&path, rotation));
        true
    }

    /// Says whether the console had been in text mode.
    fn hold_console(&mut self) -> bool {
        match (&self.console, self.run_mode) {
            (Some(console), _) => console.as_ref().is_ok_and(Console::reclaim),
            (None, RunMode::Inspect) => false,
            (None, RunMode::Manual) if self.screen.is_err() => false,
            (None, run_mode) => {
                self.console = Some(Console::take(run_mode == RunMode::Service).map_err(|error| {
                    let summary = format!("the console may write over the picture: {error}");
                    let cure =
                        "run as the service, which is given one: sudo systemctl start cabinet";
                    Finding::fault(Part::Screen, summary, cure)
                }));
                true
            }
        }
    }

    fn log_changes(&mut self, now: Millis) {
        for finding in self.change_log.new_findings(self.findings(), now) {
            let level = if finding.cure.is_some() { Level::Warn } else { Level::Info };
            log!(level, part:% = finding.part; "{finding}");
        }
    }
}

impl Backend for Devices {
    fn configure(&mut self, config: &Config) {
        self.config = config.clone();
        self.next_scan = 0;
    }

    fn watch<'a>(&'a self, watch: &mut dyn FnMut(BorrowedFd<'a>)) {
        self.hotplug.iter().for_each(|hotplug| watch(hotplug.as_fd()));
        self.inputs.watch(watch);
        self.pins.watch(watch);
        [&self.address, &self.power_off]
            .into_iter()
            .filter_map(HelperUnit::descriptor)
            .for_each(watch);
    }

    fn next_deadline(&self) -> Option<Millis> {
        let deadlines = [
            self.inputs.next_deadline(),
            self.pins.next_deadline(),
            self.address.deadline(),
            self.power_off.deadline(),
        ];
        deadlines.into_iter().flatten().chain([self.next_scan]).min()
    }

    fn service(&mut self, now: Millis, events: &mut VecDeque<BackendEvent>) {
        let nodes_changed = self.hotplug.as_ref().is_some_and(Hotplug::take_changes);
        // Reading comes first, because it closes unplugged devices, whose names may have been
        // reused.
        self.inputs.read(now, &mut self.decoded);
        self.pins.read(now, &mut self.decoded);
        if nodes_changed || now >= self.next_scan {
            self.scan(now, events);
        }
        if now >= self.next_scan {
            self.next_scan = now + if self.is_awake { SCAN_EVERY } else { SCAN_ASLEEP_EVERY };
            if self.run_mode != RunMode::Inspect {
                self.log_changes(now);
            }
        }
        let equipment = self.pins.add_to(self.inputs.equipment());
        if self.equipment.replace(equipment) != Some(equipment) {
            events.push_back(BackendEvent::Equipment(equipment));
        }
        events.extend(self.decoded.drain(..).map(BackendEvent::Input));
        if let Some(answer) = self.address.finish(now) {
            let addresses: Vec<_> = answer.split_whitespace().take(MOST_ADDRESSES).collect();
            events.push_back(BackendEvent::Address(addresses.join("\n")));
        }
        self.power_off.finish(now);
    }

    fn set_outputs(&mut self, outputs: Outputs) {
        self.pins.lamps.show(outputs);
        self.pins.is_asleep = !outputs.is_awake;
        let has_changed = std::mem::replace(&mut self.is_awake, outputs.is_awake) != self.is_awake;
        if has_changed && self.screen.is_ok() {
            self.backlights.set(self.is_awake);
        }
    }

    fn find_address(&mut self, now: Millis) {
        self.address.start(now);
    }

    fn shut_down(&mut self, now: Millis) {
        self.power_off.start(now);
    }

    fn draw<'a>(&mut self, draw: impl FnOnce(&mut [u8]) -> &'a [Rect]) -> bool {
        self.screen.as_mut().map(|screen| screen.draw(draw)).is_ok()
    }

    fn status(&self) -> DeviceStatus {
        let findings = self.findings();
        let of = |part| findings.iter().filter(|found| found.part == part).cloned().collect();
        DeviceStatus::Real {
            board: of(Part::Board),
            gpio: of(Part::Gpio),
            inputs: of(Part::Inputs),
            screen: of(Part::Screen),
        }
    }
}

/// How to decode input devices under `config`, for an upright picture of that size.
pub fn input_settings(config: &Config, picture: Size) -> Settings {
    let mut remapped = Vec::new();
    for (player, keys) in [(Player::One, &config.keys.usual), (Player::Two, &config.keys.player2)] {
        for (&control, codes) in keys {
            remapped.extend(codes.iter().map(|&code| Remap { code, player, control }));
        }
    }
    Settings {
        picture,
        rotation: config.display.rotation,
        swap_xy: config.touch.swap_xy,
        invert_x: config.touch.invert_x,
        invert_y: config.touch.invert_y,
        settle: config.touch.settle,
        remapped,
    }
}
