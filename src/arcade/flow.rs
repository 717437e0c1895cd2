//! Which screen follows which.
//!
//! ```text
//! title → a demo of each game, (a slide) → scores → title …       any press → menu
//! menu → a game's lobby → play → over → (initials) → again, over or menu
//! nobody there → title → (sleep)
//! ```

use super::Arcade;
use super::records::Finish;
use super::screens::demo::Demo;
use super::screens::high_scores::HighScores;
use super::screens::initials::Initials;
use super::screens::language_switch::LANGUAGE;
use super::screens::menu::Menu;
use super::screens::over::{Over, SIGN};
use super::screens::play::Play;
use super::screens::{Screen, Visit};
use crate::engine::Millis;
use crate::games::{self, Choices, Game, Lobby, Next, Replay};
use crate::input::chooser::{Button, Chooser, Page};

/// A screen that is left sooner than this gives way by a cut, or the curtain would flash.
const SHORTEST_CURTAIN_GAP: Millis = 400;

impl Arcade {
    /// Plays a recorded round on the play screen. It costs nothing and stores nothing.
    pub fn play_replay(&mut self, replay: &Replay) -> Result<(), String> {
        let (game, round) = replay.round()?;
        self.interrupt();
        let choices = Choices { mode: round.header().mode, ..Choices::default() };
        self.enter(Screen::Play(Visit { game, choices }, Play::replay(round, self.context.now)));
        self.advance_to(self.context.now);
        Ok(())
    }

    /// Shows the demo of the game at that place on the menu, or what follows the last one.
    pub(super) fn show_demo(&mut self, index: usize) {
        let game = self.context.config.menu().nth(index);
        match game {
            Some(game) if self.attract.broken.contains(&game.name) => self.show_demo(index + 1),
            Some(game) => {
                let demo = self
                    .attract
                    .run(game, |attract| Demo::new(&self.context, attract, game, index));
                self.enter(Screen::Demo(demo));
            }
            None if self.context.config.scores.keep > 0 => {
                self.enter(Screen::HighScores(HighScores::new(&self.context, self.attract.lap)))
            }
            None => self.start_next_lap(),
        }
    }

    pub(super) fn start_next_lap(&mut self) {
        self.attract.lap += 1;
        self.enter(Screen::Title);
    }

    pub(super) fn open_menu(&mut self, last_played: Option<&'static Game>) {
        self.enter(Screen::Menu(Menu::new(&self.context, last_played)));
    }

    /// Takes a choice on the menu, in a lobby or on the game-over screen.
    pub(super) fn choose(&mut self, choice: &'static str) {
        match self.leave() {
            Screen::Menu(menu) if choice == LANGUAGE => {
                let (context, text) = (&self.context, &self.context.config.owner_files.text);
                self.context.chosen_language = Some(text.after(context.language().code).code);
                self.screen = Screen::Menu(menu);
                self.refresh();
            }
            Screen::Menu(menu) => match games::find(choice) {
                Some(game) => {
                    let choices =
                        self.context.config.game(game).first_choices(self.context.equipment);
                    self.enter(Screen::Lobby(Visit { game, choices }))
                }
                None => self.screen = Screen::Menu(menu),
            },
            Screen::Lobby(mut visit) => {
                let before = visit.choices.screen;
                match visit.lobby(&self.context.config).choose(&mut visit.choices, choice) {
                    Next::Lobby if visit.choices.screen == before => {
                        self.screen = Screen::Lobby(visit);
                        self.refresh();
                    }
                    Next::Play if self.refuses_play() => {
                        self.screen = Screen::Lobby(visit);
                        self.refresh();
                    }
                    next => self.go(visit, next),
                }
            }
            Screen::Over(visit, over) => match over.unsigned() {
                Some(placing) => {
                    let initials =
                        Initials::new(over, placing, self.last_initials, self.context.now);
                    self.enter(Screen::Initials(visit, initials, choice))
                }
                None => self.go_on_from_over(visit, choice),
            },
            other => self.screen = other,
        }
    }

    fn go_on_from_over(&mut self, mut visit: Visit, choice: &str) {
        let next = match choice {
            Button::BACK => Next::Menu,
            _ => visit.again(&self.context),
        };
        let next = if next == Next::Play && self.refuses_play() { Next::Lobby } else { next };
        self.go(visit, next);
    }

    fn go(&mut self, visit: Visit, next: Next) {
        match next {
            // The owner has taken the game off the menu meanwhile.
            _ if self.context.config.menu().all(|game| game.name != visit.game.name) => {
                self.open_menu(None)
            }
            Next::Lobby => self.enter(Screen::Lobby(visit)),
            Next::Menu => self.open_menu(Some(visit.game)),
            Next::Play => self.start_play(visit),
        }
    }

    fn start_play(&mut self, visit: Visit) {
        self.pay_for(visit.game);
        let bots = std::mem::take(&mut self.next_bots);
        let (context, seed) = (&mut self.context, self.seeds.seed());
        let view = context.view(context.now);
        let round = context.config.game(visit.game).round(&visit.choices, &view, seed, &bots);
        context.sound("go");
        let play = Play::new(round, context);
        self.enter(Screen::Play(visit, play));
    }

    pub(super) fn end_play(&mut self, finish: Finish) {
        if let Screen::Play(visit, play) = self.leave() {
            let over = Over::new(&mut self.context, play, finish);
            self.enter(Screen::Over(visit, over));
        }
    }

    pub(super) fn leave_initials(&mut self, is_player_there: bool) {
        if let Screen::Initials(visit, initials, choice) = self.leave() {
            let signed = initials.sign(&mut self.context);
            self.last_initials = signed.or(self.last_initials);
            match choice {
                // Going on to a new game would spend the coins of someone who has walked away.
                _ if !is_player_there => self.enter(Screen::Title),
                SIGN => self.enter(Screen::Over(visit, initials.over.after_initials(signed))),
                _ => self.go_on_from_over(visit, choice),
            }
        }
    }

    /// Takes the present screen out, so that its parts can move into the next.
    pub(super) fn leave(&mut self) -> Screen {
        std::mem::replace(&mut self.screen, Screen::Title)
    }

    pub(super) fn enter(&mut self, screen: Screen) {
        match self.context.now - self.entered {
            // The screen that is left was never shown.
            0 => {}
            age => self.last_tint = (age >= SHORTEST_CURTAIN_GAP).then_some(self.tint),
        }
        self.tint = screen.tint();
        self.screen = screen;
        self.last_initials.take_if(|_| self.screen.is_attract() || self.screen.is_asleep());
        self.context.chosen_language.take_if(|_| !self.screen.is_visitors());
        self.slips.note_new_screen();
        self.revision += 1;
        self.entered = self.context.now;
        self.chooser = Chooser::new(self.page());
        self.cue_music();
    }

    /// Takes in a change of config, size, controls or scores, without leaving the screen.
    pub(super) fn refresh(&mut self) {
        let (context, lap) = (&self.context, self.attract.lap);
        match &mut self.screen {
            Screen::Menu(menu) => *menu = Menu::new(context, None),
            Screen::Lobby(visit) => {
                context.config.game(visit.game).update(&mut visit.choices, context.equipment)
            }
            Screen::HighScores(scores) => *scores = HighScores::new(context, lap),
            _ => {}
        }
        self.revision += 1;
        self.chooser.relayout(self.page());
        self.cue_music();
    }

    fn page(&self) -> Page {
        self.screen.page(&self.context, &self.context.view(self.entered))
    }

    pub(super) fn cue_music(&mut self) {
        self.context.cues.push(self.screen.music(self.attract.is_heard(&self.context.config)));
    }
}
