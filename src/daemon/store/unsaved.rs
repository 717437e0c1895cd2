//! What a cabinet has that its disk lacks, in the owner's terms.

use std::fmt;

use crate::arcade::Saved;
use crate::engine::words::counted;

/// Further scores are counted but not named.
const MOST_NAMED: usize = 20;

pub struct Unsaved {
    /// Each one's id and description.
    scores: Vec<(u64, String)>,
    coins: u64,
    games: u64,
    files: Vec<String>,
}

impl Unsaved {
    pub fn new(ours: &Saved, on_disk: &Saved, files: &[String]) -> Self {
        let scores = ours.scores.since(&on_disk.scores).into_iter().map(|(game, entry)| {
            (entry.id, format!("{game} {} by {}", entry.score, entry.initials))
        });
        Self {
            scores: scores.collect(),
            coins: ours.ledger.total.coins.saturating_sub(on_disk.ledger.total.coins),
            games: ours.ledger.plays().saturating_sub(on_disk.ledger.plays()),
            files: files.into(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.scores.is_empty() && self.coins == 0 && self.games == 0
    }

    pub fn score_ids(&self) -> Vec<u64> {
        self.scores.iter().map(|(id, _)| *id).collect()
    }
}

/// `1 score (GAME 9 by ZOE), 2 coins, 1 game, the changes to scores.dat, ledger.dat`
impl fmt::Display for Unsaved {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let named: Vec<_> = self.scores.iter().take(MOST_NAMED).map(|(_, it)| &**it).collect();
        let scores =
            format!("{} ({})", counted(self.scores.len() as u64, "score"), named.join(", "));
        let (replays, records): (Vec<_>, Vec<_>) =
            self.files.iter().map(String::as_str).partition(|file| file.starts_with("replays"));
        let parts = [
            (!self.scores.is_empty()).then_some(scores),
            (self.coins > 0).then(|| counted(self.coins, "coin")),
            (self.games > 0).then(|| counted(self.games, "game")),
            (!replays.is_empty()).then(|| counted(replays.len() as u64, "replay")),
            (!records.is_empty()).then(|| format!("the changes to {}", records.join(", "))),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}
