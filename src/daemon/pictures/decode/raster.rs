//! A PNG or JPEG, from a file of its own or from inside an SVG.

use std::io::{BufRead, Seek};

use resvg::tiny_skia::Pixmap;

use super::format::Format;
use super::orientation::Orientation;
use super::{jpeg, png};
use crate::engine::geometry::Size;

/// As a trait object, it has the decoders compiled once for files and for bytes in memory.
pub trait Source: BufRead + Seek {}

impl<T: BufRead + Seek> Source for T {}

/// The picture at the size that `scale` gives for its own, and its own size. All are upright.
pub fn decode(
    mut file: &mut dyn Source,
    scale: &dyn Fn(Size) -> Size,
) -> Result<(Pixmap, Size), String> {
    let (format, orientation) = (Format::of(&mut file)?, Orientation::of(&mut file));
    let mut upright = Size::default();
    let mut scale_stored = |stored| {
        upright = orientation.turn_size(stored);
        orientation.turn_size(scale(upright))
    };
    let stored = match format {
        Format::Png => png::decode(file, &mut scale_stored)?,
        Format::Jpeg | Format::Svg => jpeg::decode(file, &mut scale_stored)?,
    };
    Ok((orientation.turn(&stored), upright))
}
