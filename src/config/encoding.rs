//! Turns a file into text, whichever editor saved it.

use yore::code_pages::CP1252;

use super::problems::{Problem, Problems};

/// In bytes.
pub const LARGEST_FILE: usize = 1 << 20;

/// The text with plain line ends, and a warning if its encoding had to be guessed.
pub fn decode(file_name: &str, bytes: &[u8]) -> Result<(String, Option<Problem>), Problems> {
    let refuse =
        |cause: &str, cure: &str| Problem::error(format!("{file_name} {cause}")).help(cure);
    if bytes.len() > LARGEST_FILE {
        let cure = "a config is a few kilobytes of text; check that this is the right file";
        return Err(refuse("is larger than the limit of 1 MiB", cure).into());
    }
    let Some(text) = decoded(bytes) else {
        return Err(refuse("is not text, or is damaged", "save it as plain text in UTF-8").into());
    };
    let warning = guessed_line(bytes, &text).map(|start| {
        Problem::warning("this line is not UTF-8, so it was read as Windows-1252")
            .at(start..start + text[start..].find('\n').unwrap_or(text.len() - start))
            .help("save the file as UTF-8")
    });
    Ok((text, warning))
}

/// The text with plain line ends, of a file of any size. `None` if it is not text.
pub fn decoded(bytes: &[u8]) -> Option<String> {
    // Without a byte-order mark, UTF-16 shows by the zero half of its first character.
    let text = match bytes {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => utf16(bytes, u16::from_be_bytes)?,
        _ => utf8_or_windows_1252(bytes),
    };
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    (!text.contains('\0')).then_some(text)
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<String> {
    let units: Vec<_> = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]])).collect();
    String::from_utf16(&units).ok().filter(|_| bytes.len() % 2 == 0)
}

/// A file that two editors have saved may mix both, so only the invalid bytes are Windows-1252.
fn utf8_or_windows_1252(bytes: &[u8]) -> String {
    bytes
        .utf8_chunks()
        .flat_map(|chunk| [chunk.valid().into(), CP1252.decode(chunk.invalid())])
        .collect()
}

/// Where in `text` the first line starts that held bytes outside UTF-8.
fn guessed_line(bytes: &[u8], text: &str) -> Option<usize> {
    let is_utf16 = bytes.contains(&0) || text.is_empty();
    let valid = std::str::from_utf8(bytes).err().filter(|_| !is_utf16)?.valid_up_to();
    let line = bytes[..valid].iter().filter(|&&byte| byte == b'\n').count();
    Some(text.split_inclusive('\n').take(line).map(str::len).sum())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_documented_encoding_gives_the_same_text() {
        let text = "name = 'Café €'\n";
        let utf16 = |mark: &str, unit: fn(u16) -> [u8; 2]| -> Vec<u8> {
            mark.encode_utf16().chain(text.encode_utf16()).flat_map(unit).collect()
        };
        for mark in ["", "\u{feff}"] {
            let utf8 = format!("{mark}{text}").into_bytes();
            for bytes in [utf8, utf16(mark, u16::to_le_bytes), utf16(mark, u16::to_be_bytes)] {
                let (decoded, warning) = decode("it", &bytes).unwrap();
                assert_eq!((decoded.as_str(), warning.is_some()), (text, false));
            }
        }
        for bytes in [&b"name = 'Caf\xe9 \x80'\r\n"[..], b"name = 'Caf\xc3\xa9 \x80'\r"] {
            let (decoded, warning) = decode("it", bytes).unwrap();
            assert_eq!((decoded.as_str(), warning.is_some()), (text, true));
        }
    }
}
