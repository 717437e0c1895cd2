//! Takes names and addresses out of text that is to be sent to strangers.

use std::fs;
use std::net::IpAddr;

use crate::config::Config;

const REMOVED: &str = "[removed]";
/// A path anywhere else may have a person's name in it.
const PUBLIC_FOLDERS: [&str; 7] =
    ["/dev/", "/sys/", "/proc/", "/boot/", "/run/cabinet", "/usr/", "/var/lib/cabinet"];
const PUBLIC_CONFIG: &str = crate::daemon::paths::SYSTEM_CONFIG;

pub struct Redactor {
    /// The longest first. Each goes wherever it stands as whole words.
    names: Vec<String>,
}

impl Redactor {
    pub fn new(config: &Config, mut names: Vec<String>) -> Self {
        names.extend(config.and_scheduled().flat_map(|config| {
            let tracks =
                config.sound.tracks.keys().filter(|it| !crate::games::sounds::has_track(it));
            tracks.chain([&config.cabinet.name]).chain(&config.scores.event).cloned()
        }));
        names.extend(config.named_files().iter().map(|file| file.path.display().to_string()));
        names.push(rustix::system::uname().nodename().to_string_lossy().into());
        let homes = fs::read_dir("/home").into_iter().flatten().flatten();
        names.extend(homes.map(|home| home.file_name().to_string_lossy().into()));
        names.extend(["USER", "SUDO_USER"].into_iter().flat_map(std::env::var));
        names.retain(|name| !["", "root", "cabinet"].contains(&name.as_str()));
        names.sort_by_key(|name| std::cmp::Reverse(name.len()));
        Self { names }
    }

    pub fn apply(&self, text: &str) -> String {
        let text = self.names.iter().fold(text.to_owned(), |text, name| without(&text, name));
        let is_gap = |c: char| c.is_whitespace() || "\"'`(),;=<>".contains(c);
        let word = |piece: &str| {
            let word = piece.trim_end_matches(is_gap).trim_end_matches(['.', ':']);
            if is_private(word) { piece.replacen(word, REMOVED, 1) } else { piece.into() }
        };
        text.split_inclusive(is_gap).map(word).collect()
    }
}

/// Whatever a message quotes may be the owner's own words, from an earlier config.
pub fn without_quotations(text: &str) -> String {
    let line = |line: &str| {
        let part = |(index, part)| if index % 2 == 1 { REMOVED } else { part };
        line.split('"').enumerate().map(part).collect::<Vec<_>>().join("\"")
    };
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}

fn without(text: &str, name: &str) -> String {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let (mut kept, mut from) = (String::new(), 0);
    for (at, _) in text.match_indices(name) {
        if !text[..at].ends_with(is_in_word) && !text[at + name.len()..].starts_with(is_in_word) {
            kept.extend([&text[from..at], REMOVED]);
            from = at + name.len();
        }
    }
    kept + &text[from..]
}

fn is_private(word: &str) -> bool {
    let is_hardware_address = word.split(':').count() == 6
        && word.split(':').all(|pair| pair.len() == 2 && u8::from_str_radix(pair, 16).is_ok());
    let is_public_path =
        word == PUBLIC_CONFIG || PUBLIC_FOLDERS.iter().any(|it| word.starts_with(it));
    is_hardware_address
        || word.parse::<IpAddr>().is_ok()
        || word.parse::<std::net::SocketAddr>().is_ok()
        || word.split_once('@').is_some_and(|(_, domain)| domain.contains('.'))
        || (word.len() > 1 && word.starts_with('/') && !is_public_path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_addresses_go_and_what_finds_a_fault_stays() {
        let redactor = Redactor { names: vec!["Ann's Pad".into(), "pi".into()] };
        let text = "gamepad \"Ann's Pad\" at /dev/input/event3 (a4:53:85:0b:12:ff), pin 4 of pi: \
                    192.168.1.7, fe80::1; ann@example.org /srv/ann/logo.png: 1280x720@60D 6.12.47";
        assert_eq!(
            redactor.apply(text).replace(REMOVED, "#"),
            "gamepad \"#\" at /dev/input/event3 (#), pin 4 of #: #, #; # #: 1280x720@60D 6.12.47"
        );
    }
}
