//! Tells a sound file's format by its first bytes, whatever its name says.

use std::fmt;
use std::io::{Read, Seek, SeekFrom};

use anyhow::{Result, bail, ensure};

pub const CURE: &str = "save it again as MP3, FLAC, Ogg Vorbis or a 16-bit WAV";
/// Some taggers put a new tag before the old one.
const MOST_TAGS: usize = 8;

#[derive(Clone, Copy)]
pub enum Format {
    Wav,
    Vorbis,
    Mp3,
    Flac,
}

/// The name of a codec that the cabinet has no decoder for.
#[derive(Debug)]
pub struct UnreadCodec(pub &'static str);

impl fmt::Display for UnreadCodec {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "it is {}, which the cabinet does not play; {CURE}", self.0)
    }
}

impl std::error::Error for UnreadCodec {}

impl Format {
    /// Leaves the file where the sound begins. Tags before it, with their pictures, are never read.
    /// An MP3 may begin anywhere, as one cut from a stream does, so its name or tags count too.
    pub fn of(file: &mut (impl Read + Seek), is_named_mp3: bool) -> Result<Self> {
        let (mut start, mut head) = (0, Vec::new());
        for _ in 0..MOST_TAGS {
            head.clear();
            file.take(64).read_to_end(&mut head)?;
            let length = id3_length(&head);
            start = file.seek(SeekFrom::Start(start + length.unwrap_or(0)))?;
            if length.is_none() {
                break;
            }
        }
        ensure!(start == 0 || !head.is_empty(), "it is cut short; copy it again");

        let has = |at: usize, magic: &[u8]| head.get(at..).is_some_and(|it| it.starts_with(magic));
        // The first packet of an Ogg file, and the layer of an MPEG frame.
        let ogg_has = |magic| has(0, b"OggS") && has(28, magic);
        let layer = match head[..] {
            [0xff, second @ 0xe0..=0xff, ..] => Some((second >> 1) & 3),
            _ => None,
        };
        let unread = [
            (ogg_has(b"OpusHead"), "Opus"),
            (ogg_has(b"\x7fFLAC"), "FLAC inside Ogg"),
            (ogg_has(b"Speex"), "Speex"),
            (ogg_has(b"\x80theora") || (has(0, b"RIFF") && has(8, b"AVI ")), "a video"),
            (has(4, b"ftyp"), "M4A or MP4 (AAC or Apple Lossless)"),
            (layer == Some(0) || has(0, b"ADIF"), "AAC"),
            (layer == Some(2), "MP2"),
            (has(0, b"\x30\x26\xb2\x75"), "WMA"),
            (has(0, b"FORM") && has(8, b"AIF"), "AIFF"),
            (has(0, b"MThd") || (has(0, b"RIFF") && has(8, b"RMID")), "MIDI"),
            (has(0, b"\x1a\x45\xdf\xa3"), "WebM or Matroska"),
            (has(0, b"RF64") || has(0, b"RIFX") || has(0, b"riff"), "a 64-bit or big-endian WAV"),
            (has(0, b"caff"), "CAF"),
            (has(0, b"#!AMR"), "AMR"),
            (has(0, b"MAC "), "Monkey's Audio"),
            (has(0, b"wvpk"), "WavPack"),
            (has(0, b".snd"), "Sun AU"),
            (has(0, b"\x0b\x77"), "AC-3"),
        ];
        Ok(match unread.into_iter().find(|(is_so, _)| *is_so) {
            Some((_, name)) => bail!(UnreadCodec(name)),
            None if has(0, b"RIFF") => Self::Wav,
            None if has(0, b"OggS") => Self::Vorbis,
            None if has(0, b"fLaC") => Self::Flac,
            None if layer == Some(1) || start > 0 || is_named_mp3 => Self::Mp3,
            None => bail!("it is neither WAV nor Ogg Vorbis, MP3 or FLAC; {CURE}"),
        })
    }
}

/// That of the ID3v2 tag which begins here, with its header and any footer.
fn id3_length(head: &[u8]) -> Option<u64> {
    let [b'I', b'D', b'3', 2..=4, _, flags, size @ ..] = *head.first_chunk::<10>()? else {
        return None;
    };
    let body = size.into_iter().fold(0, |length, byte| (length << 7) | u64::from(byte & 0x7f));
    Some(body + if flags & 0x10 == 0 { 10 } else { 20 })
}
