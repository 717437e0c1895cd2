//! Files that the owner can read, and the service cannot.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use nix::unistd::{Group, User};

use crate::config::Config;
use crate::daemon::paths::{SYSTEM_CONFIG, is_same_file};

pub const CURE: &str = "move it into /etc/cabinet, and run: sudo chmod -R a+rX /etc/cabinet";
/// The unit gives the service these folders empty.
const PRIVATE_FOLDERS: [&str; 2] = ["/tmp", "/var/tmp"];

/// A sentence for each such file that `config` names, if `file` is the installed service's config.
pub fn unreadable_files(config: &Config, file: &Path) -> Vec<String> {
    let user = User::from_name("cabinet").ok().flatten();
    let Some(user) = user.filter(|_| is_same_file(file, SYSTEM_CONFIG.as_ref())) else {
        return Vec::new();
    };
    let others =
        ["video", "input", "gpio", "audio"].into_iter().flat_map(Group::from_name).flatten();
    let groups: Vec<_> = others.map(|it| it.gid).chain([user.gid]).map(|it| it.as_raw()).collect();
    let mut faults = Vec::new();
    for named in config.named_files() {
        let inside = fs::read_dir(&named.path).into_iter().flatten().flatten().map(|it| it.path());
        let mut paths = [named.path.clone()].into_iter().chain(inside);
        if let Some(reason) = paths.find_map(|path| obstacle(&path, user.uid.as_raw(), &groups)) {
            faults.push(format!(
                "the service cannot read {:?} ({}): {reason}",
                named.path, named.keys[0]
            ));
        }
    }
    faults
}

fn obstacle(path: &Path, user: u32, groups: &[u32]) -> Option<String> {
    const READ: u32 = 4;
    const ENTER: u32 = 1;
    let lacks = |path: &Path, rights: u32| {
        fs::metadata(path).is_ok_and(|it| {
            let shift = if it.uid() == user {
                6
            } else if groups.contains(&it.gid()) {
                3
            } else {
                0
            };
            (it.mode() >> shift) & rights != rights
        })
    };
    // A link must be reached, and then so must its target.
    let (named, real) = (std::path::absolute(path).ok()?, path.canonicalize().ok()?);
    let folders = || named.ancestors().skip(1).chain(real.ancestors().skip(1));
    let closed = folders().filter(|folder| lacks(folder, ENTER)).last();
    let closed =
        closed.or(lacks(&real, if real.is_dir() { READ | ENTER } else { READ }).then_some(&*real));
    match (closed, folders().find(|it| PRIVATE_FOLDERS.map(Path::new).contains(it))) {
        (Some(closed), _) => Some(format!("{closed:?} is closed to the user cabinet")),
        (None, private) => {
            private.map(|folder| format!("it has a {} of its own", folder.display()))
        }
    }
}
