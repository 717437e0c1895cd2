//! The text that `evemu-record` writes: a device's description, then its events.

use std::collections::BTreeMap;

use super::codes::*;
use super::decoder::{Decoder, Stream};
use super::description::{Axis, Description};
use super::settings::Settings;
use crate::input::Input;
use crate::input::mapper::Press;

/// The kernel has 768 key codes, and fewer of every other kind.
const LONGEST_MASK: usize = 128;

#[derive(Debug, Default)]
pub struct Recording {
    pub device: Description,
    /// Each with the microseconds since the first.
    events: Vec<(u64, Event)>,
}

#[derive(Default)]
struct Reader {
    recording: Recording,
    properties: Vec<u8>,
    masks: BTreeMap<u16, Vec<u8>>,
    first_stamp: Option<u64>,
}

impl Recording {
    /// An error names the line and what it should look like.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut reader = Reader::default();
        for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
            reader
                .read(line.trim())
                .map_err(|wanted| format!("line {number}: expected {wanted}"))?;
        }
        let Reader { mut recording, properties, masks, .. } = reader;
        if masks.is_empty() {
            return Err("it describes no device".into());
        }
        let codes = |kind| masks.get(&kind).into_iter().flat_map(|mask| set_bits(mask)).collect();
        recording.device.keys = codes(EV_KEY);
        recording.device.relative_axes = codes(EV_REL);
        recording.device.properties = set_bits(&properties).collect();
        Ok(recording)
    }

    /// What a cabinet would make of it, each input with its time in microseconds.
    pub fn decode(&self, settings: &Settings) -> Vec<(u64, Input)> {
        let mut timed = Vec::new();
        self.play(settings, |micros, _, inputs| {
            timed.extend(inputs.iter().map(|&it| (micros, it)))
        });
        timed
    }

    /// Each source as it goes down, with its time in microseconds.
    pub fn presses(&self) -> Vec<(u64, Press)> {
        let mut timed = Vec::new();
        self.play(&Settings::default(), |micros, decoder, _| {
            timed.extend(decoder.take_press().map(|press| (micros, press)))
        });
        timed
    }

    /// Calls `step` after each event and each deadline.
    fn play(&self, settings: &Settings, mut step: impl FnMut(u64, &mut Decoder, &[Input])) {
        let (mut decoder, mut inputs) = (Decoder::new(&self.device, 0), Vec::new());
        for event in self.events.iter().map(Some).chain([None]) {
            let comes_first = |due: &_| event.is_none_or(|(_, event)| *due < event.at);
            while let Some(due) = decoder.next_deadline().filter(comes_first) {
                decoder.advance_to(due, settings, &mut inputs);
                step(due.saturating_mul(1000), &mut decoder, &std::mem::take(&mut inputs));
            }
            let Some(&(micros, event)) = event else { break };
            if decoder.feed(event, settings, &mut inputs) == Stream::Broken {
                decoder.release_all(&mut inputs);
            }
            step(micros, &mut decoder, &std::mem::take(&mut inputs));
        }
    }
}

impl Reader {
    fn read(&mut self, line: &str) -> Result<(), &'static str> {
        if let Some(name) = line.strip_prefix("N:") {
            self.recording.device.name = name.trim().to_owned();
            return Ok(());
        }
        let words: Vec<_> = line.split('#').next().unwrap_or("").split_whitespace().collect();
        let Some((&tag, fields)) = words.split_first() else { return Ok(()) };
        match tag {
            "I:" => self.identity(fields).ok_or("I: BUS VENDOR PRODUCT VERSION, in hex"),
            "P:" => extend(&mut self.properties, fields).ok_or("P: and eight bytes, in hex"),
            "B:" => self.mask(fields).ok_or("B: TYPE and eight bytes, in hex"),
            "A:" => self.axis(fields).ok_or("A: CODE MINIMUM MAXIMUM FUZZ FLAT"),
            "E:" => self.event(fields).ok_or("E: SECONDS.MICROSECONDS TYPE CODE VALUE"),
            // The states of lights and switches.
            "L:" | "S:" => Ok(()),
            _ => Err("a line that begins N:, I:, P:, B:, A: or E:"),
        }
    }

    fn identity(&mut self, fields: &[&str]) -> Option<()> {
        let [bus, vendor, ..] = fields else { return None };
        (self.recording.device.bus, self.recording.device.vendor) = (hex(bus)?, hex(vendor)?);
        Some(())
    }

    fn mask(&mut self, fields: &[&str]) -> Option<()> {
        let (kind, bytes) = fields.split_first()?;
        extend(self.masks.entry(hex(kind)?).or_default(), bytes)
    }

    fn axis(&mut self, fields: &[&str]) -> Option<()> {
        let [code, least, most, ..] = fields else { return None };
        let axis = Axis { least: least.parse().ok()?, most: most.parse().ok()? };
        self.recording.device.axes.insert(hex(code)?, axis);
        Some(())
    }

    fn event(&mut self, fields: &[&str]) -> Option<()> {
        let [stamp, kind, code, value] = fields else { return None };
        let (seconds, fraction) = stamp.split_once('.')?;
        let stamp = (seconds.parse::<u64>().ok()?.checked_mul(1_000_000)?)
            .checked_add(format!("{fraction:0<6.6}").parse().ok()?)?;
        let micros = stamp.saturating_sub(*self.first_stamp.get_or_insert(stamp));
        let (kind, code, value) = (hex(kind)?, hex(code)?, value.parse().ok()?);
        self.recording.events.push((micros, Event { at: micros / 1000, kind, code, value }));
        Some(())
    }
}

fn hex(word: &str) -> Option<u16> {
    u16::from_str_radix(word, 16).ok()
}

fn extend(mask: &mut Vec<u8>, bytes: &[&str]) -> Option<()> {
    for byte in bytes {
        mask.push(u8::from_str_radix(byte, 16).ok()?);
    }
    (mask.len() <= LONGEST_MASK).then_some(())
}

fn set_bits(mask: &[u8]) -> impl Iterator<Item = u16> {
    (0..mask.len() * 8).filter(|bit| mask[bit / 8] >> (bit % 8) & 1 == 1).map(|bit| bit as u16)
}
