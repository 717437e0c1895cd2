//! A camera stores pixels as its sensor lay, and says in EXIF which way is up.

use std::io::{BufRead, Seek};

use exif::{In, Tag};
use resvg::tiny_skia::Pixmap;

use super::size::{blank, size_of};
use crate::engine::geometry::Size;

/// EXIF's number, from 1 to 8.
#[derive(Clone, Copy)]
pub struct Orientation(u32);

impl Orientation {
    /// Leaves the file at its start. A picture with no EXIF, or damaged EXIF, is upright.
    pub fn of(file: &mut (impl BufRead + Seek)) -> Self {
        let exif = exif::Reader::new().continue_on_error(true).read_from_container(file);
        let exif = exif.or_else(|error| error.distill_partial_result(drop)).ok();
        _ = file.rewind();
        let number =
            exif.and_then(|it| it.get_field(Tag::Orientation, In::PRIMARY)?.value.get_uint(0));
        Self(number.filter(|number| (1..=8).contains(number)).unwrap_or(1))
    }

    /// From stored to upright, or back.
    pub fn turn_size(self, size: Size) -> Size {
        if self.0 >= 5 { size.transposed() } else { size }
    }

    pub fn turn(self, stored: &Pixmap) -> Pixmap {
        let (Size { width, height }, size) = (size_of(stored), self.turn_size(size_of(stored)));
        let (mut upright, pixels) = (blank(size), stored.pixels());
        for (y, row) in (0..).zip(upright.pixels_mut().chunks_exact_mut(size.width as usize)) {
            for (x, pixel) in (0..).zip(row) {
                let (x, y) = if self.0 >= 5 { (y, x) } else { (x, y) };
                let x = if matches!(self.0, 2 | 3 | 7 | 8) { width - 1 - x } else { x };
                let y = if matches!(self.0, 3 | 4 | 6 | 7) { height - 1 - y } else { y };
                *pixel = pixels[(y * width + x) as usize];
            }
        }
        upright
    }
}
