//! Detects when a device node is added, is removed or changes its permissions.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::fs::inotify::{self, CreateFlags, WatchFlags};

pub struct Hotplug(OwnedFd);

impl Hotplug {
    pub fn start() -> Option<Self> {
        let hotplug = Self(inotify::init(CreateFlags::NONBLOCK | CreateFlags::CLOEXEC).ok()?);
        hotplug.watch_folders();
        Some(hotplug)
    }

    /// Whether anything has changed since the last call. Which node it was does not matter:
    /// looking at them all is cheap, and cannot miss one.
    pub fn take_changes(&self) -> bool {
        let (mut events, mut changed) = ([0; 1024], false);
        while rustix::io::read(&self.0, &mut events).is_ok_and(|length| length > 0) {
            changed = true;
        }
        if changed {
            self.watch_folders();
        }
        changed
    }

    fn watch_folders(&self) {
        // ATTRIB, because udev sets a node's group after the kernel has made it.
        let changes = WatchFlags::CREATE | WatchFlags::DELETE | WatchFlags::ATTRIB;
        for folder in ["/dev", "/dev/input"] {
            // /dev/input exists only while it has a node, and the watch on /dev reports its
            // creation.
            let _ = inotify::add_watch(&self.0, folder, changes);
        }
    }
}

impl AsFd for Hotplug {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
