use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Rotation, Size};
use crate::engine::paint::{Art, Canvas};

const ROTATIONS: [Rotation; 4] =
    [Rotation::None, Rotation::Quarter, Rotation::Half, Rotation::ThreeQuarters];
const RGB888: PixelFormat = PixelFormat { bytes: 3, ..PixelFormat::XRGB8888 };
const ABGR8888: PixelFormat = PixelFormat {
    red: Channel::new(0, 8),
    blue: Channel::new(16, 8),
    alpha: Channel::new(24, 8),
    ..PixelFormat::XRGB8888
};
const FORMATS: [PixelFormat; 4] = [PixelFormat::RGB565, PixelFormat::XRGB8888, RGB888, ABGR8888];
const UPRIGHT: Size = Size::new(70, 50);

fn surface(format: PixelFormat, rotation: Rotation) -> Surface {
    let size = rotation.turn_size(UPRIGHT);
    Surface { size, stride: size.width as usize * format.bytes + 12, format, rotation }
}

/// Lopsided, so that a wrong rotation shows, and with clear margins, so that it gets trimmed.
fn blob(canvas: &mut Canvas, [colour, ..]: [u32; 4]) {
    let frame = canvas.frame().shortened(3.0).moved(2.0, 0.0);
    canvas.round_rect(frame, 6.0, frame.gradient(Colour(colour), Colour::WHITE));
}

#[derive(Clone, Debug)]
struct Shape {
    rect: Rect,
    colour: Colour,
    opacity: Option<u8>,
    clip: Rect,
}

fn rects() -> impl Strategy<Value = Rect> {
    (-15..70, -15..50, 0..60, 0..45).prop_map(|(x, y, w, h)| Rect::new(x, y, w, h))
}

fn shapes() -> impl Strategy<Value = Shape> {
    let colour = prop_oneof![any::<u32>().prop_map(Colour), any::<u32>().prop_map(Colour::rgb)];
    let opacity = prop_oneof![Just(None), Just(Some(255)), any::<u8>().prop_map(Some)];
    (rects(), colour, opacity, prop_oneof![3 => Just(Rect::of(UPRIGHT)), 1 => rects()])
        .prop_map(|(rect, colour, opacity, clip)| Shape { rect, colour, opacity, clip })
}

fn scene_of<'a>(shapes: impl IntoIterator<Item = &'a Shape>) -> Scene {
    let mut scene = Scene::default();
    scene.begin(UPRIGHT);
    for &Shape { rect, colour, opacity, clip } in shapes {
        scene.clipped(clip, |scene| match opacity {
            Some(opacity) => {
                scene.faded(Art::new(blob, rect.size(), [colour.0]), rect.corner(), opacity);
            }
            None => scene.fill(rect, colour),
        });
    }
    scene
}

fn drawn_afresh(surface: Surface, scene: &Scene) -> Vec<u8> {
    let mut pixels = vec![0; surface.length()];
    Renderer::new(surface).draw(scene, &mut pixels);
    pixels
}

fn filled(colour: Colour) -> Scene {
    let screen = Rect::of(UPRIGHT);
    scene_of([&Shape { rect: screen, colour, opacity: None, clip: screen }])
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// Frames draw from one pool, so that items stay, go, repeat and change places.
    #[test]
    fn any_sequence_of_partial_frames_equals_a_full_redraw(
        pool in prop::collection::vec(shapes(), 10),
        frames in prop::collection::vec((prop::collection::vec(0..10_usize, 0..12), any::<bool>()), 8),
        format in prop::sample::select(&FORMATS[..]),
        rotation in prop::sample::select(&ROTATIONS[..]),
    ) {
        let surface = surface(format, rotation);
        let (mut renderer, mut pixels) = (Renderer::new(surface), vec![0; surface.length()]);
        for (frame, take_picture_first) in frames {
            let scene = scene_of(frame.iter().map(|&index| &pool[index]));
            let picture = take_picture_first.then(|| renderer.picture(&scene));
            renderer.draw(&scene, &mut pixels);
            prop_assert!(pixels == drawn_afresh(surface, &scene));
            prop_assert!(picture.is_none_or(|picture| picture == Picture::decode(surface, &pixels)));
        }
    }

    #[test]
    fn every_rotation_and_deep_format_shows_the_same_picture(shapes in prop::collection::vec(shapes(), 6)) {
        let scene = scene_of(&shapes);
        let picture = |format, rotation| Renderer::new(surface(format, rotation)).picture(&scene);
        let plain = picture(PixelFormat::XRGB8888, Rotation::None);
        for (format, rotation) in [RGB888, ABGR8888, RGB888, ABGR8888].into_iter().zip(ROTATIONS) {
            prop_assert!(picture(format, rotation) == plain);
        }
    }
}

#[test]
fn only_what_moved_is_drawn_again() {
    let surface = surface(PixelFormat::RGB565, Rotation::None);
    let (mut renderer, mut pixels) = (Renderer::new(surface), vec![0; surface.length()]);
    let frame = |x| {
        let mut scene = filled(Colour::TEAL);
        scene.fill(Rect::new(x, 10, 8, 8), Colour::CORAL);
        scene.fill(Rect::new(40, 30, 8, 8), Colour::YELLOW);
        scene
    };
    assert_eq!(renderer.draw(&frame(5), &mut pixels), [Rect::of(UPRIGHT)]);
    assert_eq!(renderer.draw(&frame(5), &mut pixels), []);
    assert_eq!(renderer.draw(&frame(7), &mut pixels), [Rect::new(5, 10, 10, 8)]);
}

#[test]
fn red_lands_where_the_format_says_and_alpha_is_opaque() {
    let first_pixel = |format: PixelFormat| {
        let pixels = drawn_afresh(surface(format, Rotation::None), &filled(Colour::rgb(0xff0000)));
        pixels[..format.bytes].to_vec()
    };
    assert_eq!(first_pixel(PixelFormat::RGB565), [0x00, 0xf8]);
    assert_eq!(first_pixel(RGB888), [0, 0, 0xff]);
    assert_eq!(first_pixel(ABGR8888), [0xff, 0, 0, 0xff]);
}

#[test]
fn dithering_keeps_every_shade_in_16_bits_so_gradients_have_no_bands() {
    let mut renderer = Renderer::new(surface(PixelFormat::RGB565, Rotation::None));
    for shade in 0..=255 {
        let picture = renderer.picture(&filled(Colour::rgb(shade << 16)));
        let tile = (0..16).map(|at| u32::from(picture.rgb[3 * (at / 4 * 70 + at % 4)]));
        let mean = tile.sum::<u32>() as f32 / 16.0;
        assert!((mean - shade as f32).abs() <= 1.5, "{shade} came out as {mean}");
    }
}

#[test]
fn the_cache_stays_within_its_limit() {
    let surface = surface(PixelFormat::XRGB8888, Rotation::None);
    let (mut renderer, mut pixels) = (Renderer::new(surface), vec![0; surface.length()]);
    for colour in 0..40 {
        let mut scene = filled(Colour::INK);
        scene.sprite(Art::new(blob, Size::square(300), [colour]), Point::default());
        renderer.draw(&scene, &mut pixels);
        assert!(renderer.cache.is_within_limit());
    }
}
