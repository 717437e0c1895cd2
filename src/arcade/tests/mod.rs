//! Tests of the whole core that need more than a script can say.

mod books;
mod flashes;
mod layout;
mod lookahead;
mod money;
mod monkey;
mod records;
pub mod soak;
mod time;
mod upkeep;

use serde_json::Value;

use super::script::{EPOCH, Script};
use super::{Effect, Listed, Period, Saved, Setup};
use crate::engine::geometry::Size;
use crate::games::Replay;

/// These scores in the moles' table, each with a replay of its own.
pub fn saved_with_scores(scores: &[u32]) -> Saved {
    let (mut saved, arcade) = (Saved::default(), Harness::new().script.arcade().clone());
    for &score in scores {
        let replay = Replay { game: "moles".into(), score, ..Replay::default() };
        let (in_force, date) = (arcade.in_force(), "2026-01-01");
        let table = in_force.key("moles", Some(9)).unwrap();
        saved.add_score(table, (score, Some(replay)), date, in_force, &mut Vec::new());
    }
    saved
}

/// A cabinet under test, with everything that it has asked of its host.
struct Harness {
    script: Script,
    effects: Vec<Effect>,
}

impl Harness {
    fn new() -> Self {
        Self::from(Setup::on_screen(Size::DEFAULT_SCREEN))
    }

    fn from(setup: Setup) -> Self {
        Self { script: Script::new(setup, EPOCH), effects: Vec::new() }
    }

    /// Plays lines, which semicolons may also separate.
    #[track_caller]
    fn play(&mut self, lines: &str) -> &mut Self {
        for line in
            lines.lines().filter(|line| !line.starts_with('#')).flat_map(|line| line.split(';'))
        {
            if let Err(error) = self.script.play(line, &mut |effect| self.effects.push(effect)) {
                panic!("`{line}`: {error}");
            }
        }
        self
    }

    /// Goes from attract mode or the menu into a round.
    #[track_caller]
    fn start(&mut self, game: &str) -> &mut Self {
        self.play(&format!("key x; tap {game}"));
        while self.state()["screen"] != format!("{game}.play") {
            self.play("press start");
        }
        self
    }

    fn restarted_with(saved: Saved, size: Size) -> Self {
        Self::from(Setup { saved, ..Setup::on_screen(size) })
    }

    fn saved(&self) -> &Saved {
        self.script.arcade().saved()
    }

    /// What the host was last told to save, which is what a power cut leaves.
    fn on_disk(&mut self) -> Saved {
        self.effects.extend(self.script.arcade_mut().take_effects());
        let saved = self.effects.iter().rev().find_map(|effect| match effect {
            Effect::Save(saved) => Some(Saved::clone(saved)),
            _ => None,
        });
        saved.unwrap_or_default()
    }

    fn notices(&self) -> Vec<&str> {
        let notices = self.effects.iter().filter_map(|effect| match effect {
            Effect::Notice(notice) => Some(notice.as_str()),
            _ => None,
        });
        notices.collect()
    }

    /// Of every table, with the entries that `scores.keep` hides.
    fn listing(&self, period: Period) -> Vec<Listed> {
        let house = &self.script.arcade().house;
        house.saved.scores.listing(&house.in_force, period, &house.today)
    }

    fn state(&self) -> Value {
        serde_json::to_value(self.script.arcade().state()).unwrap()
    }
}
