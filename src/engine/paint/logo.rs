//! The owner's own picture.

use std::sync::Arc;

use resvg::tiny_skia::{FilterQuality, IntSize, Pixmap, PixmapPaint, Transform};

use super::{Art, Canvas};
use crate::engine::geometry::Size;

/// A clone is cheap.
#[derive(Clone, Debug)]
pub struct Logo {
    pub(super) pixmap: Arc<Pixmap>,
    /// Tells this logo from the last in the renderer's cache.
    checksum: u32,
}

impl Logo {
    /// In pixels.
    const LONGEST_SIDE: u32 = 2048;

    pub fn from_png(file: &[u8]) -> Result<Self, String> {
        let unreadable =
            |error| format!("it is not a sound PNG picture ({error}); export it again as PNG");
        let mut decoder = png::Decoder::new(file);
        let (width, height) = decoder.read_header_info().map_err(unreadable)?.size();
        if width.max(height) > Self::LONGEST_SIDE {
            return Err(format!(
                "it is {width}x{height}; scale it down to {} pixels a side",
                Self::LONGEST_SIDE
            ));
        }
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().map_err(unreadable)?;
        // The decoder panics at a palette that is not whole colours, or has over 256 of them.
        if reader.info().palette.as_ref().is_some_and(|it| it.len() % 3 != 0 || it.len() > 3 * 256)
        {
            return Err("its palette is damaged; export it again as PNG".into());
        }
        let mut bytes = vec![0; reader.output_buffer_size()];
        let frame = reader.next_frame(&mut bytes).map_err(unreadable)?;

        let premultiplied = |pixel: &[u8]| {
            let (rgb, alpha) = match *pixel {
                [grey] => ([grey; 3], u8::MAX),
                [grey, alpha] => ([grey; 3], alpha),
                [red, green, blue, ref alpha @ ..] => {
                    ([red, green, blue], *alpha.first().unwrap_or(&u8::MAX))
                }
                [] => ([0; 3], 0),
            };
            let [red, green, blue] =
                rgb.map(|value| (u16::from(value) * u16::from(alpha) / 255) as u8);
            [red, green, blue, alpha]
        };
        let pixels = bytes[..frame.buffer_size()]
            .chunks_exact(frame.color_type.samples())
            .flat_map(premultiplied);
        let pixmap = IntSize::from_wh(frame.width, frame.height)
            .and_then(|size| Pixmap::from_vec(pixels.collect(), size));
        let pixmap = pixmap.ok_or("it has no pixels; export it again as PNG")?;
        Ok(Self { pixmap: Arc::new(pixmap), checksum: crc32fast::hash(file) })
    }

    /// The logo as large as fits in `room`. The scene that shows it must carry the logo itself.
    pub fn art(&self, room: Size) -> Art {
        let (width, height) = (self.pixmap.width() as i32, self.pixmap.height() as i32);
        let size = Size::new(
            room.width.min(width * room.height / height).max(1),
            room.height.min(height * room.width / width).max(1),
        );
        Art::new(paint, size, [self.checksum])
    }
}

fn paint(canvas: &mut Canvas, _: [u32; 4]) {
    let Some(mut source) = canvas.logo.take() else { return };
    // Halving step by step keeps thin lines, which one long step would skip over.
    while source.width() > 2 * canvas.pixmap.width() {
        let Some(mut half) = Pixmap::new(source.width().div_ceil(2), source.height().div_ceil(2))
        else {
            break;
        };
        stretch(&source, &mut half);
        source = Arc::new(half);
    }
    stretch(&source, &mut canvas.pixmap);
}

fn stretch(source: &Pixmap, target: &mut Pixmap) {
    let scale = |to: u32, from: u32| to as f32 / from as f32;
    let fit = Transform::from_scale(
        scale(target.width(), source.width()),
        scale(target.height(), source.height()),
    );
    let paint = PixmapPaint { quality: FilterQuality::Bilinear, ..PixmapPaint::default() };
    target.draw_pixmap(0, 0, source.as_ref(), &paint, fit, None);
}
