//! From a PNG, JPEG or SVG file to upright pixels of the size at which they are shown.

mod format;
mod jpeg;
mod orientation;
mod png;
mod raster;
mod resample;
mod size;
mod svg;

use std::io::{BufRead, Seek};
use std::panic::{AssertUnwindSafe, catch_unwind};

use resvg::tiny_skia::{BlendMode, Color, Paint, Pixmap, PremultipliedColorU8, Rect, Transform};

pub use self::format::Format;
use self::size::fitted;
use crate::engine::accent::luma;
use crate::engine::colour::Colour;
use crate::engine::geometry::Size;

/// A PNG logo of up to this many pixels a side is scaled by [`resample::by_halves`].
const SMALL_LOGO: i32 = 2048;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// It keeps its transparency.
    Logo,
    Slide,
}

/// The picture, as large as fits in `room`. The error gives the cause and the cure.
pub fn picture(
    mut file: impl BufRead + Seek,
    purpose: Purpose,
    room: Size,
) -> Result<Pixmap, String> {
    let format = Format::of(&mut file)?;
    let is_small_logo = |size: Size| {
        (format, purpose) == (Format::Png, Purpose::Logo)
            && size.width.max(size.height) <= SMALL_LOGO
    };
    let decode = || {
        if format == Format::Svg {
            return svg::draw(file, room);
        }
        let scale = |size| if is_small_logo(size) { size } else { fitted(size, room) };
        let (pixmap, size) = raster::decode(&mut file, &scale)?;
        Ok(if is_small_logo(size) {
            resample::by_halves(pixmap, fitted(size, room))
        } else {
            pixmap
        })
    };
    // A panic in a decoder is treated as an error in the file.
    let mut pixmap = catch_unwind(AssertUnwindSafe(decode))
        .unwrap_or_else(|_| Err("it is damaged; export it again".into()))?;
    if purpose == Purpose::Slide {
        put_on_paper(&mut pixmap);
    }
    Ok(pixmap)
}

/// Fills what is transparent with white, or with ink if what borders on it is mostly pale. Borders
/// count and areas do not, because it is lettering that must stay legible.
fn put_on_paper(pixmap: &mut Pixmap) {
    let rows = pixmap.pixels().chunks_exact(pixmap.width() as usize);
    let is_edge = |pair: &&[PremultipliedColorU8]| pair[0].alpha() < 128 && pair[1].alpha() >= 128;
    let edges = rows.flat_map(|row| row.windows(2)).filter(is_edge).map(|it| it[1].demultiply());
    let is_pale = |red, green, blue| luma(Colour(u32::from_be_bytes([0, red, green, blue]))) > 190;
    let lead: i64 =
        edges.map(|it| if is_pale(it.red(), it.green(), it.blue()) { 1 } else { -1 }).sum();
    let [red, green, blue, alpha] = if lead > 0 { Colour::INK } else { Colour::WHITE }.channels();
    let mut paint = Paint { blend_mode: BlendMode::DestinationOver, ..Paint::default() };
    paint.set_color(Color::from_rgba8(red, green, blue, alpha));
    if let Some(all) = Rect::from_xywh(0.0, 0.0, pixmap.width() as f32, pixmap.height() as f32) {
        pixmap.fill_rect(all, &paint, Transform::identity(), None);
    }
}

#[cfg(test)]
mod tests;
