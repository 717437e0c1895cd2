//! An upright copy of the screen, for screenshots.

use super::{Channel, Surface};
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Size};

#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    pub size: Size,
    /// Three bytes a pixel, in reading order.
    pub rgb: Vec<u8>,
}

impl Picture {
    /// Reads memory that is laid out as `surface`.
    pub fn decode(surface: Surface, pixels: &[u8]) -> Self {
        let (size, format) = (surface.upright_size(), surface.format);
        let widen = |Channel { offset, bits }| {
            let most = (1_u32 << bits) - 1;
            let values: Vec<u8> = (0..=most).map(|value| (value * 255 / most) as u8).collect();
            move |pixel: u32| values[((pixel >> offset) & most) as usize]
        };
        let (red, green, blue) = (widen(format.red), widen(format.green), widen(format.blue));
        let mut rgb = Vec::with_capacity(3 * size.area());
        for y in 0..size.height {
            for x in 0..size.width {
                let at = surface.rotation.turn_point(Point::new(x, y), size);
                let start = at.y as usize * surface.stride + at.x as usize * format.bytes;
                let bytes = pixels[start..][..format.bytes].iter().rev();
                let pixel = bytes.fold(0, |pixel, &byte| (pixel << 8) | u32::from(byte));
                rgb.extend([red(pixel), green(pixel), blue(pixel)]);
            }
        }
        Self { size, rgb }
    }

    pub fn filled(size: Size, colour: Colour) -> Self {
        Self { size, rgb: colour.channels()[..3].repeat(size.area()) }
    }

    /// Copies in another picture, which must fit.
    pub fn paste(&mut self, other: &Self, corner: Point) {
        for (y, row) in (corner.y..).zip(other.rgb.chunks_exact(3 * other.size.width as usize)) {
            self.rgb[3 * (y * self.size.width + corner.x) as usize..][..row.len()]
                .copy_from_slice(row);
        }
    }

    /// Averages each square of `factor` by `factor` pixels into one.
    pub fn shrunk(&self, factor: i32) -> Self {
        let (size, square) =
            (Size::new(self.size.width / factor, self.size.height / factor), Size::square(factor));
        let mean = |index: usize| {
            let corner = size.cell_at(index / 3).times(factor);
            let pixels =
                (0..square.area()).filter_map(|at| self.size.index_of(corner + square.cell_at(at)));
            (pixels.map(|pixel| usize::from(self.rgb[3 * pixel + index % 3])).sum::<usize>()
                / square.area()) as u8
        };
        Self { size, rgb: (0..3 * size.area()).map(mean).collect() }
    }

    pub fn png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        encoder(&mut file, self.size, png::ColorType::Rgb)
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&self.rgb))
            .expect("the pixels match the size, and memory takes any write");
        file
    }

    /// A PNG that loops through frames of one size.
    pub fn animated_png(frames: &[Self], frame_ms: u16) -> Result<Vec<u8>, png::EncodingError> {
        let size = frames.first().map_or(Size::default(), |frame| frame.size);
        let mut file = Vec::new();
        let mut encoder = encoder(&mut file, size, png::ColorType::Rgba);
        encoder.set_animated(frames.len() as u32, 0)?;
        encoder.set_frame_delay(frame_ms, 1000)?;
        encoder.set_blend_op(png::BlendOp::Over)?;
        let mut writer = encoder.write_header()?;
        let mut last: &[u8] = &[];
        for frame in frames {
            // A pixel that has not changed is left clear, which compresses to almost nothing.
            let changed = |(index, rgb): (usize, &[u8])| match last.get(3 * index..3 * index + 3) {
                Some(old) if old == rgb => [0; 4],
                _ => [rgb[0], rgb[1], rgb[2], u8::MAX],
            };
            writer.write_image_data(
                &frame.rgb.chunks_exact(3).enumerate().flat_map(changed).collect::<Vec<_>>(),
            )?;
            last = &frame.rgb;
        }
        writer.finish()?;
        Ok(file)
    }
}

fn encoder(
    file: &mut Vec<u8>,
    size: Size,
    colours: png::ColorType,
) -> png::Encoder<'static, &mut Vec<u8>> {
    let mut encoder = png::Encoder::new(file, size.width as u32, size.height as u32);
    encoder.set_color(colours);
    encoder.set_compression(png::Compression::Default);
    encoder
}
