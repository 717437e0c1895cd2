//! MP3 and FLAC, packet by packet. Symphonia keeps in memory whatever tags and pictures a file
//! claims to have, so it is shown none.

use std::io::{Cursor, ErrorKind, Read, Seek, SeekFrom};

use anyhow::{Context, Result, bail};
use symphonia_bundle_flac::{FlacDecoder, FlacReader};
use symphonia_bundle_mp3::{MpaDecoder, MpaReader};
use symphonia_core::codecs::audio::{AudioCodecParameters, AudioDecoder, AudioDecoderOptions};
use symphonia_core::errors::Error;
use symphonia_core::formats::FormatReader;
use symphonia_core::io::{MediaSourceStream, ReadOnlySource};
use symphonia_core::units::Duration;

/// The marker, and the block that describes the stream.
const FLAC_HEADER_LENGTH: usize = 42;
/// The flag on the last block before a FLAC file's sound.
const LAST_BLOCK: u8 = 0x80;
const ID3V1_LENGTH: u64 = 128;

pub struct Mp3OrFlac {
    reader: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    pub rate: u32,
    pub channels: u16,
}

impl Mp3OrFlac {
    pub fn mp3(bytes: impl Read + Send + Sync + 'static) -> Result<Self> {
        let reader = MpaReader::try_new(stream(bytes), Default::default());
        let reader = reader.ok().context("no MP3 sound was found in it")?;
        let decoder = MpaDecoder::try_new(parameters(&reader)?, &AudioDecoderOptions::default())?;
        Self::new(Box::new(reader), Box::new(decoder))
    }

    pub fn flac(mut bytes: impl Read + Seek + Send + Sync + 'static) -> Result<Self> {
        let mut header = [0; FLAC_HEADER_LENGTH];
        bytes.read_exact(&mut header)?;
        let mut block = [header[4], 0, 0, 0];
        while block[0] & LAST_BLOCK == 0 {
            bytes.read_exact(&mut block)?;
            bytes.seek_relative((u32::from_be_bytes(block) & 0xff_ffff).into())?;
        }
        // Nothing follows the first block now, and it can claim no other length than its own.
        header[4..8].copy_from_slice(&[LAST_BLOCK, 0, 0, FLAC_HEADER_LENGTH as u8 - 8]);
        let length = length_before_id3v1(&mut bytes)?;
        let sound = Cursor::new(header).chain(bytes.take(length));
        let reader = FlacReader::try_new(stream(sound), Default::default())?;
        let decoder = FlacDecoder::try_new(parameters(&reader)?, &AudioDecoderOptions::default())?;
        Self::new(Box::new(reader), Box::new(decoder))
    }

    fn new(reader: Box<dyn FormatReader>, decoder: Box<dyn AudioDecoder>) -> Result<Self> {
        let parameters = decoder.codec_params();
        let channels = parameters.channels.as_ref().map_or(0, |channels| channels.count() as u16);
        Ok(Self { rate: parameters.sample_rate.unwrap_or(0), channels, reader, decoder })
    }

    /// Interleaved samples; none at the end.
    pub fn read(&mut self) -> Result<Vec<f32>> {
        let mut samples = Vec::new();
        while samples.is_empty() {
            let mut packet = match self.reader.next_packet() {
                Ok(Some(packet)) => packet,
                Ok(None) => break,
                Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => {
                    bail!("cut short")
                }
                Err(error) => return Err(error.into()),
            };
            // MP3 files that were joined go on past the end that the first one's header gives.
            let track = &self.reader.tracks()[0];
            let end = track.num_frames.map(|frames| frames + u64::from(track.padding.unwrap_or(0)));
            if end.is_some_and(|end| packet.pts.get() >= end as i64) {
                packet.trim_end = Duration::ZERO;
            }
            match self.decoder.decode(&packet) {
                Ok(sound) if sound.spec().channels().count() == usize::from(self.channels) => {
                    sound.copy_to_vec_interleaved(&mut samples)
                }
                // One bad frame, or a tag that looks like one, does not spoil the rest.
                Ok(_) | Err(_) => {}
            }
        }
        Ok(samples)
    }
}

/// With no seeking, the length of an MP3 is never guessed, and its end never cut to fit the guess.
fn stream(bytes: impl Read + Send + Sync + 'static) -> MediaSourceStream<'static> {
    MediaSourceStream::new(Box::new(ReadOnlySource::new(bytes)), Default::default())
}

fn parameters(reader: &impl FormatReader) -> Result<&AudioCodecParameters> {
    let parameters = reader.tracks().first().and_then(|track| track.codec_params.as_ref()?.audio());
    parameters.context("no sound")
}

/// From here to the end, less any tag there, which would be taken for damage to the last frame.
fn length_before_id3v1(bytes: &mut (impl Read + Seek)) -> Result<u64> {
    let (here, end, mut magic) = (bytes.stream_position()?, bytes.seek(SeekFrom::End(0))?, [0; 3]);
    let tag = bytes.seek(SeekFrom::Start(end.saturating_sub(ID3V1_LENGTH)))?;
    bytes.read_exact(&mut magic)?;
    bytes.seek(SeekFrom::Start(here))?;
    Ok(if &magic == b"TAG" { tag } else { end }.saturating_sub(here))
}
