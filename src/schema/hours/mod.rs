//! Stretches of time, as people write opening hours and as OpenStreetMap does:
//! `Mo-Fr 09:00-12:00,14:00-17:30; Sa 10am-2pm; Dec 25 off`.

mod parse;
mod rule;
#[cfg(test)]
mod tests;
mod tokens;

use std::collections::BTreeSet;
use std::str::FromStr;

use jiff::civil::{Date, DateTime, date};

use self::rule::{DAY, Rule, Span};

/// The calendar repeats after 28 years, so these have every date on every day of the week.
const CYCLE: std::ops::Range<i16> = 2024..2052;

/// One written entry.
#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct Hours(Vec<Rule>);

impl Hours {
    /// Says what was probably meant, if it runs overnight and looks as if it should not.
    pub fn doubt(&self) -> Option<(String, String)> {
        let span = self.0.iter().flat_map(|rule| &rule.spans).find(|span| span.is_doubtful)?;
        let time = |minute: u32| format!("{:02}:{:02}", minute / 60, minute % 60);
        let [opens, closes, afternoon] =
            [span.opens, span.closes - DAY, span.closes - DAY / 2].map(time);
        Some((
            format!("this runs overnight, from {opens} until {closes} the next morning"),
            format!("to end the same day, write {opens}-{afternoon}"),
        ))
    }

    /// If it is one span on days of the week: whether it names those days.
    pub fn single_span_names_days(&self) -> Option<bool> {
        match &self.0[..] {
            [rule] if rule.spans.len() == 1 && !rule.is_off => Some(!rule.weekdays.is_empty()),
            _ => None,
        }
    }

    /// The rules that hold on a day. As in OpenStreetMap, a later one replaces those before it.
    fn on(&self, day: Date) -> impl Iterator<Item = &Rule> {
        let holds = move |rule: &&Rule| rule.names(day);
        let replaces = |rule: &Rule| rule.names(day) && rule.replaces_earlier();
        let last = self.0.iter().rposition(replaces).unwrap_or(0);
        // Only another date can open a date that is off, wherever the two stand.
        let is_by_date = self.0.get(last).is_some_and(Rule::is_dated);
        let earlier =
            self.0[..last].iter().filter(move |it| it.is_off && it.is_dated() && !is_by_date);
        earlier.chain(&self.0[last..]).filter(holds)
    }
}

/// Entries add up, except that hours for a date replace the usual ones, and `off` beats both. If
/// they only say when it is off, all other times are included.
pub fn includes(entries: &[Hours], time: DateTime) -> bool {
    let minute = time.hour() as u32 * 60 + time.minute() as u32;
    let on = |day| entries.iter().flat_map(move |hours| hours.on(day));
    // A span may run on past midnight.
    let yesterday = time.date().yesterday().ok().map(|day| (day, minute + DAY));
    let days = || [(time.date(), minute)].into_iter().chain(yesterday);
    let is_off = days().any(|(day, minute)| on(day).any(|it| it.is_off && it.covers(minute)));
    let is_open = days().any(|(day, minute)| {
        let has_date = |hours: &&Hours| hours.on(day).any(|it| it.is_dated() && !it.is_off);
        let is_special = entries.iter().any(|hours| has_date(&hours));
        let mut rules =
            entries.iter().filter(|it| !is_special || has_date(it)).flat_map(|it| it.on(day));
        rules.any(|rule| !rule.is_off && rule.covers(minute))
    });
    !is_off && (is_open || entries.iter().flat_map(|hours| &hours.0).all(|rule| rule.is_off))
}

/// Enough moments to meet every way in which these can overlap.
pub fn sample_times<'a>(all: impl Iterator<Item = &'a Hours>) -> Vec<DateTime> {
    let rules: Vec<_> = all.flat_map(|hours| &hours.0).collect();
    let spans = rules.iter().flat_map(|rule| &rule.spans);
    let edges = spans.flat_map(|&Span { opens, closes, .. }| [opens, closes % DAY]);
    let minutes: BTreeSet<_> = edges.chain([0]).collect();

    let years: BTreeSet<_> = rules.iter().flat_map(|rule| rule.years()).chain(CYCLE).collect();
    let is_weekly = rules.iter().all(|rule| rule.is_weekly());
    let days = years.into_iter().flat_map(|year| {
        let first = date(year, 1, 1);
        first.series(jiff::Span::new().days(1)).take(first.days_in_year() as usize)
    });
    let (mut seen, mut before, mut times) = (BTreeSet::new(), Vec::new(), Vec::new());
    for day in days.take(if is_weekly { 8 } else { usize::MAX }) {
        let named: Vec<_> = rules.iter().map(|rule| rule.names(day)).collect();
        if seen.insert((std::mem::replace(&mut before, named.clone()), named)) {
            times.extend(minutes.iter().map(|at| day.at((at / 60) as i8, (at % 60) as i8, 0, 0)));
        }
    }
    times
}

impl FromStr for Hours {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        parse::rules(&tokens::split(text)?).map(Self)
    }
}

impl TryFrom<String> for Hours {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}
