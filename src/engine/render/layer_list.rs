//! The display list that is on the screen, and the damage that going on to the next one does.

use std::mem::take;
use std::ops::Range;
use std::sync::Arc;

use super::damage::Damage;
use super::layer::Layer;
use super::matcher::Matcher;
use super::outlines::Outlines;
use super::sprite::Sprite;
use super::{Cache, Surface};
use crate::engine::geometry::Rect;
use crate::engine::paint::Art;
use crate::engine::scene::Item;

#[derive(Default)]
pub struct LayerList {
    items: Vec<Item>,
    /// One for each item.
    pub layers: Vec<Layer>,
    pub outlines: Outlines,
    /// The art that was not in the cache.
    pub lacking: Vec<Art>,
    /// Working memory, kept so that a steady frame allocates nothing.
    old_layers: Vec<Layer>,
    matcher: Matcher,
}

impl LayerList {
    pub fn update(&mut self, items: &[Item], surface: Surface, cache: &Cache, damage: &mut Damage) {
        std::mem::swap(&mut self.layers, &mut self.old_layers);
        self.lacking.clear();
        self.matcher.restart();
        let (mut find, mut from) = (cache.finder(), 0);
        for (place, item) in items.iter().enumerate() {
            let partner = self.matcher.find(&self.items, item);
            if let Some(index) = partner.filter(|&index| !self.old_layers[index].is_lacking()) {
                let new = &items[self.layers.len()..place];
                if from < index || !new.is_empty() {
                    self.replace(from..index, new, (surface, &mut find), damage);
                }
                self.layers.push(take(&mut self.old_layers[index]));
                from = index + 1;
            }
        }
        let new = &items[self.layers.len()..];
        self.replace(from..self.items.len(), new, (surface, &mut find), damage);
        drop(find);

        self.old_layers.clear();
        self.items.clear();
        self.items.extend_from_slice(items);
        self.outlines.clear();
        self.layers.iter().for_each(|layer| self.outlines.push(layer.bounds));
    }

    /// Takes the `old` and the `new` items that lie between two that have stayed. They mostly pair
    /// off, as the same things a little moved, whose art need not be looked up again.
    fn replace(
        &mut self,
        mut old: Range<usize>,
        new: &[Item],
        (surface, find): (Surface, &mut impl FnMut(Art) -> Option<Arc<Sprite>>),
        damage: &mut Damage,
    ) {
        for item in new {
            let before = old.next().map(|index| (&self.items[index], &mut self.old_layers[index]));
            let from = before.as_ref().map_or(Rect::default(), |(_, layer)| layer.bounds);
            let is_only_resized = before.as_ref().is_some_and(|(it, _)| it.content == item.content);
            let layer = Layer::new(item, surface, |art| {
                let same = before.filter(|(it, _)| it.art() == Some(art));
                let sprite = same.and_then(|(_, layer)| layer.take_sprite()).or_else(|| find(art));
                self.lacking.extend(sprite.is_none().then_some(art));
                sprite
            });
            if is_only_resized {
                damage.add_difference(from, layer.bounds);
            } else {
                damage.add_move(from, layer.bounds);
            }
            self.layers.push(layer);
        }
        old.for_each(|index| damage.add(self.old_layers[index].bounds));
    }
}
