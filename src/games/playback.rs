//! Playing a replay again.

use super::round::Header;
use super::{Game, Replay, Round, named};

impl Replay {
    /// The game, and a round that will play itself as recorded.
    pub fn round(&self) -> Result<(&'static Game, Box<dyn Round>), String> {
        let game = named(&self.game)?;
        let mode = game.mode(&self.mode)?;
        let header = Header { game: game.name, mode: mode.name, players: mode.players };
        Ok((game, (mode.replay)(header, self)?))
    }

    /// Whether playing it still gives `score`.
    pub fn gives(&self, score: u32) -> bool {
        self.round().is_ok_and(|(_, mut round)| {
            round.advance_to(self.length, &mut Vec::new());
            round.score() == score
        })
    }
}
