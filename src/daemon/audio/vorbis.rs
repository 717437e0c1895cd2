//! Ogg Vorbis, packet by packet. `lewton` allocates whatever a header asks for, and a failed
//! allocation ends the process, so it is shown the codebooks only once they are known to be small,
//! and the tags never.

use std::io::{Read, Seek};

use anyhow::{Context, Result, ensure};
use lewton::audio::{PreviousWindowRight, read_audio_packet_generic};
use lewton::header::{IdentHeader, SetupHeader, read_header_ident, read_header_setup};
use lewton::samples::InterleavedSamples;
use ogg::{Packet, PacketReader};

/// Several times what the reference encoder needs at any setting.
const LARGEST_CODEBOOKS: u64 = 4 << 20;

/// The first stream of a file.
pub struct Vorbis<R: Read + Seek> {
    packets: PacketReader<R>,
    serial: u32,
    pub identity: IdentHeader,
    setup: SetupHeader,
    overlap: PreviousWindowRight,
    /// How many samples of each channel have been decoded.
    position: u64,
    has_ended: bool,
}

impl<R: Read + Seek> Vorbis<R> {
    pub fn open(bytes: R) -> Result<Self> {
        let mut packets = PacketReader::new(bytes);
        let first = packets.read_packet_expected()?;
        let (serial, identity) = (first.stream_serial(), read_header_ident(&first.data)?);
        let _tags = next_packet(&mut packets, serial)?;
        let setup = next_packet(&mut packets, serial)?.context("no codebooks")?.data;
        let size = size_of_codebooks(&setup).context("bad codebooks")?;
        ensure!(size <= LARGEST_CODEBOOKS, "huge codebooks");
        let block_sizes = (identity.blocksize_0, identity.blocksize_1);
        let setup = read_header_setup(&setup, identity.audio_channels, block_sizes)?;
        let overlap = PreviousWindowRight::new();
        Ok(Self { packets, serial, identity, setup, overlap, position: 0, has_ended: false })
    }

    /// Interleaved samples; none at the end.
    pub fn read(&mut self) -> Result<Vec<f32>> {
        let channels = usize::from(self.identity.audio_channels);
        while !self.has_ended {
            let Some(packet) = next_packet(&mut self.packets, self.serial)? else { break };
            let InterleavedSamples { mut samples, .. } = read_audio_packet_generic(
                &self.identity,
                &self.setup,
                &packet.data,
                &mut self.overlap,
            )?;
            let mut length = (samples.len() / channels) as u64;
            self.has_ended = packet.last_in_stream();
            if self.has_ended {
                // The last packet is padded, which would be a gap in a loop.
                length = length.min(packet.absgp_page().saturating_sub(self.position));
                samples.truncate(length as usize * channels);
            }
            self.position += length;
            if length > 0 {
                return Ok(samples);
            }
        }
        Ok(Vec::new())
    }
}

fn next_packet(
    packets: &mut PacketReader<impl Read + Seek>,
    serial: u32,
) -> Result<Option<Packet>> {
    loop {
        match packets.read_packet()? {
            Some(packet) if packet.stream_serial() != serial => {}
            packet => return Ok(packet),
        }
    }
}

/// About how many bytes the codebooks of a setup header unpack to, or as many as are too many.
/// The layout is that of section 3.2.1 of the Vorbis I specification.
fn size_of_codebooks(setup: &[u8]) -> Option<u64> {
    let mut bits = setup.iter().skip(7).flat_map(|byte| (0..8).map(move |at| (byte >> at) & 1));
    let mut take = |count: u32| {
        (0..count).try_fold(0, |number, at| Some(number | (u64::from(bits.next()?) << at)))
    };
    let mut size = 0;
    for _ in 0..=take(8)? {
        let (_sync, dimensions, entries) = (take(24)?, take(16)?, take(24)?);
        let is_ordered = take(1)? == 1;
        if is_ordered {
            take(5)?;
            let mut left = entries;
            while left > 0 {
                left = left.checked_sub(take(left.ilog2() + 1)?)?;
            }
        } else {
            let is_sparse = take(1)? == 1;
            for _ in 0..entries {
                if !is_sparse || take(1)? == 1 {
                    take(5)?;
                }
            }
        }
        let lookup = take(4)?;
        size += entries * (32 + if lookup > 0 { 4 * dimensions } else { 0 });
        if size > LARGEST_CODEBOOKS {
            break;
        }
        if lookup > 0 {
            let (_range, width, _is_sequence) = (take(64)?, take(4)? + 1, take(1)?);
            let fits =
                |root: &u64| root.checked_pow(dimensions as u32).is_some_and(|n| n <= entries);
            let root = (1..=entries).take_while(fits).count() as u64;
            for _ in 0..if lookup == 1 { root } else { entries * dimensions } {
                take(width as u32)?;
            }
        }
    }
    Some(size)
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use ogg::{PacketWriteEndInfo, PacketWriter};

    use super::*;

    /// A good file with one of its packets changed, and its checksums made right again.
    fn tampered(index: usize, at: usize, bytes: &[u8]) -> Cursor<Vec<u8>> {
        let good = include_bytes!("../../../tests/cli/sound/tone.ogg");
        let mut packets = PacketReader::new(Cursor::new(good));
        let mut writer = PacketWriter::new(Vec::new());
        for (nth, mut packet) in std::iter::from_fn(|| packets.read_packet().unwrap()).enumerate() {
            if nth == index {
                packet.data[at..at + bytes.len()].copy_from_slice(bytes);
            }
            writer.write_packet(packet.data.into(), 1, PacketWriteEndInfo::EndPage, 0).unwrap();
        }
        Cursor::new(writer.into_inner())
    }

    #[test]
    fn tags_that_claim_gigabytes_are_not_read() {
        assert!(!Vorbis::open(tampered(1, 7, &[255; 8])).unwrap().read().unwrap().is_empty());
    }

    #[test]
    fn a_codebook_that_claims_terabytes_is_refused() {
        // 65,535 dimensions and 16,777,215 entries, all of one length, with a lookup table.
        let codebook = [255, 255, 255, 255, 255, 0b1110_1111, 255, 255, 0b0111_1111, 0];
        let error = Vorbis::open(tampered(2, 11, &codebook)).err().unwrap();
        assert_eq!(error.to_string(), "huge codebooks");
    }
}
