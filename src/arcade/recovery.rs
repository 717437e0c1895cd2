//! Ending what is under way when the cabinet must: for its owner, at a stop, or after a panic.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use super::Arcade;
use super::records::{Finish, Saved};
use super::screens::Screen;
use crate::engine::Millis;
use crate::games::Round;

const RELAPSE: Millis = 1000;

impl Arcade {
    /// A player who is interrupted keeps their score, and their initials if they are whole, and has their coins back.
    pub(super) fn interrupt(&mut self) {
        match self.screen {
            Screen::Play(..) => self.end_play(Finish::CutShort),
            Screen::Initials(..) => self.leave_initials(false),
            _ => {}
        }
    }

    /// Brings the records up to date for a stop. [`Self::take_save`] then gives them.
    pub fn stop(&mut self) {
        self.interrupt();
        self.lapse_pulses();
    }

    /// Goes on from attract mode with a backup's records. Returns those that it had, with any game
    /// in progress cut short.
    pub fn restore(&mut self, saved: Saved) -> Saved {
        self.interrupt();
        let replaced = self.context.books.replace(saved);
        self.enter(Screen::Title);
        replaced
    }

    /// Gives up whatever was on the screen after a panic, and returns to attract mode. A round is
    /// saved for the bug report, and a demo whose own code failed is not shown again. Returns what
    /// to log.
    ///
    /// A panic that comes straight back goes on unwinding: attract mode is no safer than the rest.
    pub fn recover(&mut self, panic: Box<dyn std::any::Any + Send>, was_drawing: bool) -> String {
        let now = self.context.now;
        if self.recovered_at.replace(now).is_some_and(|last| now < last + RELAPSE) {
            resume_unwind(panic);
        }
        let (name, screen) = (self.screen.name(), self.leave());
        let drawn_demo = match &screen {
            Screen::Demo(demo) if was_drawing => Some(demo.game.name),
            _ => None,
        };
        let broken_demo = self.attract.running.take().or(drawn_demo);
        self.attract.broken.extend(broken_demo);
        // The round may be in any state, so whatever is asked of it may panic again.
        let crash = catch_unwind(AssertUnwindSafe(|| {
            let mut round = self.salvage(screen, broken_demo)?;
            round.leave();
            Some(self.context.books.keep_crash(&round.replay()?))
        }));
        self.context.books.refund_unfinished_game();
        self.enter(Screen::Title);

        let mut report = format!("{name} failed, so the cabinet is back in attract mode");
        if let Some(game) = broken_demo {
            report += &format!("; the demo of {game} is skipped until the next start");
        }
        if let Ok(Some(file)) = crash {
            report += &format!("; please report it with replays/{file} from the data folder");
        }
        report
    }

    /// Keeps a player's score and initials. Returns the round that may have caused the panic.
    fn salvage(&mut self, screen: Screen, broken_demo: Option<&str>) -> Option<Box<dyn Round>> {
        match screen {
            Screen::Demo(demo) if Some(demo.game.name) == broken_demo => Some(demo.round),
            Screen::Play(_, mut play) => {
                play.finish(&mut self.context, Finish::Crashed);
                Some(play.round)
            }
            Screen::Over(_, over) => Some(over.round),
            Screen::Initials(_, initials, _) => {
                initials.sign(&mut self.context);
                None
            }
            _ => None,
        }
    }
}
