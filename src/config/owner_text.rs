//! The words that players read.

use super::sections::General;
use crate::engine::words::Words;
use crate::games::words;

#[derive(Clone, Debug, Default)]
pub struct OwnerText {
    pub words: Words,
}

impl OwnerText {
    /// Before any file of the owner's is read.
    pub(super) fn built_in(cabinet: &General) -> Self {
        Self { words: words::in_language(&cabinet.language) }
    }
}
