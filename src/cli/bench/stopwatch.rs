//! Drawing into memory against the clock.

use rustix::time::{ClockId, clock_gettime};

use crate::engine::geometry::Rect;
use crate::engine::render::Surface;
use crate::engine::scene::Scene;

/// An SPI panel takes 20 frames a second, so each of its frames holds the changes of three of ours.
const FRAMES_A_TRANSFER: usize = 3;

#[derive(Default)]
pub struct Totals {
    pub frames: u64,
    pub nanoseconds: u64,
    pub worst: u64,
    /// From the first changed row to the last.
    pub rows: u64,
    /// The frames that lacked art until the next was due.
    pub late: u64,
}

/// The memory that stands for a screen.
pub struct Offscreen {
    pub scene: Scene,
    pub pixels: Vec<u8>,
    /// The outline of what each of the latest frames changed.
    changes: [Option<Rect>; FRAMES_A_TRANSFER],
}

impl Offscreen {
    pub fn new(surface: Surface) -> Self {
        // Every page is touched, as those of a screen have been.
        Self {
            scene: Scene::default(),
            pixels: vec![1; surface.length()],
            changes: Default::default(),
        }
    }

    /// Takes a frame's changes. Returns the rows that an SPI panel would now be sent.
    pub fn rows_to_send(&mut self, damage: &[Rect]) -> u64 {
        self.changes.rotate_right(1);
        self.changes[0] = damage.iter().copied().reduce(Rect::union);
        self.changes.into_iter().flatten().reduce(Rect::union).map_or(0, |span| span.height as u64)
    }
}

impl Totals {
    pub fn add(&mut self, (rows, took): (u64, u64)) {
        self.frames += 1;
        self.nanoseconds += took;
        self.worst = self.worst.max(took);
        self.rows += rows;
    }
}

/// The result of `work`, and the nanoseconds that this thread ran for it.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, u64) {
    let began = nanoseconds(ClockId::ThreadCPUTime);
    (work(), nanoseconds(ClockId::ThreadCPUTime) - began)
}

/// The nanoseconds that all threads have run for.
pub fn process_time() -> u64 {
    nanoseconds(ClockId::ProcessCPUTime)
}

fn nanoseconds(clock: ClockId) -> u64 {
    let time = clock_gettime(clock);
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}
