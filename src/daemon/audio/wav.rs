//! Opens a WAV file. `hound` misreads what follows a chunk of odd length, as tags often are, so it
//! is given only the format and the samples.

use std::io::{self, Chain, Cursor, Read};

use anyhow::Result;
use hound::WavReader;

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
            if let Some(&[low, high]) = format.get(BLOCK_ALIGN..BLOCK_ALIGN + 2) {
                block = u16::from_le_bytes([low, high]).max(1).into();
            }
            header.extend([&name[..], &length.to_le_bytes(), &format].concat());
        } else {
            io::copy(&mut chunk, &mut io::sink())?;
        }
    }
}
