//! Accepts connections and serves each on its own thread, so a slow client delays no other.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use rustix::net::sockopt::{Timeout, set_socket_timeout};
use rustix::net::{Shutdown, shutdown};

use crate::os::clock;
use crate::os::rate_limiter::RateLimiter;

/// Past this, a new connection closes the oldest one that has not joined a quota.
const MOST_CONNECTIONS: usize = 64;
/// How long a client may take over sending its request, or over reading an answer.
const TIMEOUT: Duration = Duration::from_secs(10);
/// The pause after a failure such as running out of descriptors, which would otherwise spin.
const RETRY: Duration = Duration::from_millis(250);
/// New connections, so that a client in a tight loop cannot keep the processor busy.
const ACCEPT_RATE: RateLimiter = RateLimiter::new(200, 10);

/// A limit on the long-lived connections of one kind.
#[derive(Clone, Copy, PartialEq)]
pub struct Quota {
    pub kind: &'static str,
    pub limit: usize,
}

struct Entry {
    socket: Arc<OwnedFd>,
    quota: Option<Quota>,
}

/// A connection's entry in the table of open connections, which is removed when this is dropped.
pub struct Connection {
    socket: Arc<OwnedFd>,
    table: Arc<Mutex<Vec<Entry>>>,
}

impl Connection {
    /// Exempts the connection from the read timeout and from being closed for a newer one. Returns
    /// false if the quota is full.
    pub fn join_quota(&self, quota: Quota) -> bool {
        let mut table = self.table();
        let is_within_limit =
            table.iter().filter(|entry| entry.quota == Some(quota)).count() < quota.limit;
        let entry = table.iter_mut().find(|entry| Arc::ptr_eq(&entry.socket, &self.socket));
        let Some(entry) = entry.filter(|_| is_within_limit) else { return false };
        entry.quota = Some(quota);
        set_socket_timeout(&self.socket, Timeout::Recv, None).is_ok()
    }

    fn register(table: &Arc<Mutex<Vec<Entry>>>, stream: impl AsFd) -> io::Result<Self> {
        set_socket_timeout(&stream, Timeout::Recv, Some(TIMEOUT))?;
        set_socket_timeout(&stream, Timeout::Send, Some(TIMEOUT))?;
        let socket = Arc::new(stream.as_fd().try_clone_to_owned()?);
        let connection = Self { socket: socket.clone(), table: table.clone() };
        let mut table = connection.table();
        let oldest = table.iter().position(|entry| entry.quota.is_none());
        if let Some(oldest) = oldest.filter(|_| table.len() >= MOST_CONNECTIONS) {
            let _ = shutdown(table.remove(oldest).socket, Shutdown::Both);
        }
        table.push(Entry { socket, quota: None });
        drop(table);
        Ok(connection)
    }

    fn table(&self) -> MutexGuard<'_, Vec<Entry>> {
        self.table.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.table().retain(|entry| !Arc::ptr_eq(&entry.socket, &self.socket));
    }
}

/// Calls `serve` for each connection that `accept` returns, for as long as the process lives.
pub fn start<S: AsFd + Send + 'static>(
    accept: impl Fn() -> io::Result<S> + Send + 'static,
    serve: impl Fn(S, &Connection) + Send + Sync + 'static,
) {
    let (table, serve) = (Arc::default(), Arc::new(serve));
    thread::spawn(move || {
        let mut rate = ACCEPT_RATE;
        loop {
            while !rate.spend(clock::now()) {
                thread::sleep(Duration::from_millis(rate.wait(clock::now())));
            }
            let spawned = accept().and_then(|stream| {
                let (connection, serve) = (Connection::register(&table, &stream)?, serve.clone());
                thread::Builder::new().spawn(move || serve(stream, &connection))
            });
            if spawned.is_err() {
                thread::sleep(RETRY);
            }
        }
    });
}
