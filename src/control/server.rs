//! The cabinet's end of the control socket. Each client's thread does the reading, parsing and
//! writing, and passes the loop only orders that it can carry out at once.

use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::{UnixListener, UnixStream};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Weak};
use std::time::Duration;

use rustix::event::{EventfdFlags, PollFd, PollFlags, Timespec, eventfd, poll};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::acceptor::{self, Connection, Quota};
use super::protocol::{self, Answer, Heard, LONGEST_REQUEST, Opening, Request, VERSION};
use super::watch::{self, FrameRequest};
use crate::arcade::{InForce, ScoreEdit};
use crate::config::Screen;
use crate::daemon::store::Inspection;
use crate::engine::Millis;
use crate::engine::render::Picture;
use crate::input::Input;
use crate::os::priority::lower_thread_priority;

/// Clients that may stay connected, to watch the screen or to follow the inputs.
pub const SEATS: usize = 8;
const VIEWERS: Quota = Quota { kind: "viewers", seats: SEATS };
/// Each holds as much memory as a viewer.
const SCREENSHOTS: Quota = Quota { kind: "screenshots", seats: SEATS };
/// Clients wait their turn beyond this many orders, which is also the most for one wake-up.
const QUEUED_ORDERS: usize = 32;
/// Inputs kept for a listener that is not reading. After that it is cut off.
const QUEUED_INPUTS: usize = 1024;

/// Has room for its one answer, so sending never blocks.
pub type Reply<T> = SyncSender<T>;
/// The slow end of an order, left for the client's thread to do.
pub type Rest<T> = Box<dyn FnOnce() -> T + Send>;

pub enum Command {
    Status(Reply<Rest<Value>>),
    Screenshot(Reply<Rest<Picture>>),
    Reload(Reply<Result<Vec<String>, String>>),
    Config(Reply<(String, Option<Screen>)>),
    Records(Reply<Rest<(Inspection, InForce)>>),
    EditScores(ScoreEdit, Reply<Result<(), String>>),
    Service(Reply<()>),
    Calibrate(Reply<Result<(), String>>),
    /// Tell of each input after the reply.
    Listen(Listener, Reply<()>),
    Act(Input),
    Draw(FrameRequest),
}

/// A client that follows the inputs.
pub struct Listener {
    inputs: SyncSender<(Millis, Input)>,
    client: Weak<()>,
}

impl Listener {
    /// Returns whether it keeps up. `time` is on the monotonic clock.
    pub fn tell(&self, time: Millis, input: Input) -> bool {
        self.inputs.try_send((time, input)).is_ok()
    }

    /// Tells that the client has left, where no input comes to find that out.
    pub fn is_wanted(&self) -> bool {
        self.client.strong_count() > 0
    }
}

/// The loop's end. Its descriptor is readable while orders wait.
pub struct CommandReceiver {
    queue: Receiver<Command>,
    bell: Arc<OwnedFd>,
}

impl CommandReceiver {
    pub fn open(listener: Option<UnixListener>) -> io::Result<Self> {
        let bell = Arc::new(eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)?);
        let (orders, queue) = mpsc::sync_channel(QUEUED_ORDERS);
        if let Some(listener) = listener {
            let desk = CommandSender { orders, bell: bell.clone() };
            // A client that errs has only itself to tell: logging it would let it flood the log.
            acceptor::open(
                move || Ok(listener.accept()?.0),
                move |stream, guest| drop(attend(&stream, guest, &desk)),
            );
        }
        Ok(Self { queue, bell })
    }

    /// Moves the waiting orders to `batch`. Any that come meanwhile ring the bell again.
    pub fn take(&self, batch: &mut Vec<Command>) {
        let _ = rustix::io::read(&self.bell, &mut [0; 8]);
        batch.extend(self.queue.try_iter().take(QUEUED_ORDERS));
    }
}

impl AsFd for CommandReceiver {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.bell.as_fd()
    }
}

/// The clients' end.
pub(super) struct CommandSender {
    orders: SyncSender<Command>,
    bell: Arc<OwnedFd>,
}

impl CommandSender {
    pub fn order(&self, order: Command) -> io::Result<()> {
        self.orders.send(order).map_err(|_| ErrorKind::BrokenPipe)?;
        rustix::io::write(&self.bell, &1_u64.to_ne_bytes())?;
        Ok(())
    }

    fn ask<T>(&self, order: impl FnOnce(Reply<T>) -> Command) -> io::Result<T> {
        let (reply, answer) = mpsc::sync_channel(1);
        self.order(order(reply))?;
        answer.recv().map_err(|_| ErrorKind::BrokenPipe.into())
    }
}

fn attend(mut stream: &UnixStream, guest: &Connection, desk: &CommandSender) -> io::Result<()> {
    let mut reader = BufReader::new(stream);
    // A client that says nothing at all is owed no answer.
    if reader.fill_buf()?.is_empty() {
        return Ok(());
    }
    let request = match read_request(&mut reader) {
        Ok(request) => request,
        Err(refusal) => return answer::<()>(stream, Err(refusal)),
    };
    match request {
        Request::Status => answer(stream, Ok(desk.ask(Command::Status)?())),
        Request::Screenshot if !guest.take_seat(SCREENSHOTS) => {
            answer::<()>(stream, Err("too many screenshots are being taken; try again".into()))
        }
        Request::Screenshot => {
            let draw = desk.ask(Command::Screenshot)?;
            lower_thread_priority();
            let Picture { size, rgb } = draw();
            answer(stream, Ok([size.width, size.height]))?;
            stream.write_all(&rgb)
        }
        Request::Reload => answer(stream, desk.ask(Command::Reload)?),
        Request::Config => answer(stream, Ok(desk.ask(Command::Config)?)),
        Request::Records => answer(stream, Ok(desk.ask(Command::Records)?())),
        Request::EditScores { edit } => {
            answer(stream, desk.ask(|reply| Command::EditScores(edit, reply))?)
        }
        Request::Service => answer(stream, Ok(desk.ask(Command::Service)?)),
        Request::Calibrate => answer(stream, desk.ask(Command::Calibrate)?),
        Request::Inputs | Request::Watch if !guest.take_seat(VIEWERS) => {
            answer::<()>(stream, Err(format!("{SEATS} others are watching; close one of them")))
        }
        Request::Inputs => tell_inputs(stream, desk),
        Request::Watch => answer(stream, Ok(())).and_then(|()| watch::attend(reader, desk)),
    }
}

fn read_request(reader: &mut BufReader<&UnixStream>) -> Result<Request, String> {
    let unclear = |error: &dyn std::error::Error| format!("the request is not understood: {error}");
    let Opening::<Value> { version, request } =
        protocol::read_line(reader, LONGEST_REQUEST).map_err(|error| unclear(&error))?;
    if version != VERSION {
        return Err(format!(
            "the running cabinet speaks version {VERSION} of the control protocol and this \
             command version {version}; after an upgrade, run `sudo systemctl restart cabinet`"
        ));
    }
    Request::deserialize(request).map_err(|error| unclear(&error))
}

fn answer<T: Serialize>(stream: &UnixStream, outcome: Result<T, String>) -> io::Result<()> {
    protocol::write_line(stream, &outcome.map_or_else(Answer::Error, Answer::Ok))
}

fn tell_inputs(stream: &UnixStream, desk: &CommandSender) -> io::Result<()> {
    let ((sender, inputs), presence) = (mpsc::sync_channel(QUEUED_INPUTS), Arc::new(()));
    let listener = Listener { inputs: sender, client: Arc::downgrade(&presence) };
    let began = crate::os::clock::now();
    // The client is told that it listens only once it does, or a busy loop would lose an input.
    desk.ask(|reply| Command::Listen(listener, reply))?;
    answer(stream, Ok(()))?;
    loop {
        match inputs.recv_timeout(Duration::from_secs(1)) {
            Ok((time, input)) => {
                let heard = Heard { time_ms: time.saturating_sub(began), action: input.into() };
                protocol::write_line(stream, &heard)?;
            }
            Err(RecvTimeoutError::Timeout) if !has_hung_up(stream) => {}
            Err(_) => return Ok(()),
        }
    }
}

fn has_hung_up(stream: &UnixStream) -> bool {
    poll(&mut [PollFd::new(stream, PollFlags::empty())], Some(&Timespec::default())) == Ok(1)
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    fn desk() -> (CommandSender, Receiver<Command>) {
        let (orders, queue) = mpsc::sync_channel(1);
        (
            CommandSender { orders, bell: Arc::new(eventfd(0, EventfdFlags::empty()).unwrap()) },
            queue,
        )
    }

    #[test]
    fn the_loop_can_tell_that_a_listener_has_left_though_no_input_comes() {
        let ((desk, queue), (near, far)) = (desk(), UnixStream::pair().unwrap());
        let attendant = std::thread::spawn(move || tell_inputs(&near, &desk));
        let Command::Listen(listener, reply) = queue.recv().unwrap() else { panic!() };
        reply.send(()).unwrap();
        assert!(listener.is_wanted());
        drop(far);
        drop(attendant.join().unwrap());
        assert!(!listener.is_wanted());
    }

    #[test]
    fn the_loop_can_tell_that_a_viewer_has_left_though_no_frame_comes() {
        let ((desk, queue), (near, mut far)) = (desk(), UnixStream::pair().unwrap());
        let attendant = std::thread::spawn(move || watch::attend(BufReader::new(&near), &desk));
        far.write_all(b"\"next\"\n").unwrap();
        let Command::Draw(easel) = queue.recv().unwrap() else { panic!() };
        assert!(easel.is_wanted());
        drop(far);
        drop(attendant.join().unwrap());
        assert!(!easel.is_wanted());
    }

    #[test]
    fn a_listener_is_not_answered_until_the_loop_has_taken_it_on() {
        let (desk, queue) = desk();
        let (near, mut far) = UnixStream::pair().unwrap();
        let attendant = std::thread::spawn(move || tell_inputs(&near, &desk));

        // A loop that stops without having carried out the order.
        drop(queue.recv().unwrap());

        assert!(attendant.join().unwrap().is_err());
        assert_eq!(far.read_to_end(&mut Vec::new()).unwrap(), 0);
    }
}
