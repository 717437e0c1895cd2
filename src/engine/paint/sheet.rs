//! SVG files whose top-level groups are the parts of a character: body, faces, paws.

use std::borrow::Cow;
use std::sync::OnceLock;

use resvg::usvg::{Options, Tree};

use super::Canvas;
use crate::engine::colour::Colour;

pub struct Sheet {
    source: Cow<'static, str>,
    tree: OnceLock<Tree>,
}

impl Sheet {
    pub const fn new(source: &'static str) -> Self {
        Self { source: Cow::Borrowed(source), tree: OnceLock::new() }
    }

    /// With each of these colours, spelt as in the file, replaced.
    pub fn recoloured(source: &str, changes: &[(&str, Colour)]) -> Self {
        let source = changes.iter().fold(source.to_string(), |source, (old, new)| {
            source.replace(old, &format!("#{:06x}", new.0 & 0x00ff_ffff))
        });
        Self { source: Cow::Owned(source), tree: OnceLock::new() }
    }

    /// Makes the canvas's units those of this file.
    pub fn fit(&self, canvas: &mut Canvas) {
        let size = self.tree().size();
        canvas.measure_as(size.width(), size.height());
    }

    pub fn paint_whole(&self, canvas: &mut Canvas) {
        resvg::render(self.tree(), canvas.onto_window(), &mut canvas.pixmap.as_mut());
    }

    /// Paints the groups with these ids, in this order.
    pub fn paint(&self, canvas: &mut Canvas, parts: &[&str]) {
        for part in parts {
            let node = self.tree().node_by_id(part);
            debug_assert!(node.is_some(), "the art has no part named {part}");
            // resvg moves a lone node's corner to the origin, and parts must stay where they are.
            if let Some((node, corner)) = node.zip(node.and_then(|n| n.abs_layer_bounding_box())) {
                let transform = canvas.onto_window().pre_translate(corner.x(), corner.y());
                resvg::render_node(node, transform, &mut canvas.pixmap.as_mut());
            }
        }
    }

    fn tree(&self) -> &Tree {
        self.tree.get_or_init(|| {
            Tree::from_str(&self.source, &Options::default()).expect("built-in art is valid SVG")
        })
    }
}
