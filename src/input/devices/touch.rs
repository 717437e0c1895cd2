//! Follows a touchscreen's contacts from landing to lifting, and puts them on the picture.

use super::codes::Event;
use super::contacts::{Contact, Protocol, Spot, protocol_of};
use super::description::Description;
use super::jump::{self, JumpFilter};
use super::phantom::{PhantomFilter, SHORTEST_PRESS};
use super::placement::on_picture;
use super::settings::Settings;
use crate::engine::Millis;
use crate::engine::geometry::Point;
use crate::input::{Input, Phase};

/// How many finger numbers one device may use.
pub const FINGERS: u8 = 16;
/// Long enough for two more readings from a converter that takes one every 10 ms.
const RESISTIVE_SETTLE: Millis = 25;

pub struct Touchscreen {
    protocol: Box<dyn Protocol>,
    resistive: bool,
    aspect: f64,
    first_finger: u8,
    frame: Vec<Contact>,
    fingers: Vec<Finger>,
    phantom: PhantomFilter,
}

struct Finger {
    contact: u64,
    number: u8,
    landed: Millis,
    landed_on: Spot,
    settle: Millis,
    /// It landed where a phantom taps.
    doubted: bool,
    /// Newest first.
    readings: [Spot; 3],
    readings_taken: usize,
    jumps: JumpFilter,
    /// Its first wait is over. If it has not been told of, it is far outside the picture.
    has_waited: bool,
    /// Where the cabinet was last told that it is.
    told: Option<Point>,
}

impl Touchscreen {
    pub fn new(device: &Description, first_finger: u8) -> Self {
        Self {
            protocol: protocol_of(device),
            resistive: device.is_resistive(),
            aspect: device.aspect(),
            first_finger,
            frame: Vec::new(),
            fingers: Vec::new(),
            phantom: PhantomFilter::default(),
        }
    }

    pub fn feed(&mut self, event: Event) {
        self.protocol.feed(event);
    }

    pub fn end_frame(&mut self, now: Millis, settings: &Settings, inputs: &mut Vec<Input>) {
        let mut frame = std::mem::take(&mut self.frame);
        frame.clear();
        self.protocol.end_frame(&mut frame);
        self.lift(|_, id| frame.iter().all(|contact| contact.id != id), now, settings, inputs);
        for &contact in &frame {
            match self.fingers.iter_mut().find(|finger| finger.contact == contact.id) {
                Some(_) if self.protocol.is_floating() => {}
                Some(finger) => {
                    let is_filtered = finger.settle == 0 && finger.told.is_some();
                    if !is_filtered || finger.jumps.allows(finger.readings[0], contact.spot, now) {
                        finger.read(contact.spot);
                    }
                }
                None => self.land(contact, now, settings),
            }
        }
        self.frame = frame;
        self.advance_to(now, settings, inputs);
        self.lift(|protocol, id| !protocol.is_down(id), now, settings, inputs);
    }

    /// When the next finger that is being held back will have to be told of.
    pub fn next_deadline(&self) -> Option<Millis> {
        let deadline = |finger: &Finger| match finger.has_waited {
            true => finger.jumps.next_deadline(),
            false => Some(finger.due()),
        };
        self.fingers.iter().filter_map(deadline).min()
    }

    pub fn advance_to(&mut self, now: Millis, settings: &Settings, inputs: &mut Vec<Input>) {
        for finger in &mut self.fingers {
            finger.jumps.take_due(now).into_iter().for_each(|spot| finger.read(spot));
            finger.has_waited |= now >= finger.due();
            if finger.has_waited {
                finger.tell(self.aspect, settings, inputs);
            }
        }
    }

    pub fn release_all(&mut self, inputs: &mut Vec<Input>) {
        self.protocol.lift_all();
        inputs.extend(self.fingers.drain(..).filter_map(|finger| finger.lifted()));
    }

    fn land(&mut self, contact: Contact, now: Millis, settings: &Settings) {
        let mut numbers = (0..FINGERS).map(|nth| self.first_finger.wrapping_add(nth));
        let Some(number) = numbers.find(|&n| self.fingers.iter().all(|other| other.number != n))
        else {
            return;
        };
        self.fingers.push(Finger {
            contact: contact.id,
            number,
            landed: now,
            landed_on: contact.spot,
            settle: settings.settle.unwrap_or(if self.resistive { RESISTIVE_SETTLE } else { 0 }),
            doubted: self.phantom.haunts(contact.spot),
            readings: [contact.spot; 3],
            readings_taken: 1,
            jumps: JumpFilter::default(),
            has_waited: false,
            told: None,
        });
    }

    fn lift(
        &mut self,
        has_lifted: impl Fn(&dyn Protocol, u64) -> bool,
        now: Millis,
        settings: &Settings,
        inputs: &mut Vec<Input>,
    ) {
        self.fingers.retain_mut(|finger| {
            if !has_lifted(&*self.protocol, finger.contact) {
                return true;
            }
            let length = now.saturating_sub(finger.landed);
            self.phantom.note_contact(finger.landed_on, length);
            finger.jumps.take_at_lift().into_iter().for_each(|spot| finger.read(spot));
            // A tap that was over before it settled still counts, at its best reading.
            if !finger.doubted || length >= SHORTEST_PRESS {
                finger.tell(self.aspect, settings, inputs);
            }
            inputs.extend(finger.lifted());
            false
        });
    }
}

impl Finger {
    fn read(&mut self, spot: Spot) {
        self.readings = [spot, self.readings[0], self.readings[1]];
        self.readings_taken = self.readings_taken.saturating_add(1);
    }

    fn due(&self) -> Millis {
        // The first reading is the worst, so a lone one is given longer to be corrected. It
        // cannot wait for ever, since the kernel does not pass on a reading that is unchanged.
        let settle = if self.readings_taken == 1 { 3 * self.settle } else { self.settle };
        let may_be_false = self.readings_taken == 1 && jump::is_in_corner(self.landed_on);
        let waits = [(self.doubted, SHORTEST_PRESS), (may_be_false, jump::NEXT_FRAME)];
        self.landed + waits.iter().filter(|it| it.0).map(|it| it.1).fold(settle, Millis::max)
    }

    /// On a panel that needs settling: the median of three readings, the first never among them.
    fn spot(&self) -> Spot {
        if self.settle == 0 || self.readings_taken <= self.readings.len() {
            return self.readings[0];
        }
        let median = |[a, b, c]: [f64; 3]| c.clamp(a.min(b), a.max(b));
        Spot { x: median(self.readings.map(|r| r.x)), y: median(self.readings.map(|r| r.y)) }
    }

    fn tell(&mut self, aspect: f64, settings: &Settings, inputs: &mut Vec<Input>) {
        let Some(at) = on_picture(self.spot(), aspect, settings) else { return };
        let phase = match self.told.replace(at) {
            None => Phase::Down,
            Some(before) if before != at => Phase::Move,
            Some(_) => return,
        };
        inputs.push(Input::Touch { finger: self.number, phase, at });
    }

    fn lifted(&self) -> Option<Input> {
        self.told.map(|at| Input::Touch { finger: self.number, phase: Phase::Up, at })
    }
}
