//! One of the owner's pictures, as pixels. The host has already scaled it, so painting is a copy.

use std::sync::Arc;

use resvg::tiny_skia::Pixmap;

use super::{Art, Canvas};
use crate::engine::geometry::Size;

/// A clone is cheap.
#[derive(Clone)]
pub struct Image {
    pub(super) pixmap: Arc<Pixmap>,
    /// Tells this image from others in the renderer's cache.
    checksum: u32,
}

impl Image {
    pub fn new(pixmap: Pixmap) -> Self {
        Self { checksum: crc32fast::hash(pixmap.data()), pixmap: Arc::new(pixmap) }
    }

    pub fn size(&self) -> Size {
        Size::new(self.pixmap.width() as i32, self.pixmap.height() as i32)
    }

    /// One that was scaled for another screen may not.
    pub fn fits(&self, room: Size) -> bool {
        self.size().width <= room.width && self.size().height <= room.height
    }

    /// The scene that shows it must carry the image itself.
    pub fn art(&self) -> Art {
        Art::new(paint, self.size(), [self.checksum])
    }
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        (self.checksum, self.size()) == (other.checksum, other.size())
    }
}

fn paint(canvas: &mut Canvas, _: [u32; 4]) {
    if let Some(source) = canvas.image.take() {
        let rows =
            source.pixels().chunks_exact(source.width() as usize).skip(canvas.window().y as usize);
        for ((_, left, row), whole) in canvas.rows().zip(rows) {
            row.copy_from_slice(&whole[left..][..row.len()]);
        }
    }
}
