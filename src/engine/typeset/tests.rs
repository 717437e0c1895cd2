use super::test_font::font_with;
use super::*;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Rect, Size};
use crate::engine::random::Random;
use crate::engine::render::{PixelFormat, Renderer, Surface};
use crate::engine::scene::{Scene, Style};
use crate::engine::words::Words;

const SCREEN: Size = Size::new(400, 120);
const JAPANESE: &str = "「ゲーム」を選ぼう。スタートを押してね！";

fn font(characters: &str, height: i16) -> OwnerFont {
    OwnerFont::parse(&font_with(characters, height)).unwrap()
}

/// The text of each piece, from the left of the line to its right. A mirrored one is as it is drawn.
fn from_left(text: &str) -> Vec<String> {
    let Shaped { text, mut pieces, .. } = Shaped::new(text, None);
    let starts: Vec<_> = pieces.iter().map(|piece| piece.start).chain([text.len()]).collect();
    order_from_left(&mut pieces);
    let text_of = |piece: &Piece| {
        let end = *starts.iter().find(|&&start| start > piece.start).unwrap();
        piece.glyph.character().map_or(text[piece.start..end].into(), String::from)
    };
    pieces.iter().map(text_of).collect()
}

fn draw(scene: &mut Scene, text: &str, font: Option<&OwnerFont>, width: i32) {
    scene.begin(SCREEN);
    scene.set_font(font);
    scene.fill(Rect::of(SCREEN), Colour::VIOLET);
    let room = Rect { width, ..Rect::of(SCREEN) };
    scene.paragraph(room, text, Style::sticker(16, Colour::CREAM).candy().dancing(300));
}

fn scene_of(text: &str, font: Option<&OwnerFont>, width: i32) -> Scene {
    let mut scene = Scene::default();
    draw(&mut scene, text, font, width);
    scene
}

fn lines(scene: &Scene) -> Vec<&str> {
    scene.labels().map(|label| label.text).collect()
}

fn surface() -> Surface {
    Surface::packed(SCREEN, PixelFormat::RGB565)
}

fn pixels(renderer: &mut Renderer, scene: &Scene) -> Vec<u8> {
    let mut pixels = vec![0; surface().length()];
    renderer.invalidate();
    renderer.draw(scene, &mut pixels);
    pixels
}

#[test]
fn decomposed_accents_and_invisible_characters_change_nothing() {
    for (typed, clean) in [
        ("Cafe\u{301} Mu\u{308}ller", "Café Müller"),
        ("Wa\u{328}z\u{307} и\u{306} Vie\u{302}\u{323}t", "Wąż й Việt"),
        ("\u{feff}Spiel\u{ad}halle\u{200b} ★\u{fe0f}", "Spielhalle ★"),
    ] {
        let [typed, clean] = [typed, clean].map(|text| scene_of(text, None, 400));
        assert_eq!(typed.items(), clean.items(), "{:?}", lines(&clean));
    }
    let wrapped = |text| lines(&scene_of(text, None, 50)).join("/");
    assert_eq!(wrapped("e\u{301}te\u{301} a\u{300} deux"), wrapped("été à deux"));
}

#[test]
fn a_mark_with_no_composed_form_stays_on_its_letter() {
    assert_eq!(from_left("Ọ\u{300}yọ\u{301}"), ["Ọ\u{300}", "y", "ọ\u{301}"]);
    assert_eq!(undrawable("Ọ\u{300}yọ\u{301}", None), []);
}

#[test]
fn arabic_letters_take_their_joined_forms() {
    let glyphs = |text| {
        let shaped = font::Font::built_in().shape(text, true).unwrap();
        shaped.into_iter().map(|glyph| glyph.path.unwrap()).collect::<Vec<_>>()
    };
    // Unicode also has a character for each form: initial, medial and final, and lam with alef.
    assert!(glyphs("لعب") == glyphs("\u{fedf}\u{fecc}\u{fe90}"));
    assert!(glyphs("لا") == glyphs("\u{fefb}"));
    assert!(glyphs("ه\u{200c}ا") == glyphs("\u{fee9}\u{fe8d}"));
}

#[test]
fn words_run_from_the_right_with_numbers_and_latin_inside_from_the_left() {
    assert_eq!(from_left("اختر لعبتك"), ["لعبتك", " ", "اختر"]);
    assert_eq!(from_left("اضغط START 12 مرة!").concat(), "!مرة START 12 اضغط");
    assert_eq!(from_left("שיא 120 (חדש)").concat(), "(שדח) 120 איש");
    assert_eq!(from_left("Café שלום 24").concat(), "Café 24 םולש");
    assert_eq!(from_left("שָׁלוֹם").len(), 4, "the points stay with their letters");
}

#[test]
fn a_value_neither_turns_its_phrase_round_nor_loses_its_sign() {
    let words = Words::parse("again = '{initials} שוב'").unwrap();
    for value in ["ABC", "+3"] {
        let phrase = words.with("again", value).to_string();
        assert_eq!(from_left(&phrase).concat(), format!("בוש {value}"));
    }
}

#[test]
fn right_to_left_text_wraps_with_its_first_words_on_top() {
    let scene = scene_of("المس الشاشة للعب", None, 140);
    assert_eq!(lines(&scene), ["المس الشاشة", "للعب"]);
    // A border and a face for each word, so that no dance or colour can part its letters.
    assert_eq!(scene.arts().count(), 6);
}

#[test]
fn japanese_wraps_without_spaces_but_not_before_a_stop_or_after_an_opening_quote() {
    let font = font(JAPANESE, 800);
    for width in (70..330).step_by(10) {
        let scene = scene_of(JAPANESE, Some(&font), width);
        let lines = lines(&scene);
        assert!(lines.len() > 1 && lines.concat() == JAPANESE, "{lines:?}");
        let is_bad =
            |line: &&str| line.starts_with(['。', '」', '！', 'ー']) || line.ends_with('「');
        assert!(!lines.iter().any(is_bad), "{lines:?}");
    }
}

#[test]
fn the_owners_font_supplies_what_is_lacking_and_leaves_the_lettering_alone() {
    let font = font("画面AЖ", 800);
    assert_eq!(undrawable("A 画面を画面 Ж لعب", None), ['画', '面', 'を']);
    assert_eq!(undrawable("A 画面を画面 Ж لعب", Some(&font)), ['を']);
    assert_eq!(
        scene_of("A Ж لعب", Some(&font), 400).items(),
        scene_of("A Ж لعب", None, 400).items()
    );
}

#[test]
fn a_changed_font_shows_no_stale_glyph() {
    let (mut scene, mut renderer) = (Scene::default(), Renderer::new(surface()));
    let mut seen = Vec::new();
    for font in [None, Some(font("画面", 800)), Some(font("画面", 400))] {
        draw(&mut scene, "画面", font.as_ref(), 400);
        let shown = pixels(&mut renderer, &scene);
        let fresh = scene_of("画面", font.as_ref(), 400);
        assert!(shown == pixels(&mut Renderer::new(surface()), &fresh) && !seen.contains(&shown));
        seen.push(shown);
    }
}

#[test]
fn text_is_shaped_once_and_changing_text_does_not_pile_up() {
    let mut scene = scene_of("اضغط START", None, 100);
    draw(&mut scene, "اضغط START", None, 100);
    let again = allocation_counter::measure(|| draw(&mut scene, "اضغط START", None, 100));
    assert_eq!(again.count_total, 0);

    let (mut typesetter, mut pieces) = (Typesetter::default(), Vec::new());
    typesetter.set(&mut "Zażółć #1 @ Ωμέγα".into(), 0, &mut pieces);
    assert_eq!(typesetter.texts_kept(), 0);
    for number in 0..2 * MOST_KEPT {
        typesetter.begin_frame();
        typesetter.set(&mut format!("ש {number}"), 0, &mut pieces);
        assert!((1..=MOST_KEPT + 1).contains(&typesetter.texts_kept()));
    }
}

#[test]
fn a_bad_font_is_refused_with_its_cause() {
    let whole = font_with("画", 800);
    let without = |table: &[u8]| {
        let mut file = whole.clone();
        file[whole.windows(4).position(|name| name == table).unwrap() + 3] += 1;
        file
    };
    for (file, cause) in [
        (Vec::new(), "not a TrueType"),
        (b"<!DOCTYPE html>".to_vec(), "not a TrueType"),
        (b"wOF2\0\x01\0\0".to_vec(), "WOFF"),
        (whole[..whole.len() - 1].to_vec(), "cut short"),
        (without(b"glyf"), "no outlines"),
        (without(b"cmap"), "Unicode"),
    ] {
        assert!(OwnerFont::parse(&file).unwrap_err().contains(cause), "{cause}");
    }
}

#[test]
fn a_damaged_font_is_refused_or_drawn_within_bounds() {
    let (mut random, mut drawn) = (Random::new(15), 0);
    let mut renderer = Renderer::new(surface());
    for _ in 0..150 {
        let mut file = font_with("画面لعب", 800);
        for _ in 0..6 {
            let (at, byte) = (random.seed() as usize % file.len(), random.seed() as u8);
            file[at] = byte;
        }
        let Ok(font) = OwnerFont::parse(&file) else { continue };
        let scene = scene_of("画面 لعب", Some(&font), 400);
        assert!(scene.arts().all(|art| art.size.width < 600 && art.size.height < 100));
        pixels(&mut renderer, &scene);
        drawn += 1;
    }
    assert!(drawn > 10, "only {drawn} were fonts still");
}
