//! Paints the art that a frame lacks, on a thread of its own. The loop never paints.

use std::any::Any;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;
use rustix::event::{PollFd, PollFlags, poll};

use crate::engine::paint::{Art, Image};
use crate::engine::render::Cache;
use crate::os::latest::{self, LatestSender};
use crate::os::pollable;

type Panic = Box<dyn Any + Send>;

/// Readable when a request is finished.
pub struct Painter {
    requests: LatestSender<(Vec<Art>, Option<Image>)>,
    outcomes: pollable::Receiver<Result<(), Panic>>,
}

impl Painter {
    /// `slowdown` is 1, but for a benchmark that imitates a slower board.
    pub fn start(cache: &Cache, slowdown: u32) -> io::Result<Self> {
        let ((requests, queue), (done, outcomes)) = (latest::channel(), pollable::channel(4)?);
        let cache = cache.clone();
        thread::Builder::new().name("painter".into()).spawn(move || {
            while let Ok(request) = queue.recv() {
                let paint = AssertUnwindSafe(|| paint(request, &queue, &cache, slowdown));
                if let Some(outcome) = catch_unwind(paint).map(|it| it.then_some(())).transpose() {
                    done.try_send(outcome);
                }
            }
        })?;
        Ok(Self { requests, outcomes })
    }

    /// Takes the place of any earlier request.
    pub fn request(&mut self, arts: &[Art], image: Option<&Image>) {
        self.requests.send((arts.into(), image.cloned()));
    }

    /// Returns whether a request was finished in that time.
    pub fn wait(&self, longest: Duration) -> bool {
        poll(&mut [PollFd::new(self, PollFlags::IN)], longest.try_into().ok().as_ref()) == Ok(1)
    }

    /// Clears the descriptor. A panic in a game's art goes on here, where it can be recovered from.
    pub fn take_outcomes(&self) {
        if let Some(panic) = self.outcomes.drain().find_map(Result::err) {
            resume_unwind(panic);
        }
    }
}

impl AsFd for Painter {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.outcomes.as_fd()
    }
}

/// Returns false if it has given way to a later request.
fn paint<T>(
    (arts, image): (Vec<Art>, Option<Image>),
    queue: &Receiver<T>,
    cache: &Cache,
    slowdown: u32,
) -> bool {
    arts.into_iter().all(|art| {
        slowed(slowdown, || cache.paint(art, image.as_ref()));
        queue.is_empty()
    })
}

/// Does `work`, and takes `slowdown` times as long over it.
pub fn slowed<T>(slowdown: u32, work: impl FnOnce() -> T) -> T {
    let began = Instant::now();
    let result = work();
    if slowdown > 1 {
        thread::sleep(began.elapsed() * (slowdown - 1));
    }
    result
}
