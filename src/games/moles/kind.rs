//! What comes out of a hole. Classic has only plain moles.

use serde::Serialize;

use crate::engine::Millis;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Plain,
    Helmet,
    Gold,
    Hedgehog,
}

impl Kind {
    pub const fn points(self) -> u32 {
        [1, 3, 5, 0][self as usize]
    }

    /// Its time up, in percent of a plain mole's.
    pub const fn stay(self) -> Millis {
        [100, 140, 65, 110][self as usize]
    }
}
