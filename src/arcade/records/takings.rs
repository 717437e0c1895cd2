//! What was paid and played over some time: in all, on one day, or in one hour.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::engine::Millis;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Takings {
    /// All the cash taken.
    pub coins: u64,
    /// Those that went in during free play, and so gave no credit.
    pub free_play_coins: u64,
    /// Those that paid for a game that was cut short, and became credit again.
    pub refunded_coins: u64,
    /// Pulses that never made up a coin.
    pub lapsed_pulses: u64,
    /// Credits that no coin paid for: those that the owner gave, and those of `credits.bonus`.
    #[serde(skip_serializing_if = "is_zero")]
    pub service_credits: u64,
    #[serde(skip_serializing_if = "is_zero")]
    pub bonus_credits: u64,
    /// Credits that paid for a game that has ended. Format 1 did not count them.
    #[serde(skip_serializing_if = "is_zero")]
    pub spent_credits: u64,
    /// Credits that the owner took away.
    #[serde(skip_serializing_if = "is_zero")]
    pub cleared_credits: u64,
    pub games: BTreeMap<String, Tally>,
    /// A day's figures for each hour that had any, in order. Format 1 did not keep them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hours: Vec<(u8, Figures)>,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

/// The figures that are also kept by the hour and the collection. There are up to 9,600 hours, so
/// each is stored as a bare list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Figures(pub [u64; 5]);

impl Figures {
    pub const NAMES: [&str; 5] =
        ["coins", "plays", "service_credits", "bonus_credits", "spent_credits"];

    pub fn coins(self) -> u64 {
        self.0[0]
    }

    pub fn plays(self) -> u64 {
        self.0[1]
    }

    /// The credits that no coin paid for, each with its name for the owner.
    pub fn given(self) -> impl Iterator<Item = (&'static str, u64)> {
        [("service credit", self.0[2]), ("bonus credit", self.0[3])].into_iter()
    }

    pub fn named(self) -> impl Iterator<Item = (&'static str, u64)> {
        Self::NAMES.into_iter().zip(self.0)
    }

    pub fn plus(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index].saturating_add(other.0[index])))
    }

    pub fn minus(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index].saturating_sub(other.0[index])))
    }
}

impl Takings {
    pub fn plays(&self) -> u64 {
        self.games.values().map(|tally| tally.plays).fold(0, u64::saturating_add)
    }

    pub fn figures(&self) -> Figures {
        let Self { coins, service_credits, bonus_credits, spent_credits, .. } = *self;
        Figures([coins, self.plays(), service_credits, bonus_credits, spent_credits])
    }

    pub(super) fn add_to_hour(&mut self, hour: u8, more: Figures) {
        match self.hours.binary_search_by_key(&hour, |(hour, _)| *hour) {
            Ok(index) => self.hours[index].1 = self.hours[index].1.plus(more),
            Err(_) if more == Figures::default() => {}
            Err(index) => {
                self.hours.reserve_exact(1);
                self.hours.insert(index, (hour, more));
            }
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    pub plays: u64,
    /// Those that ended because nobody was there.
    pub abandoned: u64,
    /// Those that the cabinet ended, through no doing of the player's.
    pub cut_short: u64,
    /// Those of them whose length and score are not known, which the means leave out.
    pub(super) unmeasured: u64,
    pub total_ms: Millis,
    pub total_score: u64,
    pub best_score: u32,
}

impl Tally {
    fn measured(&self) -> u64 {
        self.plays.saturating_sub(self.unmeasured).max(1)
    }

    pub fn mean_seconds(&self) -> u64 {
        (self.total_ms / self.measured()).saturating_add(500) / 1000
    }

    pub fn mean_score(&self) -> u64 {
        self.total_score / self.measured()
    }
}
