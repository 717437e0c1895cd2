//! Lets clients in, a thread for each, so that the slow and the silent delay nobody else.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use rustix::net::sockopt::{Timeout, set_socket_timeout};
use rustix::net::{Shutdown, shutdown};

use crate::os::clock;
use crate::os::rate_limiter::RateLimiter;

/// Connections at once. One more shows the oldest that has no seat out.
const MOST_GUESTS: usize = 64;
/// How long a client may take over sending its request, or over reading an answer.
const PATIENCE: Duration = Duration::from_secs(10);
/// The pause after a failure such as running out of descriptors, which would otherwise spin.
const RETRY: Duration = Duration::from_millis(250);
/// New connections, so that a client in a tight loop cannot keep the processor busy.
const ARRIVALS: RateLimiter = RateLimiter::new(200, 10);

/// So many seats, for one kind of client.
#[derive(Clone, Copy, PartialEq)]
pub struct Quota {
    pub kind: &'static str,
    pub seats: usize,
}

struct Entry {
    socket: Arc<OwnedFd>,
    seat: Option<Quota>,
}

/// A connection's place in the room.
pub struct Connection {
    socket: Arc<OwnedFd>,
    room: Arc<Mutex<Vec<Entry>>>,
}

impl Connection {
    /// Lets the client stay, silent or not, unless the row is full.
    pub fn take_seat(&self, row: Quota) -> bool {
        let mut room = self.room();
        let has_room = room.iter().filter(|entry| entry.seat == Some(row)).count() < row.seats;
        let entry = room.iter_mut().find(|entry| Arc::ptr_eq(&entry.socket, &self.socket));
        let Some(entry) = entry.filter(|_| has_room) else { return false };
        entry.seat = Some(row);
        set_socket_timeout(&self.socket, Timeout::Recv, None).is_ok()
    }

    fn enter(room: &Arc<Mutex<Vec<Entry>>>, stream: impl AsFd) -> io::Result<Self> {
        set_socket_timeout(&stream, Timeout::Recv, Some(PATIENCE))?;
        set_socket_timeout(&stream, Timeout::Send, Some(PATIENCE))?;
        let socket = Arc::new(stream.as_fd().try_clone_to_owned()?);
        let guest = Self { socket: socket.clone(), room: room.clone() };
        let mut room = guest.room();
        let oldest = room.iter().position(|entry| entry.seat.is_none());
        if let Some(oldest) = oldest.filter(|_| room.len() >= MOST_GUESTS) {
            let _ = shutdown(room.remove(oldest).socket, Shutdown::Both);
        }
        room.push(Entry { socket, seat: None });
        drop(room);
        Ok(guest)
    }

    fn room(&self) -> MutexGuard<'_, Vec<Entry>> {
        self.room.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.room().retain(|entry| !Arc::ptr_eq(&entry.socket, &self.socket));
    }
}

/// Has `attend` serve each connection that `accept` brings, for as long as the process lives.
pub fn start<S: AsFd + Send + 'static>(
    accept: impl Fn() -> io::Result<S> + Send + 'static,
    attend: impl Fn(S, &Connection) + Send + Sync + 'static,
) {
    let (room, attend) = (Arc::default(), Arc::new(attend));
    thread::spawn(move || {
        let mut arrivals = ARRIVALS;
        loop {
            while !arrivals.spend(clock::now()) {
                thread::sleep(Duration::from_millis(arrivals.wait(clock::now())));
            }
            let admitted = accept().and_then(|stream| {
                let (guest, attend) = (Connection::enter(&room, &stream)?, attend.clone());
                thread::Builder::new().spawn(move || attend(stream, &guest))
            });
            if admitted.is_err() {
                thread::sleep(RETRY);
            }
        }
    });
}
