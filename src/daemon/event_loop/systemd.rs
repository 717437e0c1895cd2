//! What the loop tells systemd. Without systemd all of it does nothing.

use sd_notify::NotifyState;

use crate::engine::Millis;

pub struct Systemd {
    ping_period: Option<Millis>,
    last_ping: Millis,
    status: String,
}

impl Systemd {
    pub fn new() -> Self {
        // A third of the watchdog's time lets one ping be late without a restart.
        let period = sd_notify::watchdog_enabled().map(|time| time.as_millis() as Millis / 3);
        Self {
            ping_period: period.map(|period| period.max(1)),
            last_ping: 0,
            status: String::new(),
        }
    }

    pub fn ready(&self) {
        notify(NotifyState::Ready);
    }

    pub fn stopping(&self) {
        notify(NotifyState::Stopping);
    }

    /// Sets the line that `systemctl status` shows.
    pub fn say(&mut self, status: &str) {
        if self.status != status {
            self.status = status.into();
            // A line break would begin another variable of the message.
            notify(NotifyState::Status(&status.replace(char::is_control, " ")));
        }
    }

    pub fn next_ping(&self) -> Option<Millis> {
        self.ping_period.map(|period| self.last_ping + period)
    }

    pub fn ping_if_due(&mut self, now: Millis) {
        if self.next_ping().is_some_and(|due| now >= due) {
            self.last_ping = now;
            notify(NotifyState::Watchdog);
        }
    }
}

fn notify(state: NotifyState) {
    if let Err(error) = sd_notify::notify(&[state]) {
        log::debug!("cannot notify systemd: {error}");
    }
}
