//! One running cabinet: takes its locks, starts its threads and runs the event loop.

use std::io;
use std::os::unix::net::UnixListener;
use std::sync::Arc;

use anyhow::Context;

use super::audio::Sink;
use super::backend::Backend;
use super::event_loop::EventLoop;
use super::lock::{self, RenewingLock, SocketLock};
use super::paths::Paths;
use super::store::Store;
use super::supervisor::Supervisor;
use crate::control::server;
use crate::os::signals::Signals;

pub struct Options {
    pub paths: Paths,
    /// Without one, each start plays differently.
    pub seed: Option<u64>,
}

/// The locks on a cabinet's data folder and socket, taken before it touches any device.
pub struct Instance {
    options: Options,
    signals: Signals,
    listener: Option<UnixListener>,
    _socket: Option<SocketLock>,
    data: Arc<RenewingLock>,
}

impl Instance {
    /// Fails if another cabinet has the data folder or the socket. If either cannot be written, the
    /// cabinet runs without it.
    pub fn acquire(options: Options) -> anyhow::Result<Self> {
        let Paths { data, socket, .. } = &options.paths;
        let signals = Signals::catch().context("cannot catch signals")?;
        let data = Arc::new(RenewingLock::new(data, socket));
        unless_unwritable(data.take(), "nothing is kept until that is mended")?;
        let socket = unless_unwritable(SocketLock::take(socket), "commands cannot reach it")?;
        let (socket, listener) = socket.unzip();
        Ok(Self { options, signals, listener, _socket: socket, data })
    }

    pub fn has_socket(&self) -> bool {
        self.listener.is_some()
    }

    /// Runs the cabinet until a signal stops it.
    pub fn serve(
        mut self,
        backend: impl Backend,
        sink: impl Sink,
        supervisor: impl Supervisor + 'static,
    ) -> anyhow::Result<()> {
        log::info!("cabinet {} is starting", env!("CARGO_PKG_VERSION"));
        let commands = server::start(self.listener.take())?;
        let data = Arc::clone(&self.data);
        let lock =
            move || data.take().map_err(|error| error.downcast().unwrap_or_else(io::Error::other));
        let store = Store::open_with_lock(&self.options.paths.data, Box::new(lock));
        let store = store.context("cannot start the store")?;
        let Options { paths, seed } = &self.options;
        EventLoop::start(paths, *seed, store, backend, sink, Box::new(supervisor))?
            .run(&mut self.signals, &commands)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        log::logger().flush();
    }
}

fn unless_unwritable<T>(lock: anyhow::Result<T>, consequence: &str) -> anyhow::Result<Option<T>> {
    match lock {
        Err(error) if lock::is_unwritable(&error) => {
            log::warn!("{error:#}; the cabinet will run, but {consequence}");
            Ok(None)
        }
        lock => lock.map(Some),
    }
}
