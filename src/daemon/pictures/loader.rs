//! Works a [`Library`] on a thread of its own, so that the loop never waits for a picture.

use std::os::fd::AsFd;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{io, thread};

use crossbeam_channel::Receiver;

use super::Library;
use crate::arcade::{Arcade, OwnerPictures, PictureSources, PrefetchKey, WantedPictures};
use crate::daemon::reload::FileWatcher;
use crate::os::latest::{self, LatestSender};
use crate::os::{pollable, priority};

/// The longest that the first frame, or the answer to a reload, is held back for the logo.
const LOGO_PATIENCE: Duration = Duration::from_secs(1);

/// The event loop's handle. It has no thread until a picture is configured.
pub struct Loader {
    temporary_folder: PathBuf,
    thread: Option<Channels>,
    /// That of the arcade at the last request.
    key: Option<PrefetchKey>,
    requests_sent: u64,
    /// The first request whose answer will do, and how long to wait for it.
    awaited_logo: Option<(u64, Instant)>,
}

struct Channels {
    requests: LatestSender<(u64, WantedPictures)>,
    /// Wakes the thread, and ends it when dropped.
    wake: pollable::Sender<()>,
    answers: Receiver<Answer>,
}

struct Answer {
    request: u64,
    pictures: OwnerPictures,
    is_logo_waiting: bool,
}

impl Loader {
    /// Waits a moment for the logo, so that the title does not open with the name in its place.
    pub fn start(temporary_folder: PathBuf, arcade: &mut Arcade) -> Self {
        let (thread, key, requests_sent, awaited_logo) = Default::default();
        let mut loader = Self { temporary_folder, thread, key, requests_sent, awaited_logo };
        loader.await_logo(arcade);
        loader.update(arcade);
        while let Some((thread, (_, deadline))) = loader.thread.as_ref().zip(loader.awaited_logo) {
            let Ok(answer) = thread.answers.recv_deadline(deadline) else { break };
            loader.apply(answer, arcade);
        }
        loader
    }

    /// Gives the arcade what is ready, and asks for what it wants next. It never waits.
    pub fn update(&mut self, arcade: &mut Arcade) {
        if !arcade.wants_pictures() {
            if self.thread.take().is_some() {
                self.key = None;
                arcade.set_pictures(OwnerPictures::default());
            }
            return;
        }
        if let Some(answer) = self.thread.as_ref().and_then(|it| it.answers.try_recv().ok()) {
            self.apply(answer, arcade);
        }
        if self.key.replace(arcade.prefetch_key()) == self.key {
            return;
        }
        if self.thread.is_none() {
            let warn = |error| log::warn!("no logo or slides, for want of a thread: {error}");
            self.thread = spawn(Library::new(self.temporary_folder.clone())).map_err(warn).ok();
        }
        if let Some(thread) = &mut self.thread {
            self.requests_sent += 1;
            thread.requests.send((self.requests_sent, arcade.wanted_pictures()));
            thread.wake.try_send(());
        }
    }

    /// Call it when the config has been read, and before [`Self::update`].
    pub fn await_logo(&mut self, arcade: &Arcade) {
        let awaited = || (self.requests_sent + 1, Instant::now() + LOGO_PATIENCE);
        self.awaited_logo = arcade.shows_logo().then(awaited);
    }

    /// Whether the logo on the screen may be about to change.
    pub fn is_logo_awaited(&self) -> bool {
        self.awaited_logo.is_some_and(|(_, deadline)| Instant::now() < deadline)
    }

    fn apply(&mut self, answer: Answer, arcade: &mut Arcade) {
        self.awaited_logo.take_if(|(first, _)| answer.request >= *first && !answer.is_logo_waiting);
        arcade.set_pictures(answer.pictures);
    }
}

fn spawn(library: Library) -> io::Result<Channels> {
    let ((requests, their_requests), (their_answers, answers)) =
        (latest::channel(), latest::channel());
    let (wake, woken) = pollable::channel(1)?;
    let work = move || work(library, &their_requests, &woken, their_answers);
    thread::Builder::new().name("pictures".into()).spawn(work)?;
    Ok(Channels { requests, wake, answers })
}

/// Decodes one file between looks at the requests, so that the next slide never waits for fifty.
fn work(
    mut library: Library,
    requests: &Receiver<(u64, WantedPictures)>,
    woken: &pollable::Receiver<()>,
    mut answers: LatestSender<Answer>,
) {
    // The decoders inherit it.
    priority::lower_thread_priority();
    let Ok((mut request, mut wanted)) = requests.recv() else { return };
    let (mut watcher, mut must_scan) = (watch(&wanted.sources), true);
    loop {
        woken.drain().for_each(drop);
        if woken.is_closed() {
            return;
        }
        if let Ok((number, new)) = requests.try_recv() {
            if new.sources != wanted.sources {
                watcher = watch(&new.sources);
            }
            // Each request brings a scan, which finds what no watch shows, such as a new mount.
            // During a copy the scan would only find half a file, and the save will bring one.
            must_scan |= !watcher.has_changed();
            (request, wanted) = (number, new);
        }
        if must_scan {
            library.scan(&wanted.sources);
        }

        let pictures = library.pictures(&wanted.slides);
        let is_logo_waiting = library.is_logo_waiting() || watcher.has_changed();
        answers.send(Answer { request, pictures, is_logo_waiting });
        let is_busy = library.decode_one(&wanted.slides);
        library.take_faults().iter().for_each(|fault| log::warn!("{fault}"));
        must_scan =
            if is_busy { watcher.is_saved() } else { !watcher.wait_for_save_or(woken.as_fd()) };
    }
}

fn watch(PictureSources { logo, slides, .. }: &PictureSources) -> FileWatcher {
    let mut watcher = FileWatcher::new(&slides.clone().or(logo.clone()).unwrap_or_default());
    watcher.set_related(logo.iter());
    watcher
}
