//! One GPIO line, a pulled-up input or an output, from either driver.

use std::error::Error;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;

use embedded_hal::digital::OutputPin;
use linux_embedded_hal::CdevPin;
use linux_embedded_hal::gpio_cdev::{
    self, EventRequestFlags, EventType, LineEventHandle, LineHandle, LineRequestFlags,
};
use rustix::fs::OFlags;

use super::nodes::{GPIO_CHIPS, one_line};
use crate::control::finding::{Finding, Part};
use crate::engine::Millis;

/// The header's chip on a Pi Zero to 3, a Pi 4 and a Pi 5. Its number changes with the kernel.
const HEADER_LABELS: [&str; 3] = ["pinctrl-bcm2835", "pinctrl-bcm2711", "pinctrl-rp1"];
/// `GPIOHANDLE_REQUEST_BIAS_PULL_UP`, which the crate has no name for.
const PULL_UP: u32 = 1 << 5;
const CONSUMER: &str = "cabinet";

pub enum Chip {
    Kernel(gpio_cdev::Chip),
    Registers(rppal::gpio::Gpio),
}

pub enum Line {
    Edges(LineEventHandle),
    /// Of a chip that raises no interrupts, such as some expanders.
    Levels(LineHandle),
    Register(rppal::gpio::InputPin),
}

pub enum Output {
    Kernel(CdevPin),
    Register(rppal::gpio::OutputPin),
}

impl Chip {
    /// `wanted` is a label or a path. Without one it is the header's chip.
    pub fn find(wanted: Option<&str>) -> Result<Self, Finding> {
        let is_wanted = |chip: &gpio_cdev::Chip| match wanted {
            None => HEADER_LABELS.contains(&chip.label()),
            Some(wanted) => {
                chip.label() == wanted
                    || Path::new(wanted).canonicalize().is_ok_and(|path| path == chip.path())
            }
        };
        let (mut others, mut unopened) = (Vec::new(), None);
        for path in GPIO_CHIPS.nodes() {
            match gpio_cdev::Chip::new(&path) {
                Ok(chip) if is_wanted(&chip) => return Ok(Self::Kernel(chip)),
                Ok(chip) => others.push(one_line(chip.label())),
                Err(error) => unopened = Some(GPIO_CHIPS.cannot_open(&path, &to_io_error(error))),
            }
        }
        let summary = match wanted {
            None => "no Raspberry Pi header among the GPIO chips".into(),
            Some(wanted) => format!("no GPIO chip is {wanted:?}, which gpio.chip names"),
        };
        let cure = match others.join(", ").as_str() {
            "" => "if nothing is wired, run: sudo cabinet config set gpio.driver off".into(),
            labels => format!("choose one of {labels}: sudo cabinet config set gpio.chip LABEL"),
        };
        Err(unopened.unwrap_or_else(|| Finding::fault(Part::Gpio, summary, cure)))
    }

    pub fn registers() -> Result<Self, Finding> {
        rppal::gpio::Gpio::new().map(Self::Registers).map_err(|error| {
            let summary = format!("the rppal driver needs a Raspberry Pi's registers: {error}");
            Finding::fault(Part::Gpio, summary, "run: sudo cabinet config set gpio.driver kernel")
        })
    }

    pub fn name(&self) -> String {
        match self {
            Self::Kernel(chip) => {
                format!("{} ({})", chip.path().display(), one_line(chip.label()))
            }
            Self::Registers(_) => "the Pi's registers".into(),
        }
    }

    /// False once it is unplugged, when every request to it fails.
    pub fn is_there(&mut self) -> bool {
        match self {
            Self::Kernel(chip) => chip.get_line(0).and_then(|line| line.info()).is_ok(),
            Self::Registers(_) => true,
        }
    }

    /// An error ends the sentence "GPIO 17 …".
    pub fn request(&mut self, number: u32) -> Result<Line, String> {
        let refused = |error: &dyn Error| format!("cannot be read: {error}");
        let chip = match self {
            Self::Kernel(chip) => chip,
            Self::Registers(gpio) => {
                return Ok(Line::Register(free_pin(gpio, number)?.into_input_pullup()));
            }
        };
        let line = free_line(chip, number)?;
        let flags = LineRequestFlags::INPUT | LineRequestFlags::from_bits_retain(PULL_UP);
        match line.events(flags.clone(), EventRequestFlags::BOTH_EDGES, CONSUMER) {
            Ok(edges) => match rustix::fs::fcntl_setfl(edges.file(), OFlags::NONBLOCK) {
                Ok(()) => Ok(Line::Edges(edges)),
                Err(error) => Err(refused(&error)),
            },
            Err(_) => line.request(flags, 0, CONSUMER).map(Line::Levels).map_err(|e| refused(&e)),
        }
    }

    /// It starts low. An error ends the same sentence.
    pub fn request_output(&mut self, number: u32) -> Result<Output, String> {
        match self {
            Self::Kernel(chip) => {
                let handle =
                    free_line(chip, number)?.request(LineRequestFlags::OUTPUT, 0, CONSUMER);
                let pin = handle.and_then(CdevPin::new);
                pin.map(Output::Kernel).map_err(|error| format!("cannot be driven: {error}"))
            }
            Self::Registers(gpio) => {
                Ok(Output::Register(free_pin(gpio, number)?.into_output_low()))
            }
        }
    }
}

/// `key` is the setting that names the pin, and `value` the form that it takes.
pub fn refusal(number: u32, reason: &str, key: &str, value: &str) -> Finding {
    let cure = format!("free it, or wire another pin: sudo cabinet config set {key} {value}");
    Finding::fault(Part::Gpio, format!("GPIO {number}, in {key}, {reason}"), cure)
}

fn free_line(chip: &mut gpio_cdev::Chip, number: u32) -> Result<gpio_cdev::Line, String> {
    let line = chip.get_line(number).map_err(|_| "is not on this chip")?;
    let info = line.info().map_err(|error| format!("cannot be read: {error}"))?;
    if info.is_kernel() {
        let consumer = info.consumer().map_or("the kernel".into(), one_line);
        return Err(format!("is taken by {consumer}"));
    }
    Ok(line)
}

fn free_pin(gpio: &rppal::gpio::Gpio, number: u32) -> Result<rppal::gpio::Pin, String> {
    let number = u8::try_from(number).map_err(|_| "is not on this board")?;
    gpio.get(number).map_err(|error| format!("cannot be used: {error}"))
}

impl Output {
    pub fn set(&mut self, high: bool) -> io::Result<()> {
        match self {
            Self::Kernel(pin) => pin.set_state(high.into()).map_err(io::Error::other)?,
            Self::Register(pin) => pin.write(high.into()),
        }
        Ok(())
    }
}

impl Line {
    /// Whether it is connected to ground.
    pub fn is_closed(&self) -> io::Result<bool> {
        let level = match self {
            Self::Edges(line) => line.get_value(),
            Self::Levels(line) => line.get_value(),
            Self::Register(pin) => return Ok(pin.is_low()),
        };
        level.map(|level| level == 0).map_err(to_io_error)
    }

    /// Readable when an edge is waiting. A line that has none must be polled.
    pub fn edges(&self) -> Option<BorrowedFd<'_>> {
        match self {
            Self::Edges(line) => Some(line.file().as_fd()),
            Self::Levels(_) | Self::Register(_) => None,
        }
    }

    /// The oldest edge that is waiting: its time, and whether it closed the contact.
    pub fn next_edge(&mut self) -> io::Result<Option<(Millis, bool)>> {
        let Self::Edges(line) = self else { return Ok(None) };
        match line.get_event().map_err(to_io_error) {
            Ok(edge) => Ok(Some((
                edge.timestamp() / 1_000_000,
                edge.event_type() == EventType::FallingEdge,
            ))),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(None),
            Err(error) => Err(error),
        }
    }
}

fn to_io_error(error: gpio_cdev::Error) -> io::Error {
    let cause = error.source().and_then(|cause| cause.downcast_ref::<io::Error>());
    match cause.and_then(io::Error::raw_os_error) {
        Some(code) => io::Error::from_raw_os_error(code),
        None => io::Error::other(error),
    }
}
