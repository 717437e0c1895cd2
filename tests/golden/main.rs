//! Holds every screen of the tour, pixel for pixel, at three sizes.
//!
//! `UPDATE=1 cargo test --test golden` accepts a change. A failure names a picture of each screen
//! that differs, dimmed except where it does.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

/// A picture is cut into this many tiles a side, each with a byte of checksum to locate a change.
const TILES: usize = 16;

struct Picture {
    width: usize,
    height: usize,
    rgb: Vec<u8>,
}

impl Picture {
    fn read(path: &Path) -> Self {
        let mut reader = png::Decoder::new(File::open(path).unwrap()).read_info().unwrap();
        let mut rgb = vec![0; reader.output_buffer_size()];
        let frame = reader.next_frame(&mut rgb).unwrap();
        Self { width: frame.width as usize, height: frame.height as usize, rgb }
    }

    /// The bytes of each row of each tile, with that tile's number.
    fn tile_rows(&self) -> impl Iterator<Item = (usize, std::ops::Range<usize>)> + use<> {
        let (width, height) = (self.width, self.height);
        (0..height * TILES).map(move |index| {
            let (y, column) = (index / TILES, index % TILES);
            let offset = |column| 3 * (y * width + column * width / TILES);
            (y * TILES / height * TILES + column, offset(column)..offset(column + 1))
        })
    }

    /// The whole picture's checksum, and then each tile's.
    fn fingerprint(&self) -> String {
        let mut tiles = vec![crc32fast::Hasher::new(); TILES * TILES];
        self.tile_rows().for_each(|(tile, bytes)| tiles[tile].update(&self.rgb[bytes]));
        let tiles = tiles.into_iter().map(|tile| format!("{:02x}", tile.finalize() as u8));
        format!("{:08x} {}", crc32fast::hash(&self.rgb), tiles.collect::<String>())
    }

    fn save_difference(mut self, expected: &str, path: &Path) {
        let found = self.fingerprint();
        let tile_of = |fingerprint: &str, tile: usize| {
            fingerprint.split(' ').nth(1)?.get(2 * tile..2 * tile + 2).map(str::to_owned)
        };
        for (tile, bytes) in self.tile_rows() {
            if tile_of(&found, tile) == tile_of(expected, tile) {
                self.rgb[bytes].iter_mut().for_each(|byte| *byte /= 5);
            }
        }
        let mut encoder =
            png::Encoder::new(File::create(path).unwrap(), self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header().unwrap().write_image_data(&self.rgb).unwrap();
    }
}

fn hold(size: &str) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("golden").join(size);
    drop(fs::remove_dir_all(&folder));
    let mut gallery = Command::new(env!("CARGO_BIN_EXE_cabinet"));
    let output =
        gallery.args(["gallery", "--still", "--size", size]).arg(&folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let named =
        |path: PathBuf| (path.file_stem().unwrap().to_str().unwrap().into(), Picture::read(&path));
    let screens = fs::read_dir(folder.join("screens")).unwrap();
    let pictures: BTreeMap<String, _> = screens.map(|entry| named(entry.unwrap().path())).collect();

    let file = format!("{}/tests/golden/{size}.txt", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("UPDATE").is_some() {
        let lines = pictures.iter().map(|(name, it)| format!("{name} {}\n", it.fingerprint()));
        return fs::write(file, lines.collect::<String>()).unwrap();
    }
    let text = fs::read_to_string(file).unwrap();
    let mut expected: BTreeMap<_, _> = text.lines().filter_map(|it| it.split_once(' ')).collect();
    let mut faults = Vec::new();
    for (name, picture) in pictures {
        let expected = expected.remove(&*name).unwrap_or_default();
        if picture.fingerprint() != expected {
            let path = folder.join(format!("{name}-difference.png"));
            picture.save_difference(expected, &path);
            faults.push(format!("{name} has changed: see {}", path.display()));
        }
    }
    faults.extend(expected.keys().map(|name| format!("{name} is no longer on the tour")));
    assert!(
        faults.is_empty(),
        "{}\nto accept this, run: UPDATE=1 cargo test --test golden",
        faults.join("\n")
    );
}

#[test]
fn the_usual_panel() {
    hold("800x480");
}

#[test]
fn a_small_panel() {
    hold("480x320");
}

#[test]
fn an_upright_panel() {
    hold("720x1280");
}
