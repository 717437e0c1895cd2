//! Serves one viewer. The loop supplies only the scene. Each viewer has its own renderer, whose
//! damage is therefore exactly the pixels that the viewer lacks.

use std::io::{self, BufReader, BufWriter, Write};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::command::{Change, CommandSender, FrameReply, FrameRequest, Query};
use super::held_inputs::HeldInputs;
use super::protocol::{self, Area, Caption, Frame, LONGEST_REQUEST, ViewerMessage, Words};
use crate::engine::equipment::Switches;
use crate::engine::geometry::Size;
use crate::engine::render::{Channel, PixelFormat, Renderer, Surface};
use crate::engine::scene::Scene;
use crate::input::Input;

const RGB: PixelFormat = PixelFormat {
    bytes: 3,
    red: Channel::new(0, 8),
    green: Channel::new(8, 8),
    blue: Channel::new(16, 8),
    alpha: Channel::ABSENT,
};
/// A viewer that sends more is made to wait, so that it cannot keep the loop awake.
const MESSAGES_A_SECOND: u32 = 1000;
const MESSAGES_IN_A_BURST: u32 = 50;

impl FrameRequest {
    fn caption(&self) -> Caption {
        let Size { width, height } = self.scene.size();
        let words = self.scene.labels().map(|label| {
            let [red, green, blue, _] = label.colour.channels();
            Words { text: label.text.into(), area: label.rect.into(), colour: [red, green, blue] }
        });
        let name = self.config.iter().map(|config| config.cabinet.name.as_str()).collect();
        let boards = self.config.as_ref().map(|config| config.boards()).unwrap_or_default();
        let switches = self.switches.to_string();
        Caption { width, height, name, switches, boards, words: words.collect() }
    }
}

pub(super) fn serve(
    mut reader: BufReader<&UnixStream>,
    commands: &CommandSender,
    is_owner: bool,
) -> io::Result<()> {
    let act = |input| commands.send(Change::Input { input, is_owner });
    let stream = *reader.get_ref();
    let (next_sender, next_receiver) = mpsc::sync_channel(1);
    // Room for one of each kind of reply.
    let (reply, replies) = mpsc::sync_channel(2);
    let reply = Arc::new(reply);
    let request = FrameRequest {
        scene: Scene::default(),
        frame: 0,
        config: None,
        switches: Switches::default(),
        reply: Arc::downgrade(&reply),
    };
    thread::scope(|scope| {
        thread::Builder::new().spawn_scoped(scope, move || {
            let _ = send_frames(stream, commands, request, next_receiver, replies);
            stream.shutdown(Shutdown::Both)
        })?;
        let mut held = HeldInputs::default();
        let outcome = read_messages(&mut reader, act, &mut held, next_sender);
        let _ = reply.try_send(FrameReply::ViewerLeft);
        held.into_releases().try_for_each(act).and(outcome)
    })
}

fn read_messages(
    reader: &mut BufReader<&UnixStream>,
    act: impl Fn(Input) -> io::Result<()>,
    held: &mut HeldInputs,
    next_sender: SyncSender<()>,
) -> io::Result<()> {
    loop {
        let burst_ends =
            Instant::now() + Duration::from_secs(1) * MESSAGES_IN_A_BURST / MESSAGES_A_SECOND;
        for _ in 0..MESSAGES_IN_A_BURST {
            match protocol::read_line(reader, LONGEST_REQUEST)? {
                ViewerMessage::Next => drop(next_sender.try_send(())),
                ViewerMessage::Act(action) => {
                    let input = action.try_into().ok().and_then(|input| held.accept(input));
                    input.map_or(Ok(()), &act)?;
                }
            }
        }
        thread::sleep(burst_ends.saturating_duration_since(Instant::now()));
    }
}

fn send_frames(
    stream: &UnixStream,
    commands: &CommandSender,
    mut request: FrameRequest,
    next_receiver: Receiver<()>,
    replies: Receiver<FrameReply>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(64 << 10, stream);
    let mut canvas = None;
    let mut shown = Caption::default();
    for () in next_receiver {
        loop {
            commands.send(Query::Frame(request))?;
            let Ok(FrameReply::Filled(filled)) = replies.recv() else { return Ok(()) };
            request = *filled;
            let caption = request.caption();
            let size = caption.size();
            canvas.take_if(|_| size != shown.size());
            let (renderer, pixels) = canvas.get_or_insert_with(|| {
                (Renderer::new(Surface::packed(size, RGB)), vec![0; size.area() * RGB.bytes])
            });
            let damage = renderer.draw(&request.scene, pixels);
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
