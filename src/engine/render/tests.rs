use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::engine::colour::Colour;
use crate::engine::geometry::{Point, Rotation, Size};
use crate::engine::paint::{Art, Canvas};
use crate::engine::scene::{Content, Item};

const ROTATIONS: [Rotation; 4] =
    [Rotation::None, Rotation::Quarter, Rotation::Half, Rotation::ThreeQuarters];
const RGB888: PixelFormat = PixelFormat { bytes: 3, ..PixelFormat::XRGB8888 };
const ABGR8888: PixelFormat = PixelFormat {
    red: Channel::new(0, 8),
    blue: Channel::new(16, 8),
    alpha: Channel::new(24, 8),
    ..PixelFormat::XRGB8888
};
const BGR565: PixelFormat =
    PixelFormat { red: Channel::new(0, 5), blue: Channel::new(11, 5), ..PixelFormat::RGB565 };
const RGB555: PixelFormat =
    PixelFormat { red: Channel::new(10, 5), green: Channel::new(5, 5), ..PixelFormat::RGB565 };
const FORMATS: [PixelFormat; 6] =
    [PixelFormat::RGB565, BGR565, RGB555, PixelFormat::XRGB8888, RGB888, ABGR8888];
const UPRIGHT: Size = Size::new(70, 50);

fn surface(format: PixelFormat, rotation: Rotation) -> Surface {
    let size = rotation.turn_size(UPRIGHT);
    Surface {
        size,
        stride: size.width as usize * format.bytes + 12,
        format,
        rotation,
        is_doubled: false,
    }
}

/// Lopsided, so that a wrong rotation shows, and with clear margins, so that it gets trimmed.
fn blob(canvas: &mut Canvas, [colour, ..]: [u32; 4]) {
    let frame = canvas.frame().shortened(3.0).moved(2.0, 0.0);
    canvas.round_rect(frame, 6.0, frame.gradient(Colour(colour), Colour::WHITE));
}

fn flat(canvas: &mut Canvas, [colour, ..]: [u32; 4]) {
    canvas.plot(|_| Colour(colour));
}

/// No two of its tiles are alike, so it takes its full size in the cache.
fn noise(canvas: &mut Canvas, [seed, ..]: [u32; 4]) {
    canvas.plot(|at| Colour::rgb(((at.x * 1009 + at.y) as u32 ^ seed) & 0xff_ffff));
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
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// Frames draw from one pool, so that items stay, go, repeat, change places and are cut short.
    #[test]
    fn any_sequence_of_partial_frames_equals_a_full_redraw(
        pool in prop::collection::vec(shapes(), 10),
        frames in prop::collection::vec((prop::collection::vec((0..10_usize, prop::option::of(rects())), 0..12), any::<bool>()), 8),
        format in prop::sample::select(&FORMATS[..]),
        rotation in prop::sample::select(&ROTATIONS[..]),
    ) {
        let surface = surface(format, rotation);
        let (mut renderer, mut pixels) = (Renderer::new(surface), vec![0; surface.length()]);
        for (frame, take_picture_first) in frames {
            let shape = |&(index, clip): &(usize, Option<Rect>)| Shape { clip: clip.unwrap_or(pool[index].clip), ..pool[index] };
            let scene = scene_of(&frame.iter().map(shape).collect::<Vec<_>>());
            let picture = take_picture_first.then(|| renderer.picture(&scene));
            renderer.draw(&scene, &mut pixels);
            prop_assert!(pixels == drawn_afresh(surface, &scene));
            prop_assert!(picture.is_none_or(|picture| picture == Picture::decode(surface, &pixels)));
        }
    }

    /// The list keeps its order, but for one item, so that each is paired with itself cut another way.
    #[test]
    fn items_that_grow_and_shrink_are_drawn_as_in_a_full_redraw(
        mut shapes in prop::collection::vec(shapes(), 5),
        frames in prop::collection::vec((prop::collection::vec(prop::option::of((0..30, 0..20, 30..70, 20..50)), 5), 0..10_usize), 6),
    ) {
        let surface = surface(PixelFormat::RGB565, Rotation::Quarter);
        let (mut renderer, mut pixels) = (Renderer::new(surface), vec![0; surface.length()]);
        for (clips, raised) in frames {
            for (shape, clip) in shapes.iter_mut().zip(clips) {
                shape.clip = clip.map_or(shape.clip, |(x, y, w, h)| Rect::new(x, y, w, h));
            }
            shapes[raised.min(4)..].rotate_left(1);
            renderer.draw(&scene_of(&shapes), &mut pixels);
            prop_assert!(pixels == drawn_afresh(surface, &scene_of(&shapes)));
        }
    }

    /// The plainest way there is: every item, a pixel at a time, in floating point.
    #[test]
    fn every_format_is_within_its_precision_of_exact_blending(shapes in prop::collection::vec(shapes(), 4)) {
        let scene = scene_of(&shapes);
        let mut exact = vec![0.0; 3 * UPRIGHT.area()];
        for Item { bounds, content } in scene.items() {
            let (art, corner, opacity) = match *content {
                Content::Sprite { art, corner, opacity } => (art, corner, opacity),
                Content::Fill(colour) => (Art::new(flat, UPRIGHT, [colour.0]), Point::default(), 255),
            };
            let canvas = art.paint(None, Rect::of(art.size));
            for at in (0..bounds.size().area()).map(|n| bounds.corner() + bounds.size().cell_at(n)) {
                let pixel = canvas.reader()(art.size.index_of(at - corner).unwrap());
                let [alpha, colour @ ..] = pixel.to_be_bytes().map(|n| f32::from(n) * f32::from(opacity) / 255.0);
                for (below, above) in exact[3 * UPRIGHT.index_of(at).unwrap()..].iter_mut().zip(colour) {
                    *below = above + *below * (1.0 - alpha / 255.0);
                }
            }
        }
        for (format, error) in FORMATS.into_iter().zip([24.0, 24.0, 11.0, 3.0]) {
            let picture = Renderer::new(surface(format, Rotation::None)).picture(&scene);
            prop_assert!(picture.rgb.iter().zip(&exact).all(|(&ours, exact)| (f32::from(ours) - exact).abs() <= error));
        }
    }

    #[test]
    fn vectors_draw_the_same_picture_as_the_scalar_loops(
        shapes in prop::collection::vec(shapes(), 6),
        format in prop::sample::select(&FORMATS[..]),
    ) {
        let (surface, scene) = (surface(format, Rotation::None), scene_of(&shapes));
        let (mut renderer, mut pixels) = (Renderer::new(surface), vec![0; surface.length()]);
        renderer.draw(&scene, &mut pixels.clone());
        renderer.damage.add_everything();
        renderer.compose_with(Scalar, &mut pixels);
        prop_assert!(pixels == drawn_afresh(surface, &scene));
    }

    #[test]
    fn two_buffers_in_turn_each_hold_the_whole_frame(frames in prop::collection::vec(prop::collection::vec(shapes(), 0..3), 6)) {
        let surface = surface(PixelFormat::RGB565, Rotation::Quarter);
        let (mut renderer, mut stale) = (Renderer::new(surface), Vec::new());
        let mut buffers = [0; 2].map(|_| vec![0; surface.length()]);
        for scene in frames.iter().map(scene_of) {
            scene.arts().for_each(|art| renderer.cache.paint(art, None));
            renderer.update(&scene);
            let changed = renderer.compose(&mut buffers[1], &stale).to_vec();
            if !changed.is_empty() {
                stale = changed;
                buffers.swap(0, 1);
            }
            prop_assert!(buffers[0] == drawn_afresh(surface, &scene));
        }
    }

    #[test]
    fn a_doubled_surface_has_each_pixel_four_times(
        shapes in prop::collection::vec(shapes(), 3),
        format in prop::sample::select(&FORMATS[..]),
    ) {
        let (plain, scene) = (Surface::packed(UPRIGHT, format), scene_of(&shapes));
        let wide = |row: &[u8]| row.chunks(format.bytes).flat_map(|pixel| pixel.repeat(2)).collect::<Vec<_>>();
        let expected: Vec<_> = drawn_afresh(plain, &scene).chunks(plain.stride).flat_map(|row| wide(row).repeat(2)).collect();
        let doubled = Surface { stride: 2 * plain.stride, is_doubled: true, ..plain };
        prop_assert!(drawn_afresh(doubled, &scene) == expected);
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
    assert_eq!(renderer.draw(&frame(7), &mut pixels), [Rect::new(0, 10, 16, 8)]);
}

#[test]
fn a_bar_that_grows_is_drawn_only_where_it_is_new() {
    let surface = surface(PixelFormat::RGB565, Rotation::None);
    let (mut renderer, mut pixels) = (Renderer::new(surface), vec![0; surface.length()]);
    let frame = |length| {
        let mut scene = filled(Colour::TEAL);
        scene.fill(Rect::new(0, 10, length, 20), Colour::CORAL);
        scene
    };
    renderer.draw(&frame(50), &mut pixels);
    assert_eq!(renderer.draw(&frame(53), &mut pixels), [Rect::new(48, 10, 8, 20)]);
}

#[test]
fn changes_that_cross_one_another_never_cost_more_than_the_whole_screen() {
    let (panel, mut damage) = (Size::new(800, 480), Damage::new(Size::new(800, 480)));
    for step in (0..480).step_by(40) {
        damage.add(Rect::new(0, step, 800, 32));
        damage.add(Rect::new(step, 0, 32, 480));
        assert!(
            damage.rects().iter().map(|rect| rect.size().area()).sum::<usize>() <= panel.area()
        );
    }
}

#[test]
fn red_lands_where_the_format_says_and_alpha_is_opaque() {
    let first_pixel = |format: PixelFormat| {
        let pixels = drawn_afresh(surface(format, Rotation::None), &filled(Colour::rgb(0xff0000)));
        pixels[..format.bytes].to_vec()
    };
    assert_eq!(first_pixel(PixelFormat::RGB565), [0x00, 0xf8]);
    assert_eq!(first_pixel(BGR565), [0x1f, 0x00]);
    assert_eq!(first_pixel(RGB555), [0x00, 0x7c]);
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

/// With the art that it holds, which is a sixth of the cache's limit.
fn heavy_scene(seed: u32) -> (Scene, Art) {
    let (mut scene, art) = (filled(Colour::INK), Art::new(noise, Size::square(290), [seed]));
    scene.sprite(art, Point::default());
    (scene, art)
}

#[test]
fn the_cache_stays_within_its_limit() {
    let surface = surface(PixelFormat::XRGB8888, Rotation::None);
    let (mut renderer, mut pixels) = (Renderer::new(surface), vec![0; surface.length()]);
    for seed in 0..9 {
        renderer.draw(&heavy_scene(seed).0, &mut pixels);
        assert!(renderer.cache.is_within_limit());
    }
    assert!(!renderer.cache.has(heavy_scene(0).1) && renderer.cache.has(heavy_scene(7).1));
}

#[test]
fn preparing_drops_stale_art_but_nothing_more_urgent_or_on_the_screen() {
    let surface = surface(PixelFormat::XRGB8888, Rotation::None);
    let (mut renderer, mut pixels) = (Renderer::new(surface), vec![0; surface.length()]);
    let (stale, shown) = (heavy_scene(100), heavy_scene(101));
    renderer.draw(&stale.0, &mut pixels);
    renderer.draw(&shown.0, &mut pixels);

    let (cache, mut preparation) = (renderer.cache(), renderer.cache().prepare());
    let prepared = (0..20).take_while(|&seed| preparation.add(&heavy_scene(seed).0)).count();
    assert!((2..20).contains(&prepared) && cache.is_within_limit());
    assert!((0..prepared as u32).all(|seed| cache.has(heavy_scene(seed).1)));
    assert!(cache.has(shown.1) && !cache.has(stale.1));
}

/// More of them than one search of the outlines takes, with edges at every place in a tile.
#[test]
fn many_clipped_shapes_across_patches_keep_exactly_to_their_bounds() {
    let (size, mut scene) = (Size::new(470, 130), Scene::default());
    let art = Art::new(noise, Size::new(490, 150), [5]);
    let (canvas, mut expected) = (art.paint(None, Rect::of(art.size)), vec![0; size.area()]);
    scene.begin(size);
    for n in 0..150 {
        let rect =
            Rect::new(n * 37 % 460, n * 11 % 125, 1 + n * 53 % (460 - 3 * n), 1 + n * 7 % 70);
        let (rect, corner) = (rect.intersection(Rect::of(size)), Point::new(-n % 13, -n % 7));
        match n % 2 {
            0 => scene.fill(rect, Colour::rgb(n as u32)),
            _ => scene.clipped(rect, |scene| scene.sprite(art, corner)),
        }
        for at in (0..rect.size().area()).map(|index| rect.corner() + rect.size().cell_at(index)) {
            let of_art = canvas.reader()(art.size.index_of(at - corner).unwrap());
            expected[size.index_of(at).unwrap()] = if n % 2 == 0 { n as u32 } else { of_art };
        }
    }
    let picture = Renderer::new(Surface::packed(size, PixelFormat::XRGB8888)).picture(&scene);
    let expected = expected.iter().flat_map(|pixel| pixel.to_be_bytes().into_iter().skip(1));
    assert!(expected.eq(picture.rgb));
}

#[test]
fn a_screen_of_many_patches_and_art_of_several_bands_are_drawn_without_seams() {
    let size = Size::new(421, 190);
    let (mut scene, art) = (Scene::default(), Art::new(noise, Size::new(430, 199), [5]));
    scene.begin(size);
    scene.sprite(art, Point::new(-3, -6));
    let canvas = art.paint(None, Rect::of(art.size));
    for rotation in ROTATIONS {
        let panel = Surface::packed(rotation.turn_size(size), PixelFormat::XRGB8888);
        let picture = Renderer::new(Surface { rotation, ..panel }).picture(&scene);
        for (index, pixel) in picture.rgb.chunks_exact(3).enumerate() {
            let at = size.cell_at(index) + Point::new(3, 6);
            assert_eq!(pixel, &canvas.reader()(art.size.index_of(at).unwrap()).to_be_bytes()[1..]);
        }
    }
}
