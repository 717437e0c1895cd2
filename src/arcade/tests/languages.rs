//! The menu's switch between languages.

use std::collections::HashSet;

use super::Harness;
use crate::engine::scene::Scene;
use crate::engine::words::LANGUAGES;

fn on_the_menu() -> Harness {
    let mut cabinet = Harness::new();
    cabinet.play("set cabinet.languages ['en', 'fr', 'pl']; press start");
    cabinet
}

#[test]
fn one_language_has_no_switch() {
    for (languages, shown) in [("[]", "en"), ("['it']", "it"), ("['nl', 'nl']", "nl")] {
        let mut cabinet = Harness::new();
        cabinet.play(&format!("set cabinet.languages {languages}; press start; key l"));
        cabinet.play(&format!("expect screen menu; expect language {shown}"));
        assert!(cabinet.script.arcade().state().targets.iter().all(|it| it.name != "language"));
    }
}

#[test]
fn the_switch_names_the_present_language_and_the_next_in_themselves() {
    let mut cabinet = on_the_menu();
    cabinet.shows("Choose Your Game English → Français");
    cabinet.play("tap language").shows("Choisis ton jeu Français → Polski");
    cabinet.play("tap language").shows("Wybierz grę Polski → English");
    cabinet.play("tap language; expect language en");
}

#[test]
fn a_stick_reaches_the_switch_and_each_game_on_any_screen() {
    for size in ["320x240", "800x480", "3840x2160", "240x320", "480x800", "720x720"] {
        for way in ["left", "right", "up", "down"] {
            let mut cabinet = on_the_menu();
            cabinet.play(&format!("size {size}; controls buttons"));
            let mut reached = HashSet::new();
            for _ in 0..4 {
                reached
                    .insert(cabinet.play(&format!("press {way}")).state()["selected"].to_string());
            }
            let is_along_cards =
                ["up", "down"].contains(&way) == ["240x320", "480x800"].contains(&size);
            // Going back from the switch leads to the nearest card, which may not be the last.
            let least = if ["right", "down"].contains(&way) { 4 } else { 3 };
            let is_enough = reached.len() >= least && reached.contains("\"language\"");
            assert!(!is_along_cards || is_enough, "{way} at {size}: {reached:?}");
        }
    }
}

#[test]
fn the_language_is_home_again_when_the_visitor_has_gone() {
    for leaving in ["until attract.title", "set sleep.after 1min; jump 1h", "press service"] {
        let mut cabinet = on_the_menu();
        cabinet.play(&format!("set cabinet.language fr; key l; expect language pl; {leaving}"));
        cabinet.play("expect language fr");
    }
}

#[test]
fn a_reload_keeps_the_visitors_language_while_it_is_on_offer() {
    let mut cabinet = on_the_menu();
    cabinet.play("tap language; set cabinet.languages ['de', 'fr']; expect language fr");
    cabinet.shows("Français → Deutsch").play("expect selected language");
    cabinet.start("moles").play("set sound.volume 10; expect language fr");
    cabinet.play("set cabinet.languages ['es', 'de']; expect screen moles.play").shows("Aciertos");
}

#[test]
fn the_switch_going_away_under_a_finger_chooses_nothing() {
    let mut cabinet = on_the_menu();
    cabinet.play("touch 1 down 700 60; expect selected language; set cabinet.languages []");
    cabinet.play("touch 1 up; expect screen menu; expect selected snake; expect language en");
}

#[test]
fn looking_ahead_shows_the_next_language_and_changes_nothing() {
    let mut cabinet = on_the_menu();
    let mut seen = HashSet::new();
    cabinet.script.arcade().clone().look_ahead(|scene| {
        seen.extend(scene.labels().map(|label| label.text.to_owned()));
        true
    });
    assert!(seen.contains("Choisis ton jeu") && !seen.contains("Wybierz grę"));
    cabinet.play("expect language en");
}

#[test]
fn a_steady_menu_allocates_nothing_in_any_language() {
    let (mut cabinet, mut scene) = (Harness::new(), Scene::default());
    cabinet.play(&format!("set cabinet.languages {LANGUAGES:?}; press start"));
    for language in LANGUAGES {
        let arcade = cabinet.play(&format!("expect language {language}")).script.arcade();
        arcade.draw(&mut scene);
        assert_eq!(allocation_counter::measure(|| arcade.draw(&mut scene)).count_total, 0);
        cabinet.play("tap language");
    }
}
