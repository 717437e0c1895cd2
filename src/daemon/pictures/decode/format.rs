//! Tells a picture's format by its first bytes, whatever its name says.

use std::io::{self, Read, Seek, SeekFrom};

const LARGEST_RASTER_MIB: u64 = 512;
const LARGEST_SVG_MIB: u64 = 64;
pub const CUT_SHORT: &str = "it is cut short; unless it is still being copied, copy it again";
const EXPORT: &str = "export it as PNG or JPEG";

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Png,
    Jpeg,
    Svg,
}

impl Format {
    /// Leaves the file at its start. The error names a format that is not read.
    pub fn of(file: &mut (impl Read + Seek)) -> Result<Self, String> {
        let (head, length) =
            head_and_length(file).map_err(|error| format!("{error}; copy it again"))?;
        // In UTF-16 too, and after any byte-order mark.
        let first_letter = head.iter().find(|byte| byte.is_ascii_graphic());
        let format = match &head[..] {
            [] => return Err("it is empty; unless it is still being copied, copy it again".into()),
            [0x89, b'P', b'N', b'G', ..] => Self::Png,
            [0xff, 0xd8, ..] => Self::Jpeg,
            // Compressed, as SVGZ.
            [0x1f, 0x8b, ..] => Self::Svg,
            _ => match other_format(&head) {
                Some((name, cure)) => {
                    return Err(format!("it is {name}, which is not read; {cure}"));
                }
                None if first_letter == Some(&b'<') => Self::Svg,
                None => return Err(format!("it is not a PNG, JPEG or SVG picture; {EXPORT}")),
            },
        };
        match if format == Self::Svg { LARGEST_SVG_MIB } else { LARGEST_RASTER_MIB } {
            mib if length > mib << 20 => {
                Err(format!("it is larger than {mib} MiB; use a smaller file"))
            }
            _ => Ok(format),
        }
    }
}

fn head_and_length(file: &mut (impl Read + Seek)) -> io::Result<(Vec<u8>, u64)> {
    let mut head = Vec::new();
    file.take(256).read_to_end(&mut head)?;
    let length = file.seek(SeekFrom::End(0))?;
    file.rewind().map(|()| (head, length))
}

/// Its name, and the cure.
fn other_format(head: &[u8]) -> Option<(&'static str, &'static str)> {
    let has = |at: usize, magic: &[u8]| head.get(at..).is_some_and(|it| it.starts_with(magic));
    let has_brand = |brands: &[&[u8]]| {
        has(4, b"ftyp") && (8..32).step_by(4).any(|at| brands.iter().any(|it| has(at, it)))
    };
    let formats = [
        (has_brand(&[b"avif", b"avis"]), "AVIF", EXPORT),
        (
            has_brand(&[b"hei", b"hev", b"mif1", b"msf1"]),
            "HEIC",
            "export it as JPEG, or on an iPhone choose Settings, Camera, Formats, Most Compatible",
        ),
        (has(4, b"ftyp") || has(0, b"\x1a\x45\xdf\xa3"), "a video", "use a still picture"),
        (has(0, b"RIFF") && has(8, b"WEBP"), "WebP", EXPORT),
        (has(0, b"GIF8"), "GIF", EXPORT),
        (has(0, b"%PDF"), "PDF", "export each page as PNG or JPEG"),
        (has(0, b"%!PS") || has(0, b"\xc5\xd0\xd3\xc6"), "EPS", EXPORT),
        (has(0, b"II*\0") || has(0, b"MM\0*"), "TIFF or a camera's raw file", EXPORT),
        (has(0, b"\xff\x0a") || has(4, b"JXL "), "JPEG XL", EXPORT),
        (has(4, b"jP  "), "JPEG 2000", EXPORT),
        (has(0, b"8BPS"), "a Photoshop document", EXPORT),
        (has(0, b"BM") && has(6, &[0; 4]), "BMP", EXPORT),
        (
            has(0, b"PK\x03\x04"),
            "a presentation or a ZIP archive",
            "export each slide as PNG or JPEG",
        ),
    ];
    formats.into_iter().find(|format| format.0).map(|(_, name, cure)| (name, cure))
}
