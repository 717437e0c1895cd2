//! Asks for each control of each player in turn, and learns what is pressed for it.

use serde::{Deserialize, Serialize};

use super::{Control, Player, Remap, Source};
use crate::engine::Millis;

/// A control that is not pressed in this time is left as it is.
pub const TIME_TO_ANSWER: Millis = 8000;
/// A stick brushes a neighbouring switch on its way, and a finger may bounce.
const PAUSE: Millis = 350;

/// A source going down, whatever it usually means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Press {
    pub source: Source,
    /// Whose device it is.
    pub seat: Player,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question {
    pub player: Player,
    pub control: Control,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// `None` at the end.
    pub asking: Option<Question>,
    pub learnt: Vec<Remap>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Learnt,
    Skipped,
    /// Another control has it.
    Taken,
    Ignored,
}

#[derive(Clone)]
pub struct Mapper {
    /// The present one last.
    questions: Vec<Question>,
    answers: Vec<(Question, Press)>,
    asked_at: Millis,
}

impl Mapper {
    /// Only the owner may say what is a coin, or what opens the service menu.
    pub fn new(now: Millis, is_owner: bool) -> Self {
        let each = |player| Control::ALL.map(|control| Question { player, control });
        let is_asked =
            |it: &Question| it.control <= Control::Back || (is_owner && it.player == Player::One);
        let questions = Player::BOTH.into_iter().flat_map(each).filter(is_asked).rev().collect();
        Self { questions, answers: Vec::new(), asked_at: now }
    }

    pub fn asking(&self) -> Option<Question> {
        self.questions.last().copied()
    }

    pub fn asked_at(&self) -> Millis {
        self.asked_at
    }

    pub fn is_answered(&self, question: Question) -> bool {
        self.answers.iter().any(|&(answered, _)| answered == question)
    }

    pub fn progress(&self) -> Progress {
        let remap = |&(Question { player, control }, Press { source, .. }): &_| Remap {
            source,
            player,
            control,
        };
        Progress { asking: self.asking(), learnt: self.answers.iter().map(remap).collect() }
    }

    pub fn next_deadline(&self) -> Option<Millis> {
        self.asking().map(|_| self.asked_at + TIME_TO_ANSWER)
    }

    pub fn advance_to(&mut self, now: Millis) {
        while let Some(due) = self.next_deadline().filter(|&due| due <= now) {
            self.skip(due);
        }
    }

    /// With no `up` there is no second player.
    pub fn skip(&mut self, now: Millis) {
        if self.questions.pop() == Some(Question { player: Player::Two, control: Control::Up }) {
            self.questions.clear();
        }
        self.asked_at = now;
    }

    /// The first player's `start`, once it is known, skips a question.
    pub fn press(&mut self, now: Millis, press: Press) -> Verdict {
        let has_paused = self.answers.is_empty() || now >= self.asked_at + PAUSE;
        let Some(question) = self.asking().filter(|_| has_paused) else { return Verdict::Ignored };
        let clashes = |&&(answered, before): &&(Question, Press)| {
            let is_own_pad = before.seat != press.seat
                && answered.player != question.player
                && (answered.control == question.control || !press.source.is_keyboards());
            before.source == press.source && !is_own_pad
        };
        match self.answers.iter().find(clashes) {
            Some((Question { player: Player::One, control: Control::Start }, _)) => {
                self.skip(now);
                Verdict::Skipped
            }
            Some(_) => Verdict::Taken,
            None => {
                self.answers.push((question, press));
                self.questions.pop();
                self.asked_at = now;
                Verdict::Learnt
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn button(code: u16, seat: Player) -> Press {
        Press { source: Source::Key(code), seat }
    }

    /// Has answered the first player's six controls with the buttons 288 to 293.
    fn after_the_first_player(is_owner: bool) -> Mapper {
        let mut mapper = Mapper::new(0, is_owner);
        for nth in 0..6 {
            let (now, press) = (1000 * Millis::from(nth), button(288 + nth, Player::One));
            assert_eq!(mapper.press(now, press), Verdict::Learnt);
            assert_eq!(mapper.press(now + 80, button(299, Player::One)), Verdict::Ignored);
        }
        mapper
    }

    #[test]
    fn one_code_is_taken_on_its_own_pad_and_free_on_the_other() {
        let mut mapper = after_the_first_player(false);
        assert_eq!(mapper.asking(), Some(Question { player: Player::Two, control: Control::Up }));
        assert_eq!(mapper.press(6000, button(289, Player::One)), Verdict::Taken);
        assert_eq!(mapper.press(6000, button(289, Player::Two)), Verdict::Learnt);
        assert_eq!(mapper.press(7000, button(289, Player::Two)), Verdict::Taken);
    }

    #[test]
    fn start_or_waiting_skips_a_question_and_the_whole_second_player() {
        let mut mapper = after_the_first_player(true);
        assert_eq!(mapper.asking().unwrap().control, Control::Coin);
        assert_eq!(mapper.press(6000, button(292, Player::One)), Verdict::Skipped);
        mapper.advance_to(6000 + 2 * TIME_TO_ANSWER);
        assert_eq!((mapper.asking(), mapper.progress().learnt.len()), (None, 6));
    }
}
