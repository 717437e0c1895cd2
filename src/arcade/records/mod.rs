//! What the cabinet keeps through a power cut.

mod adjustments;
mod books;
mod in_force;
mod ledger;
mod scores;
mod shared;
mod table;
mod takings;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};

pub use self::adjustments::Adjustments;
pub use self::books::{Books, Host};
pub use self::in_force::{InForce, TableKey};
pub use self::ledger::{Collection, Days, Finish, Ledger, LedgerEdit};
pub use self::scores::{Listed, Period, Scores};
pub use self::shared::Shared;
pub use self::table::{Entry, Placing, Table};
pub use self::takings::{Figures, Takings};
use crate::games::{self, Replay};

/// Past either limit, the replays of the lowest ranks go first. Their scores stay.
const MOST_REPLAYS: usize = 200;
const MOST_REPLAY_BYTES: usize = 2 << 20;
/// Begins the name of the one replay that each game may keep for a bug report.
const CRASH_PREFIX: &str = "crash-";

/// Scripts by file name.
pub type Replays = BTreeMap<String, Arc<str>>;

/// A clone is cheap.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    pub scores: Shared<Scores>,
    pub ledger: Ledger,
    pub days: Shared<Days>,
    pub adjustments: Adjustments,
    #[serde(skip)]
    pub replays: Shared<Replays>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ScoreEdit {
    Remove {
        game: String,
        rank: usize,
        board: Option<u8>,
        period: Period,
        /// The entry that had that rank when the client looked. Ranks may have moved since.
        id: Option<u64>,
    },
    Reset {
        game: Option<String>,
    },
}

impl Saved {
    /// The ledger, open at the page for that time.
    fn ledger_at(&mut self, now: DateTime) -> &mut Ledger {
        self.ledger.turn_to(&now.date().to_string(), &mut self.days);
        self.ledger.hour = now.hour() as u8;
        &mut self.ledger
    }

    /// Returns the ledger as it was just before, from which a command tells what it has done.
    pub fn edit_ledger(&mut self, edit: LedgerEdit, now: DateTime) -> Ledger {
        let before = self.ledger.clone();
        let time = format!("{} {:02}:{:02}", now.date(), now.hour(), now.minute());
        self.ledger_at(now).edit(edit, time);
        before
    }

    fn attach_replay(&mut self, placing: Placing, replay: &Replay) {
        let name = format!("{}-{}.script", replay.game, placing.id);
        self.scores.copies_of(placing.id).for_each(|entry| entry.replay = Some(name.clone()));
        self.replays.insert(name, replay.to_string().into());
    }

    /// Returns the name that it is kept under.
    fn keep_crash(&mut self, replay: &Replay) -> String {
        let name = format!("{CRASH_PREFIX}{}.script", replay.game);
        self.replays.insert(name.clone(), replay.to_string().into());
        name
    }

    pub fn edit_scores(
        &mut self,
        edit: &ScoreEdit,
        in_force: &InForce,
        today: &str,
    ) -> Result<(), String> {
        if let ScoreEdit::Remove { game, .. } | ScoreEdit::Reset { game: Some(game) } = edit {
            games::named(game)?;
        }
        match *edit {
            ScoreEdit::Remove { ref game, rank, board, period, id } => {
                let by_rank = || self.scores.id_at(in_force, today, (game, board), period, rank);
                let id = id.map_or_else(by_rank, Ok)?;
                self.scores.remove(game, id)?;
            }
            ScoreEdit::Reset { ref game } => self.scores.reset(game.as_deref(), in_force),
        }
        self.trim_replays();
        Ok(())
    }

    /// Forgets the replays that are neither a score's nor a bug report.
    pub fn forget_orphans(&mut self) {
        let named: BTreeSet<_> = self.scores.replays_by_worth().into_iter().collect();
        self.replays.retain(|name, _| named.contains(&**name) || name.starts_with(CRASH_PREFIX));
    }

    /// Drops the replays that the scores no longer name or have no room for.
    fn trim_replays(&mut self) {
        let (mut kept, mut bytes) = (BTreeSet::new(), 0);
        for name in self.scores.replays_by_worth() {
            let Some(script) = self.replays.get(name).filter(|_| !kept.contains(name)) else {
                continue;
            };
            if kept.len() < MOST_REPLAYS && bytes + script.len() <= MOST_REPLAY_BYTES {
                bytes += script.len();
                kept.insert(name.to_owned());
            }
        }
        for entry in self.scores.entries_mut() {
            entry.replay.take_if(|name| !kept.contains(name));
        }
        self.forget_orphans();
    }
}
