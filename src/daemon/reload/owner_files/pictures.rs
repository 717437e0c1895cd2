//! The owner's pictures.

use super::{load, not_used};
use crate::config::{Config, OwnerPictures};
use crate::engine::paint::Logo;

/// In bytes.
const LARGEST_LOGO: usize = 8 << 20;

pub fn read_into(config: &mut Config) {
    let Some(path) = &config.cabinet.logo else { return };
    match load(path, LARGEST_LOGO, Logo::from_png) {
        Ok(logo) => config.owner_files.pictures = OwnerPictures { logo: Some(logo) },
        Err(cause) => config.owner_files.faults.push(not_used("cabinet.logo", path, &cause)),
    }
}
