//! What the event loop tells the service manager that started it.

use crate::engine::Millis;

pub trait Supervisor {
    /// The first frame has been drawn.
    fn ready(&self);

    fn stopping(&self);

    /// Sets the line that `systemctl status` shows. Called at every wake-up, changed or not.
    fn set_status(&mut self, status: &str);

    /// When the watchdog next needs a ping, on the monotonic clock.
    fn next_ping(&self) -> Option<Millis>;

    fn ping_if_due(&mut self, now: Millis);
}
