//! What is known of each device, in the same words for the journal, `status` and `doctor`.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    Board,
    Config,
    Service,
    Screen,
    Inputs,
    Gpio,
    Sound,
    Storage,
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub part: Part,
    pub summary: String,
    /// Only a fault has one.
    pub cure: Option<String>,
    /// For what works, but probably not as the owner wants.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub advice: Option<String>,
}

impl Finding {
    pub fn fine(part: Part, summary: impl Into<String>) -> Self {
        Self { part, summary: summary.into(), cure: None, advice: None }
    }

    pub fn warning(part: Part, summary: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { advice: Some(advice.into()), ..Self::fine(part, summary) }
    }

    pub fn fault(part: Part, summary: impl Into<String>, cure: impl Into<String>) -> Self {
        Self { cure: Some(cure.into()), ..Self::fine(part, summary) }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.part, self.summary)?;
        self.cure.iter().try_for_each(|cure| write!(f, "; {cure}"))
    }
}

impl std::error::Error for Finding {}
