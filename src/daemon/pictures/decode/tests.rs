use std::io::Cursor;

use ::png::{BitDepth, ColorType, Encoder};

use super::*;

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const YELLOW: [u8; 3] = [255, 255, 0];
const QUARTERS: [[u8; 3]; 4] = [RED, GREEN, BLUE, YELLOW];
const ROOM: Size = Size::square(100);

fn case(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/cases/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn slide(file: &[u8]) -> Result<Pixmap, String> {
    picture(Cursor::new(file), Purpose::Slide, ROOM)
}

#[track_caller]
fn assert_shows(file: &[u8], size: (u32, u32), quarters: [[u8; 3]; 4]) {
    let pixmap = slide(file).unwrap();
    assert_eq!((pixmap.width(), pixmap.height()), size);
    for ((x, y), wanted) in [(1, 1), (7, 1), (1, 7), (7, 7)].into_iter().zip(quarters) {
        let pixel = pixmap.pixel(size.0 * x / 8, size.1 * y / 8).unwrap();
        let seen = [pixel.red(), pixel.green(), pixel.blue()];
        let is_near = seen.iter().zip(wanted).all(|(seen, wanted)| seen.abs_diff(wanted) < 12);
        assert!(is_near && pixel.is_opaque(), "{seen:?} is not {wanted:?}");
    }
}

#[track_caller]
fn assert_refused(file: &[u8], words: &str) {
    let cause = slide(file).expect_err(words);
    assert!(cause.contains(words) && cause.contains("; "), "{cause}");
}

/// `exif` comes after the pixels, where ImageMagick puts it.
fn png_of(size: (u32, u32), kind: (ColorType, BitDepth), data: &[u8], exif: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, size.0, size.1);
    encoder.set_color(kind.0);
    encoder.set_depth(kind.1);
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(data).unwrap();
    if !exif.is_empty() {
        writer.write_chunk(::png::chunk::eXIf, exif).unwrap();
    }
    drop(writer);
    file
}

fn quartered(pixel: impl Fn([u8; 3]) -> Vec<u8>) -> Vec<u8> {
    (0..32 * 64).flat_map(|at| pixel(QUARTERS[at / (16 * 64) * 2 + at % 64 / 32])).collect()
}

fn svg(attributes: &str, body: &str) -> Vec<u8> {
    let names = r#"xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink""#;
    format!("<svg {names} {attributes}>{body}</svg>").into()
}

fn data_url(file: &[u8]) -> String {
    file.iter().fold("data:image/png,".into(), |url, byte| url + &format!("%{byte:02x}"))
}

const SVG_QUARTERS: &str = r##"<path d="M0 0h2v1H0z" fill="red"/><path d="M2 0h2v1H2z" fill="#0f0"/>
    <path d="M0 1h2v1H0z" fill="blue"/><path d="M2 1h2v1H2z" fill="#ff0"/>"##;

#[test]
fn every_exif_orientation_comes_out_upright() {
    assert_shows(&case("turned-6.jpg"), (50, 100), [BLUE, RED, YELLOW, GREEN]);
    let orders = [
        [0, 1, 2, 3],
        [1, 0, 3, 2],
        [3, 2, 1, 0],
        [2, 3, 0, 1],
        [0, 2, 1, 3],
        [2, 0, 3, 1],
        [3, 1, 2, 0],
        [1, 3, 0, 2],
    ];
    let (plain, pixels) = (case("pictures/plain.jpg"), quartered(Vec::from));
    for (number, order) in (1..).zip(orders) {
        let big =
            [&b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"[..], &[number], &[0; 6]].concat();
        let little =
            [&b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0"[..], &[number], &[0; 7]].concat();
        let jpeg = [&plain[..2], b"\xff\xe1\0\x22Exif\0\0", &little, &plain[2..]].concat();
        let png = png_of((64, 32), (ColorType::Rgb, BitDepth::Eight), &pixels, &big);
        for file in [jpeg, png] {
            let size = if number < 5 { (100, 50) } else { (50, 100) };
            assert_shows(&file, size, order.map(|at| QUARTERS[at]));
        }
    }
}

#[test]
fn every_kind_of_png_and_jpeg_gives_the_same_picture() {
    for name in "plain.jpg progressive.jpg cmyk.jpg palette.png interlaced.png interlaced-tiny.png"
        .split(' ')
    {
        assert_shows(&case(&format!("pictures/{name}")), (100, 50), QUARTERS);
    }
    let deep = quartered(|[red, green, blue]| vec![red, red, green, green, blue, blue, 255, 255]);
    assert_shows(
        &png_of((64, 32), (ColorType::Rgba, BitDepth::Sixteen), &deep, &[]),
        (100, 50),
        QUARTERS,
    );
    assert_shows(&case("pictures/grey.jpg"), (100, 50), [76, 150, 29, 226].map(|grey| [grey; 3]));
}

#[test]
fn fine_stripes_scale_down_to_an_even_grey() {
    let stripes =
        png_of((734, 8), (ColorType::Grayscale, BitDepth::Eight), &[0, 255].repeat(367 * 8), &[]);
    let pixmap = slide(&stripes).unwrap();
    assert!(pixmap.pixels()[2..98].iter().all(|pixel| pixel.red().abs_diff(128) <= 2));
}

#[test]
fn a_transparent_slide_gets_paper_that_suits_it_and_a_logo_gets_none() {
    let [red, green, blue, _] = Colour::INK.channels();
    for (grey, paper) in [(0, [255; 3]), (255, [red, green, blue])] {
        let pixels = quartered(|colour| vec![grey, if colour == GREEN { 255 } else { 0 }]);
        let file = png_of((64, 32), (ColorType::GrayscaleAlpha, BitDepth::Eight), &pixels, &[]);
        assert_shows(&file, (100, 50), [paper, [grey; 3], paper, paper]);
        assert_eq!(picture(Cursor::new(file), Purpose::Logo, ROOM).unwrap().pixels()[0].alpha(), 0);
    }
}

#[test]
fn an_svg_fills_its_room_in_any_units_and_encoding() {
    for size in ["", r#"width="297mm" height="148.5mm""#, r#"width="100%" height="100%""#] {
        assert_shows(
            &svg(&format!(r#"viewBox="0 0 4 2" {size}"#), SVG_QUARTERS),
            (100, 50),
            QUARTERS,
        );
    }
    let plain = String::from_utf8(svg(r#"width="4" height="2""#, SVG_QUARTERS)).unwrap();
    let utf16 = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 =
        [b"\r\n<?xml version='1.0' encoding='iso-8859-1'?><!-- caf\xe9 -->", plain.as_bytes()]
            .concat();
    for file in [utf16, latin1, format!("\u{feff}{plain}").into()] {
        assert_shows(&file, (100, 50), QUARTERS);
    }
}

#[test]
fn a_picture_inside_an_svg_is_drawn_upright_and_at_its_own_size() {
    let image = |name| format!(r#"<image xlink:href="{}"/>"#, data_url(&case(name)));
    let large = image("pictures/progressive.jpg");
    assert_shows(&svg(r#"viewBox="0 0 640 320""#, &large), (100, 50), QUARTERS);
    let turned = svg(r#"viewBox="0 0 32 64""#, &image("turned-6.jpg"));
    assert_shows(&turned, (50, 100), [BLUE, RED, YELLOW, GREEN]);
    let as_fill = format!(
        r#"<rect width="640" height="320" fill="url(#a)"/><pattern id="a" width="1" height="1">{large}</pattern>"#
    );
    assert_shows(&svg(r#"viewBox="0 0 640 320""#, &as_fill), (100, 50), QUARTERS);
    assert_refused(&svg("", &image("short-palette.png")), "inside it is unusable: its palette");
}

#[test]
fn an_svg_reads_no_other_file_and_says_what_it_would_lack() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/pictures/palette.png");
    let linking = svg("", &format!(r#"<image href="{path}"/>"#));
    assert_refused(&linking, "links are not followed");
    assert_refused(
        &svg("", &format!(r#"<image href="{}"/>"#, data_url(&linking))),
        "links are not",
    );
    assert_refused(&svg("", "<flowRoot><flowPara>Cake</flowPara></flowRoot>"), "flowed text");
    assert_refused(&svg(r#"viewBox="0 0 4 2""#, ""), "draws nothing");
    let hidden = format!(r#"{SVG_QUARTERS}<g style="display: none"><flowRoot>Cake</flowRoot></g>"#);
    assert_shows(&svg(r#"viewBox="0 0 4 2""#, &hidden), (100, 50), QUARTERS);
}

#[test]
fn text_in_a_font_that_is_missing_is_drawn_in_another() {
    let text = r#"<text x="2" y="40" font-size="36" font-family="No Such Font">Cake</text>"#;
    let picture = slide(&svg(r#"viewBox="0 0 100 50""#, text)).unwrap();
    let inked = picture.pixels().iter().filter(|pixel| pixel.red() < 128).count();
    assert!((300..2500).contains(&inked), "{inked}");
    let private_use = text.replace("Cake", "Cake \u{10fffd}");
    assert_refused(&svg(r#"viewBox="0 0 100 50""#, &private_use), "no font here has");
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused() {
    let files = ["plain.jpg", "progressive.jpg", "interlaced.png"]
        .map(|name| case(&format!("pictures/{name}")));
    for whole in files.into_iter().chain([svg(r#"viewBox="0 0 4 2""#, SVG_QUARTERS)]) {
        for length in (0..whole.len() - 30).step_by(whole.len() / 23) {
            assert!(slide(&whole[..length]).is_err(), "{length} of {}", whole.len());
        }
        assert_refused(&whole[..whole.len() - 40], "cut short");
    }
}

#[test]
fn a_picture_past_the_limit_is_refused_by_its_header() {
    let mut png = Vec::new();
    drop(Encoder::new(&mut png, 8192, 6145).write_header().unwrap());
    assert_refused(&png, "8192x6145, which is over 50 megapixels");
    let mut jpeg = case("pictures/plain.jpg");
    let frame = jpeg.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    jpeg[frame + 5..frame + 9].fill(0xff);
    assert_refused(&jpeg, "65535x65535, which is over 50 megapixels");
}

#[test]
fn other_formats_are_named() {
    for (head, name) in [
        (&b"\0\0\0\x18ftypheic\0\0\0\0mif1heic"[..], "it is HEIC"),
        (b"\0\0\0\x1cftypmif1\0\0\0\0mif1avifmiaf", "it is AVIF"),
        (b"\0\0\0\x14ftypqt  \0\0\0\0qt  ", "it is a video"),
        (b"RIFF\x24\0\0\0WEBPVP8 ", "it is WebP"),
        (b"GIF89a", "it is GIF"),
        (b"%PDF-1.7", "it is PDF"),
        (b"<html></html>", "a web page"),
        (b"Remember the cake", "not a PNG, JPEG or SVG"),
        (b"", "it is empty"),
    ] {
        assert_refused(head, name);
    }
}
