//! Readiness, status and watchdog messages for systemd. Without systemd nothing is sent.

use sd_notify::NotifyState;

use crate::daemon::Supervisor;
use crate::engine::Millis;

pub struct Systemd {
    ping_period: Option<Millis>,
    last_ping: Millis,
    status: String,
}

impl Systemd {
    pub fn from_environment() -> Self {
        // A third of the watchdog's time lets one ping be late without a restart.
        let period = sd_notify::watchdog_enabled().map(|time| time.as_millis() as Millis / 3);
        Self {
            ping_period: period.map(|period| period.max(1)),
            last_ping: 0,
            status: String::new(),
        }
    }
}

impl Supervisor for Systemd {
    fn ready(&self) {
        notify(NotifyState::Ready);
    }

    fn stopping(&self) {
        notify(NotifyState::Stopping);
    }

    fn set_status(&mut self, status: &str) {
        if self.status != status {
            self.status = status.into();
            // A line break would begin another variable of the message.
            notify(NotifyState::Status(&status.replace(char::is_control, " ")));
        }
    }

    fn next_ping(&self) -> Option<Millis> {
        self.ping_period.map(|period| self.last_ping + period)
    }

    fn ping_if_due(&mut self, now: Millis) {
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
