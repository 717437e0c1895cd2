//! Lengths of time as people write them.

use crate::engine::Millis;

/// Longest first. The first spelling of each is the one that we print.
const UNITS: [(Millis, &[&str]); 5] = [
    (86_400_000, &["d", "day", "days"]),
    (3_600_000, &["h", "hr", "hrs", "hour", "hours"]),
    (60_000, &["min", "m", "mins", "minute", "minutes"]),
    (1000, &["s", "sec", "secs", "second", "seconds"]),
    (1, &["ms", "msec", "msecs", "millisecond", "milliseconds"]),
];

/// A century: far enough from overflow that callers may add durations freely.
const LONGEST: u128 = 36_500 * 86_400_000;

/// Reads `1.5s`, `1500ms`, `2 min`, `1min 30s`, `24h` or `365d`. The error names the cure.
pub fn parse_duration(text: &str) -> Result<Millis, String> {
    let text = text.trim();
    if text.len() > 64 {
        return Err("this is too long for a duration; write one such as \"1.5s\"".into());
    }
    match add_up(&text.to_lowercase()) {
        Some(nanos) if nanos / 1_000_000 > LONGEST => {
            Err(format!("{text:?} is too long; the most is \"36500d\""))
        }
        Some(nanos) if nanos % 1_000_000 != 0 => {
            Err(format!("{text:?} is not a whole number of milliseconds; round it"))
        }
        Some(nanos) => Ok((nanos / 1_000_000) as Millis),
        None if text == "0" => Ok(0),
        None => Err(explain(text)),
    }
}

/// The shortest spelling that reads back exactly, such as `450ms`, `1.5s` or `3min`.
pub fn format_duration(millis: Millis) -> String {
    if millis < 1000 {
        return format!("{millis}ms");
    }
    match UNITS[..4].iter().find(|(length, _)| millis % length == 0) {
        Some((length, names)) => format!("{}{}", millis / length, names[0]),
        None => {
            format!("{}.{:03}", millis / 1000, millis % 1000).trim_end_matches('0').to_owned() + "s"
        }
    }
}

/// The nanoseconds in one or more numbers with units, each unit smaller than the last.
fn add_up(mut rest: &str) -> Option<u128> {
    let (mut total, mut last_unit) = (0_u128, Millis::MAX);
    loop {
        let (number, after) = split_while(rest, |c| c.is_ascii_digit() || c == '.');
        let (unit, after) = split_while(after.trim_start(), char::is_alphabetic);
        let (length, _) = UNITS.into_iter().find(|(_, names)| names.contains(&unit))?;
        if length >= std::mem::replace(&mut last_unit, length) {
            return None;
        }
        total = total.saturating_add(millionths(number)?.saturating_mul(length.into()));
        rest = after.trim_start();
        if rest.is_empty() {
            return Some(total);
        }
    }
}

fn split_while(text: &str, belongs: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !belongs(c)).unwrap_or(text.len()))
}

fn millionths(number: &str) -> Option<u128> {
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let has_digit = !whole.is_empty() || !fraction.is_empty();
    let fraction = fraction.trim_end_matches('0');
    format!("{whole}{fraction:0<6}").parse().ok().filter(|_| has_digit && fraction.len() <= 6)
}

fn explain(text: &str) -> String {
    let reads = |text: &str| add_up(&text.to_lowercase()).is_some();
    let (pointed, joined) = (text.replace(',', "."), text.replace(',', ""));
    let groups_thousands = text
        .split_once(',')
        .is_some_and(|(_, after)| split_while(after, |c| c.is_ascii_digit()).0.len() == 3);
    if millionths(&pointed).is_some() && pointed.contains('.') {
        format!(
            "{text} has no unit; write \"{pointed}s\" for seconds or \"{pointed}min\" for minutes"
        )
    } else if millionths(text).is_some() {
        format!(
            "{text} has no unit; write \"{text}s\" for seconds or \"{text}ms\" for milliseconds"
        )
    } else if groups_thousands && reads(&joined) {
        format!("the comma in {text:?} is unclear; write {joined:?} or {pointed:?}")
    } else if reads(&pointed) {
        format!("{text:?} has a decimal comma; write {pointed:?}")
    } else if text.strip_prefix('-').is_some_and(reads) {
        format!("{text:?} is negative; a duration is \"0s\" or more")
    } else {
        format!(
            "{text:?} is not a duration; write a number and a unit (ms, s, min, h or d), \
             such as \"1.5s\""
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_are_read_as_people_write_them() {
        for (text, millis) in [
            ("1.5s", 1500),
            ("1.5 s", 1500),
            ("1500ms", 1500),
            (" 2 Min ", 120_000),
            ("1min 30s", 90_000),
            ("1h30m", 5_400_000),
            (".25 seconds", 250),
            ("1.5\u{a0}s", 1500),
            ("365d", 31_536_000_000),
            ("0", 0),
        ] {
            assert_eq!(parse_duration(text), Ok(millis), "{text}");
        }
    }

    #[test]
    fn an_unclear_duration_is_refused_with_its_cure() {
        for (text, cure) in [
            ("30", "write \"30s\" for seconds or \"30ms\""),
            ("1,5s", "write \"1.5s\""),
            ("1,500ms", "write \"1500ms\" or \"1.500ms\""),
            ("-1s", "negative"),
            ("0.5ms", "whole number"),
            ("99999999999999999999999999d", "too long"),
            ("1s 1s", "such as"),
            ("1.2.3s", "such as"),
            ("s", "such as"),
            ("", "such as"),
        ] {
            let error = parse_duration(text).unwrap_err();
            assert!(error.contains(cure), "{text}: {error}");
        }
    }

    #[test]
    fn a_printed_duration_reads_back_the_same() {
        assert_eq!(
            [450, 1400, 90_000, 180_000].map(format_duration),
            ["450ms", "1.4s", "90s", "3min"]
        );
        for millis in (0..200_000_000).step_by(9973).chain((0..200_000_000).step_by(30_000)) {
            assert_eq!(parse_duration(&format_duration(millis)), Ok(millis));
        }
    }
}
