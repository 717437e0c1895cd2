//! Scripts: a cabinet played from lines of text on a virtual clock. `docs/scripts.md` has the format.

mod line;

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::SignedDuration;
use jiff::civil::DateTime;
use serde_json::Value;

use self::line::{Line, without_comment};
use super::records::Host;
use super::{Arcade, Effect, Setup};
use crate::config::Problems;
use crate::engine::Millis;
use crate::engine::geometry::{Point, Rect};
use crate::games::ReplayReader;
use crate::input::{Input, Phase};

/// The date on which a script begins, unless it is given one.
pub const EPOCH: DateTime = jiff::civil::datetime(2026, 1, 1, 12, 0, 0, 0);
/// How long a key, a button or a tapping finger stays down.
const PRESS: Millis = 10;
/// A swipe is this many moves, this far apart.
const SWIPE: (i32, Millis) = (8, 5);
/// The finger that taps and swipes, which `touch` lines cannot name.
const OWN_FINGER: u8 = 100;
/// How long `until` waits, and the clock's limit, which keeps the date within the calendar.
const PATIENCE: Millis = 3_600_000;
const END_OF_TIME: Millis = 1000 * 365 * 86_400_000;

/// What a line asks of the host.
#[derive(Debug, PartialEq)]
pub enum Request<'a> {
    PrintState,
    Screenshot(&'a str),
    /// The config has changed, so any words or font that it names must be read.
    ReadFiles,
}

pub struct Script {
    arcade: Arcade,
    /// Until a line plays or looks at the cabinet, `seed`, `size` and `set` rebuild it.
    setup: Option<Setup>,
    began: DateTime,
    /// Whether a board that is too fine for the screen is an error.
    is_strict: bool,
    /// The config or the screen has changed, and the next line may change the other to suit it.
    is_fit_unchecked: bool,
    fingers: BTreeMap<u8, Point>,
    replay: Option<ReplayReader>,
}

impl Script {
    pub fn new(setup: Setup, began: DateTime) -> Self {
        let mut arcade = Arcade::hosted_by(Host::Script, setup.clone());
        arcade.set_date(began);
        arcade.set_clock_trusted(true);
        Self {
            arcade,
            setup: Some(setup),
            began,
            is_strict: false,
            is_fit_unchecked: true,
            fingers: BTreeMap::new(),
            replay: None,
        }
    }

    /// Has it refuse a board that is too fine for the screen, as a cabinet refuses such a config.
    pub fn strict(self) -> Self {
        Self { is_strict: true, ..self }
    }

    pub fn arcade(&self) -> &Arcade {
        &self.arcade
    }

    pub fn arcade_mut(&mut self) -> &mut Arcade {
        &mut self.arcade
    }

    /// Plays one line. Effects are handed over as they come, so a long wait piles none up.
    pub fn play<'a>(
        &mut self,
        line: &'a str,
        effects: &mut dyn FnMut(Effect),
    ) -> Result<Option<Request<'a>>, String> {
        let line = without_comment(line);
        if line.is_empty() {
            return Ok(None);
        }
        if let Some(reader) = &mut self.replay {
            if let Some(replay) = reader.read(line)? {
                self.replay = None;
                self.arcade
                    .play_replay(&replay)
                    .map_err(|error| format!("the replay cannot be played: {error}"))?;
                self.wait(replay.length, effects)?;
            }
            return Ok(None);
        }
        let request = self.obey(Line::parse(line)?, effects)?;
        self.arcade.take_effects().for_each(effects);
        Ok(request)
    }

    /// Finds fault with a script that stops in the middle of something.
    pub fn finish(&self) -> Result<(), String> {
        match self.replay {
            Some(_) => Err("the replay has no `end` line; the file may have been cut short".into()),
            None => self.check_fit(),
        }
    }

    fn check_fit(&self) -> Result<(), String> {
        if !self.is_strict {
            return Ok(());
        }
        let fit = self.arcade.usual_config().fits(self.arcade.context.size);
        fit.map_err(|problems| explain(problems.without_places()))
    }

    fn obey<'a>(
        &mut self,
        line: Line<'a>,
        effects: &mut dyn FnMut(Effect),
    ) -> Result<Option<Request<'a>>, String> {
        if !matches!(
            line,
            Line::Seed(_)
                | Line::Size(_)
                | Line::Controls(_)
                | Line::Set { .. }
                | Line::Switches(_)
                | Line::Clock(_)
        ) {
            self.setup = None;
            if std::mem::take(&mut self.is_fit_unchecked) {
                self.check_fit()?;
            }
        }
        self.is_fit_unchecked |= matches!(line, Line::Size(_) | Line::Set { .. });
        match line {
            Line::Seed(seed) => {
                let setup = self
                    .setup
                    .take()
                    .ok_or("`seed` must come before any line that plays or looks")?;
                let context = &self.arcade.context;
                let (config, size, equipment, switches) = (
                    Arc::clone(&self.arcade.calendar.usual),
                    context.size,
                    context.equipment,
                    context.switches,
                );
                let setup = Setup { seed, config, size, equipment, ..setup };
                *self = Self { is_strict: self.is_strict, ..Self::new(setup, self.began) };
                self.arcade.panel_input(Input::Switches(switches));
            }
            Line::Size(size) => self.arcade.set_size(size),
            Line::Controls(equipment) => self.arcade.set_equipment(equipment),
            Line::Set { key, value } => {
                let config = self.arcade.usual_config().with(key, value).map_err(explain)?;
                self.arcade.set_config(Arc::new(config));
                return Ok(Some(Request::ReadFiles));
            }
            Line::Wait(time) => self.wait(time, effects)?,
            Line::Jump(time) => {
                self.arcade.set_date(self.date_after(time)?);
                self.arcade.jump(time);
            }
            Line::Clock(time) => {
                self.began =
                    time.saturating_sub(SignedDuration::from_millis(self.arcade.now() as i64));
                self.arcade.set_date(time);
            }
            Line::Until(screen) => self.wait_for(screen, effects)?,
            Line::Press(player, control) => {
                self.press(|pressed| Input::Button { player, control, pressed })
            }
            Line::Hold(player, control) => {
                self.arcade.panel_input(Input::Button { player, control, pressed: true })
            }
            Line::Release(player, control) => {
                self.arcade.panel_input(Input::Button { player, control, pressed: false })
            }
            Line::Key(key) => self.press(|pressed| Input::Key { key, pressed }),
            Line::Tap(at) => self.tap(self.on_screen(at)?),
            Line::TapTarget(name) => {
                let at = self.target(name)?;
                self.arcade.slips.is_deliberate = true;
                self.tap(at);
                self.arcade.slips.is_deliberate = false;
            }
            Line::Swipe(from, to) => self.swipe(self.on_screen(from)?, self.on_screen(to)?),
            Line::Touch { finger, phase, at } => self.touch(finger, phase, at)?,
            Line::Hole(hole) => self.arcade.panel_input(Input::Hole(hole)),
            Line::Switches(switches) => self.arcade.panel_input(Input::Switches(switches)),
            Line::Bots(skills) => self.arcade.next_bots = skills,
            Line::Expect { path, value } => self.expect(path, value)?,
            Line::State => return Ok(Some(Request::PrintState)),
            Line::Screenshot(file) => return Ok(Some(Request::Screenshot(file))),
            Line::Replay(header) => self.replay = Some(ReplayReader::new(header)?),
        }
        Ok(None)
    }

    fn date_after(&self, time: Millis) -> Result<DateTime, String> {
        let then = Some(self.arcade.now() + time).filter(|&then| then <= END_OF_TIME);
        then.and_then(|then| self.began.checked_add(SignedDuration::from_millis(then as i64)).ok())
            .ok_or_else(|| "that takes the clock past a thousand years; use a shorter time".into())
    }

    /// Passes time up to each new minute in turn, so that the date keeps up.
    fn wait(&mut self, time: Millis, effects: &mut dyn FnMut(Effect)) -> Result<(), String> {
        self.date_after(time)?;
        let until = self.arcade.now() + time;
        loop {
            let date = self.date_after(0)?;
            let into_minute = date.second() as Millis * 1000 + date.millisecond() as Millis;
            self.arcade.advance_to(until.min(self.arcade.now() + 60_000 - into_minute));
            self.arcade.set_date(self.date_after(0)?);
            self.arcade.take_effects().for_each(&mut *effects);
            if self.arcade.now() == until {
                return Ok(());
            }
        }
    }

    fn wait_for(&mut self, screen: &str, effects: &mut dyn FnMut(Effect)) -> Result<(), String> {
        let limit = self.arcade.now() + PATIENCE;
        while self.arcade.screen() != screen {
            if self.arcade.now() >= limit {
                return Err(format!(
                    "the screen {screen:?} did not come within an hour; check its name"
                ));
            }
            self.wait(
                self.arcade.next_change().min(limit).saturating_sub(self.arcade.now()),
                effects,
            )?;
        }
        Ok(())
    }

    fn press(&mut self, input: impl Fn(bool) -> Input) {
        self.arcade.panel_input(input(true));
        self.arcade.advance_to(self.arcade.now() + PRESS);
        self.arcade.panel_input(input(false));
    }

    fn tap(&mut self, at: Point) {
        self.press(|down| Input::Touch {
            finger: OWN_FINGER,
            phase: if down { Phase::Down } else { Phase::Up },
            at,
        });
    }

    fn swipe(&mut self, from: Point, to: Point) {
        let touch = |phase, at| Input::Touch { finger: OWN_FINGER, phase, at };
        self.arcade.panel_input(touch(Phase::Down, from));
        for step in 1..=SWIPE.0 {
            self.arcade.advance_to(self.arcade.now() + SWIPE.1);
            let way = (to - from).times(step);
            self.arcade
                .input(touch(Phase::Move, from + Point::new(way.x / SWIPE.0, way.y / SWIPE.0)));
        }
        self.arcade.panel_input(touch(Phase::Up, to));
    }

    fn touch(&mut self, finger: u8, phase: Phase, at: Option<Point>) -> Result<(), String> {
        let last = self.fingers.get(&finger).copied();
        let at = match (phase, last, at) {
            (Phase::Down, Some(_), _) => {
                return Err(format!(
                    "finger {finger} is already down; lift it with `touch {finger} up`"
                ));
            }
            (Phase::Down, None, Some(at)) | (_, Some(_), Some(at)) => self.on_screen(at)?,
            (_, Some(last), None) => last,
            _ => {
                return Err(format!(
                    "finger {finger} is not down; start with `touch {finger} down X Y`"
                ));
            }
        };
        if phase == Phase::Up {
            self.fingers.remove(&finger)
        } else {
            self.fingers.insert(finger, at)
        };
        self.arcade.panel_input(Input::Touch { finger, phase, at });
        Ok(())
    }

    fn on_screen(&self, at: Point) -> Result<Point, String> {
        let size = self.arcade.context.size;
        Some(at).filter(|&at| Rect::of(size).contains(at)).ok_or_else(|| {
            let (x, y) = (size.width - 1, size.height - 1);
            format!(
                "{} {} is off the {size} screen; x runs from 0 to {x} and y from 0 to {y}",
                at.x, at.y
            )
        })
    }

    fn target(&self, name: &str) -> Result<Point, String> {
        let targets = self.arcade.targets();
        let target = targets.iter().find(|target| target.name == name);
        target.map(|target| target.rect.centre()).ok_or_else(|| {
            let names: Vec<_> = targets.iter().map(|target| target.name).collect();
            let cure = if names.is_empty() {
                "use `tap X Y`".into()
            } else {
                format!("it has {}", names.join(", "))
            };
            format!("{} has no target {name:?}; {cure}", self.arcade.screen())
        })
    }

    fn expect(&self, path: &str, expected: &str) -> Result<(), String> {
        let state = serde_json::to_value(self.arcade.state()).map_err(|error| error.to_string())?;
        let mut found = &state;
        for part in path.split('.') {
            let inner = found.get(part).or_else(|| found.get(part.parse::<usize>().ok()?));
            found = inner.ok_or_else(|| {
                let has = match found {
                    Value::Object(members) => {
                        members.keys().cloned().collect::<Vec<_>>().join(", ")
                    }
                    Value::Array(items) => format!("{} items, counted from 0", items.len()),
                    _ => format!("only the value {found}"),
                };
                format!(
                    "on {} the state has no {path}: where {part:?} should be, it has {has}",
                    self.arcade.screen()
                )
            })?;
        }
        // Text needs no quotes, and `switches 0110` is text although it looks like a number.
        if found.as_str() == Some(expected)
            || serde_json::from_str(expected).is_ok_and(|value: Value| value == *found)
        {
            return Ok(());
        }
        let found = found.as_str().map_or_else(|| found.to_string(), String::from);
        Err(format!("expected {path} to be {expected}, but it is {found}"))
    }
}

fn explain(problems: Problems) -> String {
    problems.to_string().trim_start_matches("error: ").trim_end().to_owned()
}
