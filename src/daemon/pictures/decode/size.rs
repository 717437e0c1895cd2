//! How large a picture may be, and how large it is shown.

use resvg::tiny_skia::Pixmap;

use crate::engine::geometry::Size;

/// The largest that a camera of 50 megapixels gives.
const MOST_PIXELS: u64 = 8192 * 6144;
const LONGEST_SIDE: u32 = 65_535;

/// The size that a file's header gives, if it is within the limits.
pub fn checked(width: u32, height: u32) -> Result<Size, String> {
    if u64::from(width) * u64::from(height) > MOST_PIXELS {
        Err(format!("it is {width}x{height}, which is over 50 megapixels; scale it down"))
    } else if width.max(height) > LONGEST_SIDE {
        Err(format!("it is {width}x{height}; scale it down to {LONGEST_SIDE} pixels a side"))
    } else if width.min(height) == 0 {
        Err("it has no pixels; export it again".into())
    } else {
        Ok(Size::new(width as i32, height as i32))
    }
}

/// The largest size of the same shape within `room`.
pub fn fitted(Size { width, height }: Size, room: Size) -> Size {
    Size::new(
        room.width.min(width * room.height / height).max(1),
        room.height.min(height * room.width / width).max(1),
    )
}

pub fn size_of(pixmap: &Pixmap) -> Size {
    Size::new(pixmap.width() as i32, pixmap.height() as i32)
}

pub fn blank(size: Size) -> Pixmap {
    Pixmap::new(size.width as u32, size.height as u32).expect("the size has been checked")
}
