//! What is in the files that the config names. The host reads them into it.

use super::owner_text::OwnerText;

#[derive(Clone, Debug, Default)]
pub struct OwnerFiles {
    pub text: OwnerText,
    /// Why a file that the config names is not in use.
    pub faults: Vec<String>,
}
