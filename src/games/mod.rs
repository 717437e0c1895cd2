//! The games. Each is one folder and one line in the list below, and knows no other.
//!
//! A [`Game`] hands the arcade all that is its own, and has one or more [`Mode`]s. A mode is *rules*,
//! which take settings, a seed and timed actions and know no screen; a *play screen*, which turns
//! inputs into actions and the rules into pictures; and a *bot*. [`Round`] does every job that they
//! share. `docs/architecture.md` has the recipe for a new one.

mod best;
mod configured;
mod game;
mod hud;
mod lobby;
mod mode;
mod offer;
mod options;
mod playback;
mod playing;
mod replay;
mod round;
mod skill;
pub mod sounds;
pub mod versus;
pub mod words;

pub use self::best::{Best, ScoresToBeat};
pub use self::configured::ConfiguredGame;
pub use self::game::{Boards, Game, Tour, Trial};
pub use self::lobby::{Choices, Lobby, Next};
pub use self::mode::{Mode, RuleKeys};
pub use self::offer::{CLASSIC, Offer};
pub use self::options::Limit;
pub use self::replay::{Replay, ReplayReader};
pub use self::round::{Ending, GameState, Quit, Round, Summary};
pub use self::skill::Skill;
pub use self::versus::Standing;

/// Declares each game's module, and lists its `GAME`.
macro_rules! games {
    ($($(#[cfg($condition:meta)] #[path = $path:literal])? $game:ident,)*) => {
        $($(#[cfg($condition)] #[path = $path])? mod $game;)*

        /// In the order of the default menu.
        pub static GAMES: &[&Game] = &[$($(#[cfg($condition)])? &$game::GAME,)*];
    };
}

games! {
    snake,
    labyrinth,
    moles,
    #[cfg(feature = "toy-game")] #[path = "../../tests/toy/mod.rs"] toy,
}

pub fn names() -> impl Iterator<Item = &'static str> {
    GAMES.iter().map(|game| game.name)
}

pub fn find(name: &str) -> Option<&'static Game> {
    GAMES.iter().copied().find(|game| game.name == name)
}

/// The same, for a name that somebody typed.
pub fn named(name: &str) -> Result<&'static Game, String> {
    find(name).ok_or_else(|| {
        format!("there is no game {name:?}; use one of {}", names().collect::<Vec<_>>().join(", "))
    })
}

/// Every mode of every game.
pub fn modes() -> impl Iterator<Item = (&'static Game, &'static Mode)> {
    GAMES.iter().flat_map(|&game| game.modes.iter().map(move |mode| (game, mode)))
}

impl Game {
    /// For the owner, who reads English.
    pub fn english_title(&self) -> String {
        words::english().get(self.title).into()
    }
}
