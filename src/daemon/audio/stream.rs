//! Makes samples on another thread and a little ahead, so that a slow disk never stalls the mixer.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::{iter, thread, vec};

use crate::engine::sound::{Samples, Stereo};

/// 10 ms in a chunk, and half a second read ahead.
const CHUNK_LENGTH: usize = 480;
const CHUNKS_AHEAD: usize = 50;
/// Threads that are stuck on a dead disk must not pile up.
const MOST_READERS: usize = 24;
/// The level is brought down and up again over this many samples when the reader falls behind.
const RAMP: u8 = 96;

static READERS: AtomicUsize = AtomicUsize::new(0);

/// Counts as one of `READERS` until it is dropped.
struct ReaderSlot;

impl Drop for ReaderSlot {
    fn drop(&mut self) {
        READERS.fetch_sub(1, Ordering::Relaxed);
    }
}

/// Runs `work` on a thread of its own, unless too many are at work already.
pub fn spawn_reader(work: impl FnOnce() + Send + 'static) {
    let (readers, slot) = (READERS.fetch_add(1, Ordering::Relaxed), ReaderSlot);
    if readers < MOST_READERS {
        _ = thread::Builder::new().name("sound file".into()).spawn(move || {
            let _slot = slot;
            // It would inherit the mixer's priority.
            _ = rustix::process::setpriority_process(None, 0);
            work();
        });
    }
}

/// The same samples, with silence wherever they are late. Nothing is read until one is asked for.
pub fn read_ahead(mut samples: Samples) -> Samples {
    let start = move || {
        let (sender, chunks) = mpsc::sync_channel(CHUNKS_AHEAD);
        spawn_reader(move || {
            loop {
                let chunk: Vec<Stereo> = samples.by_ref().take(CHUNK_LENGTH).collect();
                if chunk.is_empty() || sender.send(chunk).is_err() {
                    break;
                }
            }
        });
        Stream { chunks, chunk: Vec::new().into_iter(), last: [0.0; 2], level: 0 }
    };
    Box::new(iter::once_with(start).flatten())
}

struct Stream {
    chunks: Receiver<Vec<Stereo>>,
    chunk: vec::IntoIter<Stereo>,
    last: Stereo,
    /// From 0 to `RAMP`.
    level: u8,
}

impl Iterator for Stream {
    type Item = Stereo;

    fn next(&mut self) -> Option<Stereo> {
        // Once a fade has begun it runs to its end, since the sound would resume with a jump.
        if self.chunk.len() == 0 && matches!(self.level, 0 | RAMP) {
            match self.chunks.try_recv() {
                Ok(chunk) => self.chunk = chunk.into_iter(),
                Err(TryRecvError::Empty) => {}
                Err(TryRecvError::Disconnected) => return None,
            }
        }
        match self.chunk.next() {
            Some(sample) => (self.last, self.level) = (sample, RAMP.min(self.level + 1)),
            None => self.level = self.level.saturating_sub(1),
        }
        Some(self.last.map(|side| side * (f32::from(self.level) / f32::from(RAMP))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stalled_reader_leaves_silence_without_a_click_and_loses_nothing() {
        let (disk, slow) = mpsc::channel();
        let mut stream = read_ahead(Box::new(slow.into_iter()));
        let mut last = 0.0;
        let mut next = || {
            let [left, _] = stream.next().unwrap();
            assert!((left - last).abs() < 0.011);
            last = left;
            left
        };
        for _ in 0..2 {
            assert!((0..1000).all(|_| next() == 0.0));
            (0..CHUNK_LENGTH).for_each(|_| disk.send([1.0; 2]).unwrap());
            while next() == 0.0 {
                thread::yield_now();
            }
            let heard = 1 + iter::repeat_with(&mut next).take_while(|&left| left > 0.0).count();
            assert_eq!(heard, CHUNK_LENGTH + usize::from(RAMP) - 1);
        }
    }
}
