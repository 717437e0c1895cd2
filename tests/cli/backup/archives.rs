//! Archives that are not as `backup` wrote them.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde_json::json;
use tar::{EntryType, Header};

use super::*;

const SAMPLE: &[u8] = include_bytes!("format-1.tar.gz");

type Entries = Vec<(String, Vec<u8>)>;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    packed.write_all(bytes).unwrap();
    packed.finish().unwrap()
}

fn gunzip(bytes: &[u8]) -> Vec<u8> {
    let mut plain = Vec::new();
    GzDecoder::new(bytes).read_to_end(&mut plain).unwrap();
    plain
}

fn sample_entries() -> Entries {
    let mut archive = tar::Archive::new(GzDecoder::new(SAMPLE));
    let read = |mut entry: tar::Entry<_>| {
        let mut bytes = Vec::new();
        entry.read_to_end(&mut bytes).unwrap();
        (String::from_utf8(entry.path_bytes().into()).unwrap(), bytes)
    };
    archive.entries().unwrap().map(Result::unwrap).map(read).collect()
}

/// The tar crate's own way to set a name refuses those that these tests need.
fn header(name: &str, kind: EntryType, size: u64) -> Vec<u8> {
    let mut header = Header::new_gnu();
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.set_entry_type(kind);
    header.set_size(size);
    header.set_cksum();
    header.as_bytes().into()
}

/// Without the blocks that end an archive, so that more can follow.
fn tar(entries: &Entries) -> Vec<u8> {
    let mut tar = Vec::new();
    for (name, bytes) in entries {
        tar.extend(header(name, EntryType::Regular, bytes.len() as u64));
        tar.extend(bytes);
        tar.resize(tar.len().next_multiple_of(512), 0);
    }
    tar
}

/// The sample with one file set, and a manifest that agrees.
fn with_file(name: &str, contents: &str) -> Vec<u8> {
    let mut entries = sample_entries();
    entries.retain(|(other, _)| other != name);
    entries.push((name.into(), contents.into()));
    let mut manifest: Value = serde_json::from_slice(&entries[0].1).unwrap();
    let crc32 = crc32fast::hash(contents.as_bytes());
    manifest["files"][name] = json!({ "size": contents.len(), "crc32": crc32 });
    entries[0].1 = manifest.to_string().into();
    gzip(&tar(&entries))
}

#[track_caller]
fn assert_refused(archive: &[u8], saying: &str) {
    let site = Site::empty();
    site.write("in", archive);
    let Outcome { status, stderr, .. } = site.run("restore in --yes");
    assert!(status == 1 && stderr.contains(saying), "{saying}: {stderr}");
    assert!(stderr.contains("nothing has changed") && !stderr.contains('\x1b'), "{stderr}");
    assert_eq!(fs::read_dir(&site.0).unwrap().count(), 1);
}

#[test]
fn a_cut_or_damaged_archive_is_refused() {
    assert_refused(b"", "it is empty");
    let ends = (1..10).map(|short| SAMPLE.len() - short);
    for length in (1..SAMPLE.len()).step_by(SAMPLE.len() / 20).chain([2, 11]).chain(ends) {
        assert_refused(&SAMPLE[..length], "cut short");
    }
    for index in (SAMPLE.len() / 3..SAMPLE.len()).step_by(SAMPLE.len() / 20) {
        let mut damaged = SAMPLE.to_vec();
        damaged[index] ^= 0x10;
        assert_refused(&damaged, "damaged");
    }
    let mut entries = sample_entries();
    assert_refused(&tar(&entries[..4].into()), "cut short");
    entries[1].1[0] ^= 1;
    assert_refused(&tar(&entries), "does not match its checksum");
    entries[0].1.truncate(100);
    assert_refused(&tar(&entries), "manifest.json is damaged");
}

#[test]
fn a_foreign_file_is_named_for_what_it_is() {
    let of = |name: &str| gzip(&tar(&vec![(name.into(), b"{}".into())]));
    assert_refused(b"[cabinet]\nname = 'A config'\n", "it is not a backup");
    assert_refused(&gzip(b"text"), "it is not a backup");
    assert_refused(&of("manifest.json"), "it is not a backup");
    assert_refused(&of("var/lib/cabinet/ledger.dat"), "a copy of the cabinet's folders");
    assert_refused(b"PK\x03\x04and so on", "ZIP");
    assert_refused(b"\xff\xfe\x1f\x00\x39\x20", "PowerShell");
}

#[test]
fn a_newer_archive_or_record_or_an_invalid_config_is_refused() {
    let manifest = br#"{"format":"cabinet-backup","version":2,"all else":"may change"}"#;
    assert_refused(&tar(&vec![("manifest.json".into(), manifest.into())]), "newer release");
    assert_refused(&with_file("data/days.dat", "# cabinet days.dat version 99\n"), "newer release");
    let not_json = format!("# cabinet days.dat version 1 crc32 {:08x}\n[", crc32fast::hash(b"["));
    assert_refused(&with_file("data/days.dat", &not_json), "days.dat is damaged");
    assert_refused(&with_file("config/cabinet.toml", "sound.volum = 1"), "config is not valid");
}

#[test]
fn paths_that_lead_outside_links_devices_and_strays_are_refused() {
    for name in ["../evil", "/evil", "data/replays/../../../evil", "./../._evil\x1b[2J"] {
        assert_refused(&with_file(name, "evil"), "leads outside");
    }
    for (kind, saying) in [
        (EntryType::Symlink, "a link"),
        (EntryType::Link, "a link"),
        (EntryType::Char, "a device"),
        (EntryType::Fifo, "a device"),
    ] {
        assert_refused(&[tar(&sample_entries()), header("data/x", kind, 0)].concat(), saying);
    }
    assert_refused(&with_file("data/owner", "{}"), "neither a record nor a replay");
    assert_refused(&with_file("files/other/x", ""), "no part of a backup");
    assert_refused(&with_file("files/attract.slides/.profile", ""), "attract.slides");
    assert_refused(&with_file("files/attract.slides/deep/x", ""), "attract.slides");
    let mut entries = sample_entries();
    entries.push(entries[1].clone());
    assert_refused(&tar(&entries), "twice");
    entries.last_mut().unwrap().0 = "notes.txt".into();
    assert_refused(&tar(&entries), "does not list");
}

#[test]
fn an_oversized_archive_is_refused_by_its_headers() {
    let then_zeros = |header: Vec<u8>| gzip(&[header, vec![0; 5 << 20]].concat());
    for (name, kind) in [
        ("files/cabinet.logo/logo.png", EntryType::Regular),
        ("data/scores.dat", EntryType::Regular),
        ("data/", EntryType::Directory),
        ("././@LongLink", EntryType::GNULongName),
        ("PaxHeader", EntryType::XHeader),
    ] {
        assert_refused(&then_zeros(header(name, kind, 100 << 30)), "too large");
    }
    assert_refused(&then_zeros(gunzip(SAMPLE)), "too large");
    assert_refused(&gzip(&header("a/", EntryType::Directory, 0).repeat(16_000)), "entries");

    let site = Site::empty();
    fs::File::create(site.path("huge")).unwrap().set_len(3 << 30).unwrap();
    assert!(site.run("restore huge --yes").stderr.contains("it has 3072 MiB"));
}

#[test]
fn an_archive_that_was_decompressed_or_packed_again_gives_the_same_cabinet() {
    let restored = |archive: &[u8]| {
        let site = Site::empty();
        site.restore(archive, "");
        (site.files("etc"), site.files("data"))
    };
    let site = Site::empty();
    site.write("in.tar.gz", SAMPLE);
    site.shell("mkdir backup; tar -xzf in.tar.gz -C backup");
    assert!(site.run("restore backup --yes").stderr.contains("pack it again: tar"));
    for clutter in ["._manifest.json", ".DS_Store", "files/attract.slides/._1.png", "Thumbs.db"] {
        site.write(&format!("backup/{clutter}"), "\0\x05\x16\x07");
    }
    site.shell("tar -czf dotted -C backup .; tar --format=pax --sort=name -cf wrapped backup");
    let repacked = ["dotted", "wrapped"].map(|name| fs::read(site.path(name)).unwrap());

    let expected = restored(SAMPLE);
    for archive in repacked.into_iter().chain([gunzip(SAMPLE), gzip(SAMPLE)]) {
        assert!(restored(&archive) == expected);
    }
}
