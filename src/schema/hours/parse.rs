//! Reads rules from tokens. A rule is dates, days of the week, times and `off`, each optional.

use super::rule::{DAY, Dates, Rule, Span, Weekday};
use super::tokens::Token::{self, *};

const YEARS: std::ops::RangeInclusive<u16> = 2000..=2099;
const NOON: u32 = DAY / 2;
const OUT_OF_ORDER: &str = "the parts are out of order; write dates, then days, then times";

pub fn rules(tokens: &[Token]) -> Result<Vec<Rule>, String> {
    let mut rules = Vec::new();
    for tokens in tokens.split(|token| *token == Semicolon) {
        let (mut parser, mut is_additional) = (Parser(tokens), false);
        while !parser.0.is_empty() {
            let next = parser.rule(is_additional)?;
            // In `09:00-17:00 Mo-Fr` the days would otherwise be open around the clock.
            if is_additional && !next[0].is_off && next[0].spans.is_empty() {
                return Err(OUT_OF_ORDER.into());
            }
            rules.extend(next);
            is_additional = true;
            parser.skip(Comma);
        }
    }
    if rules.is_empty() { Err("there are no days or times".into()) } else { Ok(rules) }
}

/// A date as written. A month alone has no day.
#[derive(Clone, Copy)]
struct Written {
    year: Option<i16>,
    month: i8,
    day: Option<u16>,
}

#[derive(Clone, Copy)]
struct Clock {
    /// Since midnight, going by the digits alone.
    minutes: u32,
    is_pm: Option<bool>,
    is_whole_hour: bool,
    is_padded: bool,
}

struct Parser<'a>(&'a [Token]);

impl Parser<'_> {
    fn skip(&mut self, token: Token) -> bool {
        self.0.strip_prefix(&[token]).map(|rest| self.0 = rest).is_some()
    }

    fn advance<T>(&mut self, count: usize, value: T) -> T {
        self.0 = &self.0[count..];
        value
    }

    /// Items with commas between them or not. A comma that no item follows is left.
    fn list<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<Option<T>, String>,
    ) -> Result<Vec<T>, String> {
        let mut items = Vec::new();
        loop {
            let before = self.0;
            self.skip(Comma);
            match item(self)? {
                Some(item) => items.push(item),
                None => {
                    self.0 = before;
                    return Ok(items);
                }
            }
        }
    }

    /// Gives two rules for `Su, Dec 25 off`, where the comma means "and also".
    fn rule(&mut self, is_additional: bool) -> Result<Vec<Rule>, String> {
        let length = self.0.len();
        let is_off = self.skip(Off);
        self.skip(Open);
        let mut dates = self.dates()?;
        let mut are_apart = !dates.is_empty() && self.0.first() == Some(&Comma);
        let weekdays = self.list(Self::weekdays)?.concat();
        if dates.is_empty() {
            are_apart = self.0.first() == Some(&Comma);
            dates = self.dates()?;
        }
        let spans = self.list(Self::span)?;
        self.skip(Open);
        self.skip(AllDay);
        let is_off = is_off || self.skip(Off);
        self.skip(AllDay);
        if self.0.len() == length {
            return Err(OUT_OF_ORDER.into());
        }
        let rule = Rule { dates, weekdays, spans, is_off, is_additional };
        Ok(if are_apart && rule.is_dated() && !rule.weekdays.is_empty() {
            vec![Rule { dates: Vec::new(), ..rule.clone() }, Rule { weekdays: Vec::new(), ..rule }]
        } else {
            vec![rule]
        })
    }

    fn weekdays(&mut self) -> Result<Option<Vec<Weekday>>, String> {
        let every = |day| Weekday { day, nth: None };
        Ok(Some(match *self.0 {
            [Token::Weekday(first), Dash, Token::Weekday(last), ..] => {
                let days = (first..=first + (last + 7 - first) % 7).map(|day| every(day % 7));
                self.advance(3, days.collect())
            }
            [Token::Weekday(day), OpenBracket, ..] => {
                self.0 = &self.0[2..];
                let places = self.list(|parser| Ok(parser.places_in_month()))?.concat();
                if places.is_empty() || !self.skip(CloseBracket) {
                    return Err(
                        "write Su[1] for a month's first Sunday, Su[-1] for its last".into()
                    );
                }
                places.into_iter().map(|nth| Weekday { day, nth: Some(nth) }).collect()
            }
            [Token::Weekday(day), ..] => self.advance(1, vec![every(day)]),
            _ => return Ok(None),
        }))
    }

    fn places_in_month(&mut self) -> Option<Vec<i8>> {
        Some(match *self.0 {
            [Number(first @ 1..=5), Dash, Number(last @ 1..=5), ..] => {
                self.advance(3, (first as i8..=last as i8).collect())
            }
            [Number(nth @ 1..=5), ..] => self.advance(1, vec![nth as i8]),
            [Dash, Number(nth @ 1..=5), ..] => self.advance(2, vec![-(nth as i8)]),
            _ => return None,
        })
    }

    fn dates(&mut self) -> Result<Vec<Dates>, String> {
        let mut previous = None;
        self.list(|parser| {
            let Some(first) = parser.date(previous) else { return Ok(None) };
            let last = match parser.skip(Dash) {
                true => parser.date(Some(first)).ok_or("a range of dates has no end")?,
                false => first,
            };
            // In `2026 Dec 25,26` the second day is of that year too.
            let is_same_month = previous.is_some_and(|it: Written| it.month == first.month);
            let year = previous.and_then(|it| it.year).filter(|_| is_same_month);
            let first = Written { year: first.year.or(year), ..first };
            previous = Some(Written { year: last.year.or(first.year), ..last });
            range(first, last).map(Some)
        })
    }

    /// A day alone is in the month of the date before it, or else of the next month named.
    fn date(&mut self, previous: Option<Written>) -> Option<Written> {
        let year = self.year();
        let (month, day) = match *self.0 {
            [Dash, Number(month @ 1..=12), Dash, Number(day), ..] if year.is_some() => {
                self.advance(4, (month as i8, Some(day)))
            }
            [Month(month), Number(day @ ..100), ..] if !is_time(&self.0[1..]) => {
                self.advance(2, (month, Some(day)))
            }
            [Month(month), ..] => self.advance(1, (month, None)),
            [Number(day), Month(month), ..] => self.advance(2, (month, Some(day))),
            [Number(day), Dash | Comma, Number(_), Month(month), ..] => {
                self.advance(1, (month, Some(day)))
            }
            [Number(day), ..] if !is_time(self.0) => {
                let Written { month, day: before, .. } = previous?;
                before?;
                self.advance(1, (month, Some(day)))
            }
            _ => return None,
        };
        // A year that another date follows is that date's.
        let trailing = match self.0 {
            _ if year.is_some() => None,
            [Comma, Number(_), Month(_), ..]
            | [Comma, Number(_), Dash, Number(1..=12), Dash, ..] => None,
            [Comma, Number(year), ..] if YEARS.contains(year) => {
                self.advance(2, Some(*year as i16))
            }
            _ => self.year(),
        };
        Some(Written { year: year.or(trailing), month, day })
    }

    fn year(&mut self) -> Option<i16> {
        match *self.0 {
            [Number(year), ..] if YEARS.contains(&year) => self.advance(1, Some(year as i16)),
            _ => None,
        }
    }

    fn span(&mut self) -> Result<Option<Span>, String> {
        let Some(opens) = self.clock()? else { return Ok(None) };
        let closes = if self.skip(Dash) { self.clock()? } else { None };
        span(opens, closes.ok_or("a time needs an end, as in 09:00-17:30")?).map(Some)
    }

    fn clock(&mut self) -> Result<Option<Clock>, String> {
        let (hour, minute, is_padded) = match *self.0 {
            [Time { hour, minute, is_padded }, ..] => (hour, Some(minute), is_padded),
            [Number(hour), Am | Pm, ..] => (hour, None, false),
            // What stands before a month or is a year begins the next rule.
            [Number(_), Month(_), ..] | [Number(_), Dash, Number(_), Month(_), ..] => {
                return Ok(None);
            }
            [Number(hour), ..] if !YEARS.contains(&hour) => (hour, None, false),
            _ => return Ok(None),
        };
        self.0 = &self.0[1..];
        let is_pm = if self.skip(Am) { Some(false) } else { self.skip(Pm).then_some(true) };
        let (is_whole_hour, minute) = (minute.is_none(), minute.unwrap_or(0));
        if minute > 59 || hour > 48 || (is_pm == Some(false) && hour > 12) {
            return Err(format!("there is no such time as {hour}:{minute:02}"));
        }
        let minutes = u32::from(hour * 60 + minute);
        Ok(Some(Clock { minutes, is_pm, is_whole_hour, is_padded }))
    }
}

/// Whether the number that these begin with is an hour.
fn is_time(tokens: &[Token]) -> bool {
    matches!(tokens, [_, Am | Pm, ..] | [_, Dash, Time { .. }, ..] | [_, Dash, _, Am | Pm, ..])
}

fn range(first: Written, last: Written) -> Result<Dates, String> {
    let end = |Written { year, month, day }, usual| match day {
        None => Ok((month, usual)),
        // A leap year, so that February 29 may be named.
        Some(day) => jiff::civil::Date::new(year.unwrap_or(2024), month, day.min(32) as i8)
            .map(|date| (month, date.day()))
            .map_err(|_| format!("month {month} has no day {day}")),
    };
    let (from, to) = (end(first, 1)?, end(last, 31)?);
    let crosses_new_year = i16::from(to < from);
    let years = match (first.year, last.year) {
        (Some(first), Some(last)) => Some([first, last]),
        (Some(first), None) => Some([first, first + crosses_new_year]),
        (None, Some(last)) => Some([last - crosses_new_year, last]),
        (None, None) => None,
    };
    let is_backwards = match years {
        Some([first, last]) => (last, to) < (first, from),
        None => from.0 == to.0 && to < from,
    };
    if is_backwards {
        return Err("a range of dates ends before it begins; name the month at both ends".into());
    }
    Ok(Dates { years, first: from, last: to })
}

fn span(opens: Clock, closes: Clock) -> Result<Span, String> {
    let of_day = |clock: Clock| {
        let is_pm = clock.is_pm.filter(|_| clock.minutes < NOON + 60)?;
        Some(clock.minutes % NOON + u32::from(is_pm) * NOON)
    };
    let is_12_hour = |clock: Clock| (60..NOON + 60).contains(&clock.minutes);
    let is_24_hour = |clock: Clock| clock.is_padded && clock.minutes < 10 * 60;
    // With am or pm at one end only, the span is taken to be no longer than 12 hours, unless the
    // other end is plainly by the 24-hour clock.
    let length = (closes.minutes + DAY * 2 - opens.minutes - 1) % NOON + 1;
    let (from, to) = match (of_day(opens), of_day(closes)) {
        (None, Some(to)) if is_12_hour(opens) && !is_24_hour(opens) => {
            ((to + DAY - length) % DAY, to)
        }
        (Some(from), None) if is_12_hour(closes) && !is_24_hour(closes) => (from, from + length),
        (None, None) if closes.is_whole_hour && is_12_hour(opens) && is_12_hour(closes) => {
            let [opens, closes] = [opens, closes].map(|clock| clock.minutes / 60);
            return Err(format!(
                "{opens}-{closes} could be by day or by night; add am and pm, or write times such \
                 as 09:00-17:00"
            ));
        }
        (from, to) => (from.unwrap_or(opens.minutes), to.unwrap_or(closes.minutes)),
    };
    if from > DAY {
        return Err(format!("nothing can begin at {}:{:02}", from / 60, from % 60));
    }
    let from = from % DAY;
    let length = (to + DAY * 2 - from - 1) % DAY + 1;
    let could_be_afternoon = opens.is_pm.or(closes.is_pm).is_none()
        && is_12_hour(opens)
        && (60..NOON).contains(&to)
        && to <= from;
    // A bar's 10:00-02:00 is meant, and so is 06:00-06:00.
    let is_doubtful = could_be_afternoon && (!closes.is_padded || (18 * 60..DAY).contains(&length));
    Ok(Span { opens: from, closes: from + length, is_doubtful })
}
