//! Ending what is under way when the cabinet must: for its owner, at a stop, or after a panic.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use super::Arcade;
use super::flow::Place;
use super::records::{Finish, Saved};
use crate::engine::Millis;
use crate::games::Round;

const RELAPSE: Millis = 1000;

impl Arcade {
    /// A player who is interrupted keeps their score and their initials, and has their coins back.
    pub(super) fn interrupt(&mut self) {
        match self.place {
            Place::Play(..) => self.end_play(Finish::CutShort),
            Place::Initials(..) => self.leave_initials(false),
            _ => {}
        }
    }

    /// Brings the records up to date for a stop. [`Self::take_save`] then gives them.
    pub fn stop(&mut self) {
        self.interrupt();
        self.house.lapse_pulses();
    }

    /// Takes the save that is due, if there is one, out of the effects.
    pub fn take_save(&mut self) -> Option<Saved> {
        std::mem::take(&mut self.house.is_unsaved).then(|| self.house.saved.clone())
    }

    /// Gives up whatever was on the screen after a panic, and returns to attract mode. A round is
    /// saved for the bug report, and a demo whose own code failed is not shown again. Returns what
    /// to log.
    ///
    /// A panic that comes straight back goes on unwinding: attract mode is no safer than the rest.
    pub fn recover(&mut self, panic: Box<dyn std::any::Any + Send>, was_drawing: bool) -> String {
        let now = self.house.now;
        if self.recovered_at.replace(now).is_some_and(|last| now < last + RELAPSE) {
            resume_unwind(panic);
        }
        let (screen, place) = (self.place.screen(), self.leave());
        let drawn_demo = match &place {
            Place::Demo(demo) if was_drawing => Some(demo.game.name),
            _ => None,
        };
        let broken_demo = self.house.running_demo.take().or(drawn_demo);
        self.house.broken_demos.extend(broken_demo);
        // The round may be in any state, so whatever is asked of it may panic again.
        let crash = catch_unwind(AssertUnwindSafe(|| {
            let mut round = self.salvage(place, broken_demo)?;
            round.leave();
            Some(self.house.saved.keep_crash(&round.replay()?))
        }));
        self.house.refund_unfinished_game();
        self.enter(Place::Title);

        let mut report = format!("{screen} failed, so the cabinet is back in attract mode");
        if let Some(game) = broken_demo {
            report += &format!("; the demo of {game} is skipped until the next start");
        }
        if let Ok(Some(name)) = crash {
            self.house.save();
            report += &format!("; please report it with replays/{name} from the data folder");
        }
        report
    }

    /// Keeps a player's score and initials. Returns the round that may have caused the panic.
    fn salvage(&mut self, place: Place, broken_demo: Option<&str>) -> Option<Box<dyn Round>> {
        match place {
            Place::Demo(demo) if Some(demo.game.name) == broken_demo => Some(demo.round),
            Place::Play(_, mut play) => {
                play.finish(&mut self.house, Finish::Crashed);
                Some(play.round)
            }
            Place::Over(_, over) => Some(over.round),
            Place::Initials(_, initials, _) => {
                initials.sign(&mut self.house);
                None
            }
            _ => None,
        }
    }
}
