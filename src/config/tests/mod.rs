mod editing;
mod mistakes;
mod schedule;

use std::path::Path;

use serde_json::json;

use super::*;
use crate::input::Control;

const SHIPPED: &str = include_str!("../../../config/cabinet.toml");
const FULL: &str = r#"# A cabinet in the café
[cabinet]
name = "Café Arcade"
games = ["moles", "snake"]
difficulty = "hard"

[timings]
menu_idle = "1.5s"
game_idle = "2min"

[snake]
step = "120ms"
columns = 30

[[snake.food]]
kind = "egg"
points = 1000

[moles]
stray_tap_is_miss = false
hidden_time = ["400ms", "1.2s"]

[moles.boards]
"1111" = 4

[gpio.buttons]
coin = 4

[sound]
volume = 40
"#;

fn parse(text: &str) -> Config {
    Config::parse("cabinet.toml", text.as_bytes()).unwrap_or_else(|problems| panic!("{problems}"))
}

#[test]
fn an_empty_file_is_a_working_cabinet() {
    let config = parse("");
    assert_eq!(config.cabinet.games, ["snake", "labyrinth", "moles"]);
    assert_eq!(config.timings.attract_demo, 20_000);
    assert_eq!(config.gpio.switches, [5, 6, 16, 26].map(Some));
    assert_eq!(config.gpio.buttons[&Control::Start], Some(17));
    assert_eq!(config.gpio.buttons[&Control::Coin], None);
    assert_eq!(config.display.device, None);
    assert_eq!(config.json()["moles"]["hidden_time"], json!([500, 1500]));
    assert!(config.warnings().is_none());
}

#[test]
fn a_games_key_beats_its_difficulty_which_beats_the_cabinets() {
    let snake =
        |difficulty| parse(&format!("cabinet.difficulty = '{difficulty}'")).json()["snake"].clone();
    let config =
        parse("[cabinet]\ndifficulty = 'hard'\n[snake]\ndifficulty = 'easy'\nstep = '77ms'");
    assert_eq!(config.json()["snake"]["step"], 77);
    assert_eq!(config.json()["snake"]["short_side"], snake("easy")["short_side"]);
    assert_ne!(snake("easy")["short_side"], snake("hard")["short_side"]);
    assert_eq!(config.json()["labyrinth"]["difficulty"], "hard");
}

#[test]
fn every_setting_of_every_preset_can_be_given_back() {
    for difficulty in ["easy", "normal", "hard"] {
        let wanted = Config::default().with("cabinet.difficulty", difficulty).unwrap();
        let mut config = Config::default();
        for (key, value) in schema::sections().flat_map(|section| wanted.settings(section.name)) {
            config =
                config.with(&key, &value).unwrap_or_else(|problems| panic!("{key}: {problems}"));
        }
        assert_eq!(config.json(), wanted.json());
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    for clean in [SHIPPED, FULL] {
        let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        let utf16 =
            |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
        let forms: [Vec<u8>; 8] = [
            windows.clone().into(),
            utf16(&windows, u16::to_le_bytes),
            utf16(&windows, u16::to_be_bytes),
            utf16(clean, u16::to_le_bytes),
            clean.replace('\n', "\r").into(),
            clean.replace(" = ", "\t=\t").replace('\n', " \t\n\t").into(),
            clean.trim_end().into(),
            clean.chars().map(|latin1| latin1 as u8).collect(),
        ];
        for (index, form) in forms.iter().enumerate() {
            let config = Config::parse("cabinet.toml", form).unwrap();
            assert_eq!(config.json(), parse(clean).json(), "form {index}");
        }
    }
}

#[test]
fn a_value_reads_the_same_however_it_was_typed() {
    for (key, typed, meant) in [
        ("cabinet.difficulty", "\"Hard\"", json!("hard")),
        ("cabinet.games", "' MOLES '", json!(["moles"])),
        ("cabinet.name", "\"Joe\u{a0}Bar\"", json!("Joe Bar")),
        ("timings.menu_idle", "\"1.5 s\"", json!(1500)),
        ("timings.menu_idle", "\"2 min\"", json!(120_000)),
        ("timings.game_over_lockout", "0", json!(0)),
        ("labyrinth.time_per_cell", "\"Off\"", json!("off")),
        ("moles.hidden_time", "\"1s\"", json!([1000, 1000])),
        ("gpio.holes", "[\"GPIO4\", \"bcm 24\", \"off\", 25]", json!([4, 24, "off", 25])),
        ("display.fps", "\"30\"", json!(30)),
        ("display.rotation", "90.0", json!(90)),
        ("touch.swap_xy", "\"Yes\"", json!(true)),
        ("keys.start", "[\"KEY_Z\", \"btn_thumb\", \"1\", 300]", json!([44, 289, 2, 300])),
        ("scores.blocked_words", "[\"bum\"]", json!(["BUM"])),
    ] {
        let (section, name) = key.split_once('.').unwrap();
        assert_eq!(
            parse(&format!("{key} = {typed}")).json()[section][name],
            meant,
            "{key} = {typed}"
        );
    }
}

#[test]
fn presets_fill_the_gaps_in_foods_and_boards() {
    let config = parse(FULL);
    let egg = json!([{ "kind": "egg", "points": 1000, "growth": 1, "chance": 25 }]);
    assert_eq!(config.json()["snake"]["food"], egg);
    assert_eq!(
        config.json()["moles"]["boards"],
        json!({ "1001": 9, "0110": 6, "0100": 4, "1111": 4 })
    );
}

#[test]
fn a_tracks_file_is_found_beside_the_config() {
    let text = b"[sound.tracks]\nmenu = 'tunes/a.ogg'\nextra = '/srv/b.wav'";
    let tracks = Config::parse("/etc/cabinet/cabinet.toml", text).unwrap().sound.tracks;
    assert_eq!(tracks["menu"], Path::new("/etc/cabinet/tunes/a.ogg"));
    assert_eq!(tracks["extra"], Path::new("/srv/b.wav"));
}

#[test]
fn changes_are_listed_old_and_new() {
    let old = parse("snake.step = '200ms'\nsound.tracks.menu = 'a.wav'");
    let new = parse("snake.step = '0.1s'\nmoles.boards.1111 = 4\ngpio.buttons.coin = 'GPIO4'");
    let expected = [
        "snake.step: \"200ms\" -> \"100ms\"",
        "moles.boards.1111: unset -> 4",
        "gpio.buttons.coin: \"off\" -> 4",
        "sound.tracks.menu: \"a.wav\" -> unset",
    ];
    assert_eq!(new.changes_from(&old), expected);
}

#[test]
fn only_a_change_of_rules_starts_a_score_table() {
    let old = Config::default();
    let notes = |text| parse(text).new_score_tables(old.json());
    assert!(
        notes("sound.volume = 1\nmoles.quit_buttons = []\nsnake.difficulty = 'normal'").is_empty()
    );
    assert!(matches!(&notes("moles.max_misses = 3")[..], [note] if note.contains("for moles")));
    assert_eq!(notes("cabinet.difficulty = 'hard'").len(), 3);
}

#[test]
fn a_more_specific_key_is_named_with_the_one_that_it_overrides() {
    let config = parse(
        "[cabinet]\ndifficulty = 'hard'\n[snake]\ndifficulty = 'easy'\nstep = '1s'\nrows = 9",
    );
    let causes = |about| -> Vec<String> {
        config.overrides(about).iter().map(|note| note.split(';').next().unwrap().into()).collect()
    };
    let difficulty = "snake.difficulty = \"easy\" overrides cabinet.difficulty";
    assert_eq!(causes(None), [difficulty, "snake.step = \"1s\" overrides snake.difficulty"]);
    assert_eq!(
        causes(Some("cabinet.difficulty")),
        [difficulty, "snake.step = \"1s\" overrides cabinet.difficulty"]
    );
    assert!(causes(Some("moles.difficulty")).is_empty());
}
