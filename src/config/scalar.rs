//! Reads one plain value. Any spelling with a clear meaning is taken, and no other.

use serde_json::Value;
use toml::de::DeValue;

use super::problems::Problem;
use super::spelling::{CURLY_QUOTES, describe, key_name};
use super::suggest::nearest;
use crate::engine::geometry::Size;
use crate::engine::words::normalised;
use crate::input::HalfAxis;
use crate::schema::hours::Hours;
use crate::schema::{Kind, parse_duration};

/// On a chip that `gpio.chip` names.
const HIGHEST_LINE: i64 = 511;
/// The kernel's `KEY_MAX`.
const HIGHEST_KEY_CODE: u16 = 0x2FF;

/// In characters, as in OpenStreetMap.
pub const LONGEST_HOURS: usize = 255;

/// `written` is the value's own text in the file.
pub fn read(kind: &Kind, value: &DeValue, written: &str) -> Result<Value, Problem> {
    interpret(kind, value, written).map_err(|fault| {
        let problem = match fault {
            Fault::Unfit => Problem::error(format!("{} is not allowed", first_line(written))),
            Fault::OutOfRange => Problem::error(format!("{written} is out of range")),
            Fault::Misspelt(word) => Problem::error(format!("{written} is not allowed"))
                .help(format!("did you mean \"{word}\"?")),
            Fault::Other(message) => Problem::error(message),
        };
        problem.help(format!("expected {}", describe(kind)))
    })
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or("this")
}

enum Fault {
    Unfit,
    OutOfRange,
    Misspelt(String),
    Other(String),
}

fn interpret(kind: &Kind, value: &DeValue, written: &str) -> Result<Value, Fault> {
    let word = value.as_str().map(|text| text.trim().to_lowercase()).unwrap_or_default();
    let misspelt = |words: &[&str]| {
        nearest(&word, words.iter().copied()).map(|word| Fault::Misspelt(word.into()))
    };
    match *kind {
        Kind::Flag => match (value.as_bool(), word.as_str()) {
            (Some(true), _) | (_, "true" | "yes" | "on") => Ok(true.into()),
            (Some(false), _) | (_, "false" | "no" | "off") => Ok(false.into()),
            _ => Err(Fault::Unfit),
        },
        Kind::Number { least, most } => within(whole_number(value)?, least, most),
        Kind::Choice(numbers) => match whole_number(value)? {
            number if numbers.contains(&number) => Ok(number.into()),
            _ => Err(Fault::Unfit),
        },
        Kind::Pin => {
            let named = ["gpio", "bcm"].iter().find_map(|prefix| word.strip_prefix(prefix));
            let number = match named {
                Some(number) => number.trim_start_matches([' ', '_']).parse().or(Err(Fault::Unfit)),
                None => whole_number(value),
            };
            within(number?, 0, HIGHEST_LINE)
        }
        Kind::KeyCode if word.contains("abs_") => {
            word.parse::<HalfAxis>().map(|half| String::from(half).into()).map_err(Fault::Other)
        }
        Kind::KeyCode if value.is_str() => key_code(&word),
        Kind::KeyCode => within(whole_number(value)?, 1, HIGHEST_KEY_CODE.into()),
        Kind::Text { longest } => text(value.as_str().ok_or(Fault::Unfit)?, longest),
        Kind::ScreenSize => {
            let size = match word.replace(' ', "").replace(['×', '*'], "x").as_str() {
                "720p" => "1280x720".parse(),
                "1080p" => "1920x1080".parse(),
                size => size.parse::<Size>(),
            };
            Ok(size.or(Err(Fault::Unfit))?.to_string().into())
        }
        Kind::Initials => {
            let fits = word.len() <= 3 && word.chars().all(|c| c.is_ascii_alphanumeric());
            (fits && !word.is_empty()).then(|| word.to_uppercase().into()).ok_or(Fault::Unfit)
        }
        Kind::Colour => {
            // Colour pickers often leave out the `#`.
            let colour = word.parse().or_else(|_| format!("#{word}").parse());
            let svgtypes::Color { red, green, blue, .. } = colour.or(Err(Fault::Unfit))?;
            Ok([red, green, blue].into())
        }
        Kind::Hours => {
            let hours = text(value.as_str().ok_or(Fault::Unfit)?, LONGEST_HOURS)?;
            hours.as_str().unwrap_or_default().parse::<Hours>().map_err(Fault::Other)?;
            Ok(hours)
        }
        Kind::Duration { least, most } => {
            let text = match value {
                DeValue::String(text) => text,
                DeValue::Integer(_) | DeValue::Float(_) => written,
                _ => return Err(Fault::Unfit),
            };
            within(parse_duration(text).map_err(Fault::Other)?, least, most)
        }
        Kind::Word(words) if words.contains(&word.as_str()) => Ok(word.into()),
        Kind::Word(words) => Err(misspelt(words).unwrap_or(Fault::Unfit)),
        Kind::WordOr(special, _) if word == special => Ok(word.into()),
        Kind::WordOr(special, kind) => {
            interpret(kind, value, written).map_err(|fault| misspelt(&[special]).unwrap_or(fault))
        }
        _ => Err(Fault::Unfit),
    }
}

fn within<T: PartialOrd + Into<Value>>(number: T, least: T, most: T) -> Result<Value, Fault> {
    if number >= least && number <= most { Ok(number.into()) } else { Err(Fault::OutOfRange) }
}

fn whole_number(value: &DeValue) -> Result<i64, Fault> {
    match value {
        DeValue::Integer(number) => {
            i64::from_str_radix(number.as_str(), number.radix()).or(Err(Fault::OutOfRange))
        }
        // Only "60.0": where the point groups thousands, "1.000" does not mean 1.
        DeValue::Float(number) => number
            .as_str()
            .strip_suffix(".0")
            .and_then(|whole| whole.parse().ok())
            .ok_or(Fault::Unfit),
        DeValue::String(text) => text.trim().parse().map_err(|_| {
            if text.starts_with(|first: char| first.is_ascii_digit()) {
                Fault::Other(format!("{text} is not a plain number; leave out any comma or unit"))
            } else {
                Fault::Unfit
            }
        }),
        _ => Err(Fault::Unfit),
    }
}

fn text(text: &str, longest: usize) -> Result<Value, Fault> {
    let (text, length) = (text.trim(), normalised(text.trim()).chars().count());
    if text.contains(char::is_control) {
        Err(Fault::Other("the text has a line break or another control character".into()))
    } else if length > longest {
        Err(Fault::Other(format!("the text has {length} characters")))
    } else if text.trim_matches(CURLY_QUOTES).is_empty() {
        Err(Fault::Other("the text is empty".into()))
    } else {
        Ok(text.replace(char::is_whitespace, " ").into())
    }
}

/// Takes "KEY_A", "btn_south", or "a" for short.
fn key_code(word: &str) -> Result<Value, Fault> {
    let name = word.to_uppercase();
    let name = if name.starts_with("KEY_") || name.starts_with("BTN_") {
        name
    } else {
        format!("KEY_{name}")
    };
    name.parse().map(|evdev::KeyCode(code)| code.into()).map_err(|_| {
        let names: Vec<_> = (1..=HIGHEST_KEY_CODE).filter_map(key_name).collect();
        let guess = nearest(&name, names.iter().map(String::as_str));
        guess.map_or(Fault::Unfit, |name| Fault::Misspelt(name.into()))
    })
}
