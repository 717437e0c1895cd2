//! Splits written hours into words, numbers and marks, so that each has one spelling.

const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    /// Counted from Monday.
    Weekday(i8),
    /// Counted from 1.
    Month(i8),
    /// A day of the month, a year or a whole hour.
    Number(u16),
    /// `is_padded` if its hour has two digits.
    Time {
        hour: u16,
        minute: u16,
        is_padded: bool,
    },
    Am,
    Pm,
    Dash,
    Comma,
    Semicolon,
    OpenBracket,
    CloseBracket,
    AllDay,
    Open,
    Off,
}

pub fn split(text: &str) -> Result<Vec<Token>, String> {
    let text = text.to_lowercase().replace("a.m", "am").replace("p.m", "pm");
    let text = ["24/7", "24 hours", "24hrs", "all day"]
        .into_iter()
        .fold(text, |text, phrase| text.replace(phrase, " always "));
    let (mut rest, mut tokens) = (text.as_str(), Vec::new());
    while let Some(first) = rest.chars().next() {
        if first.is_ascii_digit() {
            let is_closing_time = matches!(tokens[..], [.., Token::Time { .. }, Token::Dash]);
            tokens.push(number(&mut rest, is_closing_time)?);
        } else if first.is_alphabetic() {
            tokens.extend(word(take(&mut rest, char::is_alphabetic))?);
        } else {
            rest = &rest[first.len_utf8()..];
            match first {
                // OpenStreetMap's comments.
                '"' => rest = rest.split_once('"').map_or("", |(_, after)| after),
                _ => tokens.extend(mark(first)?),
            }
        }
    }
    Ok(tokens)
}

fn take<'a>(rest: &mut &'a str, belongs: impl Fn(char) -> bool) -> &'a str {
    let taken;
    (taken, *rest) = rest.split_at(rest.find(|it| !belongs(it)).unwrap_or(rest.len()));
    taken
}

fn number(rest: &mut &str, is_closing_time: bool) -> Result<Token, String> {
    let value = |digits: &str| digits.parse().map_err(|_| format!("{digits} is too large"));
    let is_digit = |it: char| it.is_ascii_digit();
    let digits = take(rest, is_digit);
    if let Some(after) = rest.strip_prefix([':', '.', 'h']).filter(|it| it.starts_with(is_digit)) {
        *rest = after;
        let minute = value(take(rest, is_digit))?;
        return Ok(Token::Time { hour: value(digits)?, minute, is_padded: digits.len() > 1 });
    }
    let suffix = ["st", "nd", "rd", "th", "h"].iter().find_map(|it| rest.strip_prefix(it));
    *rest = suffix.filter(|after| !after.starts_with(char::is_alphabetic)).unwrap_or(rest);
    let number = value(digits)?;
    // Four digits are a time such as 0930, unless they could be a year.
    if digits.len() == 4 && (is_closing_time || !digits.starts_with("20")) {
        return Ok(Token::Time { hour: number / 100, minute: number % 100, is_padded: true });
    }
    Ok(Token::Number(number))
}

fn mark(mark: char) -> Result<Option<Token>, String> {
    Ok(Some(match mark {
        '-' | '‐'..='―' | '−' => Token::Dash,
        ',' | '&' => Token::Comma,
        ';' => Token::Semicolon,
        '[' => Token::OpenBracket,
        ']' => Token::CloseBracket,
        ':' | '.' => return Ok(None),
        _ if mark.is_whitespace() => return Ok(None),
        '/' => {
            return Err(
                "write a date as \"Dec 25\" or \"2026-12-25\", and lists with commas".into()
            );
        }
        '+' => return Err("an open end has no meaning here; give a closing time".into()),
        _ => return Err(format!("{mark:?} has no meaning in hours")),
    }))
}

fn word(word: &str) -> Result<Vec<Token>, String> {
    let days = |first, last| vec![Token::Weekday(first), Token::Dash, Token::Weekday(last)];
    let among = |names: &[&str], word: &str, least| {
        let found = names.iter().position(|name| word.len() >= least && name.starts_with(word));
        found.map(|index| index as i8)
    };
    let weekday =
        among(&WEEKDAYS, word, 2).or_else(|| among(&WEEKDAYS, word.strip_suffix('s')?, 3));
    let token = match word {
        "daily" | "everyday" | "day" => return Ok(days(0, 6)),
        "weekday" | "weekdays" => return Ok(days(0, 4)),
        "weekend" | "weekends" => return Ok(days(5, 6)),
        "noon" | "midday" => return Ok(vec![Token::Number(12), Token::Pm]),
        "midnight" => return Ok(vec![Token::Number(12), Token::Am]),
        "every" | "from" | "on" | "of" => return Ok(Vec::new()),
        "to" | "until" | "till" | "through" | "thru" => Token::Dash,
        "and" => Token::Comma,
        "am" => Token::Am,
        "pm" => Token::Pm,
        "always" => Token::AllDay,
        "open" => Token::Open,
        "off" | "closed" => Token::Off,
        "ph" | "sh" | "easter" | "holiday" | "holidays" | "week" => {
            return Err("the cabinet knows no holidays or week numbers; give their dates, as in \
                        \"Dec 25 off\""
                .into());
        }
        "sunrise" | "sunset" | "dawn" | "dusk" => {
            return Err(format!("the cabinet cannot tell when {word} is; give a time"));
        }
        _ => (weekday.map(Token::Weekday))
            .or(among(&MONTHS, word, 3).map(|index| Token::Month(index + 1)))
            .ok_or_else(|| format!("{word:?} is no day, month or other English word of hours"))?,
    };
    Ok(vec![token])
}
