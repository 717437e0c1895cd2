//! The cabinet's end of the control socket. Each client's thread does the reading, parsing and
//! writing, and sends the event loop a [`Command`](super::command::Command).

use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::acceptor::{self, Connection, Quota};
use super::command::{self, Change, CommandReceiver, CommandSender, Listener, Query};
use super::protocol::{
    self, Answer, LONGEST_REQUEST, NOT_UNDERSTOOD, Receipt, Request, TimedInput, VERSION,
    VersionedRequest,
};
use super::watch;
use crate::engine::render::Picture;
use crate::os::priority::lower_thread_priority;

/// Clients that may stay connected, to watch the screen or to follow the inputs.
pub const MOST_VIEWERS: usize = 8;
const VIEWERS: Quota = Quota { kind: "viewers", limit: MOST_VIEWERS };
/// Each holds as much memory as a viewer.
const SCREENSHOTS: Quota = Quota { kind: "screenshots", limit: MOST_VIEWERS };
const RESTORES: Quota = Quota { kind: "restores", limit: 2 };
/// Inputs kept for a listener that is not reading. After that it is disconnected.
const QUEUED_INPUTS: usize = 1024;

/// Serves the socket on threads of its own. Without a listener no command ever comes.
pub fn start(listener: Option<UnixListener>) -> io::Result<CommandReceiver> {
    let (commands, receiver) = command::channel()?;
    if let Some(listener) = listener {
        // A client's errors are not logged, or a client could flood the log.
        acceptor::start(
            move || Ok(listener.accept()?.0),
            move |stream, connection| drop(serve(&stream, connection, &commands)),
        );
    }
    Ok(receiver)
}

fn serve(
    mut stream: &UnixStream,
    connection: &Connection,
    commands: &CommandSender,
) -> io::Result<()> {
    let mut reader = BufReader::new(stream);
    // A client that says nothing at all gets no answer.
    if reader.fill_buf()?.is_empty() {
        return Ok(());
    }
    let request = match read_request(&mut reader) {
        Ok(request) => request,
        Err(refusal) => return answer::<()>(stream, Err(refusal)),
    };
    match request {
        Request::Status => answer(stream, Ok(commands.ask(Query::Status)?().to_json()?)),
        Request::Screenshot if !connection.join_quota(SCREENSHOTS) => {
            answer::<()>(stream, Err("too many screenshots are being taken; try again".into()))
        }
        Request::Screenshot => {
            let draw = commands.ask(Query::Screenshot)?;
            lower_thread_priority();
            let Picture { size, rgb } = draw();
            answer(stream, Ok([size.width, size.height]))?;
            stream.write_all(&rgb)
        }
        Request::Reload => answer(stream, commands.ask(Query::Reload)?),
        Request::Config => answer(stream, Ok(commands.ask(Query::Config)?)),
        Request::Records => answer(stream, Ok(commands.ask(Query::Records)?())),
        Request::Backup => {
            let (inspection, _) = commands.ask(Query::Records)?();
            answer(stream, Ok((&inspection, &inspection.saved.replays)))
        }
        Request::Restore if !connection.join_quota(RESTORES) => {
            answer::<()>(stream, Err("another restore is under way; wait for it".into()))
        }
        Request::Restore => take_up_restore(reader, commands),
        Request::EditScores { edit } => {
            answer(stream, commands.ask(|reply| Change::EditScores(edit, reply))?)
        }
        Request::EditLedger { edit } => {
            let (on_disk, saved) = mpsc::sync_channel(1);
            let receipt = commands.ask(|reply| Change::EditLedger(edit, reply, on_disk))?;
            let unsaved = saved.recv().unwrap_or(Err("the cabinet has stopped".into())).err();
            answer(stream, Ok(Receipt { unsaved, ..receipt }))
        }
        Request::Service => answer(stream, Ok(commands.ask(Change::Service)?)),
        Request::Calibrate => answer(stream, commands.ask(Change::Calibrate)?),
        Request::Map => answer(stream, commands.ask(Change::Map)?),
        Request::Inputs | Request::Watch { .. } if !connection.join_quota(VIEWERS) => answer::<()>(
            stream,
            Err(format!("{MOST_VIEWERS} others are watching; close one of them")),
        ),
        Request::Inputs => send_inputs(stream, commands),
        Request::Watch { is_owner } => {
            answer(stream, Ok(())).and_then(|()| watch::serve(reader, commands, is_owner))
        }
    }
}

fn read_request(reader: &mut BufReader<&UnixStream>) -> Result<Request, String> {
    let malformed = |error: &dyn std::error::Error| format!("{NOT_UNDERSTOOD}: {error}");
    let VersionedRequest::<Value> { version, request } =
        protocol::read_line(reader, LONGEST_REQUEST).map_err(|error| malformed(&error))?;
    if version != VERSION {
        return Err(format!(
            "the running cabinet speaks version {VERSION} of the control protocol and this \
             command version {version}; after an upgrade, run `sudo systemctl restart cabinet`"
        ));
    }
    Request::deserialize(request).map_err(|error| malformed(&error))
}

fn answer<T: Serialize>(stream: &UnixStream, outcome: Result<T, String>) -> io::Result<()> {
    protocol::write_line(stream, &outcome.map_or_else(Answer::Error, Answer::Ok))
}

/// A client that is killed hangs up, so the cabinet never goes on with a restored config and its
/// old data.
fn take_up_restore(mut reader: BufReader<&UnixStream>, commands: &CommandSender) -> io::Result<()> {
    let stream = *reader.get_ref();
    answer(stream, Ok(()))?;
    _ = protocol::read_line::<()>(&mut reader, LONGEST_REQUEST);
    let Some(restored) = commands.ask(Query::Restored)?() else { return answer(stream, Ok(())) };
    // The config goes first, so that the restored data never meets the old one. If it is refused,
    // the status says so.
    _ = commands.ask(Query::Reload)?;
    answer(stream, commands.ask(|reply| Change::Restore(restored.into(), reply))?)
}

fn send_inputs(stream: &UnixStream, commands: &CommandSender) -> io::Result<()> {
    let ((sender, inputs), presence) = (mpsc::sync_channel(QUEUED_INPUTS), Arc::new(()));
    let listener = Listener { inputs: sender, client: Arc::downgrade(&presence) };
    let began = crate::os::clock::now();
    // The answer waits until the loop has the listener, so that no input after it is missed.
    commands.ask(|reply| Query::Listen(listener, reply))?;
    answer(stream, Ok(()))?;
    loop {
        match inputs.recv_timeout(Duration::from_secs(1)) {
            Ok((time, input)) => {
                let timed =
                    TimedInput { time_ms: time.saturating_sub(began), action: input.into() };
                protocol::write_line(stream, &timed)?;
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
    use crate::control::command::Command;

    /// Waits for the next command, which must be a query.
    fn next_query(queue: &CommandReceiver) -> Query {
        loop {
            match queue.drain().next() {
                Some(Command::Query(query)) => return query,
                Some(Command::Change(_)) => panic!("it is a change"),
                None => std::thread::yield_now(),
            }
        }
    }

    #[test]
    fn the_loop_can_tell_that_a_listener_has_left_though_no_input_comes() {
        let ((commands, queue), (near, far)) =
            (command::channel().unwrap(), UnixStream::pair().unwrap());
        let client_thread = std::thread::spawn(move || send_inputs(&near, &commands));
        let Query::Listen(listener, reply) = next_query(&queue) else { panic!() };
        reply.send(()).unwrap();
        assert!(listener.is_connected());
        drop(far);
        drop(client_thread.join().unwrap());
        assert!(!listener.is_connected());
    }

    #[test]
    fn the_loop_can_tell_that_a_viewer_has_left_though_no_frame_comes() {
        let ((commands, queue), (near, mut far)) =
            (command::channel().unwrap(), UnixStream::pair().unwrap());
        let client_thread =
            std::thread::spawn(move || watch::serve(BufReader::new(&near), &commands, false));
        far.write_all(b"\"next\"\n").unwrap();
        let Query::Frame(request) = next_query(&queue) else { panic!() };
        assert!(request.is_connected());
        drop(far);
        drop(client_thread.join().unwrap());
        assert!(!request.is_connected());
    }

    #[test]
    fn a_listener_is_not_answered_until_the_loop_has_taken_it_on() {
        let (commands, queue) = command::channel().unwrap();
        let (near, mut far) = UnixStream::pair().unwrap();
        let client_thread = std::thread::spawn(move || send_inputs(&near, &commands));

        // A loop that stops without handling the command.
        drop(next_query(&queue));

        assert!(client_thread.join().unwrap().is_err());
        assert_eq!(far.read_to_end(&mut Vec::new()).unwrap(), 0);
    }
}
