//! A channel of one value, in which a newer value replaces one that has not been received.

use crossbeam_channel::{Receiver, Sender, bounded};

/// Sending never blocks, and a receiver that is stuck cannot make the channel grow.
pub struct LatestSender<T> {
    sender: Sender<T>,
    waiting: Receiver<T>,
}

pub fn channel<T>() -> (LatestSender<T>, Receiver<T>) {
    let (sender, receiver) = bounded(1);
    (LatestSender { sender, waiting: receiver.clone() }, receiver)
}

impl<T> LatestSender<T> {
    pub fn send(&mut self, value: T) {
        drop(self.waiting.try_recv());
        drop(self.sender.try_send(value));
    }
}
