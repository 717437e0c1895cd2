//! The owner's sound files, decoded a little at a time.

use std::fs::{File, OpenOptions};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::os::unix::fs::OpenOptionsExt;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, anyhow, ensure};
use hound::SampleFormat;

use super::format::{CURE, Format, UnreadCodec};
use super::mp3_flac::Mp3OrFlac;
use super::vorbis::Vorbis;
use super::wav::{self, Wav};
use crate::engine::sound::Stereo;

const LARGEST_FILE_MIB: u64 = 512;
/// The most that a decoder may read for its headers or for one block, which bounds its memory.
const LARGEST_READ_MIB: usize = 2;
const RATES: std::ops::RangeInclusive<u32> = 4000..=384_000;
const WAV_BLOCK_LENGTH: usize = 1024;

/// The position of each channel, for each number of channels: Left, Right, Centre, Both, or `-` for
/// bass, which is dropped.
const WAV_LAYOUTS: [&str; 8] = ["B", "LR", "LRC", "LRLR", "LRCLR", "LRC-LR", "LRC-CLR", "LRC-LRLR"];
const OGG_LAYOUTS: [&str; 8] = ["B", "LR", "LCR", "LRLR", "LCRLR", "LCRLR-", "LCRLRC-", "LCRLRLR-"];

enum Decoder {
    Wav(Wav<LimitedReader>),
    Ogg(Box<Vorbis<LimitedReader>>),
    Mp3OrFlac(Mp3OrFlac),
}

pub struct SoundFile {
    decoder: Decoder,
    read_budget: Arc<AtomicUsize>,
    layout: &'static str,
    pub rate: u32,
    /// The first block, which `open` decodes to check the file.
    first: Vec<Stereo>,
}

impl SoundFile {
    pub fn open(path: &Path) -> Result<Self> {
        // Without these flags, opening a pipe would wait for a writer.
        let flags = libc::O_NONBLOCK | libc::O_NOCTTY;
        let mut file = OpenOptions::new().read(true).custom_flags(flags).open(path)?;
        let metadata = file.metadata()?;
        ensure!(metadata.is_file(), "it is not an ordinary file");
        ensure!(metadata.len() <= LARGEST_FILE_MIB << 20, "it is over {LARGEST_FILE_MIB} MiB");
        let is_named_mp3 = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("mp3"));
        let format = Format::of(&mut file, is_named_mp3)?;

        let read_budget = Arc::new(AtomicUsize::new(LARGEST_READ_MIB << 20));
        let bytes = LimitedReader { file: BufReader::new(file), left: Arc::clone(&read_budget) };
        let decoder = match format {
            Format::Wav => Decoder::Wav(decode(|| wav::open(bytes, metadata.len()))?),
            Format::Vorbis => Decoder::Ogg(Box::new(decode(|| Vorbis::open(bytes))?)),
            Format::Mp3 => Decoder::Mp3OrFlac(decode(|| Mp3OrFlac::mp3(bytes))?),
            Format::Flac => Decoder::Mp3OrFlac(decode(|| Mp3OrFlac::flac(bytes))?),
        };
        if let Decoder::Wav(wav) = &decoder {
            let promised = u64::from(wav.len()) * u64::from(wav.spec().bits_per_sample / 8);
            ensure!(promised <= metadata.len(), "it is cut short; copy it again");
            ensure!(wav.spec().bits_per_sample <= 32, "it has over 32 bits a sample; {CURE}");
        }
        let (rate, layout) = decoder.format()?;
        let mut file = Self { decoder, read_budget, layout, rate, first: Vec::new() };
        file.first = file.next_block()?.context("it holds no sound")?;
        Ok(file)
    }

    /// Some more samples, at the file's own rate. `None` at the end.
    pub fn next_block(&mut self) -> Result<Option<Vec<Stereo>>> {
        if !self.first.is_empty() {
            return Ok(Some(std::mem::take(&mut self.first)));
        }
        self.read_budget.store(LARGEST_READ_MIB << 20, Ordering::Relaxed);
        let interleaved = decode(|| self.decoder.read())?;
        let frames = interleaved.chunks_exact(self.layout.len());
        let block: Vec<_> = frames.map(|frame| to_stereo(frame, self.layout)).collect();
        Ok((!block.is_empty()).then_some(block))
    }
}

/// A panic in a decoder is treated as an error in the file.
fn decode<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    outcome.unwrap_or_else(|_| Err(anyhow!("the decoder gave up"))).map_err(|error| {
        if error.is::<UnreadCodec>() {
            return error;
        }
        anyhow!("it is damaged or of an unusual kind ({}); {CURE}", error.root_cause())
    })
}

impl Decoder {
    fn format(&self) -> Result<(u32, &'static str)> {
        let (rate, channels, layouts) = match self {
            Self::Wav(wav) => (wav.spec().sample_rate, wav.spec().channels, WAV_LAYOUTS),
            Self::Ogg(ogg) => {
                (ogg.identity.audio_sample_rate, ogg.identity.audio_channels.into(), OGG_LAYOUTS)
            }
            Self::Mp3OrFlac(sound) => (sound.rate, sound.channels, WAV_LAYOUTS),
        };
        let (least, most) = RATES.into_inner();
        ensure!(RATES.contains(&rate), "its rate of {rate} Hz is not from {least} to {most} Hz");
        let layout = layouts.into_iter().find(|layout| layout.len() == usize::from(channels));
        Ok((
            rate,
            layout.with_context(|| format!("it has {channels} channels, and 8 is the most"))?,
        ))
    }

    /// Interleaved samples; none at the end.
    fn read(&mut self) -> Result<Vec<f32>> {
        match self {
            Self::Wav(wav) => {
                let spec = wav.spec();
                let count = WAV_BLOCK_LENGTH * usize::from(spec.channels);
                let full_scale = (1u64 << (spec.bits_per_sample - 1)) as f32;
                let scale = |sample: i32| sample as f32 / full_scale;
                let samples: hound::Result<_> = match spec.sample_format {
                    SampleFormat::Float => wav.samples().take(count).collect(),
                    SampleFormat::Int => wav.samples().take(count).map(|s| s.map(scale)).collect(),
                };
                Ok(samples?)
            }
            Self::Ogg(ogg) => ogg.read(),
            Self::Mp3OrFlac(sound) => sound.read(),
        }
    }
}

fn to_stereo(frame: &[f32], layout: &str) -> Stereo {
    let share = if layout.len() > 2 { 0.5 } else { 1.0 };
    frame.iter().zip(layout.bytes()).fold([0.0; 2], |[left, right], (sample, position)| {
        // A file of floats can hold anything.
        let sample = if sample.is_nan() { 0.0 } else { sample.clamp(-2.0, 2.0) * share };
        match position {
            b'L' => [left + sample, right],
            b'R' => [left, right + sample],
            b'C' => [left + 0.7 * sample, right + 0.7 * sample],
            b'B' => [left + sample, right + sample],
            _ => [left, right],
        }
    })
}

/// A file whose reads fail once a budget of bytes is used up. The budget is reset for each block.
struct LimitedReader {
    file: BufReader<File>,
    left: Arc<AtomicUsize>,
}

impl Read for LimitedReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        let left = self.left.load(Ordering::Relaxed).checked_sub(count).ok_or_else(|| {
            io::Error::other(format!("over {LARGEST_READ_MIB} MiB of tags, pictures or junk"))
        })?;
        self.left.store(left, Ordering::Relaxed);
        Ok(count)
    }
}

impl Seek for LimitedReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }

    /// Keeps what is buffered, so that a file of countless small blocks is not read countless times.
    fn seek_relative(&mut self, offset: i64) -> io::Result<()> {
        self.file.seek_relative(offset)
    }
}
