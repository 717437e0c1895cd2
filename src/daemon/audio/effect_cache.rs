//! The owner's sound effects, kept decoded so that each version of a file is decoded once.

use std::collections::BTreeMap;
use std::iter::Fuse;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::lock;
use crate::daemon::file_version::FileVersion;
use crate::engine::sound::{RATE, Samples, Stereo};

/// In samples: 3 s for one effect and 10 s, or 3.7 MiB, in all. Others are streamed like music.
const LONGEST: usize = 3 * RATE as usize;
const LONGEST_IN_ALL: usize = 10 * RATE as usize;

#[derive(Clone, Default)]
pub struct EffectCache(Arc<Mutex<BTreeMap<PathBuf, Entry>>>);

#[derive(Clone)]
struct Entry {
    version: FileVersion,
    /// `None` if it did not fit.
    samples: Option<Arc<[Stereo]>>,
}

impl EffectCache {
    /// The samples of the file as it is now. Those of `decode` are kept as they are played, so the
    /// first play starts no later, unless `is_readable` then says that they are not the file's.
    pub fn play(
        &self,
        path: &Path,
        decode: impl FnOnce() -> Samples,
        is_readable: impl Fn() -> bool + Send + 'static,
    ) -> Samples {
        let version = FileVersion::of(path);
        let entry = lock(&self.0).get(path).filter(|entry| entry.version == version).cloned();
        match entry.map(|entry| entry.samples) {
            Some(Some(samples)) => Box::new((0..samples.len()).map(move |at| samples[at])),
            Some(None) => decode(),
            None => Box::new(Recorder {
                source: decode().fuse(),
                recorded: Vec::new(),
                cache: self.clone(),
                path: path.into(),
                version,
                is_readable,
            }),
        }
    }

    pub fn retain(&self, keep: impl Fn(&Path) -> bool) {
        lock(&self.0).retain(|path, _| keep(path));
    }

    fn insert(&self, path: &Path, version: FileVersion, samples: &[Stereo]) {
        let samples = (samples.len() <= LONGEST).then(|| Arc::<[Stereo]>::from(samples));
        let mut entries = lock(&self.0);
        entries.remove(path);
        let kept = entries.values().filter_map(|entry| entry.samples.as_ref());
        let room = LONGEST_IN_ALL - kept.map(|samples| samples.len()).sum::<usize>();
        let samples = samples.filter(|samples| samples.len() <= room);
        entries.insert(path.into(), Entry { version, samples });
    }
}

/// Passes samples on, and puts them in the cache when it is dropped.
struct Recorder<F: Fn() -> bool> {
    source: Fuse<Samples>,
    /// At most one more than `LONGEST`, which marks the effect as too long.
    recorded: Vec<Stereo>,
    cache: EffectCache,
    path: PathBuf,
    version: FileVersion,
    is_readable: F,
}

impl<F: Fn() -> bool> Iterator for Recorder<F> {
    type Item = Stereo;

    fn next(&mut self) -> Option<Stereo> {
        let sample = self.source.next()?;
        if self.recorded.len() <= LONGEST {
            self.recorded.push(sample);
        }
        Some(sample)
    }
}

impl<F: Fn() -> bool> Drop for Recorder<F> {
    fn drop(&mut self) {
        // A frequent effect may always be cut short by its next play, so the rest is decoded here.
        while self.recorded.len() <= LONGEST && self.next().is_some() {}
        if (self.is_readable)() {
            self.cache.insert(&self.path, self.version, &self.recorded);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    /// Plays the start of an effect and then all of it twice, and counts the decodings.
    fn decodings(cache: &EffectCache, name: &str, length: usize) -> u32 {
        let count = Cell::new(0);
        let samples = || (0..length).map(|at| [at as f32; 2]);
        let decode = || -> Samples {
            count.set(count.get() + 1);
            Box::new(samples())
        };
        let play = || cache.play(Path::new(name), decode, || true);
        play().next();
        assert!(play().eq(samples()) && play().eq(samples()));
        count.get()
    }

    #[test]
    fn an_effect_is_decoded_once_even_if_its_first_play_is_cut_short() {
        assert_eq!(decodings(&EffectCache::default(), "a", 1000), 1);
    }

    #[test]
    fn an_effect_that_does_not_fit_is_decoded_at_each_play() {
        let cache = EffectCache::default();
        assert_eq!(decodings(&cache, "long", LONGEST + 1), 3);
        assert_eq!(["a", "b", "c", "d"].map(|name| decodings(&cache, name, LONGEST)), [1, 1, 1, 3]);
        cache.retain(|_| false);
        assert_eq!(decodings(&cache, "d", LONGEST), 1);
    }
}
