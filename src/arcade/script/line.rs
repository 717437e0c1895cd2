//! One line of a script, parsed.

use jiff::civil::DateTime;

use crate::engine::Millis;
use crate::engine::equipment::{Equipment, Switches};
use crate::engine::geometry::{Point, Size};
use crate::games::Skill;
use crate::input::{Control, Key, Phase, Player};
use crate::schema::parse_duration;

#[derive(Debug)]
pub enum Line<'a> {
    Seed(u64),
    Size(Size),
    Controls(Equipment),
    Set {
        key: &'a str,
        value: &'a str,
    },
    Wait(Millis),
    Jump(Millis),
    Clock(DateTime),
    Until(&'a str),
    Press(Player, Control),
    Hold(Player, Control),
    Release(Player, Control),
    Key(Key),
    Tap(Point),
    TapTarget(&'a str),
    Swipe(Point, Point),
    /// A finger that lifts does so where it last was.
    Touch {
        finger: u8,
        phase: Phase,
        at: Option<Point>,
    },
    Hole(u8),
    Switches(Switches),
    Bots(Vec<Skill>),
    Expect {
        path: &'a str,
        value: &'a str,
    },
    State,
    Screenshot(&'a str),
    Replay(&'a str),
}

/// How each kind of line is written.
const FORMS: [&str; 23] = [
    "seed 42",
    "size 800x480",
    "controls touch buttons keyboard switches",
    "set sound.volume 40",
    "wait 1.5s",
    "jump 24h",
    "clock 2026-03-28T11:00",
    "until attract.demo",
    "press start",
    "hold left",
    "release left",
    "p2 press left`, `p2 hold up` or `p2 release up",
    "key enter",
    "tap 400 240` or `tap start",
    "swipe 100 200 300 200",
    "touch 1 down 400 240`, `touch 1 move 410 240` or `touch 1 up",
    "hole 5",
    "switches 0110",
    "bot casual` or, for two players, `bot casual child",
    "expect screen menu",
    "state",
    "screenshot out.png",
    "replay 1 GAME",
];

/// The line without its comment and outer spaces. A `#` within quotes starts no comment.
pub fn without_comment(line: &str) -> &str {
    let mut quote = None;
    let mut previous = ' ';
    let end = line.find(|character| {
        match (quote, character) {
            // An apostrophe inside a word opens nothing.
            (None, '"' | '\'') if !previous.is_alphanumeric() => quote = Some(character),
            (Some(open), _) if open == character && previous != '\\' => quote = None,
            _ => {}
        }
        previous = character;
        quote.is_none() && character == '#'
    });
    line[..end.unwrap_or(line.len())].trim()
}

impl<'a> Line<'a> {
    /// Takes a line that is not empty and has no comment.
    pub fn parse(line: &'a str) -> Result<Self, String> {
        let words: Vec<_> = line.split_whitespace().collect();
        let after = |count: usize| {
            words[..count].iter().fold(line, |rest, word| rest[word.len()..].trim_start())
        };
        Ok(match words[..] {
            ["seed", seed] => Self::Seed(number(seed, "a seed")?),
            ["size", size] => Self::Size(size.parse()?),
            ["controls", _, ..] => Self::Controls(equipment(after(1))?),
            ["set", key, "=", _, ..] => Self::Set { key, value: after(3) },
            ["set", key, _, ..] => Self::Set { key, value: after(2) },
            ["wait", _, ..] => Self::Wait(parse_duration(after(1))?),
            ["jump", _, ..] => Self::Jump(parse_duration(after(1))?),
            ["clock", _, ..] => Self::Clock(time_of_day(after(1))?),
            ["until", screen] => Self::Until(screen),
            ["press", control] => Self::Press(Player::One, control.parse()?),
            ["hold", control] => Self::Hold(Player::One, control.parse()?),
            ["release", control] => Self::Release(Player::One, control.parse()?),
            ["p2", "press", control] => Self::Press(Player::Two, control.parse()?),
            ["p2", "hold", control] => Self::Hold(Player::Two, control.parse()?),
            ["p2", "release", control] => Self::Release(Player::Two, control.parse()?),
            ["key", key] => Self::Key(key.to_ascii_lowercase().parse()?),
            ["tap", x, y] => Self::Tap(point(x, y)?),
            ["tap", name] if name.parse::<i64>().is_err() => Self::TapTarget(name),
            ["swipe", x, y, to_x, to_y] => Self::Swipe(point(x, y)?, point(to_x, to_y)?),
            ["touch", finger, "down", x, y] => touch(finger, Phase::Down, Some(point(x, y)?))?,
            ["touch", finger, "move", x, y] => touch(finger, Phase::Move, Some(point(x, y)?))?,
            ["touch", finger, "up", x, y] => touch(finger, Phase::Up, Some(point(x, y)?))?,
            ["touch", finger, "up"] => touch(finger, Phase::Up, None)?,
            ["hole", hole] => match hole.parse::<u8>() {
                Ok(hole @ 1..=9) => Self::Hole(hole - 1),
                _ => return Err(format!("{hole:?} is not a hole; use 1 to 9, in reading order")),
            },
            ["switches", position] => Self::Switches(position.parse()?),
            ["bot", name] => Self::Bots(vec![Skill::named(name)?]),
            ["bot", first, second] => Self::Bots(vec![Skill::named(first)?, Skill::named(second)?]),
            ["expect", path, _, ..] => Self::Expect { path, value: after(2) },
            ["state"] => Self::State,
            ["screenshot", _, ..] => Self::Screenshot(after(1).trim_matches('"')),
            ["replay", ..] => Self::Replay(after(1)),
            _ => return Err(advice(words.first().unwrap_or(&""))),
        })
    }
}

fn advice(verb: &str) -> String {
    let verb_of = |form: &&'static str| form.split(' ').next().unwrap_or_default();
    if let Some(form) = FORMS.iter().find(|form| verb_of(form) == verb) {
        return format!("`{verb}` is written like this: `{form}`");
    }
    let distance = |known: &&str| strsim::damerau_levenshtein(&verb.to_lowercase(), known);
    match FORMS.iter().map(verb_of).min_by_key(distance).filter(|known| distance(known) <= 2) {
        Some(known) => format!("{verb:?} is not a command; did you mean `{known}`?"),
        None => format!(
            "{verb:?} is not a command; use one of {}",
            FORMS.each_ref().map(verb_of).join(", ")
        ),
    }
}

fn number<T: std::str::FromStr>(text: &str, what: &str) -> Result<T, String> {
    text.parse().map_err(|_| format!("{text:?} is not {what}; write a whole number"))
}

fn time_of_day(text: &str) -> Result<DateTime, String> {
    let time = text.parse::<DateTime>().ok().filter(|time| (1970..=2999).contains(&time.year()));
    time.ok_or_else(|| format!("{text:?} is not a local time; write one such as 2026-03-28T11:00"))
}

fn point(x: &str, y: &str) -> Result<Point, String> {
    Ok(Point::new(number(x, "a position in pixels")?, number(y, "a position in pixels")?))
}

fn touch(finger: &str, phase: Phase, at: Option<Point>) -> Result<Line<'static>, String> {
    let finger = finger
        .parse()
        .ok()
        .filter(|&finger| finger < 100)
        .ok_or_else(|| format!("{finger:?} is not a finger; number them from 0 to 99"))?;
    Ok(Line::Touch { finger, phase, at })
}

fn equipment(names: &str) -> Result<Equipment, String> {
    let mut equipment = Equipment::default();
    for name in names.split([' ', '\t', ',']).filter(|name| !name.is_empty()) {
        match name {
            "touch" | "multitouch" => (equipment.touch, equipment.multitouch) = (true, true),
            "single-touch" => equipment.touch = true,
            "resistive" => (equipment.touch, equipment.resistive) = (true, true),
            "buttons" => equipment.buttons = true,
            "second-stick" => (equipment.buttons, equipment.second_stick) = (true, true),
            "encoder" => (equipment.buttons, equipment.mappable) = (true, true),
            "holes" => equipment.holes = true,
            "keyboard" => equipment.keyboard = true,
            "switches" => equipment.switches = true,
            _ => {
                return Err(format!(
                    "{name:?} is not a kind of control; use touch, single-touch, resistive, buttons, \
                     encoder, second-stick, holes, keyboard or switches"
                ));
            }
        }
    }
    Ok(equipment)
}
