//! Tests of the whole core that need more than a script can say.

mod flashes;
mod foresight;
mod layout;
mod monkey;
mod records;
pub mod soak;
mod time;
mod upkeep;

use serde_json::Value;

use super::script::{EPOCH, Script};
use super::{Effect, Setup};
use crate::engine::geometry::Size;

/// A cabinet under test, with everything that it has asked of its host.
struct Cabinet {
    script: Script,
    effects: Vec<Effect>,
}

impl Cabinet {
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

    fn state(&self) -> Value {
        serde_json::to_value(self.script.arcade().state()).unwrap()
    }
}
