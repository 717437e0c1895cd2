//! Detects when a file has been saved: its writer has closed it, and no change has followed.
//!
//! Editors replace files, so a watch on the file alone would go stale. The watches are on the
//! folders of the file and of each symbolic link on the way to it, and follow when those change.
//! If the file is a folder, a save of anything in it counts.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};

use crate::daemon::file_version::FileVersion;

/// Longer than the gaps between the steps of one save.
pub const QUIET: Duration = Duration::from_millis(250);
/// Some changes are never followed by a close, such as `truncate(2)`.
const UNCLOSED_TIMEOUT: Duration = Duration::from_secs(60);
/// How often to poll when the kernel refuses a watch, as it does past its limits.
const POLL_PERIOD: Duration = Duration::from_millis(750);
/// The kernel's own limit.
const MOST_LINKS: usize = 40;

pub struct FileWatcher {
    path: PathBuf,
    /// Files that the config names. If the kernel refuses to watch these, they are not polled.
    related: Vec<PathBuf>,
    inotify: Option<OwnedFd>,
    /// Each watch, with the name in its folder that matters, or no name if all do.
    watches: Vec<(i32, OsString)>,
    must_poll: bool,
    /// For detecting changes while polling.
    version: FileVersion,
    last_change: Option<Instant>,
    is_open: bool,
}

impl FileWatcher {
    pub fn new(path: &Path) -> Self {
        Self::with(path, inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok())
    }

    pub fn with(path: &Path, inotify: Option<OwnedFd>) -> Self {
        let mut file_watcher = Self {
            path: absolute(path),
            related: Vec::new(),
            inotify,
            watches: Vec::new(),
            must_poll: false,
            version: FileVersion::of(path),
            last_change: None,
            is_open: false,
        };
        file_watcher.update_watches();
        file_watcher
    }

    /// From now on, a save of one of these counts too.
    pub fn set_related<'a>(&mut self, paths: impl Iterator<Item = &'a PathBuf>) {
        self.related = paths.map(|path| absolute(path)).collect();
        self.update_watches();
    }

    pub fn related_versions(&self) -> Vec<FileVersion> {
        self.related.iter().map(|path| FileVersion::of(path)).collect()
    }

    /// Blocks until the file has been saved, or returns `true` as soon as `other` is readable.
    pub fn wait_for_save_or(&mut self, other: BorrowedFd) -> bool {
        loop {
            if self.is_saved() {
                return false;
            }
            let timeout = self.time_to_save().or(self.must_poll.then_some(POLL_PERIOD));
            let timeout = timeout.and_then(|timeout| Timespec::try_from(timeout).ok());
            let changes = self.inotify.as_ref().map_or(other, AsFd::as_fd);
            let mut fds = [other, changes].map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
            if poll(&mut fds, timeout.as_ref()).is_ok() && !fds[0].revents().is_empty() {
                return true;
            }
        }
    }

    /// Reports a save, once, without waiting for one.
    pub fn is_saved(&mut self) -> bool {
        self.has_changed();
        let is_saved = self.time_to_save() == Some(Duration::ZERO);
        if is_saved {
            (self.last_change, self.is_open) = (None, false);
        }
        is_saved
    }

    /// How long it is until the last change counts as a save.
    fn time_to_save(&self) -> Option<Duration> {
        let timeout = if self.is_open { UNCLOSED_TIMEOUT } else { QUIET };
        self.last_change.map(|change| timeout.saturating_sub(change.elapsed()))
    }

    /// Whether the file has changed since the last save was reported.
    pub fn has_changed(&mut self) -> bool {
        let has_events = self.read_events();
        if has_events || (self.must_poll && self.version != FileVersion::of(&self.path)) {
            self.version = FileVersion::of(&self.path);
            self.update_watches();
            self.last_change = Some(Instant::now());
        }
        self.last_change.is_some()
    }

    fn read_events(&mut self) -> bool {
        let Some(inotify) = &self.inotify else { return false };
        let mut buffer = [MaybeUninit::uninit(); 4096];
        let (mut events, mut any) = (inotify::Reader::new(inotify, &mut buffer), false);
        while let Ok(event) = events.next() {
            let name = event.file_name().map(|name| OsStr::from_bytes(name.to_bytes()));
            let is_ours = |(watch, ours): &(i32, OsString)| {
                *watch == event.wd() && name.is_none_or(|name| name == ours || ours.is_empty())
            };
            if self.watches.iter().any(is_ours)
                || event.events().contains(ReadFlags::QUEUE_OVERFLOW)
            {
                any = true;
                if !event.events().contains(ReadFlags::ATTRIB) {
                    self.is_open = event.events().contains(ReadFlags::MODIFY);
                }
            }
        }
        any
    }

    fn update_watches(&mut self) {
        self.must_poll = self.inotify.is_none();
        let Some(inotify) = &self.inotify else { return };
        let writes = WatchFlags::MODIFY | WatchFlags::CLOSE_WRITE | WatchFlags::ATTRIB;
        let names = WatchFlags::CREATE | WatchFlags::DELETE | WatchFlags::MOVE;
        let flags = writes | names | WatchFlags::MOVE_SELF | WatchFlags::EXCL_UNLINK;

        let old = std::mem::take(&mut self.watches);
        let watch_points = watch_points(&self.path);
        let others: Vec<_> =
            self.related.iter().flat_map(|path| self::watch_points(path)).collect();
        for point in watch_points.iter().chain(&others) {
            let (Some(folder), Some(name)) = (point.parent(), point.file_name()) else { continue };
            match inotify::add_watch(inotify, folder, flags) {
                Ok(watch) => self.watches.push((watch, name.into())),
                Err(_) => self.must_poll |= watch_points.contains(point),
            }
        }
        // A write through a hard link or a bind mount shows only on the file itself.
        let is_folder = self.path.is_dir();
        if is_folder || self.path.is_file() {
            let watch =
                inotify::add_watch(inotify, &self.path, if is_folder { flags } else { writes });
            self.watches.extend(watch.map(|watch| (watch, OsString::new())));
        }
        for (watch, _) in old {
            if !self.watches.iter().any(|(kept, _)| *kept == watch) {
                // It fails if the kernel has already dropped the watch with its file.
                let _ = inotify::remove_watch(inotify, watch);
            }
        }
        // A link on the path may have changed again before these watches were added.
        self.must_poll |= watch_points != self::watch_points(&self.path);
    }
}

/// Each symbolic link on the way to a file, then the file or the first name that is missing.
fn watch_points(path: &Path) -> Vec<PathBuf> {
    let (mut watch_points, mut reached, mut rest) = (Vec::new(), PathBuf::new(), path.to_owned());
    while watch_points.len() < MOST_LINKS {
        let mut components = rest.components();
        let Some(step) = components.next().map(|name| reached.join(name)) else { break };
        rest = components.as_path().into();
        if let Ok(target) = fs::read_link(&step) {
            rest = target.join(rest);
            watch_points.push(step);
        } else if step.is_dir() && rest.components().next().is_some() {
            reached = step;
        } else {
            watch_points.push(step);
            break;
        }
    }
    watch_points
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.into())
}
