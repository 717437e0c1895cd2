//! Painted art, kept up to a limit in bytes.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Surface;
use super::sprite::Sprite;
use crate::engine::geometry::Rotation;
use crate::engine::paint::{Art, Logo};

/// The limit is this many screenfuls, plus `ALLOWANCE`, which matters on small screens.
const SCREENFULS: usize = 3;
const ALLOWANCE: usize = 3 << 20;

struct Entry {
    sprite: Arc<Sprite>,
    last_used: u64,
}

pub struct Cache {
    rotation: Rotation,
    entries: FxHashMap<Art, Entry>,
    bytes: usize,
    limit: usize,
    frame: u64,
    has_grown: bool,
}

impl Cache {
    pub fn new(surface: Surface) -> Self {
        let limit = SCREENFULS * surface.size.area() * size_of::<u32>() + ALLOWANCE;
        let (rotation, entries) = (surface.rotation, FxHashMap::default());
        Self { rotation, entries, bytes: 0, limit, frame: 0, has_grown: false }
    }

    pub fn get(&mut self, art: Art, logo: Option<&Logo>) -> Arc<Sprite> {
        let entry = self.entries.entry(art).or_insert_with(|| {
            let sprite = Arc::new(Sprite::new(art.paint(logo), self.rotation));
            self.bytes += sprite.bytes();
            self.has_grown = true;
            Entry { sprite, last_used: 0 }
        });
        entry.last_used = self.frame;
        Arc::clone(&entry.sprite)
    }

    /// Drops the art that has gone unused the longest until the cache is within its limit.
    pub fn end_frame(&mut self) {
        self.frame += 1;
        if !std::mem::take(&mut self.has_grown) || self.bytes <= self.limit {
            return;
        }
        let mut idle = Vec::new();
        for (art, entry) in &mut self.entries {
            // Art that stands still on the screen is held by the renderer, not asked for again.
            if Arc::strong_count(&entry.sprite) > 1 {
                entry.last_used = self.frame;
            } else {
                idle.push((entry.last_used, *art));
            }
        }
        idle.sort_unstable_by_key(|(last_used, _)| std::cmp::Reverse(*last_used));
        while self.bytes > self.limit {
            let Some((_, art)) = idle.pop() else { break };
            self.bytes -= self.entries.remove(&art).map_or(0, |entry| entry.sprite.bytes());
        }
    }

    #[cfg(test)]
    pub fn is_within_limit(&self) -> bool {
        self.bytes <= self.limit
    }
}
