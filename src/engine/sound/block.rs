//! Sound is passed on a millisecond at a time, so that the loops over it are tight.

use std::ops::Deref;

use super::{SAMPLES_PER_MS, Stereo};

pub type Blocks = Box<dyn Iterator<Item = Block> + Send>;

/// Only the last of a track may be short.
#[derive(Clone, Copy)]
pub struct Block {
    samples: [Stereo; SAMPLES_PER_MS],
    length: usize,
}

impl Block {
    pub const SILENT: Self = Self::whole([[0.0; 2]; SAMPLES_PER_MS]);

    pub const fn whole(samples: [Stereo; SAMPLES_PER_MS]) -> Self {
        Self { samples, length: SAMPLES_PER_MS }
    }
}

impl Deref for Block {
    type Target = [Stereo];

    fn deref(&self) -> &[Stereo] {
        &self.samples[..self.length]
    }
}

impl IntoIterator for Block {
    type Item = Stereo;
    type IntoIter = std::iter::Take<std::array::IntoIter<Stereo, SAMPLES_PER_MS>>;

    fn into_iter(self) -> Self::IntoIter {
        self.samples.into_iter().take(self.length)
    }
}

pub fn in_blocks(samples: impl Iterator<Item = Stereo> + Send + 'static) -> Blocks {
    let mut samples = samples.fuse();
    Box::new(std::iter::from_fn(move || {
        let mut block = Block::SILENT;
        let places = block.samples.iter_mut();
        block.length = places.zip(&mut samples).map(|(place, sample)| *place = sample).count();
        (block.length > 0).then_some(block)
    }))
}
