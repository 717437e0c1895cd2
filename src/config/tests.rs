use serde_json::json;

use super::*;
use crate::engine::input::Control;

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
