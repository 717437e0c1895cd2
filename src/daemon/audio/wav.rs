//! Opens a WAV file. `hound` misreads what follows a chunk of odd length, as tags often are, so it
//! is given only the format and the samples.

use std::io::{self, Chain, Cursor, Read};

use anyhow::{Result, bail};
use hound::WavReader;

use super::format::UnreadCodec;

/// A program that writes to a pipe cannot know the length, and claims this much or more.
const UNKNOWN_LENGTH: u32 = 0x7fff_0000;
/// Where the format gives the bytes in one sample of every channel.
const BLOCK_ALIGN: usize = 12;

pub type Wav<R> = WavReader<Chain<Cursor<Vec<u8>>, R>>;

pub fn open<R: Read>(mut bytes: R, file_length: u64) -> Result<Wav<R>> {
    let mut header = vec![0; 12];
    bytes.read_exact(&mut header)?;
    let (mut left, mut block) = (file_length.saturating_sub(12), 1);
    loop {
        let (mut name, mut length) = ([0; 4], [0; 4]);
        bytes.read_exact(&mut name)?;
        bytes.read_exact(&mut length)?;
        let length = u32::from_le_bytes(length);
        left = left.saturating_sub(8);
        if &name == b"data" {
            let length =
                if length < UNKNOWN_LENGTH { length } else { (left - left % block) as u32 };
            header.extend([name, length.to_le_bytes()].as_flattened());
            return Ok(WavReader::new(Cursor::new(header).chain(bytes))?);
        }

        let padded = u64::from(length).next_multiple_of(2);
        left = left.saturating_sub(padded);
        let mut chunk = bytes.by_ref().take(padded);
        if &name == b"fmt " {
            let mut format = Vec::new();
            chunk.read_to_end(&mut format)?;
            if let Some(name) = unread_codec(&format) {
                bail!(UnreadCodec(name));
            }
            if let Some(&[low, high]) = format.get(BLOCK_ALIGN..BLOCK_ALIGN + 2) {
                block = u16::from_le_bytes([low, high]).max(1).into();
            }
            header.extend([&name[..], &length.to_le_bytes(), &format].concat());
        } else {
            io::copy(&mut chunk, &mut io::sink())?;
        }
    }
}

/// A WAV file may hold any codec, by a number of Microsoft's.
fn unread_codec(format: &[u8]) -> Option<&'static str> {
    const EXTENSIBLE: u16 = 0xfffe;
    let number_at = |at: usize| Some(u16::from_le_bytes(*format.get(at..)?.first_chunk()?));
    let number = number_at(0).filter(|&number| number != EXTENSIBLE).or_else(|| number_at(24))?;
    Some(match number {
        0x02 | 0x11 | 0x20 | 0x45 | 0x64 => "ADPCM inside WAV",
        0x06 => "A-law inside WAV",
        0x07 => "mu-law inside WAV",
        0x31 => "GSM inside WAV",
        0x50 => "MP2 inside WAV",
        0x55 => "MP3 inside WAV",
        0xff | 0x1610 => "AAC inside WAV",
        0x160..=0x163 => "WMA inside WAV",
        _ => return None,
    })
}
