//! PNG, a row at a time.

use std::io::{ErrorKind, Read};

use png::{Decoder, DecodingError, Transformations};
use resvg::tiny_skia::Pixmap;

use super::format::CUT_SHORT;
use super::resample::Resampler;
use super::size;
use crate::engine::geometry::Size;

/// The first column and the step to the next, then the same for rows.
type Pass = ((usize, usize), (usize, usize));
const WHOLE: [Pass; 1] = [((0, 1), (0, 1))];
const ADAM7: [Pass; 7] = [
    ((0, 8), (0, 8)),
    ((4, 8), (0, 8)),
    ((0, 4), (4, 8)),
    ((2, 4), (0, 4)),
    ((0, 2), (2, 4)),
    ((1, 2), (0, 2)),
    ((0, 1), (1, 2)),
];

pub fn decode(file: impl Read, scale: &mut dyn FnMut(Size) -> Size) -> Result<Pixmap, String> {
    let mut decoder = Decoder::new(file);
    let (width, height) = decoder.read_header_info().map_err(explain)?.size();
    let size = size::checked(width, height)?;
    decoder.set_transformations(Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let mut reader = decoder.read_info().map_err(explain)?;
    // The decoder panics at a palette that is not whole colours, or has over 256 of them.
    if reader.info().palette.as_ref().is_some_and(|it| it.len() % 3 != 0 || it.len() > 3 * 256) {
        return Err("its palette is damaged; export it again as PNG".into());
    }

    let (samples, mut resampler) =
        (reader.output_color_type().0.samples(), Resampler::new(size, scale(size)));
    let passes = if reader.info().interlaced { &ADAM7[..] } else { &WHOLE };
    for &(columns, (top, step)) in passes.iter().filter(|pass| pass.0.0 < width as usize) {
        for y in (top..height as usize).step_by(step) {
            let row = reader.next_row().map_err(explain)?.ok_or(CUT_SHORT)?;
            resampler.add(y, columns, row.data().chunks_exact(samples).map(premultiplied));
        }
    }
    Ok(resampler.finish())
}

fn premultiplied(pixel: &[u8]) -> [u8; 4] {
    let times = |value: u8, alpha: u8| (value as u16 * alpha as u16 / 255) as u8;
    match *pixel {
        [grey] => [grey, grey, grey, u8::MAX],
        [grey, alpha] => [times(grey, alpha), times(grey, alpha), times(grey, alpha), alpha],
        [red, green, blue] => [red, green, blue, u8::MAX],
        [red, green, blue, alpha] => {
            [times(red, alpha), times(green, alpha), times(blue, alpha), alpha]
        }
        _ => [0; 4],
    }
}

fn explain(error: DecodingError) -> String {
    match error {
        DecodingError::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => {
            CUT_SHORT.into()
        }
        error => format!("it is not a sound PNG picture ({error}); export it again as PNG"),
    }
}
