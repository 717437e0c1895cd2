//! The owner's pictures.

use crate::engine::paint::Logo;

#[derive(Clone, Debug, Default)]
pub struct OwnerPictures {
    pub logo: Option<Logo>,
}
