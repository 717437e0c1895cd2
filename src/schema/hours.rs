//! Opening hours, such as `09:00-17:30` or `Fri-Sun 18:00-02:00`.

use std::str::FromStr;

use jiff::civil::DateTime;

const DAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const DAY: u32 = 24 * 60;

#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct Hours {
    /// The first and last day on which it opens, counted from Monday.
    days: (u32, u32),
    /// In minutes. It may run on past midnight.
    opens: u32,
    length: u32,
}

impl Hours {
    pub fn includes(self, time: DateTime) -> bool {
        let day = time.weekday().to_monday_zero_offset() as u32;
        let now = day * DAY + time.hour() as u32 * 60 + time.minute() as u32;
        let mut days = self.days.0..=self.days.0 + (self.days.1 + 7 - self.days.0) % 7;
        days.any(|day| (now + 14 * DAY - day * DAY - self.opens) % (7 * DAY) < self.length)
    }
}

impl FromStr for Hours {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let day = |name: &str| {
            let name = name.trim().to_lowercase();
            DAYS.iter()
                .position(|day| name.len() >= 3 && day.starts_with(&name))
                .map(|day| day as u32)
        };
        let minute = |time: &str| {
            let (hour, minute) = time.trim().split_once(':')?;
            let (hour, minute) =
                (u32::from(hour.parse::<u8>().ok()?), u32::from(minute.parse::<u8>().ok()?));
            Some(hour * 60 + minute).filter(|&time| minute < 60 && time <= DAY)
        };
        let read = || {
            let (days, times) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
            let days = match days.split_once(['-', '–']) {
                Some((first, last)) => (day(first)?, day(last)?),
                None if days.trim().is_empty() => (0, 6),
                None => (day(days)?, day(days)?),
            };
            let (opens, closes) = times.split_once(['-', '–'])?;
            let opens = minute(opens)? % DAY;
            Some(Self { days, opens, length: (minute(closes)? + DAY - opens - 1) % DAY + 1 })
        };
        read().ok_or_else(|| {
            format!(
                "{text:?} are not opening hours; write \"09:00-17:30\" or \"Mon-Fri 09:00-17:30\""
            )
        })
    }
}

impl TryFrom<String> for Hours {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hours_hold_from_opening_until_closing_and_past_midnight() {
        // The 5th of January 2026 is a Monday.
        for (hours, day, hour, minute, is_open) in [
            ("9:00-17:30", 5, 9, 0, true),
            ("9:00-17:30", 11, 17, 29, true),
            ("9:00-17:30", 5, 17, 30, false),
            ("Mon-Fri 09:00 – 17:30", 10, 12, 0, false),
            ("Sat-Sun 18:00-02:00", 5, 1, 59, true),
            ("Sat-Sun 18:00-02:00", 10, 1, 59, false),
            ("Friday-Mon 00:00-24:00", 5, 23, 59, true),
            ("tue 00:00-24:00", 7, 0, 0, false),
        ] {
            let time = jiff::civil::datetime(2026, 1, day, hour, minute, 0, 0);
            assert_eq!(
                hours.parse::<Hours>().unwrap().includes(time),
                is_open,
                "{hours} at {time}"
            );
        }
    }

    #[test]
    fn unclear_hours_are_refused() {
        for wrong in ["", "9-5", "09:00", "09:60-10:00", "25:00-26:00", "Mo 09:00-10:00", "9am-5pm"]
        {
            assert!(wrong.parse::<Hours>().is_err(), "{wrong}");
        }
    }
}
