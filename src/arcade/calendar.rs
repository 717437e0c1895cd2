//! What follows the time of day: the schedule, and sleep outside the opening hours.

use std::sync::Arc;

use jiff::civil::DateTime;

use super::Arcade;
use super::records::InForce;
use super::screens::Screen;
use crate::config::Config;
use crate::engine::Millis;
use crate::schema::hours;

/// Outside opening hours, a cabinet that has been woken stays up this long.
const AFTER_HOURS: Millis = 60_000;

#[derive(Clone)]
pub struct Calendar {
    /// The owner's config, with none of its schedule in force.
    pub usual: Arc<Config>,
    date: DateTime,
    is_trusted: bool,
    /// It is outside the opening hours.
    is_closed: bool,
}

impl Calendar {
    pub fn new(usual: Arc<Config>) -> Self {
        Self { usual, date: DateTime::default(), is_trusted: false, is_closed: false }
    }
}

impl Arcade {
    /// A round in progress keeps its rules; the next one takes the new ones.
    pub fn set_config(&mut self, config: Arc<Config>) {
        self.context.books.adjust(|adjustments| adjustments.forget_overruled(&config));
        self.calendar.usual = config;
        self.follow_calendar();
    }

    /// Takes the local time of day, for the records, the schedule and the opening hours.
    pub fn set_date(&mut self, date: DateTime) {
        self.calendar.date = date;
        self.context.books.set_date(date);
        self.follow_calendar();
    }

    /// The schedule and the opening hours apply only while the time of day can be trusted.
    pub fn set_clock_trusted(&mut self, is_trusted: bool) {
        self.calendar.is_trusted = is_trusted;
        self.follow_calendar();
    }

    fn follow_calendar(&mut self) {
        let Calendar { usual, date, is_trusted, .. } = &self.calendar;
        let config = usual.at(is_trusted.then_some(*date));
        if !Arc::ptr_eq(&config, &self.context.config) {
            self.context.books.set_in_force(InForce::new(&config, self.context.size));
            self.context.config = config;
            self.refresh();
        }
        self.apply_opening_hours();
    }

    fn apply_opening_hours(&mut self) {
        let (calendar, hours) = (&mut self.calendar, &self.context.config.sleep.opening_hours);
        let is_closed = calendar.is_trusted && !hours::includes(hours, calendar.date);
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
