//! How long the loop may sleep, and the `poll` in which it does.

use std::os::fd::AsFd;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;

use super::EventLoop;
use crate::control::command::CommandReceiver;
use crate::daemon::backend::{self, Backend};
use crate::engine::Millis;
use crate::os::clock;
use crate::os::signals::Signals;

/// Far more descriptors than a cabinet has devices and pins.
const MOST_WATCHED: usize = 256;
/// With nobody able to see it, the arcade need not be advanced at the screen's pace.
const UNSEEN_PERIOD: Millis = 250;
/// How often the store is asked whether it has finished, while a client waits for that.
const DISK_PERIOD: Millis = 10;

/// Which of the loop's own descriptors are readable.
#[derive(Default)]
pub struct Ready {
    pub signals: bool,
    pub settings: bool,
    pub commands: bool,
    pub painter: bool,
}

impl<B: Backend> EventLoop<B> {
    pub(super) fn wait(
        &self,
        signals: &Signals,
        commands: &CommandReceiver,
    ) -> Result<Ready, Errno> {
        let painter = self.presenter.descriptor().unwrap_or(signals.as_fd());
        let own = [signals.as_fd(), self.settings.as_fd(), commands.as_fd(), painter];
        let mut fds: [_; MOST_WATCHED] = std::array::from_fn(|index| {
            PollFd::from_borrowed_fd(own[index.min(own.len() - 1)], PollFlags::IN)
        });
        let mut count = own.len();
        self.backend.watch(&mut |fd| {
            if let Some(slot) = fds.get_mut(count) {
                *slot = PollFd::from_borrowed_fd(fd, PollFlags::IN);
                count += 1;
            }
        });
        let deadline = self.next_deadline();
        rustix::io::retry_on_intr(|| poll(&mut fds[..count], Some(&clock::until(deadline))))?;
        let [signals, settings, commands, painter] =
            [0, 1, 2, 3].map(|index| !fds[index].revents().is_empty());
        Ok(Ready { signals, settings, commands, painter })
    }

    fn next_deadline(&self) -> Millis {
        let shortest_wait = if self.presenter.is_seen() { 0 } else { UNSEEN_PERIOD };
        let frame = self.next_frame().max(self.now + shortest_wait);
        let disk = (!self.awaiting_disk.is_empty()).then_some(self.now + DISK_PERIOD);
        let events = self.events_due();
        let others = [
            Some(self.next_date),
            events,
            self.backend.next_deadline(),
            self.supervisor.next_ping(),
            disk,
        ];
        others.into_iter().flatten().fold(frame, Millis::min)
    }

    pub(super) fn events_due(&self) -> Option<Millis> {
        backend::events_due(&self.events, self.now + self.moves.wait(self.now))
    }

    pub(super) fn next_frame(&self) -> Millis {
        let due = match self.presenter.is_behind() {
            true => self.arcade.now(),
            false => self.arcade.next_deadline().max(self.presenter.still_until()),
        };
        self.backend.frame_time(self.epoch.saturating_add(due))
    }
}
