//! JPEG, decoded at an eighth, a quarter or half of its size where that is enough.

use std::io::{ErrorKind, Read};

use jpeg_decoder::{CodingProcess, Decoder, Error, PixelFormat};
use resvg::tiny_skia::Pixmap;

use super::format::CUT_SHORT;
use super::resample::Resampler;
use super::size;
use crate::engine::geometry::Size;

const CURE: &str = "export it again as an ordinary JPEG or as PNG";

pub fn decode(file: impl Read, scale: &mut dyn FnMut(Size) -> Size) -> Result<Pixmap, String> {
    let mut decoder = Decoder::new(file);
    decoder.read_info().map_err(explain)?;
    let info = decoder.info().ok_or(CUT_SHORT)?;
    let size = scale(size::checked(info.width.into(), info.height.into())?);
    if info.coding_process == CodingProcess::Lossless {
        return Err(format!("it is a lossless JPEG, which is not read; {CURE}"));
    }
    // The decoder's own scaling is coarse, so some is left for the filter.
    let least = |side: i32| u16::try_from(side * 3 / 2).unwrap_or(u16::MAX);
    let (width, height) = decoder.scale(least(size.width), least(size.height)).map_err(explain)?;
    let bytes = decoder.decode().map_err(explain)?;
    // A progressive picture's coefficients are as large as the whole.
    drop(decoder);

    let mut resampler = Resampler::new(Size::new(width.into(), height.into()), size);
    let samples = info.pixel_format.pixel_bytes();
    for (y, row) in bytes.chunks_exact(samples * usize::from(width)).enumerate() {
        resampler.add(y, (0, 1), row.chunks_exact(samples).map(|it| opaque(it, info.pixel_format)));
    }
    Ok(resampler.finish())
}

fn opaque(pixel: &[u8], format: PixelFormat) -> [u8; 4] {
    let under_ink = |ink: u8| ((255 - ink as u16) * (255 - pixel[3] as u16) / 255) as u8;
    match format {
        PixelFormat::L8 | PixelFormat::L16 => [pixel[0], pixel[0], pixel[0], u8::MAX],
        PixelFormat::RGB24 => [pixel[0], pixel[1], pixel[2], u8::MAX],
        PixelFormat::CMYK32 => {
            [under_ink(pixel[0]), under_ink(pixel[1]), under_ink(pixel[2]), u8::MAX]
        }
    }
}

fn explain(error: Error) -> String {
    match error {
        Error::Io(error) if error.kind() == ErrorKind::UnexpectedEof => CUT_SHORT.into(),
        Error::Unsupported(kind) => {
            format!("it is a kind of JPEG that is not read ({kind:?}); {CURE}")
        }
        error => format!("it is not a sound JPEG picture ({error}); {CURE}"),
    }
}
