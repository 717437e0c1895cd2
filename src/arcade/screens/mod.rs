//! The cabinet's screens. Each knows how it looks and what an input does within it; which follows
//! which is in `flow`.

mod cards;
pub mod demo;
pub mod high_scores;
pub mod initials;
pub mod invitation;
pub mod language_switch;
pub mod letters;
pub mod menu;
pub mod offers;
pub mod over;
mod placing;
pub mod play;
pub mod service;
pub mod slide;
pub mod title;

use self::demo::Demo;
use self::high_scores::HighScores;
use self::initials::Initials;
use self::menu::Menu;
use self::over::{AGAIN, Over};
use self::play::Play;
use self::service::Service;
use self::slide::Slide;
use super::context::Context;
use crate::config::Config;
use crate::engine::Millis;
use crate::engine::colour::Colour;
use crate::engine::sound::Cue;
use crate::engine::view::View;
use crate::games::{Choices, Game, Lobby, Next};
use crate::input::chooser::Page;

const SERVICE_TINT: Colour = Colour::rgb(0x4a5578);
const CABINET_TINT: Colour = Colour::rgb(0x6a3fd0);

/// A screen's tint, with the owner's colour in place of the cabinet's own. Games keep theirs.
pub fn accented(tint: Colour, view: &View) -> Colour {
    match view.accent {
        Some(accent) if tint == CABINET_TINT => accent.backdrop(),
        _ => tint,
    }
}

/// One player's stay in one game.
#[derive(Clone, Copy)]
pub struct Visit {
    pub game: &'static Game,
    pub choices: Choices,
}

impl Visit {
    pub fn lobby(self, config: &Config) -> &(impl Lobby + ?Sized) {
        &*config.game(self.game).options
    }

    /// Where "again" leads. It never starts another mode than the one just played.
    pub fn again(&mut self, context: &Context) -> Next {
        let (game, played) = (context.config.game(self.game), self.choices.mode);
        game.update(&mut self.choices, context.equipment);
        if self.choices.mode == played {
            game.options.again(&mut self.choices)
        } else {
            Next::Lobby
        }
    }
}

#[derive(Clone)]
pub enum Screen {
    Title,
    Demo(Demo),
    Slide(Slide),
    HighScores(HighScores),
    Menu(Menu),
    Lobby(Visit),
    Play(Visit, Play),
    Over(Visit, Over),
    /// With the choice that the player made on the game-over screen.
    Initials(Visit, Initials, &'static str),
    Service(Service),
    Sleep,
}

impl Screen {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Title => "attract.title",
            Self::Demo(_) => "attract.demo",
            Self::Slide(_) => "attract.slide",
            Self::HighScores(_) => "attract.scores",
            Self::Menu(_) => "menu",
            Self::Lobby(visit) => visit.game.lobby_screens[visit.choices.screen],
            Self::Play(visit, _) => visit.game.play_screen,
            Self::Over(visit, _) => visit.game.over_screen,
            Self::Initials(..) => "initials",
            Self::Service(service) => service.screen(),
            Self::Sleep => "sleep",
        }
    }

    pub fn is_attract(&self) -> bool {
        matches!(self, Self::Title | Self::Demo(_) | Self::Slide(_) | Self::HighScores(_))
    }

    /// It is part of a player's visit.
    pub fn is_visitors(&self) -> bool {
        !self.is_attract() && !self.is_asleep() && !matches!(self, Self::Service(_))
    }

    pub fn is_asleep(&self) -> bool {
        matches!(self, Self::Sleep)
    }

    /// Keeps time that was jumped over out of the round being played.
    pub fn skip(&mut self, time: Millis) {
        match self {
            Self::Demo(demo) => demo.began += time,
            Self::Play(_, play) => play.began += time,
            _ => {}
        }
    }

    /// The colour of its backdrop.
    pub fn tint(&self) -> Colour {
        match self {
            Self::Title | Self::Slide(_) | Self::HighScores(_) | Self::Menu(_) | Self::Sleep => {
                CABINET_TINT
            }
            Self::Service(_) => SERVICE_TINT,
            Self::Demo(demo) => demo.game.tint,
            Self::Lobby(visit)
            | Self::Play(visit, _)
            | Self::Over(visit, _)
            | Self::Initials(visit, ..) => visit.game.tint,
        }
    }

    /// Its buttons.
    pub fn page(&self, context: &Context, view: &View) -> Page {
        let starts_game =
            |mut visit: Visit, choice| choice == AGAIN && visit.again(context) == Next::Play;
        match self {
            Self::Menu(menu) => menu.page(view),
            Self::Lobby(visit) => context.config.game(visit.game).page(&visit.choices, view),
            Self::Over(visit, over) => {
                over.page(view).priced(view, |choice| starts_game(*visit, choice))
            }
            Self::Initials(visit, initials, next) => initials
                .page(view)
                .priced(view, |choice| Initials::finishes(choice) && starts_game(*visit, next)),
            Self::Service(service) => service.page(view),
            Self::Title
            | Self::Demo(_)
            | Self::Slide(_)
            | Self::HighScores(_)
            | Self::Play(..)
            | Self::Sleep => Page::default(),
        }
    }

    pub fn music(&self, is_attract_heard: bool) -> Cue {
        match self {
            Self::Menu(_) | Self::Initials(..) => Cue::Music("menu"),
            Self::Service(service) if service.is_testing_sound() => Cue::Music("menu"),
            Self::Lobby(visit) => Cue::Music(visit.game.name),
            Self::Play(_, play) => Cue::Music(play.round.music()),
            screen if screen.is_attract() && is_attract_heard => Cue::Music("attract"),
            _ => Cue::Quiet,
        }
    }
}
