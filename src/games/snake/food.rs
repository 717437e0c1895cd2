//! What a snake eats.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FoodKind {
    Rabbit,
    Goose,
    Egg,
    Swan,
    Flamingo,
    Peacock,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Normal,
    Exotic,
    UltraExotic,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Food {
    pub kind: FoodKind,
    pub points: u32,
    pub growth: u32,
    /// Its share of the sum of all the foods' chances.
    pub chance: u32,
}

impl FoodKind {
    pub const fn class(self) -> Class {
        match self {
            Self::Rabbit | Self::Goose | Self::Egg => Class::Normal,
            Self::Swan | Self::Flamingo => Class::Exotic,
            Self::Peacock => Class::UltraExotic,
        }
    }

    /// This food as it is unless the owner says otherwise.
    pub const fn usual(self) -> Food {
        let (points, growth, chance) = match self.class() {
            Class::Normal => (10, 1, 25),
            Class::Exotic => (20, 2, 10),
            Class::UltraExotic => (30, 3, 5),
        };
        Food { kind: self, points, growth, chance }
    }
}
