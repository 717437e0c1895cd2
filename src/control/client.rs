//! The commands' end of the control socket.

use std::fmt;
use std::io::{self, BufReader, ErrorKind, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

use anyhow::{anyhow, bail, ensure};
use serde::de::DeserializeOwned;

use super::protocol::{
    self, Answer, Frame, Inspection, LONGEST_ANSWER, NOT_UNDERSTOOD, Receipt, Request, TimedInput,
    VERSION, VersionedRequest, ViewerMessage,
};
use super::status::Status;
use crate::arcade::{InForce, LedgerEdit, Replays, ScoreEdit};
use crate::config::Screen;
use crate::engine::Millis;
use crate::engine::geometry::{Rect, Size};
use crate::engine::render::Picture;
use crate::input::Input;

const TIMEOUT: Duration = Duration::from_secs(15);
/// A restore may have hundreds of replays to sync to a slow card.
const RESTORE_TIMEOUT: Duration = Duration::from_secs(300);

/// The cabinet went away in the middle of a conversation.
#[derive(Debug)]
pub struct Stopped;

impl fmt::Display for Stopped {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the cabinet has stopped")
    }
}

/// Whether a cabinet listens at `socket` and lets this user in.
pub fn is_running(socket: &Path) -> bool {
    UnixStream::connect(socket).is_ok()
}

pub fn status(socket: &Path) -> anyhow::Result<Status> {
    Connection::open(socket)?.ask(Request::Status)
}

/// The whole object, with the fields that [`Status`] does not read.
pub fn status_json(socket: &Path) -> anyhow::Result<serde_json::Value> {
    Connection::open(socket)?.ask(Request::Status)
}

pub fn screenshot(socket: &Path) -> anyhow::Result<Picture> {
    let mut connection = Connection::open(socket)?;
    let (width, height) = connection.ask(Request::Screenshot)?;
    let (size, mut rgb) = (Size::new(width, height), Vec::new());
    connection.read_pixels(size, &mut rgb)?;
    Ok(Picture { size, rgb })
}

/// Has the cabinet read its config file now. Gives a line for each setting that changed.
pub fn reload(socket: &Path) -> anyhow::Result<Vec<String>> {
    Connection::open(socket)?.ask(Request::Reload)
}

/// The text of the config in force, and the cabinet's screen if it has one.
pub fn config(socket: &Path) -> anyhow::Result<(String, Option<Screen>)> {
    Connection::open(socket)?.ask(Request::Config)
}

pub fn records(socket: &Path) -> anyhow::Result<(Inspection, InForce)> {
    Connection::open(socket)?.ask(Request::Records)
}

/// As [`records`], with the replays.
pub fn backup(socket: &Path) -> anyhow::Result<Inspection> {
    let (mut inspection, replays): (Inspection, Replays) =
        Connection::open(socket)?.ask(Request::Backup)?;
    inspection.saved.replays = replays.into();
    Ok(inspection)
}

/// A cabinet that waits for a restore. It takes up a committed one however this ends.
pub struct Restoring(Connection);

impl Restoring {
    pub fn begin(socket: &Path) -> anyhow::Result<Self> {
        let mut connection = Connection::open(socket)?;
        connection.ask::<()>(Request::Restore)?;
        Ok(Self(connection))
    }

    /// Returns once the restored data is in force and on the disk.
    pub fn finish(mut self) -> anyhow::Result<()> {
        let stream = self.0.0.get_ref();
        stream.set_read_timeout(Some(RESTORE_TIMEOUT))?;
        protocol::write_line(stream, &()).map_err(explain)?;
        match self.0.read()? {
            Answer::Ok(()) => Ok(()),
            Answer::Error(refusal) => bail!(refusal),
        }
    }
}

/// Returns once the edited tables are on the disk.
pub fn edit_scores(socket: &Path, edit: ScoreEdit) -> anyhow::Result<()> {
    Connection::open(socket)?.ask(Request::EditScores { edit })
}

pub fn edit_ledger(socket: &Path, edit: LedgerEdit) -> anyhow::Result<Receipt> {
    Connection::open(socket)?.ask(Request::EditLedger { edit })
}

pub fn open_service(socket: &Path) -> anyhow::Result<()> {
    Connection::open(socket)?.ask(Request::Service)
}

pub fn open_calibration(socket: &Path) -> anyhow::Result<()> {
    Connection::open(socket)?.ask(Request::Calibrate)
}

pub fn open_map(socket: &Path) -> anyhow::Result<()> {
    Connection::open(socket)?.ask(Request::Map)
}

/// The inputs from the cabinet's devices, timed from now. Ends only with an error.
pub fn inputs(
    socket: &Path,
) -> anyhow::Result<impl Iterator<Item = anyhow::Result<(Millis, Input)>> + use<>> {
    let mut connection = Connection::open(socket)?;
    connection.ask::<()>(Request::Inputs)?;
    connection.0.get_ref().set_read_timeout(None)?;
    Ok(std::iter::repeat_with(move || {
        let TimedInput { time_ms, action } = connection.read()?;
        Ok((time_ms, action.try_into().map_err(anyhow::Error::msg)?))
    }))
}

/// A live view of the cabinet. Its descriptor is readable when a frame that was asked for comes.
pub struct Viewer {
    connection: Connection,
    is_waiting: bool,
}

impl Viewer {
    pub fn open(socket: &Path, is_owner: bool) -> anyhow::Result<Self> {
        let mut connection = Connection::open(socket)?;
        connection.ask::<()>(Request::Watch { is_owner })?;
        // No timeout, because no frame comes while the picture is still.
        connection.0.get_ref().set_read_timeout(None)?;
        Ok(Self { connection, is_waiting: false })
    }

    /// At most one frame is requested at a time, so none can sit in the read buffer unseen by
    /// `poll`.
    pub fn send(&mut self, message: &ViewerMessage) -> anyhow::Result<()> {
        if matches!(message, ViewerMessage::Next) && std::mem::replace(&mut self.is_waiting, true) {
            return Ok(());
        }
        protocol::write_line(self.connection.0.get_ref(), message).map_err(explain)
    }

    /// A way to send inputs while another thread waits for frames.
    pub fn controls(&self) -> io::Result<impl Fn(Input) -> anyhow::Result<()> + use<>> {
        let stream = self.connection.0.get_ref().try_clone()?;
        Ok(move |input: Input| {
            protocol::write_line(&stream, &ViewerMessage::Act(input.into())).map_err(explain)
        })
    }

    /// Waits for the frame asked for, and leaves the bytes of its damage in `pixels`.
    pub fn frame(&mut self, pixels: &mut Vec<u8>) -> anyhow::Result<Frame> {
        let frame: Frame = self.connection.read()?;
        self.is_waiting = false;
        pixels.clear();
        for rect in frame.damage.iter().map(|area| area.rect()) {
            ensure!(Rect::of(frame.caption.size()).covers(rect), "the cabinet drew off its screen");
            self.connection.read_pixels(rect.size(), pixels)?;
        }
        Ok(frame)
    }
}

impl AsFd for Viewer {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.connection.0.get_ref().as_fd()
    }
}

struct Connection(BufReader<UnixStream>);

impl Connection {
    fn open(socket: &Path) -> anyhow::Result<Self> {
        let name = socket.display();
        let stream = UnixStream::connect(socket).map_err(|error| match error.kind() {
            ErrorKind::NotFound | ErrorKind::ConnectionRefused => anyhow!(
                "no cabinet is running at {name}; start the service with `sudo systemctl start \
                 cabinet`, or the simulator with `cabinet sim`"
            ),
            ErrorKind::PermissionDenied => anyhow!(
                "only root and the group `cabinet` may use {name}; use sudo, or run `sudo usermod \
                 -aG cabinet $USER` and log in again"
            ),
            _ => anyhow!("cannot reach a cabinet at {name}: {error}; check --socket"),
        })?;
        stream.set_read_timeout(Some(TIMEOUT))?;
        stream.set_write_timeout(Some(TIMEOUT))?;
        Ok(Self(BufReader::new(stream)))
    }

    fn ask<T: DeserializeOwned>(&mut self, request: Request) -> anyhow::Result<T> {
        let request = VersionedRequest { version: VERSION, request };
        protocol::write_line(self.0.get_ref(), &request).map_err(explain)?;
        match self.read()? {
            Answer::Ok(answer) => Ok(answer),
            // This end sends only well-formed requests, so the other is of an earlier release.
            Answer::Error(refusal) if refusal.starts_with(NOT_UNDERSTOOD) => bail!(
                "the running cabinet is older than this command; after an upgrade, restart it: \
                 sudo systemctl restart cabinet ({refusal})"
            ),
            Answer::Error(refusal) => bail!(refusal),
        }
    }

    fn read<T: DeserializeOwned>(&mut self) -> anyhow::Result<T> {
        protocol::read_line(&mut self.0, LONGEST_ANSWER).map_err(explain)
    }

    fn read_pixels(&mut self, size: Size, pixels: &mut Vec<u8>) -> anyhow::Result<()> {
        let length = size.area() * 3;
        match (&mut self.0).take(length as u64).read_to_end(pixels).map_err(explain)? {
            read if read == length => Ok(()),
            _ => Err(explain(ErrorKind::UnexpectedEof.into())),
        }
    }
}

/// The result wraps no `io::Error`, because `main` takes a broken pipe for a closed stdout.
fn explain(error: io::Error) -> anyhow::Error {
    match error.kind() {
        ErrorKind::UnexpectedEof | ErrorKind::BrokenPipe | ErrorKind::ConnectionReset => {
            anyhow!(Stopped)
        }
        ErrorKind::WouldBlock | ErrorKind::TimedOut => anyhow!(
            "the cabinet has not answered for {} s; `journalctl -u cabinet` may say why",
            TIMEOUT.as_secs()
        ),
        _ => anyhow!("the answer is not a cabinet's ({error}); check --socket"),
    }
}

#[cfg(test)]
mod tests {
    use std::io::BufRead;
    use std::os::unix::net::UnixListener;

    use super::*;

    #[test]
    fn a_request_that_an_earlier_release_lacks_is_answered_with_the_advice_to_restart() {
        let folder = tempfile::tempdir().unwrap();
        let socket = folder.path().join("socket");
        let listener = UnixListener::bind(&socket).unwrap();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten().take(2) {
                BufReader::new(&stream).read_line(&mut String::new()).unwrap();
                let refusal = "the request is not understood: unknown variant".into();
                protocol::write_line(&stream, &Answer::<()>::Error(refusal)).unwrap();
            }
        });
        for error in [records(&socket).err(), config(&socket).err()] {
            assert!(error.unwrap().to_string().contains("after an upgrade, restart it"));
        }
    }
}
