//! Painted art, kept up to a limit in bytes.
//!
//! Other threads can hold a clone of a renderer's cache, to [`Cache::paint`] what it lacks and to
//! [`PrefetchPass::add`] the scenes that are to come. Nothing slower than a look-up is done under
//! the lock.

use std::cmp::Reverse;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::Surface;
use super::sprite::Sprite;
use super::tile::Encoding;
use crate::engine::paint::{Art, Image};
use crate::engine::scene::Scene;

/// What the busiest screen and those that can follow it need. Small screens have larger art for
/// their size, and 16-bit ones keep opaque art in half the room.
fn limit_for(surface: Surface) -> usize {
    let bytes_a_pixel = if Encoding::of(surface.format) == Encoding::Depth32 { 13 } else { 9 };
    (bytes_a_pixel * surface.size.area()).max(2 << 20)
}

#[derive(Clone)]
pub struct Cache {
    surface: Surface,
    limit: usize,
    entries: Arc<Mutex<Entries>>,
}

#[derive(Default)]
struct Entries {
    entries: FxHashMap<Art, Entry>,
    bytes: usize,
    /// Ticks at each use.
    clock: u64,
}

struct Entry {
    sprite: Arc<Sprite>,
    last_used: u64,
}

impl Cache {
    pub fn new(surface: Surface) -> Self {
        Self { surface, limit: limit_for(surface), entries: Arc::default() }
    }

    /// Gives a function that looks up art. From its first call, it holds the lock.
    pub(super) fn finder(&self) -> impl FnMut(Art) -> Option<Arc<Sprite>> {
        let mut entries = None;
        move |art| {
            let entry = entries.get_or_insert_with(|| self.entries()).touch(&art)?;
            Some(Arc::clone(&entry.sprite))
        }
    }

    /// Paints art that is needed now, unless it is there already.
    pub fn paint(&self, art: Art, image: Option<&Image>) {
        if self.entries().touch(&art).is_none() {
            self.make_room(self.likely_bytes(art), self.limit, u64::MAX);
            let sprite = Sprite::new(art, image, self.surface);
            self.make_room(sprite.bytes(), self.limit, u64::MAX);
            self.entries().insert(art, Arc::new(sprite));
        }
    }

    /// Begins a list of what will be wanted soon, in place of any earlier one.
    pub fn prepare(&self) -> PrefetchPass<'_> {
        PrefetchPass { cache: self, began: self.entries().clock }
    }

    /// Room is made before painting too, or the old art and the new would be in memory together.
    fn likely_bytes(&self, art: Art) -> usize {
        art.size.area() * if Encoding::of(self.surface.format) == Encoding::Depth32 { 4 } else { 2 }
    }

    /// Drops the art that has gone unused the longest, of that last used `before` a time, until
    /// `bytes` more would be within `limit`. Returns whether they would.
    fn make_room(&self, bytes: usize, limit: usize, before: u64) -> bool {
        // Declared first, so that it is freed after the lock is let go.
        let mut dropped = Vec::new();
        let mut entries = self.entries();
        if entries.bytes + bytes <= limit {
            return true;
        }
        // Art that stands still on the screen is held by the renderer, not asked for again.
        let idle =
            entries.entries.iter().filter(|(_, entry)| Arc::strong_count(&entry.sprite) == 1);
        let mut idle: Vec<_> = idle.map(|(art, entry)| (entry.last_used, *art)).collect();
        idle.retain(|&(last_used, _)| last_used <= before);
        idle.sort_unstable_by_key(|&(last_used, _)| Reverse(last_used));
        // A little more than is needed goes, so that the next small piece finds room at once.
        while entries.bytes + bytes > limit - limit / 64 {
            let Some((_, art)) = idle.pop() else { break };
            dropped.extend(entries.remove(&art));
        }
        entries.bytes + bytes <= limit
    }

    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[cfg(test)]
    pub fn is_within_limit(&self) -> bool {
        self.entries().bytes <= self.limit
    }

    #[cfg(test)]
    pub fn has(&self, art: Art) -> bool {
        self.entries().entries.contains_key(&art)
    }
}

impl Entries {
    fn touch(&mut self, art: &Art) -> Option<&Entry> {
        self.clock += 1;
        let entry = self.entries.get_mut(art)?;
        entry.last_used = self.clock;
        Some(entry)
    }

    fn insert(&mut self, art: Art, sprite: Arc<Sprite>) {
        // Both threads may have painted it.
        self.remove(&art);
        self.bytes += sprite.bytes();
        self.entries.insert(art, Entry { sprite, last_used: self.clock });
    }

    fn remove(&mut self, art: &Art) -> Option<Entry> {
        self.entries.remove(art).inspect(|entry| self.bytes -= entry.sprite.bytes())
    }
}

/// Scenes come in order of urgency, so a later one never takes the room of an earlier one.
pub struct PrefetchPass<'a> {
    cache: &'a Cache,
    began: u64,
}

impl PrefetchPass<'_> {
    /// Paints what `scene` lacks. Returns false once there is no room for more.
    pub fn add(&mut self, scene: &Scene) -> bool {
        let Self { cache, began } = *self;
        // The rest is for what nobody foresaw.
        let limit = cache.limit - cache.limit / 32;
        // What the scene has is claimed first, so that it is not dropped to make room for the rest.
        let lacking: Vec<_> =
            scene.arts().filter(|art| cache.entries().touch(art).is_none()).collect();
        lacking.into_iter().all(|art| {
            if cache.entries().touch(&art).is_some() {
                return true;
            }
            cache.make_room(cache.likely_bytes(art), limit, began);
            let sprite = Sprite::new(art, scene.image_shown(), cache.surface);
            let has_room = cache.make_room(sprite.bytes(), limit, began);
            if has_room {
                cache.entries().insert(art, Arc::new(sprite));
            }
            has_room
        })
    }
}
