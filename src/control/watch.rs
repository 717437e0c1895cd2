//! Serves one viewer. The loop only lists the frame for it; the pixels are drawn here, by a
//! renderer of the viewer's own, which so knows exactly what that viewer has yet to see.

use std::io::{self, BufReader, BufWriter, Write};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use super::protocol::{self, Area, Caption, Frame, LONGEST_REQUEST, ViewerMessage, Words};
use super::server::{Command, CommandSender};
use crate::config::Config;
use crate::engine::equipment::Switches;
use crate::engine::geometry::{Point, Size};
use crate::engine::render::{Channel, PixelFormat, Renderer, Surface};
use crate::engine::scene::Scene;
use crate::input::{Input, Phase};

const RGB: PixelFormat = PixelFormat {
    bytes: 3,
    red: Channel::new(0, 8),
    green: Channel::new(8, 8),
    blue: Channel::new(16, 8),
    alpha: Channel::ABSENT,
};
const FINGERS: u8 = 10;
/// A viewer's fingers are numbered from here, clear of those on the real screen.
const FIRST_FINGER: u8 = 128;
const HOLES: u8 = 9;
/// A viewer that sends more is made to wait, so that it cannot keep the loop awake.
const WISHES_A_SECOND: u32 = 1000;
const WISHES_IN_A_BURST: u32 = 50;

/// Lent to the loop, which fills it with a frame that the viewer has not seen and hands it back.
pub struct FrameRequest {
    pub scene: Scene,
    /// The loop's count of frames when it last filled this.
    pub frame: u64,
    pub config: Option<Arc<Config>>,
    pub switches: Switches,
    painter: Weak<SyncSender<Event>>,
}

impl FrameRequest {
    pub fn hand_back(self) {
        if let Some(painter) = self.painter.upgrade() {
            let _ = painter.try_send(Event::Filled(self));
        }
    }

    /// A viewer may leave while the picture is still, and its easel with the loop.
    pub fn is_wanted(&self) -> bool {
        self.painter.strong_count() > 0
    }

    fn caption(&self) -> Caption {
        let Size { width, height } = self.scene.size();
        let words = self.scene.labels().map(|label| {
            let [red, green, blue, _] = label.colour.channels();
            Words { text: label.text.into(), area: label.rect.into(), colour: [red, green, blue] }
        });
        let name = self.config.iter().map(|config| config.cabinet.name.as_str()).collect();
        Caption { width, height, name, switches: self.switches.to_string(), words: words.collect() }
    }
}

enum Event {
    Filled(FrameRequest),
    Left,
}

pub(super) fn attend(mut reader: BufReader<&UnixStream>, desk: &CommandSender) -> io::Result<()> {
    let stream = *reader.get_ref();
    let (asker, asked) = mpsc::sync_channel(1);
    // Room for one of each event.
    let (painter, events) = mpsc::sync_channel(2);
    let painter = Arc::new(painter);
    let easel = FrameRequest {
        scene: Scene::default(),
        frame: 0,
        config: None,
        switches: Switches::default(),
        painter: Arc::downgrade(&painter),
    };
    thread::scope(|scope| {
        thread::Builder::new().spawn_scoped(scope, move || {
            let _ = paint(stream, desk, easel, asked, events);
            stream.shutdown(Shutdown::Both)
        })?;
        let mut hands = Hands::default();
        let outcome = take_wishes(&mut reader, desk, &mut hands, asker);
        let _ = painter.try_send(Event::Left);
        hands
            .releases
            .into_iter()
            .try_for_each(|input| desk.order(Command::Act(input)))
            .and(outcome)
    })
}

fn take_wishes(
    reader: &mut BufReader<&UnixStream>,
    desk: &CommandSender,
    hands: &mut Hands,
    asker: SyncSender<()>,
) -> io::Result<()> {
    loop {
        let burst_ends =
            Instant::now() + Duration::from_secs(1) * WISHES_IN_A_BURST / WISHES_A_SECOND;
        for _ in 0..WISHES_IN_A_BURST {
            match protocol::read_line(reader, LONGEST_REQUEST)? {
                ViewerMessage::Next => drop(asker.try_send(())),
                ViewerMessage::Act(action) => {
                    let input = action.try_into().ok().and_then(|input| hands.admit(input));
                    input.map_or(Ok(()), |input| desk.order(Command::Act(input)))?;
                }
            }
        }
        thread::sleep(burst_ends.saturating_duration_since(Instant::now()));
    }
}

fn paint(
    stream: &UnixStream,
    desk: &CommandSender,
    mut easel: FrameRequest,
    asked: Receiver<()>,
    events: Receiver<Event>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(64 << 10, stream);
    let mut canvas = None;
    let mut shown = Caption::default();
    for () in asked {
        loop {
            desk.order(Command::Draw(easel))?;
            let Ok(Event::Filled(filled)) = events.recv() else { return Ok(()) };
            easel = filled;
            let caption = easel.caption();
            let size = caption.size();
            canvas.take_if(|_| size != shown.size());
            let (renderer, pixels) = canvas.get_or_insert_with(|| {
                (Renderer::new(Surface::packed(size, RGB)), vec![0; size.area() * RGB.bytes])
            });
            let damage = renderer.draw(&easel.scene, pixels);
            if damage.is_empty() && caption == shown {
                continue;
            }
            let frame = Frame { caption, damage: damage.iter().copied().map(Area::from).collect() };
            protocol::write_line(&mut out, &frame)?;
            let mut rows = frame.damage.iter().flat_map(|area| area.rows(size));
            rows.try_for_each(|row| out.write_all(&pixels[row]))?;
            out.flush()?;
            shown = frame.caption;
            break;
        }
    }
    Ok(())
}

/// Knows what a viewer holds down, so that all of it is let go when the viewer leaves.
#[derive(Default)]
pub struct Hands {
    releases: Vec<Input>,
}

impl Hands {
    /// The input as the cabinet should get it, unless no real device could have made it.
    pub fn admit(&mut self, input: Input) -> Option<Input> {
        let (input, release, was_held) = match input {
            Input::Button { control, pressed, .. } => {
                (input, Input::button(control, false), !pressed)
            }
            Input::Key { key, pressed } => (input, Input::Key { key, pressed: false }, !pressed),
            Input::Touch { finger: finger @ ..FINGERS, phase, at } => {
                let clamp = |n: i32| n.clamp(0, *Size::SCREEN_SIDES.end() - 1);
                let (finger, at) = (FIRST_FINGER + finger, Point::new(clamp(at.x), clamp(at.y)));
                let touch = |phase| Input::Touch { finger, phase, at };
                (touch(phase), touch(Phase::Up), phase != Phase::Down)
            }
            Input::Hole(..HOLES) | Input::Switches(_) => return Some(input),
            Input::Touch { .. } | Input::Pointer(_) | Input::Hole(_) => return None,
        };
        let held = self.releases.iter().position(|&other| match (other, release) {
            (Input::Touch { finger: one, .. }, Input::Touch { finger: another, .. }) => {
                one == another
            }
            _ => other == release,
        });
        if held.is_some() != was_held {
            return None;
        }
        if let Some(index) = held {
            self.releases.swap_remove(index);
        }
        self.releases.extend((input != release).then_some(release));
        Some(input)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Control;

    fn touch(finger: u8, phase: Phase, x: i32) -> Input {
        Input::Touch { finger, phase, at: Point::new(x, 0) }
    }

    fn button(control: Control, pressed: bool) -> Input {
        Input::button(control, pressed)
    }

    #[test]
    fn what_a_viewer_holds_is_released_where_it_last_was() {
        let mut hands = Hands::default();
        for input in [
            button(Control::Up, true),
            button(Control::Up, false),
            button(Control::Left, true),
            touch(1, Phase::Down, 5),
            touch(1, Phase::Move, 9),
        ] {
            assert!(hands.admit(input).is_some());
        }
        assert_eq!(hands.releases, [button(Control::Left, false), touch(129, Phase::Up, 9)]);
    }

    #[test]
    fn inputs_that_no_device_could_make_are_dropped_or_tamed() {
        let mut hands = Hands::default();
        for input in [
            button(Control::Up, false),
            touch(0, Phase::Move, 1),
            touch(255, Phase::Down, 1),
            Input::Hole(9),
        ] {
            assert_eq!(hands.admit(input), None);
        }
        let far = touch(0, Phase::Down, i32::MAX);
        assert_eq!(hands.admit(far), Some(touch(128, Phase::Down, 4095)));
        assert_eq!(hands.admit(far), None);
    }
}
