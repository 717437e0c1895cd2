//! What the cabinet keeps through a power cut, and the requests that keep it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::adjustments::Adjustments;
use super::ledger::{Days, Ledger};
use super::scores::{Period, Placing, Scores, TableKey};
use super::shared::Shared;
use crate::config::Config;
use crate::engine::sound::Cue;
use crate::games::{self, Round};

/// Past either limit, the replays of the lowest ranks go first. Their scores stay.
const MOST_REPLAYS: usize = 200;
const MOST_REPLAY_BYTES: usize = 2 << 20;
/// Begins the name of the one replay that each game may keep for a bug report.
pub const CRASH_PREFIX: &str = "crash-";

/// Something for the host to do.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Sound(Cue),
    SaveScores(Scores),
    SaveLedger(Ledger),
    SaveDays(Days),
    SaveReplay {
        name: String,
        script: String,
    },
    DropReplay {
        name: String,
    },
    SaveAdjustments(Adjustments),
    /// To be answered through `Arcade::set_address`.
    FindAddress,
    ShutDown,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Saved {
    pub scores: Shared<Scores>,
    pub ledger: Ledger,
    pub days: Shared<Days>,
    pub adjustments: Adjustments,
    /// Scripts by name.
    pub replays: Shared<BTreeMap<String, String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ScoreEdit {
    Remove { game: String, rank: usize, board: Option<u8>, period: Period },
    Reset { game: Option<String> },
}

impl Saved {
    /// Enters a finished round in its table, with its replay, if it is good enough.
    pub(super) fn record(
        &mut self,
        table: TableKey,
        round: &dyn Round,
        date: &str,
        keep: usize,
        saves: &mut Vec<Effect>,
    ) -> Option<Placing> {
        let placing = self.scores.add(table, round.score(), date, keep)?;
        if let Some(replay) = round.replay() {
            let (name, script) =
                (format!("{}-{}.script", replay.game, placing.id), replay.to_string());
            self.scores.copies_of(placing.id).for_each(|entry| entry.replay = Some(name.clone()));
            self.replays.insert(name.clone(), script.clone());
            // The replay goes first, so that a power cut never leaves a score naming a missing one.
            saves.push(Effect::SaveReplay { name, script });
        }
        self.save_scores(saves);
        Some(placing)
    }

    pub(super) fn sign(&mut self, placing: Placing, initials: &str, saves: &mut Vec<Effect>) {
        self.scores.copies_of(placing.id).for_each(|entry| entry.initials = initials.into());
        self.save_scores(saves);
    }

    pub fn edit_scores(
        &mut self,
        edit: &ScoreEdit,
        config: &Config,
    ) -> Result<Vec<Effect>, String> {
        if let ScoreEdit::Remove { game, .. } | ScoreEdit::Reset { game: Some(game) } = edit {
            games::named(game)?;
        }
        match edit {
            ScoreEdit::Remove { game, rank, board, period } => {
                self.scores.remove(config, game, *board, *period, *rank)?
            }
            ScoreEdit::Reset { game } => self.scores.reset(game.as_deref()),
        }
        let mut saves = Vec::new();
        self.save_scores(&mut saves);
        Ok(saves)
    }

    /// Saves the scores, and then drops the replays that they no longer name or have no room for.
    fn save_scores(&mut self, saves: &mut Vec<Effect>) {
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
        kept.extend(self.replays.keys().filter(|name| name.starts_with(CRASH_PREFIX)).cloned());
        saves.push(Effect::SaveScores(Scores::clone(&self.scores)));
        self.replays.retain(|name, _| {
            saves.extend((!kept.contains(name)).then(|| Effect::DropReplay { name: name.clone() }));
            kept.contains(name)
        });
    }
}
