//! Tests of the whole core that need more than a script can say.

mod best;
mod books;
mod flashes;
mod initials;
mod languages;
mod layout;
mod lookahead;
mod matches;
mod modes;
mod money;
mod monkey;
mod records;
mod service;
mod slides;
mod slips;
pub mod soak;
mod steering;
mod time;
mod timetable;

use serde_json::Value;

use super::script::{EPOCH, Script};
use super::{Effect, Listed, Period, Saved, Setup};
use crate::engine::geometry::Size;
use crate::engine::scene::Scene;
use crate::games::{self, CLASSIC, Replay};

/// These scores in the moles' table, each with a replay of its own.
pub fn saved_with_scores(scores: &[u32]) -> Saved {
    let mut cabinet = Harness::new();
    scores.iter().for_each(|&score| _ = cabinet.enter_score("moles", score));
    cabinet.saved().clone()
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
        self.start_mode(game, CLASSIC)
    }

    /// Takes the mode's button where there is one, and otherwise goes forward.
    #[track_caller]
    fn start_mode(&mut self, game: &str, mode: &str) -> &mut Self {
        self.play(&format!("key x; tap {game}"));
        while self.script.arcade().screen() != format!("{game}.play") {
            let is_offered = self.script.arcade().state().targets.iter().any(|it| it.name == mode);
            self.play(&if is_offered { format!("tap {mode}") } else { "press start".into() });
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
        let books = &self.script.arcade().context.books;
        books.saved().scores.listing(books.in_force(), period, books.today())
    }

    /// Enters a score for a game's classic table in force, without playing for it.
    fn enter_score(&mut self, game: &str, score: u32) -> &mut Self {
        let books = &mut self.script.arcade_mut().context.books;
        let board = games::find(game).unwrap().boards.as_ref().map(|boards| boards.numbers[0]);
        let replay = Replay { game: game.into(), mode: CLASSIC.into(), score, ..Replay::default() };
        books.add_score(books.in_force().key(game, CLASSIC, board).unwrap(), score, Some(replay));
        self.play("wait 0s")
    }

    /// All the words on the screen, with a space after each line.
    fn words(&self) -> String {
        let mut scene = Scene::default();
        self.script.arcade().draw(&mut scene);
        scene.labels().flat_map(|label| [label.text, " "]).collect()
    }

    #[track_caller]
    fn shows(&mut self, words: &str) -> &mut Self {
        assert!(self.words().contains(words), "{words:?} is not in {:?}", self.words());
        self
    }

    fn state(&self) -> Value {
        serde_json::to_value(self.script.arcade().state()).unwrap()
    }
}
