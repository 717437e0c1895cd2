//! Models of players, for demos and for predicting play. They are estimates, not measurements.

use crate::engine::Millis;
use crate::engine::random::Random;

#[derive(Clone, Copy, Debug)]
pub struct Skill {
    pub name: &'static str,
    /// From seeing something new to acting on it.
    pub reaction: Millis,
    /// The standard deviation of a press that was planned ahead.
    pub jitter: Millis,
    /// From one press to the next, at the quickest.
    pub pace: Millis,
    /// Wrong moves in a thousand.
    pub slips: u64,
    /// How many cells ahead a trap or a dead end is noticed.
    pub lookahead: usize,
    /// Presses anything, without looking.
    pub mashes: bool,
    /// Aims with a stick, in a game that is meant for a finger.
    pub by_stick: bool,
}

impl Skill {
    pub const CHILD: Self = Self {
        name: "child",
        reaction: 650,
        jitter: 60,
        pace: 330,
        slips: 80,
        lookahead: 1,
        mashes: false,
        by_stick: false,
    };
    pub const CASUAL: Self = Self {
        name: "casual",
        reaction: 450,
        jitter: 36,
        pace: 230,
        slips: 30,
        lookahead: 4,
        mashes: false,
        by_stick: false,
    };
    pub const EXPERT: Self = Self {
        name: "expert",
        reaction: 300,
        jitter: 18,
        pace: 130,
        slips: 8,
        lookahead: 12,
        mashes: false,
        by_stick: false,
    };
    pub const MASHER: Self = Self { name: "masher", pace: 140, mashes: true, ..Self::CHILD };
    /// A good player who is still worth watching: quick, but not above a wrong turn.
    pub const DEMO: Self =
        Self { name: "demo", reaction: 380, pace: 170, lookahead: 2, ..Self::EXPERT };

    pub const PLAYERS: [Self; 4] = [Self::CHILD, Self::CASUAL, Self::EXPERT, Self::MASHER];

    pub fn named(name: &str) -> Result<Self, String> {
        Self::PLAYERS.into_iter().find(|player| player.name == name).ok_or_else(|| {
            let names = Self::PLAYERS.map(|player| player.name).join(", ");
            format!("{name:?} is not a modelled player; use one of {names}")
        })
    }

    /// `time`, give or take the jitter.
    pub fn about(&self, time: Millis, random: &mut Random) -> Millis {
        // Three even draws add up to a bell curve, with whole numbers that are the same everywhere.
        let drawn: Millis = (0..3).map(|_| random.between(0, 2 * self.jitter)).sum();
        (time + drawn).saturating_sub(3 * self.jitter)
    }
}
