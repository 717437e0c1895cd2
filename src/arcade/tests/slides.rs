//! The owner's slides in attract mode, with the test as the host that supplies them.

use std::path::Path;
use std::sync::Arc;

use resvg::tiny_skia::{Color, Pixmap};

use super::{Harness, flashes, layout};
use crate::arcade::{OwnerPictures, Setup};
use crate::engine::geometry::{Rect, Size};
use crate::engine::paint::Image;
use crate::engine::scene::{Content, Scene};

fn white(size: Size) -> Image {
    let mut pixmap = Pixmap::new(size.width as u32, size.height as u32).unwrap();
    pixmap.fill(Color::WHITE);
    Image::new(pixmap)
}

impl Harness {
    /// Slides that fill their room. Those whose names end in `?` are not loaded.
    fn with_slides(&mut self, names: &str) -> &mut Self {
        let arcade = self.script.arcade_mut();
        let image = white(arcade.wanted_pictures().sources.slide_room);
        let file = |name: &str| Arc::<Path>::from(Path::new(name.trim_end_matches('?')));
        let loaded = names.split_whitespace().filter(|name| !name.ends_with('?'));
        arcade.set_pictures(OwnerPictures {
            slides: names.split_whitespace().map(file).collect(),
            loaded: loaded.map(|name| (file(name), image.clone())).collect(),
            ..OwnerPictures::default()
        });
        self
    }

    fn next_slides(&mut self, count: usize) -> String {
        let mut next = || {
            let state = self.play("until attract.demo; until attract.slide").state();
            state["slide"].as_str().unwrap().to_owned()
        };
        (0..count).map(|_| next()).collect()
    }
}

fn hurried() -> Harness {
    let mut cabinet = Harness::new();
    cabinet.play("set timings.attract_demo 1s");
    cabinet
}

#[test]
fn a_slide_follows_each_demo_and_each_gets_its_turn_across_laps_and_visits() {
    let mut cabinet = hurried();
    cabinet.with_slides("a b c d e").play(
        "until attract.slide; expect slide a; wait 7999ms; expect slide a; wait 1ms
         expect demo.game labyrinth; wait 1s; expect slide b; wait 9s; expect slide c
         wait 8s; expect screen attract.scores",
    );
    assert_eq!(cabinet.next_slides(1), "d");
    cabinet.play("press left; expect screen menu");
    assert_eq!(cabinet.next_slides(3), "eab");
    cabinet.play("tap 400 200; expect screen menu");
}

#[test]
fn the_turn_survives_changes_to_the_folder() {
    let mut cabinet = hurried();
    assert_eq!(cabinet.with_slides("b d f").next_slides(2), "bd");
    cabinet.with_slides("a b e f").play("expect screen attract.demo");
    assert_eq!(cabinet.next_slides(3), "efa");
    assert!(cabinet.with_slides("").state()["slide"].is_null());
}

#[test]
fn a_slide_that_is_not_ready_keeps_its_turn() {
    let mut cabinet = hurried();
    cabinet.with_slides("a? b").play("until attract.demo; wait 1s; expect demo.game labyrinth");
    assert_eq!(cabinet.with_slides("a b").next_slides(2), "ab");
}

#[test]
fn a_slide_is_whole_and_clear_of_the_invitation_at_every_size() {
    for (width, height) in layout::SIZES.into_iter().chain(layout::CRAMPED) {
        let mut cabinet = Harness::from(Setup::on_screen(Size::new(width, height)));
        cabinet.play("set timings.attract_demo 1s; set credits.coins_per_game 2");
        cabinet
            .play("set cabinet.colour ivory")
            .with_slides("a")
            .play("until attract.slide; wait 450ms");
        let (arcade, mut scene) = (cabinet.script.arcade(), Scene::default());
        assert_eq!(layout::faults(arcade), [""; 0]);
        arcade.draw(&mut scene);
        let image = scene.image_shown().unwrap().art();
        let is_image = |content| matches!(content, Content::Sprite { art, .. } if art == image);
        let mut items = scene.items().iter().skip_while(|item| !is_image(item.content));
        let picture: Rect = items.next().unwrap().bounds;
        assert_eq!(picture.size(), image.size);
        assert!(items.all(|item| !item.bounds.overlaps(picture)), "at {width}x{height}");
        assert!(cabinet.words().contains('2'), "{}", cabinet.words());
    }
}

#[test]
fn white_slides_do_not_flash_however_short_their_time() {
    let mut cabinet = Harness::from(Setup::on_screen(flashes::SCREEN));
    cabinet.play("set timings.attract_demo 100ms; set timings.attract_slide 100ms");
    cabinet.play("set timings.attract_title 1s; set timings.attract_scores 1s");
    flashes::assert_calm(cabinet.with_slides("a b"), 8000);
}
