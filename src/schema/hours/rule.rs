//! One rule of some hours: which days, which times on them, and whether those are open or off.

use jiff::civil::Date;

/// In minutes.
pub const DAY: u32 = 24 * 60;

/// An empty list stands for all of its kind.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rule {
    pub dates: Vec<Dates>,
    pub weekdays: Vec<Weekday>,
    pub spans: Vec<Span>,
    pub is_off: bool,
    /// It came after a comma, and not a semicolon.
    pub is_additional: bool,
}

/// Both ends are included. Without years it comes every year, and may cross New Year.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dates {
    pub years: Option<[i16; 2]>,
    /// Each is a month and a day.
    pub first: (i8, i8),
    pub last: (i8, i8),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weekday {
    /// Counted from Monday.
    pub day: i8,
    /// Only the nth in its month. -1 is the last.
    pub nth: Option<i8>,
}

/// In minutes since the day began. It may close on the next day.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub opens: u32,
    pub closes: u32,
    /// It runs overnight, but reads as if it ended in the afternoon.
    pub is_doubtful: bool,
}

impl Rule {
    pub fn names(&self, day: Date) -> bool {
        (self.dates.is_empty() || self.dates.iter().any(|dates| dates.include(day)))
            && (self.weekdays.is_empty() || self.weekdays.iter().any(|weekday| weekday.is(day)))
    }

    pub fn covers(&self, minute: u32) -> bool {
        self.spans.iter().any(|span| (span.opens..span.closes).contains(&minute))
            || (self.spans.is_empty() && minute < DAY)
    }

    /// A break, such as `12:00-13:00 off`, leaves the rest of the day as it was.
    pub fn replaces_earlier(&self) -> bool {
        !self.is_additional && (!self.is_off || self.spans.is_empty())
    }

    pub fn is_dated(&self) -> bool {
        !self.dates.is_empty()
    }

    pub fn is_weekly(&self) -> bool {
        !self.is_dated() && self.weekdays.iter().all(|weekday| weekday.nth.is_none())
    }

    pub fn years(&self) -> impl Iterator<Item = i16> {
        self.dates.iter().filter_map(|dates| dates.years).flat_map(|[first, last]| first..=last)
    }
}

impl Dates {
    fn include(self, date: Date) -> bool {
        let (Self { years, first, last }, day) = (self, (date.month(), date.day()));
        match years {
            Some([from, to]) => ((from, first)..=(to, last)).contains(&(date.year(), day)),
            None if first <= last => (first..=last).contains(&day),
            None => day >= first || day <= last,
        }
    }
}

impl Weekday {
    fn is(self, date: Date) -> bool {
        let is_nth =
            |nth| nth == (date.day() + 6) / 7 || nth == (date.day() - date.days_in_month()) / 7 - 1;
        date.weekday().to_monday_zero_offset() == self.day && self.nth.is_none_or(is_nth)
    }
}
