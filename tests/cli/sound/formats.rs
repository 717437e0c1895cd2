//! MP3 and FLAC as people have them, and the codecs that are only named.
//!
//! The files here are the same tone, from `ffmpeg -f lavfi -i 'aevalsrc=0.5*sin(2*PI*440*t):d=0.5'`.

use super::*;

const PLAIN_MP3: &[u8] = include_bytes!("../../cases/tone.mp3");
const VBR_MP3: &[u8] = include_bytes!("vbr.mp3");
const FLAC: &[u8] = include_bytes!("24-bit.flac");
/// More than a decoder may read in one go.
const COVER_ART: usize = 3 << 20;

fn record(name: &str, bytes: &[u8]) -> (Vec<i16>, String) {
    let owner = Owner::with(&format!("tracks.coin = '{name}'"));
    fs::write(owner.path(name), bytes).unwrap();
    owner.record(&["coin"])
}

/// Its body is full of what looks like the start of an MP3 frame.
fn id3v2(length: usize) -> Vec<u8> {
    let size = [21, 14, 7, 0].map(|shift| (length >> shift) as u8 & 0x7f);
    [&b"ID3\x03\0\0"[..], &size, &b"\xff\xfb\x90\0".repeat(length / 4)].concat()
}

fn id3v1() -> Vec<u8> {
    format!("TAG{:125}", "A tone").into()
}

#[test]
fn mp3_and_flac_play_without_a_gap_whatever_their_names() {
    assert_is_the_tone(record("a.mp3", VBR_MP3), 0.5);
    assert_is_the_tone(record("b.WAV", VBR_MP3), 0.5);
    assert_is_the_tone(record("c.mp3", FLAC), 0.5);
    assert_is_the_tone(record("d.mp3", TONE_OGG), 0.5);
    assert_is_the_tone(record("e", include_bytes!("six-channels.flac")), 0.25);
}

#[test]
fn an_mp3_with_no_header_plays_even_from_the_middle_of_a_frame() {
    for bytes in [PLAIN_MP3, &PLAIN_MP3[5..]] {
        let (samples, warnings) = record("tone.mp3", bytes);
        assert_eq!(warnings, "");
        let rises = samples[8000..20_000].windows(2).filter(|it| it[0] < 0 && it[1] >= 0).count();
        assert!(rises.abs_diff(110) <= 1, "{rises} waves in a quarter of a second");
    }
}

#[test]
fn tags_and_cover_art_change_nothing() {
    for plain in [VBR_MP3, FLAC] {
        let tagged = [&id3v2(COVER_ART)[..], &id3v2(40), plain, &id3v1()].concat();
        assert!(record("tagged", &tagged) == record("plain", plain));
    }
    // A picture block, whose own lengths claim gigabytes.
    let picture =
        [&(COVER_ART as u32 | 6 << 24).to_be_bytes()[..], &vec![0xff; COVER_ART]].concat();
    assert_is_the_tone(record("a.flac", &[&FLAC[..42], &picture, &FLAC[42..]].concat()), 0.5);
}

#[test]
fn mp3_files_that_were_joined_play_one_after_the_other() {
    let (samples, warnings) = record("both.mp3", &VBR_MP3.repeat(2));
    assert!(samples.len() >= 48_000 && warnings.is_empty(), "{} {warnings}", samples.len());
}

#[test]
fn a_file_that_is_cut_off_plays_as_far_as_it_goes() {
    for (whole, warning) in [(VBR_MP3, ""), (FLAC, "cut short")] {
        let (samples, warnings) = record("cut", &whole[..whole.len() * 2 / 3]);
        assert!(samples[..5000] == record("whole", whole).0[..5000]);
        assert!(
            warnings.contains(warning) && warnings.is_empty() == warning.is_empty(),
            "{warnings}"
        );
    }
    assert!(record("cut.mp3", &id3v2(4000)[..2000]).1.contains("cut short"));
}

#[test]
fn a_codec_that_is_not_read_is_named_with_the_cure() {
    let wav = |codec: u8| [&b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0"[..], &[codec], &[0; 15]].concat();
    for (bytes, name) in [
        (&include_bytes!("../../cases/opus.ogg")[..], "it is Opus"),
        (b"\0\0\0\x1cftypM4A \0\0\x02\0", "it is M4A"),
        (&[&id3v2(40)[..], b"\xff\xf1\x50\x80"].concat(), "it is AAC"),
        (b"\x30\x26\xb2\x75\x8e\x66\xcf\x11", "it is WMA"),
        (b"FORM\0\0\x10\0AIFFCOMM", "it is AIFF"),
        (b"MThd\0\0\0\x06", "it is MIDI"),
        (&wav(0x11), "it is ADPCM"),
        (&wav(0x07), "it is mu-law"),
    ] {
        let (_, warnings) = record("mine.mp3", bytes);
        assert!(warnings.contains(name) && warnings.contains("save it again as"), "{warnings}");
    }
}
