//! Every screen at every size: nothing clipped, nothing overlapping, no small targets.

use std::collections::BTreeSet;

use super::Harness;
use crate::arcade::screens::Screen;
use crate::arcade::tour::tour;
use crate::arcade::{Arcade, Setup};
use crate::engine::geometry::{Rect, Size};
use crate::engine::scene::Scene;
use crate::engine::words::LANGUAGES;
use crate::games::{self, GAMES};

pub const SIZES: [(i32, i32); 8] = [
    (320, 240),
    (480, 320),
    (800, 480),
    (1024, 600),
    (720, 1280),
    (1920, 1080),
    (3840, 2160),
    (480, 800),
];
/// On these everything must still fit, but the longest words may shrink further to do so.
pub const CRAMPED: [(i32, i32); 2] = [(240, 320), (720, 720)];

pub fn faults(arcade: &Arcade) -> Vec<String> {
    let mut scene = Scene::default();
    arcade.draw(&mut scene);
    let (screen, short) = (Rect::of(scene.size()), scene.size().short_side());
    let (labels, targets) = (scene.labels().collect::<Vec<_>>(), arcade.state().targets);
    let mut faults = Vec::new();
    let mut require = |is_fine: bool, fault: String| faults.extend((!is_fine).then_some(fault));

    for (index, label) in labels.iter().enumerate() {
        let text = label.text;
        // Borders and descenders reach a little beyond the capitals' box.
        let ink = Rect { height: label.rect.height * 6 / 5, ..label.rect };
        require(screen.covers(ink.inset(-label.rect.height / 10)), format!("{text:?} is clipped"));
        require(
            label.rect.height >= (short / 48).max(5)
                || CRAMPED.contains(&(screen.width, screen.height)),
            format!("{text:?} is {} px high", label.rect.height),
        );
        for other in &labels[..index] {
            require(!ink.overlaps(other.rect), format!("{text:?} overlaps {:?}", other.text));
        }
        // Keycaps sit on their buttons' corners on purpose.
        for target in targets.iter().filter(|_| text.chars().count() > 1 && text != "ESC") {
            let is_astride = target.rect.overlaps(label.rect) && !target.rect.covers(label.rect);
            require(!is_astride, format!("{text:?} lies across the edge of {}", target.name));
        }
    }
    for (index, target) in targets.iter().enumerate() {
        let (name, rect) = (target.name, target.rect);
        require(screen.covers(rect), format!("the target {name} is clipped"));
        require(
            rect.size().short_side() * 480 >= 104 * short,
            format!("the target {name} is only {}", rect.size()),
        );
        for other in &targets[..index] {
            require(
                !rect.overlaps(other.rect),
                format!("the targets {name} and {} overlap", other.name),
            );
        }
    }
    faults
}

/// Fills today's and the all-time tables with the widest initials and very long scores.
fn with_long_records(size: Size, settings: &str) -> Harness {
    let mut cabinet = Harness::from(Setup::on_screen(size));
    let books = &mut cabinet.play(settings).script.arcade_mut().context.books;
    for (game, mode) in games::modes() {
        let board = game.boards.as_ref().map(|boards| boards.numbers[0]);
        for table in
            vec![books.in_force().key(game.name, mode.name, board); 5].into_iter().flatten()
        {
            let placing = books.add_score(table, 9_999_990, None);
            books.sign(placing.unwrap(), "WWW");
        }
    }
    books.ledger().credits = 998;
    cabinet
}

#[test]
fn every_screen_fits_every_size_with_the_longest_names_and_scores() {
    let longest = "set cabinet.name WOMBAT WAREHOUSE WONDERWORLD MEGA MAYHEM
                   set snake.food [{ kind = 'peacock', points = 1000 }, { kind = 'egg', points = 999 }]";
    let mut all_faults = BTreeSet::new();
    let (mut screens, mut modes) = (BTreeSet::new(), BTreeSet::new());
    for size in SIZES.into_iter().chain(CRAMPED).map(|(width, height)| Size::new(width, height)) {
        let cabinets = [
            Harness::from(Setup::on_screen(size)),
            with_long_records(
                size,
                &format!("{longest}; controls touch; set credits.coins_per_game 1"),
            ),
            with_long_records(size, "controls buttons switches"),
            with_long_records(size, "controls keyboard; set service.access full"),
            with_long_records(size, "set cabinet.language de"),
        ];
        for mut cabinet in cabinets {
            for line in tour().lines() {
                let arcade = cabinet.play(line).script.arcade();
                if let Some(name) = line.strip_prefix("screenshot ") {
                    screens.insert(arcade.screen());
                    if let Screen::Play(visit, _) = &arcade.screen {
                        modes.insert((visit.game.name, visit.choices.mode));
                    }
                    all_faults.extend(
                        faults(arcade)
                            .into_iter()
                            .map(|fault| format!("{name} at {size}: {fault}")),
                    );
                }
            }
        }
    }
    assert!(all_faults.is_empty(), "{all_faults:#?}");
    let own = "attract.title attract.demo attract.scores menu initials service.menu service.inputs \
               service.sound service.calibrate service.audits service.display service.collect \
               service.map service.console";
    let games = GAMES
        .iter()
        .flat_map(|game| [game.lobby_screens, &[game.play_screen, game.over_screen]].concat());
    assert_eq!(screens, own.split(' ').chain(games).collect(), "the tour misses a screen");
    let all_modes = games::modes().map(|(game, mode)| (game.name, mode.name)).collect();
    assert_eq!(modes, all_modes, "the tour misses a mode");
}

/// Words shrink with the screen, so the narrowest of each orientation decides. One tour is played,
/// and each of its screens is looked at in every language.
#[test]
fn every_screen_fits_in_every_language() {
    let mut all_faults = BTreeSet::new();
    for ((width, height), controls) in [
        ((320, 240), "touch keyboard buttons switches"),
        ((480, 800), "touch"),
        ((480, 800), "buttons"),
        ((320, 240), "keyboard"),
    ] {
        let settings = format!("controls {controls}; set cabinet.languages {LANGUAGES:?}");
        let mut cabinet = with_long_records(Size::new(width, height), &settings);
        cabinet.play("set service.access full");
        for line in tour().lines() {
            let arcade = cabinet.play(line).script.arcade();
            let Some(name) = line.strip_prefix("screenshot ") else { continue };
            let mut arcade = arcade.clone();
            for language in LANGUAGES {
                arcade.context.chosen_language = Some(language);
                arcade.refresh();
                let place = format!("{name} in {language} at {width}x{height}");
                all_faults.extend(faults(&arcade).iter().map(|fault| format!("{place}: {fault}")));
            }
        }
    }
    assert!(all_faults.is_empty(), "{all_faults:#?}");
}

#[test]
fn the_menu_with_its_switch_fits_every_size() {
    for (width, height) in SIZES.into_iter().chain(CRAMPED) {
        for size in [Size::new(width, height), Size::new(height, width)] {
            let settings =
                format!("set cabinet.languages {LANGUAGES:?}; set credits.coins_per_game 1");
            let mut cabinet = with_long_records(size, &settings);
            cabinet.play("press start; wait 1s");
            for language in LANGUAGES {
                assert_eq!(faults(cabinet.script.arcade()), [""; 0], "in {language} at {size}");
                cabinet.play("tap language");
            }
        }
    }
}

fn words_on_tour(controls: &str) -> String {
    let mut cabinet = Harness::new();
    cabinet.play(&format!("controls {controls}"));
    let (mut scene, mut words) = (Scene::default(), String::new());
    for line in tour().lines().take_while(|line| !line.starts_with("controls")) {
        cabinet.play(line).script.arcade().draw(&mut scene);
        scene.labels().for_each(|label| words.extend([label.text, " "]));
    }
    words
}

#[test]
fn the_screens_say_their_fixed_words() {
    let words = words_on_tour("touch keyboard buttons switches");
    for phrase in [
        "SNAKE GAME",
        "Let's Begin. ",
        "Press ENTER To Start The Game",
        "Final Score",
        "Whack a Mole!",
        "Touch Screen To Start",
        "Game Over",
        "Hits",
        "Misses",
        "Final Level",
        "Touch To Try Again",
        "DEMO",
    ] {
        assert!(words.contains(phrase), "no screen says {phrase:?}");
    }
}

#[test]
fn prompts_name_only_controls_that_the_cabinet_has() {
    let vocabularies: [(_, &[&str]); 3] = [
        ("touch", &["Touch", "Swipe", "Drag"]),
        ("buttons", &["START", "buttons"]),
        ("keyboard", &["ENTER", "ESC", "rrow"]),
    ];
    for (controls, _) in vocabularies {
        let words = words_on_tour(controls);
        for (kind, vocabulary) in vocabularies {
            for word in vocabulary {
                assert_eq!(words.contains(word), kind == controls, "{word:?} with only {controls}");
            }
        }
    }
}
