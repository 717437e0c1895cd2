//! A bounded channel whose receiver has a descriptor, so that `poll` can wait for it.

use std::io::{self, ErrorKind};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::event::{EventfdFlags, eventfd};

pub struct Sender<T> {
    queue: crossbeam_channel::Sender<T>,
    shared: Arc<Shared>,
}

/// Readable after a send, and after the sender is dropped. It may be readable with nothing queued.
pub struct Receiver<T> {
    queue: crossbeam_channel::Receiver<T>,
    shared: Arc<Shared>,
}

struct Shared {
    event: OwnedFd,
    is_closed: AtomicBool,
}

pub fn channel<T>(capacity: usize) -> io::Result<(Sender<T>, Receiver<T>)> {
    let event = eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)?;
    let shared = Arc::new(Shared { event, is_closed: AtomicBool::new(false) });
    let (sender, receiver) = crossbeam_channel::bounded(capacity);
    Ok((Sender { queue: sender, shared: shared.clone() }, Receiver { queue: receiver, shared }))
}

impl<T> Sender<T> {
    /// Waits for room. Fails if the receiver is gone.
    pub fn send(&self, value: T) -> io::Result<()> {
        self.queue.send(value).map_err(|_| ErrorKind::BrokenPipe)?;
        self.wake();
        Ok(())
    }

    /// Never waits. Returns whether the value was queued.
    pub fn try_send(&self, value: T) -> bool {
        self.queue.try_send(value).inspect(|()| self.wake()).is_ok()
    }

    fn wake(&self) {
        // It fails only if the counter is full, and then the descriptor is readable already.
        _ = rustix::io::write(&self.shared.event, &1_u64.to_ne_bytes());
    }
}

impl<T> Drop for Sender<T> {
    fn drop(&mut self) {
        self.shared.is_closed.store(true, Ordering::SeqCst);
        self.wake();
    }
}

impl<T> Receiver<T> {
    /// The values queued now. Any sent meanwhile make the descriptor readable again, so a busy
    /// sender cannot keep the caller here.
    pub fn drain(&self) -> impl Iterator<Item = T> {
        _ = rustix::io::read(&self.shared.event, &mut [0; 8]);
        self.queue.try_iter().take(self.queue.len())
    }

    /// Whether the sender has been dropped. Ask after `drain`, which clears that wake-up too.
    pub fn is_closed(&self) -> bool {
        self.shared.is_closed.load(Ordering::SeqCst)
    }
}

impl<T> AsFd for Receiver<T> {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.shared.event.as_fd()
    }
}

#[cfg(test)]
mod tests {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    use super::*;

    fn is_readable(receiver: &Receiver<u8>) -> bool {
        poll(&mut [PollFd::new(receiver, PollFlags::IN)], Some(&Timespec::default())) == Ok(1)
    }

    #[test]
    fn it_is_readable_from_a_send_or_a_close_until_it_is_drained() {
        let (sender, receiver) = channel(2).unwrap();
        assert!(!is_readable(&receiver));
        assert_eq!([1, 2, 3].map(|value| sender.try_send(value)), [true, true, false]);
        assert!(is_readable(&receiver) && receiver.drain().eq([1, 2]));
        assert!(!is_readable(&receiver) && !receiver.is_closed());
        drop(sender);
        assert!(is_readable(&receiver) && receiver.drain().count() == 0);
        assert!(!is_readable(&receiver) && receiver.is_closed());
    }
}
