//! Jobs that the daemon's sandbox forbids. Each is a small systemd unit that starts when its socket
//! is connected to. Those that have a privilege are sent nothing, so they have no input to parse.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;

use rustix::net::{AddressFamily, SocketAddrUnix, SocketFlags, SocketType, connect, socket_with};

use crate::engine::Millis;

const TIMEOUT: Millis = 60_000;
/// In bytes. The rest is not read.
const LONGEST_ANSWER: usize = 4096;

pub struct HelperUnit {
    /// Of its socket unit, and of the socket in /run.
    name: &'static str,
    call: Option<Call>,
}

struct Call {
    stream: io::Result<UnixStream>,
    answer: Vec<u8>,
    deadline: Millis,
}

impl HelperUnit {
    pub fn new(name: &'static str) -> Self {
        Self { name, call: None }
    }

    /// Does nothing if it is under way already. `input` is far shorter than a socket's buffer.
    pub fn start(&mut self, now: Millis, input: &str) {
        if self.call.is_none() {
            let stream = connect_to(&format!("/run/{}.sock", self.name))
                .and_then(|mut stream| stream.write_all(input.as_bytes()).map(|()| stream));
            let deadline = if stream.is_ok() { now + TIMEOUT } else { now };
            self.call = Some(Call { stream, answer: Vec::new(), deadline });
        }
    }

    pub fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        Some(self.call.as_ref()?.stream.as_ref().ok()?.as_fd())
    }

    pub fn deadline(&self) -> Option<Millis> {
        self.call.as_ref().map(|call| call.deadline)
    }

    /// What the unit printed, once it has ended. One that failed is logged, and printed nothing.
    pub fn finish(&mut self, now: Millis) -> Option<String> {
        let Call { stream, answer, deadline } = self.call.as_mut()?;
        let room = (LONGEST_ANSWER - answer.len()) as u64;
        let failure = match stream.as_ref().map(|stream| stream.take(room).read_to_end(answer)) {
            Ok(Ok(_)) => None,
            Ok(Err(error)) if error.kind() != ErrorKind::WouldBlock => Some(error.to_string()),
            Ok(Err(_)) if now < *deadline => return None,
            Ok(Err(_)) => Some("it does not answer".into()),
            Err(error) => Some(error.to_string()),
        };
        if let Some(failure) = failure {
            let name = self.name;
            log::warn!("{name} has failed: {failure}; run: sudo systemctl restart {name}.socket");
        }
        self.call.take().map(|call| String::from_utf8_lossy(&call.answer).into())
    }
}

/// The standard library's `connect` would wait for a listener whose queue is full.
fn connect_to(path: &str) -> io::Result<UnixStream> {
    let flags = SocketFlags::NONBLOCK | SocketFlags::CLOEXEC;
    let socket = socket_with(AddressFamily::UNIX, SocketType::STREAM, flags, None)?;
    connect(&socket, &SocketAddrUnix::new(path)?)?;
    Ok(socket.into())
}
