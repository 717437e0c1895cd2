//! Surviving a bug in one game.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use super::flow::Place;
use super::saved::CRASH_PREFIX;
use super::{Arcade, Effect};
use crate::engine::Millis;

const RELAPSE: Millis = 1000;

impl Arcade {
    /// Gives up whatever was on the screen after a panic, and returns to attract mode. The round
    /// is saved for the bug report, and a demo that failed is not shown again. Returns what to log.
    ///
    /// A panic that comes straight back goes on unwinding: attract mode is no safer than the rest.
    pub fn recover(&mut self, panic: Box<dyn std::any::Any + Send>) -> String {
        let now = self.house.now;
        if self.recovered_at.replace(now).is_some_and(|last| now < last + RELAPSE) {
            resume_unwind(panic);
        }
        if let Some(game) = self.house.starting_demo.take() {
            // What is still on the screen is the one before, which did no wrong.
            self.house.broken_demos.push(game);
            self.enter(Place::Title);
            return format!("the demo of {game} failed to start, and is skipped from now on");
        }
        let screen = self.place.screen();
        let round = match self.leave() {
            Place::Demo(demo) => {
                self.house.broken_demos.push(demo.game.name);
                Some(demo.round)
            }
            Place::Play(_, play) => Some(play.round),
            Place::Over(_, over) => Some(over.round),
            _ => None,
        };
        self.enter(Place::Title);

        let written = catch_unwind(AssertUnwindSafe(|| {
            let mut round = round?;
            round.leave();
            round.replay()
        }));
        let Ok(Some(replay)) = written else {
            return format!("{screen} failed, so the cabinet is back in attract mode");
        };
        let name = format!("{CRASH_PREFIX}{}.script", replay.game);
        let report = format!(
            "{screen} failed, so the cabinet is back in attract mode; please report it with replays/{name} from the data folder"
        );
        self.house.saves.push(Effect::SaveReplay { name, script: replay.to_string() });
        report
    }
}
