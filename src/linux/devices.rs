//! The real cabinet's screen, input devices and pins, as one backend.
//!
//! A periodic scan compares what is open with what the config asks for and the kernel offers, and
//! opens or closes the difference. Starting, reloading, plugging and unplugging all use it.

use std::collections::VecDeque;
use std::fs;
use std::os::fd::{AsFd, BorrowedFd};

use log::{Level, log};

use super::backlight::Backlights;
use super::change_log::ChangeLog;
use super::console::Console;
use super::display::Display;
use super::evdev::Inputs;
use super::gpio::Pins;
use super::helper_unit::HelperUnit;
use super::hotplug::Hotplug;
use super::keyboard_layout;
use super::nodes::one_line;
use crate::arcade::{Outputs, Request};
use crate::config::Config;
use crate::control::finding::{Finding, Part};
use crate::control::status::DeviceStatus;
use crate::daemon::backend::{Backend, BackendEvent};
use crate::engine::Millis;
use crate::engine::equipment::Equipment;
use crate::engine::geometry::{Rect, Size};
use crate::games::Game;
use crate::input::devices::Settings;
use crate::input::{Correction, Input};

/// For changes that cause no inotify event in /dev: a new video mode, a freed pin, an ended grab.
const SCAN_EVERY: Millis = 1000;
const SCAN_ASLEEP_EVERY: Millis = 5000;
/// As many as the service menu has room for. IPv4 addresses come first.
const MOST_ADDRESSES: usize = 4;
/// How `cabinet map` ends what it prints, if all went well.
pub const KEYS_SAVED: &str = "The controls are saved.\n";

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
    display: Display,
    /// `None` until the run mode allows the console to be taken.
    console: Option<Result<Console, Finding>>,
    backlights: Backlights,
    is_awake: bool,
    /// False while a monitor is on standby.
    is_lit: bool,
    correction: Correction,
    inputs: Inputs,
    pins: Pins,
    address: HelperUnit,
    power_off: HelperUnit,
    login: HelperUnit,
    keys: HelperUnit,
    equipment: Option<Equipment>,
    decoded: Vec<Input>,
    change_log: ChangeLog,
    next_scan: Millis,
}

impl Devices {
    /// Touches nothing until it is first serviced.
    pub fn new(run_mode: RunMode) -> Self {
        let board = fs::read_to_string("/proc/device-tree/model").map(|model| one_line(&model));
        Self {
            run_mode,
            config: Config::default(),
            board: Finding::fine(Part::Board, board.unwrap_or("not a known Raspberry Pi".into())),
            hotplug: Hotplug::start(),
            display: Display::new(run_mode != RunMode::Inspect),
            console: None,
            backlights: Backlights::default(),
            is_awake: true,
            is_lit: true,
            correction: Correction::None,
            inputs: Inputs::default(),
            pins: Pins::default(),
            address: HelperUnit::new("cabinet-address"),
            power_off: HelperUnit::new("cabinet-poweroff"),
            login: HelperUnit::new("cabinet-login"),
            keys: HelperUnit::new("cabinet-keys"),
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
        let console = self.console.iter().filter_map(|console| console.as_ref().err()).cloned();
        let controls = self
            .inputs
            .findings(self.cure_for_no_touchscreen())
            .into_iter()
            .chain(self.pins.findings());
        let faults = console.chain(self.backlights.fault());
        [self.board.clone()]
            .into_iter()
            .chain(self.display.findings())
            .chain(faults)
            .chain(controls)
            .collect()
    }

    fn scan(&mut self, now: Millis, events: &mut VecDeque<BackendEvent>) {
        // Many monitors on standby seem to be unplugged, and setting a mode would wake them.
        let is_new = self.is_lit && self.display.scan(&self.config.display, now);
        let was_in_text_mode = self.hold_console();
        if was_in_text_mode && self.display.viewport().is_some_and(|it| it.has_border()) {
            // The console may have written in the margin, which only opening clears.
            self.display.forget();
            self.display.scan(&self.config.display, now);
        }
        if let (Some(surface), true) = (self.display.surface(), is_new || was_in_text_mode) {
            if self.run_mode != RunMode::Inspect {
                self.light_screen();
            }
            events.push_back(BackendEvent::Screen(surface));
        }
        // udev sets a new backlight's permissions only some time after its panel has appeared.
        if self.backlights.fault().is_some() {
            self.backlights.set(self.is_awake);
        }
        self.configure_inputs();
        self.inputs.scan(now, self.console.is_some());
        self.pins.scan(&self.config, now, &mut self.decoded);
    }

    /// A panel that has a backlight is not blanked, since that may cut the power to its touch.
    fn light_screen(&mut self) {
        self.is_lit =
            self.is_awake || !self.config.display.standby || self.backlights.are_present();
        self.display.set_lit(self.is_lit);
        self.backlights.set(self.is_awake);
    }

    fn configure_inputs(&mut self) {
        let viewport = self.display.viewport();
        let picture = viewport.map_or(Size::DEFAULT_SCREEN, |it| it.surface.upright_size());
        self.inputs.configure(Settings {
            margins: viewport.map_or([0.0; 2], |it| it.margins()),
            correction: self.correction,
            ..input_settings(&self.config, picture)
        });
    }

    /// Says whether the console had been in text mode.
    fn hold_console(&mut self) -> bool {
        match (&self.console, self.run_mode) {
            (Some(console), _) => console.as_ref().is_ok_and(Console::reclaim),
            (None, RunMode::Inspect) => false,
            (None, RunMode::Manual) if self.display.surface().is_none() => false,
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

    fn helpers(&self) -> [&HelperUnit; 4] {
        [&self.address, &self.power_off, &self.login, &self.keys]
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
        let helpers = self.helpers().map(HelperUnit::descriptor);
        helpers.into_iter().chain([self.display.descriptor()]).flatten().for_each(watch);
    }

    fn next_deadline(&self) -> Option<Millis> {
        let deadlines =
            [self.inputs.next_deadline(), self.pins.next_deadline(), self.display.next_deadline()];
        let helpers = self.helpers().map(HelperUnit::deadline);
        deadlines.into_iter().chain(helpers).flatten().chain([self.next_scan]).min()
    }

    fn service(&mut self, now: Millis, events: &mut VecDeque<BackendEvent>) {
        let has_screen_failed = !self.display.service(now);
        let nodes_changed = self.hotplug.as_ref().is_some_and(Hotplug::take_changes);
        // Reading comes first, because it closes unplugged devices, whose names may have been
        // reused.
        self.inputs.read(now, &mut self.decoded);
        self.pins.read(now, &mut self.decoded);
        if nodes_changed || has_screen_failed || now >= self.next_scan {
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
        events.extend(self.inputs.take_press().map(BackendEvent::Press));
        if let Some(answer) = self.address.finish(now) {
            let addresses: Vec<_> = answer.split_whitespace().take(MOST_ADDRESSES).collect();
            events.push_back(BackendEvent::Address(addresses.join("\n")));
        }
        if let Some(answer) = self.keys.finish(now) {
            let is_saved = answer.ends_with(KEYS_SAVED);
            let level = if is_saved { Level::Info } else { Level::Warn };
            log!(level, "saving the controls from the service menu: {}", answer.trim_end());
            events.push_back(BackendEvent::KeysSaved(is_saved));
        }
        self.power_off.finish(now);
        self.login.finish(now);
    }

    fn set_outputs(&mut self, outputs: Outputs) {
        self.pins.lamps.show(outputs);
        self.pins.is_asleep = !outputs.is_awake;
        let has_changed = std::mem::replace(&mut self.is_awake, outputs.is_awake) != self.is_awake;
        if has_changed {
            (self.is_lit, self.next_scan) = (true, 0);
            if self.display.surface().is_some() {
                self.light_screen();
            }
        }
        if std::mem::replace(&mut self.correction, outputs.correction) != self.correction {
            self.configure_inputs();
        }
    }

    fn request(&mut self, request: Request, now: Millis) {
        match request {
            Request::FindAddress => self.address.start(now, ""),
            Request::ShutDown => self.power_off.start(now, ""),
            Request::ShowLogin => self.login.start(now, ""),
            Request::SaveKeys(keys) => {
                self.keys.start(now, &format!("{}\n", serde_json::json!(keys)))
            }
        }
    }

    fn frame_time(&self, due: Millis) -> Millis {
        self.display.frame_time(due)
    }

    fn can_draw(&self) -> bool {
        self.display.can_draw()
    }

    fn draw<'a>(&mut self, draw: impl FnOnce(&mut [u8], &[Rect]) -> &'a [Rect]) -> bool {
        self.display.draw(draw)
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
    Settings {
        picture,
        rotation: config.display.rotation,
        swap_xy: config.touch.swap_xy,
        invert_x: config.touch.invert_x,
        invert_y: config.touch.invert_y,
        settle: config.touch.settle,
        remapped: config.keys.remapped(),
        key_layout: keyboard_layout::find(config.keys.layout.as_deref()),
        ..Settings::default()
    }
}
