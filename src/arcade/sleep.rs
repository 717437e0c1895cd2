//! When the cabinet sleeps: after a time with no player, and outside its opening hours.

use jiff::civil::DateTime;

use super::Arcade;
use super::screens::Screen;
use crate::engine::Millis;

/// Outside opening hours, a cabinet that has been woken stays up this long.
const AFTER_HOURS: Millis = 60_000;

#[derive(Clone, Default)]
pub struct Calendar {
    date: DateTime,
    is_trusted: bool,
    /// It is outside the opening hours.
    is_closed: bool,
}

impl Arcade {
    /// Takes the local time of day, for the records and the opening hours.
    pub fn set_date(&mut self, date: DateTime) {
        self.calendar.date = date;
        self.context.books.set_today(date.date());
        self.apply_opening_hours();
    }

    /// Opening hours apply only while the time of day can be trusted.
    pub fn set_clock_trusted(&mut self, is_trusted: bool) {
        self.calendar.is_trusted = is_trusted;
        self.apply_opening_hours();
    }

    pub(super) fn apply_opening_hours(&mut self) {
        let (calendar, hours) = (&mut self.calendar, &self.context.config.sleep.opening_hours);
        let is_closed = calendar.is_trusted
            && !hours.is_empty()
            && !hours.iter().any(|hours| hours.includes(calendar.date));
        let has_opened = std::mem::replace(&mut calendar.is_closed, is_closed) && !is_closed;
        if has_opened && (self.screen.is_attract() || self.screen.is_asleep()) {
            self.last_active = self.context.now;
        }
        if self.screen.is_asleep() && self.falls_asleep() > self.context.now {
            self.enter(Screen::Title);
        }
    }

    /// When attract mode gives way to sleep.
    pub(super) fn falls_asleep(&self) -> Millis {
        let after =
            [self.context.config.sleep.after, self.calendar.is_closed.then_some(AFTER_HOURS)];
        after.into_iter().flatten().min().map_or(Millis::MAX, |after| self.last_active + after)
    }
}
