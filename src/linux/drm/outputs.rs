//! Which graphics cards there are, and what is plugged into them, as sysfs says. Nothing is opened
//! to find out: whoever opens a card first takes it from the console.

use std::fs;
use std::path::{Path, PathBuf};

use crate::linux::nodes::CARDS;

/// A connector with a screen on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    pub card: PathBuf,
    /// Such as `HDMI-A-1`.
    pub name: String,
}

impl Output {
    /// A panel on a ribbon cable, which is the one that a touchscreen covers.
    pub fn is_built_in(&self) -> bool {
        !["HDMI", "DP-", "DVI", "VGA", "Composite"].iter().any(|kind| self.name.starts_with(kind))
    }

    /// The depth that the kernel chose for the card's framebuffer, which suits the board.
    pub fn usual_bits(&self) -> Option<u32> {
        let framebuffer = entries(&folder_of(&self.card).join("device/graphics")).next()?;
        fs::read_to_string(framebuffer.join("bits_per_pixel")).ok()?.trim().parse().ok()
    }
}

/// Those of one card, or of all. Built-in panels come first, and of those the later connector.
pub fn connected(card: Option<&Path>) -> Vec<Output> {
    let mut outputs = Vec::new();
    for card in CARDS.nodes().into_iter().filter(|node| card.is_none_or(|card| card == node)) {
        for connector in entries(&folder_of(&card)) {
            let status = fs::read_to_string(connector.join("status")).unwrap_or_default();
            let name = connector.file_name().and_then(|name| name.to_str()?.split_once('-'));
            let name = name.filter(|it| status == "connected\n" && !it.1.starts_with("Writeback"));
            outputs.extend(name.map(|(_, name)| Output { card: card.clone(), name: name.into() }));
        }
    }
    outputs.sort_by(|one, other| match [one, other].map(Output::is_built_in) {
        [true, true] => other.name.cmp(&one.name),
        [one_is, other_is] => other_is.cmp(&one_is).then(one.name.cmp(&other.name)),
    });
    outputs
}

/// The card behind a framebuffer, given that one's folder in sysfs.
pub fn card_of(framebuffer: &Path) -> Option<PathBuf> {
    let names: Vec<_> = entries(&framebuffer.join("device/drm")).collect();
    let is_named = |card: &PathBuf| names.iter().any(|it| it.file_name() == card.file_name());
    CARDS.nodes().into_iter().find(is_named)
}

fn folder_of(card: &Path) -> PathBuf {
    Path::new("/sys/class/drm").join(card.file_name().unwrap_or_default())
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
