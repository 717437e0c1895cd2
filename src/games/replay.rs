//! A round written down as script lines: its seed, its settings and its timed actions.

use std::fmt;

use serde_json::{Map, Value};

use super::{Game, Round, named};
use crate::engine::Millis;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Replay {
    pub game: String,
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
    pub const VERSION: u32 = 1;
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

    /// The game, and a round that will play itself as recorded.
    pub fn round(&self) -> Result<(&'static Game, Box<dyn Round>), String> {
        let game = named(&self.game)?;
        Ok((game, (game.replay)(self)?))
    }

    /// Whether playing it still gives `score`.
    pub fn gives(&self, score: u32) -> bool {
        self.round().is_ok_and(|(_, mut round)| {
            round.advance_to(self.length, &mut Vec::new());
            round.score() == score
        })
    }
}

impl fmt::Display for Replay {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "# A recorded game. Play it with `cabinet script FILE`.")?;
        writeln!(f, "replay {} {}", Self::VERSION, self.game)?;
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
        match header.split_whitespace().collect::<Vec<_>>()[..] {
            [version, game] if version.parse() == Ok(Replay::VERSION) => {
                Ok(Self(Replay { game: game.into(), ..Replay::default() }))
            }
            [version, _] => Err(format!(
                "this cabinet plays replays of version {}, not {version:?}; use the release that \
                 recorded it",
                Replay::VERSION
            )),
            _ => Err("write `replay VERSION GAME`, such as `replay 1 snake`".into()),
        }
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
