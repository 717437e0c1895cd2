//! An upright copy of the screen, for screenshots.

use super::{Channel, Surface};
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

    pub fn png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder =
            png::Encoder::new(&mut file, self.size.width as u32, self.size.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&self.rgb))
            .expect("the pixels match the size, and memory takes any write");
        file
    }
}
