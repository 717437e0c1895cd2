//! The simulator's sound card: every page that is listening.

use std::sync::mpsc::{self, Receiver, SyncSender, TrySendError};
use std::sync::{Arc, Mutex, MutexGuard};

use tungstenite::Bytes;

use crate::daemon::audio::{Frame, Output, Sink};

/// Writes of the mixer kept for each page. One that falls further behind misses some.
const QUEUED_WRITES: usize = 40;

#[derive(Clone, Default)]
pub struct Speakers(Arc<Mutex<Vec<SyncSender<Bytes>>>>);

impl Speakers {
    /// The sound from now on, as 16-bit little-endian stereo.
    pub(super) fn subscribe(&self) -> Receiver<Bytes> {
        let (speaker, samples) = mpsc::sync_channel(QUEUED_WRITES);
        self.pages().push(speaker);
        samples
    }

    fn pages(&self) -> MutexGuard<'_, Vec<SyncSender<Bytes>>> {
        self.0.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }
}

impl Sink for Speakers {
    fn open(&mut self, _device: &str) -> anyhow::Result<Output> {
        Ok(Output { name: "the browser".into(), ..Output::default() })
    }

    fn write(&mut self, frames: &[Frame]) -> anyhow::Result<()> {
        let mut pages = self.pages();
        if !pages.is_empty() {
            let bytes: Bytes = frames.as_flattened().iter().flat_map(|n| n.to_le_bytes()).collect();
            pages.retain(|page| {
                !matches!(page.try_send(bytes.clone()), Err(TrySendError::Disconnected(_)))
            });
        }
        Ok(())
    }
}
