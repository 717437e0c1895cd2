//! Looking ahead, and what a steady frame may cost.

use std::collections::HashSet;

use super::Harness;
use crate::arcade::{Arcade, Setup};
use crate::engine::Millis;
use crate::engine::geometry::Size;
use crate::engine::render::{PixelFormat, Renderer, Surface};
use crate::engine::scene::Scene;

fn scene_of(arcade: &Arcade) -> Scene {
    let mut scene = Scene::default();
    arcade.draw(&mut scene);
    scene
}

fn next_frame(arcade: &mut Arcade) {
    arcade.advance_to(arcade.next_deadline());
    arcade.take_effects().for_each(drop);
}

#[test]
fn nothing_changes_while_the_picture_is_said_to_stand_still() {
    let mut cabinet = Harness::new();
    let arcade = cabinet.start("moles").script.arcade_mut();
    let (mut frames, mut wakings) = (0, 0);
    while arcade.now() < 8000 {
        let (shown, outputs, now) = (scene_of(arcade), arcade.outputs(), arcade.now());
        let until = arcade.still_until(&shown, &mut Scene::default());
        assert_eq!(arcade.now(), now);
        while arcade.next_deadline() < until {
            next_frame(arcade);
            assert!(scene_of(arcade).items() == shown.items() && arcade.outputs() == outputs);
            frames += 1;
        }
        next_frame(arcade);
        (frames, wakings) = (frames + 1, wakings + 1);
    }
    assert!(wakings < frames / 2, "it woke for {wakings} of {frames} frames");
}

#[test]
fn a_sleeping_picture_never_changes_by_itself() {
    let mut cabinet = Harness::new();
    let arcade = cabinet.play("set sleep.after 1min; until sleep").script.arcade_mut();
    assert_eq!(arcade.still_until(&scene_of(arcade), &mut Scene::default()), Millis::MAX);
}

#[test]
fn a_rehearsal_shows_all_but_the_small_art_of_the_next_screen() {
    let mut cabinet = Harness::new();
    for step in [
        "until attract.demo",
        "wait 1s; press start",
        "tap snake",
        "until snake.menu",
        "tap continue",
        "tap pink",
        "bot child; tap start",
        "until snake.over; wait 1.5s",
        "tap back",
        "wait 2s; tap done",
        "tap labyrinth",
        "bot casual; tap start",
    ] {
        let (before, mut foreseen) = (cabinet.script.arcade().clone(), HashSet::new());
        let prefetch_key = before.prefetch_key();
        before.look_ahead(|scene| {
            foreseen.extend(scene.arts());
            true
        });
        let arcade = cabinet.play(step).script.arcade();
        assert!(arcade.prefetch_key() != prefetch_key, "`{step}` called for no new look ahead");
        let scene = scene_of(arcade);
        let missed = scene.arts().find(|art| art.size.area() > 80 * 80 && !foreseen.contains(art));
        assert_eq!(missed, None, "after `{step}`");
    }
}

#[test]
fn a_rehearsal_shows_the_next_maze_whoever_solves_this_one() {
    let mut cabinet = Harness::new();
    cabinet.play("bot child").start("labyrinth");
    let mut foreseen = HashSet::new();
    cabinet.script.arcade().clone().look_ahead(|scene| {
        foreseen.extend(scene.arts());
        true
    });
    while cabinet.state()["labyrinth"]["level"] == 1 {
        cabinet.play("wait 1s");
    }
    let scene = scene_of(cabinet.script.arcade());
    assert!(scene.arts().filter(|art| art.size.width > 400).all(|art| foreseen.contains(&art)));
}

/// A first pass over the same frames paints their art, and grows the working memory.
#[test]
fn a_steady_frame_allocates_nothing() {
    let surface = Surface::packed(Size::new(160, 120), PixelFormat::RGB565);
    let (mut renderer, mut pixels) = (Renderer::new(surface), vec![0; surface.length()]);
    let mut cabinet = Harness::from(Setup::on_screen(surface.size));
    let mut scene = Scene::default();
    for way_there in [
        "",
        "until attract.demo",
        "until attract.scores",
        "press start",
        "tap snake; until snake.menu; tap continue; tap green; bot expert; tap start; wait 9s",
        "until snake.over; wait 2s",
        "tap back",
        "press back; tap labyrinth; bot casual; tap start; wait 3s",
        "until attract.title; press start; tap moles; bot casual; tap start; wait 9s",
    ] {
        let arcade = cabinet.play(way_there).script.arcade_mut();
        let mut frames = |arcade: &mut Arcade, count| {
            for _ in 0..count {
                next_frame(arcade);
                arcade.draw(&mut scene);
                renderer.draw(&scene, &mut pixels);
            }
        };
        frames(&mut arcade.clone(), 47);
        frames(arcade, 2);
        let allocations = allocation_counter::measure(|| frames(arcade, 45)).count_total;
        assert_eq!(allocations, 0, "on {}", arcade.screen());
    }
}
