//! The event loop. It sleeps until the next deadline or until something happens, brings the arcade
//! up to that moment, and draws the result before it sleeps again.

mod commands;
mod meter;
mod outputs;
mod presenter;
mod settings;
mod transitions;
mod wait;

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::Context;

use self::outputs::sound_settings;
use self::presenter::Presenter;
use self::settings::Settings;
use self::wait::Ready;
use super::audio::{Audio, Sink};
use super::backend::{self, Backend, BackendEvent};
use super::paths::Paths;
use super::pictures::Loader;
use super::store::Store;
use super::supervisor::Supervisor;
use super::time_source;
use crate::arcade::{Arcade, Outputs, Saved, Setup};
use crate::config::{Config, Screen};
use crate::control::command::{Change, CommandReceiver, Listener, Query, Reply};
use crate::control::status::TimeSource;
use crate::engine::Millis;
use crate::engine::equipment::{Equipment, Switches};
use crate::engine::geometry::Size;
use crate::input::Input;
use crate::os::rate_limiter::RateLimiter;
use crate::os::signals::{Signal, Signals};
use crate::os::{clock, memory};

const DATE_PERIOD: Millis = 60_000;
const LONGEST_START: Duration = Duration::from_secs(5);

/// Lets a test cause a panic on one screen.
#[cfg(debug_assertions)]
fn panic_if_asked(arcade: &Arcade) {
    static SCREEN: std::sync::OnceLock<Option<String>> = std::sync::OnceLock::new();
    if let Some(screen) = SCREEN.get_or_init(|| std::env::var("CABINET_PANIC_ON").ok()) {
        assert!(arcade.state().screen != screen, "CABINET_PANIC_ON names this screen");
    }
}

fn screen_of(backend: &impl Backend, picture: Size, config: &Config) -> Screen {
    if backend.has_panel() { Screen::panel(picture, &config.display) } else { picture.into() }
}

pub struct EventLoop<B> {
    backend: B,
    arcade: Arcade,
    presenter: Presenter,
    pictures: Loader,
    settings: Settings,
    /// As last given to the backend and the sound.
    config: Arc<Config>,
    store: Store,
    audio: Audio,
    supervisor: Box<dyn Supervisor>,
    paths: Paths,
    /// See [`Paths::is_trial`].
    is_trial: bool,
    switches: Switches,
    equipment: Equipment,
    /// As last applied to the backend.
    outputs: Outputs,
    time_source: TimeSource,
    /// The monotonic clock's reading when the arcade's was 0.
    epoch: Millis,
    /// The moment of this turn, on the monotonic clock like every other time here.
    now: Millis,
    next_date: Millis,
    moves: RateLimiter,
    /// Tells the recovery from a panic that drawing the current screen caused it.
    is_drawing: bool,
    listeners: Vec<Listener>,
    awaiting_disk: Vec<Reply<Result<(), String>>>,
    /// In these three queues an item is removed before it is handled, so that a panic neither
    /// repeats it nor loses the others.
    events: VecDeque<BackendEvent>,
    changes: VecDeque<Change>,
    queries: VecDeque<Query>,
}

impl<B: Backend> EventLoop<B> {
    pub fn start(
        paths: &Paths,
        seed: Option<u64>,
        (mut store, saved): (Store, Saved),
        mut backend: B,
        sink: impl Sink,
        supervisor: Box<dyn Supervisor>,
    ) -> anyhow::Result<Self> {
        let mut settings = Settings::load(paths, &store)?;

        // The first turn applies these events. They are read here only so that the arcade starts
        // with the right size and equipment.
        let mut events = VecDeque::with_capacity(64);
        backend.configure(settings.config());
        backend.service(clock::now(), &mut events);
        let (mut size, mut equipment) = (None, Equipment::default());
        for event in &events {
            match *event {
                BackendEvent::Screen(surface) => size = Some(surface.upright_size()),
                BackendEvent::Equipment(present) => equipment = present,
                _ => {}
            }
        }

        let screen = size.map(|size| screen_of(&backend, size, settings.config()));
        if settings.check_against_screen(screen, &mut store) {
            backend.configure(settings.config());
        }
        let (config, size) = (settings.config().clone(), size.unwrap_or(Size::DEFAULT_SCREEN));

        let seed = seed.unwrap_or_else(|| {
            let time = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
            time.as_nanos() as u64
        });
        let mut arcade = Arcade::new(Setup { config, size, seed, equipment, saved });
        let pictures = Loader::start(paths.data.clone(), &mut arcade);
        let now = clock::now();
        let outputs = arcade.outputs();
        backend.set_outputs(outputs);
        Ok(Self {
            backend,
            audio: Audio::start(&sound_settings(settings.config(), outputs), sink),
            arcade,
            presenter: Presenter::new(size),
            config: settings.config().clone(),
            pictures,
            settings,
            store,
            supervisor,
            paths: paths.clone(),
            is_trial: paths.is_trial(),
            switches: Switches::default(),
            equipment,
            outputs,
            time_source: TimeSource::Unknown,
            epoch: now,
            now,
            next_date: now,
            moves: backend::MOVES,
            is_drawing: false,
            listeners: Vec::new(),
            awaiting_disk: Vec::new(),
            events,
            changes: VecDeque::new(),
            queries: VecDeque::new(),
        })
    }

    pub fn run(mut self, signals: &mut Signals, commands: &CommandReceiver) -> anyhow::Result<()> {
        self.catching_panics(|this| this.turn(&Ready::default(), commands));
        // To be ready is to have a picture.
        if self.presenter.wait_for_painter(LONGEST_START) {
            self.catching_panics(|this| {
                this.turn(&Ready { painter: true, ..Ready::default() }, commands)
            });
        }
        memory::unmap_start_up_code();
        self.supervisor.ready();
        loop {
            let ready = self.wait(signals, commands).context("cannot wait for events")?;
            match ready.signals.then(|| signals.take()).flatten() {
                Some(Signal::Stop) => break,
                Some(Signal::Reload) => self.settings.reload(None),
                None => {}
            }
            self.catching_panics(|this| this.turn(&ready, commands));
        }
        self.supervisor.stopping();
        log::info!("stopping");
        self.catching_panics(|this| {
            this.size_old_tables();
            this.arcade.stop();
        });
        let last = self.arcade.take_save();
        self.apply_effects();
        self.store.close(last)
    }

    /// After a panic in `work`, the arcade leaves its current screen and the loop goes on.
    fn catching_panics(&mut self, work: impl FnOnce(&mut Self)) {
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| work(self))) {
            log::error!("{}", self.arcade.recover(panic, std::mem::take(&mut self.is_drawing)));
            self.presenter.reset();
            self.apply_effects();
        }
    }

    fn screen(&self) -> Option<Screen> {
        Some(screen_of(&self.backend, self.presenter.screen_size()?, &self.config))
    }

    /// Called at a reload and at a stop, because during a boot the first screen to appear need not
    /// be the one that people play on. The screen of a trial need not be either.
    fn size_old_tables(&mut self) {
        if !self.is_trial && self.presenter.screen_size().is_some() {
            self.arcade.size_old_tables();
        }
    }

    fn turn(&mut self, ready: &Ready, commands: &CommandReceiver) {
        let woke = clock::exactly();
        self.now = woke.as_millis() as Millis;
        self.backend.service(self.now, &mut self.events);
        let due = Some(self.next_frame()).filter(|&due| due <= self.now);
        if ready.commands {
            self.receive_commands(commands);
        }

        // A wake-up that changes nothing must not advance the arcade, which would put off its
        // deadline, and with it the next frame.
        let is_eventful = due.is_some()
            || ready.settings
            || ready.painter
            || self.now >= self.next_date
            || self.events_due().is_some_and(|due| due <= self.now)
            || !self.changes.is_empty();
        if is_eventful {
            self.arcade.advance_to(self.now - self.epoch);
            self.update_date();
            if ready.settings {
                self.apply_config();
            }
            self.configure_devices();
            let had_input = self.apply_events() | self.apply_changes();
            if had_input {
                self.moves.spend(self.now);
                self.presenter.note_input(woke);
            }
            self.pictures.update(&mut self.arcade);
            self.apply_outputs();
            self.apply_effects();
            // A frame can be late only if there was a screen.
            let due = due.filter(|_| self.presenter.screen_size().is_some());
            self.is_drawing = true;
            #[cfg(debug_assertions)]
            panic_if_asked(&self.arcade);
            if self.presenter.draw(&self.arcade, &mut self.backend, ready.painter) {
                self.presenter.measure(woke, due, &mut self.arcade);
            }
            self.presenter.look_ahead(&mut self.arcade);
            self.is_drawing = false;
        }

        // Clients and the supervisor come after the frame, so that they never delay it.
        if !self.pictures.is_logo_awaited() {
            self.settings.send_replies();
        }
        self.answer_queries();
        self.presenter.serve_viewers(&self.arcade, &self.config, self.switches);
        self.supervisor.set_status(self.settings.problem().unwrap_or(self.presenter.summary()));
        self.supervisor.ping_if_due(self.now);
    }

    fn update_date(&mut self) {
        if self.now >= self.next_date {
            let date = jiff::Zoned::now().datetime();
            self.arcade.set_date(date);
            self.time_source = time_source::detect(self.time_source);
            self.arcade.set_clock_trusted(self.time_source != TimeSource::Unknown);
            // On the minute, so that a new day begins on time.
            self.next_date = self.now + DATE_PERIOD - date.second() as Millis * 1000;
        }
    }

    fn apply_config(&mut self) {
        if let Some(config) = self.settings.take(self.screen(), &mut self.store) {
            self.size_old_tables();
            self.arcade.set_config(config);
            self.pictures.await_logo(&self.arcade);
        }
    }

    /// Gives the devices the config that the arcade has, after a reload or by its schedule.
    fn configure_devices(&mut self) {
        if Arc::ptr_eq(&self.config, self.arcade.config()) {
            return;
        }
        let before = std::mem::replace(&mut self.config, self.arcade.config().clone());
        let in_force = &self.config.schedule.in_force;
        if *in_force != before.schedule.in_force {
            match in_force.len() {
                0 => log::info!("no entry of the schedule is in force now"),
                _ => log::info!("the schedule now has {in_force:?} in force"),
            }
            self.config.changes_from(&before).iter().for_each(|change| log::info!("{change}"));
        }
        self.backend.configure(&self.config);
        self.backend.service(self.now, &mut self.events);
        self.audio.configure(&sound_settings(&self.config, self.arcade.outputs()));
    }

    /// Returns whether a player did anything.
    fn apply_events(&mut self) -> bool {
        let mut had_input = false;
        while let Some(event) = self.events.pop_front() {
            match event {
                BackendEvent::Input(input) => {
                    had_input = true;
                    self.note_switches(input);
                    self.arcade.device_input(input);
                    self.listeners.retain(|listener| listener.send(self.now, input));
                }
                BackendEvent::Equipment(equipment) => {
                    self.equipment = equipment;
                    self.arcade.set_equipment(equipment);
                }
                BackendEvent::Press(press) => self.arcade.map_press(press),
                BackendEvent::KeysSaved(is_saved) => self.arcade.set_keys_saved(is_saved),
                BackendEvent::Address(address) => self.arcade.set_address(address),
                BackendEvent::Screen(surface) => {
                    self.settings.check_fit(surface.upright_size());
                    self.arcade.set_size(surface.upright_size());
                    self.presenter.set_surface(surface);
                }
            }
        }
        had_input
    }

    fn note_switches(&mut self, input: Input) {
        if let Input::Switches(switches) = input {
            self.switches = switches;
        }
    }
}

#[cfg(test)]
mod tests;
