//! The page's two WebSockets. `/screen` carries the control socket's `watch`, a message for each
//! line; `/sound` carries the mixer's samples.

use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::sync::mpsc::RecvTimeoutError;
use std::thread;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::net::{RecvFlags, recv};
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Error, Message, WebSocket};

use super::Speakers;
use crate::control::Viewer;
use crate::control::protocol::{self, LONGEST_REQUEST};

pub fn screen(stream: TcpStream, socket: &Path, is_owner: bool) -> anyhow::Result<()> {
    let mut page = Page::new(stream);
    let outcome = pass_frames(&mut page, socket, is_owner);
    if let Err(error) = &outcome {
        page.0.send(Message::text(error.to_string()))?;
    }
    outcome
}

fn pass_frames(page: &mut Page, socket: &Path, is_owner: bool) -> anyhow::Result<()> {
    let mut viewer = Viewer::open(socket, is_owner)?;
    let mut pixels = Vec::new();
    loop {
        let stream = &page.0.get_ref().0;
        let mut fds = [PollFd::new(stream, PollFlags::IN), PollFd::new(&viewer, PollFlags::IN)];
        rustix::io::retry_on_intr(|| poll(&mut fds, None))?;
        let has_frame = !fds[1].revents().is_empty();
        while let Some(message) = page.receive()? {
            if let Message::Text(message) = message {
                viewer.send(&serde_json::from_str(&message)?)?;
            }
        }
        if has_frame {
            let mut message = Vec::new();
            protocol::write_line(&mut message, &viewer.frame(&mut pixels)?)?;
            message.extend_from_slice(&pixels);
            page.0.send(Message::binary(message))?;
        }
    }
}

pub fn sound(stream: TcpStream, speakers: &Speakers) -> anyhow::Result<()> {
    let (mut page, samples) = (Page::new(stream), speakers.subscribe());
    loop {
        match samples.recv_timeout(Duration::from_secs(1)) {
            Ok(samples) => page.0.send(Message::Binary(samples))?,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
        // The page says nothing here, but reading is how its leaving is noticed.
        page.receive()?;
    }
}

struct Page(WebSocket<NonBlockingReads>);

impl Page {
    fn new(stream: TcpStream) -> Self {
        let limits = WebSocketConfig::default()
            .read_buffer_size(LONGEST_REQUEST)
            .max_message_size(Some(LONGEST_REQUEST))
            .max_frame_size(Some(LONGEST_REQUEST));
        Self(WebSocket::from_raw_socket(NonBlockingReads(stream), Role::Server, Some(limits)))
    }

    fn receive(&mut self) -> anyhow::Result<Option<Message>> {
        match self.0.read() {
            Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => Ok(None),
            Ok(text @ Message::Text(_)) => Ok(Some(text)),
            // The control socket limits the rate of text messages. Other kinds are limited here.
            other => {
                thread::sleep(Duration::from_millis(1));
                Ok(Some(other?))
            }
        }
    }
}

/// A stream that waits to write, but not to read.
struct NonBlockingReads(TcpStream);

impl Read for NonBlockingReads {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Ok(recv(&self.0, buffer, RecvFlags::DONTWAIT)?.0)
    }
}

impl Write for NonBlockingReads {
    /// A timeout must not look like `WouldBlock`, or tungstenite would buffer replies without
    /// limit.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).map_err(|error| match error.kind() {
            ErrorKind::WouldBlock => ErrorKind::TimedOut.into(),
            _ => error,
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
