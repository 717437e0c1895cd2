//! The main loop. It sleeps until the next deadline or until something happens, brings the arcade
//! up to that moment, and draws the result before it sleeps again.

mod commands;
mod meter;
mod presenter;
mod settings;
mod systemd;

use std::collections::VecDeque;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::net::UnixListener;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::Context;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;

use self::presenter::Presenter;
use self::settings::Settings;
use self::systemd::Systemd;
use super::audio::{Audio, Sink};
use super::backend::{self, Backend, BackendEvent};
use super::calendar::TimeSource;
use super::lock::{self, RenewingLock, SocketLock};
use super::paths::Paths;
use super::store::Store;
use crate::arcade::{Arcade, Effect, Outputs, Saved, Setup};
use crate::config::{Config, Screen, Sound};
use crate::control::server::{Command, CommandReceiver, Listener, Reply};
use crate::engine::Millis;
use crate::engine::equipment::{Equipment, Switches};
use crate::engine::geometry::Size;
use crate::input::Input;
use crate::os::clock;
use crate::os::rate_limiter::RateLimiter;
use crate::os::signals::{Signal, Signals};

/// Far more descriptors than a cabinet has devices and pins.
const MOST_WATCHED: usize = 256;
const DATE_PERIOD: Millis = 60_000;
/// With nobody able to see it, the arcade need not be advanced at the screen's pace.
const UNSEEN_PERIOD: Millis = 250;
/// How often the store is asked whether it has finished, while a client waits for that.
const DISK_PERIOD: Millis = 10;

pub struct Options {
    pub places: Paths,
    /// Without one, each start plays differently.
    pub seed: Option<u64>,
}

/// A cabinet's hold on its places, taken before it touches any device.
pub struct Instance {
    options: Options,
    signals: Signals,
    listener: Option<UnixListener>,
    _socket: Option<SocketLock>,
    data: Arc<RenewingLock>,
}

impl Instance {
    /// Fails if another cabinet has a place. One that cannot be written is done without.
    pub fn claim(options: Options) -> anyhow::Result<Self> {
        let Paths { data, socket, .. } = &options.places;
        let signals = Signals::catch().context("cannot catch signals")?;
        let data = Arc::new(RenewingLock::new(data, socket));
        unless_unwritable(data.take(), "nothing is kept until that is mended")?;
        let socket = unless_unwritable(SocketLock::take(socket), "commands cannot reach it")?;
        let (socket, listener) = socket.unzip();
        Ok(Self { options, signals, listener, _socket: socket, data })
    }

    pub fn has_socket(&self) -> bool {
        self.listener.is_some()
    }

    /// Runs the cabinet until a signal stops it.
    pub fn serve(mut self, backend: impl Backend, sink: impl Sink) -> anyhow::Result<()> {
        log::info!("cabinet {} is starting", env!("CARGO_PKG_VERSION"));
        let orders = CommandReceiver::open(self.listener.take())?;
        let data = Arc::clone(&self.data);
        let claim =
            move || data.take().map_err(|error| error.downcast().unwrap_or_else(io::Error::other));
        let store = Store::open_unclaimed(&self.options.places.data, Box::new(claim));
        let store = store.context("cannot start the store")?;
        EventLoop::start(&self.options, store, backend, sink)?.run(&mut self.signals, &orders)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        log::logger().flush();
    }
}

fn unless_unwritable<T>(claim: anyhow::Result<T>, loss: &str) -> anyhow::Result<Option<T>> {
    match claim {
        Err(error) if lock::is_unwritable(&error) => {
            log::warn!("{error:#}; the cabinet will run, but {loss}");
            Ok(None)
        }
        claim => claim.map(Some),
    }
}

/// Lets a test see what a bug on one screen would do.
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

/// The config's, at the volume that the service menu may have changed.
fn sound_settings(config: &Config, outputs: Outputs) -> Sound {
    Sound { volume: outputs.volume, ..config.sound.clone() }
}

/// Which of the loop's own descriptors are readable.
#[derive(Default)]
struct Ready {
    signals: bool,
    settings: bool,
    orders: bool,
}

struct EventLoop<R> {
    backend: R,
    arcade: Arcade,
    presenter: Presenter,
    settings: Settings,
    store: Store,
    audio: Audio,
    systemd: Systemd,
    places: Paths,
    switches: Switches,
    equipment: Equipment,
    /// As last passed on.
    outputs: Outputs,
    time_source: TimeSource,
    /// The monotonic clock's reading when the arcade's was 0.
    epoch: Millis,
    /// The moment of this turn, on the monotonic clock like every other time here.
    now: Millis,
    next_date: Millis,
    moves: RateLimiter,
    /// A panic meanwhile is the fault of what is on the screen.
    is_drawing: bool,
    listeners: Vec<Listener>,
    awaiting_disk: Vec<Reply<Result<(), String>>>,
    /// Each is taken out before it is acted on, so that a panic neither loses nor repeats the rest.
    reports: VecDeque<BackendEvent>,
    orders: Vec<Command>,
}

impl<R: Backend> EventLoop<R> {
    fn start(
        Options { places, seed }: &Options,
        (mut store, saved): (Store, Saved),
        mut backend: R,
        sink: impl Sink,
    ) -> anyhow::Result<Self> {
        let mut settings = Settings::load(places, &store)?;

        // The first turn acts on these reports; the arcade is only spared a wrong beginning.
        let mut reports = VecDeque::with_capacity(64);
        backend.configure(settings.config());
        backend.service(clock::now(), &mut reports);
        let (mut size, mut equipment) = (None, Equipment::default());
        for report in &reports {
            match *report {
                BackendEvent::Screen(surface) => size = Some(surface.upright_size()),
                BackendEvent::Equipment(present) => equipment = present,
                _ => {}
            }
        }

        let screen = size.map(|size| screen_of(&backend, size, settings.config()));
        if settings.settle(screen, &mut store) {
            backend.configure(settings.config());
        }
        let (config, size) = (settings.config().clone(), size.unwrap_or(Size::DEFAULT_SCREEN));

        let seed = seed.unwrap_or_else(|| {
            let time = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
            time.as_nanos() as u64
        });
        let now = clock::now();
        let arcade = Arcade::new(Setup { config, size, seed, equipment, saved });
        let outputs = arcade.outputs();
        backend.set_outputs(outputs);
        Ok(Self {
            backend,
            audio: Audio::start(&sound_settings(settings.config(), outputs), sink),
            arcade,
            presenter: Presenter::new(size),
            settings,
            store,
            systemd: Systemd::new(),
            places: places.clone(),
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
            reports,
            orders: Vec::new(),
        })
    }

    fn run(mut self, signals: &mut Signals, orders: &CommandReceiver) -> anyhow::Result<()> {
        self.guarded(|cabinet| cabinet.turn(&Ready::default(), orders));
        self.systemd.ready();
        loop {
            let ready = self.sleep(signals, orders).context("cannot wait for events")?;
            match ready.signals.then(|| signals.take()).flatten() {
                Some(Signal::Stop) => break,
                Some(Signal::Reload) => self.settings.reload(None),
                None => {}
            }
            self.guarded(|cabinet| cabinet.turn(&ready, orders));
        }
        self.systemd.stopping();
        log::info!("stopping");
        self.guarded(|cabinet| {
            cabinet.size_old_tables();
            cabinet.arcade.stop();
        });
        let last = self.arcade.take_save();
        self.pass_on_effects();
        self.store.close(last)
    }

    /// A panic in `work` costs no more than what is on the screen.
    fn guarded(&mut self, work: impl FnOnce(&mut Self)) {
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| work(self))) {
            log::error!("{}", self.arcade.recover(panic, std::mem::take(&mut self.is_drawing)));
            self.presenter.start_afresh();
            self.pass_on_effects();
        }
    }

    fn screen(&self) -> Option<Screen> {
        Some(screen_of(&self.backend, self.presenter.screen_size()?, self.settings.config()))
    }

    /// During a boot, the first screen to appear need not be the one that people play on. By a
    /// reload or a stop it is.
    fn size_old_tables(&mut self) {
        if self.presenter.screen_size().is_some() {
            self.arcade.size_old_tables();
        }
    }

    fn sleep(&self, signals: &Signals, orders: &CommandReceiver) -> Result<Ready, Errno> {
        let own = [signals.as_fd(), self.settings.as_fd(), orders.as_fd()];
        let mut fds: [_; MOST_WATCHED] = std::array::from_fn(|index| {
            PollFd::from_borrowed_fd(own[index.min(own.len() - 1)], PollFlags::IN)
        });
        let mut count = own.len();
        self.backend.watch(&mut |fd| {
            if let Some(slot) = fds.get_mut(count) {
                *slot = PollFd::from_borrowed_fd(fd, PollFlags::IN);
                count += 1;
            }
        });
        let deadline = self.next_deadline();
        rustix::io::retry_on_intr(|| poll(&mut fds[..count], Some(&clock::until(deadline))))?;
        let [signals, settings, orders] = [0, 1, 2].map(|index| !fds[index].revents().is_empty());
        Ok(Ready { signals, settings, orders })
    }

    fn next_deadline(&self) -> Millis {
        let rest = if self.presenter.is_seen() { 0 } else { UNSEEN_PERIOD };
        let frame = self.next_frame().max(self.now + rest);
        let disk = (!self.awaiting_disk.is_empty()).then_some(self.now + DISK_PERIOD);
        let reports = self.reports_due();
        let others = [
            Some(self.next_date),
            reports,
            self.backend.next_deadline(),
            self.systemd.next_ping(),
            disk,
        ];
        others.into_iter().flatten().fold(frame, Millis::min)
    }

    fn reports_due(&self) -> Option<Millis> {
        backend::reports_due(&self.reports, self.now + self.moves.wait(self.now))
    }

    fn next_frame(&self) -> Millis {
        self.epoch.saturating_add(self.arcade.next_deadline().max(self.presenter.still_until()))
    }

    fn turn(&mut self, ready: &Ready, orders: &CommandReceiver) {
        let woke = clock::exactly();
        self.now = woke.as_millis() as Millis;
        let due = Some(self.next_frame()).filter(|&due| due <= self.now);
        self.backend.service(self.now, &mut self.reports);
        if ready.orders {
            orders.take(&mut self.orders);
        }

        // A wake-up that changes nothing must not advance the arcade, which would put off its
        // deadline, and with it the next frame.
        let is_eventful = due.is_some()
            || ready.settings
            || self.now >= self.next_date
            || self.reports_due().is_some_and(|due| due <= self.now)
            || self.orders.iter().any(commands::needs_the_present);
        if is_eventful {
            self.arcade.advance_to(self.now - self.epoch);
            self.tell_date();
            if ready.settings {
                self.take_config();
            }
            let had_input = self.take_reports() | self.take_changes();
            if had_input {
                self.moves.spend(self.now);
            }
            self.pass_on_outputs();
            self.pass_on_effects();
            let fps = self.settings.config().display.fps;
            // Only a screen that was lit can have been kept waiting.
            let due = due.filter(|_| self.presenter.screen_size().is_some());
            self.is_drawing = true;
            #[cfg(debug_assertions)]
            panic_if_asked(&self.arcade);
            self.presenter.draw(&self.arcade, &mut self.backend);
            self.presenter.measure(woke, due, had_input, fps.into());
            self.presenter.look_ahead(&mut self.arcade);
            self.is_drawing = false;
        }

        // Whatever remains is for clients and systemd, who can wait for the picture.
        self.settings.answer_askers();
        self.answer_questions();
        self.presenter.serve_viewers(&self.arcade, self.settings.config(), self.switches);
        self.systemd.say(self.settings.problem().unwrap_or(self.presenter.summary()));
        self.systemd.ping_if_due(self.now);
    }

    fn tell_date(&mut self) {
        if self.now >= self.next_date {
            let date = jiff::Zoned::now().datetime();
            self.arcade.set_date(date);
            self.time_source = self.time_source.renewed();
            self.arcade.set_clock_trusted(self.time_source != TimeSource::Unknown);
            // On the minute, so that a new day begins on time.
            self.next_date = self.now + DATE_PERIOD - date.second() as Millis * 1000;
        }
    }

    fn take_config(&mut self) {
        if let Some(config) = self.settings.take(self.screen(), &mut self.store) {
            self.size_old_tables();
            self.backend.configure(&config);
            self.backend.service(self.now, &mut self.reports);
            self.arcade.set_config(config);
            self.audio.configure(&sound_settings(self.settings.config(), self.arcade.outputs()));
        }
    }

    /// Returns whether a player did anything.
    fn take_reports(&mut self) -> bool {
        let mut had_input = false;
        while let Some(report) = self.reports.pop_front() {
            match report {
                BackendEvent::Input(input) => {
                    had_input = true;
                    self.note_switches(input);
                    self.arcade.panel_input(input);
                    self.listeners.retain(|listener| listener.tell(self.now, input));
                }
                BackendEvent::Equipment(equipment) => {
                    self.equipment = equipment;
                    self.arcade.set_equipment(equipment);
                }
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

    fn pass_on_outputs(&mut self) {
        let outputs = self.arcade.outputs();
        let before = std::mem::replace(&mut self.outputs, outputs);
        if outputs != before {
            self.backend.set_outputs(outputs);
        }
        if outputs.volume != before.volume {
            self.audio.configure(&sound_settings(self.settings.config(), outputs));
        }
    }

    fn pass_on_effects(&mut self) {
        for effect in self.arcade.take_effects() {
            match effect {
                Effect::Sound(cue) => self.audio.cue(cue),
                Effect::FindAddress => self.backend.find_address(self.now),
                Effect::ShutDown => {
                    log::info!("shutdown was chosen in the service menu");
                    self.backend.shut_down(self.now);
                }
                Effect::Save(saved) => self.store.save(*saved),
                Effect::Notice(notice) => log::warn!("{notice}"),
            }
        }
    }
}
