//! The owner's slides, logo and colour, through `script` and `check`.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use crate::{Outcome, run};

pub fn plain_png(colour: [u8; 3]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 40, 30);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&colour.repeat(40 * 30)).unwrap();
    file
}

pub fn pixels_of(path: PathBuf) -> Vec<[u8; 3]> {
    let mut reader = png::Decoder::new(fs::File::open(path).unwrap()).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size()];
    reader.next_frame(&mut bytes).unwrap();
    bytemuck::cast_slice(&bytes).to_vec()
}

/// A folder with a config, and an empty folder of slides.
struct Owner(TempDir);

impl Owner {
    fn with(config: &str) -> Self {
        let owner = Self(tempfile::tempdir().unwrap());
        fs::create_dir(owner.path("slides")).unwrap();
        owner.write("cabinet.toml", format!("timings.attract_demo = '1s'\n{config}"));
        owner
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn run(&self, command: &str, input: &str) -> Outcome {
        let config = self.path("cabinet.toml");
        let flags = ["--size", "320x240", "--config", config.to_str().unwrap()];
        let outcome = run(&command.split(' ').chain(flags).collect::<Vec<_>>(), input);
        assert_eq!(outcome.status, 0, "{}", outcome.stderr);
        outcome
    }

    fn picture_after(&self, lines: &str) -> Vec<[u8; 3]> {
        let shot = self.path("shot.png");
        self.run("script", &format!("{lines}\nwait 1s\nscreenshot {}", shot.display()));
        pixels_of(shot)
    }
}

const SLIDES: &str = "attract.slides = 'slides'";

#[test]
fn slides_come_in_natural_order_whatever_their_extensions_and_litter_is_passed_over() {
    let owner = Owner::with(SLIDES);
    let names = ["2.PNG", "10.jpg", "café", "Fair.png", "fair (2).png", "fair (10).png"];
    names.iter().for_each(|name| owner.write(&format!("slides/{name}"), plain_png([9; 3])));
    for litter in [".DS_Store", "._2.PNG", "Thumbs.db", "desktop.ini", "3.png.part", "IMG_1.AAE"] {
        owner.write(&format!("slides/{litter}"), "litter");
    }
    fs::create_dir(owner.path("slides/__MACOSX")).unwrap();

    let outcome =
        owner.run("script", &"until attract.demo\nuntil attract.slide\nstate\n".repeat(7));
    let slide = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["slide"].take();
    let shown: Vec<_> = outcome.stdout.lines().map(slide).collect();
    assert_eq!(shown, [&names[..], &names[..1]].concat());
    assert_eq!(outcome.stderr + &owner.run("check", "").stderr, "");
}

#[test]
fn a_slide_is_fitted_whole_on_a_screen_of_either_shape() {
    let owner = Owner::with(SLIDES);
    owner.write("slides/1.png", plain_png([1, 2, 3]));
    owner.write("slides/2.png", plain_png([10, 200, 30]));
    for (width, height) in [(320, 240), (240, 400)] {
        let lines = format!("seed 1\nwait 1s\nsize {width}x{height}\nwait 15s\nexpect slide 2.png");
        let pixels = owner.picture_after(&lines);
        let counts =
            pixels.chunks(width).map(|row| row.iter().filter(|&&it| it == [10, 200, 30]).count());
        let rows: Vec<_> = counts.filter(|&count| count > 0).collect();
        assert!(rows[0] > 210 && rows.iter().all(|&count| count == rows[0]), "{rows:?}");
        assert!((rows[0] * 3 / 4).abs_diff(rows.len()) <= 1, "{}x{}", rows[0], rows.len());
    }
}

#[test]
fn bad_slides_are_named_once_and_skipped_however_much_they_ask_for() {
    let owner = Owner::with(SLIDES);
    let svg = |body: &str| {
        format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 9 9'>{body}</svg>")
    };
    let vast = "<pattern id='a' width='900' height='900' patternUnits='userSpaceOnUse'>\
        <rect width='5' height='5'/></pattern><rect width='9' height='9' fill='url(#a)'/>";
    let bad: [(_, &[u8], _); 5] = [
        ("a.png", include_bytes!("../cases/short-palette.png"), "its palette is damaged"),
        ("b.png", &plain_png([9; 3])[..60], "it is cut short"),
        ("c.jpg", b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "it is HEIC"),
        ("d.svg", &svg(vast).into_bytes(), "it needs more memory"),
        ("e.svg", &svg(&"<g>".repeat(500_000)).into_bytes(), "it needs more memory"),
    ];
    bad.iter().for_each(|(name, bytes, _)| owner.write(&format!("slides/{name}"), bytes));
    rustix::fs::mkfifoat(rustix::fs::CWD, owner.path("slides/f.png"), 0o600.into()).unwrap();
    owner.write("slides/good.svg", svg("<circle r='9'/>"));

    let script = "until attract.slide\nexpect slide good.svg\nset sound.volume 5\nwait 9s\nexpect slide good.svg";
    for warnings in [owner.run("check", "").stderr, owner.run("script", script).stderr] {
        for (name, _, cause) in bad {
            assert!(warnings.contains(&format!("{name} is not used: {cause}")), "{warnings}");
        }
        assert_eq!(warnings.lines().count(), bad.len() + 1, "{warnings}");
    }
}

#[test]
fn a_folder_that_is_missing_empty_or_overfull_is_named() {
    let owner = Owner::with("");
    let warning = |folder| owner.run(&format!("config set attract.slides {folder}"), "").stderr;
    assert!(warning("gone").contains("gone is not used: No such file"));
    assert!(warning("cabinet.toml").contains("it is not a folder"));
    assert!(warning("slides").contains("slides has no slides"));
    // Dangling links are refused with no decoder started, which keeps this quick.
    for number in 0..201 {
        std::os::unix::fs::symlink("gone", owner.path(&format!("slides/{number}.png"))).unwrap();
    }
    let warnings = owner.run("check", "").stderr;
    assert!(
        warnings.contains("over 200 files")
            && warnings.contains("/199.png")
            && !warnings.contains("/200.png")
    );
}

#[test]
fn a_logo_may_be_a_turned_jpeg() {
    let owner = Owner::with("cabinet.logo = 'logo.jpg'");
    owner.write("logo.jpg", include_bytes!("../cases/turned-6.jpg"));
    let pixels = owner.picture_after("");
    let bright = |(x, y): (usize, usize)| pixels[y * 320 + x].map(|value| u8::from(value > 128));
    let corners = [(152, 40), (168, 40), (152, 80), (168, 80)].map(bright);
    assert_eq!(corners, [[0, 0, 1], [1, 0, 0], [1, 1, 0], [0, 1, 0]]);
}

#[test]
fn the_colour_shows_on_the_title_the_menu_and_buttons_and_auto_changes_nothing() {
    let owner = Owner::with("");
    let is_orange = |[red, green, blue]: &&[u8; 3]| {
        red.abs_diff(0xd9) < 40 && green.abs_diff(0x48) < 25 && blue.abs_diff(0x0f) < 30
    };
    for lines in ["", "press start", "press start\ntap labyrinth"] {
        let picture =
            |colour| owner.picture_after(&format!("{lines}\nset cabinet.colour {colour}"));
        let [usual, orange] = ["auto", "d9480f"].map(picture);
        assert!(usual == owner.picture_after(lines));
        let [before, after] = [usual, orange].map(|it| it.iter().filter(is_orange).count());
        assert!(after > before + 500, "{lines}: {before} and {after}");
    }
}
