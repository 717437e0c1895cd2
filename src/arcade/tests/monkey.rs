//! A seeded monkey: any input, on any screen, under any config, while the owner meddles.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::arcade::records::Finish;
use crate::arcade::script::EPOCH;
use crate::arcade::{Arcade, Saved, ScoreEdit, Setup};
use crate::config::Config;
use crate::engine::Millis;
use crate::engine::equipment::{Equipment, Switches};
use crate::engine::geometry::{Point, Rotation, Size};
use crate::engine::random::Random;
use crate::engine::render::{PixelFormat, Renderer, Surface};
use crate::engine::scene::Scene;
use crate::games::{GAMES, Game, Skill};
use crate::input::{Control, Input, Phase};
use crate::schema::Kind;

/// Each cabinet gets this many inputs, and hands what it has saved to the next.
const INPUTS_EACH: u64 = 2500;
/// No wait in `CHOICES` is longer.
const LONGEST_IDLE: Millis = 120_000;

/// The games' own keys are drawn from their tables.
const CHOICES: [(&str, &str); 23] = [
    ("cabinet.name", "X|Ünïcödé 街機|لعبة 2 שלום|WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW"),
    ("cabinet.games", "['snake']|['moles', 'labyrinth']|['labyrinth']|['moles', 'snake']"),
    ("cabinet.difficulty", "easy|hard"),
    ("cabinet.language", "de|pl"),
    ("cabinet.languages", "['en', 'fr']|['pt', 'de', 'nl']"),
    ("timings.attract_title", "100ms|1s"),
    ("timings.attract_demo", "100ms|2min"),
    ("timings.attract_scores", "100ms|1s"),
    ("timings.menu_idle", "100ms|5s|2min"),
    ("timings.game_idle", "100ms|5s|2min"),
    ("timings.longest_game", "100ms|7s"),
    ("timings.game_over", "100ms|2min"),
    ("timings.game_over_lockout", "0ms|20s"),
    ("timings.snake_title", "0ms|1min"),
    ("timings.initials", "100ms|2min"),
    ("scores.keep", "0|1|100"),
    ("credits.coins_per_game", "1|3"),
    ("credits.pulses_per_coin", "2"),
    ("sleep.after", "1s|40s"),
    ("sleep.opening_hours", "['Mon 09:00-10:00']"),
    ("service.access", "locked|full"),
    ("display.rotation", "90|180|270"),
    ("display.fps", "1|240"),
];

fn pick<T: Copy>(random: &mut Random, items: &[T]) -> T {
    items[random.index(items.len())]
}

/// Small numbers are as likely as large ones, and the ends likelier still.
fn spread(random: &mut Random, least: u64, most: u64) -> u64 {
    let span = (most - least) >> random.below(u64::from((most - least + 1).ilog2()) + 1);
    let between = least + random.below(span + 1);
    pick(random, &[least, most, between, between, between, between])
}

fn any_value(random: &mut Random, kind: &Kind) -> Option<String> {
    let within =
        kind.range().map(|range| spread(random, *range.start() as u64, *range.end() as u64));
    match kind {
        Kind::Flag => Some(random.chance(500).to_string()),
        Kind::Word(words) => Some(pick(random, words).into()),
        Kind::WordOr(word, _) if random.chance(300) => Some((*word).into()),
        Kind::WordOr(_, kind) => any_value(random, kind),
        Kind::Duration { .. } | Kind::DurationRange { .. } => Some(format!("{}ms", within?)),
        _ => Some(within?.to_string()),
    }
}

fn any_config(random: &mut Random) -> Arc<Config> {
    let mut config = Config::default();
    for _ in 0..random.below(14) {
        let (key, value) = if random.chance(500) {
            let (key, values) = pick(random, &CHOICES);
            (key.into(), Some(pick(random, &values.split('|').collect::<Vec<_>>()).into()))
        } else {
            let game = pick(random, GAMES);
            let key = &game.settings[random.index(game.settings.len())];
            (format!("{}.{}", game.name, key.name), any_value(random, &key.kind))
        };
        // Some values are refused beside others.
        config = value.and_then(|value| config.with(&key, &value).ok()).unwrap_or(config);
    }
    config.into()
}

fn any_size(random: &mut Random) -> Size {
    let (least, most) = Size::SCREEN_SIDES.into_inner();
    let [width, height] = [(); 2].map(|()| spread(random, least as u64, most as u64) as i32);
    Size::new(width, height)
}

fn any_equipment(random: &mut Random) -> Equipment {
    let [touch, multitouch, resistive, keyboard, buttons, switches, holes, second_stick] =
        [800, 600, 100, 600, 600, 600, 200, 300].map(|per_mille| random.chance(per_mille));
    let (mappable, key_layout) = (keyboard || buttons, Default::default());
    Equipment {
        touch,
        multitouch,
        resistive,
        keyboard,
        buttons,
        switches,
        holes,
        second_stick,
        mappable,
        key_layout,
    }
}

pub fn any_input(random: &mut Random, arcade: &Arcade) -> Input {
    const KEYS: [&str; 16] = [
        "a",
        "c",
        "e",
        "r",
        "t",
        "w",
        "z",
        "1",
        "2",
        "6",
        "kp1",
        "kp5",
        "enter",
        "esc",
        "down",
        "backspace",
    ];
    let (size, buttons) = (arcade.context.size, arcade.chooser.buttons());
    let at = if !buttons.is_empty() && random.chance(600) {
        buttons[random.index(buttons.len())].rect.centre()
    } else {
        // A little past the edges too, as just after a change of screen.
        let [x, y] = [size.width, size.height].map(|side| random.index(side as usize + 40) as i32);
        Point::new(x - 20, y - 20)
    };
    let pressed = random.chance(550);
    match random.below(100) {
        0..25 => Input::button(Control::ALL[random.index(5)], pressed),
        25..30 => Input::button(pick(random, &Control::ALL), pressed),
        30..42 => Input::Key { key: pick(random, &KEYS).parse().unwrap(), pressed },
        42..48 => Input::Hole(random.below(10) as u8),
        48 => Input::Pointer(at),
        49 => Input::Switches(Switches([(); 4].map(|()| random.chance(500)))),
        _ => {
            let phase = pick(random, &[Phase::Down, Phase::Move, Phase::Up]);
            Input::Touch { finger: random.below(3) as u8, phase, at }
        }
    }
}

fn meddle(random: &mut Random, arcade: &mut Arcade) {
    match random.below(13) {
        0 => arcade.set_config(any_config(random)),
        1 => arcade.set_size(any_size(random)),
        2 => arcade.set_equipment(any_equipment(random)),
        3 => arcade.open_service(),
        4 => arcade.open_calibration(),
        5 => arcade.jump(spread(random, 0, 100 * 86_400_000)),
        6 => arcade.set_date(EPOCH + jiff::Span::new().hours(random.below(20_000) as i64 - 9000)),
        7 => arcade.set_clock_trusted(random.chance(500)),
        8 => arcade.edit_scores(&ScoreEdit::Reset { game: Some("moles".into()) }).unwrap(),
        9 => {
            let mut frames = 0..random.below(40);
            arcade.clone().look_ahead(|_| frames.next().is_some());
        }
        _ => arcade.next_bots = vec![pick(random, &Skill::PLAYERS)],
    }
}

/// Whatever is held down stays down.
fn walk_away(arcade: &mut Arcade) {
    let (from, began) = (arcade.screen.name(), arcade.now());
    if from == "sleep" {
        arcade.input(Input::Hole(0));
    }
    let limit = began + 4 * LONGEST_IDLE;
    while !arcade.screen.is_attract() && arcade.screen.name() != "sleep" {
        assert!(arcade.now() < limit, "{from} led to {} for good", arcade.screen.name());
        // A modelled player's round is no part of a real cabinet, and may go on for ever.
        if matches!(&arcade.screen, crate::arcade::Screen::Play(_, play) if play.round.plays_itself())
        {
            arcade.end_play(Finish::Abandoned);
        }
        arcade.advance_to(arcade.next_change().clamp(arcade.now(), limit));
    }
}

/// Returns how often it walked away from each screen.
fn monkey(inputs: u64, largest_rendered: usize) -> BTreeMap<&'static str, u32> {
    let (mut walks, mut saved, mut scene) = (BTreeMap::new(), Saved::default(), Scene::default());
    for seed in 0..inputs / INPUTS_EACH {
        println!("cabinet {seed}");
        let random = &mut Random::new(seed);
        let (config, size, equipment) =
            (any_config(random), any_size(random), any_equipment(random));
        let mut arcade = Arcade::new(Setup { config, size, seed, equipment, saved });
        let longest_pause = pick(random, &[30, 300, 1500]);
        for _ in 0..INPUTS_EACH {
            let pause = if random.chance(4) { 90_000 } else { longest_pause };
            arcade.advance_to(arcade.now() + random.below(pause));
            // Game over takes no input until the pressing stops.
            if arcade.is_locked_out() && random.chance(200) {
                arcade.advance_to(arcade.unlocks_at());
            }
            if random.chance(8) {
                meddle(random, &mut arcade);
            }
            if random.chance(500) {
                arcade.draw(&mut scene);
                if random.chance(10) {
                    assert!(arcade.still_until(&scene, &mut Scene::default()) > arcade.now());
                }
                if random.below(2000) == 0 && scene.size().area() <= largest_rendered {
                    render(random, &scene);
                }
            }
            // Most often from where it has seldom done so.
            let count = walks.entry(arcade.screen.name()).or_insert(0);
            if random.chance(3) || random.below(1 + 100 * u64::from(*count)) == 0 {
                *count += 1;
                walk_away(&mut arcade);
            }
            let input = any_input(random, &arcade);
            arcade.panel_input(input);
            assert!(arcade.next_deadline() >= arcade.now());
            arcade.take_effects().for_each(drop);
        }
        saved = arcade.saved().clone();
    }
    walks
}

fn render(random: &mut Random, scene: &Scene) {
    let rotation = pick(random, &[Rotation::None, Rotation::Quarter, Rotation::Half]);
    let format = pick(random, &[PixelFormat::RGB565, PixelFormat::XRGB8888]);
    let surface = Surface { rotation, ..Surface::packed(rotation.turn_size(scene.size()), format) };
    Renderer::new(surface).draw(scene, &mut vec![0; surface.length()]);
}

fn assert_left_each_screen(
    walks: &BTreeMap<&str, u32>,
    own: &str,
    of_game: fn(&Game) -> Vec<&'static str>,
) {
    println!("{walks:#?}");
    let missed: Vec<_> = own
        .split_whitespace()
        .chain(GAMES.iter().flat_map(|game| of_game(game)))
        .filter(|s| !walks.contains_key(s))
        .collect();
    assert!(missed.is_empty(), "the monkey never saw {missed:?}");
}

#[test]
fn a_monkey_breaks_nothing_and_attract_mode_always_returns() {
    let screens = "menu initials service.calibrate";
    assert_left_each_screen(&monkey(25_000, 400 * 400), screens, |game| vec![game.play_screen]);
}

#[test]
#[ignore = "takes minutes; docs/reliability.md has the command"]
fn ten_million_inputs_break_nothing_and_attract_mode_returns_from_every_screen() {
    let screens = "attract.title attract.demo attract.scores menu initials \
                   service.calibrate service.inputs service.reset service.shutdown sleep";
    assert_left_each_screen(&monkey(10_000_000, 2048 * 2048), screens, |game| {
        [game.lobby_screens, &[game.play_screen, game.over_screen]].concat()
    });
}
