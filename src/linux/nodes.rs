//! Device nodes: which there are, and why one will not open.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::control::finding::{Finding, Part};
use crate::os::users::group_id;

/// A kind of device, whose nodes are a prefix and a number.
#[derive(Clone, Copy)]
pub struct Class {
    pub part: Part,
    folder: &'static str,
    prefix: &'static str,
    /// The group that udev gives its nodes to.
    pub group: &'static str,
}

pub const SCREENS: Class =
    Class { part: Part::Screen, folder: "/dev", prefix: "fb", group: "video" };
pub const CARDS: Class =
    Class { part: Part::Screen, folder: "/dev/dri", prefix: "card", group: "video" };
pub const INPUTS: Class =
    Class { part: Part::Inputs, folder: "/dev/input", prefix: "event", group: "input" };
pub const GPIO_CHIPS: Class =
    Class { part: Part::Gpio, folder: "/dev", prefix: "gpiochip", group: "gpio" };
pub const SOUND_CARDS: Class =
    Class { part: Part::Sound, folder: "/dev/snd", prefix: "controlC", group: "audio" };

impl Class {
    /// In the order of their numbers.
    pub fn nodes(self) -> Vec<PathBuf> {
        let paths = fs::read_dir(self.folder).into_iter().flatten().flatten().map(|e| e.path());
        let mut numbered: Vec<_> =
            paths.filter_map(|path| Some((self.number(&path)?, path))).collect();
        numbered.sort();
        numbered.into_iter().map(|(_, path)| path).collect()
    }

    pub fn number(self, node: &Path) -> Option<u32> {
        node.file_name()?.to_str()?.strip_prefix(self.prefix)?.parse().ok()
    }

    pub fn cannot_open(self, node: &Path, error: &io::Error) -> Finding {
        let (summary, group) = (format!("cannot open {}: {error}", node.display()), self.group);
        let cure = if error.kind() != io::ErrorKind::PermissionDenied {
            "check its cable, and see what `sudo dmesg` says of it".to_owned()
        } else if self.group_may_use(node) {
            format!("join its group and log in again: sudo usermod -aG {group} {}", own_name())
        } else {
            self.give_to_group(node)
        };
        Finding::fault(self.part, summary, cure)
    }

    pub fn group_may_use(self, node: &Path) -> bool {
        let owned = |node: fs::Metadata| Some(node.gid()) == group_id(self.group);
        fs::metadata(node).is_ok_and(|node| node.mode() & 0o060 == 0o060 && owned(node))
    }

    pub fn give_to_group(self, node: &Path) -> String {
        let (group, node) = (self.group, node.display());
        format!("give it to its group: sudo chgrp {group} {node} && sudo chmod g+rw {node}")
    }
}

fn own_name() -> String {
    std::env::var("USER").unwrap_or_else(|_| "$USER".into())
}

/// A name that a device chose for itself, made safe to print.
pub fn one_line(name: &str) -> String {
    let words = name.split(|c: char| c.is_control() || c.is_whitespace()).filter(|w| !w.is_empty());
    words.collect::<Vec<_>>().join(" ")
}
