//! Turns a file into text, whichever editor saved it.

use super::problems::{Problem, Problems};

/// In bytes.
pub const LARGEST_FILE: usize = 1 << 20;

/// Bytes 0x80 to 0x9F of Windows-1252. The rest equal their code points.
const WINDOWS_1252: &str = "€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";

/// The text with plain line ends, and a warning if its encoding had to be guessed.
pub fn decode(file_name: &str, bytes: &[u8]) -> Result<(String, Option<Problem>), Problems> {
    let refuse =
        |cause: &str, cure: &str| Problem::error(format!("{file_name} {cause}")).help(cure);
    if bytes.len() > LARGEST_FILE {
        let cure = "a config is a few kilobytes of text; check that this is the right file";
        return Err(refuse("is larger than the limit of 1 MiB", cure).into());
    }
    // Without a byte-order mark, UTF-16 shows by the zero half of its first character.
    let text = match bytes {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => utf16(bytes, u16::from_be_bytes),
        _ => Some(utf8_or_windows_1252(bytes)),
    };
    let Some(text) = text.filter(|text| !text.contains('\0')) else {
        return Err(refuse("is not text, or is damaged", "save it as plain text in UTF-8").into());
    };
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let doubt = guessed_line(bytes, &text).map(|start| {
        Problem::warning("this line is not UTF-8, so it was read as Windows-1252")
            .at(start..start + text[start..].find('\n').unwrap_or(text.len() - start))
            .help("save the file as UTF-8")
    });
    Ok((text, doubt))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<String> {
    let units = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]]));
    char::decode_utf16(units).collect::<Result<_, _>>().ok().filter(|_| bytes.len() % 2 == 0)
}

fn utf8_or_windows_1252(bytes: &[u8]) -> String {
    let guess = |&byte: &u8| {
        WINDOWS_1252.chars().nth(usize::from(byte.wrapping_sub(0x80))).unwrap_or(byte.into())
    };
    let chunks = bytes.utf8_chunks();
    chunks
        .flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().map(guess)))
        .collect()
}

/// Where in `text` the first line starts that held bytes outside UTF-8.
fn guessed_line(bytes: &[u8], text: &str) -> Option<usize> {
    let is_utf16 = bytes.contains(&0) || text.is_empty();
    let valid = std::str::from_utf8(bytes).err().filter(|_| !is_utf16)?.valid_up_to();
    let line = bytes[..valid].iter().filter(|&&byte| byte == b'\n').count();
    Some(text.split_inclusive('\n').take(line).map(str::len).sum())
}
