//! A round written down as script lines: its seed, its settings and its timed actions.

use std::fmt;

use serde_json::{Map, Value};

use super::CLASSIC;
use crate::engine::Millis;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Replay {
    pub game: String,
    pub mode: String,
    pub seed: u64,
    /// As the rules took them, so the replay holds under any config and on any screen.
    pub settings: Map<String, Value>,
    /// The player's choice of appearance, which the rules never see.
    pub look: u8,
    pub actions: Vec<(Millis, String)>,
    /// When the round ended, whether by its rules or because the player left.
    pub length: Millis,
    pub score: u32,
}

impl Replay {
    /// A longer round keeps no replay.
    pub const MOST_ACTIONS: usize = 10_000;
    pub const LONGEST: Millis = 6 * 3_600_000;

    /// Reads the replay in a script, up to its `end` line.
    pub fn parse(script: &str) -> Result<Self, String> {
        let mut lines = script.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        let header = lines.next().and_then(|line| line.strip_prefix("replay "));
        let mut reader = ReplayReader::new(header.ok_or("it does not start with `replay`")?)?;
        lines.find_map(|line| reader.read(line).transpose()).ok_or("it has no `end` line")?
    }
}

impl fmt::Display for Replay {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "# A recorded game. Play it with `cabinet script FILE`.")?;
        // Version 2 only adds the mode, so a classic round stays readable by every release.
        match self.mode.as_str() {
            CLASSIC => writeln!(f, "replay 1 {}", self.game)?,
            mode => writeln!(f, "replay 2 {} {mode}", self.game)?,
        }
        writeln!(f, "seed {}\nlook {}", self.seed, self.look)?;
        for (name, value) in &self.settings {
            writeln!(f, "rule {name} {value}")?;
        }
        for (at, action) in &self.actions {
            writeln!(f, "at {at} {action}")?;
        }
        writeln!(f, "end {}\nexpect score {}", self.length, self.score)
    }
}

/// Takes a replay a line at a time, as a script does.
pub struct ReplayReader(Replay);

impl ReplayReader {
    /// `header` is what follows the word `replay`.
    pub fn new(header: &str) -> Result<Self, String> {
        let (game, mode) = match header.split_whitespace().collect::<Vec<_>>()[..] {
            ["1", game] => (game, CLASSIC),
            ["2", game, mode] => (game, mode),
            [version, _, ..] if !matches!(version, "1" | "2") => {
                return Err(format!(
                    "this cabinet plays replays of version 1 or 2, not {version:?}; use the release \
                     that recorded it"
                ));
            }
            _ => return Err("write `replay 1 GAME`, or `replay 2 GAME MODE`".into()),
        };
        Ok(Self(Replay { game: game.into(), mode: mode.into(), ..Replay::default() }))
    }

    /// Gives the replay once its `end` line is read.
    pub fn read(&mut self, line: &str) -> Result<Option<Replay>, String> {
        let replay = &mut self.0;
        let (verb, rest) = first_word(line);
        let (first, after) = first_word(rest);
        let latest = replay.actions.last().map_or(0, |(at, _)| *at);
        let time = || {
            let most = Replay::LONGEST;
            first.parse().ok().filter(|time| (latest..=most).contains(time)).ok_or_else(|| {
                format!("{first:?} must be a number of milliseconds from {latest} to {most}")
            })
        };
        let whole = |_| format!("write a whole number after `{verb}`");
        match verb {
            "seed" => replay.seed = rest.parse().map_err(whole)?,
            "look" => replay.look = rest.parse().map_err(whole)?,
            "rule" => {
                let value = serde_json::from_str(after)
                    .map_err(|error| format!("write `rule NAME JSON`: {error}"))?;
                replay.settings.insert(first.into(), value);
            }
            "at" if replay.actions.len() == Replay::MOST_ACTIONS => {
                return Err(format!("a replay holds at most {} actions", Replay::MOST_ACTIONS));
            }
            "at" => replay.actions.push((time()?, after.into())),
            "end" => return Ok(Some(Replay { length: time()?, ..std::mem::take(replay) })),
            _ => {
                return Err(format!(
                    "{verb:?} cannot stand inside a replay; use seed, look, rule, at or end"
                ));
            }
        }
        Ok(None)
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    (word, rest.trim_start())
}
