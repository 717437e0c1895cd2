//! Keeps the keyboards from the console while the service is between runs.
//!
//! A grab lasts as long as any copy of its descriptor, so systemd is given one of each. It hands
//! them to the next run after a crash, and closes them when the service is stopped.

#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::os::fd::{AsFd, FromRawFd, OwnedFd};
use std::path::Path;
use std::sync::{LazyLock, Mutex};

use sd_notify::NotifyState::{FdName, FdStore, FdStoreRemove};

use super::ioctl::{self, Set};

/// The last run's, by the name of their node.
static INHERITED: LazyLock<Mutex<BTreeMap<String, OwnedFd>>> = LazyLock::new(|| {
    let passed = sd_notify::listen_fds_with_names().into_iter().flatten();
    // SAFETY: systemd opened these for this very process, and nothing else in it takes them.
    Mutex::new(passed.map(|(fd, name)| (name, unsafe { OwnedFd::from_raw_fd(fd) })).collect())
});

/// Ends the last run's grab of this node, if it had one.
pub fn release_inherited(node: &Path) {
    let name = name_of(node);
    if let Some(device) = INHERITED.lock().ok().and_then(|mut all| all.remove(name)) {
        // This fails only if the device has gone, and its grab with it.
        let _ = ioctl::set(&device, Set::InputGrab, 0);
        let _ = sd_notify::notify(&[FdStoreRemove, FdName(name)]);
    }
}

/// Gives systemd a copy of the descriptor, which it closes itself if the device is unplugged.
/// Without systemd this does nothing.
pub fn store_fd(node: &Path, device: impl AsFd) {
    let name = FdName(name_of(node));
    let _ = sd_notify::notify(&[FdStoreRemove, name.clone()]);
    let _ = sd_notify::notify_with_fds(&[FdStore, name], &[device.as_fd()]);
}

fn name_of(node: &Path) -> &str {
    node.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}
