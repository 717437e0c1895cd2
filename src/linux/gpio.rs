//! The buttons, slide switches and lamps on the header. A pin that fails affects no other.

use std::io;
use std::os::fd::BorrowedFd;

use super::lamps::Lamps;
use super::line::{Chip, Line, refusal};
use crate::config::{Config, Gpio, GpioDriver};
use crate::control::finding::{Finding, Part};
use crate::engine::Millis;
use crate::engine::equipment::{Equipment, Switches};
use crate::input::devices::{Contact, Debouncer};
use crate::input::{Control, Input, Player};
use crate::os::clock;

/// For lines without edges: short enough to catch a coin acceptor's pulse.
const POLL_EVERY: Millis = 4;
/// With no coin acceptor wired, a sleeping cabinet need only catch a button press.
const POLL_ASLEEP_EVERY: Millis = 40;
/// As many as the kernel queues for a line.
const MOST_EDGES: usize = 16;

#[derive(Default)]
pub struct Pins {
    settings: Option<Gpio>,
    /// `None` while the driver is off.
    chip: Option<Result<Chip, Finding>>,
    pins: Vec<Pin>,
    pub lamps: Lamps,
    pub is_asleep: bool,
    refused: Vec<Finding>,
    /// As last reported.
    switches: Switches,
    next_poll: Millis,
}

struct Pin {
    role: Role,
    line: Line,
    debouncer: Debouncer,
    /// Its press was reported. One that was closed from the start was never pressed.
    is_held: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Button(Player, Control),
    Hole(u8),
    Switch(u8),
}

impl Pins {
    /// Opens the pins that are not yet open, and checks those that are.
    pub fn scan(&mut self, config: &Config, now: Millis, inputs: &mut Vec<Input>) {
        let settings = &config.gpio;
        let contact = |role: Role| role.contact(config.credits.shortest_pulse);
        let has_chip = self.chip.iter_mut().flatten().any(Chip::is_there);
        if !has_chip || self.settings.as_ref() != Some(settings) {
            self.pins.drain(..).for_each(|mut pin| pin.release(inputs));
            self.lamps.release();
            self.settings = Some(settings.clone());
            self.chip = match settings.driver {
                GpioDriver::Kernel => Some(Chip::find(settings.chip.as_deref())),
                GpioDriver::Rppal => Some(Chip::registers()),
                GpioDriver::Off => None,
            };
        }
        self.refused.clear();
        if let Some(Ok(chip)) = &mut self.chip {
            for (role, number) in wiring(settings) {
                if self.pins.iter().all(|pin| pin.role != role) {
                    match Pin::open(chip, role, number, contact(role)) {
                        Ok(pin) => self.pins.push(pin),
                        Err(reason) => self.refused.push(role.refused(number, &reason)),
                    }
                }
            }
            self.lamps.scan(chip, &settings.lamps, &mut self.refused);
        }
        self.pins.iter_mut().for_each(|pin| pin.debouncer.set_contact(contact(pin.role)));
        self.update(now, true, inputs);
    }

    /// A bouncing line is not watched until its deadline, so noise on a wire cannot spin the loop.
    pub fn watch<'a>(&'a self, watch: &mut dyn FnMut(BorrowedFd<'a>)) {
        let at_rest = self.pins.iter().filter(|pin| pin.debouncer.next_deadline().is_none());
        at_rest.filter_map(|pin| pin.line.edges()).for_each(watch);
    }

    pub fn next_deadline(&self) -> Option<Millis> {
        let due = |pin: &Pin| match pin.line.edges() {
            Some(_) => pin.debouncer.next_deadline(),
            None => Some(self.next_poll),
        };
        self.pins.iter().filter_map(due).min()
    }

    pub fn read(&mut self, now: Millis, inputs: &mut Vec<Input>) {
        self.update(now, false, inputs);
    }

    pub fn add_to(&self, equipment: Equipment) -> Equipment {
        let steers =
            |pin: &Pin| matches!(pin.role, Role::Button(_, control) if control <= Control::Back);
        Equipment {
            buttons: equipment.buttons || self.pins.iter().any(steers),
            second_stick: equipment.second_stick || self.has_second_stick(),
            switches: self.pins.iter().any(|pin| matches!(pin.role, Role::Switch(_))),
            ..equipment
        }
    }

    pub fn findings(&self) -> Vec<Finding> {
        let polled = self.pins.iter().any(|pin| pin.line.edges().is_none());
        let (count, how) =
            (self.pins.len() + self.lamps.count(), if polled { ", polled" } else { "" });
        let whose = if self.has_second_stick() { " for players 1 and 2" } else { "" };
        let chip = match &self.chip {
            None => Finding::fine(Part::Gpio, "off"),
            Some(Ok(chip)) => {
                Finding::fine(Part::Gpio, format!("{count} pins on {}{whose}{how}", chip.name()))
            }
            Some(Err(fault)) => fault.clone(),
        };
        [chip].into_iter().chain(self.refused.iter().cloned()).collect()
    }

    fn has_second_stick(&self) -> bool {
        self.pins.iter().any(|pin| {
            matches!(pin.role, Role::Button(Player::Two, control) if control.direction().is_some())
        })
    }

    fn update(&mut self, now: Millis, check_levels: bool, inputs: &mut Vec<Input>) {
        let is_poll_due = now >= self.next_poll;
        self.pins.retain_mut(|pin| {
            let check_level = check_levels || (is_poll_due && pin.line.edges().is_none());
            let works = pin.read(now, check_level, inputs).is_ok();
            if !works {
                pin.release(inputs);
            }
            works
        });
        if is_poll_due {
            let takes_coins =
                self.pins.iter().any(|pin| matches!(pin.role, Role::Button(_, Control::Coin)));
            // From the end of this pass, which takes milliseconds on an I2C expander.
            let period =
                if self.is_asleep && !takes_coins { POLL_ASLEEP_EVERY } else { POLL_EVERY };
            self.next_poll = clock::now() + period;
        }
        let mut switches = Switches::default();
        for pin in &self.pins {
            if let Role::Switch(place) = pin.role {
                switches.0[usize::from(place)] = pin.debouncer.is_closed();
            }
        }
        if std::mem::replace(&mut self.switches, switches) != switches {
            inputs.push(Input::Switches(switches));
        }
    }
}

fn wiring(settings: &Gpio) -> impl Iterator<Item = (Role, u32)> {
    let buttons =
        [(Player::One, &settings.buttons), (Player::Two, &settings.player2)].into_iter().flat_map(
            |(player, pins)| pins.iter().map(move |(&to, pin)| (Role::Button(player, to), pin)),
        );
    let switches = (0..4).map(Role::Switch).zip(&settings.switches);
    let holes = (0..9).map(Role::Hole).zip(&settings.holes);
    buttons.chain(switches).chain(holes).filter_map(|(role, &pin)| Some((role, pin?)))
}

impl Pin {
    fn open(chip: &mut Chip, role: Role, number: u32, contact: Contact) -> Result<Self, String> {
        let line = chip.request(number)?;
        let closed = line.is_closed().map_err(|error| format!("cannot be read: {error}"))?;
        Ok(Self { role, line, debouncer: Debouncer::new(contact, closed), is_held: false })
    }

    fn read(&mut self, now: Millis, check_level: bool, inputs: &mut Vec<Input>) -> io::Result<()> {
        let mut report = |closed| self.role.report(closed, &mut self.is_held, inputs);
        for _ in 0..MOST_EDGES {
            let Some((at, closed)) = self.line.next_edge()? else { break };
            // Kernels before 5.7 stamp edges by the wall clock, which is far in our future.
            self.debouncer.edge(if at > now + 60_000 { now } else { at }, closed, &mut report);
        }
        let is_due = self.debouncer.next_deadline().is_some_and(|due| now >= due);
        if is_due || check_level {
            self.debouncer.level(now, self.line.is_closed()?, &mut report);
        }
        Ok(())
    }

    fn release(&mut self, inputs: &mut Vec<Input>) {
        self.role.report(false, &mut self.is_held, inputs);
    }
}

impl Role {
    fn contact(self, shortest_pulse: Millis) -> Contact {
        match self {
            Self::Button(_, Control::Coin) => Contact::Coin(shortest_pulse),
            Self::Button(..) | Self::Hole(_) => Contact::Button,
            Self::Switch(_) => Contact::Switch,
        }
    }

    fn report(self, closed: bool, is_held: &mut bool, inputs: &mut Vec<Input>) {
        if std::mem::replace(is_held, closed) != closed {
            inputs.extend(match self {
                Self::Button(player, control) => {
                    Some(Input::Button { player, control, pressed: closed })
                }
                Self::Hole(hole) => closed.then_some(Input::Hole(hole)),
                Self::Switch(_) => None,
            });
        }
    }

    fn refused(self, number: u32, reason: &str) -> Finding {
        let (key, value) = match self {
            Self::Button(Player::One, to) => (format!("gpio.buttons.{}", to.name()), "PIN"),
            Self::Button(Player::Two, to) => (format!("gpio.player2.{}", to.name()), "PIN"),
            Self::Hole(_) => ("gpio.holes".into(), "'[PIN, ...]'"),
            Self::Switch(_) => ("gpio.switches".into(), "'[PIN, ...]'"),
        };
        refusal(number, reason, &key, value)
    }
}
