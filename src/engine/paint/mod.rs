//! Vector art: named by small keys, and painted only when the renderer first needs it.

mod canvas;
mod image;
pub mod lettering;
mod outline;
mod sheet;

use std::hash::{Hash, Hasher};

pub use canvas::{Brush, Canvas, Frame, Path, PathBuilder, Transform};
pub use image::Image;
pub use lettering::{Finish, Glyph};
pub use outline::{FontFit, Outline, font_path};
pub use sheet::Sheet;

use super::geometry::{Rect, Size};

/// Paints a whole canvas. The result must depend on the canvas's size and the arguments alone.
pub type Painter = fn(&mut Canvas, [u32; 4]);

/// The recipe for one picture, which is also its key in the renderer's cache.
#[derive(Clone, Copy, Debug)]
pub struct Art {
    painter: Painter,
    arguments: [u32; 4],
    pub size: Size,
}

impl Art {
    pub fn new<const N: usize>(painter: Painter, size: Size, given: [u32; N]) -> Self {
        let mut arguments = [0; 4];
        arguments[..N].copy_from_slice(&given);
        Self { painter, arguments, size }
    }

    /// Paints only the part that lies in `window`.
    pub fn paint(self, image: Option<&Image>, window: Rect) -> Canvas {
        let mut canvas = Canvas::new(self.size, window, image.map(|image| image.pixmap.clone()));
        (self.painter)(&mut canvas, self.arguments);
        canvas
    }

    /// One function may have two addresses, which costs a second cache entry and nothing more.
    fn key(&self) -> (usize, [u32; 4], Size) {
        (self.painter as usize, self.arguments, self.size)
    }
}

impl PartialEq for Art {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Art {}

impl Hash for Art {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let (painter, arguments, size) = self.key();
        state.write_usize(painter);
        arguments.into_iter().for_each(|argument| state.write_u32(argument));
        size.hash(state);
    }
}
